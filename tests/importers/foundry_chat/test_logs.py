import json

import pytest

from tests.importers.support import headlines, previewed
from tests.support.driver import read, write

HOUR = 3_600_000
EVENING = 1_700_000_000_000  # 22:13 UTC


def die(faces, *results, kind="Die"):
    return {
        "class": kind,
        "faces": faces,
        "results": [{"result": abs(face), "active": face > 0} for face in results],
    }


def message(id, hours, *terms, total=9, kind="Roll", old=False, **more):
    roll = json.dumps({"class": kind, "formula": "dice", "terms": terms, "total": total})
    base = {
        "_id": id,
        "timestamp": EVENING + hours * HOUR,
        "speaker": {"alias": "Pell"},
        "whisper": [],
    }
    return base | ({"roll": roll} if old else {"rolls": [roll] if terms else []}) | more


LOG = [
    message("c", 50, die(6, 2), old=True, flavor="<b>Fire</b> &amp; ice"),
    message("a", 0, die(20, -4, 15), total=15),
    message("d", 1),
    message("b", 3, die(20, 9), whisper=["gm"], flavor="zzyzx"),
]


@pytest.mark.parametrize("text", ["\n".join(map(json.dumps, LOG)), json.dumps(LOG, indent=2)])
def test_a_foundry_log_comes_in_by_time_with_dropped_dice_and_whispers_as_secrets(table, text):
    report = table.json(f"import {write('messages.db', text)}")
    assert (
        report["imported"],
        report["sessions"],
        [skip["line"] for skip in report["skipped"]],
    ) == (3, [2, 3], [3])
    assert headlines(table, "--players") == [
        "Pell rolls dice: 15 (dropped 4 on a d20, 15 on a d20).",
        "The GM rolls in secret.",
        "Pell rolls Fire & ice: 9 (2 on a d6).",
    ]
    assert [table.json(f"stats {view}")["dice"]["d20"]["count"] for view in ("", "--players")] == [
        3,
        2,
    ]
    assert "zzyzx" not in (table.when("export log.jsonl") and read("log.jsonl"))


def test_a_later_foundry_log_adds_only_its_new_messages(table):
    table.when(f"import {write('old.db', json.dumps(LOG[:2]))}")
    later = [*LOG[1:], message("e", 0, die(20, -4, 15), total=15)]
    report = table.json(f"import {write('new.db', json.dumps(later))}")
    assert (report["imported"], report["already"]) == (2, 1)


@pytest.mark.parametrize("kinds", [("Die", "Die"), ("HopeDie", "FearDie")])
def test_a_duality_roll_keeps_its_hope_and_fear_dice(table, kinds):
    terms = (
        die(12, -2, 9, kind=kinds[0]),
        {"class": "OperatorTerm"},
        die(12, 4, kind=kinds[1]),
        die(6, 3),
    )
    table.when(
        f"import {write('log.json', json.dumps([message('a', 0, *terms, kind='DualityRoll')]))}"
    )
    assert [(rolled["role"], rolled["face"]) for rolled in table.json("audit 5")["dice"]] == [
        ("dropped", 2),
        ("Hope", 9),
        ("Fear", 4),
        ("", 3),
    ]
    assert table.json("stats")["outcomes"] == {"Hope against Fear": {"Hope": 1}}


def test_replaced_deleted_and_broken_messages_are_each_reported(table):
    pool = {
        "class": "PoolTerm",
        "results": [],
        "rolls": [{"terms": [die(8, 5)]}, {"terms": [die(3, 1, kind="FateDie")]}],
    }
    records = [
        message("a", 0, die(6, 1)),
        message("a", 0, pool),
        message("b", 0, die(6, 1)),
        {"$$deleted": True, "_id": "b"},
        message("c", 0) | {"rolls": ["{"]},
    ]
    report = table.json(
        "import " + write("messages.db", "\n".join(map(json.dumps, records)) + '\n{"cut')
    )
    assert [skip["line"] for skip in report["skipped"]] == [1, 3, 4, 5, 6]
    assert list(table.json("stats")["dice"]) == ["d8"]


HIT = {"formula": "2d8+3", "terms": [die(8, 5, 6)], "total": 14}
SUMMED = {"formula": "2d8+3", "dice": [{"dice": "d8", "results": die(8, 5, 6)["results"]}]}


@pytest.mark.parametrize(
    "damage",
    [
        {"main": json.dumps(HIT), "resources": {}},
        {"hitPoints": {"formula": "2d8+3", "parts": [{"roll": HIT}]}},
        {"hitPoints": {"parts": [SUMMED | {"total": 14}]}},
    ],
)
def test_daggerheart_keeps_its_title_its_damage_and_a_sure_critical(table, damage):
    options = {"title": "Bow", "guaranteedCritical": True}
    roll = {"class": "DualityRoll", "terms": [die(12, 2), die(12, 9)], "options": options}
    more = {"rolls": [roll | {"total": 11}], "title": "Duality Roll", "system": {"damage": damage}}
    assert previewed(table, "log.json", json.dumps([message("a", 0) | more])) == [
        "Pell rolls Bow: 11 (Hope 2 on a d12, Fear 9 on a d12), a sure critical.",
        "Pell rolls Damage: 14 (5 on a d8, 6 on a d8).",
    ]
    assert table.json("stats")["outcomes"] == {"Hope against Fear": {"Critical": 1}}


def test_an_old_foundry_log_keeps_its_faces_and_a_user_is_not_the_gm(table):
    dice = [{"faces": 20, "rolls": [{"roll": 3, "discarded": True}, {"roll": 18}]}]
    roll = json.dumps({"formula": "2d20kh", "dice": dice, "total": 18})
    old = {"_id": "a", "timestamp": EVENING, "user": "u7", "speaker": {}, "roll": roll}
    assert previewed(table, "chat.db", json.dumps(old)) == [
        "User u7 rolls 2d20kh: 18 (dropped 3 on a d20, 18 on a d20)."
    ]


def test_a_foundry_message_that_was_made_private_becomes_a_secret(table):
    table.when(f"import {write('log.json', json.dumps([LOG[1]]))}")
    table.when(f"import {write('later.json', json.dumps([LOG[1] | {'blind': True}]))}")
    assert headlines(table, "--players")[0] == "The GM rolls in secret."


EXPORT = "\n---------------------------\n".join(
    [
        "[5/2/2025, 11:50:02\u202fPM] Mira\n17\n1d20 + (1d4 + 1)[luck] = 14 + 3 = 17",
        "[5/2/2025, 11:55:00 PM] Mira\nso 1 = 1 = 1",
        "[5/3/2025, 12:10:00 AM] Bram\n1d12h + 1d12f + 2 = 9 + 4 + 2 = 15\n2d20kh = 19 = 19",
        "[5/3/2025, 12:11:00 AM] Ogre\n1d6 = 5 = 5",
    ]
)


def test_foundrys_text_export_gives_only_true_faces_and_hides_what_may_be_the_gms(table):
    report = table.json(f"import {write('fvtt-log.txt', EXPORT)}")
    assert (report["sessions"], len(report["faces_lost"]), len(report["skipped"])) == ([2], 2, 1)
    assert headlines(table, "--players") == [
        "Mira rolls 1d20 + (1d4 + 1)[luck]: 17 (14 on a d20).",
        "Bram rolls 1d12h + 1d12f + 2: 15 (Hope 9 on a d12, Fear 4 on a d12).",
        "Bram rolls 2d20kh: 19.",
        "The GM rolls in secret.",
    ]
    assert table.given("undo").json("import fvtt-log.txt --public")["secrets"] == 0


@pytest.mark.parametrize("spell", [float, str, "{:.1f}".format, "{:e}".format])
def test_a_foundry_log_keeps_numbers_that_another_tool_respelled(table, spell):
    term = {"class": "Die", "faces": spell(20), "results": [{"result": spell(14)}]}
    log = json.dumps([message("a", 0, term, total=spell(17))])
    assert table.json(f"import {write('chat.json', log)}")["faces_lost"] == []
    assert headlines(table)[0].startswith("Pell rolls dice: 17 (14 on a d20).")
