"""Play is ordinary entries, which can be undone, corrected, audited and verified."""

import pytest

from tests.games.daggerheart.support import fallen, marked, sides, state
from tests.support import stranger
from tests.support.driver import read
from tests.support.forgery import exported, forged, verdict

HIT = "attack ogre 9,4 --by mira"
# What comes first, an entry, and another that it could have been.
ENTRIES = [
    ((), "equip mira Mail -t 5/11 --score 4", "equip mira Mail -t 6/12 --score 3"),
    ((), "equip mira sabre", "equip mira heron"),
    ((), "unequip mira longbow", "unequip bram axe"),
    ((), "effect add party Dodge --evasion +2", "effect add mira Dodge --evasion +1"),
    ((), "effect add foes Vulnerable", "effect add ogre Vulnerable --secret"),
    ((), "effect add ogre Rage --attack +1", "effect add mira,wolf Rage --damage +1"),
    ((), "feature add ogre Roar --fear 1", "feature add mira Roar --hope 1"),
    (("foe add queen",), "use queen muster", "use queen slither"),
    ((), "spend ogre stress 2", "spend mira stress 2"),
    ((), "foe add troll --count 2", "foe add wisp"),
    (("foe add troll --in Toll",), "encounter start toll", "foe add wisp"),
    ((), "attack foes 12,4 --by mira", "attack wolf --by bram --dice 12,4"),
    ((), "attack party 15 --by ogre --fear 1", "attack mira --by wolf --dice 15"),
    ((HIT,), "damage --dice 8", "damage --total 3"),
    ((HIT,), "drop", "damage ogre 3 --other"),
    (("attack foes 12,4 --by mira",), "damage wolf --dice 2", "drop wolf"),
    (("attack party 20 --by ogre",), "damage --dice 3", "damage mira 2"),
    (("foe add mudling --count 3",), "damage mudling1 8", "damage mudling1 8 --spill none"),
    ((), "hold party Rally d6", "hold mira Prayer 2d4 --rolled --dice 1,2"),
    (("hold mira Rally d6",), "cash mira rally hope 2", "cash mira rally nothing"),
    ((), "companion add mira Ash", "companion add bram Ash --stress 4"),
    (("companion add mira Ash",), "damage ash 3", "companion remove ash"),
    ((), "level-up party", "level-up bram"),
    (("mark mira hp 6",), "death mira blaze --at ogre", "death mira blaze"),
]
MIRA_HITS_BOTH = "attack ogre,wolf 12,4 --by mira"
MIRA_HITS_OGRE = "attack ogre 9,4 --by mira"


def require_sound(table):
    assert table.json("verify")["other_rules"] == 0
    lines = exported(table)
    assert verdict(lines).code == 0, verdict(lines).said
    assert stranger.first_bad_entry(read("players.jsonl")) is None


def test_fear_is_spent_in_the_attacks_own_entry(fight):
    assert (fight.json("attack mira 2 --by ogre --fear 2")["entry"], fight["fear"]) == (9, 0)
    assert fight.given("undo")["fear"] == 2


def test_damage_is_rolled_once_for_all_who_were_hit(fight):
    answer = fight.given("attack foes 12,4 --by mira").json("damage --dice 7")
    assert (sides(answer), marked(fight, "Ogre", "Wolf")) == ([8], [2, 3])
    assert marked(fight.given("undo"), "Ogre", "Wolf") == [0, 0]


def test_a_second_try_shows_though_another_roll_was_taken_back_between(fight):
    fight.given("roll mira agility", "undo", "roll mira strength", "undo")
    assert "second try" in fight.when("roll mira agility")


@pytest.mark.parametrize(
    ("line", "path", "values"),
    [
        ("gain party hope 2", "hope.value", [4, 4]),
        ("spend party hope", "hope.value", [1, 1]),
        ("lose party hope 5", "hope.value", [0, 0]),
        ("spend party stress", "stress.marked", [1, 1]),
        ("damage party 7", "hp.marked", [2, 1]),
        ("damage mira, bram 1d8 --dice 7", "hp.marked", [2, 1]),
        ("effect add party Blessed --evasion +1", "evasion", [12, 10]),
        ("feature add party Luck --per rest", "features.Luck.left", [1, 1]),
        ("count party rations 3", "counts.rations", [3, 3]),
        ("hold party Rally d6", "dice.Rally.sides", [6, 6]),
        ("set party --hp +1", "hp.max", [7, 8]),
        ("level-up party --hp +1", "hp.max", [7, 8]),
        ("level-up party", "level", [2, 3]),
        ("away mira,bram", "away", [True, True]),
    ],
)
def test_several_targets_are_one_entry_and_one_undo(fight, line, path, values):
    before = state(fight)
    assert fight.json(line)["entry"] == 9
    assert [fight[f"{who}.{path}"] for who in ("Mira", "Bram")] == values
    assert state(fight.given("undo")) == before


@pytest.mark.parametrize(("first", "line", "other"), ENTRIES, ids=[entry[1] for entry in ENTRIES])
def test_an_entry_is_undone_redone_corrected_and_verified(stocked, first, line, other):
    before = state(stocked.given(*first))
    instead = state(stocked.given(other))
    number = stocked.given("undo").json(line)["entry"]
    after = state(stocked)
    assert before != after != instead
    assert f"#{number}" in stocked.when(f"audit {number}")
    assert state(stocked.given("undo")) == before
    assert state(stocked.given("redo")) == after
    stocked.when(["correct", str(number), other])
    assert state(stocked) == instead
    require_sound(stocked)


def test_the_ledgers_own_dice_are_proved_to_players(fight):
    fight.given(
        "foe add Shade --hp 9 --difficulty 1 --attack +2d4 --damage 1d4 --momentum",
        "effect add shade Vulnerable",
        "hold mira Prayer 2d4 --rolled",
        "hold party Rally d6",
        "attack shade,ogre --by mira --spend prayer",
        "reroll both",
        "boost mira rally",
        "damage --bonus d6",
        "attack party --by shade --vs 1",
        "damage",
        "boost bram rally",
        "react foes --vs 12",
        "roll party agility -r --vs 12",
    )
    require_sound(fight)
    verified = fight.json("verify players.jsonl")
    assert (verified["sealed_rolls"], verified["unproved_rolls"]) == (10, 0)


def test_a_corrected_weapon_decides_the_later_attack_and_damage_again(fight):
    fight.given(HIT, "damage --dice 4")
    fight.given("correct 5 'equip mira Longbow --trait agility --damage d8+4'")
    assert marked(fight, "Ogre") == [2]
    require_sound(fight)


def test_a_corrected_stat_block_decides_who_fell_again(fight):
    fight.given("foe add Rat --count 3 --minion 3", "damage rat1 6")
    assert fallen(fight.given("correct 9 'foe add Rat --count 3 --minion 6'")) == ["Rat1", "Rat2"]
    require_sound(fight)


def test_a_hit_is_not_struck_from_under_its_damage(fight):
    assert "#10" in fight.given(HIT, "damage").refused("strike 9")


def test_a_forged_weapon_roll_is_caught(table):
    table.given("equip mira Bow --trait agility --damage d8", "attack bram 9,4 --by mira --vs 9")
    lines = exported(table.given("damage --dice 2"))
    verified = verdict(forged(lines, 7, lambda entry: entry["events"][0].update(dealt=9, taken=9)))
    assert "entry #7 has results that do not follow" in verified.said


def test_forgiving_is_suggested_only_where_it_would_help(fight):
    said = fight.given(HIT, "damage").refused("correct 9 --dice 1,2")
    assert ("--drop 10" in said, "--forgive" in said) == (True, False)
    assert "--forgive" in fight.given("gain mira hope", "spend mira hope 4").refused("strike 11")


def test_the_ledgers_own_roll_is_kept_for_the_others_with_its_critical(fight):
    first = fight.given("attack party 20 --by ogre").json("damage bram --type magic")
    second = fight.json("damage mira")
    assert (second["total"], second["dice"]) == (first["total"], [])
    assert "magic damage" in second["text"]
    assert fight.json("verify")["other_rules"] == 0


def test_a_correction_of_the_roll_reaches_the_other_target(fight):
    fight.given(MIRA_HITS_BOTH, "damage ogre --dice 1", "damage wolf", "correct 10 --dice 8")
    assert marked(fight, "Ogre", "Wolf") == [2, 3]


def test_an_amount_takes_the_type_of_the_hit_that_it_settles(fight):
    fight.given("effect add bram Hide --resists physical", "attack bram 15 --by ogre")
    assert "halved to 5" in fight.when("damage bram 9")
    assert "halved" not in fight.given("undo").when("damage bram 9 --type magic")
    assert "halved" not in fight.given("undo").when("damage bram 9 --other")
    assert fight["damage_owed"] == {"Ogre": ["Bram"]}
    assert "halved" not in fight.given("drop").when("damage bram 9")


def test_a_lone_number_that_could_be_a_face_or_a_total_is_refused(fight):
    said = fight.given(MIRA_HITS_OGRE).refused("damage 6")
    assert "ledger damage --dice 6" in said
    assert "ledger damage --total 6" in said
    assert fight.json("damage --dice 6")["total"] == 9
    assert fight.given("undo").json("damage --total 6")["total"] == 6
    assert fight.json("audit 12")["line"] == "damage --by Mira --total 6"
    assert "takes 8 damage" in fight.when("correct 12 +2")


@pytest.mark.parametrize("verb", ["set", "level-up"])
def test_a_second_class_is_refused_and_a_slip_can_be_corrected(table, verb):
    table.given("add Cy --class warrior")
    assert "ledger correct 5 --class wizard" in table.refused(f"{verb} cy --class wizard")
    assert table.given("correct 5 --class wizard")["Cy.hp.max"] == 5
    assert table.given("set mira --class bard")["Mira.class"] == "bard"
