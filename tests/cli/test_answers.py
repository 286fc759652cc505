"""The answers to sessions and corrections say what the table needs to know."""

from tests.support.driver import Driver


def test_sessions_are_numbered_on_from_where_the_table_is():
    table = Driver().given("new T", "session start --number 0")
    assert [
        table["session"],
        table.given("session start")["session"],
        table.given("session start --number 12", "session start")["session"],
    ] == [0, 1, 13]


def test_a_session_ends_with_a_summary_and_starts_with_the_party(table):
    table.given(
        "feature add mira Rally --per session",
        "use mira rally",
        "roll mira 9,4 -v 10",
        "level-up bram",
    )
    assert "1 roll. Action rolls: Success with Hope 1" in table.when("session end")
    assert "Refreshed for Mira: Rally" in (output := table.when("session start"))
    assert "Hope ■■■□□□ 3/6" in output


def test_a_corrections_note_is_shown(table):
    table.given("mark mira hp")
    output = table.when('correct 5 "mark mira hp 2 --note \'two darts\'" --note "miscounted"')
    assert ("Note: miscounted" in output, "Note: two darts" in output) == (True, True)
    assert "miscounted" in table.when("log --all")
    assert "two darts" in table.when("audit 5")
