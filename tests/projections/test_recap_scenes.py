"""A recap gathers a session into fights, rests and moments, and picks its notable rolls."""

import random

import pytest

from ledger import games
from tests.support import improvise
from tests.support.driver import Driver, write

RATS = "foe add Rat --count 3 --hp 1 --thresholds 4/8 --difficulty 17"


def scenes(table, options=""):
    return table.json(f"replay --brief {options}")["recaps"][-1]["scenes"]


def test_a_fight_says_who_how_it_went_and_who_fell(table):
    table.given(
        RATS, "roll bram 9,4 -v rat1", "damage rat1 5", "damage bram 9", "armor bram",
        "damage mira 20", "damage mira 20", "damage rat2 5", "foe clear", "note quiet",
    )  # fmt: skip
    said = table.when("replay --brief --players")
    assert (
        "#5 A fight with Rat ×3. Bram and Mira fought. Rat ×2 were defeated. "
        "It cost Mira 6 HP and Bram 1 HP. #11 Mira is dying."
    ) in said
    assert "17" not in said
    fight, note = scenes(table)
    assert (fight["fell"], list(fight["defeated"]), note["text"]) == (
        ["Mira"],
        ["Rat1", "Rat2"],
        "quiet",
    )


def test_a_fight_ends_with_its_last_adversary_or_a_rest_or_a_long_lull(table):
    table.given("foe add Ogre --hp 1 --thresholds 4/8", "damage ogre 1", RATS, "damage rat1 1")
    table.given(*["gain fear"] * 30, "damage rat2 1", "rest short", "rest finish")
    assert [scene.get("foes", scene["scene"]) for scene in scenes(table)] == [
        ["Ogre"], ["Rat1", "Rat2", "Rat3"], ["Rat2"], "rest",
    ]  # fmt: skip


def test_a_rest_tells_its_moves_unless_an_ambush_took_them_away(table):
    table.given("rest short", "move mira prepare", "foe add Wolf --hp 1 -t 4/8")
    table.given("rest interrupt wolves", "damage wolf 1", "damage bram 9")
    table.given("rest short", "move bram prepare", "rest finish")
    said = table.when("replay --brief")
    assert "with Wolf. Wolf was defeated. #8 The short rest is interrupted: wolves." in said
    assert "#10 Wounds: Bram 2 HP." in said
    assert "Bram prepares" in said
    assert "Mira prepares" not in said


def test_the_best_and_worst_rolls_go_by_outcome_before_total(table):
    table.given("roll mira 12,11 -v 10", "roll bram 1,1 -v 10", "roll mira 2,3 -v 4")
    table.given("roll bram 9,8 -v 20", "dice d100 -d 99 --by mira", "attack mira 1")
    recap = table.json("replay --brief")["recaps"][0]
    assert (recap["best"]["entry"], recap["worst"]["entry"]) == (6, 8)


def test_imported_rolls_are_ranked_on_the_commonest_die(table):
    write("in.csv", "Name,Die,Face\nAsh,d20,3\nAsh,d100,77\nBix,d20,19\nBix,d20,8\nAsh,d4,1\n")
    recap = table.given("import in.csv").json("replay --brief")["recaps"][-1]
    assert (recap["best"]["entry"], recap["worst"]["entry"], recap["ending"]) == (7, 5, [])


def test_only_what_is_secret_is_marked_so_and_players_get_none_of_it(table):
    table.given("countdown add Zzyzx 1 --kind standard --secret", "roll mira 9,4 --note leaps")
    table.given("note zzyzx lied --secret", "countdown add Tide 1", "countdown tick tide")
    assert [scene["secret"] for scene in scenes(table)] == [False, True, True, False]
    assert [scene["text"] for scene in scenes(table, "--players")] == [
        "leaps",
        "Tide reaches 0 and fires!",
    ]


def test_a_downtime_is_told_in_the_recap_and_the_summary():
    table = Driver().given("new T --game fallen-empire", "add Oda --physical 2", "session start")
    table.given("downtime start", "activity oda train", "downtime end")
    assert "Downtime." in (said := table.when("session end"))
    assert "Oda takes time to train." in said
    assert "Oda takes time to train." in table.when("replay --brief")


@pytest.mark.parametrize("game", games.GAMES)
def test_every_note_of_random_play_is_told_once_and_in_order(game):
    chance = random.Random(game)
    table = Driver().given(f"new T --game {game}")
    improviser = improvise.Improviser(games.load(game), chance)
    for at in range(150):
        with table.open() as campaign:
            improviser.play_in(campaign)
        table.run(f"note mark{at}" if at % 3 else "undo")
    recaps = table.json("replay --brief --from 1 --players")["recaps"]
    moments = [m for r in recaps for scene in r["scenes"] for m in scene.get("moments", [scene])]
    notes = table.json("log --kind note --players")["entries"]
    assert [m["entry"] for m in moments if m["kind"] == "note"] == [note["entry"] for note in notes]
    assert improvise.SECRET not in f"{recaps} {table.when('replay --brief --from 1 --players')}"


def test_sessions_that_came_in_by_a_merge_have_their_own_recaps(table):
    table.given("backup other.ledger", "note here")
    Driver("other.ledger").given("note there", "session start Dawn", "note later")
    recaps = table.given("merge other.ledger").json("replay --brief --from 4")["recaps"]
    assert [(recap["title"], len(recap["scenes"])) for recap in recaps] == [
        ("Session 1", 2),
        ("Session 2: Dawn", 1),
    ]


def test_a_tag_team_is_told(table):
    table.given(
        "gain mira hope", "tag-team mira bram", "roll mira 9,4 -v 10", "roll bram 2,3 -v 10"
    )
    table.given("keep mira")
    assert "Mira and Bram make a Tag Team roll. Success with Hope." in table.when("replay --brief")
