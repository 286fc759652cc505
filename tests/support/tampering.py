"""Changes a campaign's file, as someone at an SQL prompt would."""


def alter(table, old, new):
    table.sql(
        "UPDATE stored_events SET state = CAST(replace(CAST(state AS TEXT), ?, ?) AS BLOB)",
        old,
        new,
    )
