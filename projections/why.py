"""The entries that made a value what it is."""

from collections import deque

from ledger.campaign import Campaign
from ledger.core.advice import Terminal
from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.core.vocabulary import Value
from ledger.mechanics.names import candidates, match
from ledger.mechanics.panel import Reading
from projections.changes import Key, Readings, readings
from projections.standing import standing_told
from projections.telling import Told


class Cause(Value, omit_defaults=False):
    told: Told
    before: int | str | None
    after: int | str | None


class Why(Value, omit_defaults=False):
    owner: str
    reading: Reading
    causes: tuple[Cause, ...]
    earlier: int  # causes before these, which were left out


def why(campaign: Campaign, who: str | None, field: str, last: int | None = None) -> Why:
    history, game = campaign.history(), campaign.game
    now = readings(game, history.table())
    key = _find(now, who, field)
    causes: deque[Cause] = deque(maxlen=last)
    value, count = None, 0
    # Reading the whole table at every step would take as long again for each thing on it.
    owner = history.table().characters.get(now[key][0])
    names = {now[key][0] or key[2], *(owner.formerly if owner else ())}
    for entry, step, before, after in history.scenes():
        if before is not after:
            found = readings(game, after.only(names.__contains__)).get(key)
            if (new := found[1].value if found else None) != value:
                causes.append(Cause(standing_told(history, entry, step), value, new))
                value, count = new, count + 1
    return Why(*now[key], tuple(causes), count - len(causes))


def _find(now: Readings, who: str | None, field: str) -> Key:
    owners = {name: key[0] for key, (name, _) in now.items() if key[0]}
    owner = owners[match(who, owners, "character")] if who else ""
    labels = {
        label: key
        for key, (_, reading) in now.items()
        if key[0] == owner and not reading.label.endswith(":")
        for label in (reading.alias or reading.label,)
        if label
    }
    if not who and not candidates(field, labels) and (names := candidates(field, owners)):
        example = next(
            key[2] for key in now if key[0] == owners[names[0]] and key[2] not in ("", "Name")
        )
        raise Refusal(
            f"which of {names[0]}'s values?",
            Terminal(f"ledger why {quoted(names[0])} {quoted(example.lower())}"),
        )
    return labels[match(field, labels, "value")]
