"""What long work reports, while it runs and when it ends."""

from collections.abc import Callable

from msgspec import Struct

# Told how much of the work is done, and how much there is.
Progress = Callable[[int, int], None]


class Verified(Struct):
    """What a check found sound, and what it could not check."""

    entries: int = 0
    head: str = ""
    sealed_rolls: int = 0
    secret_rolls: int = 0  # their draw is proved, and their faces are hidden from this copy
    unproved_rolls: int = 0  # typed, imported, or from a seal published with the roll
    lacking: int = 0  # entries with a hidden part that this copy does not hold
    withheld: int = 0  # not decided again, for want of a secret
    other_rules: int = 0  # they differ from today's result, in a case that has been fixed since
    unchecked: list[int] = []  # corrected secret rolls that came out without their draw
    snapshots: int = 0
    resealed: list[int] = []
    receipt: str = ""
