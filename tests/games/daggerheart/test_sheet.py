import pytest


@pytest.mark.parametrize(
    ("first", "fear"),
    [("note hello", 3), ("roll mira 9,4 -r", 3), ("roll mira 9,4", 2), ("rest short", 2)],
)
def test_a_character_gives_fear_only_before_the_first_action_roll_or_rest(table, first, fear):
    assert table.given(first, "add Tess --hp 6")["fear"] == fear


def test_a_new_character_joins_at_the_partys_highest_level(table):
    assert table.given("add Tess --hp 6")["Tess.level"] == 2
    assert table.given("retire bram", "retire tess", "add Odo --hp 6")["Odo.level"] == 1


@pytest.mark.parametrize(
    ("level", "tier"), [(1, 1), (2, 2), (4, 2), (5, 3), (7, 3), (8, 4), (10, 4)]
)
def test_a_level_sets_the_tier_and_moves_the_thresholds(table, level, tier):
    table.when(f"set mira --level {level}")
    assert (table["Mira.tier"], table["Mira.thresholds"]) == (
        tier,
        {"major": 6 + level, "severe": 13 + level},
    )


def test_without_armor_the_thresholds_follow_the_level(table):
    assert table.given("set bram --unarmored", "level-up bram")["Bram.thresholds"] == {
        "major": 3,
        "severe": 6,
    }


def test_a_class_fills_in_hp_and_evasion(table):
    table.given("add Tess --class GUARD", "add Odo --class wizard --hp 6")
    assert [
        table[path] for path in ("Tess.hp.max", "Tess.evasion", "Odo.hp.max", "Odo.evasion")
    ] == [7, 9, 6, 11]


def test_set_changes_only_what_it_is_given_and_says_that_these_are_sizes(table):
    before = table.given("mark mira hp 5")["Mira"]
    assert "4 HP slots" in table.when("set mira --hp 4")
    assert table["Mira"] == before | {"hp": {"marked": 4, "max": 4}}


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


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("add Giant --hp 13", "at most 12"),
        ("add Tess", "needs a number of HP"),
        ("add MIRA --hp 6", "taken already"),
        ("add Tess --hp 6 --thresholds 14/7", "cannot be above"),
        ("set mira --level 11", "at most 10"),
        ("set mira", "nothing was given"),
        ("set mira --name bram", "taken already"),
        ("spend mira hope 3", "sync Mira hope"),
        ("spend fear 3", "sync fear"),
        ("gain mira fear", "no one character"),
        ("gain hope", "whose hope"),
        ("sync mira hope=7", "from 0 to 6"),
    ],
)
def test_a_sheet_that_cannot_be_is_refused(table, line, cause):
    assert cause in table.refused(line)


def test_a_gain_past_the_top_is_lost_and_is_still_an_entry(table):
    assert "has no room for 10 more" in table.when("gain fear 20")
    assert (table.json("gain fear")["entry"], table["fear"]) == (6, 12)


def test_losing_takes_what_is_there(table):
    assert table.given("lose mira hope 5")["Mira.hope.value"] == 0


def test_gold_carries_from_handfuls_to_the_one_chest(table):
    table.given("gain mira gold 12", "gain mira bags 9", "spend mira handfuls 3")
    assert table["Mira.gold"] == {"handfuls": 9, "bags": 9, "chests": 0}
    assert "lost" in table.when("gain mira chests 2")


def test_sync_sets_any_value_on_the_gms_word(table):
    table.given("mark mira hp 6", "feature add mira Rally --per session")
    assert "GM's word" in table.when("sync mira hp=2 hope = 4 rally=0 scars=1")
    assert [
        table[f"Mira.{path}"]
        for path in ("state", "hp.marked", "hope.value", "features.Rally.left")
    ] == ["active", 2, 4, 0]
    assert "three short rests" in table.given("sync fear=5 short-rests=3").refused("rest short")


def test_things_are_counted(table):
    assert table.given("count mira Potions 3", "count mira pot -1", "count mira potions +2")[
        "Mira.counts"
    ] == {"Potions": 4}
    assert "has 4 of Potions" in table.refused("count mira potions -5")


@pytest.mark.parametrize(
    ("lines", "left", "effects"),
    [
        (["rest short", "rest finish"], [1, 0, 0], ["L", "S"]),
        (["rest long", "rest finish"], [1, 1, 0], ["S"]),
        (["rest short", "rest interrupt"], [0, 0, 0], ["L", "R", "S"]),
        (["rest long", "rest interrupt", "rest finish"], [1, 0, 0], ["L", "S"]),
        (["session end"], [0, 0, 0], ["L", "R"]),
        (["session start"], [0, 0, 1], ["L", "R"]),
        (["session refresh"], [0, 0, 1], ["L", "R", "S"]),
    ],
)
def test_features_refresh_and_effects_expire_each_in_their_time(table, lines, left, effects):
    for name, period in (("R", "rest"), ("L", "long-rest"), ("S", "session")):
        table.given(
            f"feature add mira {name} --per {period}",
            f"use mira {name}",
            f"effect add mira {name} --until {period}",
        )
    table.given(*lines)
    assert ([table[f"Mira.features.{name}.left"] for name in "RLS"], table["Mira.effects"]) == (
        left,
        effects,
    )


def test_a_sixth_card_goes_to_the_vault_and_costs_stress_to_recall_outside_a_rest(table):
    table.given(*(f"card add mira {name} --recall 4" for name in "ABCDEF"))
    assert "loadout is full" in table.refused("card swap mira f")
    assert (table.given("card swap mira f a")["Mira.vault"], table["Mira.stress.marked"]) == (
        ["A"],
        4,
    )
    assert "2 free slots" in table.refused("card swap mira a b")
    assert (
        table.given("rest short", "card swap mira a b")["Mira.vault"],
        table["Mira.stress.marked"],
    ) == (["B"], 4)


def test_features_cards_and_experiences_can_be_removed(table):
    table.given("feature add mira Rally --per rest", "card add mira Gust")
    table.given(
        "feature remove mira rally", "card remove mira gust", "experience remove mira sailor"
    )
    assert [table[f"Mira.{field}"] for field in ("features", "loadout", "experiences")] == [
        {},
        [],
        {},
    ]


@pytest.mark.parametrize("verb", ["set", "level-up"])
def test_a_second_class_is_refused_and_a_slip_can_be_corrected(table, verb):
    table.given("add Cy --class warrior")
    assert "ledger correct 5 --class wizard" in table.refused(f"{verb} cy --class wizard")
    assert table.given("correct 5 --class wizard")["Cy.hp.max"] == 5
    assert table.given("set mira --class bard")["Mira.class"] == "bard"


@pytest.mark.parametrize(
    ("name", "hint"),
    [('"slak water"', 'ledger card add mira "Slack Water"'), ("'sea legs,false dawn'", "one card")],
)
def test_a_card_that_the_library_lacks_needs_its_recall_cost(stocked, name, hint):
    said = stocked.refused(f"card add mira {name}")
    assert (hint in said, "--recall" in said) == (True, True)
    assert len(stocked.given(f"card add mira {name} --recall 0")["Mira.loadout"]) == 1


def test_any_card_can_be_added_while_the_library_has_none(table):
    assert table.given("card add mira Gust")["Mira.loadout"] == ["Gust"]
