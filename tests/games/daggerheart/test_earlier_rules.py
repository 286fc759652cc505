"""Entries that earlier rules decided stay as they were, and still verify."""

from unittest import mock

import pytest

from ledger import games
from ledger.games.daggerheart.events.attacks import HitLanded
from tests.support.driver import Driver, thawed


def nothing(*_, **__):
    return ()


OGRE = "foe add Ogre --hp 8 --difficulty 9 --damage 1d6"
TAG_TEAM = ("add Bram --hp 6", "gain mira hope", "tag-team mira bram")
# Each fix: the rule as it was before, a story that ends in the entry that it changes,
# and what that entry did then.
EARLIER = {
    "Hidden now counts": (
        {"advantage.target_conditions": nothing},
        ["effect add mira Hidden", "attack mira 12"],
        ("Mira.effects", ["Hidden"]),
    ),
    "takes back its card swaps": (
        {"domain_cards.take_back_swaps": nothing},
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
        {"death.tick_countdowns": nothing},
        ["countdown add Torch 3 --kind standard", "mark mira hp 6", "death mira blaze"],
        ("countdowns.Torch.value", 3),
    ),
    "no longer heal another": (
        {"death._find_scar": lambda who, scars, words: len(scars) - 1},
        ["scar mira add burn", "scar mira add limp", "scar mira heal nonsense"],
        ("Mira.scars", 1),
    ),
    "is now Vulnerable": (
        {"adversaries._update_vulnerability": nothing},
        ["foe add Ogre --hp 8 --stress 2", "mark ogre stress 2"],
        ("foes.Ogre.stress.marked", 2),
    ),
    "fallen party's level": (
        {"sheet._party_level": lambda table: 1},
        ["set mira --level 4", "retire mira", "add Tess --hp 6"],
        ("Tess.level", 1),
    ),
    "no longer lower anything": (
        {"sheet._describe_loss": lambda *_: ""},
        ["level-up mira --hp 1"],
        ("Mira.hp.max", 1),
    ),
    "outlasts its attacker's next attack": (
        {"pending_hits.land_hit": lambda table, by, owing: HitLanded(by, owing)},
        [OGRE, "attack mira 19 --by ogre", "attack mira 19 --by ogre"],
        ("damage_owed", {"Ogre": ["Mira"]}),
    ),
    "a hit that lapses is now named": (
        {"pending_hits._lapse": nothing},
        [OGRE, "attack mira 19 --by ogre", "foe clear"],
        ("damage_owed", {}),
    ),
    "told with its bonuses": (
        {"sheet.with_numbers_in_play": lambda table, event: event},
        ["effect add mira Dodge --evasion +2", "set mira --evasion 9"],
        ("Mira.evasion", 11),
    ),
    "Tag Team attack are now attacks": (
        {"rolls._joins_a_tag_team_attack": lambda *_: False},
        [OGRE, *TAG_TEAM, "attack ogre 9,4 --by mira", "roll bram 9,4 --vs ogre"],
        ("damage_owed", {}),
    ),
    "one damage roll for all": (
        {"damage_roll._damage_for_other_targets": lambda *_: None},
        [OGRE, OGRE, "attack foes 9,4 --by mira", "damage ogre2"],
        ("damage_owed", {"Mira": ["Ogre"]}),
    ),
    "the name of the scene in play": (
        {"adversaries._taken_names": lambda table: set()},
        ["scene start Marsh --difficulty 12", "foe add The Scene --hp 6"],
        ("foes.The Scene.defeated", False),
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
    (revision,) = (known.revision - is_older for known in game.fixes if fix in known.what)
    with mock.patch.dict(vars(game), revision=revision), monkeypatch.context() as earlier:
        vars(game).pop("codec", None)
        table = Driver().given("new T", "add Mira --hp 6 --evasion 11", *lines[:-1])
        for rule, as_it_was in rules.items():
            earlier.setattr(f"ledger.games.daggerheart.rules.{rule}", as_it_was)
        number = table.json(lines[-1])["entry"]
    assert table[path] == value
    if is_older:
        assert table.json("verify")["other_rules"] == 1
        assert fix in table.when(f"audit {number}")
    else:
        assert f"#{number}" in table.refused("verify")


def test_characters_of_the_first_release_have_their_tier_and_take_up_gear():
    table = thawed("daggerheart")
    table.when(["sync", next(iter(table["characters"])), "state=active"])
    characters = table["characters"]
    assert all(sheet["proficiency"] == sheet["tier"] for sheet in characters.values())
    who = next(name for name, sheet in characters.items() if sheet["state"] == "active")
    table.when(["equip", who, "Pike", "--trait", "strength", "--damage", "d8"])
    assert table["characters"][who]["weapons"]["Pike"]["damage"] == f"{characters[who]['tier']}d8"
    assert table.json("verify")["ok"] is True
