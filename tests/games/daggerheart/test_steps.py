"""Each kind of step, as a made-up card of Mira's, with the numbers that it has to give."""

import pytest

from tests.support.driver import write

HIT = "attack ogre 9,4 --by mira"
LEVEL_5 = "set mira --level 5"


def on(moment, *steps, whose="self"):
    return f'when = "{moment}"\nwhose = "{whose}"\nsteps = [{", ".join(steps)}]'


def used(*steps):
    return on("use", *steps)


def standing(*steps):
    return on("always", *steps)


# The card's steps, some lines of play, and then values of the last answer or of `status --json`.
CASES = {
    "paying in HP and Armor": (
        used('{ pay = "hp" }', '{ pay = "armor" }', '{ gain = "hope" }'),
        ["use mira knack"],
        {"Mira.hp.marked": 1, "Mira.armor.marked": 1, "Mira.hope.value": 3},
    ),
    "paying with the card": (
        used('{ pay = "card" }'),
        ["use mira knack"],
        {"Mira.vault": ["Knack"]},
    ),
    "tokens up to a most": (
        'ways = [{ name = "gain", steps = [{ gain = "token", amount = 2, most = 3 }] },'
        '{ name = "pay", steps = [{ pay = "token" }] }]',
        ["use mira knack --way gain --times 2", "use mira knack --way pay"],
        {"Mira.counts": {"Knack tokens": 2}},
    ),
    "dice that add up": (
        used('{ hold = "dice", sides = 6, most = 2 }'),
        ["use mira knack --times 3"],
        {"Mira.dice.Knack.faces": [0, 0]},
    ),
    "an Armor Slot, or else an HP": (
        used('{ mark = "armor", or_hp = true, amount = 3 }'),
        ["use mira knack bram", "use mira knack bram"],
        {"Bram.armor.marked": 3, "Bram.hp.marked": 3},
    ),
    "marking an adversary's Stress": (
        used('{ mark = "stress", amount = "1d4" }'),
        ["use mira knack ogre --dice 2"],
        {"foes.Ogre.stress.marked": 2},
    ),
    "clearing an adversary's HP": (
        used('{ clear = "hp", to = "targets" }'),
        ["mark ogre hp 2", "use mira knack ogre"],
        {"foes.Ogre.hp.marked": 1},
    ),
    "healing someone who is unconscious": (
        used('{ clear = "hp", to = "allies" }'),
        ["mark bram hp 7", "death bram avoid 9", "use mira knack bram"],
        {"Bram.state": "active"},
    ),
    "Fear": (
        used('{ gain = "fear", amount = 3 }', '{ lose = "fear" }'),
        ["use mira knack"],
        {"fear": 8},
    ),
    "a countdown": (
        used('{ countdown = "Fuse", amount = 3 }'),
        ["use mira knack --times 2"],
        {"countdowns.Fuse 2.value": 3},
    ),
    "a reaction that halves": (
        used('{ react = "any", vs = 12, half = true }', '{ damage = "2d6" }'),
        ["use mira knack ogre,wolf --dice 11,12", "damage --dice 4,5"],
        {"foes.Ogre.hp.marked": 2, "foes.Wolf.hp.marked": 2},
    ),
    "a reaction roll of the user's": (
        used('{ roll = "agility or strength", reaction = true, vs = 12 }', '{ gain = "hope" }'),
        ["use mira knack 4,6"],
        {"Mira.hope.value": 3, "fear": 6},
    ),
    "the weapon at half Proficiency": (
        used('{ roll = "attack" }', '{ damage = "weapon", by = "proficiency / 2" }'),
        [LEVEL_5, "set mira --proficiency 3", "use mira knack ogre 9,4", "damage --dice 1,2"],
        {"total": 6},
    ),
    "extra dice for only some targets": (
        used(
            '{ roll = "agility" }',
            '{ damage = "1d6" }',
            '{ bonus = "damage", dice = "1d8", if = { target = "vulnerable" } }',
        ),
        ["effect add ogre Vulnerable", "use mira knack ogre,wolf 11,9,1", "damage --dice 4,5"],
        {"foes.Ogre.hp.marked": 2, "foes.Wolf.hp.marked": 1},
    ),
    "paid for first, and taken by the next attack": (
        used('{ pay = "hope" }', '{ roll = "agility" }', '{ damage = "1d6+9" }'),
        ["use mira knack", "attack ogre 4,9 --by mira", "damage --dice 1"],
        {"total": 10, "Mira.hope.value": 1},
    ),
    "given as an attack": (
        used('{ pay = "stress" }', '{ roll = "agility" }', '{ damage = "1d6" }'),
        [f"{HIT} --with knack", "damage --dice 5"],
        {"total": 5, "Mira.stress.marked": 1},
    ),
    "in a Tag Team": (
        used('{ roll = "agility" }', '{ damage = "1d6" }'),
        [
            "sync mira hope=3",
            "tag-team mira bram",
            "use mira knack ogre 9,4",
            "attack ogre 2,3 --by bram",
            "keep mira",
            "damage --dice 1,2,3",
        ],
        {"total": 7},
    ),
    "advantage of one's own": (
        standing('{ bonus = "advantage", if = { trait = "agility" } }'),
        ["roll mira agi 5,3,4"],
        {"total": 14},
    ),
    "no disadvantage, even from a Hidden target": (
        standing('{ bonus = "no-disadvantage" }'),
        ["effect add ogre Hidden", f"{HIT} --dis"],
        {"total": 15},
    ),
    "disadvantage to attackers": (
        standing('{ bonus = "disadvantage-against" }'),
        ["attack mira 18,2 --by ogre"],
        {"hit": []},
    ),
    "a bigger Hope Die": (
        on("before-roll", '{ bonus = "hope-die", amount = 20 }'),
        ["roll mira agi 17,5 --use knack"],
        {"total": 24},
    ),
    "a bonus after the roll": (
        on("after-roll", '{ bonus = "rolls", dice = "1d4" }'),
        ["attack ogre 6,3 --by mira", "use mira knack --dice 2"],
        {"damage_owed": {"Mira": ["Ogre"]}},
    ),
    "swapping the dice": (
        on("after-roll", '{ reroll = "swap" }'),
        ["roll mira agi 3,9 --vs 9 --use knack"],
        {"outcome": "success-hope"},
    ),
    "counting a roll as with Hope": (
        on("after-roll", '{ reroll = "as-hope" }'),
        ["roll mira agi 3,9", "use mira knack"],
        {"fear": 6, "Mira.hope.value": 3},
    ),
    "more targets, who take half": (
        on("after-roll", '{ retarget = "more", half = true }'),
        ["attack ogre 11,9 --by mira", "use mira knack wolf", "damage --dice 5"],
        {"foes.Ogre.hp.marked": 2, "foes.Wolf.hp.marked": 1},
    ),
    "rerolling an attack on an ally": (
        on("attacked", '{ reroll = "attack" }', whose="ally"),
        ["attack bram 18 --by ogre", "use mira knack --dice 1"],
        {"damage_owed": {}},
    ),
    "taking an attack for an ally": (
        on("attacked", '{ retarget = "self" }', whose="ally"),
        ["attack bram 18 --by ogre", "use mira knack"],
        {"damage_owed": {"Ogre": ["Mira"]}},
    ),
    "disadvantage on the attack just made": (
        on("attacked", '{ bonus = "disadvantage-against" }'),
        ["attack mira 18 --by ogre", "use mira knack --dice 2"],
        {"damage_owed": {}},
    ),
    "rerolling low damage dice": (
        on("dealt", '{ reroll = "damage", most = 2 }'),
        [HIT, "damage --dice 2", "use mira knack --dice 8"],
        {"foes.Ogre.hp.marked": 2},
    ),
    "more Proficiency on a hit": (
        on("hit", '{ bonus = "proficiency" }'),
        [HIT, "damage --use knack --dice 1,2"],
        {"total": 6},
    ),
    "other damage dice": (
        on("hit", '{ bonus = "damage-dice", amount = "d20" }'),
        [HIT, "damage --use knack --dice 19"],
        {"total": 22},
    ),
    "a feature that follows damage to several": (
        on("dealt", '{ gain = "hope", amount = "targets" }'),
        ["attack ogre,wolf 9,11 --by mira", "damage --dice 1", "use mira knack"],
        {"Mira.hope.value": 4},
    ),
    "striking back by half of the damage": (
        on("hurt", '{ damage = "damage / 2", to = "attacker" }'),
        ["attack mira 18 --by ogre", "damage --dice 9", "use mira knack", "damage"],
        {"total": 6},
    ),
    "standing less damage, of one type": (
        standing('{ lessen = "damage", amount = "armor-score", if = { damage = "magic" } }'),
        ["damage mira 8 --type magic", "damage mira 8 --type physical"],
        {"Mira.hp.marked": 3},
    ),
    "half the damage": (
        on("hurt", '{ lessen = "half" }'),
        ["damage mira 12", "use mira knack"],
        {"Mira.hp.marked": 1},
    ),
    "less damage by a die": (
        on("hurt", '{ lessen = "damage", dice = "1d8" }'),
        ["damage mira 9 --use knack --dice 3"],
        {"Mira.hp.marked": 1},
    ),
    "less severity, if it is Severe": (
        'if = { severity = "severe" }\n' + on("hurt", '{ lessen = "severity" }'),
        ["damage mira 14", "use mira knack"],
        {"Mira.hp.marked": 2},
    ),
    "none of the damage": (
        on("hurt", '{ lessen = "all" }'),
        ["damage mira 30", "use mira knack"],
        {"Mira.hp.marked": 0},
    ),
    "resistance until a rest": (
        used('{ bonus = "resistance", type = "magic", until = "rest" }'),
        ["use mira knack", "damage mira 12 --type magic"],
        {"Mira.hp.marked": 1},
    ),
    "a bonus while hurt": (
        standing('{ bonus = "evasion", amount = "hp-marked", if = { hp_marked = "half" } }'),
        ["mark mira hp 3"],
        {"Mira.evasion": 14},
    ),
    "a chance that fails": (
        used('{ chance = "2d6", vs = 6 }', '{ gain = "hope" }', '{ clear = "hp", on = "failure" }'),
        ["mark mira hp", "use mira knack --dice 5,5"],
        {"Mira.hope.value": 2, "Mira.hp.marked": 0},
    ),
    "getting up again": (
        on("falls", '{ clear = "hp" }'),
        ["damage mira 30", "damage mira 30", "use mira knack"],
        {"Mira.state": "active", "Mira.hp.marked": 5},
    ),
}

REFUSALS = {
    "no token": (used('{ pay = "token" }'), "use mira knack", "has 0 Knack tokens"),
    "no amount": (used('{ pay = "hope", amount = "any" }'), "use mira knack", "chooses to pay"),
    "a needless amount": (
        used('{ pay = "hope" }'),
        "use mira knack --pay 2",
        "no amount to choose",
    ),
    "a needless option": (used('{ pay = "hope" }'), "use mira knack --adv", "no roll step"),
    "a needless target": (used('{ pay = "hope" }'), "use mira knack ogre", "applies nothing"),
    "no secret": (used('{ pay = "hope" }'), "use mira knack --announce", "no secret"),
    "no Difficulty": (used('{ react = "any" }'), "use mira knack ogre", "has no Difficulty"),
    "an if": (
        "if = { hope = 5 }\n" + used('{ pay = "hope" }'),
        "use mira knack",
        "cannot use Knack",
    ),
    "no moment": (
        on("hurt", '{ lessen = "all" }'),
        "use mira knack",
        "nothing for Knack to answer",
    ),
    "no offer": (used('{ pay = "hope" }'), "roll mira 9,4 --use knack", "no offer on this command"),
    "no holder": (used('{ pay = "hope" }'), "roll mira 9,4 --use zest", "nobody has an offer"),
    "an offer that does not fit": (
        'if = { trait = "strength" }\n' + on("before-roll", '{ bonus = "rolls" }'),
        "roll mira agi 9,4 --use knack",
        "not on offer to Mira here",
    ),
    "her own attack": (
        used('{ roll = "attack" }', '{ damage = "weapon" }'),
        "use mira knack mira 9,4",
        "both the attacker and a target",
    ),
}


@pytest.fixture
def holding(fight):
    def with_knack(written):
        card = write("mine.toml", f'[[card]]\nname = "Knack"\nrecall = 0\n{written}')
        return fight.given(f"library add {card}", "card add mira knack", "sync fear=6")

    return with_knack


@pytest.mark.parametrize("case", CASES)
def test_a_step_gives_the_right_numbers(holding, case):
    written, (*lines, last), expected = CASES[case]
    table = holding(written).given("library show knack", *lines)
    answer = table.json(last)
    assert {key: answer[key] if key in answer else table[key] for key in expected} == expected
    table.given("verify")


@pytest.mark.parametrize("case", REFUSALS)
def test_a_use_that_cannot_work_is_refused_with_its_cause(holding, case):
    written, line, cause = REFUSALS[case]
    assert cause in holding(written).refused(line)


def test_an_adversary_is_replaced_by_those_it_summons(stocked):
    split = '{ pay = "stress" }, { summon = "Mudling", amount = 2, replaces = true }'
    foe = '[[adversary]]\nname = "Clod"\nhp = 3\nstress = 1\ndifficulty = 9\n'
    foe += f"actions.Crumble = {{ steps = [{split}] }}"
    stocked.given(f"library add {write('clod.toml', foe)}", "foe add clod", "use clod crumble")
    assert list(stocked.given("verify")["foes"]) == ["Ogre", "Wolf", "Mudling1", "Mudling2"]


def test_an_evolved_form_and_a_hybrid_are_made_from_others(stocked, monkeypatch):
    recipes = {
        ("recipe", "grand:-grown"): {"figures": [], "damage": 6, "evasion": 1, "larger_die": True},
        ("recipe", "mixed:-blend"): {"figures": [], "forms": 2, "stress": 1},
    }
    monkeypatch.setattr(
        "ledger.games.daggerheart.importers.mechanics.table._entries", lambda: recipes
    )
    forms = (
        '[[beastform]]\nname = "Grand"\ntier = 1\nfeatures.Grown = "Bigger."\n'
        '[[beastform]]\nname = "Mixed"\ntier = 1\nattack = "Melee Agility d10 phy"\n'
        'features.Blend = "Both."\n'
    )
    stocked.given(f"library add {write('forms.toml', forms)}", "card add mira borrowed skin")
    assert "made from 1 other form" in stocked.refused("use mira borrowed grand")
    assert "Name one of" in stocked.refused("use mira borrowed")
    stocked.given("use mira borrowed grand silt", HIT)
    assert (stocked["Mira.evasion"], stocked.json("damage --dice 6")["total"]) == (14, 12)
    stocked.given("use mira borrowed mixed,silt,silt")
    assert (stocked["Mira.effects"], stocked["Mira.stress.marked"]) == (["Mixed"], 3)
    assert stocked.json("roll mira agi 5,3,4 --use swim")["total"] == 14
