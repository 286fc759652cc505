import json

import pytest

from tests.support.driver import read, write

HOUR = 3_600_000
EVENING = 1_700_000_000_000  # 22:13 UTC


def die(faces, *results, kind="Die"):
    return {
        "class": kind,
        "faces": faces,
        "results": [{"result": abs(each), "active": each > 0} for each in results],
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


def headlines(table, options=""):
    return [each["headline"] for each in table.json(f"log {options}")["entries"][4:]]


@pytest.mark.parametrize("text", ["\n".join(map(json.dumps, LOG)), json.dumps(LOG, indent=2)])
def test_a_foundry_log_comes_in_by_time_with_dropped_dice_and_whispers_as_secrets(table, text):
    report = table.json(f"import {write('messages.db', text)}")
    assert (
        report["imported"],
        report["sessions"],
        [each["line"] for each in report["skipped"]],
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
    assert [(each["role"], each["face"]) for each in table.json("audit 5")["dice"]] == [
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
    assert [each["line"] for each in report["skipped"]] == [1, 3, 4, 5, 6]
    assert list(table.json("stats")["dice"]) == ["d8"]


CHAT = """Pell:
22
NATURE (3)
Wren (GM):well rolled
Ember
Range: 60 ft
rolling 2d6+1d20+3
(
2
+
5
)+(
11
)+3
=21
(From Pell):rolling d20
(
4
)
=4
Pell:
19  7
80/320
Shortbow (+4)
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\n\n"])
def test_pasted_roll20_chat_keeps_its_speaker_past_a_spells_lines(table, ending):
    report = table.json("import " + write("chat.txt", CHAT.replace("\n", ending)))
    assert (len(report["skipped"]), report["secrets"]) == (3, 1)
    assert headlines(table) == [
        "Pell rolls Nature: 22.",
        "Wren (GM) rolls 2d6+1d20+3: 21 (2 on a d6, 5 on a d6, 11 on a d20).",
        "Pell rolls d20: 4 on a d20.",
        "Pell rolls Shortbow: the result is not known. (totals: 19 and 7)",
    ]
