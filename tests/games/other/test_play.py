"""Rolls, tracks, rests and adversaries, with seats, secrets, corrections and merges."""

import pytest

from ledger.core.refusals import ForTheGM
from projections.feed import feed_item
from tests.support.driver import Driver, read

BANDS = "--bands 'miss, 7+ mixed; hit=10'"


@pytest.mark.parametrize(
    ("line", "total", "outcome"),
    [
        ("d20+dex --vs 14 --dice 11", 14, "success"),
        ("D20 + DEX + str --vs 14 --dice 11", 13, "failure"),
        ("47-d100 --dice 40", 7, None),
        ("cond6kh1 --dice 5,2", 2, None),
        ("cond6kh1 --adv --dice 5", 5, None),
        ("dex --dice 4", 7, None),
        ("dex+d20 --dice 4", 7, None),
        ("dexterity+d4 +2 --mod -1 --dice 4,3", 11, None),
        ("dex --adv --dice 4,17", 20, None),
        ("dex --adv --dis --dis --dice 4,17", 7, None),
        ("dexd6kh1 --dice 2,5,1", 5, None),
        ("'(dex+str)d6!' --dice 6,1,2", 9, None),
        ("4dF+dex --dice 1,0,-1,1", 4, None),
        ("hp-d100 --vs 0 --dice 11", 0, "success"),
        ("sneak --dice 1,2", 6, "miss"),
        ("sneak --dice 2,2", 7, "mixed"),
        ("sneak-str --dice 3,3", 10, "hit"),
        ("two-handed sword --dice 8", 7, None),
        ("two*2 --dice 8", 14, None),
    ],
)
def test_a_roll_adds_up_its_dice_and_the_sheets_numbers(marsh, line, total, outcome):
    marsh.given(
        f"saved add Sneak 2d6+dex {BANDS}", "saved add 'Two-handed sword' d8+str --who mira"
    )
    answer = marsh.json(f"roll mira {line}")
    assert (answer["total"], answer["outcome"]) == (total, outcome)
    marsh.when("verify")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("roll mira d20+luck", "no number called 'luck'"),
        ("roll bram d20+armor", "set Bram Armor=N"),
        ("roll mira attack", "no saved roll called 'attack'"),
        ("roll mira d20 dex", "not a number or a roll"),
        ("roll mira strd6", "comes to -1 dice"),
        ("roll mira +dex", "no dice"),
        ("roll mira sneak --vs 7", "outcomes of its own"),
        ("gain hp 2", "gain NAME HP 2"),
        ("gain mira doom", "gain Doom"),
        ("gain mira rage", "no limit for Rage"),
        ("gain party hp d8+con", "one character"),
        ("gain mira hp 0", "from 1 up"),
        ("use mira hp d4", "from 1 up"),
        ("use mira hp 12", "11 HP left"),
        ("rest finish", "no rest is under way"),
        ("condition add mira,mira wet", "named twice"),
        ("foe remove", "no adversaries"),
        ("sync mira hp=12", "from 0 to 11"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(marsh, line, cause):
    marsh.given(f"saved add Sneak 2d6 {BANDS}", "track add Doom --for table", "track add Rage")
    assert cause in marsh.refused(line)


def test_odds_count_the_bands_with_advantage(marsh):
    marsh.given(f"saved add Sneak 2d6+dex {BANDS}")
    chances = marsh.json("odds 'roll mira sneak --adv'")["outcomes"]
    assert chances == {"hit": "29/36", "mixed": "19/108", "miss": "1/54"}


def test_a_track_stops_at_its_ends_and_gives_its_state_when_it_runs_out(marsh):
    assert "each lose 12 HP (2d6: 6 + 6). Mira is down." in marsh.when("lose party 2d6 hp -d 6,6")
    assert (marsh["Mira.tracks.HP.value"], marsh["Bram.tracks.HP.value"]) == (0, 2)
    marsh.given("condition remove mira down", "lose mira hp", "set mira --name Mara")
    assert marsh["Mara.conditions"] == []
    marsh.given("lose bram hp 2")
    assert "Bram is no longer down" in marsh.when("gain bram hp d8+con --dice 8")
    marsh.given("gain bram hp 99", "set bram hp=+2")
    assert marsh["Bram.tracks.HP"] == {"value": 16, "max": 16, "marked": False}


@pytest.mark.parametrize(
    ("line", "track", "left"),
    [
        ("use mira level 2 slots", "Level 2 slots", 3),
        ("use mira level 2 slots 3", "Level 2 slots", 1),
        ("use mira 3 level 2 slots", "Level 2 slots", 1),
        ("use mira ki 2", "Ki 2", 3),
        ("lose mira hp 1 + 2", "HP", 8),
    ],
)
def test_a_number_in_a_tracks_name_is_not_taken_for_the_amount(marsh, line, track, left):
    marsh.given("track add Level 2 slots --max 4", "track add Ki 2 --max 4", line)
    assert marsh["Mira.tracks"][track]["value"] == left


def test_adversaries_of_one_kind_go_by_their_plural(marsh):
    marsh.given("foe add Rat hp=3 --count 2", "foe add Ogre hp=3", "lose rats hp", "rest s")
    assert [foe["tracks"]["HP"]["value"] for foe in marsh["foes"].values()] == [2, 2, 3]


def test_a_marked_track_is_used_up_by_marking_and_the_table_can_have_one(marsh):
    marsh.given("track add Doom --for table --marked --max 3 --state doomed", "use doom 2")
    assert "1 Doom left" in marsh.refused("use doom 2")
    assert "The table is doomed" in marsh.when("gain doom 5")
    assert marsh["table.tracks.Doom.value"] == 3


def test_only_a_finished_rest_restores_and_only_what_names_it_for_those_present(marsh):
    marsh.given("track add Rage --rest short --rest long", "set mira rage=2", "set bram rage=1")
    marsh.given("track add Wind --for table --max 2 --rest short", "use wind", "foe add Rat hp=3")
    marsh.given("use party rage", "lose mira,rat hp 2", "rest long", "rest interrupt wolves")
    assert marsh["Mira.tracks.Rage.value"] == 1
    marsh.given("away bram", "rest start short")
    assert "under way" in marsh.refused("rest long")
    marsh.given("rest finish")
    paths = ("Mira.tracks.Rage", "Mira.tracks.HP", "Bram.tracks.Rage", "table.tracks.Wind")
    assert [marsh[f"{path}.value"] for path in paths] == [2, 9, 0, 2]
    marsh.given("rest long", "rest finish")
    assert (marsh["Mira.tracks.HP.value"], marsh["foes.Rat.tracks.HP.value"]) == (11, 1)


def test_the_page_says_whose_track_came_to_what(marsh):
    marsh.given("lose party hp 4")
    with marsh.open() as campaign:
        effects = feed_item(campaign.history(), campaign.entry()).effects
    assert effects == ("Mira now has 7 HP.", "Bram now has 10 HP.")


def test_the_dead_do_nothing_until_the_gm_brings_them_back(marsh):
    marsh.given("item add mira Rope", "item add mira rope", "item drop mira 'rope 2'", "die mira")
    for line in ("roll mira dex", "gain mira hp", "die mira"):
        assert "Mira is dead" in marsh.refused(line)
    marsh.given("sync mira state=active hp=1", "roll mira dex")
    assert (marsh["Mira.items"], marsh["Mira.tracks.HP.value"]) == (["Rope"], 1)


def test_players_never_learn_an_adversarys_numbers(marsh):
    marsh.given("foe add Ogre hp=7319 armor=7411 hit=7523", "set ogre armor=7607")
    assert "12 + 7523 = 7535" in marsh.when("roll ogre attack --vs 14 --dice 12")
    marsh.given("lose ogre hp 19", "sync ogre hp=7013", "track set hp --state slain")
    marsh.given("correct 19 +1", "lose ogre hp 9999", "export players.jsonl", "export recap.html")
    questions = ("log --all", "status", "status ogre", "audit 19", "replay", "stats", "recap")
    seen = [marsh.run(f"{line} --players").said for line in questions]
    seen = " ".join([*seen, read("recap.html")])
    assert "a secret total against 14. Success." in seen
    assert "Ogre is slain" in seen
    secrets = ("7319", "7411", "7523", "7535", "7536", "7607", "7300", "7013")
    assert [number for number in secrets if f" {number}" in seen] == []
    assert [number for number in secrets if f":{number}" in read("players.jsonl")] == []
    assert "Only the GM" in marsh.refused("odds 'roll ogre attack' --players")
    marsh.given("verify", "verify players.jsonl")


def test_a_player_keeps_their_own_sheet_and_asks_for_the_rest(marsh):
    marsh.given("foe add Ogre hp=9", "track add Doom --for table")
    with marsh.open() as campaign:
        mira = campaign.for_players("Mira")
        for line in (
            "saved add Cut d8 --who mira",
            "roll mira cut",
            "lose mira hp",
            "set mira dex=4",
        ):
            mira.run(line)
        mira.run("saved add Jab d4 --who mira")
        mira.run("forget jab --who mi")
        for line in (
            "lose party hp", "lose ogre hp", "gain doom", "roll ogre d6", "set ogre hp=1",
            "saved add Cut d8", "saved add Cut d8 --who bram", "forget gold", "track add Luck",
            "forget cut --who mira --discard", "rest long",
        ):  # fmt: skip
            with pytest.raises(ForTheGM):
                mira.run(line)
        mira.run("request lose ogre hp 2d6 --dice 4,5")
    assert "Ogre is down" in marsh.when("approve")


def test_a_corrected_number_decides_later_rolls_again_under_a_new_name(marsh):
    marsh.given("saved add Cut d8+dex --who mira", "set mira --name Mara")
    marsh.given("roll mara cut --vs 8 --dice 4")
    assert "4 + 4 = 8 against 8. Success" in marsh.when("correct 15 --values dex=4")
    assert "#19" in marsh.refused("strike 17")


def test_two_copies_merge_with_each_sides_tracks_and_adversaries(marsh):
    laptop = Driver("laptop.ledger")
    marsh.given("backup laptop.ledger", "track add Luck --max 3 --rest long", "use mira luck")
    marsh.given("foe add Rat hp=2")
    laptop.given("track add Grit --max 2", "use bram grit", "foe add Rat hp=5", "lose rat hp 4")
    marsh.given("merge laptop.ledger", "verify")
    assert (marsh["Mira.tracks.Luck.value"], marsh["Bram.tracks.Grit.value"]) == (2, 1)
    left = {who: foe["tracks"]["HP"]["value"] for who, foe in marsh["foes"].items()}
    assert left == {"Rat": 2, "Rat2": 1}
