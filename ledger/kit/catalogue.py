"""A game's commands, as every front end finds them."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from inspect import cleandoc
from typing import Annotated, Any

from ledger.core.commands import Correct
from ledger.core.usage import FACES, Ask, Field, SyntaxWord, Usage, fields_of, places_of
from ledger.core.vocabulary import Command, Value, tag_of
from ledger.dice.pasted import is_bot_command
from ledger.dice.sources import parse_faces


class Common(Value):
    """The options of every command that makes an entry."""

    note: Annotated[str, Ask("Why, or how, for the record.", "-n", "TEXT")]
    id: Annotated[str, Ask("A retry with the same id writes nothing.", shape="TEXT")]
    dry_run: Annotated[bool, Ask("Show what would happen; write nothing.")]
    json: Annotated[bool, Ask("Answer in JSON.")]
    players: Annotated[bool, Ask("Answer without the GM's secrets, to paste to the group.")]
    help: Annotated[bool, Ask("Show this help.", "-h")]


class _Dice(Value):
    dice: Annotated[
        str,
        Ask(
            "The faces of real dice, as in 9,4. Without them the ledger rolls.",
            "-d",
            FACES,
            "list of faces",
            parse_faces,
        ),
    ]


class _Instead(Value):
    instead: Annotated[
        str,
        Ask(
            "The command that it should have been, or only what differs.", "", "COMMAND", "command"
        ),
    ]


class Verb:
    """One command that people can give."""

    def __init__(self, command: type[Command], usage: Usage) -> None:
        self.command, self.usage = command, usage
        self.tag = tag_of(command)

    @cached_property
    def fields(self) -> dict[str, Field]:
        """All that can be given, but for the common options."""
        usage, instead = self.usage, issubclass(self.command, Correct)
        structs: Any = (
            self.command,
            usage.extra,
            _Instead if instead else None,
            usage.rolls and _Dice,
        )
        found = (field for each in structs if each for field in fields_of(each).values())
        return {field.name: field for field in found if field.ask}

    @cached_property
    def places(self) -> list[SyntaxWord]:
        """The syntax after its first word."""
        own = fields_of(self.command)
        others = {field.shape: field for name, field in self.fields.items() if name not in own}
        return [
            p._replace(field=p.field or others.get(p.shape)) for p in places_of(self.command)[1:]
        ]

    @cached_property
    def options(self) -> list[Field]:
        """A field that has a place is an option too, if it names any flags."""
        placed = {place.field.name for place in self.places if place.field}
        return [f for f in self.fields.values() if f.name not in placed or (f.ask and f.ask.flags)]

    @property
    def name(self) -> str:
        """Its plain words, as in "rest finish"."""
        first, *others = self.usage.syntax.split()
        return " ".join([first, *(others[at] for at in self.plain)])

    @cached_property
    def plain(self) -> list[int]:
        """The places that tell it from others with the same first word."""
        return [
            at
            for at, place in enumerate(self.places)
            if place.shape.islower() and (place.field is None or place.field.choices)
        ]

    @property
    def help(self) -> str:
        return cleandoc(self.command.__doc__ or "")


@cache
def verb_of(command: Any) -> Verb:
    """One for each command, so that what it works out is kept."""
    return Verb(command, command.usage)


class Catalogue:
    """Nothing about a command is worked out until it is asked for, which keeps start-up short."""

    def __init__(self, commands: Iterable[type[Command]]) -> None:
        self.verbs = {tag_of(each): verb_of(each) for each in commands if each.usage}
        self.families: dict[str, list[Verb]] = {}
        for verb in self.verbs.values():
            self.families.setdefault(verb.usage.syntax.partition(" ")[0], []).append(verb)

    def family(self, word: str) -> Sequence[Verb]:
        """The commands that start with this word."""
        return self.families.get("dice" if is_bot_command(word) else spelling(word), ())


def spelling(word: str) -> str:
    return word.lower().replace("armour", "armor")


@cache
def flags_of(*verbs: Verb) -> dict[str, Field]:
    fields = (*(field for verb in verbs for field in verb.options), *fields_of(Common).values())
    return {flag: field for field in fields for flag in field.flags}
