"""Gives out a campaign's links, and renews them.

A *seat* is whom a link is for: "gm", "watch", or a character. A character's seat is the number, as
a string, of the entry that added them. See `keys.py` for link names and numbered links.
"""

from collections.abc import Sequence
from functools import partial

import msgspec

from ledger.core.entry import Entry
from ledger.core.links import ALL, GM, STORAGE_KEY, WATCH
from ledger.core.operator_log import warn
from ledger.core.refusals import Refusal
from ledger.engine.links import local_record
from ledger.engine.links.keys import Keys, may_have_numbered_link
from ledger.engine.write.transaction import Transaction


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
        transaction.keep(STORAGE_KEY, msgspec.json.encode(keys))
        _remember_after_commit(transaction, keys, additions)

    transaction.atomically(replace_keys)


def _character_additions(transaction: Transaction) -> list[Entry]:
    """Return the entries that added the campaign's present characters."""
    reader = transaction.reader
    table = reader.table(reader.journal.entry(transaction.newest()))
    return [reader.journal.entry(character.joined) for character in table.characters.values()]


def _link_names_by_seat(keys: Keys, additions: Sequence[Entry]) -> dict[str, str]:
    characters = {str(addition.n): keys.link_name(addition) for addition in additions}
    return {GM: GM, WATCH: WATCH, **characters}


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
