"""Helps a game with its `sync` command, which sets values directly and applies no rule.

The GM uses it when a paper sheet and the ledger differ. A game lists the values that can be set,
each with a *dial* (a parser: `UpTo` or `OneOf`), and declares an event that stores them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from msgspec import Struct

from ledger.core.hints import Suggest
from ledger.core.refusals import Refusal
from ledger.core.text import listed, shortened
from ledger.core.usage import Ask, Lookup, Named, Section
from ledger.core.vocabulary import Command, Event, Word
from ledger.mechanics.names import Who, match

SYNC = "sync [NAME] KEY=VALUE..."
Values = dict[str, Any]


def owner_and_values(words: list[str], given: object, lookup: Lookup) -> Iterator[tuple[str, str]]:
    """Parse the words of `SYNC`. NAME is omitted for a value that has no owner, such as Fear."""
    if words and not _starts_with_a_value(words):
        yield "who", words[0]
        words = words[1:]
    for word in words:
        yield "values", word


def _starts_with_a_value(words: list[str]) -> bool:
    """Return whether the words start with KEY=VALUE, which may be typed as `fear = 3`."""
    return "=" in words[0] or (len(words) > 1 and words[1].startswith("="))


class Sync(Command, tag="sync"):
    """The base of a game's `sync`.

    The game's class lists the values in its help, and its `names` has them under the kind "value".
    """

    usage = Section("the party")(SYNC, shorthand=owner_and_values)
    who: Who | None = None
    values: Annotated[
        dict[Annotated[Word, Named("value")], Word], Ask("The values.", shape="KEY=VALUE")
    ] = {}


class UpTo(Struct, frozen=True):
    """A dial that accepts a whole number from 0 to `most`."""

    most: int

    def read(self, name: str, text: str) -> int:
        text = text.strip()
        if not (text.isdecimal() and int(text) <= self.most):
            raise Refusal(
                f"{name} cannot be {shortened(text)!r}: it runs from 0 to {self.most:,}.",
                "For a track, give how many slots are marked, and not its size.",
            )
        return int(text)


class OneOf(Struct, frozen=True):
    """A dial that accepts one of a few words."""

    choices: Sequence[str]

    def read(self, name: str, text: str) -> str:
        kind = "state" if name == "state" else f"state of {name}"
        return match(text, self.choices, kind)


AllowedValues = Mapping[str, UpTo | OneOf]


def read(command: Sync, dials: AllowedValues) -> Values:
    """Return a command's values, each parsed by its dial, or refuse."""
    if not command.values:
        raise Refusal(
            "no value was given.",
            f"The values are {listed(dials)}." if dials else "Name a character first.",
            Suggest(type(command), who=command.who or ..., values=...),
        )
    return {name: dials[name].read(name, text) for name, text in command.values.items()}


def describe_values(values: Mapping[str, object]) -> str:
    """Return values as text, as in "hope=2 and stress=1"."""
    return listed(f"{key}={value}" for key, value in values.items())


class OnTheGMsWord(Event):
    """The base of any event that a `sync` yields."""

    rule = "These values are the GM's word. No rule was applied."


class Synced(OnTheGMsWord):
    """The base of the event that stores a `sync`'s values. A game adds a tag and `apply`."""

    who: str  # "" for values that belong to no character
    values: dict[str, int | str]

    def tell(self) -> str:
        owner = f"{self.who} has " if self.who else ""
        return f"On the GM's word, {owner}{describe_values(self.values)}."
