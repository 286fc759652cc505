import pytest

from ledger.games.daggerheart.events.tracks import HitPointsMarked, StressMarked, StressOverflowed


@pytest.mark.parametrize(
    ("words", "hp", "armor"),
    [
        ("0", 0, 0),
        ("6", 1, 0),
        ("7", 2, 0),
        ("13", 2, 0),
        ("14", 3, 0),
        ("99", 3, 0),
        ("13 --resist", 2, 0),
        ("12 --resist", 1, 0),
        ("14 --armor", 2, 1),
        ("3 --armor", 0, 1),
        ("14 --armor --armor", 1, 2),
        ("16 --resist --reduce 2", 1, 0),
        ("2d8+3 --dice 5,6", 3, 0),
        ("1d6 --crit --dice 1", 2, 0),
    ],
)
def test_damage_marks_by_the_thresholds(table, words, hp, armor):
    table.when(f"damage mira {words}")
    assert (table["Mira.hp.marked"], table["Mira.armor.marked"]) == (hp, armor)


@pytest.mark.parametrize(("amount", "hp"), [(27, 3), (28, 4)])
def test_massive_damage_is_a_house_rule(table, amount, hp):
    assert (
        table.given("settings massive-damage=true", f"damage mira {amount}")["Mira.hp.marked"] == hp
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("damage mira 9 --armor --direct", "direct"),
        ("damage mira 0 --armor", "no damage"),
        ("damage mira 99 -aaa", "2 free Armor Slots"),
        ("damage mira 9 -aaa", "3 Armor Slots are too many"),
        ("damage mira -3", "negative"),
        ("mark mira armor 3", "2 free Armor Slots"),
        ("mark mira hp -1", "at least 1"),
        ("armor mira", "no fresh hit"),
    ],
)
def test_impossible_damage_is_refused(table, line, cause):
    assert cause in table.refused(line)


def test_damage_needs_thresholds(table):
    assert "ledger set Tess --thresholds" in table.given("add Tess --hp 6").refused("damage tess 5")


def test_the_ledgers_own_roll_of_no_damage_keeps_the_armor_rather_than_refusing(table):
    assert table.given("damage mira 1d1-1 --armor")["Mira.armor.marked"] == 0


def test_armor_after_the_hit_gives_back_one_hp(table):
    table.given("damage mira 14", "armor mira")
    assert (table["Mira.hp.marked"], table["Mira.armor.marked"]) == (2, 1)


@pytest.mark.parametrize(("marked", "state"), [(3, "active"), (4, "dying")])
def test_armor_after_the_hit_saves_a_life_only_if_it_would_have_beforehand(table, marked, state):
    assert (
        table.given(f"mark mira hp {marked}", "damage mira 14", "armor mira")["Mira.state"] == state
    )


@pytest.mark.parametrize(
    "between", ["clear mira hp", "mark mira hp", "rest short", "damage mira 9 --direct"]
)
def test_armor_is_only_for_a_fresh_hit_that_is_not_direct(table, between):
    assert "armor" in table.given("damage mira 9", between).refused("armor mira")


def test_stress_that_does_not_fit_marks_one_hp_however_much_is_left_over(table):
    table.given("mark mira stress 5").when("mark mira stress 4")
    table.then(StressMarked("Mira", 1), StressOverflowed("Mira", 3), HitPointsMarked("Mira", 1))
    assert table["Mira.vulnerable"] is True
    assert table.given("clear mira stress")["Mira.vulnerable"] is False


def test_stress_that_just_fits_marks_no_hp(table):
    assert table.given("mark mira stress 6")["Mira.hp.marked"] == 0


def test_adversaries_are_numbered_hurt_and_defeated(table):
    table.given(
        "foe add Rat --count 2 --hp 3 --stress 1 --thresholds 4/8 --difficulty 12",
        "foe add rat --hp 1",
    )
    assert list(table["foes"]) == ["Rat1", "Rat2", "rat3"]
    assert table.json("roll mira 8,4 --vs rat2")["outcome"] == "success-hope"
    table.given("damage rat1 4", "mark rat2 stress 2")
    assert (table["foes.Rat1.hp.marked"], table["foes.Rat2.hp.marked"]) == (2, 1)
    assert "Rat1 is defeated" in table.when("damage rat1 1")
    assert "defeated already" in table.refused("damage rat1 1")
    assert table.given("foe clear")["foes"] == {}


def test_adversaries_are_never_in_the_party(table):
    assert table.given("foe add Rat --hp 3", "rest long", "rest finish 1")["fear"] == 2 + 1 + 2


def test_players_see_an_adversarys_name_and_nothing_else(table):
    table.given(
        "foe add Rat --hp 737 --thresholds 838/939 --difficulty 646",
        "roll mira 8,4 --vs rat",
        "damage rat 5",
    )
    assert table.json("status --players")["foes"] == {
        "Rat": {"defeated": False, "vulnerable": False, "conditions": []}
    }
    shown = table.when("replay --players") + table.when("audit 6 --players").partition("Entered")[0]
    assert not [secret for secret in ("737", "838", "646", "Minor") if secret in shown]
