"""The story as it now stands, and as it was played."""

import random

import pytest

from ledger import games
from projections.changes import changes
from projections.log_graph import graph
from tests.support import improvise
from tests.support.driver import Driver


@pytest.fixture
def struck(table):
    return table.given("damage mira 15", "note the bridge falls", "strike 5", "note dawn")


def test_status_gives_either_past_and_names_the_other(struck):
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
def test_nothing_is_said_where_the_pasts_agree(struck, line):
    assert "changed" not in struck.when(line)


def test_a_reroll_and_an_undo_part_the_pasts_too(table):
    table.given("roll mira 9,4", "note wait", "reroll hope 1", "gain fear", "undo", "note on")
    assert "#7 changed it" in table.when("status --at 6")
    assert "#9 changed it: Fear" in table.when("status --at 8")


def test_replay_gives_either_past_and_names_the_other(struck):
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
def test_words_that_were_taken_back_are_in_neither_past_of_the_players(table, back, line):
    table.given("countdown add Zzyzx 4", "note zzyzx lied", "countdown tick zzyzx", back)
    assert "Zzyzx" in table.when(line)
    assert "zzyzx" not in table.when(f"{line} --players").lower()


def test_the_graph_draws_what_was_undone_as_branches(table):
    table.given("note a", "note b", "undo", "undo", "note c", "rewind 6", "note d", "strike 11")
    assert [line[: line.find(" #")].rstrip() if "#" in line else line
            for line in table.run("log --graph --last 9").out.splitlines()] == [
        "@", "x", "o", "| x", "| x", "| | x", "o |", "o |", "|/", "o", "~",
    ]  # fmt: skip
    assert table.json("log --graph")["entries"][2]["base"] == 6
    assert "--session and --last" in table.refused("log --graph --who mira")


@pytest.mark.parametrize("game", games.GAMES)
def test_both_pasts_hold_through_random_play(game):
    chance = random.Random(game)
    table = Driver().given(f"new T --game {game}")
    improviser = improvise.Improviser(games.load(game), chance)
    for at in range(4, 120):
        earlier = chance.randint(max(4, at - 12), at)
        turn = chance.choice(["undo", "undo", "redo", f"strike {earlier}", f"rewind {earlier}"])
        if chance.random() < 0.25:
            table.run(turn)
        else:
            with table.open() as campaign:
                improviser.play_in(campaign)
    with table.open() as campaign:
        for view in (campaign, campaign.for_players()):
            history = view.history()
            for scene in history.scenes_as_played(2):
                number = scene.entry.n
                assert scene.after == history.table(number)
                if changes(view.game, scene.after, history.corrected_table(number)):
                    assert history.may_have_changed(number)
                    assert history.changed_by(number, number)
            for scene in history.scenes():
                assert scene.after == history.corrected_table(scene.entry.n)
        path = [node.told.entry for node in graph(campaign) if node.lane == 0]
        assert path[::-1] == [entry.n for entry in campaign.history().entries_on_path()]
    assert improvise.SECRET not in table.when("replay --from 1 --as-played --players --step")
