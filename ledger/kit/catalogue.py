"""Lists a game's commands, with their fields and syntax, for every front end.

A *verb* describes how one command is typed. A *place* is one word of its syntax, so a field that
has a place is positional. A *family* is the verbs that share a first word, such as `countdown`.
A *tag* is the name under which a command is stored.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from inspect import cleandoc
from typing import Annotated, Any

from msgspec.structs import replace

from ledger.core.commands import Correct
from ledger.core.usage import (
    COMMAND,
    FACES,
    OTHER_TARGETS,
    Ask,
    Field,
    SyntaxWord,
    Usage,
    fields_of,
    places_of,
)
from ledger.core.vocabulary import Value, tag_of
from ledger.dice.pasted import is_bot_command
from ledger.dice.sources import parse_faces

LONGEST_TITLE = 24

_Note = Annotated[str, Ask("Why, or how, for the record.", "-n", "TEXT")]
_DryRun = Annotated[bool, Ask("Show what would happen; write nothing.")]


class Common(Value):
    """The options that a line may give to any command that makes an entry."""

    note: _Note
    id: Annotated[str, Ask("A retry with the same id writes nothing.", shape="TEXT")]
    dry_run: _DryRun
    json: Annotated[bool, Ask("Answer in JSON.")]
    players: Annotated[bool, Ask("Answer without the GM's secrets, to paste to the group.")]
    help: Annotated[bool, Ask("Show this help.", "-h")]


class CommonInForms(Value):
    """The common options that a form may give too."""

    note: _Note
    dry_run: _DryRun


class _Dice(Value):
    """The extra field of a command that rolls."""

    dice: Annotated[
        str,
        Ask(
            "The faces of real dice, as in 9,4. Without them the ledger rolls.",
            flags="-d",
            shape=FACES,
            label="list of faces",
            read=parse_faces,
        ),
    ]


class _Instead(Value):
    """The extra field of `correct`."""

    instead: Annotated[
        str,
        Ask(
            "The command that it should have been, or only what differs.",
            shape=COMMAND,
            label="command",
        ),
    ]


class Verb:
    """Describes how people give one command. It works for any tagged struct that has a `usage`."""

    def __init__(self, command: Any, usage: Usage) -> None:
        self.command = command
        self.usage = usage
        self.tag = tag_of(command)

    @cached_property
    def fields(self) -> dict[str, Field]:
        """Return every field that people can give, except the common options."""
        structs: list[Any] = [self.command]
        if self.usage.extra:
            structs.append(self.usage.extra)
        if issubclass(self.command, Correct):
            structs.append(_Instead)
        if self.usage.rolls:
            structs.append(_Dice)
        return {
            field.name: field
            for struct in structs
            for field in fields_of(struct).values()
            if field.ask
        }

    @cached_property
    def required(self) -> list[Field]:
        """Return the struct's own fields that have no default."""
        return [field for field in fields_of(self.command).values() if field.ask and field.required]

    @cached_property
    def places(self) -> list[SyntaxWord]:
        """Return the words of the syntax after the first, each with its field if it has one."""
        own = fields_of(self.command)
        extra = {field.shape: field for name, field in self.fields.items() if name not in own}
        return [
            replace(place, field=place.field or extra.get(place.shape))
            for place in places_of(self.command)[1:]
        ]

    @cached_property
    def options(self) -> list[Field]:
        """Return the fields that a line gives by flag.

        These are the fields that have no place in the syntax, and those that declare flags.
        """
        placed = {place.field.name for place in self.places if place.field}
        return [
            field
            for field in self.fields.values()
            if field.name not in placed or (field.ask and field.ask.flags)
        ]

    @cached_property
    def fixed_places(self) -> list[int]:
        """Return the indexes in `places` of the fixed words, such as `finish` in `rest finish`.

        These are subcommand words, which distinguish commands that have the same first word.
        """
        return [
            index
            for index, place in enumerate(self.places)
            if place.shape.islower() and (place.field is None or place.field.choices)
        ]

    @property
    def name(self) -> str:
        """Return the fixed words of the syntax, as in "rest finish"."""
        first, *others = self.usage.syntax.split()
        return " ".join([first, *(others[index].strip("[]") for index in self.fixed_places)])

    @property
    def help(self) -> str:
        return cleandoc(self.command.__doc__ or "")

    @property
    def title(self) -> str:
        """Return a label for a button or a form.

        If the help opens with the game's own name for the command and a colon, that name is used.
        """
        opening, colon, _ = self.help.partition(":")
        if colon and len(opening) <= LONGEST_TITLE and opening.split()[-1].istitle():
            return opening
        return self.name.replace("-", " ").replace("|", " or ").capitalize()

    def takes_several(self, name: str) -> bool:
        """Return whether this field can name several targets, as in `mira,bram`."""
        return OTHER_TARGETS.get(name) in fields_of(self.command)


@cache
def verb_of(command: Any) -> Verb:
    """Return a struct's one `Verb`, so that its cached properties are computed only once."""
    return Verb(command, command.usage)


class Catalogue:
    """A set of commands. A command's fields are inspected only on demand, to keep start-up short.

    `verbs` is tag -> verb. `families` is first word of the syntax -> the verbs that start with it.
    """

    def __init__(self, commands: Iterable[Any]) -> None:
        self.verbs = {tag_of(command): verb_of(command) for command in commands if command.usage}
        self.families: dict[str, list[Verb]] = {}
        for verb in self.verbs.values():
            first_word = verb.usage.syntax.partition(" ")[0]
            self.families.setdefault(first_word, []).append(verb)

    def family(self, word: str) -> Sequence[Verb]:
        """Return the commands that start with this word."""
        if word in self.families:
            return self.families[word]
        return self.families.get("dice" if is_bot_command(word) else normalized(word), ())


def normalized(word: str) -> str:
    """Return a typed command word or flag as the catalogue spells it."""
    return word.lower().replace("armour", "armor")


@cache
def flags_of(*verbs: Verb, common: Any = Common) -> dict[str, Field]:
    """Return flag -> field, for the options of these verbs and the options in `common`."""
    fields = [field for verb in verbs for field in verb.options]
    fields += fields_of(common).values()
    return {flag: field for field in fields for flag in field.flags}
