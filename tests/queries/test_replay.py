"""`replay` tells the story as it now stands, or as it was played."""

import pytest


@pytest.fixture
def struck(table):
    return table.given("damage mira 15", "note the bridge falls", "strike 5", "note dawn")


def test_replay_tells_the_story_as_it_stands_or_as_played_and_mentions_the_other(struck):
    stands, played = struck.when("replay --from 5"), struck.when("replay --from 5 --as-played")
    assert "15 damage" not in stands
    assert "after #7 changed it. Add --as-played" in stands
    assert "[struck by #7] Mira's HP 0 → 3 of 6 marked" in played
    assert "#7 Struck #5 (Mira takes 15 damage: Severe). Mira's HP 3 → 0" in played
    assert "Leave out --as-played" in played


def test_as_played_shows_a_roll_before_and_after_its_correction(table):
    table.given("roll mira 8,4 -v 14", 'correct 5 "roll mira +2 -v 14"', "gain fear", "undo")
    _, roll, correction, _, undo = table.json("replay --as-played")["entries"]
    assert "Failure" in roll["headline"]
    assert "Success" in correction["revised"][0]["headline"]
    assert undo["headline"] == "Undid #7 (The GM gains 1 Fear)."


@pytest.mark.parametrize("back", ["undo --steps 3", "rewind 4", "strike 5 --drop 6 --drop 7"])
@pytest.mark.parametrize(
    "line", ["replay --as-played --step --to 7", "log --graph", "status --at 7"]
)
def test_words_that_were_taken_back_are_hidden_from_players_even_as_played(table, back, line):
    table.given("countdown add Zzyzx 4", "note zzyzx lied", "countdown tick zzyzx", back)
    assert "Zzyzx" in table.when(line)
    assert "zzyzx" not in table.when(f"{line} --players").lower()
