import pytest

from tests.support.driver import Driver


@pytest.fixture
def table():
    return Driver().given(
        "new T --game freedom-fantasies",
        "add Ilse --hp 8 --stamina 4 --ability fight=2",
        "add Jory --hp 6",
    )


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("-v 10 -d 7", "failure"),
        ("-v 10 -d 8", "partial"),
        ("-v 10 -d 17", "partial"),
        ("-v 10 -d 18", "fantastic"),
        ("-v 40 -d 20", "fantastic"),
        ("-v 10 --adv --adv -d 1,2,8", "partial"),
        ("-v 10 --adv --dis --dis -d 20,7", "failure"),
        ("-v 10 --adv --dis -m 1 -d 7", "partial"),
    ],
)
def test_a_roll_fails_or_is_partial_or_fantastic(table, words, outcome):
    assert table.json(f"roll ilse fight {words}")["outcome"] == outcome


@pytest.mark.parametrize(
    ("line", "state"),
    [
        ("damage ilse 8", "active"),
        ("damage ilse 9", "wounded"),
        ("damage ilse 16", "wounded"),
        ("damage ilse 17", "ended"),
        ("mark ilse stress 20", "active"),
        ("mark ilse stress 21", "ended"),
    ],
)
def test_damage_wounds_and_too_much_of_it_or_of_stress_ends_the_story(table, line, state):
    assert table.given(line)["Ilse.state"] == state


def test_an_ended_story_stays_ended(table):
    assert "has ended" in table.given("damage ilse 17").refused("heal ilse 9")
    assert table.given("rest long", "rest finish --inn")["Ilse.damage"] == 17
    assert table["tension"] == 2


def test_resources_stop_at_their_limits(table):
    table.given(
        "spend ilse stamina 3", "gain ilse stamina 9", "gain ilse momentum 9", "set ilse --mana 2"
    )
    assert [table[f"Ilse.{path}"] for path in ("stamina.value", "momentum", "mana.value")] == [
        4,
        3,
        2,
    ]
    assert "has 0 Tension" in table.refused("spend tension")


def test_a_characters_whole_name_is_not_short_for_a_pool(table):
    table.given("add Ten --hp 5", "gain tension 2")
    assert "Ten is a character" in table.refused("spend ten 1")
