"""A character built from the library: standing bonuses, their sources, and older sheets."""

import pytest

from ledger.core.refusals import Refusal
from tests.games.daggerheart.support import FERN, with_homebrew
from tests.support.driver import Driver

CARDS = """
[card]
Hide.recall = 0
Hide.steps = [{ base = "major", amount = [8, 9, 10, 11] }, { base = "severe", amount = 20 }]
Plated.recall = 0
Plated.text = "While you are wearing armor, gain a +2 bonus to your damage thresholds."
Bright = { recall = 0, steps = [{ bonus = "evasion", amount = "2 * tier", if = { hope = 3 } }] }
Heavy.recall = 0
Heavy.steps = [{ bonus = "damage", amount = "finesse or agility", if = { weapon = "melee" } }]
Keepsake = { recall = 0, place = "beside" }
Shade = { recall = 0, text = "At dusk, you gain a +1 bonus to your Evasion." }
[card.Hardy]
recall = 0
place = "vault"
picks = 1
ways = [
    { name = "hp", steps = [{ bonus = "hp" }] },
    { name = "moves", steps = [{ bonus = "moves" }] },
]
"""


@pytest.fixture
def story():
    return with_homebrew(CARDS).given(FERN)


def test_a_mixed_ancestry_has_the_first_feature_of_one_and_the_second_of_the_other(story):
    assert story["Fern.sources.evasion"] == {"Ferryman": 10, "Slippery": 1}
    assert story["Fern.thresholds"] == {"major": 2, "severe": 3}
    story.when("add Moss --subclass poleman --ancestry mossback/otterkin")
    assert [story[f"Moss.{path}"] for path in ("hp.max", "stress.max", "evasion")] == [7, 7, 10]
    assert story.when("mark moss stress 6")["Moss.vulnerable"] is False
    story.refused("add Zed --class ferryman --ancestry kobold", "no ancestry called")


def test_an_illegal_build_gets_a_reminder(story):
    said = story.when("add Zed --subclass poleman --hp 7 --trait agility=5 -x Liar=9").reminders
    assert "traits are +2, +1, +1, 0, 0 and -1" in said
    assert "each at +2" in said
    assert "Broad Back adds to the 7" in said
    assert "Ferryman suggests Ferry Sabre" in said


def test_a_cards_bonus_follows_its_trait_and_stops_in_the_vault(story):
    assert story.when("card add fern low profile")["Fern.evasion"] == 12
    assert story.when("give fern heron feather")["Fern.evasion"] == 13
    assert story.when("card vault fern low")["Fern.evasion"] == 11


def test_a_bonus_counts_only_while_its_condition_holds(story):
    story.given("card add fern hide", "card add fern plated", "card add fern bright")
    assert (story["Fern.thresholds"], story["Fern.evasion"]) == ({"major": 10, "severe": 22}, 11)
    story.given("equip fern eelhide", "gain fern hope")
    assert (story["Fern.thresholds"], story["Fern.evasion"]) == ({"major": 10, "severe": 16}, 13)


@pytest.mark.parametrize(("weapon", "damage"), [("ferry sabre", "1d8+3"), ("heron bow", "1d6+3")])
def test_a_bonus_to_damage_needs_its_kind_of_weapon(story, weapon, damage):
    story.given("card add fern heavy", f"equip fern {weapon}", "foe add Rat --hp 9 --difficulty 5")
    assert damage in story.when("attack rat 9,4 --by fern").owed


def test_a_bonus_that_is_not_applied_is_named(story):
    assert (
        "Not applied for you, or only in part: Shade" in story.when("card add fern shade").reminders
    )
    assert story["Fern.evasion"] == 11


def test_some_cards_take_no_place_in_the_loadout(story):
    story.given(*(f"card add fern Own{number} --recall 1" for number in range(5)))
    assert len(story.when("card add fern keepsake")["Fern.loadout"]) == 6
    story.refused("card vault fern keepsake", "cannot go to the vault")
    assert "waits for a choice" in story.when("card add fern hardy").reminders
    story.refused("feature choose fern hardy hp moves", "takes 1")
    assert story.when("feature choose fern hardy hp")["Fern.hp.max"] == 7
    story.refused("card swap fern hardy own1", "for good")
    assert story.when("card add fern shade --replacing own1")["Fern.vault"] == ["Hardy", "Own1"]


def test_a_chosen_experience_counts_in_a_roll(story):
    story.when("feature choose fern knack sailor")
    assert story.when("roll fern 3,4 -x sailor").result["total"] == 10
    story.refused("feature choose fern knack cook", "for good")


@pytest.mark.parametrize(
    ("by_hand", "options", "evasion"),
    [
        ("set old --evasion 10", "", 12),
        ("set old --evasion 11", "", 12),
        ("set old --evasion 12", "", 12),
        ("set old --evasion 12", "--bonuses missing", 14),
        ("set old --evasion 10", "--bonuses included", 10),
        ("effect add old Slippery --evasion 1", "", 12),
    ],
)
def test_an_older_sheet_is_brought_over_without_counting_a_bonus_twice(by_hand, options, evasion):
    table = Driver().given("new T", "add Old --hp 6 --evasion 10 -t 3/6 --trait finesse=2")
    table.given("card add old 'Low Profile' --recall 1", "library add --sample", by_hand)
    table.given("set old --class ferryman")
    assert "Evasion" in table.when(f"feature update old --ancestry otterkin {options}")
    assert table["Old.evasion"] == evasion
    assert "nothing new" in table.refused("feature update old")
    assert "Old's ancestry is Otterkin" in table.refused("feature update old --ancestry mossback")
    assert table.given("library remove --all").json("verify")["ok"]


def test_a_build_is_shown_corrected_and_recapped():
    table = Driver().given("new T", "library add --sample", FERN, "level-up fern")
    assert "An HP slot (left: 2 in tier 2)" in table.when("advance fern")
    assert "2 advancements (level 2)" in table.when("status")
    table.given("advance fern evasion", "give fern bog tea")
    assert "10 (Ferryman) + 1 (advancing) + 1 (Slippery) = 12" in table.when("status fern")
    table.given("correct 2 --ancestry mossback", "correct 4 'advance fern stress'")
    assert (table["Fern.evasion"], table["Fern.stress.max"]) == (10, 8)
    assert "Fern gets Bog Tea" in table.when("recap")
    assert table.json("verify")["ok"]


def test_a_player_levels_and_trades_only_for_themselves_and_a_potion_buys_no_reroll():
    table = Driver().given("new T", "library add --sample", FERN, "add Bram --hp 6")
    table.given("level-up party", "give fern eel broth 2", "give bram bog tea")
    with table.open() as campaign:
        seat = campaign.for_players("Fern")
        for line in ("advance fern hp", "give bram eel --from fern", "roll fern", "use fern eel"):
            seat.run(line)
        for line in ("advance bram hp", "give fern bog --from bram", "loot common", "reroll hope"):
            with pytest.raises(Refusal):
                seat.run(line)
    assert table["Bram.counts"] == {"Bog Tea": 1, "Eel Broth": 1}


def test_a_pick_that_an_older_sheet_has_in_its_numbers_is_not_made_again():
    table = Driver().given("new T", "add Old --hp 6 -x Sailor=3", "library add --sample")
    table.given("feature update old --community bargeborn")
    assert "were taken to have the bonus" in table.refused("feature choose old knack sailor")
    table.given("feature update old --bonuses missing", "feature choose old knack sailor")
    assert table["Old.experiences"] == {"Sailor": 4}
