"""The GM's word, for when paper and ledger differ. No rule stands in its way.

A game says which values there are, as dials, and has an event that stores them.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from ledger.core.hints import Suggest
from ledger.core.refusals import Refusal
from ledger.core.text import listed, shortened
from ledger.core.usage import Ask, Lookup, Named, Section
from ledger.core.vocabulary import Command, Event, Word
from ledger.mechanics.names import Who, match

SYNC = "sync [NAME] KEY=VALUE..."
Values = dict[str, Any]


def owner_and_values(words: list[str], given: object, lookup: Lookup) -> Iterator[tuple[str, str]]:
    """The shorthand for `SYNC`. The table's own values have no name before them."""
    named = bool(words) and "=" not in words[0] and not "".join(words[1:2]).startswith("=")
    for at, word in enumerate(words):
        yield "who" if named and not at else "values", word


class Sync(Command, tag="sync"):
    """The base of a game's `sync`, whose help lists its values. `names` gives them as "value"."""

    usage = Section("the party")(SYNC, shorthand=owner_and_values)
    who: Who | None = None
    values: Annotated[
        dict[Annotated[Word, Named("value")], Word], Ask("The values.", shape="KEY=VALUE")
    ] = {}


class UpTo(NamedTuple):
    """A dial that takes a number from 0."""

    most: int

    def read(self, name: str, text: str) -> int:
        text = text.strip()
        if not (text.isdecimal() and int(text) <= self.most):
            raise Refusal(
                f"{name} cannot be {shortened(text)!r}: it runs from 0 to {self.most:,}.",
                "Tracks take the number that is marked, not their size.",
            )
        return int(text)


class OneOf(NamedTuple):
    """A dial that takes a word."""

    choices: Sequence[str]

    def read(self, name: str, text: str) -> str:
        return match(text, self.choices, "state" if name == "state" else f"state of {name}")


Dials = Mapping[str, UpTo | OneOf]


def read(command: Sync, dials: Dials) -> Values:
    """The values that a command gives, each within its dial."""
    if not command.values:
        raise Refusal(
            "no value was given.",
            f"The values are {listed(dials)}." if dials else "Name a character first.",
            Suggest(type(command), who=command.who or ..., values=...),
        )
    return {name: dials[name].read(name, text) for name, text in command.values.items()}


def assigned(values: Mapping[str, object]) -> str:
    return listed(f"{key}={value}" for key, value in values.items())


class OnTheGMsWord(Event):
    rule = "These values are the GM's word. No rule was applied."


class Synced(OnTheGMsWord):
    """A game gives this a tag and its `apply`. `who` is "" for the table's own values."""

    who: str
    values: dict[str, int | str]

    def tell(self) -> str:
        return f"On the GM's word, {self.who and f'{self.who} has '}{assigned(self.values)}."
