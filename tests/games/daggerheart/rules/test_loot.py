"""Loot: giving it, handing it over, the stash, random loot, and using a consumable."""

import pytest

from ledger.games.daggerheart.events.features import AmountRolled
from ledger.games.daggerheart.events.loot import Consumed
from ledger.games.daggerheart.events.tracks import HitPointsCleared
from tests.games.daggerheart.support import FERN, with_homebrew

BREWS = """
[consumable]
Nip.text = "You gain a +2 bonus to your next Agility Roll."
Tar.text = "Smear it on a weapon that deals physical damage to add a d6 \
to your next damage roll with that weapon."
Gamble.text = "If it is night, clear 2 HP."
Pitch.steps = [{ pay = "hope", amount = "any" }, { clear = "stress", amount = "paid" }]
[item.Scale]
text = "Gain a +1 bonus to your Agility. You can only carry one relic."
"""


@pytest.fixture
def story():
    return with_homebrew(BREWS).given(FERN, "add Bram --hp 6 -t 5/9")


def test_a_consumable_is_rolled_applied_and_used_up(story):
    story.given("give fern eel broth 2", "mark bram hp 4").when("use fern eel --dice 3 --on bram")
    story.then(Consumed("Fern", "Eel Broth", "Bram"), AmountRolled, HitPointsCleared("Bram", 3))
    assert "Read from the text: clear 1d4 HP" in story.reminders
    story.refused("use fern eel --times 2", "has 1 of Eel Broth")
    story.refused("give fern eel broth 5", "at most 5")
    story.refused("give fern eel brth", "no consumable or item")


def test_a_bonus_for_one_roll_waits_for_that_roll(story):
    story.given("give fern nip 2", "use fern nip").refused("use fern nip", "already")
    totals = [
        story.when(f"roll fern {trait} 3,4").result["total"] for trait in ("instinct", "agi", "agi")
    ]
    assert totals == [7, 10, 8]


def test_a_bonus_for_one_damage_roll_goes_into_the_next_fitting_hit(story):
    story.given("equip fern ferry sabre", "foe add Rat --hp 9 --difficulty 5", "give fern tar")
    story.given("use fern tar", "attack rat 9,4 --by fern --type magic", "damage --dice 1")
    assert story.given("attack rat 9,4 --by fern", "damage 2,5").result["total"] == 8
    assert story["Fern.effects"] == []


def test_an_amount_is_chosen_and_what_is_not_understood_is_not_applied(story):
    story.given("give fern pitch", "give fern gamble", "mark fern stress 3", "mark fern hp 2")
    story.refused("use fern pitch", "chooses to pay")
    story.when("use fern pitch --pay 2")
    assert (story["Fern.hope.value"], story["Fern.stress.marked"]) == (0, 1)
    assert "not applied" in story.when("use fern gamble").reminders
    assert story["Fern.hp.marked"] == 2


def test_a_relic_counts_for_whoever_carries_it_and_nobody_carries_two(story):
    assert story.when("give fern scale")["Fern.traits.agility"] == 2
    story.refused("give fern heron feather", "only one relic")
    story.given("give stash scale --from fern", "give bram scale --from stash")
    assert (story["Fern.traits.agility"], story["Bram.traits.agility"]) == (1, 1)
    assert story["stash.counts"] == {}


def test_an_items_cost_is_paid_only_by_its_carrier(story):
    assert story.given("give fern whistle", "use fern whistle")["Fern.hope.value"] == 1
    story.given("give bram whistle --from fern").refused("use fern whistle", "does not carry")


def test_gold_and_counted_things_are_handed_over(story):
    story.given("give stash 2 bags", "give fern gold 5 --from stash", "count fern rope 1")
    story.given("give bram rope --from fern", "give bram handful 2 --from fern")
    assert (story["Fern.gold.handfuls"], story["Bram.gold.handfuls"]) == (3, 2)
    assert (story["stash.gold.bags"], story["Bram.counts"]) == (1, {"rope": 1})
    story.refused("give bram bag --from fern", "has 3 handfuls")
    story.refused("give bram chests 2", "has room for only")
    assert {"Hand over", "Take from the stash"} <= story.offers("Fern").keys()


def test_random_loot_is_picked_by_the_total(story):
    assert story.when("loot uncommon 2,3").result["found"] == ["Heron Feather"]
    assert story.when("loot common 1,2 --consumable --more").result["found"] == ["Eel Broth"]
    assert "nothing" in story.when("loot common 12").told


def test_loot_that_is_counted_by_its_whole_name_works_as_if_given(story):
    story.given("count fern Scale 1", "count fern 'eel broth' 2", "use fern eel --dice 1")
    assert (story["Fern.traits.agility"], story["Fern.counts.eel broth"]) == (2, 1)
    assert "counts already" in story.when("use fern scale").reminders
    story.refused("give fern heron feather", "only one relic")


def test_a_character_called_stash_does_not_hide_the_stash(story):
    story.given("add Stash --hp 5", "give stash gold 1", "give 'party stash' gold 2")
    assert (story["Stash.gold.handfuls"], story["stash.gold.handfuls"]) == (1, 2)
