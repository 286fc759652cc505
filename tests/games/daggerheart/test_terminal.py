"""What the terminal shows of play, in answers, `status`, `log`, `why` and `audit`."""

import pytest

OGRE_HITS_MIRA = "attack mira 15 --by ogre"
MIRA_HITS_OGRE = "attack ogre 9,4 --by mira"


@pytest.fixture
def mira_dying(fight):
    return fight.given("mark mira stress 4", "mark mira hp 6")


def test_a_roll_with_hope_gives_the_roller_hope(table):
    said = table.when("roll mira agility --vs 14 --dice 9,4")
    assert said == (
        "#5 Mira rolls Agility: Hope 9 + Fear 4 + 2 = 15 against 14. Success with Hope. "
        "Mira's Hope 2 → 3"
    )


def test_a_scar_is_healed_by_its_description(table):
    table.given(
        'scar mira add "burned hand"', 'scar mira add "bad dreams"', "scar mira heal burned"
    )
    assert "Scarred by: bad dreams" in table.when("status mira")


def test_moves_land_only_when_the_rest_finishes(table):
    table.given("mark mira hp 5", "rest short", "move mira tend 2")
    assert table["Mira.hp.marked"] == 5
    assert "clears 3 HP; 1 move left" in table.when("status")
    table.when("rest finish 4")
    assert (table["Mira.hp.marked"], table["fear"], table["short_rests"]) == (2, 6, 1)


def test_the_levers_give_more_moves_and_longer_ones(table):
    table.given("set mira --moves 3", "mark mira hp 5", "rest short", "move mira prepare --extra")
    assert table["rest.moves_left.Mira"] == 3
    assert table.given("move mira tend --long", "rest finish")["Mira.hp.marked"] == 0
    assert "(an extra move)" in table.when("log")


@pytest.mark.parametrize(
    "lines", [["death mira avoid 'a limp' 1"], ["death mira avoid 1", "scar mira describe a limp"]]
)
def test_what_a_scar_is_is_the_players_to_say(mira_dying, lines):
    assert "a limp" in mira_dying.given(*lines).when("status mira")
    assert mira_dying["Mira.scars"] == 1


def test_the_gm_may_heal_the_scar_that_is_named(table):
    table.given("scar mira add a burned hand", "scar mira add fear of dark")
    assert "burned hand" in table.refused("scar mira heal nonsense")
    sheet = table.given("scar mira heal burned").when("status mira")
    assert ("burned" in sheet, "dark" in sheet, table["Mira.hope.max"]) == (False, True, 5)


def test_an_earlier_hit_by_the_same_attacker_can_be_chosen(fight):
    fight.given("attack mira 20 --by ogre", OGRE_HITS_MIRA)
    assert "ledger damage --by Ogre --hit 1" in fight.when("status")
    assert fight.json("damage --by ogre --hit 1 --dice 1")["total"] == 13
    assert "no hit number 2 on Mira" in fight.refused("damage mira 3 --hit 2")
    assert fight.json("damage --dice 1")["total"] == 3


@pytest.mark.parametrize(
    "line",
    [
        "rest short",
        "session end",
        "session start",
        "foe remove ogre",
        "foe clear",
        "mark ogre hp 8",
    ],
)
def test_a_hit_that_lapses_is_named_in_the_answer_and_the_log(fight, line):
    assert "Mira's hit on Ogre lapses" in fight.given(MIRA_HITS_OGRE).when(line)
    assert "Mira's hit on Ogre lapses" in fight.when("log --players")


def test_why_follows_a_bonus(fight):
    fight.given("effect add mira Dodge --evasion +2", "effect end mira dodge")
    assert all(step in fight.when("why mira evasion") for step in ("11 → 13", "13 → 11"))


def test_an_audit_names_the_source_of_each_term(fight):
    fight.given("effect add mira Fury --attack +2 --damage +4", "attack ogre 9,4 --by mira")
    assert "Fury" in fight.when("audit 10")
    told = fight.given("damage").when("audit 11")
    assert all(word in told for word in ("Longbow", "1d8+3", "Fury"))


def test_a_renamed_character_keeps_their_moves_and_their_past(table):
    table.given(
        "mark mira hp 5",
        "rest short",
        "move bram tend 1 --on mira",
        "set mira --name Myra",
        "rest finish",
    )
    assert table["Myra.hp.marked"] == 2
    assert "Mira marks 5 HP" in table.when("log --who myra")
    assert "0 → 5" in table.when("why myra hp")


def test_levelling_the_party_is_one_entry_and_lists_what_each_still_chooses(fight):
    answer = fight.json("level-up party")
    mira, bram = (reminder["text"] for reminder in answer["reminders"])
    assert (answer["entry"], fight["Mira.level"], fight["Bram.level"]) == (9, 2, 3)
    assert all(word in mira for word in ("Mira", "Experience", "advancements", "card"))
    assert ("Bram" in bram, "Experience" in bram) == (True, False)
