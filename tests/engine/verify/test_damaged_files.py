"""A file or an export that was damaged or forged is named as such, by whatever reads it."""

import codecs
from pathlib import Path

import pytest

from ledger.campaign import Campaign
from tests.support.driver import Driver, write
from tests.support.forgery import exported, forged, verdict

POINTS_AHEAD = "points at an entry that is not before it"


def store(table, lines):
    for number, line in enumerate(lines, 1):
        table.sql(
            "UPDATE stored_events SET state = ? WHERE originator_id = ? AND originator_version = ?",
            *(line.encode(), "entries", number),
        )


@pytest.mark.parametrize(
    ("past", "change", "line", "fault"),
    [
        ("note a", lambda e: e["pointers"].update(undo=5), "undo", POINTS_AHEAD),
        ("undo", lambda e: e.update(base=5), "status", POINTS_AHEAD),
        ("dispute 4 no", lambda e: e["pointers"].update(record=5), "disputes", POINTS_AHEAD),
        ("gain mira hope", lambda e: e["events"][0].update(who="Nobody"), "status", "has events"),
    ],
)
def test_a_forged_entry_sends_no_reader_round_in_circles(table, past, change, line, fault):
    store(table, forged(exported(table.given(past)), 5, change))
    assert f"entry #5 {fault}" in table.refused(line)
    assert "entry #5" in table.refused("verify")


@pytest.mark.parametrize(
    ("past", "change", "fault"),
    [
        ("note a", lambda e: e.update(struck=[4]), "changes earlier entries, but is no correction"),
        ("note a", lambda e: e.update(disclosed="{}"), "has results that do not follow"),
        ("spend fear", lambda e: e["command"].update(amount=9), "breaks a rule: the GM has 2 Fear"),
        ("strike 4", lambda e: e.update(struck=[3]), "has results that do not follow"),
        ("strike 4", lambda e: e.update(events=[{"is": "noted", "text": "x"}]), "has results"),
        ("cut a", lambda e: e.update(events=[{"is": "noted", "text": "x"}]), "has results"),
        ("cut a", lambda e: e.update(dice=[["", 6, 1, "typed"]]), "has results"),
        ("note a", lambda e: e.update(command={"do": "merge", "source": "x", "parted": 1}), ""),
        ("dice d6", lambda e: e["draw"].update(value="zz"), "has a proof of its dice that cannot"),
        ("dice d6", lambda e: e["draw"].update(value="00"), "uses a sealed draw without showing"),
        ("dice d6 -d 3", lambda e: e["dice"][0].__setitem__(3, "carried"), "has carried dice"),
    ],
)
def test_a_forged_export_is_named_with_its_fault(table, past, change, fault):
    result = verdict(forged(exported(table.given(past)), 5, change))
    assert (result.code, f"entry #5 {fault}" in result.said) == (1, True), result.said


def test_one_entry_that_was_rewritten_breaks_the_chain_for_the_next(table):
    lines = exported(table.given("note a", "note b"))
    store(table, forged(lines, 5, lambda entry: entry.update(note="x"))[:5])
    for line in ("log", "audit 5", "verify"):
        assert "entry #6 does not follow #5" in table.refused(line)


def test_a_lost_newest_entry_is_missed(table):
    table.given("note a")
    table.sql(
        "DELETE FROM stored_events WHERE originator_id = 'entries' AND originator_version = 5"
    )
    assert "entry #5 is missing" in table.run("status").said


def test_a_damaged_index_is_named_and_a_recovery_mends_it(table):
    table.sql("UPDATE stored_events SET state = x'00' WHERE originator_id LIKE '%sessions'")
    assert "entry #4 has a damaged row in the file's index" in table.refused("log --session 1")
    assert "entry #4 is missing from the file's index" in table.refused("verify")
    table.when("recover saved.ledger")
    assert "Session 1 begins" in Driver("saved.ledger").when("log --session 1")


@pytest.mark.parametrize("receipt", ["4", "0:" + "a" * 16, "4:abc", "four:" + "a" * 16])
def test_what_is_no_receipt_is_refused(table, receipt):
    assert "is not a receipt" in table.refused(f"verify --receipt {receipt}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "there are no entries at all"),
        ("{}".encode("utf-16"), "is not a JSONL export in UTF-8"),
    ],
)
def test_what_is_no_export_restores_to_nothing(content, cause):
    Path("log.jsonl").write_bytes(content)
    assert cause in Driver().run("new T --from log.jsonl").said
    assert not Path("table.ledger").exists()


def test_an_export_that_an_editor_saved_is_recovered_whole(table):
    text = "\r\n\r\n".join(exported(table))
    Path("log.jsonl").write_bytes(codecs.BOM_UTF8 + text.encode())
    assert Campaign.recover("log.jsonl", "saved.ledger") == (4, None)
    assert Driver("saved.ledger").json("receipt") == table.json("receipt")


def test_a_long_campaign_is_copied_in_batches_and_says_how_far_it_is(table, monkeypatch):
    monkeypatch.setattr("ledger.engine.copies.BATCH", 2)
    table.given("note a", "export gm.jsonl --gm")
    backed_up, restored = [], []
    with table.open() as campaign:
        campaign.backup("backup.ledger", lambda *far: backed_up.append(far))
    Campaign.restore("restored.ledger", "gm.jsonl", lambda *far: restored.append(far)).close()
    assert (backed_up, len(restored)) == ([(2, 5), (4, 5)], 2)
    for name in ("backup.ledger", "restored.ledger"):
        assert Driver(name).json("receipt") == table.json("receipt")


def test_a_fault_in_the_other_copy_of_a_merge_is_called_that_copys(table):
    lines = forged(exported(table.given("note a")), 5, lambda entry: entry.update(struck=[4]))
    assert "in other.jsonl, entry #5" in table.refused(
        f"merge {write('other.jsonl', chr(10).join(lines))}"
    )
