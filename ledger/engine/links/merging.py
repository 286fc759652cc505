"""Makes a merged copy fit to replace the other: each link opens its own character, or nobody."""

import msgspec

from ledger.core.links import KEPT
from ledger.engine.links.keys import NOBODY, Keys, is_numbered
from ledger.engine.log.history import History
from ledger.engine.proof.seals import SEEDS
from ledger.engine.write.transaction import Transaction


def merge_links(here: Transaction, there: Transaction, parted: int) -> None:
    """`parted` is the last entry that the two share. Only a copy made by hand shares links."""
    ours, theirs = Keys.read(here.kept(KEPT)), Keys.read(there.kept(KEPT))
    shares_links = ours and theirs and ours.secret == theirs.secret
    # An export has neither seeds nor links, so the file that it came from may share them.
    is_export = not (theirs or there.store.read(SEEDS, limit=1))
    if ours is None or not (shares_links or is_export):
        return
    keys, their_numbers = ours.with_numbers(_numbers(here, parted)), _numbers(there, parted)
    if theirs:
        keys = keys.with_renewals(theirs.renewals)
        keys = keys.with_numbers(theirs.numbers).with_numbers(their_numbers)
    else:
        # It does not say which links were revoked there, so none of them is taken over.
        foreign = (n for n, owner in their_numbers.items() if keys.numbers.get(n) != owner)
        keys = keys.with_numbers(dict.fromkeys(foreign, NOBODY))
    if keys != ours:
        here.keep(KEPT, msgspec.json.encode(keys))


def _numbers(transaction: Transaction, parted: int) -> dict[str, str]:
    """The numbered links that a copy has had since the parting, even of characters now undone."""
    reader = transaction.reader
    history = History(reader, reader.journal.entry(transaction.newest()))
    joined: set[int] = set()
    for scene in history.scenes_as_played(parted + 1):
        if not is_numbered(scene.entry):
            break
        joined.update(character.joined for character in scene.after.characters.values())
    return {str(n): history.entry(n).identity for n in sorted(joined) if n > parted}
