"""`status --at` shows an earlier table as it was played, or as since corrected."""

import pytest


@pytest.fixture
def struck(table):
    return table.given("damage mira 15", "note the bridge falls", "strike 5", "note dawn")


def test_status_shows_the_table_as_played_or_as_corrected_and_mentions_the_other(struck):
    marked = [
        struck.json(f"status --at 6 {view}")["characters"]["Mira"]["hp"]["marked"]
        for view in ("", "--corrected")
    ]
    assert marked == [3, 0]
    parting = "Later, #7 changed it: Mira's HP 3 → 0 of 6 marked"
    assert f"as it was played. {parting} Add --corrected" in struck.when("status --at 6")
    assert f"as it now stands. {parting} Leave out" in struck.when("status --at 6 --corrected")
    assert struck.json("status --at 6 --corrected")["changed_by"] == [7]
    assert "nothing on the table differs" in struck.when("diff 4 6 --corrected")


@pytest.mark.parametrize("line", ["status --at 4", "status --at 7", "replay --from 7", "status"])
def test_nothing_is_said_where_no_correction_changed_the_table(struck, line):
    assert "changed" not in struck.when(line)


def test_a_reroll_and_an_undo_count_as_later_changes_too(table):
    table.given("roll mira 9,4", "note wait", "reroll hope 1", "gain fear", "undo", "note on")
    assert "#7 changed it" in table.when("status --at 6")
    assert "#9 changed it: Fear" in table.when("status --at 8")
