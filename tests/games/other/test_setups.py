"""Set-ups: starting from one, sharing one, and changing one without losing anything."""

from pathlib import Path

import pytest

from tests.support.driver import Driver, ledger, write


def test_a_new_campaign_says_that_it_knows_no_rules_and_what_to_do_first():
    table = Driver()
    assert "knows none of its rules" in table.when("new Marsh --game other")
    assert "track add" in table.when("status")
    assert "Nothing is kept yet" in table.when("setup")


@pytest.mark.parametrize("name", ["d20", "2d6", "dice-pool"])
def test_a_set_up_can_be_printed_and_started_from_again(name):
    first = Driver().given(f"new A --setup {name}", "add Mira", "saved add Own d4 --who mira")
    first.given("rest add Nap", "track add Late --rest nap --max 2", "number add 'Iron Will'")
    first.given("saved add Resist late+d6+iron", "track set late --state 'worn out'")
    script = write("ours.play", first.run("setup").out)
    second = Driver("b.ledger").given(f"new B --setup {script}")
    assert second.json("setup") == first.json("setup")
    assert "Own" not in second.when("setup")
    third = Driver("c.ledger").given("new C --game other", f"play {script}", "verify")
    assert third.json("setup") == first.json("setup")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--setup d100", "Choose 2d6, d20, dice-pool or a script's file"),
        ("--setup d20 --game jackrealms", "no set-up called 'd20'"),
        ("--setup bad.play", "bad.play:2: there is no number called 'dex'"),
        ("--setup x.jsonl", "has no commands in it"),
        ("--setup d20 --from x.jsonl", "takes no --game, --setup"),
        ("--setup d20 --dry-run", "nothing was written"),
    ],
)
def test_a_set_up_that_does_not_play_leaves_no_campaign(options, cause):
    write("bad.play", "track add HP\nsaved add Sneak d20+dex\n")
    write("x.jsonl", "")
    assert cause in ledger(f"new Marsh {options}").said
    assert list(Path().glob("*.ledger")) == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("forget hp", "Mira's sheet has HP"),
        ("forget gold", "Bram's Gold is at 9"),
        ("forget wis", "Wisdom needs Wis"),
        ("forget dex --discard", "Dexterity needs Dex"),
        ("forget long", "HP needs Long"),
        ("forget short", "under way"),
        ("forget luck", "no part of the set-up called 'luck'"),
        ("track set gold --max 8", "Bram's Gold is at 9"),
        ("track set gold --for table", "Bram's Gold is at 9"),
        ("track set hp --for characters", "Rat's sheet has HP"),
        ("track set hp --rest nap", "called 'nap'"),
        ("track set hp --rest long", "as it is"),
        ("set bram hp=3", "Bram's HP is at 9"),
        ("set bram hp=-20", "cannot come to -6"),
        ("set bram hit=2", "no track or number called 'hit'"),
        ("set rat --name Bat", "keeps its name"),
        ("set bram --name rat", "Rat is taken"),
        ("add rat", "Rat is taken"),
        ("track add dex", "Dex is taken"),
        ("track add Luck --start 4 --max 3", "above its limit"),
        ("track add 2nd", "could not name"),
        ("number add Luck luck", "Luck is taken"),
        ("number add Slot1", "could not name"),
        ("number add ,", "no name"),
        ("rest add Finish", "own words"),
        ("saved add Sneak dex+2", "no dice"),
        ("saved add Sneak d20+luck", "no number called 'luck'"),
        ("saved add Sneak d20 --bands '7 mixed, 10 hit'", "Name the lowest"),
        ("saved add Sneak d20 --bands 'miss, 10 hit, 7 mixed'", "not a list of outcomes"),
    ],
)
def test_a_change_that_names_nothing_or_would_lose_something_is_refused(marsh, line, cause):
    marsh.given("gain bram gold 9", "lose bram hp 5", "foe add Rat hp=2", "rest short")
    assert cause in marsh.refused(line)


def test_what_is_forgotten_leaves_the_rest_and_comes_back_with_an_undo(marsh):
    marsh.given("foe add Rat hp=2 armor=9", "lose mira hp 3", "forget hp --discard", "forget skill")
    assert list(marsh["Mira.tracks"]) == ["Gold"]
    assert list(marsh["Mira.numbers"]) == ["Str", "Dex", "Con", "Int", "Wis", "Cha", "Armor"]
    marsh.given("track add HP --max 5")
    assert marsh["Mira.tracks.HP"] == {"value": 5, "max": 5, "marked": False}
    marsh.given("undo --steps 3")
    assert (marsh["Mira.tracks.HP.value"], marsh["foes.Rat.tracks.HP.value"]) == (8, 2)


def test_a_plain_count_is_given_its_amount_and_never_a_limit(marsh):
    marsh.given("add Odo gold=15", "gain odo gold 20", "set odo gold=-5")
    assert marsh["Odo.tracks"] == {"Gold": {"value": 30, "max": None, "marked": False}}


def test_a_number_that_is_added_again_is_changed_and_keeps_its_values(marsh):
    marsh.given("number add dex Speed --for everyone --default 1", "foe add Rat dex=4")
    assert marsh["foes.Rat.numbers"] == {"Hit": 0, "Dex": 4, "Speed": 1}
    assert [marsh["Mira.numbers"][name] for name in ("Str", "Dex", "Speed")] == [-1, 3, 1]


def test_a_track_loses_its_rests_and_its_state_by_the_word_none(marsh):
    marsh.given(
        "lose mira hp 11", "track set hp --rest none --state none", "rest long", "rest finish"
    )
    assert (marsh["Mira.tracks.HP.value"], marsh["Mira.conditions"]) == (0, [])
