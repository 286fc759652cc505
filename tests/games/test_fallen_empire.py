import pytest

from tests.support.driver import Driver


@pytest.fixture
def table():
    return Driver().given(
        "new T --game fallen-empire", "add Oda --physical 2 --mental 3 --magical 0 --coins 2"
    )


@pytest.fixture
def town(table):
    return table.given("downtime start")


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("physical 6,6", "critical"),
        ("physical 6,5", "full"),
        ("physical 1,4", "partial"),
        ("physical 3,2", "bad"),
        ("physical 1,1", "terrible"),
        ("magical 6,6", "full"),
        ("magical 6,1", "terrible"),
        ("magical 5 --bonus 1", "partial"),
        ("physical 1,1 --outcome full", "full"),
        ("physical --outcome bad", "bad"),
    ],
)
def test_the_highest_die_counts_or_with_no_dice_the_lower_of_two(table, words, outcome):
    assert table.json(f"roll oda {words}")["outcome"] == outcome


def dice_in(table, line):
    return len(table.json(line)["dice"])


def test_moderate_harm_takes_one_die_however_many_wounds(table):
    assert (
        dice_in(table.given("harm oda moderate a", "harm oda moderate b"), "roll oda mental") == 2
    )


def test_a_new_lesser_harm_takes_a_die_off_the_scenes_next_roll_only(table):
    table.given("harm oda lesser a")
    assert [dice_in(table, "roll oda mental") for _ in range(2)] == [2, 3]
    assert (
        dice_in(table.given("harm oda lesser b", "downtime start"), "activity oda work -a mental")
        == 3
    )


def test_harm_slides_right_until_the_bar_is_full(table):
    assert table.given(*(f"harm oda moderate {wound}" for wound in "abc"))["Oda.harm"] == [
        None,
        None,
        "a",
        "b",
        "c",
    ]
    assert "the GM decides" in table.refused("harm oda moderate d")
    assert "would not fit" in table.refused("set oda --harm 2/1/1")
    assert table.given("mend oda b", "set oda --harm 1/1/1")["Oda.harm"] == [None, "a", "c"]


@pytest.mark.parametrize(
    ("faces", "bar"),
    [
        ("6,6", [None, None, None, None, None]),
        ("6,1", ["b", None, None, None, None]),
        ("4,1", [None, "b", None, None, None]),
        ("2,1", ["a", None, "b", None, None]),
        ("1,1", ["a", "infection", "b", None, None]),
    ],
)
def test_recovery_moves_every_wound_left_and_loses_no_dice_to_harm(town, faces, bar):
    town.given("harm oda lesser a", "harm oda moderate b", f"activity oda recover --dice {faces}")
    assert town["Oda.harm"] == bar


def test_a_terrible_recovery_with_a_full_bar_is_not_refused(town):
    town.given("set oda --harm 1/0/0", "harm oda lesser a")
    assert "the GM decides" in town.when("activity oda recover --dice 1,1")


def test_an_acquired_healer_adds_a_die_until_the_next_downtime(town):
    assert (
        dice_in(
            town.given("activity oda acquire --asset Healer -a social --dice 4"),
            "activity oda recover",
        )
        == 3
    )
    assert dice_in(town.given("downtime end", "downtime start"), "activity oda recover") == 2


def test_relaxing_and_meditating_clear_the_die_that_counts(town):
    town.given(
        "mark oda stress 8",
        "mark oda burnout 8",
        "activity oda relax -a mental -d 2,5,3",
        "activity oda meditate -d 6,2",
    )
    assert (town["Oda.stress.marked"], town["Oda.burnout.marked"]) == (3, 6)


def test_a_third_activity_is_bought_for_a_coin_and_rolls_one_die(town):
    town.given("activity oda train", "activity oda train")
    assert "--buy" in town.refused("activity oda meditate")
    assert "cannot be bought" in town.refused("activity oda work -a mental --buy")
    assert [dice_in(town, f"activity oda {words} --buy") for words in ("meditate", "recover")] == [
        1,
        1,
    ]
    assert "coins stand at 0" in town.refused("activity oda meditate --buy")
    assert town["Oda.points"] == 2


def test_restocking_needs_a_market_and_empties_what_is_on_hand(table):
    table.given(
        "set oda --equipment 2",
        "item add oda rope",
        "item damage oda rope",
        "downtime start --no-market --upkeep 5",
    )
    assert "no market" in table.refused("activity oda restock")
    table.given(
        "activity oda acquire --asset market -a social -d 6",
        "activity oda restock --item lamp",
        "item add oda chalk",
    )
    assert (table["Oda.equipment"], table["Oda.coins"]) == ({"lamp": "ready", "chalk": "ready"}, 0)
    assert "whole equipment rating" in table.refused("item add oda rope")


def test_work_pays_only_once_the_table_says_what(town):
    assert "ledger gain Oda coins N" in town.when("activity oda work -a social -d 6")
    assert (
        town.given("settings work-coins=5,4,3,2,1", "activity oda work -a social -d 4")["Oda.coins"]
        == 5
    )


@pytest.mark.parametrize(
    ("faces", "left"), [("6,6", 3), ("6,1", 5), ("4,1", 6), ("2,1", 7), ("1,1", 8)]
)
def test_a_project_fills_boxes_by_outcome(town, faces, left):
    town.given("countdown add Map 8", f"activity oda project -p map -a physical -d {faces}")
    assert town["countdowns.Map.value"] == left


def test_a_projects_asset_is_needed_for_the_first_work_only(town):
    work = "activity oda project -p map -a social -d 1"
    assert "needs library" in town.given("countdown add Map 8 --needs library").refused(work)
    town.given(
        "activity oda acquire --asset library -a social -d 5",
        work,
        "downtime end",
        "downtime start",
    )
    assert "terrible" in town.when(work)


def test_an_enchantment_needs_both_paths_and_is_used_once_or_fades(town):
    enchant = "activity oda enchant --item stone --path fire -d 4,4"
    assert "enchant path" in town.given("set oda --path fire").refused(enchant)
    assert town.given("set oda --path Enchant", enchant, enchant, "item use oda stone")[
        "Oda.enchanted"
    ] == ["stone"]
    assert town.given("downtime end", "downtime start")["Oda.enchanted"] == []


def test_house_values_are_settings_and_are_shown_as_ours(table):
    assert "our default, not the author's" in table.when("settings")
    table.given("settings stress=4 harm=1/1/1 outcomes-from=5,3,2", "add Vesk")
    assert (table["Vesk.stress.max"], len(table["Vesk.harm"])) == (4, 3)
    assert table.json("roll vesk social 5")["outcome"] == "full"
