"""Fallen Empire's downtime activities."""

import pytest

from ledger.games.fallen_empire.events.downtime import ActivityBought
from ledger.games.fallen_empire.events.harm import NoRoomForHarm
from ledger.games.fallen_empire.events.rolls import Rolled
from ledger.games.fallen_empire.events.tracks import Cleared, Spent
from ledger.mechanics.downtime import ActivityTaken
from tests.games.fallen_empire.rules.support import dice_in


@pytest.mark.parametrize(
    ("outcome", "bar"),
    [
        ("critical", (None, "break", None, None, None)),
        ("full", (None, None, "break", None, None)),
        ("partial", (None, None, None, "break", None)),
        ("bad", (None, None, None, None, "break")),
        ("terrible", ("infection", None, None, None, "break")),
    ],
)
def test_recovery_slides_the_wounds_to_the_left(story, outcome, bar):
    story.given("harm oda severe break", "downtime start")
    story.when(f"activity oda recover --outcome {outcome}")
    assert story.table.characters["Oda"].harm == bar


def test_an_infection_that_has_no_room_is_left_to_the_gm(story):
    story.given("set oda --harm 0/0/0", "downtime start").when("activity oda recover --dice 1,1")
    story.then(ActivityTaken, Rolled, NoRoomForHarm("Oda", "infection"))


def test_a_third_activity_costs_a_coin_and_rolls_one_die(story):
    story.given("mark oda stress 5", "downtime start", *["activity oda train"] * 2)
    story.refused("activity oda relax -a mental", "no activity left")
    story.refused("activity oda train --buy", "cannot be bought")
    story.when("activity oda relax -a mental --buy", rolls=[4]).then(
        Spent("Oda", "coins", 1),
        ActivityBought("Oda", "relax"),
        Rolled,
        Cleared("Oda", "stress", 4),
    )


@pytest.mark.parametrize(
    ("outcome", "boxes"),
    [("critical", 5), ("full", 3), ("partial", 2), ("bad", 1), ("terrible", 0)],
)
def test_a_project_fills_boxes_by_the_outcome(story, outcome, boxes):
    story.given("countdown add Map 8", "downtime start")
    story.when(f"activity oda project -p map -a mental --outcome {outcome}")
    assert story.table.countdowns["Map"].value == 8 - boxes


def test_each_has_two_activities_which_may_be_the_same(town):
    town.given("add Vesk", "activity oda train", "activity oda train")
    assert "no activity left" in town.refusal("activity oda train")
    assert town["downtime.activities_left"] == {"Oda": 0, "Vesk": 2}


def test_activities_go_in_any_order_and_each_resolves_before_the_next(town):
    town.given("add Vesk", "mark oda stress 8", "activity oda relax -a social -d 3")
    assert town["Oda.stress.marked"] == 5
    town.given("activity vesk train", "activity oda relax -a social -d 4")
    assert town["Oda.stress.marked"] == 1


@pytest.mark.parametrize("words", ["train", "work", "work -a mental"])
def test_work_and_training_cannot_be_bought(town, words):
    assert "cannot be bought" in town.refusal(f"activity oda {words} --buy")


@pytest.mark.parametrize("words", ["relax", "project -p map", "acquire --asset boat"])
def test_a_bought_activity_rolls_a_fortune_die_and_needs_no_ability(town, words):
    town.given("countdown add Map 6", "harm oda moderate a", "harm oda lesser b")
    assert "needs the ability" in town.refusal(f"activity oda {words}")
    assert dice_in(town, f"activity oda {words} --buy") == 1
    assert town["Oda.next_roll_penalty"] == 1


def test_training_gives_a_character_point(town):
    assert town.given("activity oda train")["Oda.points"] == 1


def test_relaxing_is_mental_or_social(town):
    assert "mental or social" in town.refusal("activity oda relax -a physical")
    assert town.offers("Oda")["Relax"].suggest.fields["ability"] == ["mental", "social"]


@pytest.mark.parametrize(
    ("words", "moderate", "lesser"),
    [
        ("recover", 0, 0),
        ("relax -a mental", 1, 0),
        ("meditate", 1, 0),
        ("work -a mental", 1, 1),
        ("project -p map -a mental", 1, 1),
        ("acquire --asset boat -a mental", 1, 1),
        ("enchant --item ring --path enchant", 1, 1),
    ],
)
def test_harm_takes_dice_off_every_activity_that_is_not_exempt(town, words, moderate, lesser):
    town.given("set oda --physical 4 --mental 4 --magical 4 --path enchant", "countdown add Map 9")
    town.given("harm oda moderate ribs", "harm oda lesser cut")
    town.given(f"activity oda {words} --dice {','.join('4' * (4 - moderate - lesser))}")
    assert town["Oda.next_roll_penalty"] == 1 - lesser


def test_a_healer_adds_a_die_to_recovery(town):
    assert "healer" in town.offers("Oda")["Recover"].suggest.fields
    assert dice_in(town, "activity oda recover --healer") == 3


def test_restocking_stops_at_the_rating_and_may_leave_room(town):
    town.given("set oda --equipment 1")
    assert "rating is 1" in town.refusal("activity oda restock --item a --item b")
    assert town.given("activity oda restock", "item add oda a")["Oda.equipment"] == {"a": "ready"}


def test_restocking_repairs_a_damaged_item(town):
    town.given("item add oda sword", "item damage oda sword", "activity oda restock --item sword")
    assert town["Oda.equipment"] == {"sword": "ready"}


@pytest.mark.parametrize(
    ("faces", "bar"),
    [
        ("6,6", [None, None, None, None, None]),
        ("6,1", ["b", None, None, None, None]),
        ("4,1", [None, "b", None, None, None]),
        ("2,1", ["a", None, "b", None, None]),
        ("1,1", ["a", "infection", "b", None, None]),
    ],
)
def test_recovery_moves_every_wound_left_and_loses_no_dice_to_harm(town, faces, bar):
    town.given("harm oda lesser a", "harm oda moderate b", f"activity oda recover --dice {faces}")
    assert town["Oda.harm"] == bar


def test_a_terrible_recovery_with_a_full_bar_is_not_refused(town):
    town.given("set oda --harm 1/0/0", "harm oda lesser a")
    assert "the GM decides" in town.when("activity oda recover --dice 1,1").told


def test_relaxing_and_meditating_clear_the_die_that_counts(town):
    town.given(
        "mark oda stress 8",
        "mark oda burnout 8",
        "activity oda relax -a mental -d 2,5,3",
        "activity oda meditate -d 6,2",
    )
    assert (town["Oda.stress.marked"], town["Oda.burnout.marked"]) == (3, 6)


def test_a_third_activity_is_bought_for_a_coin_and_rolls_one_die(town):
    town.given("activity oda train", "activity oda train")
    assert "--buy" in town.refusal("activity oda meditate")
    assert "cannot be bought" in town.refusal("activity oda work -a mental --buy")
    assert [dice_in(town, f"activity oda {words} --buy") for words in ("meditate", "recover")] == [
        1,
        1,
    ]
    assert "has 0 coins" in town.refusal("activity oda meditate --buy")
    assert town["Oda.points"] == 2


def test_restocking_needs_a_market_and_empties_what_is_on_hand(story):
    story.given(
        "set oda --equipment 2",
        "item add oda rope",
        "item damage oda rope",
        "downtime start --no-market --upkeep 5",
    )
    assert "no market" in story.refusal("activity oda restock")
    story.given(
        "activity oda acquire --asset market -a social -d 6",
        "activity oda restock --item lamp",
        "item add oda chalk",
    )
    assert (story["Oda.equipment"], story["Oda.coins"]) == ({"lamp": "ready", "chalk": "ready"}, 0)
    assert "whole equipment rating" in story.refusal("item add oda rope")


def test_work_pays_only_once_the_table_says_what(town):
    assert "ledger gain Oda coins N" in town.when("activity oda work -a social -d 6").reminders
    town.given("settings work-coins=5,4,3,2,1", "activity oda work -a social -d 4")
    assert town["Oda.coins"] == 5


@pytest.mark.parametrize(
    ("faces", "left"), [("6,6", 3), ("6,1", 5), ("4,1", 6), ("2,1", 7), ("1,1", 8)]
)
def test_a_project_fills_boxes_by_outcome(town, faces, left):
    town.given("countdown add Map 8", f"activity oda project -p map -a physical -d {faces}")
    assert town["countdowns.Map.value"] == left


def test_an_enchantment_needs_both_paths_and_is_used_once_or_fades(town):
    enchant = "activity oda enchant --item stone --path fire -d 4,4"
    assert "enchant path" in town.given("set oda --path fire").refusal(enchant)
    town.given("set oda --path Enchant", enchant, enchant, "item use oda stone")
    assert town["Oda.enchanted"] == ["stone"]
    assert town.given("downtime end", "downtime start")["Oda.enchanted"] == []
