"""Short and long rests."""

import pytest

from ledger.games.freedom_fantasies.events.rests import RestInterrupted
from tests.support.rules import given


@pytest.fixture
def story():
    """Ilse is wounded and drained, and Jory is scratched."""
    return given(
        "freedom-fantasies",
        "add Ilse --hp 8 --stamina 4 --mana 3 --will 2 --favors 1",
        "add Jory --hp 6",
        "damage ilse 11",
        "damage jory 1",
        "sync ilse stamina=0 mana=0 will=0 favors=0",
        "gain supplies 2",
    )


def of_both(story, key):
    characters = story["characters"]
    return characters["Ilse"][key], characters["Jory"][key]


def resources(story):
    ilse = story["Ilse"]
    return [ilse[name]["value"] for name in ("stamina", "mana", "will", "favors")]


def test_nobody_takes_damage_in_a_rest(story):
    story.given("rest long").refused("damage ilse 1", "rest is under way")
    story.when("rest interrupt raid").then(RestInterrupted("long", "raid"))


def test_benefits_wait_for_the_end_of_the_rest(story):
    assert story.given("rest short", "rest take ilse")["Ilse.damage"] == 11
    assert story.given("rest finish")["Ilse.damage"] == 3


def test_an_interrupted_short_rest_gives_nothing(story):
    story.given("rest short", "rest take ilse")
    for names in ("ilse", "all"):
        assert "gives nothing" in story.refusal(f"rest interrupt --for {names}")
    story.given("rest interrupt")
    assert (story["Ilse.damage"], story["Ilse.short_rest_ready"]) == (11, True)
    assert "no rest is under way" in story.refusal("rest take ilse")
    assert "nobody has said" in story.given("rest short").refusal("rest finish")


def test_a_conflict_has_to_interrupt_the_rest_first(story):
    assert "rest interrupt" in story.given("rest long").refusal("damage ilse 1")


def test_a_players_page_offers_the_choices_of_the_rest(story):
    assert {"Take it", "Keep it for later"} <= set(story.given("rest short").offers("Ilse"))
    assert "Sit it out" in story.given("rest interrupt", "rest long").offers("Ilse")


def test_a_short_rest_heals_as_much_as_hit_points_and_refills_all_four_resources(story):
    story.given("rest short", "rest finish --for all")
    assert (of_both(story, "damage"), resources(story)) == ((3, 0), [4, 3, 2, 1])


def test_short_rests_are_unlimited_but_the_benefit_comes_once(story):
    story.given("rest short", "rest finish --for all", "rest short")
    for line in ("rest finish --for ilse", "rest take ilse"):
        assert "since the last long rest" in story.refusal(line)
    assert story.given("rest finish")["Ilse.damage"] == 3


def test_the_benefit_is_never_spent_unasked(story):
    assert "--for Ilse|Jory|all|nobody" in story.when("rest short").owed
    assert "--for Ilse|Jory|all|nobody" in story.refusal("rest finish")
    assert "no character called" in story.refusal("rest finish --for ''")
    assert "does not go with other names" in story.refusal("rest finish --for all,jory")
    assert of_both(story.given("rest finish --for nobody"), "short_rest_ready") == (True, True)


def test_one_may_take_the_benefit_now_and_another_at_a_later_rest(story):
    story.given("rest short", "rest take ilse", "rest finish")
    assert of_both(story, "short_rest_ready") == (False, True)
    assert story.given("damage jory 5", "rest short", "rest finish --for jory")["Jory.damage"] == 0


def test_a_players_own_word_holds_against_all_and_nobody(story):
    story.given("rest short", "rest take jory")
    assert "Jory chose to take" in story.refusal("rest finish --for nobody")
    story.given("rest pass jory", "rest finish --for all")
    assert of_both(story, "short_rest_ready") == (False, True)


def test_the_benefit_is_not_wasted_on_someone_with_nothing_to_regain(story):
    story.given("rest short", "rest take jory", "heal jory 1")
    assert "nothing to regain" in story.refusal("rest take jory")
    assert story.given("rest finish")["Jory.short_rest_ready"] is True


def test_all_is_everyone_unless_someone_is_called_that(story):
    story.given("add Allan --hp 5", "rest short", "rest finish --for ALL")
    assert (story["Ilse.damage"], story["Allan.short_rest_ready"]) == (3, True)
    story.given("add Nobody --hp 5", "damage nobody 2", "rest short", "rest finish --for nobody")
    assert story["Nobody.damage"] == 0


def test_a_long_rest_takes_off_all_damage_and_refills_all_four_resources(story):
    story.given("mark ilse stress 2", "rest long", "rest finish")
    assert (of_both(story, "damage"), resources(story)) == ((0, 0), [4, 3, 2, 1])
    assert story["Ilse.stress"] == 2


def test_a_long_rest_renews_the_short_rests_benefit(story):
    story.given("rest short", "rest finish --for all", "rest long", "rest finish")
    assert of_both(story, "short_rest_ready") == (True, True)


@pytest.mark.parametrize(
    ("words", "momentum"), [("", (2, 2)), ("--momentum 2", (3, 3)), ("--momentum-for j=2", (2, 3))]
)
def test_a_long_rest_gives_at_least_one_momentum(story, words, momentum):
    assert of_both(story.given("rest long", f"rest finish {words}"), "momentum") == momentum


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
def test_each_camps_for_a_supply_or_lodges_for_none(story, lines, supplies):
    story.given("rest long", *lines)
    assert (story["supplies"], of_both(story, "stress")) == (supplies, (0, 0))


@pytest.mark.parametrize(
    "lines", [["rest finish --without jory"], ["go-without jory", "rest finish"]]
)
def test_going_without_keeps_the_benefits_and_adds_four_stress(story, lines):
    story.given("spend supplies", "rest long")
    assert "Add --without NAME for 1 more" in story.refusal("rest finish")
    story.given(*lines)
    assert (of_both(story, "stress"), of_both(story, "damage")) == ((0, 4), (0, 0))


@pytest.mark.parametrize("lines", [["rest finish --for jory"], ["rest pass ilse", "rest finish"]])
def test_one_who_sits_out_a_long_rest_pays_and_gains_nothing(story, lines):
    story.given("rest long", *lines)
    assert (of_both(story, "damage"), of_both(story, "momentum")) == ((11, 0), (1, 2))
    assert (story["supplies"], story["tension"]) == (1, 3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rest finish --for nobody", "nobody takes this long rest"),
        ("rest finish --lodge ilse --without ilse", "named twice"),
        ("rest finish --for jory --momentum-for ilse=2", "Ilse cannot gain Momentum"),
        ("rest take ilse", "If it is interrupted"),
    ],
)
def test_a_long_rest_that_makes_no_sense_is_refused(story, line, cause):
    assert cause in story.given("rest long").refusal(line)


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
def test_a_long_rest_gives_tension_for_the_gm_and_each_player(story, lines, tension):
    assert story.given(*lines, "rest long", "rest finish --inn")["tension"] == tension


@pytest.mark.parametrize(
    "lines", [["rest interrupt raid --for jory"], ["rest interrupt raid", "rest take jory"]]
)
def test_an_interrupted_long_rest_leaves_time_for_an_unused_short_benefit(story, lines):
    story.given("rest long", *lines)
    assert (of_both(story, "damage"), story["supplies"], story["tension"]) == ((11, 0), 2, 0)
    assert "since the last long" in story.given("rest long").refusal("rest interrupt --for jory")


@pytest.mark.parametrize("conflict", ["damage jory 1", "roll jory --vs 10", "spend ilse mana"])
def test_that_time_is_over_once_the_conflict_begins(story, conflict):
    story.given("gain ilse mana", "rest long", "rest interrupt", conflict)
    assert "no rest is under way" in story.refusal("rest take ilse")


def test_an_interrupted_long_rest_has_to_start_over(story):
    story.given("rest long", "go-without ilse", "rest interrupt")
    assert "no rest is under way" in story.refusal("rest finish")
    assert story.given("rest long", "rest finish")["Ilse.stress"] == 0
