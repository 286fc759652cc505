"""Daggerheart's rules, as the events that each command comes to."""

import pytest

from ledger.games.daggerheart.character import Hit
from ledger.games.daggerheart.events import death, features, rests, rolls, tracks
from ledger.mechanics.countdown_events import CountdownFired, CountdownTicked, WorkEnded
from tests.support.rules import given


@pytest.fixture
def story():
    """Each has 2 Hope, and the GM has 2 Fear."""
    return given(
        "daggerheart",
        "add Mira --hp 6 --armor 2 --thresholds 7/14 --evasion 11 --trait agility=2 -x Sailor=2",
        "add Bram --hp 7 --armor 3 --thresholds 8/16 --level 2",
    )


@pytest.fixture
def dying(story):
    return story.given("mark bram stress 3", "mark bram hp 7")


def hope(who, amount=1, lost=0):
    return tracks.HopeGained(amount, lost, who=who)


@pytest.mark.parametrize(
    ("faces", "outcome", "total", "follows"),
    [
        ((8, 4), "success-hope", 14, hope("Mira")),
        ((4, 8), "success-fear", 14, tracks.FearGained(1)),
        ((7, 4), "failure-hope", 13, hope("Mira")),
        ((4, 7), "failure-fear", 13, tracks.FearGained(1)),
        ((1, 1), "critical", 4, hope("Mira")),
    ],
)
def test_the_duality_dice(story, faces, outcome, total, follows):
    story.when("roll mira agility --vs 14", rolls=faces).then(rolls.Rolled, follows)
    assert (story.event(rolls.Rolled).outcome, story.event(rolls.Rolled).total) == (outcome, total)


def test_a_critical_clears_a_stress_too(story):
    story.given(tracks.StressMarked("Mira", 2)).when("roll mira 5,5")
    story.then(rolls.Rolled, hope("Mira"), tracks.StressCleared("Mira", 1))


@pytest.mark.parametrize(
    ("options", "further", "total"),
    [
        ("--adv", [3], 16),
        ("--dis", [3], 10),
        ("--adv --dis", [], 13),
        ("--adv --helper bram", [2, 5], 18),
        ("--adv --helper bram", [5, 2], 18),
        ("--dis --helper bram", [2, 5], 16),
        ("-x sailor --bonus d4 -1", [4], 18),
    ],
)
def test_only_the_highest_advantage_die_counts(story, options, further, total):
    story.when(f"roll mira {options}", rolls=[9, 4, *further])
    assert story.event(rolls.Rolled).total == total


def test_experiences_and_help_are_paid_for_first(story):
    story.when("roll mira 3,4,1 -x sailor --helper bram").then(
        tracks.HopeSpent("Mira", 1), tracks.HopeSpent("Bram", 1), rolls.Rolled, tracks.FearGained(1)
    )


def test_a_reaction_gives_nothing(story):
    story.when("roll mira 9,4 --reaction --vs 13").then(rolls.Rolled)
    assert story.event(rolls.Rolled).outcome == "success"


@pytest.mark.parametrize(
    ("called", "progress", "consequence"),
    [("crit", 3, 0), ("10h", 2, 0), ("10f", 1, 1), ("9h", 0, 2), ("9f", 0, 3)],
)
def test_a_roll_ticks_countdowns_by_its_outcome(story, called, progress, consequence):
    story.given(
        *(f"countdown add {k} 9 --kind {k}" for k in ("progress", "consequence", "standard"))
    )
    story.when(f"roll mira {called} --vs 10 --for progress --for consequence")
    assert [9 - each.value for each in story.table.countdowns.values()] == [
        progress,
        consequence,
        1,
    ]


def test_a_tag_team_gives_nothing_until_one_roll_is_kept_for_both(story):
    story.given("gain mira hope").when("tag-team mira bram")
    story.then(rolls.TagTeamStarted("Mira", "Bram"), tracks.HopeSpent("Mira", 3))
    story.when("roll mira 9,4").then(rolls.Rolled, rolls.RollHeld)
    story.refused("keep mira", "Bram must roll first")
    story.refused("roll mira 9,4", "made their Tag Team roll already")
    story.given("roll bram 4,9", "add Cy --hp 5").refused("keep cy", "not in this Tag Team")
    story.when("keep bram").then(rolls.RollKept, tracks.FearGained(2))
    story.given("gain mira hope 3").refused("tag-team mira bram", "this session already")


def test_a_group_action_adds_each_reaction_to_the_leaders_roll(story):
    story.given("add Cy --hp 5", "group mira").refused("roll bram 9,4", "needs a difficulty")
    story.when("roll bram 9,4 --vs 13").then(rolls.Rolled, rolls.LeaderBacked("Bram", "Mira", 1))
    story.refused("roll bram 9,4 --vs 13", "already")
    story.refused("group bram", "under way")
    story.given("roll cy 6,6 --vs 30").when("roll mira 9,4")
    story.then(rolls.Rolled, rolls.GroupActionEnded(), hope("Mira"))
    assert story.event(rolls.Rolled).total == 15


@pytest.mark.parametrize(
    ("amount", "marked"),
    [("6", 1), ("7", 2), ("13", 2), ("14", 3), ("99", 3), ("13 --resist", 2), ("14 --reduce 8", 1)],
)
def test_damage_marks_hp_by_the_thresholds(story, amount, marked):
    story.when(f"damage mira {amount}")
    story.then(tracks.DamageTaken, tracks.HitPointsMarked("Mira", marked, Hit(marked, marked)))


@pytest.mark.parametrize(("amount", "marked"), [(27, 3), (28, 4)])
def test_massive_damage_is_a_house_rule(story, amount, marked):
    story.given("settings massive-damage=true").when(f"damage mira {amount}")
    assert story["Mira"].hp == marked


def test_critical_damage_adds_the_dices_maximum(story):
    story.when("damage mira 2d4+1 --crit", rolls=[1, 2])
    assert story.event(tracks.DamageTaken).dealt == 12


def test_the_ledgers_own_roll_of_no_damage_keeps_the_armor_slot(story):
    story.refused("damage mira 1d4-1 --armor --dice 1", "no damage for armor to stop")
    assert story.when("damage mira 1d4-1 --armor", rolls=[1])["Mira"].armor == 0


@pytest.mark.parametrize(("before", "state"), [(4, "active"), (5, "dying")])
def test_armor_after_a_last_hit_saves_only_hp_that_were_marked(story, before, state):
    story.given(tracks.HitPointsMarked("Mira", before), f"damage mira {7 * (before - 3)}")
    assert story.when("armor mira")["Mira"].state == state


def test_stress_that_does_not_fit_marks_one_hp(story):
    story.when("mark mira stress 9").then(
        tracks.StressMarked("Mira", 6),
        tracks.StressOverflowed("Mira", 3),
        tracks.HitPointsMarked("Mira", 1),
    )


@pytest.mark.parametrize(
    ("line", "event"),
    [
        ("gain mira hope 9", hope("Mira", 4, 5)),
        ("gain fear 11", tracks.FearGained(10, 1)),
        ("lose fear 9", tracks.FearSpent(2)),
        ("lose mira hope 9", tracks.HopeLost("Mira", 2)),
        ("gain mira chests 2", tracks.GoldGained(184, 16, who="Mira")),
        ("spend mira bags", tracks.GoldSpent("Mira", 10)),
        ("lose mira bags 2", tracks.GoldLost("Mira", 15)),
        ("clear mira hp 3", tracks.HitPointsCleared("Mira", 0)),
    ],
)
def test_resources_stop_at_their_ends(story, line, event):
    story.given("gain mira gold 15").when(line).then(event)


def test_a_correction_may_forgive_what_cannot_be_paid(story):
    story.refused("spend mira hope 3", "Mira has 2 Hope, and this takes 3")
    story.when("spend mira hope 3", forgiving=True).then(tracks.HopeSpent("Mira", 2))
    assert story.step.forgiven


@pytest.mark.parametrize(("face", "scars"), [(2, 1), (3, 0)])
def test_avoiding_death_scars_on_a_face_up_to_the_level(dying, face, scars):
    dying.when("death bram avoid", rolls=[face]).then(
        death.DeathAvoided, death.FellUnconscious("Bram"), *[death.ScarGained("Bram")] * scars
    )
    dying.when("clear bram hp").then(tracks.HitPointsCleared("Bram", 1), death.Woke("Bram"))


def test_the_last_scar_ends_the_story(story):
    story.given(*[death.ScarGained("Mira")] * 5).when("scar mira add")
    story.then(death.ScarGained("Mira"), death.Retired("Mira", last_scar=True))


def test_risking_it_all_with_fear_is_death(dying):
    dying.when("death bram risk 3,4").then(death.RiskedItAll, death.Died("Bram"))
    dying.when("resurrect bram").then(death.Resurrected("Bram"))


def test_risking_it_all_with_a_critical_clears_everything(dying):
    dying.when("death bram risk 4,4").then(
        death.RiskedItAll("Bram", "critical", 4, 4),
        tracks.HitPointsCleared("Bram", 7),
        tracks.StressCleared("Bram", 3),
        death.Rose("Bram"),
    )


def test_risking_it_all_with_hope_leaves_the_die_to_divide(dying):
    dying.refused("death bram split", "no Hope Die to divide")
    dying.when("death bram risk 5,4").then(death.RiskedItAll("Bram", "hope", 5, 4))
    dying.refused("death bram avoid", "only the split is left")
    dying.refused("death bram split 6", "cannot clear 6 HP")
    dying.when("death bram split 3").then(
        death.HopeDieSplit("Bram", 3, 2),
        tracks.HitPointsCleared("Bram", 3),
        tracks.StressCleared("Bram", 2),
        death.Rose("Bram"),
    )


@pytest.mark.parametrize(("length", "fear"), [("short", 3), ("long", 5)])
def test_a_rest_gives_the_gm_a_d4_and_a_long_one_the_party_too(story, length, fear):
    story.given(f"rest {length}").when("rest finish", rolls=[3])
    story.then(rests.RestFinished, tracks.FearGained(fear))


def test_moves_land_only_when_the_rest_finishes(story):
    story.given(tracks.HitPointsMarked("Mira", 5), "rest short")
    story.when("move bram tend --on mira", rolls=[1]).then(rests.MoveMade)
    story.given("move mira prepare --with bram").refused("move bram prepare", "no downtime move")
    story.when("rest finish 1").then(
        rests.RestFinished,
        tracks.HitPointsCleared("Mira", 3),
        hope("Mira", 2),
        hope("Bram", 2),
        tracks.FearGained(1),
    )


def test_an_interrupted_long_rest_loses_its_work_and_leaves_a_short_one(story):
    story.given("countdown add Blade 1 --kind progress", "rest long", "move mira project blade")
    story.when("rest interrupt wolves").then(
        rests.RestInterrupted("long", "wolves"),
        WorkEnded("Blade", "Mira"),
        rests.RestBegun("short", salvaged=True),
    )
    story.refused("rest interrupt", "can only be finished")


def test_a_project_is_ticked_when_the_rest_finishes(story):
    story.given("countdown add Blade 2 --kind progress", "rest long")
    story.given("move mira project blade 12h --vs 12").when("rest finish 1").then(
        rests.RestFinished,
        WorkEnded("Blade", "Mira"),
        CountdownTicked("Blade", 2),
        CountdownFired("Blade"),
        tracks.FearGained(3),
    )


def test_a_card_costs_its_recall_except_in_a_rest(story):
    story.given("card add mira Gust --recall 2", "card vault mira gust").when("card swap mira gust")
    story.then(features.CardRecalled("Mira", "Gust"), tracks.StressMarked("Mira", 2))
    story.given("card vault mira gust", "rest short").when("card swap mira gust")
    story.then(features.CardRecalled("Mira", "Gust", free=True))


PROJECT = ("countdown add Blade 6 --kind progress", "rest long")
FOE = ("foe add Rat --hp 1",)


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        ((), "roll mira 17", "whether it was with Hope or Fear"),
        ((), "roll mira 17h --adv", "final total"),
        ((), "roll mira --reaction --helper bram", "cannot be helped"),
        ((), "roll mira -b 600d6 -b 600d6", "at most 1,000 dice"),
        (("countdown add Tide 3",), "roll mira --for tide", "needs a difficulty"),
        (("countdown add Tide 3",), "roll mira --vs 9 --for tide", "manual countdown"),
        ((), "keep mira", "no Tag Team roll"),
        ((), "call-off", "no Tag Team roll or group action"),
        ((), "damage mira 5 --crit", "needs dice"),
        ((), "damage mira 5 --armor --direct", "direct damage"),
        (("damage mira 5 --direct",), "armor mira", "direct damage"),
        ((), "armor mira", "no fresh hit"),
        (FOE, "mark rat armor", "no Armor Slots"),
        ((*FOE, "mark rat hp"), "damage rat 1", "defeated already"),
        ((), "death mira avoid", "owes no death move"),
        (("mark mira hp 6",), "retire mira", "death move first"),
        (("mark mira hp 6",), "rest short", "Mira"),
        ((), "resurrect mira", "not dead"),
        ((), "scar mira heal", "no scar"),
        (("sync mira scars=6",), "scar mira add", "no Hope slot left"),
        (("rest short",), "rest long", "under way already"),
        (("sync short-rests=3",), "rest short", "next must be long"),
        (("rest short",), "move mira prepare --long", "would change nothing"),
        (("rest short",), "move mira prepare --on bram", "not done for an ally"),
        (("rest short",), "move mira tend --with bram", "goes with prepare"),
        (("rest short",), "move mira tend --vs 9", "no trait or action roll"),
        (("rest short",), "move mira project", "takes a long rest"),
        (PROJECT, "move mira project", "which project"),
        (PROJECT, "move mira project blade agility", "needs a difficulty"),
        (PROJECT, "rest finish --tick blade", "not a long-term one"),
        (("countdown add Tide 3", "rest long"), "move mira project tide", "a progress one"),
        (("countdown add Tide 3", "rest short"), "rest finish --tick tide", "only a long rest"),
        (("card add mira Gust",), "card swap mira gust", "loadout already"),
        (("card add mira Gust", "card vault mira gust"), "card vault mira gust", "vault already"),
        (("count mira coins 1000000",), "count mira coins +1", "at most"),
    ],
)
def test_what_the_rules_do_not_allow_is_refused(story, past, line, cause):
    assert story.given(*past).refused(line, cause).hint
