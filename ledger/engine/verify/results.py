"""Defines the result of verifying a campaign, and the callback that reports progress."""

from collections.abc import Callable

from msgspec import Struct

# It is called with the amount of work that is done, and the total amount.
Progress = Callable[[int, int], None]


class Verified(Struct):
    """Counts what `verify` proved, and what it could not check."""

    entries: int = 0
    head: str = ""  # the hash of the newest entry
    sealed_rolls: int = 0
    secret_rolls: int = 0  # their draw is proved, but this copy lacks their faces
    unproved_rolls: int = 0  # typed, imported, or from a seal that the roll itself published
    lacking: int = 0  # entries that have a hidden part which this copy lacks
    withheld: int = 0  # entries that could not be decided again, because that needs a secret
    other_rules: int = 0  # entries that differ from today's result because of a later fix
    unchecked: list[int] = []  # corrected secret rolls that were revealed without their draw
    snapshots: int = 0
    resealed: list[int] = []  # the entries at which the dice were sealed afresh
    receipt: str = ""  # the receipt that was checked, if one was given

    def extend(self, later: "Verified") -> None:
        """Add the totals of the entries that directly follow these."""
        for field in self.__struct_fields__:
            value = getattr(later, field)
            if field not in ("entries", "head"):
                value = getattr(self, field) + value
            setattr(self, field, value)
