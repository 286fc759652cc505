"""A fight from a player's seat, and all that players can read of one."""

import json
import re

import pytest

from ledger.campaign import Refusal
from projections.answer import answer
from tests.games.daggerheart.support import fallen, marked
from tests.support.driver import read

HIT = "attack ogre 9,4 --by mira"
HAG = (
    "foe add Hag --hp 737 --stress 545 -t 838/939 --difficulty 646 --attack +727 --damage 1d4"
    " --horde 1d4+525 --role bruiser --momentum --resists magic"
)
PREPARED = (
    HAG,
    "foe add Imp --count 2 --minion 424 --difficulty 3",
    "feature add hag Gloom --fear 1",
    "effect add hag Zealotry --damage +1 --difficulty +1",
    "effect add hag Vulnerable --secret",
    "effect add hag Hidden --secret",
    "foe add Halda --hp 626 --in Treachery",
    "foe add Spymaster --hp 626 --in Treachery",
    "undo",
    "foe add Guard --hp 626 --in Gatehouse",
    "hold mira Prayer 3d4 1,1,1 --rolled",
)
SECRETS = re.compile(
    r"(?i)\b(737|545|838|939|64[67]|727|742|525|424|626)\b|bruiser|momentum|horde|gloom|zealot"
    r"|halda|treacher|spymaster|gatehouse|is (vulnerable|hidden)|(?-i:\"(Vulnerable|Hidden)\")"
)


def from_seat(table, line, who="Mira"):
    with table.open() as campaign:
        seat = campaign.for_players(who)
        return answer(seat, seat.run(line))


def refused_at_seat(table, line):
    before = table.json("receipt")
    with pytest.raises(Refusal) as raised:
        from_seat(table, line)
    assert table.json("receipt") == before
    return f"{raised.value!r} {vars(raised.value)}"


def leaks(text):
    # A fraction, in a chance or a time, may hold any digits.
    return [found[0] for found in SECRETS.finditer(re.sub(r"\d+[./]\d+[%)Z]", "", text))]


def test_a_player_attacks_boosts_and_rolls_their_damage(fight):
    fight.given(
        "hold mira Prayer 2d4 4,2 --rolled", "foe add Rat --count 3 --minion 2 --difficulty 1"
    )
    assert list(from_seat(fight, "attack rat2").facts["hit"]) == ["Rat2"]
    assert from_seat(fight, "boost mira prayer").facts["total"] >= 2 + 2 + 4
    assert 4 <= from_seat(fight, "damage").facts["total"] <= 19
    assert fallen(fight) == ["Rat1", "Rat2", "Rat3"]
    assert fight.json("verify")["ok"] is True


def test_a_players_bare_damage_is_their_own(fight):
    fight.given(HIT, "attack wolf 12,4 --by bram", "attack mira 15 --by ogre")
    from_seat(fight, "damage")
    assert fight["damage_owed"] == {"Bram": ["Wolf"], "Ogre": ["Mira"]}


def test_a_player_keeps_their_own_sheet_and_gives_a_die_or_a_condition(fight):
    for line in (
        "equip mira Mail -t 5/11 --score 4",
        "companion add mira Ash",
        "damage ash 3",
        "hold party Rally d6",
        "effect add ogre Vulnerable",
    ):
        from_seat(fight, line)
    assert (fight["Mira.worn"], list(fight["Bram.dice"])) == ("Mail", ["Rally"])
    assert (marked(fight, "Ash", track="stress"), fight["foes.Ogre.vulnerable"]) == ([1], True)


@pytest.mark.parametrize(
    "line",
    [
        "attack ogre --by bram",
        "attack mira --by ogre",
        "attack bram",
        "attack ogre,bram",
        "attack ogre --spend bram:prayer",
        "attack ogre --by ash",
        "damage --by bram",
        "damage --by ogre",
        "damage bram 5",
        "damage ogre,bram 5",
        "damage ash 5",
        "mark party hp",
        "mark ogre hp",
        "spend ogre stress",
        "unequip bram axe",
        "companion remove ash",
        "hold bram Luck d4 --rolled",
        "hold bram Prayer d4",
        "hold party prayer d4",
        "cash bram prayer nothing",
        "effect add ogre Doomed",
        "effect add ogre Hidden --secret",
        "feature add ogre Roar --fear 1",
        "react ogre --vs 10",
        "foe add Rat --hp 1",
    ],
)
def test_a_player_does_not_act_for_others(fight, line):
    fight.given("companion add bram Ash", "hold bram Prayer 2d4 --rolled")
    fight.given("attack ogre 12,4 --by bram", "attack mira 15 --by ogre")
    assert refused_at_seat(fight, line)


def test_a_player_may_give_a_die_again_to_someone_who_has_not_spent_theirs(fight):
    from_seat(fight.given("hold bram Rally d6"), "hold party Rally d8")
    assert fight["Bram.dice.Rally.sides"] == 8


def test_nothing_that_players_read_holds_a_secret(fight):
    fight.given(*PREPARED)
    seen = {line: repr(from_seat(fight, line)) for line in ("attack hag,imp1", "boost mira prayer")}
    seen["damage"] = repr(from_seat(fight, "damage"))
    fight.given("use hag gloom", "attack mira 15 --by hag", "damage --dice 1")
    seen["shield"] = repr(from_seat(fight, "boost mira prayer"))
    fight.given(
        "attack hag 2,2 --by bram --type magic", "damage", "mark hag stress", "react hag -v 9"
    )
    fight.given("effect end hag zealotry", "encounter start gatehouse", "undo", "redo")
    fight.when(["correct", "9", HAG.replace("838", "837")])
    last = fight["entry"]
    views = ["status", "status hag", "log", "replay", "replay --brief", "stats", "why fear"]
    views += [f"audit {number}" for number in range(9, last + 1)]
    for view in views:
        seen[view] = fight.when(f"{view} --players")
        seen[f"{view} --json"] = json.dumps(fight.json(f"{view} --players"))
    for name in ("log.jsonl", "recap.md", "recap.html"):
        fight.when(f"export {name}")
        seen[name] = re.sub(r"(?s)<(style|script)\b.*?</\1>", "", read(name))
    assert {view: leaks(text) for view, text in seen.items() if leaks(text)} == {}
    assert len(set(leaks(fight.when("replay")))) > 12
    assert fight.json("verify log.jsonl")["ok"] is True


@pytest.mark.parametrize(
    ("secret", "unknown"),
    [
        ("attack halda", "attack zelda"),
        ("effect end hag zealotry", "effect end hag laziness"),
        ("use hag gloom", "use hag cheer"),
        ("encounter start treachery", "encounter start picnic"),
    ],
)
def test_a_refusal_is_the_same_for_a_secret_as_for_nothing(fight, secret, unknown):
    fight.given(*PREPARED)
    told = [
        refused_at_seat(fight, line).replace(line.split()[-1], "") for line in (secret, unknown)
    ]
    assert (told[0], leaks(told[0])) == (told[1], [])


def test_players_cannot_list_encounters(fight):
    assert leaks(fight.given(*PREPARED).run("encounter list --players").said) == []
    assert "Halda" in fight.when("encounter list")


def test_a_player_ends_a_condition_that_is_in_the_open(fight):
    from_seat(fight.given("effect add ogre Restrained"), "effect end ogre restrained")
    assert fight["foes.Ogre.conditions"] == []


def test_a_players_condition_leaves_the_gms_secret_one_alone(fight):
    fight.given("effect add ogre Vulnerable --secret")
    with fight.open() as campaign:
        for seat in (campaign.for_players("Mira"), campaign.for_players()):
            for line in ("effect add ogre Vulnerable --until rest", "effect end ogre vulnerable"):
                assert not seat.run(line).entry.part
            assert campaign.state().foes["Ogre"].numbers.effects == {"Vulnerable": ""}
        seat.run("effect add ogre Vulnerable --until rest")
    fight.given("rest short", "rest finish")
    assert (fight["foes.Ogre.conditions"], fight["foes.Ogre.effects"]) == ([], {"Vulnerable": ""})


def test_the_gm_still_brings_a_secret_condition_into_the_open(fight):
    fight.given("effect add ogre Hidden --secret", "effect add ogre Hidden")
    assert "Hidden" not in fight.given("effect end ogre hidden").when("status ogre")


@pytest.mark.parametrize("line", ["companion add mira Bear", "set mira --name Bear"])
def test_a_name_that_a_player_took_does_not_block_an_encounter(fight, line):
    fight.given("foe add Bear --hp 5 --in Cave", line)
    assert "Into the scene: Bear2" in fight.when("encounter start cave")
