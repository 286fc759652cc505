"""An invitation makes one character, whatever is undone, merged or put back."""

import pytest

from ledger.campaign import Refusal
from ledger.engine.links.issuing import MOST_OPEN_INVITATIONS
from ledger.web import links
from tests.hosting.test_links import copy_of, opens, renew, tokens
from tests.support.driver import Driver
from tests.support.walks import finish, seat_of


@pytest.fixture
def table():
    return Driver().given("new T --game jackrealms")


def invite(table):
    """Return a new invitation's seat and its token."""
    with table.open() as campaign:
        seat = campaign.invite()
        return seat, campaign.link_tokens()[seat]


def accept(table, seat, name):
    with table.open() as campaign:
        finish(campaign, seat_of(campaign, seat), "make", {"sheet.1": [name, "", ""]})


def withdraw(table, seat):
    with table.open() as campaign:
        campaign.close_invitation(seat)


def test_it_becomes_its_characters_link_and_follows_undo_redo_and_renewal(table):
    seat, token = invite(table)
    assert opens(table, token).startswith("Invitation")
    accept(table, seat, "Pim")
    assert list(tokens(table)) == ["GM", "Players", "Pim"]
    assert opens(table, token) == "Pim"
    assert opens(table.given("undo"), token) is None
    assert opens(table.given("redo", "set pim --name Pimm"), token) == "Pimm"
    renew(table, "pimm")
    assert opens(table, token) is None


def test_it_closes_only_once(table):
    seat, token = invite(table)
    accept(table, seat, "Pim")
    with pytest.raises(Refusal, match="used or withdrawn already"):
        withdraw(table, seat)
    assert opens(table, token) == "Pim"


def test_a_backup_and_new_links_have_no_invitation(table):
    _, token = invite(table)
    table.when("backup b.ledger")
    assert list(tokens(Driver("b.ledger"))) == ["GM", "Players"]
    renew(table, links.ALL)
    assert list(tokens(table)) == ["GM", "Players"]
    assert opens(table, token) is None


@pytest.mark.parametrize("close", [withdraw, lambda table, seat: accept(table, seat, "Pim")])
def test_an_older_file_does_not_open_it_again(table, close):
    seat, token = invite(table)
    _, unused = invite(table)
    older = copy_of(table, "older.bak")
    close(table, seat)
    put_back = copy_of(older, table.location)
    assert opens(put_back.given("add Quin"), token) is None
    assert opens(put_back, unused).startswith("Invitation")


def test_it_follows_its_character_through_a_merge(table):
    seat, token = invite(table)
    laptop = copy_of(table, "laptop.ledger")
    accept(laptop, seat, "Pim")
    assert opens(table.given("add Quin", "merge laptop.ledger"), token) == "Pim"


@pytest.mark.parametrize("close", [withdraw, lambda table, seat: accept(table, seat, "Quin")])
def test_it_opens_nobody_if_two_copies_closed_it_differently(table, close):
    seat, token = invite(table)
    laptop = copy_of(table, "laptop.ledger")
    accept(laptop, seat, "Pim")
    close(table, seat)
    assert opens(table.given("merge laptop.ledger"), token) is None
    assert "Pim" in tokens(table)


def test_only_the_gm_invites_and_only_so_many(table):
    with table.open() as campaign:
        with pytest.raises(Refusal, match="only the GM"):
            campaign.for_players().invite()
        for _ in range(MOST_OPEN_INVITATIONS):
            campaign.invite()
        with pytest.raises(Refusal, match="open already"):
            campaign.invite()
