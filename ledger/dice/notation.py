"""Parses a roll as people write it: `2d6+3`, `4d6dl1`, `(1d8+2)*2` or `1d20+6 dex save`.

Most commands parse no dice, so the parser is imported only when it is needed.
"""

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from ledger.core import limits

if TYPE_CHECKING:
    from ledger.dice.expressions import Expression
    from ledger.dice.parser import WrittenRoll

# The type of a command's field that holds dice notation.
Notation = Annotated[str, Meta(max_length=limits.EXPRESSION)]


def parse(text: str) -> "Expression":
    """Parse a roll and refuse any note after it, for commands that have no use for a note."""
    from ledger.dice import parser

    roll = parser.parse_with_note(text)
    if roll.note:
        raise parser.not_a_roll(text)
    return roll.expression


def parse_with_note(text: str) -> "WrittenRoll":
    """Parse a roll, with any labels and any note."""
    from ledger.dice import parser

    return parser.parse_with_note(text)
