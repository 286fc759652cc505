import pytest

from tests.support.driver import Driver


@pytest.fixture
def table():
    return Driver().given(
        "new T --game fallen-empire", "add Oda --physical 2 --mental 3 --magical 0 --coins 2"
    )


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


def test_house_values_are_settings_and_are_shown_as_ours(table):
    assert "our default, not the author's" in table.when("settings")
    table.given("settings stress=4 harm=1/1/1 outcomes-from=5,3,2", "add Vesk")
    assert (table["Vesk.stress.max"], len(table["Vesk.harm"])) == (4, 3)
    assert table.json("roll vesk social 5")["outcome"] == "full"
