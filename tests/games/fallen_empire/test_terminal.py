"""What the terminal shows of play, in answers, `status`, `audit` and recaps."""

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


def offers(table):
    with table.open() as campaign:
        return [offer.label for offer in campaign.game.offers(campaign.history().table(), "Oda")]


def test_house_values_are_settings_and_are_shown_as_ours(table):
    assert "our default, not the author's" in table.when("settings")
    table.given("settings stress=4 harm=1/1/1 outcomes-from=5,3,2", "add Vesk")
    assert (table["Vesk.stress.max"], len(table["Vesk.harm"])) == (4, 3)
    assert table.json("roll vesk social 5")["outcome"] == "full"


def test_the_gm_decides_which_activities_are_possible(table):
    table.given("downtime start --rule-out work,train")
    assert "ruled out train" in table.refused("activity oda train")
    assert "Train" not in offers(table)
    assert "Ruled out: work, train" in table.when("status")
    table.given("sync train=yes relax=no", "activity oda train")
    assert table["ruled_out"] == ["work", "relax"]
    assert table.given("downtime end", "downtime start")["ruled_out"] == []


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
    ("words", "rule", "not_the_rule"),
    [
        ("recover -d 4,4", "harm takes none off", "takes one die off"),
        ("relax -a social -d 4", "clears stress equal to the die", "each new lesser harm"),
        ("meditate -d 4,4", "clears burnout equal to the die", "each new lesser harm"),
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
        for words in ("lesser harm: bruise", "recover", "is healed of bruise"):
            assert words in told
        assert "axe" not in told


@pytest.mark.parametrize("words", ["recover", "relax", "meditate", "acquire --asset boat"])
def test_a_bought_activity_is_told_as_a_fortune_die_and_never_as_an_ability(town, words):
    kind = words.split()[0]
    said = town.when(f"activity oda {words} --buy -d 4")
    assert f"Oda rolls a fortune die to {kind} (bought): 4." in said
    told = said + town.when("audit 4") + town.when(f"activity oda {words} --buy -o full")
    assert not re.search("rolls (physical|mental|magical|fortune)", told)
