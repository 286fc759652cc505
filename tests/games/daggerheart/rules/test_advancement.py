"""Levelling by the book: slots, marks, subclasses, a second class and a companion's options."""

import random

import pytest

from ledger.games.daggerheart import advancement
from ledger.games.daggerheart.build import Advancement
from ledger.games.daggerheart.events.build import Advanced
from ledger.games.daggerheart.queries.advance import choices_of
from tests.games.daggerheart.support import FERN, with_homebrew

RAFTER = """
[[class]]
name = "Rafter"
hp = 9
evasion = 3
domains = ["Reed", "Silt"]
subclasses = ["Lasher"]
features."Last Log" = "Spend 3 Hope to stay afloat."
features.Knots = "Mark a Stress to tie anything."
[[subclass]]
name = "Lasher"
spellcast = "strength"
foundation.Rope = "Gain an additional Stress slot."
specialization.Chain = "Gain an additional Stress slot."
mastery.Anchor = "Gain an additional Stress slot."
[[card]]
name = "Mire"
domain = "Silt"
level = 4
recall = 0
"""


def fern(level):
    return with_homebrew(RAFTER).given(f"{FERN} --level {level}")


def test_a_level_gives_two_advancements_and_each_marks_the_lowest_slot():
    story = fern(1)
    story.refused("advance fern hp", "no advancement left")
    assert "ledger advance Fern" in story.when("level-up fern").reminders
    story.when("advance fern hp").then(Advanced("Fern", Advancement("hp", 2, 2)))
    story.when("advance fern evasion").refused("advance fern stress", "no advancement left")
    assert (story["Fern.hp.max"], story["Fern.evasion"]) == (7, 12)
    story.when("level-up fern").refused("advance fern evasion", "all marked")
    story.refused("advance fern proficiency", "only from level 5")
    story.refused("advance fern hp --tier 3", "no slot of tier 3")


def test_a_trait_is_raised_once_in_a_tier():
    story = fern(2).given("advance fern traits agility,finesse")
    story.refused("advance fern traits agility strength", "has raised Agility")
    story.refused("advance fern traits strength", "two traits")
    story.given("set fern --level 5", "advance fern traits agility strength")
    assert story.event(Advanced).advancement.level == 5
    assert story["Fern.traits.agility"] == 3


def test_proficiency_takes_a_whole_level_and_a_bonus_follows_it():
    story = fern(5)
    major = story["Fern.thresholds.major"]
    story.when("advance fern proficiency")
    assert (story["Fern.proficiency"], story["Fern.thresholds.major"]) == (4, major + 1)
    assert "6 advancements (levels 2, 3 and 4)" in story["unchosen.Fern"]
    fern(5).given("advance fern subclass").refused("advance fern proficiency", "takes both")


def test_a_subclass_is_upgraded_without_the_library_and_crosses_out_a_second_class():
    story = fern(6).given("advance fern subclass")
    assert (story["Fern.evasion"], story["Fern.classes"][0]["stage"]) == (12, "specialization")
    story.refused("advance fern multiclass rafter lasher silt", "crossed out")


def test_a_second_class_gives_features_and_half_a_domain_but_no_hope_feature():
    story = fern(8).given("set fern --trait strength=3")
    story.refused("advance fern card mire", "a Silt card")
    story.refused("advance fern multiclass rafter pilot silt", "not a subclass of Rafter")
    story.refused("advance fern multiclass ferryman pilot river", "class already")
    story.when("advance fern multiclass rafter lasher silt")
    assert {"Knots", "Rope"} <= story["Fern.features"].keys()
    assert "Last Log" not in story["Fern.features"]
    assert (story["Fern.hp.max"], story["Fern.stress.max"], story["Fern.spellcast"]) == (
        6,
        7,
        "strength",
    )
    assert story.when("advance fern card mire").event(Advanced).advancement.level == 7
    story.refused("advance fern multiclass rafter lasher reed", "second class already")
    story.refused("advance fern subclass", "Pilot or Lasher")
    assert story.when("advance fern subclass lasher")["Fern.stress.max"] == 8


def test_traits_are_not_offered_once_all_six_are_marked_for_the_tier():
    story = fern(4).given(*(f"advance fern {kind}" for kind in ("hp", "hp", "stress", "stress")))
    story.given("advance fern evasion", "advance fern traits agility,strength")
    story.given("level-up fern", "level-up fern")
    for pair in ("agility,strength", "finesse,instinct", "presence,knowledge"):
        assert "traits" in advancement.open_kinds(story.table.characters["Fern"])
        story.given(f"advance fern traits {pair}")
    assert story["Fern.advancements_left"] == 1
    assert "traits" not in advancement.open_kinds(story.table.characters["Fern"])


def test_an_advancement_that_was_typed_in_only_marks_its_slot():
    story = fern(1).given("level-up fern --hp +1", "advance fern hp --by-hand")
    assert (story["Fern.hp.max"], story["Fern.advancements_left"]) == (7, 1)


def test_a_companion_takes_one_option_a_level():
    story = fern(8).given("companion add fern Ash -x Scout=2")
    for option in ("aware", "vicious", "vicious range", "intelligent scout", "resilient"):
        story.when(f"advance fern companion {option}")
    ash = story["companions.Ash"]
    assert (ash["evasion"], ash["damage"], ash["range"]) == (12, "d8", "Very Close")
    assert (ash["experiences"], ash["stress"]["max"]) == ({"Scout": 3}, 4)
    assert story.when("advance fern companion light in the dark")["Fern.hope.max"] == 7
    story.refused("advance fern companion light", "as often as it can")
    story.given("advance fern companion creature comfort", "mark ash stress")
    assert story.when("use fern comfort --way stress")["companions.Ash.stress.marked"] == 0
    story.refused("advance fern companion aware", "no option left")
    story.given("gain fern hope 6", "companion remove ash")
    assert story["Fern.hope"] == {"value": 6, "max": 6}


def test_a_companion_rolls_with_its_experience_and_has_effects():
    story = fern(1).given("companion add fern Ash -x Scout=2", "foe add Rat --hp 1 --difficulty 9")
    assert story.when("roll ash 3,4 -x scout").result["total"] == 9
    story.given("effect add ash Wary --evasion 2 --until rest")
    assert story.when("attack ash 11 --by rat").result["outcome"] == "miss"
    story.given("rest short", "rest finish 1")
    assert story["companions.Ash.evasion"] == 10


@pytest.mark.parametrize("seed", range(5))
def test_whatever_is_offered_is_accepted_all_the_way_to_level_10(seed):
    chance = random.Random(seed)
    story = fern(1)
    for number in range(18):
        if not story["Fern.advancements_left"] and story["Fern.level"] < 10:
            story.when("level-up fern")
        character = story.table.characters["Fern"]
        if kinds := list(advancement.open_kinds(character)):
            assert len(story.offers("Fern")) > len(kinds)
            kind = chance.choice(kinds)
            choices = choices_of(character, kind)
            words = ",".join(
                chance.sample(choices, min(len(choices), 1 if kind == "subclass" else 2))
            )
            words = {"card": f"Own{number} --recall 1", "multiclass": "rafter lasher silt"}.get(
                kind, words
            )
            story.when(f"advance fern {kind} {words}")
    assert (story["Fern.level"], story["Fern.advancements_left"]) == (10, 0)
    assert sum(story["Fern.sources.evasion"].values()) == story["Fern.evasion"]


def test_a_second_companion_is_pointed_out():
    story = fern(1).given("companion add fern Ahs")
    assert "companion remove Ahs" in story.when("companion add fern Ash").reminders
