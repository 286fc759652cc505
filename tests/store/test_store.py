"""What the ledger relies on in its store, on both back ends."""

import subprocess
import uuid
from contextlib import closing
from pathlib import Path

import pytest

from ledger.campaign import Campaign, Submission
from ledger.core.commands import Create
from ledger.core.refusals import Conflict, Refusal
from ledger.store import locate
from tests.support.driver import Driver, ledger, read, write
from tests.support.systems import posix_only


def test_rows_come_back_by_stream_and_range(location):
    with locate(location).create() as draft:
        draft.append([("a", number, bytes([number])) for number in range(1, 6)] + [("b", 9, b"")])
    with closing(locate(location).open()) as store:
        assert store.read("a", after=1, upto=3) == [(2, b"\2"), (3, b"\3")]
        assert store.read("a", upto=4, newest=True, limit=1) == [(4, b"\4")]
        assert store.read("c") == []


def test_an_append_is_all_or_nothing(kept):
    with closing(locate(kept.location).open()) as store:
        with pytest.raises(Conflict):
            store.append([("other", 1, b""), ("entries", 2, b"")])
        assert store.read("other") == []


def test_a_creation_that_fails_leaves_nothing(location):
    def create():
        with locate(location).create() as draft:
            draft.append([("a", 1, b"")])
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        create()
    with pytest.raises(Refusal, match="there is no campaign"):
        locate(location).open()
    assert list(Path().iterdir()) == []


def test_a_whole_night_plays_and_verifies(location):
    table = Driver(location).given(
        "demo", "roll mira", "undo", "roll mira --id once", "roll mira --id once"
    )
    assert table.json("verify")["entries"] == 117
    assert "exists already" in table.refused("new Again")


def test_a_campaign_moves_to_a_file_and_back(kept):
    back = Driver(kept.location + "2")
    kept.given("roll mira", "note plot --secret", "backup moved.ledger")
    Driver("moved.ledger").when(f"backup {back.location}")
    assert back.json("log") == kept.json("log")
    assert back.json("receipt") == kept.json("receipt")


def test_eight_racing_writers_are_each_applied_exactly_once(kept, rounds):
    each = 15 * rounds
    lines = [
        f"count mira tokens +1\ndice d20 --note w{writer}-{at}\n"
        for writer in range(8)
        for at in range(each)
    ]
    shells = []
    for writer in range(8):
        with Path(write(f"{writer}.txt", "".join(lines[writer * each :][:each]))).open(
            "rb"
        ) as typed:
            shells.append(
                kept.process(
                    "shell", stdin=typed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
                )
            )
    assert [shell.communicate()[1] for shell in shells] == [""] * 8
    assert kept["Mira.counts.tokens"] == 8 * each
    assert len({told["note"] for told in kept.json("log --kind dice")["entries"]}) == 8 * each
    assert kept.json("verify")["sealed_rolls"] == 8 * each


def test_racing_retries_of_one_command_make_one_entry(kept):
    retries = [kept.process("roll", "mira", "--id", "tap") for _ in range(6)]
    assert all("#3 Mira rolls" in retry.communicate()[0] for retry in retries)
    assert kept["entry"] == 3


def test_a_database_keeps_its_campaigns_apart_and_lists_them(database):
    name = uuid.uuid4().hex
    tables = [
        Driver(f"{database}/{name}{suffix}").given("new T") for suffix in ("", "%2Fentries", "_%25")
    ]
    tables[0].given("gain fear")
    assert [table["entry"] for table in tables] == [2, 1, 1]
    listed = set(Driver(database).json("campaigns")["campaigns"])
    assert {name, f"{name}/entries", f"{name}_%"} <= listed


def test_a_password_is_never_printed(database):
    server = database.rpartition("@")[2]
    urls = [
        f"postgresql://gm:hunter2@{server}/x",
        f"postgresql://gm@{server}/x?password=hunter2",
        f"postgresql://gm:hunter2@{server}/x?nonsense=1",
        f"postgresql://gm:p@ss/hunter2@{server}/x",
        f"postgresql://gm:hunter2/x@{server}/x",
        f"mysql://gm:hunter2@{server}/x",
    ]
    results = [ledger("status", url) for url in urls] + [
        ledger(f"{word} {urls[0]}") for word in ("play", "import", "audit", "")
    ]
    assert all(result.code for result in results)
    assert not [result for result in results if "hunter2" in result.said]
    good = database.rpartition("@")[0].rpartition(":")[2]
    assert f":{good}@" not in Driver(f"{database}/{uuid.uuid4().hex}").when("new T")


def test_a_mistyped_path_creates_nothing():
    assert "there is no campaign at typo.ledger" in ledger("roll mira", "typo.ledger").said
    assert list(Path().iterdir()) == []


HAS_A_COLON = posix_only("Windows allows no colon in a name")


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("file:odd?mode=memory", marks=HAS_A_COLON),
        pytest.param(":memory:", marks=HAS_A_COLON),
        "50% #1.ledger",
    ],
)
def test_a_name_is_only_a_name(name):
    assert Driver(name).given("new T", "gain fear")["fear"] == 1
    assert [path.name for path in Path().iterdir()] == [name]


def test_the_file_keeps_its_rollback_journal(table):
    assert table.sql("PRAGMA journal_mode") == [("delete",)]


@posix_only("on Windows a file has its folder's permissions")
def test_the_file_is_its_owners_alone(table):
    assert Path(table.location).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("content", ["", "Dear diary", "SQLite format 3\0" + "x" * 200])
def test_a_foreign_file_is_refused_and_left_alone(content):
    assert "not a campaign file" in ledger("gain fear", write("other.ledger", content)).said
    assert read("other.ledger") == content


def test_a_database_with_a_trigger_or_another_table_is_foreign(table):
    table.sql("CREATE TRIGGER t AFTER INSERT ON stored_events BEGIN DELETE FROM stored_events; END")
    Driver("other.db").sql("CREATE TABLE accounts (name)")
    assert all(
        "not a campaign file" in ledger("gain fear", name).said
        for name in (table.location, "other.db")
    )


def test_a_stored_topic_is_never_imported(table):
    table.sql("UPDATE stored_events SET topic = 'antigravity:fly'")
    assert table.json("verify")["entries"] == 4


def test_a_read_only_file_can_be_read_but_not_written(table):
    Path(table.location).chmod(0o400)
    assert "read-only" in table.refused("gain fear")
    assert table["fear"] == 2


def test_a_newer_format_is_refused_clearly(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("ledger.campaign.FORMAT", 2)
        with Campaign.drafted("table.ledger", Submission(Create("Future", "daggerheart", 2))):
            pass
    assert "format 2" in Driver().run("status").said


def test_a_name_that_the_databases_encoding_lacks_is_refused(database):
    import psycopg

    name = f"latin_{uuid.uuid4().hex}"
    with psycopg.connect(database, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    server = f"{database.rpartition('/')[0]}/{name}"
    assert [ledger("new 龍", f"{server}/{each}").code for each in ("龍", "dragon", "龍")] == [
        1,
        0,
        1,
    ]
    assert "encoding cannot hold" in ledger("status", f"{server}/龍").said
