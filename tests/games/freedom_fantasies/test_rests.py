"""Each rule of resting, by name."""

import pytest

from tests.support.driver import Driver


@pytest.fixture
def table():
    """Ilse is wounded and drained, and Jory is scratched. The next entry is #8."""
    return Driver().given(
        "new T --game freedom-fantasies",
        "add Ilse --hp 8 --stamina 4 --mana 3 --will 2 --favors 1",
        "add Jory --hp 6",
        "damage ilse 11",
        "damage jory 1",
        "sync ilse stamina=0 mana=0 will=0 favors=0",
        "gain supplies 2",
    )


def of_both(table, key):
    characters = table["characters"]
    return characters["Ilse"][key], characters["Jory"][key]


def resources(table):
    ilse = table["Ilse"]
    return [ilse[name]["value"] for name in ("stamina", "mana", "will", "favors")]


def offered(table, who):
    with table.open() as campaign:
        return [each.label for each in campaign.game.offers(campaign.history().table(), who)]


def test_benefits_wait_for_the_end_of_the_rest(table):
    assert table.given("rest short", "rest take ilse")["Ilse.damage"] == 11
    assert table.given("rest finish")["Ilse.damage"] == 3


def test_an_interrupted_short_rest_gives_nothing(table):
    table.given("rest short", "rest take ilse")
    for names in ("ilse", "all"):
        assert "gives nothing" in table.refused(f"rest interrupt --for {names}")
    table.given("rest interrupt")
    assert (table["Ilse.damage"], table["Ilse.short_rest_ready"]) == (11, True)
    assert "no rest is under way" in table.refused("rest take ilse")
    assert "nobody has said" in table.given("rest short").refused("rest finish")


def test_a_conflict_has_to_interrupt_the_rest_first(table):
    assert "rest interrupt" in table.given("rest long").refused("damage ilse 1")


def test_a_players_page_offers_the_choices_of_the_rest(table):
    assert {"Take it", "Keep it for later"} <= set(offered(table.given("rest short"), "Ilse"))
    assert "Sit it out" in offered(table.given("rest interrupt", "rest long"), "Ilse")


def test_a_short_rest_heals_as_much_as_hit_points_and_refills_all_four_resources(table):
    table.given("rest short", "rest finish --for all")
    assert (of_both(table, "damage"), resources(table)) == ((3, 0), [4, 3, 2, 1])


def test_short_rests_are_unlimited_but_the_benefit_comes_once(table):
    table.given("rest short", "rest finish --for all", "rest short")
    for line in ("rest finish --for ilse", "rest take ilse"):
        assert "since the last long rest" in table.refused(line)
    assert table.given("rest finish")["Ilse.damage"] == 3


def test_the_benefit_is_never_spent_unasked(table):
    assert "--for NAMES|all|nobody" in table.when("rest short")
    assert "--for NAMES|all|nobody" in table.refused("rest finish")
    assert "no character called" in table.refused("rest finish --for ''")
    assert "does not go with other names" in table.refused("rest finish --for all,jory")
    assert of_both(table.given("rest finish --for nobody"), "short_rest_ready") == (True, True)


def test_a_correction_does_not_spend_the_benefit_unasked(table):
    table.given("heal ilse 11", "sync ilse short-rest=used", "heal jory 1", "rest short")
    table.given("rest finish", "strike 10")
    assert (table["Jory.damage"], table["Jory.short_rest_ready"]) == (1, True)


def test_one_may_take_the_benefit_now_and_another_at_a_later_rest(table):
    table.given("rest short", "rest take ilse", "rest finish")
    assert of_both(table, "short_rest_ready") == (False, True)
    assert table.given("damage jory 5", "rest short", "rest finish --for jory")["Jory.damage"] == 0


def test_a_players_own_word_holds_against_all_and_nobody(table):
    table.given("rest short", "rest take jory")
    assert "Jory chose to take" in table.refused("rest finish --for nobody")
    table.given("rest pass jory", "rest finish --for all")
    assert of_both(table, "short_rest_ready") == (False, True)


def test_the_benefit_is_not_wasted_on_someone_with_nothing_to_regain(table):
    table.given("rest short", "rest take jory", "heal jory 1")
    assert "nothing to regain" in table.refused("rest take jory")
    assert table.given("rest finish")["Jory.short_rest_ready"] is True


def test_all_is_everyone_unless_someone_is_called_that(table):
    table.given("add Allan --hp 5", "rest short", "rest finish --for ALL")
    assert (table["Ilse.damage"], table["Allan.short_rest_ready"]) == (3, True)
    table.given("add Nobody --hp 5", "damage nobody 2", "rest short", "rest finish --for nobody")
    assert table["Nobody.damage"] == 0


def test_a_long_rest_takes_off_all_damage_and_refills_all_four_resources(table):
    table.given("mark ilse stress 2", "rest long", "rest finish")
    assert (of_both(table, "damage"), resources(table)) == ((0, 0), [4, 3, 2, 1])
    assert table["Ilse.stress"] == 2


def test_a_long_rest_renews_the_short_rests_benefit(table):
    table.given("rest short", "rest finish --for all", "rest long", "rest finish")
    assert of_both(table, "short_rest_ready") == (True, True)


@pytest.mark.parametrize(
    ("words", "momentum"), [("", (2, 2)), ("--momentum 2", (3, 3)), ("--momentum-for j=2", (2, 3))]
)
def test_a_long_rest_gives_at_least_one_momentum(table, words, momentum):
    assert of_both(table.given("rest long", f"rest finish {words}"), "momentum") == momentum


@pytest.mark.parametrize(
    ("lines", "supplies"),
    [
        (["rest finish"], 0),
        (["rest finish --inn"], 2),
        (["rest finish --lodge ilse"], 1),
        (["rest finish --inn --camp ilse"], 1),
        (["lodge ilse", "rest finish"], 1),
        (["camp ilse", "rest finish --inn"], 1),
        (["lodge ilse", "rest finish --camp ilse"], 0),
    ],
)
def test_each_camps_for_a_supply_or_lodges_for_none(table, lines, supplies):
    table.given("rest long", *lines)
    assert (table["supplies"], of_both(table, "stress")) == (supplies, (0, 0))


@pytest.mark.parametrize(
    "lines", [["rest finish --without jory"], ["go-without jory", "rest finish"]]
)
def test_going_without_keeps_the_benefits_and_adds_four_stress(table, lines):
    table.given("spend supplies", "rest long")
    assert "Add --without NAME for 1 more" in table.refused("rest finish")
    table.given(*lines)
    assert (of_both(table, "stress"), of_both(table, "damage")) == ((0, 4), (0, 0))


@pytest.mark.parametrize("lines", [["rest finish --for jory"], ["rest pass ilse", "rest finish"]])
def test_one_who_sits_out_a_long_rest_pays_and_gains_nothing(table, lines):
    table.given("rest long", *lines)
    assert (of_both(table, "damage"), of_both(table, "momentum")) == ((11, 0), (1, 2))
    assert (table["supplies"], table["tension"]) == (1, 3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rest finish --for nobody", "nobody takes this long rest"),
        ("rest finish --lodge ilse --without ilse", "named twice"),
        ("rest finish --for jory --momentum-for ilse=2", "not for Ilse"),
        ("rest take ilse", "If it is interrupted"),
    ],
)
def test_a_long_rest_that_makes_no_sense_is_refused(table, line, cause):
    assert cause in table.given("rest long").refused(line)


@pytest.mark.parametrize(
    ("lines", "tension"),
    [
        ([], 3),
        (["set ilse --player Kim", "set jory --player kim"], 2),
        (["set ilse --player Kim", "add Lark --hp 6 --player Kim"], 3),
        (["set jory --player Kim", "damage jory 20"], 3),
        (["damage jory 20"], 2),
        (["set jory --player Kim", "away jory"], 2),
        (["set jory --player Kim", "set ilse --player Kim", "away jory"], 2),
        (["set jory --player Kim", "set ilse --player Kim", "retire ilse", "away jory"], 1),
        (["settings players=6"], 6),
    ],
)
def test_a_long_rest_gives_tension_for_the_gm_and_each_player(table, lines, tension):
    assert table.given(*lines, "rest long", "rest finish --inn")["tension"] == tension


@pytest.mark.parametrize(
    "lines", [["rest interrupt raid --for jory"], ["rest interrupt raid", "rest take jory"]]
)
def test_an_interrupted_long_rest_leaves_time_for_an_unused_short_benefit(table, lines):
    table.given("rest long", *lines)
    assert (of_both(table, "damage"), table["supplies"], table["tension"]) == ((11, 0), 2, 0)
    assert "since the last long" in table.given("rest long").refused("rest interrupt --for jory")


@pytest.mark.parametrize("conflict", ["damage jory 1", "roll jory --vs 10", "spend ilse mana"])
def test_that_time_is_over_once_the_conflict_begins(table, conflict):
    table.given("gain ilse mana", "rest long", "rest interrupt", conflict)
    assert "no rest is under way" in table.refused("rest take ilse")


def test_an_interrupted_long_rest_has_to_start_over(table):
    table.given("rest long", "go-without ilse", "rest interrupt")
    assert "no rest is under way" in table.refused("rest finish")
    assert table.given("rest long", "rest finish")["Ilse.stress"] == 0


def test_a_brief_replay_tells_the_wounds_and_the_rests(table):
    told = table.given("rest short", "rest finish --for ilse").when("replay --brief")
    assert "Ilse is wounded" in told
    assert "Ilse takes the short rest's benefit" in told
    assert "Jory takes 1 Damage" not in told
