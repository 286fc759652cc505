"""Says what an entry lacks, and what it has that its listing cannot hold."""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict

from ledger.core.text import listed
from ledger.core.vocabulary import Value
from ledger.games.daggerheart.importers import values
from ledger.games.daggerheart.importers.features import Read
from ledger.games.daggerheart.stat_blocks import StatBlock, Weapon
from ledger.kit.importing.records import Record, checked

MOST_NAMED = 20
# What `use` can charge, for each kind that has features with a cost.
PAYS_IN = {"adversary": ("fear", "stress"), "class": ("hope", "stress")}


def warnings(record: Record, features: Sequence[Read], numbers: Value) -> list[str]:
    found = [f"not read: {field_names(record.unread)}"] if record.unread else []
    found += record.warnings
    for feature in features:
        found += _unpaid(record.kind, feature)
    if isinstance(numbers, StatBlock):
        found += _missing(numbers)
    damage = record.get("damage", values.damage, values.Damage(""))
    if isinstance(numbers, StatBlock) and damage.either:
        found.append("its choice of physical or magic damage is kept as both at once")
    if isinstance(numbers, Weapon) and (damage.direct or record.fields.get("direct")):
        found.append("its damage is direct, which a weapon cannot hold: give damage --direct")
    return list(dict.fromkeys(found))


def field_names(fields: Sequence[str]) -> str:
    names = list(dict.fromkeys(fields))
    if len(names) > MOST_NAMED:
        return listed([*names[:MOST_NAMED], "more"])
    return listed(names)


def _missing(block: StatBlock) -> Iterator[str]:
    tactics = block.tactics
    # Any damage defeats a Minion, so it needs no thresholds.
    if block.thresholds is None and not (tactics.minion or _falls_at_once(block)):
        yield "it has no thresholds, so any hit marks 1 HP"
    if not tactics.damage:
        yield "it has no damage, so its hits owe none"
    elif not tactics.attack:
        yield "it has no attack modifier, so it attacks at +0"
    if tactics.role == "minion" and not tactics.minion:
        yield "it has no feature such as Minion (3), so a hit defeats no further Minions"
    if tactics.role == "horde" and not tactics.horde:
        yield "it has no feature such as Horde (1d4+1), so its damage does not drop"


def _falls_at_once(block: StatBlock) -> bool:
    return block.tactics.role == "minion" and block.hp == 1


def _unpaid(kind: str, feature: Read) -> Iterator[str]:
    """Compare the cost that the file gives as a number with the one that `use` will charge."""
    charged = {
        what: amount
        for what, amount in asdict(feature.cost).items()
        if amount and what in PAYS_IN.get(kind, ())
    }
    stated = feature.source.cost or feature.source.action_cost
    label = f"the cost of {feature.name}"
    given = {what: checked(label, values.between(0, 12), amount) for what, amount in stated.items()}
    if all(charged.get(what, 0) == amount for what, amount in given.items() if amount):
        return
    if feature.source.cost or not charged:
        left = {what: amount for what, amount in given.items() if amount and what not in charged}
        yield f"{feature.name} costs {_price(left)}, which is not charged"
    else:
        yield (
            f"{feature.name} costs {_price(charged)} as its text says, "
            f"though its action has {_price(given)}"
        )


def _price(amounts: dict[str, int]) -> str:
    return listed(f"{amount} {what.title()}" for what, amount in amounts.items())
