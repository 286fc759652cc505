"""Playing with the library: homebrew, features' texts, and later changes to it."""

from pathlib import Path

import pytest

from tests.games.daggerheart.support import marked, reminders
from tests.support.driver import read, write


def test_a_homebrew_adversary_fights_as_it_was_written(fight):
    write(
        "own.toml",
        '[[adversary]]\nname = "Eel"\nhp = 3\ndifficulty = 9\nattack = "+1d4"\n'
        'damage = "1d6 mag"\nimmune = "physical"\n'
        'actions.Shock = { text = "Made up.", fear = 2 }\n',
    )
    fight.given("library add own.toml", "foe add eel", "use eel shock")
    assert fight.json("attack mira 8,3 --by eel")["hit"] == ["Mira"]
    fight.given("attack eel 9,4 --by mira", "damage")
    assert (marked(fight, "Eel"), fight["fear"]) == ([0], 0)


def test_a_stat_blocks_direct_damage_is_for_its_standard_attack(fight):
    write(
        "own.toml",
        '[[adversary]]\nname = "Leech"\nhp = 3\ndifficulty = 9\ndamage = "8"\ndirect = true\n',
    )
    fight.given("library add own.toml", "foe add leech", "attack mira 15 --by leech")
    assert "direct" in fight.refused("damage --armor")
    fight.given("attack mira 15 --by leech --damage 8", "damage --armor")
    assert marked(fight, "Mira") == [1]


def test_too_many_hands_or_too_high_a_tier_is_only_a_reminder(stocked):
    assert reminders(stocked, "equip mira boathook") == ""
    assert "hands" in reminders(stocked, "equip mira lid")
    write("own.toml", '[[armor]]\nname = "Star Mail"\nthresholds = "9/20"\nscore = 5\ntier = 3\n')
    assert "tier 3" in reminders(stocked.given("library add own.toml"), "equip mira star")
    assert (len(stocked["Mira.weapons"]), stocked["Mira.worn"]) == (2, "Star Mail")


def test_a_features_text_is_a_reminder_and_never_enters_the_log(stocked):
    assert "sheds light" in reminders(stocked, "equip mira rod")
    assert "sheds light" in reminders(stocked, "attack ogre 12,4 --by mira")
    assert "swing at everyone" in reminders(stocked.given("foe add troll"), "use toll sweep")
    stocked.given("export all.jsonl --gm")
    log = read("all.jsonl")
    assert [text in log for text in ("Lantern Rod", "sheds", "swing")] == [True, False, False]


def test_a_change_of_library_leaves_the_past_as_it_was(stocked):
    stocked.given("equip mira heron", "foe add troll", "attack toll 12,4 --by mira", "damage")
    before = stocked["characters"], stocked["foes"]
    write("own.toml", '[[weapon]]\nname = "Heron Bow"\ntrait = "agility"\ndamage = "d12"\n')
    for change in ("library add own.toml", "library remove --all"):
        stocked.given(change, "strike 5", "undo")
        assert (stocked["characters"], stocked["foes"]) == before
        assert stocked.json("verify")["ok"] is True


def test_a_zero_outranks_the_library(table):
    table.given("library add --sample", "foe add troll --stress 0", "set mira --evasion 10")
    table.given("equip mira turtle --evasion 0", 'card add mira "False Dawn" --recall 0')
    table.given("card vault mira false", "card swap mira false")
    assert table["foes.Toll Troll.stress.max"] == 0
    assert (table["Mira.evasion"], table["Mira.stress.marked"]) == (10, 0)


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("tier 1 bruiser", ["Toll Troll"]),
        ("Bruisers tier1", ["Toll Troll"]),
        ("tier 2 bruiser", []),
        ("tier 1 environments", ["Sunken Causeway"]),
        ("troll adversary", ["Toll Troll"]),
        ("troll weapon", []),
    ],
)
def test_a_search_may_name_a_tier_a_role_and_a_kind(table, words, found):
    listed = table.given("library add --sample").json(f"library list {words}")["listings"]
    assert [listing["name"] for listing in listed] == found


def test_a_search_for_level_1_does_not_find_level_10(table):
    cards = (
        f'[[card]]\nname = "{name}"\nrecall = 0\nlevel = {level}\n'
        for name, level in (("Ebb", 1), ("Flood", 10))
    )
    Path("cards.toml").write_text("".join(cards), encoding="utf-8")
    listed = table.given("library add cards.toml").json("library list level 1 cards")["listings"]
    assert [listing["name"] for listing in listed] == ["Ebb"]
