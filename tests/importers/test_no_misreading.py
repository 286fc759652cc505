"""No input is silently misread."""

import pytest

from tests.support.driver import Driver, thawed, write


@pytest.mark.parametrize(
    ("line", "path", "value"),
    [
        ("level-up mira --hp +1", "hp.max", 7),
        ("level-up mira --hp 8", "hp.max", 8),
        ("level-up mira --level +2", "thresholds", {"major": 9, "severe": 16}),
        ("level-up mira --trait agi=+1", "traits.agility", 3),
        ("level-up mira --trait agility=4", "traits.agility", 4),
        ("level-up mira --trait finesse=+2", "traits.finesse", 2),
        ("level-up mira -x sail=+1", "experiences", {"Sailor": 3}),
        ("level-up mira -x Scout=+2", "experiences", {"Sailor": 2, "Scout": 2}),
        ("set mira --evasion -2", "evasion", 9),
        ("set mira --armor +1", "armor.max", 3),
        ("set mira --thresholds +2/-1", "thresholds", {"major": 9, "severe": 13}),
        ("set mira --thresholds 8-15", "thresholds", {"major": 8, "severe": 15}),
        ("set mira --trait agility=+1", "traits.agility", 1),
        ("set mira -x Sailor=-1", "experiences.Sailor", -1),
    ],
)
def test_a_signed_size_is_a_change(table, line, path, value):
    assert table.given(line)[f"Mira.{path}"] == value


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("level-up mira --hp 1", "hp would go from 6 to 1"),
        ("level-up mira --evasion -1", "evasion would go from 11 to 10"),
        ("level-up mira --trait agility=1", "agility would go from 2 to 1"),
        ("level-up mira --unarmored", "major threshold would go from 7 to 2"),
        ("level-up bram --level 2", "level would go from 2 to 2"),
        ("level-up mira --trait agility=+3", "could mean 3 or 5"),
        ("set mira --hp +7", "at most 12, not 13"),
        ("set mira --hp -6", "at least 1, not 0"),
        ("set bram --evasion +1", "no evasion to change"),
        ("add Tess --class bard --hp +1", "could mean 1 or 6"),
        ("set mira --trait agility=1 --trait agility=2", "given twice"),
        ("roll mira +2 +2", "given twice"),
        ("roll mira 17h +2", "nothing can be added to it"),
        ("roll mira 17h --adv", "nothing can be added to it"),
        ("roll mira --vs 9 --for ''", "no countdown called"),
        ("settings massive=true massive-damage=false", "named twice"),
        ("session start --number +1", "cannot be a change"),
        ("add \u200b --hp 5", "cannot be empty"),
        ("add Mi\u200bra --hp 5", "taken already"),
        ("add Mi\u200dra --hp 5", "taken already"),
    ],
)
def test_what_could_be_misread_is_refused(table, line, cause):
    assert cause in table.refused(line)


def test_a_joiner_stays_where_it_shapes_a_name(table):
    name = "👩\u200d🚀"
    assert name in table.given(f"add {name} --hp 5")["characters"]


def test_a_correction_decides_a_change_again(table):
    table.given("set mira --hp 4", "level-up mira --hp +1", "correct 5 'set mira --hp 9'")
    assert table["Mira.hp.max"] == 10


@pytest.mark.parametrize(
    ("game", "add", "change", "path", "value"),
    [
        ("fallen-empire", "--physical +2", "--physical +1", "physical", 3),
        ("fallen-empire", "--coins 5", "--coins -2", "coins", 3),
        ("fallen-empire", "", "--harm +1/2/-1", "harm", [None] * 5),
        ("freedom-fantasies", "--hp +8", "--hp +2", "hp", 10),
        ("freedom-fantasies", "--hp 8 --mana 3", "--mana -1", "mana.max", 2),
        ("freedom-fantasies", "--hp 8 --ability x=3", "--ability x=+1", "abilities.x", 1),
    ],
)
def test_a_signed_size_is_a_change_in_every_game(game, add, change, path, value):
    table = Driver().given(f"new T --game {game}", f"add Oda {add}", f"set oda {change}")
    assert table[f"Oda.{path}"] == value


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("fallen-empire", "activity oda recover --buy --healer"),
        ("fallen-empire", "roll oda mental --outcome bad --bonus 1"),
        ("jackrealms", "activity oda project --bet 1 --project A --stack B"),
        ("jackrealms", "action oda --bet 1 --cards ''"),
        ("jackrealms", "countdown set a +1"),
    ],
)
def test_an_option_with_no_effect_is_refused_in_every_game(game, line):
    table = Driver().given(f"new T --game {game}", "add Oda", "downtime start")
    table.given(f"gain oda {'coins' if game == 'fallen-empire' else 'effort'}")
    table.given("countdown add A 4", "countdown add B 4")
    assert "No such" not in table.refused(line)


def test_a_scar_is_found_by_any_words_start_or_not_at_all(table):
    table.given(
        "scar mira add a burned hand",
        "scar mira add fear of the dark",
        "scar mira add a fear of fire",
    )
    assert "fits none" in table.refused("scar mira heal nonsense")
    assert "fits several" in table.refused("scar mira heal of")
    assert table.when("scar mira heal burn").startswith("#8 Mira heals a scar: a burned hand.")
    assert "Scarred by: a fear of fire " in table.given("scar mira heal dark fear").when(
        "status mira"
    )


def test_what_the_first_release_misread_stands_as_another_revision():
    table = thawed("daggerheart-whole")
    assert "words that fit no one scar" in table.when("audit 81")
    assert "may no longer lower anything" in table.when("audit 83")
    assert "Worked out again just now" in table.when("audit 68")


def test_characters_and_adversaries_have_a_limit_each(table):
    table.given(*(f"foe add Rat{letter} --hp 1 --count 100" for letter in "abcde"))
    assert "Tess" in table.given("add Tess --hp 5", "set tess --name Tessa").when("status")


ROLLS = "Episode,Character,Total\n1,Wren,17\n1,Pell,4\n1,Pell,9\n"


@pytest.mark.parametrize("ruling", ["strike 2", "correct 2 'note gone'"])
def test_striking_an_imported_roll_keeps_its_session(ruling):
    table = Driver().given("new T", f"import {write('a.csv', ROLLS)}", ruling)
    assert table.json("stats --session 1")["rolls"] == 2
    assert "Session 2 begins" in table.when("session start")


def test_a_session_that_the_first_release_lost_to_a_strike_is_back():
    assert thawed("daggerheart-whole").json("stats --session 1")["rolls"] == 2


def test_a_session_holds_both_its_play_and_its_imported_rolls():
    table = Driver().given("new T", "note a", f"import {write('a.csv', ROLLS)}", "dice d6")
    table.when("correct 2 'session start'")
    assert [told["entry"] for told in table.json("replay --session 1")["entries"]][:5] == [
        2,
        3,
        4,
        5,
        6,
    ]


def test_a_players_name_is_recorded_as_their_sheet_spells_it(table):
    table.given("set mira --player Ben")
    assert "Ben disputes" in table.when("dispute 2 no --by ben")


def test_targets_may_have_spaces_after_their_commas(table):
    table.given("gain mira, bram hope", "mark mira ,bram stress", "away mira, bram")
    for who in ("Mira", "Bram"):
        assert (table[f"{who}.hope.value"], table[f"{who}.stress.marked"]) == (3, 1)
        assert table[f"{who}.away"]


def test_a_plural_name_takes_a_bare_apostrophe(table):
    assert "Zombies' HP" in table.given("foe add Zombies --hp 3").when("mark zombies hp")
