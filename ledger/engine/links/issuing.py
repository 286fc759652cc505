"""Gives out a campaign's links, and renews them. The caller makes each call all or nothing."""

from collections.abc import Sequence
from functools import partial

import msgspec

from ledger.core.entry import Entry
from ledger.core.links import ALL, GM, KEPT, WATCH
from ledger.core.refusals import Refusal
from ledger.engine.links import local_record
from ledger.engine.links.keys import Keys, is_numbered
from ledger.engine.write.transaction import Transaction
from ledger.store import warn


def tokens(transaction: Transaction) -> dict[str, str]:
    """Each link's token, by its seat: "gm", "watch", or the entry that added a character."""
    additions = _additions(transaction)
    keys = _current_keys(transaction, additions)
    _remember(transaction, keys, additions)
    return _tokens(keys, additions)


def renew(transaction: Transaction, seat: str) -> None:
    """Replace one seat's link or, for "all", every link."""
    additions = _additions(transaction)
    if seat == ALL:
        keys = Keys.fresh()
    else:
        keys = _current_keys(transaction, additions)
        link_names = _link_names(keys, additions)
        if seat not in link_names:
            raise Refusal("that link's character is no longer in the campaign.", "Look again.")
        keys = keys.renewed(link_names[seat])
    transaction.keep(KEPT, msgspec.json.encode(keys))
    _remember(transaction, keys, additions)


def _additions(transaction: Transaction) -> list[Entry]:
    """The entries that added the present characters."""
    reader = transaction.reader
    table = reader.table(reader.journal.entry(transaction.newest()))
    return [reader.journal.entry(character.joined) for character in table.characters.values()]


def _link_names(keys: Keys, additions: Sequence[Entry]) -> dict[str, str]:
    return {GM: GM, WATCH: WATCH} | {str(added.n): keys.link_name(added) for added in additions}


def _tokens(keys: Keys, additions: Sequence[Entry]) -> dict[str, str]:
    return {seat: keys.token(name) for seat, name in _link_names(keys, additions).items()}


def _current_keys(transaction: Transaction, additions: Sequence[Entry]) -> Keys:
    """The file's keys, made if it has none, and mended if it is older than what is remembered."""
    store = transaction.store
    stored = Keys.read(transaction.kept(KEPT))
    keys = local_record.recall(store).applied_to(stored) if stored else None
    if stored is None or keys is None:
        keys = Keys.fresh()
    elif _tokens(keys, additions) == _tokens(stored, additions):
        return keys
    else:
        text = (
            f"{store} was replaced by an older file or another copy, which has a link that was "
            "since renewed, or was someone else's. That link stays closed."
        )
        transaction.after_commit(partial(warn, text))
    transaction.keep(KEPT, msgspec.json.encode(keys))
    return keys


def _remember(transaction: Transaction, keys: Keys, additions: Sequence[Entry]) -> None:
    numbers = {str(added.n): added.identity for added in additions if is_numbered(added)}
    transaction.after_commit(
        partial(local_record.remember, transaction.store, keys.with_numbers(numbers))
    )
