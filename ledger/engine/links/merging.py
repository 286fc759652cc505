"""Merges two copies' links, so that afterwards each link opens its own character or nobody's.

See `keys.py` for renewals, numbered links and their owners.
"""

import msgspec

from ledger.core.links import STORAGE_KEY
from ledger.engine.links.keys import NOBODY, Keys, may_have_numbered_link
from ledger.engine.log.history import History
from ledger.engine.proof.sealed_draws import SEEDS
from ledger.engine.write.transaction import Transaction


def merge_links(here: Transaction, there: Transaction, last_shared: int) -> None:
    """Add the other copy's renewals, numbered links and invitations to this copy's keys.

    `last_shared` is the last entry that both copies have. Only a file that was copied by hand
    shares its original's links. A backup has links of its own, and then there is nothing to do.
    """
    our_keys = Keys.decode(here.kept(STORAGE_KEY))
    their_keys = Keys.decode(there.kept(STORAGE_KEY))
    shares_links = our_keys and their_keys and our_keys.secret == their_keys.secret
    # An export has neither seeds nor links, but the file that it came from may share our links.
    is_export = not (their_keys or there.store.read(SEEDS, limit=1))
    if our_keys is None or not (shares_links or is_export):
        return
    keys = our_keys.with_numbers(_numbered_link_owners(here, last_shared))
    their_owners = _numbered_link_owners(there, last_shared)
    if their_keys:
        keys = keys.with_renewals(their_keys.renewals).with_invitations(their_keys.invitations)
        keys = keys.with_numbers(their_keys.numbers).with_numbers(their_owners)
    else:
        # An export does not say which links were revoked, so disable each of its numbered links
        # unless this copy has the same owner for that number.
        closed = {
            number: NOBODY
            for number, owner in their_owners.items()
            if keys.numbers.get(number) != owner
        }
        keys = keys.with_numbers(closed)
    if keys != our_keys:
        here.keep(STORAGE_KEY, msgspec.json.encode(keys))


def _numbered_link_owners(transaction: Transaction, after: int) -> dict[str, str]:
    """Map link name -> owner, for numbered links made after entry `after`, even undone ones."""
    reader = transaction.reader
    history = History(reader, reader.journal.entry(transaction.newest()))
    additions: set[int] = set()
    for replayed in history.steps_as_played(after + 1):
        if not may_have_numbered_link(replayed.entry):
            break
        additions.update(character.joined for character in replayed.after.characters.values())
    return {
        str(number): history.entry(number).identity
        for number in sorted(additions)
        if number > after
    }
