"""Gives out a campaign's links, renews them, and keeps its invitations.

A *seat* is whom a link is for: "gm", "watch", a character, or an open invitation. A character's
seat is the number, as a string, of the entry that added them. An invitation's is its link name. See
`keys.py` for link names, numbered links and invitations.
"""

import os
from collections.abc import Sequence
from functools import partial

import msgspec

from ledger.core.entry import Entry
from ledger.core.links import ALL, GM, INVITATION, STORAGE_KEY, WATCH
from ledger.core.operator_log import warn
from ledger.core.refusals import Refusal
from ledger.engine.links import local_record
from ledger.engine.links.keys import NOBODY, OPEN, Keys, may_have_numbered_link
from ledger.engine.write.transaction import Transaction

MOST_OPEN_INVITATIONS = 20


def tokens(transaction: Transaction) -> dict[str, str]:
    """Return a dict of seat -> the token of that seat's link."""

    def issue() -> dict[str, str]:
        additions = _character_additions(transaction)
        keys = _current_keys(transaction, additions)
        _remember_after_commit(transaction, keys, additions)
        return _tokens_by_seat(keys, additions)

    return transaction.atomically(issue)


def renew(transaction: Transaction, seat: str) -> None:
    """Replace one seat's link or, for "all", every link."""

    def replace_keys() -> None:
        additions = _character_additions(transaction)
        if seat == ALL:
            keys = Keys.generate()
        else:
            keys = _current_keys(transaction, additions)
            link_names = _link_names_by_seat(keys, additions)
            if seat not in link_names:
                raise Refusal(
                    "that link's character is no longer in the campaign.",
                    "Check the list of links, and choose again.",
                )
            keys = keys.renewed(link_names[seat])
        _store(transaction, keys, additions)

    transaction.atomically(replace_keys)


def invite(transaction: Transaction) -> str:
    """Make an invitation, and return its seat."""
    # A random name cannot be one that another copy, or a newer file, has given out.
    seat = INVITATION + os.urandom(8).hex()

    def add() -> None:
        additions = _character_additions(transaction)
        keys = _current_keys(transaction, additions)
        if len(keys.open_invitations) >= MOST_OPEN_INVITATIONS:
            raise Refusal(
                f"{MOST_OPEN_INVITATIONS} invitations are open already.",
                "Use one of those, or withdraw one.",
            )
        _store(transaction, keys.with_invitations({seat: OPEN}), additions)

    transaction.atomically(add)
    return seat


def close_invitation(transaction: Transaction, seat: str, addition: int | None) -> None:
    """Give an open invitation to the character whom an entry added or, with None, to nobody."""

    def close() -> None:
        additions = _character_additions(transaction)
        keys = _current_keys(transaction, additions)
        if seat not in keys.open_invitations:
            raise Refusal(
                "that invitation has been used or withdrawn already.",
                "The GM's Links page shows those that are open.",
            )
        owner = transaction.reader.journal.entry(addition).identity if addition else NOBODY
        _store(transaction, keys.with_invitations({seat: owner}), additions)

    transaction.atomically(close)


def _store(transaction: Transaction, keys: Keys, additions: Sequence[Entry]) -> None:
    transaction.keep(STORAGE_KEY, msgspec.json.encode(keys))
    _remember_after_commit(transaction, keys, additions)


def _character_additions(transaction: Transaction) -> list[Entry]:
    """Return the entries that added the campaign's present characters."""
    reader = transaction.reader
    table = reader.table(reader.journal.entry(transaction.newest()))
    return [reader.journal.entry(character.joined) for character in table.characters.values()]


def _link_names_by_seat(keys: Keys, additions: Sequence[Entry]) -> dict[str, str]:
    characters = {str(addition.n): keys.link_name(addition) for addition in additions}
    invitations = {name: name for name in keys.open_invitations}
    return {GM: GM, WATCH: WATCH, **characters, **invitations}


def _tokens_by_seat(keys: Keys, additions: Sequence[Entry]) -> dict[str, str]:
    link_names = _link_names_by_seat(keys, additions)
    return {seat: keys.token(link_name) for seat, link_name in link_names.items()}


def _current_keys(transaction: Transaction, additions: Sequence[Entry]) -> Keys:
    """Return the campaign's keys, first storing new ones if it has none or has outdated ones.

    The stored keys are outdated if they yield a token that `local_record` knows to be revoked.
    """
    store = transaction.store
    stored = Keys.decode(transaction.kept(STORAGE_KEY))
    keys = local_record.recall(store).apply_to(stored) if stored else None
    if stored is None or keys is None:
        keys = Keys.generate()
    elif _tokens_by_seat(keys, additions) == _tokens_by_seat(stored, additions):
        return keys
    else:
        warning = (
            f"{store} was replaced by an older file or another copy, which has a link that was "
            "since renewed, or was someone else's. That link stays closed."
        )
        transaction.after_commit(partial(warn, warning))
    transaction.keep(STORAGE_KEY, msgspec.json.encode(keys))
    return keys


def _remember_after_commit(
    transaction: Transaction, keys: Keys, additions: Sequence[Entry]
) -> None:
    """Put the keys in the local record, with the owner of each numbered link that is in use."""
    owners = {
        str(addition.n): addition.identity
        for addition in additions
        if may_have_numbered_link(addition)
    }
    transaction.after_commit(
        partial(local_record.remember, transaction.store, keys.with_numbers(owners))
    )
