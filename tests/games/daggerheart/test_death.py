import pytest

from ledger.games.daggerheart.events.death import BlazedOut, Died


@pytest.fixture
def dying(table):
    assert "ledger death Bram avoid|risk|blaze" in table.given("mark bram stress 4").when(
        "mark bram hp 9"
    )
    return table


@pytest.mark.parametrize(
    "line", ["roll bram", "clear bram hp", "spend bram hope", "damage bram 3", "away bram"]
)
def test_the_dying_neither_act_nor_heal(dying, line):
    assert "death move" in dying.refused(line)


def test_a_blaze_of_glory_is_one_critical_and_then_death(dying):
    dying.when('death bram blaze "holds the bridge"')
    dying.then(BlazedOut("Bram", "holds the bridge"), Died("Bram"))


@pytest.mark.parametrize(("words", "scars"), [("2", 1), ("3", 0), ("2 --mod 1", 0)])
def test_avoiding_death_scars_at_or_under_the_level(dying, words, scars):
    dying.when(f"death bram avoid {words}")
    assert (dying["Bram.state"], dying["Bram.scars"], dying["fear"]) == ("unconscious", scars, 2)


@pytest.mark.parametrize(
    ("faces", "state", "hp"), [("5,5", "active", 0), ("3,7", "dead", 7), ("7,3", "dying", 7)]
)
def test_risking_it_all_gives_no_hope_or_fear(dying, faces, state, hp):
    dying.when(f"death bram risk {faces}")
    assert [
        dying[path] for path in ("Bram.state", "Bram.hp.marked", "Bram.hope.value", "fear")
    ] == [state, hp, 2, 2]


@pytest.mark.parametrize(
    ("words", "hp", "stress"), [("", 0, 2), ("--hp 6", 1, 1), ("--hp 0", 7, 0)]
)
def test_the_hope_die_is_divided(dying, words, hp, stress):
    assert "only the split" in dying.given("death bram risk 9,3").refused("death bram avoid")
    assert "showed 9" in dying.refused("death bram split --hp 10")
    dying.when(f"death bram split {words}")
    assert [dying[f"Bram.{path}"] for path in ("state", "hp.marked", "stress.marked")] == [
        "active",
        hp,
        stress,
    ]


def test_someone_up_with_every_hp_marked_is_dying_at_the_next_one(dying):
    dying.given("death bram risk 9,3", "death bram split --hp 0", "damage bram 0")
    assert dying["Bram.state"] == "active"
    assert dying.given("damage bram 1")["Bram.state"] == "dying"


@pytest.mark.parametrize(
    ("lines", "state"),
    [
        (["clear bram hp"], "active"),
        (["rest long", "rest finish"], "active"),
        (["rest short", "move mira tend --on bram", "rest finish"], "active"),
        (["rest short", "rest finish"], "unconscious"),
        (["mark bram stress 9"], "unconscious"),
    ],
)
def test_the_unconscious_wake_at_any_clearing_of_hp_or_a_long_rest(dying, lines, state):
    assert "no damage" in dying.given("death bram avoid 12").refused("damage bram 3")
    assert dying.given(*lines)["Bram.state"] == state


def test_a_scar_takes_the_hope_in_its_slot_and_the_last_one_retires(table):
    assert table.given("gain mira hope 4", "scar mira add")["Mira.hope"] == {"value": 5, "max": 5}
    assert "farewell" in table.given(*["scar mira add"] * 4).when("scar mira add")
    assert table["Mira.state"] == "retired"


def test_a_scar_is_healed_by_its_description(table):
    table.given(
        'scar mira add "burned hand"', 'scar mira add "bad dreams"', "scar mira heal burned"
    )
    assert "Scarred by: bad dreams" in table.when("status mira")


def test_a_ward_spares_the_death_move(dying):
    assert (dying.given("death bram spare --hp 2")["Bram.state"], dying["Bram.hp.marked"]) == (
        "active",
        5,
    )


def test_the_resurrected_keep_their_scars(dying):
    dying.given("scar bram add", "death bram blaze", "resurrect bram")
    assert [dying[f"Bram.{path}"] for path in ("state", "hp.marked", "stress.marked", "scars")] == [
        "active",
        0,
        0,
        1,
    ]
    assert "not dead" in dying.refused("resurrect bram")


@pytest.mark.parametrize("words", ['1 "a limp"', '"a limp" 1', "1 a limp", "a limp 1"])
def test_a_typed_hope_die_counts_before_or_after_the_scar(table, words):
    said = table.given("mark mira hp 6").json(f"death mira avoid {words}")
    assert [(die["face"], die["origin"]) for die in said["dice"]] == [(1, "typed")]
    assert "Hope slot: a limp." in said["text"]


@pytest.mark.parametrize("words", ["lost 2 fingers", '3 "a limp" 4'])
def test_a_number_that_could_be_the_die_or_the_scar_is_refused(table, words):
    assert "in quotes" in table.given("mark mira hp 6").refused(f"death mira avoid {words}")
