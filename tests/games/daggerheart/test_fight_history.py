"""A fight is ordinary entries: undone, rerolled, corrected, audited and verified."""

from unittest import mock

import pytest

from ledger import games
from ledger.games.daggerheart.events.attacks import DamageOwed
from tests.games.daggerheart.support import fallen, marked, result, state
from tests.support import stranger
from tests.support.driver import Driver, read, thawed
from tests.support.forgery import exported, forged, verdict

HIT = "attack ogre 9,4 --by mira"
# What comes first, an entry, and another that it could have been.
ENTRIES = [
    ((), "equip mira Mail -t 5/11 --score 4", "equip mira Mail -t 6/12 --score 3"),
    ((), "equip mira sabre", "equip mira heron"),
    ((), "unequip mira longbow", "unequip bram axe"),
    ((), "effect add party Dodge --evasion +2", "effect add mira Dodge --evasion +1"),
    ((), "effect add foes Vulnerable", "effect add ogre Vulnerable --secret"),
    ((), "effect add ogre Rage --attack +1", "effect add mira,wolf Rage --damage +1"),
    ((), "feature add ogre Roar --fear 1", "feature add mira Roar --hope 1"),
    (("foe add queen",), "use queen muster", "use queen slither"),
    ((), "spend ogre stress 2", "spend mira stress 2"),
    ((), "foe add troll --count 2", "foe add wisp"),
    (("foe add troll --in Toll",), "encounter start toll", "foe add wisp"),
    ((), "attack foes 12,4 --by mira", "attack wolf --by bram --dice 12,4"),
    ((), "attack party 15 --by ogre --fear 1", "attack mira --by wolf --dice 15"),
    ((HIT,), "damage --dice 8", "damage --total 3"),
    ((HIT,), "drop", "damage ogre 3 --other"),
    (("attack foes 12,4 --by mira",), "damage wolf --dice 2", "drop wolf"),
    (("attack party 20 --by ogre",), "damage --dice 3", "damage mira 2"),
    (("foe add mudling --count 3",), "damage mudling1 8", "damage mudling1 8 --spill none"),
    ((), "hold party Rally d6", "hold mira Prayer 2d4 --rolled --dice 1,2"),
    (("hold mira Rally d6",), "cash mira rally hope 2", "cash mira rally nothing"),
    ((), "companion add mira Ash", "companion add bram Ash --stress 4"),
    (("companion add mira Ash",), "damage ash 3", "companion remove ash"),
    ((), "level-up party", "level-up bram"),
    (("mark mira hp 6",), "death mira blaze --at ogre", "death mira blaze"),
]


def require_sound(table):
    assert table.json("verify")["other_rules"] == 0
    lines = exported(table)
    assert verdict(lines).code == 0, verdict(lines).said
    assert stranger.first_bad_entry(read("players.jsonl")) is None


@pytest.mark.parametrize(("first", "line", "other"), ENTRIES, ids=[each[1] for each in ENTRIES])
def test_an_entry_is_undone_redone_corrected_and_verified(stocked, first, line, other):
    before = state(stocked.given(*first))
    instead = state(stocked.given(other))
    number = stocked.given("undo").json(line)["entry"]
    after = state(stocked)
    assert before != after != instead
    assert f"#{number}" in stocked.when(f"audit {number}")
    assert state(stocked.given("undo")) == before
    assert state(stocked.given("redo")) == after
    stocked.when(["correct", str(number), other])
    assert state(stocked) == instead
    require_sound(stocked)


def test_the_ledgers_own_dice_are_proved_to_players(fight):
    fight.given(
        "foe add Shade --hp 9 --difficulty 1 --attack +2d4 --damage 1d4 --momentum",
        "effect add shade Vulnerable",
        "hold mira Prayer 2d4 --rolled",
        "hold party Rally d6",
        "attack shade,ogre --by mira --spend prayer",
        "reroll both",
        "boost mira rally",
        "damage --bonus d6",
        "attack party --by shade --vs 1",
        "damage",
        "boost bram rally",
        "react foes --vs 12",
        "roll party agility -r --vs 12",
    )
    require_sound(fight)
    found = fight.json("verify players.jsonl")
    assert (found["sealed_rolls"], found["unproved_rolls"]) == (10, 0)


def test_a_reroll_takes_back_a_hit_with_its_damage(fight):
    assert result(fight.given(HIT), "reroll hope 1") == (7, "failure-fear", [])
    assert (fight["damage_owed"], fight["Mira.hope.value"], fight["fear"]) == ({}, 2, 3)
    assert result(fight, "reroll hope 4") == (10, "critical", ["Ogre"])
    assert fight.json("damage --dice 1")["total"] == 12
    require_sound(fight)


def test_a_reroll_keeps_the_extra_die_and_the_die_that_was_spent(fight):
    fight.given("effect add ogre Vulnerable", "hold mira Rally d6", "attack ogre 1,2,3 --by mira")
    fight.given("boost mira rally 4")
    assert result(fight, "reroll fear 5") == (1 + 5 + 2 + 3 + 4, "success-fear", ["Ogre"])
    assert fight["Mira.dice"] == {}


def test_an_undone_boost_gives_the_die_back(fight):
    before = state(fight.given("hold mira Rally d6", "attack ogre 5,4 --by mira"))
    assert state(fight.given("boost mira rally 6", "undo")) == before


def test_a_corrected_weapon_decides_the_later_attack_and_damage_again(fight):
    fight.given(HIT, "damage --dice 4")
    fight.given("correct 5 'equip mira Longbow --trait agility --damage d8+4'")
    assert marked(fight, "Ogre") == [2]
    require_sound(fight)


def test_a_corrected_stat_block_decides_who_fell_again(fight):
    fight.given("foe add Rat --count 3 --minion 3", "damage rat1 6")
    assert fallen(fight.given("correct 9 'foe add Rat --count 3 --minion 6'")) == ["Rat1", "Rat2"]
    require_sound(fight)


def test_a_hit_is_not_struck_from_under_its_damage(fight):
    assert "#10" in fight.given(HIT, "damage").refused("strike 9")


def test_a_forged_weapon_roll_is_caught(table):
    table.given("equip mira Bow --trait agility --damage d8", "attack bram 9,4 --by mira --vs 9")
    lines = exported(table.given("damage --dice 2"))
    found = verdict(forged(lines, 7, lambda entry: entry["events"][0].update(dealt=9, taken=9)))
    assert "entry #7 has results that do not follow" in found.said


# Each fix: the rule as it was before, a story that ends in the entry that it changes,
# and what that entry did then.
def nothing(*_):
    return ()


OGRE = "foe add Ogre --hp 8 --difficulty 9 --damage 1d6"
TAG_TEAM = ("add Bram --hp 6", "gain mira hope", "tag-team mira bram")
EARLIER = {
    "Hidden now counts": (
        {"conditions.swaying": nothing},
        ["effect add mira Hidden", "attack mira 12"],
        ("Mira.effects", ["Hidden"]),
    ),
    "takes back its card swaps": (
        {"cards.take_back_swaps": nothing},
        [
            "card add mira Gust",
            "card vault mira gust",
            "rest short",
            "card swap mira gust",
            "rest interrupt",
        ],
        ("Mira.loadout", ["Gust"]),
    ),
    "ticks standard countdowns": (
        {"death.tick_for": nothing},
        ["countdown add Torch 3 --kind standard", "mark mira hp 6", "death mira blaze"],
        ("countdowns.Torch.value", 3),
    ),
    "no longer heal another": (
        {"death.by_words": lambda _, scars: list(scars)[-1:]},
        ["scar mira add burn", "scar mira add limp", "scar mira heal nonsense"],
        ("Mira.scars", 1),
    ),
    "is now Vulnerable": (
        {"foes._strain": nothing},
        ["foe add Ogre --hp 8 --stress 2", "mark ogre stress 2"],
        ("foes.Ogre.stress.marked", 2),
    ),
    "fallen party's level": (
        {"sheet.max": lambda *_, default: default},
        ["set mira --level 4", "retire mira", "add Tess --hp 6"],
        ("Tess.level", 1),
    ),
    "no longer lower anything": (
        {"sheet._fall": lambda *_: ""},
        ["level-up mira --hp 1"],
        ("Mira.hp.max", 1),
    ),
    "outlasts its attacker's next attack": (
        {"owed.owe": lambda table, by, owing: DamageOwed(by, owing)},
        [OGRE, "attack mira 19 --by ogre", "attack mira 19 --by ogre"],
        ("damage_owed", {"Ogre": ["Mira"]}),
    ),
    "a hit that lapses is now named": (
        {"owed.lapse": nothing},
        [OGRE, "attack mira 19 --by ogre", "foe clear"],
        ("damage_owed", {}),
    ),
    "told with its bonuses": (
        {"sheet.with_numbers_in_play": lambda table, event: event},
        ["effect add mira Dodge --evasion +2", "set mira --evasion 9"],
        ("Mira.evasion", 11),
    ),
    "Tag Team attack are now attacks": (
        {"rolls._joins_an_attack": lambda *_: False},
        [OGRE, *TAG_TEAM, "attack ogre 9,4 --by mira", "roll bram 9,4 --vs ogre"],
        ("damage_owed", {}),
    ),
    "one damage roll for all": (
        {"damage_roll._left_for": lambda *_: None},
        [OGRE, OGRE, "attack foes 9,4 --by mira", "damage ogre2"],
        ("damage_owed", {"Mira": ["Ogre"]}),
    ),
}


def test_each_fix_has_a_story_here_or_in_a_frozen_campaign():
    with thawed("daggerheart-merged").open() as campaign:
        history = campaign.history()
        frozen = {history.check(history.entry(number)).fixed for number in range(2, 100)}
    for fix in games.load("daggerheart").fixes:
        assert fix.what in frozen or any(words in fix.what for words in EARLIER), fix.what


@pytest.mark.parametrize("is_older", [True, False])
@pytest.mark.parametrize("fix", EARLIER)
def test_a_fix_excuses_only_an_entry_of_an_earlier_revision(fix, is_older, monkeypatch):
    game, (rules, lines, (path, value)) = games.load("daggerheart"), EARLIER[fix]
    (revision,) = (each.revision - is_older for each in game.fixes if fix in each.what)
    with mock.patch.dict(vars(game), revision=revision), monkeypatch.context() as earlier:
        vars(game).pop("codec", None)
        table = Driver().given("new T", "add Mira --hp 6 --evasion 11", *lines[:-1])
        for rule, as_it_was in rules.items():
            earlier.setattr(f"ledger.games.daggerheart.rules.{rule}", as_it_was, raising=False)
        number = table.json(lines[-1])["entry"]
    assert table[path] == value
    if is_older:
        assert table.json("verify")["other_rules"] == 1
        assert fix in table.when(f"audit {number}")
    else:
        assert f"#{number}" in table.refused("verify")


def test_forgiving_is_suggested_only_where_it_would_help(fight):
    said = fight.given(HIT, "damage").refused("correct 9 --dice 1,2")
    assert ("--drop 10" in said, "--forgive" in said) == (True, False)
    assert "--forgive" in fight.given("gain mira hope", "spend mira hope 4").refused("strike 11")
