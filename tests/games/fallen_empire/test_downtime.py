"""Each rule of downtime, by name."""

import re

import pytest

from tests.support.driver import Driver


@pytest.fixture
def table():
    return Driver().given(
        "new T --game fallen-empire", "add Oda --physical 2 --mental 3 --magical 0 --coins 2"
    )


@pytest.fixture
def town(table):
    return table.given("downtime start")


@pytest.fixture
def wilds(table):
    return table.given("downtime start --no-market")


def dice_in(table, line):
    return len(table.json(line)["dice"])


def offers(table):
    with table.open() as campaign:
        found = campaign.game.offers(campaign.history().table(), "Oda")
        return {each.label: each.suggest.fields for each in found}


def test_each_has_two_activities_which_may_be_the_same(town):
    town.given("add Vesk", "activity oda train", "activity oda train")
    assert "no activity left" in town.refused("activity oda train")
    assert town["downtime.activities_left"] == {"Oda": 0, "Vesk": 2}


def test_activities_go_in_any_order_and_each_resolves_before_the_next(town):
    town.given("add Vesk", "mark oda stress 8", "activity oda relax -a social -d 3")
    assert town["Oda.stress.marked"] == 5
    town.given("activity vesk train", "activity oda relax -a social -d 4")
    assert town["Oda.stress.marked"] == 1


def test_the_gm_decides_which_activities_are_possible(table):
    table.given("downtime start --rule-out work,train")
    assert "ruled out train" in table.refused("activity oda train")
    assert "Train" not in offers(table)
    assert "Ruled out: work, train" in table.when("status")
    table.given("sync train=yes relax=no", "activity oda train")
    assert table["ruled_out"] == ["work", "relax"]
    assert table.given("downtime end", "downtime start")["ruled_out"] == []


def test_room_and_board_are_free_unless_the_gm_sets_an_upkeep(town):
    assert town["Oda.coins"] == 2
    assert town.given("downtime end", "downtime start --upkeep 1")["Oda.coins"] == 1


@pytest.mark.parametrize("words", ["train", "work", "work -a mental"])
def test_work_and_training_cannot_be_bought(town, words):
    assert "cannot be bought" in town.refused(f"activity oda {words} --buy")


@pytest.mark.parametrize("words", ["relax", "project -p map", "acquire --asset boat"])
def test_a_bought_activity_rolls_a_fortune_die_and_needs_no_ability(town, words):
    town.given("countdown add Map 6", "harm oda moderate a", "harm oda lesser b")
    assert "needs the ability" in town.refused(f"activity oda {words}")
    assert dice_in(town, f"activity oda {words} --buy") == 1
    assert town["Oda.next_roll_penalty"] == 1


def test_training_gives_a_character_point(town):
    assert town.given("activity oda train")["Oda.points"] == 1


def test_relaxing_is_mental_or_social(town):
    assert "mental or social" in town.refused("activity oda relax -a physical")
    assert offers(town)["Relax"]["ability"] == ["mental", "social"]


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
    assert "healer" in offers(town)["Recover"]
    assert dice_in(town, "activity oda recover --healer") == 3


@pytest.mark.parametrize(
    ("words", "market", "healer"),
    [
        ("traders", True, False),
        ("smith", True, False),
        ("'Village Blacksmiths'", True, False),
        ("'merchant from Oss'", True, False),
        ("caravan --as market", True, False),
        ("physician", False, True),
        ("witch --as healer", False, True),
        ("'a smith hammer'", False, False),
        ("market --as neither", False, False),
    ],
)
def test_an_asset_serves_as_its_name_or_the_gm_says(wilds, words, market, healer):
    wilds.given(f"activity oda acquire --asset {words} -a social -d 6")
    assert (wilds.run("activity oda restock --buy").code == 0) == market
    assert dice_in(wilds, "activity oda recover") == 2 + healer


def test_the_gm_can_say_afterwards_that_an_asset_is_a_market(wilds):
    wilds.given("activity oda acquire --asset caravan -a social -d 6")
    assert "ledger asset add caravan --as market" in wilds.refused("activity oda restock")
    wilds.given("asset add Caravan --as market", "activity oda restock")
    assert wilds["assets"] == ["caravan"]
    assert wilds.given("asset remove car")["market"] is False


def test_a_failed_search_finds_no_market(wilds):
    wilds.given("activity oda acquire --asset traders -a social -d 1")
    assert "no market" in wilds.refused("activity oda restock")


def test_restocking_stops_at_the_rating_and_may_leave_room(town):
    town.given("set oda --equipment 1")
    assert "rating is 1" in town.refused("activity oda restock --item a --item b")
    assert town.given("activity oda restock", "item add oda a")["Oda.equipment"] == {"a": "ready"}


def test_restocking_repairs_a_damaged_item(town):
    town.given("item add oda sword", "item damage oda sword", "activity oda restock --item sword")
    assert town["Oda.equipment"] == {"sword": "ready"}


def test_a_project_has_any_number_of_boxes_and_is_complete_when_they_are_full(town):
    assert "has 3 boxes to fill" in town.when("countdown add Map 3")
    assert "Map is complete!" in town.when("activity oda project -p map -a social -d 6")
    town.given("countdown add Keep 20", "countdown tick keep 2", "countdown set keep 0")
    assert town.json("verify")["entries"] == 8


def test_a_projects_bar_starts_empty_and_fills_while_its_value_falls(town):
    told = town.given("countdown add Map 6", "countdown add Flood 4 --kind manual").when("status")
    assert "Map □□□□□□ 0/6 project Flood ■■■■ 4/4 manual" in told
    assert "Map 0 → 2 of 6 filled" in town.when("activity oda project -p map -a social -d 4")
    assert "Map ■■□□□□ 2/6" in town.when("status")
    assert town["countdowns.Map.value"] == 4
    assert "■■■■■■ 6/6 project, complete" in town.given("countdown tick map 4").when("status")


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
    assert "the GM decides" in town.when("activity oda recover --dice 1,1")


def test_an_acquired_healer_adds_a_die_until_the_next_downtime(town):
    assert (
        dice_in(
            town.given("activity oda acquire --asset Healer -a social --dice 4"),
            "activity oda recover",
        )
        == 3
    )
    assert dice_in(town.given("downtime end", "downtime start"), "activity oda recover") == 2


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
    assert "--buy" in town.refused("activity oda meditate")
    assert "cannot be bought" in town.refused("activity oda work -a mental --buy")
    assert [dice_in(town, f"activity oda {words} --buy") for words in ("meditate", "recover")] == [
        1,
        1,
    ]
    assert "coins stand at 0" in town.refused("activity oda meditate --buy")
    assert town["Oda.points"] == 2


def test_restocking_needs_a_market_and_empties_what_is_on_hand(table):
    table.given(
        "set oda --equipment 2",
        "item add oda rope",
        "item damage oda rope",
        "downtime start --no-market --upkeep 5",
    )
    assert "no market" in table.refused("activity oda restock")
    table.given(
        "activity oda acquire --asset market -a social -d 6",
        "activity oda restock --item lamp",
        "item add oda chalk",
    )
    assert (table["Oda.equipment"], table["Oda.coins"]) == ({"lamp": "ready", "chalk": "ready"}, 0)
    assert "whole equipment rating" in table.refused("item add oda rope")


def test_work_pays_only_once_the_table_says_what(town):
    assert "ledger gain Oda coins N" in town.when("activity oda work -a social -d 6")
    assert (
        town.given("settings work-coins=5,4,3,2,1", "activity oda work -a social -d 4")["Oda.coins"]
        == 5
    )


@pytest.mark.parametrize(
    ("faces", "left"), [("6,6", 3), ("6,1", 5), ("4,1", 6), ("2,1", 7), ("1,1", 8)]
)
def test_a_project_fills_boxes_by_outcome(town, faces, left):
    town.given("countdown add Map 8", f"activity oda project -p map -a physical -d {faces}")
    assert town["countdowns.Map.value"] == left


def test_a_projects_asset_is_needed_for_the_first_work_only(town):
    work = "activity oda project -p map -a social -d 1"
    assert "needs library" in town.given("countdown add Map 8 --needs library").refused(work)
    town.given(
        "activity oda acquire --asset library -a social -d 5",
        work,
        "downtime end",
        "downtime start",
    )
    assert "terrible" in town.when(work)


def test_an_enchantment_needs_both_paths_and_is_used_once_or_fades(town):
    enchant = "activity oda enchant --item stone --path fire -d 4,4"
    assert "enchant path" in town.given("set oda --path fire").refused(enchant)
    assert town.given("set oda --path Enchant", enchant, enchant, "item use oda stone")[
        "Oda.enchanted"
    ] == ["stone"]
    assert town.given("downtime end", "downtime start")["Oda.enchanted"] == []


@pytest.mark.parametrize(
    ("words", "rule", "not_the_rule"),
    [
        ("recover -d 4,4", "harm takes none off", "takes one die off"),
        ("relax -a social -d 4", "as much stress", "each new lesser harm"),
        ("meditate -d 4,4", "as much burnout", "each new lesser harm"),
        ("relax --buy -d 4", "exactly one d6", "for each point"),
        ("work -a social -d 4", "each new lesser harm", "wound"),
        ("train", "1 character point", "d6"),
    ],
)
def test_an_audit_quotes_the_rule_of_the_activity(town, words, rule, not_the_rule):
    rules = " ".join(town.given(f"activity oda {words}").json("audit 4")["rules"])
    assert rule in rules
    assert not_the_rule not in rules


def test_recaps_tell_the_wounds_and_the_activities(table):
    table.given("session start", "harm oda lesser bruise", "roll oda mental")
    table.given("item add oda axe", "item damage oda axe", "downtime start")
    table.given("activity oda recover -d 6,1", "activity oda restock --buy --item rope")
    for told in (table.when("replay --brief"), table.when("session end")):
        for words in ("lesser harm: bruise", "recover", "heals bruise", "axe is damaged"):
            assert words in told
        assert "has axe on hand" not in told


@pytest.mark.parametrize("words", ["recover", "relax", "meditate", "acquire --asset boat"])
def test_a_bought_activity_is_told_as_a_fortune_die_and_never_as_an_ability(town, words):
    kind = words.split()[0]
    said = town.when(f"activity oda {words} --buy -d 4")
    assert f"Oda rolls a fortune die to {kind} (bought): 4." in said
    told = said + town.when("audit 4") + town.when(f"activity oda {words} --buy -o full")
    assert not re.search("rolls (physical|mental|magical|fortune)", told)
