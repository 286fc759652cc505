"""An open campaign keeps what it has worked out while another program adds entries."""

from ledger.engine.log.snapshots import EVERY


def test_a_state_that_is_carried_forward_is_the_one_that_a_replay_gives(table):
    lines = ("mark mira hp", "countdown add Doom 4 --kind standard --secret", "undo", "redo")
    with table.open() as watcher:
        for line in (*lines, "roll bram 9,4", "strike 5", "mark bram stress", "note a"):
            for view in (watcher, watcher.for_players()):
                view.history().hold_table()
            table.when(line)
            with table.open() as fresh:
                assert watcher.state() == fresh.state()
                assert watcher.for_players().state() == fresh.for_players().state()


def test_what_an_entry_leaves_alone_is_not_built_again(table):
    with table.open() as watcher:
        watcher.history().hold_table()
        bram = watcher.history().table().characters["Bram"]
        table.when("mark mira hp")
        assert watcher.history().table().characters["Bram"] is bram


def test_two_programs_that_take_turns_store_no_more_snapshots_than_one(table):
    with table.open() as first, table.open() as second:
        for day in range(EVERY + 10):
            (first, second)[day % 2].run(f"note day {day}")
    assert len(table.sql("SELECT 1 FROM stored_events WHERE originator_id LIKE 'snapshots/%'")) == 1
