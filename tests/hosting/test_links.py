"""A link opens its own character or nobody, whatever is merged, undone or put back."""

import base64
import hmac
import json
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from ledger.web import links
from tests.store.test_replaced import REPLACERS
from tests.support.driver import Driver, thawed


def tokens(table):
    with table.open() as campaign:
        return {seat.name: token for token, seat in links.seats(campaign).items()}


def opens(table, token):
    """Return the name of the seat that a token opens, or None."""
    return next((name for name, known in tokens(table).items() if known == token), None)


def renew(table, who):
    with table.open() as campaign:
        links.renew(campaign, who)


def copy_of(table, name):
    return Driver(shutil.copy(table.location, name))


def numbered_token(table, number, renewals=0):
    """Return a character's token as engine 2 made it, from the entry that added them."""
    with table.open() as campaign:
        secret = base64.b64decode(json.loads(campaign.kept("links"))["secret"])
    digest = hmac.digest(secret, f"{number}/{renewals}".encode(), "sha256")
    return base64.urlsafe_b64encode(digest[:18]).decode()


@pytest.fixture
def engine(monkeypatch):
    """Return a context in which entries are written as by an earlier revision of the engine.

    It has another home folder, so the test's own one keeps no record of them.
    """

    @contextmanager
    def engine(revision):
        with monkeypatch.context() as patch:
            patch.setenv("LEDGER_HOME", f"before-{os.urandom(4).hex()}")
            if revision:
                patch.setattr("ledger.engine.write.entry_writer.ENGINE", revision)
            yield

    return engine


@pytest.fixture
def copies(engine):
    """Return a campaign that has links and the character Mira, and a copy of its file."""
    with engine(2):
        desk = Driver("desk.ledger").given("new T", "add Mira --hp 6")
        tokens(desk)
    return desk, copy_of(desk, "laptop.ledger")


@pytest.mark.parametrize("into_the_laptop", [False, True])
def test_links_follow_their_characters_through_a_merge(copies, into_the_laptop):
    desk, laptop = copies
    given = tokens(desk.given("add Tess --hp 6")) | tokens(laptop.given("add Odo --hp 6"))
    merged, other = (laptop, desk) if into_the_laptop else (desk, laptop)
    copy_of(other, "other.bak")
    merged.when("merge other.bak")
    assert tokens(copy_of(merged, other.location)) == given
    carried = "Tess" if into_the_laptop else "Odo"
    assert opens(merged.given("undo", "add Pell --hp 6"), given[carried]) is None
    assert opens(merged.given("merge other.bak"), given[carried]) == carried


def test_a_link_does_not_pass_to_whoever_takes_its_number_in_an_older_file(copies, engine):
    desk, older = copies
    tess = tokens(desk.given("add Tess --hp 6"))["Tess"]
    with engine(None):
        assert opens(copy_of(older, desk.location).given("add Odo --hp 6"), tess) is None


def test_a_numbered_link_follows_its_character_and_its_renewals_do_too(copies, engine):
    desk, laptop = copies
    with engine(2):
        renew(desk.given("add Tess --hp 6"), "tess")
        laptop.given("note a", "add Odo --hp 6")
    laptop.when("merge desk.ledger")
    asked = [(2, 0), (3, 0), (3, 1), (4, 0)]
    opened = [opens(laptop, numbered_token(laptop, *link)) for link in asked]
    assert opened == ["Mira", None, "Tess", "Odo"]
    renew(laptop, "tess")
    assert opens(laptop, numbered_token(laptop, 3, 1)) is None


@pytest.mark.parametrize(
    ("at_the_desk", "merge"),
    [
        ([], ["merge desk.ledger"]),
        ([], ["merge desk.ledger", "undo"]),
        ([], ["strike 3", "merge desk.ledger"]),
        ([], ["merge desk.ledger --drop 3"]),
        (["undo"], ["merge desk.ledger"]),
        (["export desk.jsonl --gm"], ["merge desk.jsonl"]),
    ],
)
def test_a_numbered_link_that_two_characters_were_given_opens_nobody(
    copies, engine, at_the_desk, merge
):
    desk, laptop = copies
    with engine(2):
        desk.given("add Tess --hp 6", *at_the_desk)
        laptop.given("add Odo --hp 6")
    laptop.given(*merge)
    assert [opens(laptop, numbered_token(laptop, number)) for number in (2, 3)] == ["Mira", None]


def test_a_numbered_link_that_two_were_given_opens_nobody_in_a_third_copy(copies, engine):
    desk, laptop = copies
    third = copy_of(desk, "third.ledger")
    with engine(2):
        desk.given("add Tess --hp 6")
        laptop.given("note a")
        third.given("add Odo --hp 6")
    laptop.when("merge desk.ledger")
    assert opens(third.given("merge laptop.ledger"), numbered_token(desk, 3)) is None


def test_a_numbered_link_stays_if_the_other_copy_never_shared_it(copies, engine):
    desk, laptop = copies
    with engine(2):
        backup = Driver("backup.bak")
        desk.given("backup backup.bak", "add Tess --hp 6")
        backup.given("add Odo --hp 6")
    laptop.given("add Pell --hp 6")
    desk.given("merge backup.bak", "merge laptop.ledger")
    assert opens(desk, numbered_token(desk, 3)) == "Tess"


def test_a_numbered_link_does_not_pass_to_the_character_of_a_copy_put_in_its_place(copies, engine):
    desk, laptop = copies
    with engine(2):
        desk.given("add Tess --hp 6")
        laptop.given("add Odo --hp 6")
    tess = tokens(desk)["Tess"]
    assert opens(copy_of(laptop, desk.location), tess) is None


def test_a_merge_keeps_a_link_closed_that_the_other_copy_revoked(copies):
    desk, laptop = copies
    renew(desk.given("note a"), "mira")
    before = tokens(laptop)
    assert tokens(laptop.given("merge desk.ledger --dry-run")) == before
    assert tokens(laptop.given("merge desk.ledger")) == tokens(desk) != before


@REPLACERS
@pytest.mark.parametrize("who", ["mira", "gm", "watch"])
def test_an_older_file_revives_no_link_and_keeps_the_renewed_one(table, put_back, who, caplog):
    first = tokens(table)
    older = copy_of(table, "older.bak")
    for _ in range(2):
        renew(table, who)
    put_back(older.location, table.location)
    after = tokens(table)
    assert sum(after[name] != first[name] for name in first) == 1
    assert caplog.text.count("That link stays closed") == 1
    for _ in range(2):
        renew(older, who)
    assert after == tokens(older)


def test_the_file_itself_keeps_a_revived_link_closed_from_then_on(table):
    tokens(table)
    older = copy_of(table, "older.bak")
    renew(table, "mira")
    mended = tokens(copy_of(older, table.location))
    assert tokens(copy_of(table, "elsewhere.bak")) == mended


@pytest.mark.parametrize("was_served", [False, True])
def test_an_older_file_without_the_links_in_use_gets_new_ones_and_says_so(
    table, was_served, caplog
):
    first = tokens(table) if was_served else {}
    older = copy_of(table, "older.bak")
    renew(table, "all")
    given = {*first.values(), *tokens(table).values()}
    newer = copy_of(table, "newer.bak")
    assert caplog.text == ""
    for count, file in enumerate((older, newer), 1):
        assert given.isdisjoint(tokens(copy_of(file, table.location)).values())
        assert caplog.text.count("give out the new ones") == count


def test_a_link_that_an_earlier_release_revoked_is_not_revived():
    table = thawed("daggerheart-merged")
    given = tokens(table)
    table.sql(
        "DELETE FROM stored_events WHERE originator_id = 'kept/links' AND originator_version = 2"
    )
    assert tokens(table) == given


def test_giving_a_copy_links_of_its_own_leaves_the_originals_alone(table, caplog):
    given = tokens(table)
    renew(copy_of(table, "copy.ledger"), "all")
    assert tokens(table) == given
    assert caplog.text == ""


def test_the_users_folder_holds_no_token_and_no_secret(table):
    given = [*tokens(table).values()]
    for who in ("mira", "all"):
        renew(table, who)
        given += tokens(table).values()
    rows = table.sql("SELECT state FROM stored_events WHERE originator_id = 'kept/links'")
    secrets = [json.loads(row)["secret"] for (row,) in rows]
    given += [*secrets, *(base64.b64decode(secret).hex() for secret in secrets)]
    kept = "".join(path.read_text("utf-8") for path in Path(os.environ["LEDGER_HOME"]).iterdir())
    assert "revoked" in kept
    assert [text for text in given if text in kept] == []


def test_a_link_renewed_before_the_upgrade_stays_closed_once_an_entry_is_made(table, engine):
    with engine(None):
        revoked = tokens(table)["Mira"]
        shutil.copy(table.location, "older.bak")
        renew(table, "mira")
        current = tokens(table)["Mira"]
    with engine(None):
        table.given("note upgraded")
        shutil.copy("older.bak", table.location)
        assert opens(table, revoked) is None
        assert opens(table, current) == "Mira"
