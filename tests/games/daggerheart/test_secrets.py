"""Nothing that players can read gives away an adversary's secrets."""

import json
import re

import pytest

from ledger.campaign import Refusal
from projections.answer import answer
from tests.games.daggerheart.support import reminders
from tests.support.driver import read

ROLLS = ["attack ogre {} --by mira", "roll mira agility {} --vs ogre"]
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


def leaks(text):
    # A fraction, in a chance or a time, may hold any digits.
    return [match[0] for match in SECRETS.finditer(re.sub(r"\d+[./]\d+[%)Z]", "", text))]


def refused_at_seat(table, line):
    before = table.json("receipt")
    with pytest.raises(Refusal) as raised:
        from_seat(table, line)
    assert table.json("receipt") == before
    return f"{raised.value!r} {vars(raised.value)}"


def test_players_see_an_adversarys_three_conditions_and_no_other_effect(fight):
    fight.given(*(f"effect add ogre {effect}" for effect in ("Hidden", "Restrained", "Cursed")))
    fight.given("mark ogre stress 2")
    assert fight.json("status --players")["foes"]["Ogre"] == {
        "defeated": False,
        "vulnerable": True,
        "conditions": ["Hidden", "Restrained"],
    }


@pytest.mark.parametrize("line", ROLLS)
def test_a_secret_condition_changes_no_dice_and_the_gm_is_reminded(fight, line):
    fight.given("effect add ogre Vulnerable --secret")
    assert "Vulnerable" in reminders(fight, line.format("6,5"))
    assert fight.json("status --players")["foes"]["Ogre"]["vulnerable"] is False


def test_players_see_an_adversarys_name_and_nothing_else(table):
    table.given(
        "foe add Rat --hp 737 --thresholds 838/939 --difficulty 646",
        "roll mira 8,4 --vs rat",
        "damage rat 5",
    )
    assert table.json("status --players")["foes"] == {
        "Rat": {"defeated": False, "vulnerable": False, "conditions": []}
    }
    shown = table.when("replay --players") + table.when("audit 6 --players").partition("Entered")[0]
    assert not [secret for secret in ("737", "838", "646", "Minor") if secret in shown]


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
    assert "the GM's secret" in fight.when("encounter list --players")
    assert "Halda" in fight.when("encounter list")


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
