import pytest

from ledger.games.daggerheart.events.rests import RestBegun, RestInterrupted

THREE_SHORT_RESTS = ("rest short", "rest finish 1") * 3


def test_moves_land_only_when_the_rest_finishes(table):
    table.given("mark mira hp 5", "rest short", "move mira tend 2")
    assert table["Mira.hp.marked"] == 5
    assert "clears 3 HP; 1 move left" in table.when("status")
    table.when("rest finish 4")
    assert (table["Mira.hp.marked"], table["fear"], table["short_rests"]) == (2, 6, 1)


def test_the_tier_is_the_movers(table):
    table.given("mark mira hp 5", "rest short", "move bram tend 1 --on mira", "rest finish 1")
    assert table["Mira.hp.marked"] == 2


def test_a_long_rests_moves_clear_all_and_its_fear_counts_the_party(table):
    table.given("mark mira hp 5", "mark mira stress 5", "mark mira armor 2", "rest long")
    table.given(
        "move mira tend", "move mira clear-stress", "move bram repair --on mira", "rest finish 3"
    )
    assert [table[f"Mira.{track}.marked"] for track in ("hp", "stress", "armor")] == [0, 0, 0]
    assert table["fear"] == 2 + 3 + 2


def test_preparing_together_gives_two_each_and_takes_a_move_from_each(table):
    table.given("rest short", "move mira prepare --with bram", "move mira prepare")
    assert table["rest.moves_left"] == {"Mira": 0, "Bram": 1}
    assert "Mira has no downtime move left" in table.refused("move bram prepare --with mira")
    table.when("rest finish 1")
    assert (table["Mira.hope.value"], table["Bram.hope.value"]) == (5, 4)


def test_after_three_short_rests_the_next_must_be_long(table):
    assert "three short rests (#6, #8, #10)" in table.given(*THREE_SHORT_RESTS).refused(
        "rest short"
    )
    assert table.given("rest long", "rest finish")["short_rests"] == 0


def test_an_interrupted_short_rest_gives_nothing_and_does_not_count(table):
    table.given("rest short", "move mira prepare").when("rest interrupt wolves")
    table.then(RestInterrupted("short", "wolves"))
    assert (table["rest"], table["short_rests"], table["fear"], table["Mira.hope.value"]) == (
        None,
        0,
        2,
        2,
    )


def test_an_interrupted_long_rest_earns_a_fourth_short_rest(table):
    table.given(*THREE_SHORT_RESTS, "rest long", "move mira prepare").when("rest interrupt wolves")
    table.then(RestInterrupted("long", "wolves"), RestBegun("short", salvaged=True))
    assert table["rest.moves_left.Mira"] == 2
    assert "only be finished" in table.refused("rest interrupt")
    table.given("damage mira 7", "rest finish 2")
    assert (table["short_rests"], table["fear"], table["Mira.hope.value"]) == (3, 7, 2)


@pytest.mark.parametrize(
    "line", ["damage mira 5", "mark mira hp", "mark mira stress 7", "attack mira"]
)
def test_nobody_is_hurt_during_a_rest(table, line):
    assert "rest interrupt" in table.given("rest long").refused(line)


def test_no_rest_starts_or_finishes_while_someone_is_dying(table):
    table.given("rest long", "rest interrupt", "mark mira hp 6")
    assert "death Mira" in table.refused("rest finish")
    assert "death Bram" in table.given(
        "death mira avoid 12", "rest finish", "mark bram hp 7"
    ).refused("rest long")


def test_a_rest_may_stay_open_between_sessions(table):
    assert table.given("rest long", "session end", "session start")["rest.length"] == "long"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("move mira clear-stress --on bram", "not done for an ally. Hint: Leave out --on"),
        ("move mira tend --with bram", "goes with prepare, not with tend. Hint: Leave out --with"),
        ("move mira tend 5", "cannot show 5"),
        ("move mira tend --vs 10", "no trait or action roll"),
        ("move mira project blade", "takes a long rest"),
        ("rest finish --tick blade", "only a long rest"),
        ("rest long", "under way already"),
    ],
)
def test_a_move_that_does_not_fit_is_refused(table, line, cause):
    assert cause in table.given("countdown add Blade 6 --kind progress", "rest short").refused(line)


def test_the_levers_give_more_moves_and_longer_ones(table):
    table.given("set mira --moves 3", "mark mira hp 5", "rest short", "move mira prepare --extra")
    assert table["rest.moves_left.Mira"] == 3
    assert table.given("move mira tend --long", "rest finish")["Mira.hp.marked"] == 0
    assert "(an extra move)" in table.when("log")


def test_a_project_ticks_when_the_rest_finishes_but_its_roll_counts_at_once(table):
    table.given(
        "countdown add Blade 6 --kind progress",
        "countdown add Torch 3 --kind standard",
        "rest long",
    )
    table.given("move mira project blade", "move mira project blade agility 9,4 --vs 10")
    assert [
        table[path]
        for path in ("countdowns.Blade.value", "countdowns.Torch.value", "Mira.hope.value")
    ] == [6, 2, 3]
    assert table.given("rest finish")["countdowns.Blade.value"] == 3


def test_an_interruption_drops_the_work_on_a_project(table):
    table.given("countdown add Blade 6 --kind progress", "rest long", "move mira project blade")
    assert table.given("rest interrupt", "rest finish")["countdowns.Blade.value"] == 6


def test_an_absent_character_is_out_of_the_rest_and_its_fear(table):
    table.given("feature add bram Wall --per rest", "use bram wall", "away bram", "rest long")
    assert table["rest.moves_left"] == {"Mira": 2}
    table.given("rest finish 1", "back bram")
    assert (table["fear"], table["Bram.features.Wall.left"]) == (4, 0)
