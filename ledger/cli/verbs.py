"""Declares a command that makes one entry. A game's `cli.py` is a list of these."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import click

from ledger.campaign import Submission
from ledger.cli.options import (
    NUMBER,
    SIZE,
    UNSIGNED,
    unprotected,
)
from ledger.core.text import shortened
from ledger.core.vocabulary import Command
from ledger.dice.sources import parse_faces
from ledger.mechanics.changes import Change
from ledger.mechanics.tracks import Holding

# Makes a click parameter when its command is used, so that the others cost nothing.
Param = Callable[..., click.Parameter]
Build = Callable[..., Command | Submission]


# A game's command line takes these from here, as its one import from above.
__all__ = ["NUMBER", "SIZE", "UNSIGNED", "Submission"]


class Verb(NamedTuple):
    """Parameters are named for the command's fields. With `build`, they are that function's."""

    name: str  # "mark", or "rest finish" within the group "rest"
    command: type[Command]
    example: str
    params: Sequence[Param] = ()
    build: Build | None = None
    rolls: bool = False
    help: str = ""
    completes: dict[str, str] = {}  # the kinds of name that `build`'s own parameters hold


def word(name: str, metavar: str = "", *, required: bool = True, **settings: Any) -> Param:
    shown = metavar or ("NAME" if name == "who" else name.upper())
    return partial(
        click.Argument,
        [name],
        metavar=shown if required else f"[{shown}]",
        required=required,
        **settings,
    )


def amount(name: str = "amount", *, required: bool = False) -> Param:
    return word(name, "N", required=required, type=NUMBER)


def text(name: str, metavar: str = "", *, required: bool = False) -> Param:
    """The rest of the line, with or without quotes."""
    return word(name, metavar, required=required, nargs=-1, callback=_joined)


def option(flags: str, help: str, metavar: str = "TEXT", **settings: Any) -> Param:
    """`flags` is as in "--mod -m". A last word with no dash names the field."""
    return partial(click.Option, flags.split(), help=help, metavar=metavar, **settings)


def flag(flags: str, help: str, **settings: Any) -> Param:
    return partial(click.Option, flags.split(), help=help, is_flag=True, **settings)


def number(flags: str, help: str, **settings: Any) -> Param:
    return option(flags, help, "N", type=NUMBER, **settings)


def size(flags: str, help: str) -> Param:
    return option(flags, help, "N", type=SIZE)


def many(flags: str, help: str, metavar: str = "NAME") -> Param:
    return option(flags, f"{help} Repeatable.", metavar, multiple=True)


def several(flags: str, help: str, metavar: str = "NAME") -> Param:
    """Names that are known already, so that they can also be given with commas between."""

    def parse(ctx: click.Context, param: click.Parameter, typed: Sequence[str]) -> tuple[str, ...]:
        if not all(each.strip(" ,") for each in typed):
            raise click.BadParameter("it names nobody.", ctx, param)
        return tuple(name for each in typed for name in re.split(r",(?! )", each) if name)

    return option(flags, f"{help} Several go as A,B.", metavar, multiple=True, callback=parse)


def with_faces(command: type[Command]) -> Build:
    """Builds a command whose faces may stand alone, as the `FACES` parameter."""
    return lambda faces="", **given: Submission(
        command(**given), parse_faces(faces) if faces else None
    )


def pairs(flags: str, help: str, *, rises: bool = False) -> Param:
    """Repeated NAME=N options, as a dict. With `rises`, NAME=+N is a change."""
    parse = partial(_numbered_pairs, rises)
    return option(flags, f"{help} Repeatable.", "NAME=N", multiple=True, callback=parse)


def numbers(flags: str, help: str, metavar: str, kind: click.ParamType[Any] = UNSIGNED) -> Param:
    """As many numbers as `metavar` has parts, as in MAJOR/SEVERE."""

    def parse(
        ctx: click.Context, param: click.Parameter, typed: str | None
    ) -> tuple[Any, ...] | None:
        if typed is None:
            return None
        parts = re.split(r"\s*[/,|]\s*|(?<=\d)(?:-|\s+-\s+)(?=\d)|\s+", typed.strip())
        if len(parts) != metavar.count("/") + 1 or not all(
            p.lstrip("+-").isdecimal() for p in parts
        ):
            raise click.BadParameter(
                f"{shortened(typed)!r} is not {metavar}, as whole numbers.", ctx, param
            )
        return tuple(kind.convert(part, param, ctx) for part in parts)

    return option(flags, help, metavar, callback=parse)


def each_of(group: str, command: Any, helps: dict[str, str]) -> list[Verb]:
    """A verb for each value of a command's one field, as in `rest short` and `rest long`."""
    return [
        Verb(
            f"{group} {value}",
            command,
            f"{group} {value}",
            build=partial(command, value),
            help=help,
        )
        for value, help in helps.items()
    ]


def assignments(typed: Sequence[str]) -> dict[str, str]:
    """KEY=VALUE words, however they are spaced."""
    found: dict[str, str] = {}
    for pair in (
        re.sub(r"\0=\0?|=\0(?![^\0]*=)", "=", "\0".join(typed)).split("\0") if typed else ()
    ):
        key, equals, value = pair.rpartition("=")
        if not equals or key.strip() in found:
            raise click.UsageError(f"{shortened(pair)!r} is not a KEY=VALUE of its own.")
        found[key.strip()] = value.strip().rstrip(",")
    return found


def made(command: type[Command], name: str, given: dict[str, Any]) -> Command:
    """One of several commands that share a verb's options, which do not all fit it."""
    for field in given.keys() - command.__struct_fields__:
        raise click.UsageError(f"--{field} does not go with {name}.")
    return command(**given)


def holding(name: str, command: type[Holding], example: str, help: str = "") -> Verb:
    """A verb that takes `[NAME] RESOURCE [N]`. A pool of the table's has no name before it."""

    def build(words: tuple[str, ...]) -> Command:
        numbers = [each for each in words[1:] if re.fullmatch(r"\s*[+-]?\d+", each)]
        names = [words[0], *(each for each in words[1:] if each not in numbers)]
        if len(names) > 2 or len(numbers) > 1:
            raise click.UsageError(f"{shortened(' '.join(words))!r} is not [NAME] RESOURCE [N].")
        count = NUMBER.convert(numbers[0], None, None) if numbers else 1
        return command(names[0] if names[1:] else None, names[-1], count)

    params = (word("words", "[NAME] RESOURCE [N]", nargs=-1),)
    return Verb(
        name,
        command,
        example,
        params,
        build,
        help=help,
        completes={"words": "character,resource|resource"},
    )


def _joined(ctx: click.Context | None, param: click.Parameter, words: Sequence[str]) -> str:
    return " ".join(map(unprotected, words))


def _numbered_pairs(
    rises: bool, ctx: click.Context | None, param: click.Parameter, typed: Sequence[str]
) -> dict[str, int | Change]:
    found: dict[str, int | Change] = {}
    for each in typed:
        pieces = list(
            re.finditer(r"\s*(.+?)\s*(?:[=:]\s*|(?=[+-]\d))([+-]?\d{1,9})\s*(?:,|$)", each)
        )
        if "".join(piece[0] for piece in pieces) != each or not pieces:
            raise click.BadParameter(f"{shortened(each)!r} is not NAME=NUMBER.", ctx, param)
        for name, value in (piece.groups() for piece in pieces):
            if name in found:
                raise click.BadParameter(f"{name} is given twice.", ctx, param)
            found[name] = Change(int(value)) if rises and value[0] == "+" else int(value)
    return found


WHO = word("who")
FACES = text("faces")
PLAYER = option("--player", "Who plays them.", "NAME")
NEW_NAME = option("--name", "A new name.", "NAME")
SECRET = flag("--secret -s", "Keep it from the players until it is revealed.")
NEW_COUNTDOWN = (
    word("name"),
    word("start"),
    option("--kind -k", "What ticks it.", "KIND"),
    flag("--loop", "Return to the start each time it fires."),
    number("--grow", "Change the start by N at each loop."),
    flag("--paused", "Hold it until countdown resume."),
    SECRET,
)
