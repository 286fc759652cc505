"""The options, types and help that commands have in common."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

import click

from ledger.cli.context import Context
from ledger.core.refusals import Refusal
from ledger.core.text import CONTROL, quoted, shortened
from ledger.kit.slips import as_option, stray_secret
from ledger.mechanics.changes import Change
from ledger.mechanics.names import fold

F = TypeVar("F", bound=Callable[..., Any])
Completer = Callable[[click.Context, click.Parameter, str], list[str]]

JSON_HELP, DRY_RUN_HELP = "Answer in JSON.", "Show what would happen; write nothing."
# A negative number, or text that happens to start with a dash.
NOT_AN_OPTION = re.compile(r"-\d|-[^\s=]*\s")
# "9, 4" or "9 4", but not "9,4 41", which ends in an entry's number.
MORE_FACES = re.compile(r"[\d ]+|[\d, ]+(, [\d,]+| ,[\d,]*)")


def protected(args: list[str]) -> list[str]:
    """With a space before it, a value is not taken for an option. Faces may have spaces between."""
    words: list[str] = []
    for arg in map(as_option, args):
        if words[-1:] == ["--"] and arg.lower() == "secret":
            raise stray_secret("split by a space")
        if words[-2:-1] in (["--dice"], ["-d"]) and MORE_FACES.fullmatch(f"{words[-1]} {arg}"):
            words[-1] += f" {arg}"
        else:
            words.append(f" {arg}" if arg[:1] == "-" and NOT_AN_OPTION.match(arg) else arg)
    return words


def unprotected(word: str) -> str:
    return word[1:] if word.startswith(" -") else word


def require_each_once(ctx: click.Context, given: Sequence[click.Parameter]) -> None:
    """Click would keep the last of an option's values, and drop the others without a word."""
    single = [p for p in given if isinstance(p, click.Option) and not (p.multiple or p.count)]
    if len(set(single)) < len(single):
        twice = next(each for each in single if single.count(each) > 1)
        raise click.UsageError(f"{twice.opts[0]} is given twice, and it counts only once.", ctx)


class Documented(click.Command):
    """A command whose help ends with an example."""

    def __init__(self, *args: Any, example: str, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.example = example

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        valued = (
            name for each in self.params if not getattr(each, "is_flag", True) for name in each.opts
        )
        if ctx.resilient_parsing and args and args[-1] in valued:
            # While an option's value is being completed, the words before it are still needed.
            args = args[:-1]
        if not ctx.resilient_parsing:
            require_each_once(ctx, self.make_parser(ctx).parse_args(protected(args))[2])
        return super().parse_args(ctx, protected(args))

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            for line in self.example.split("\n"):
                formatter.write(f"  ledger {line}\n")


class Whole(click.ParamType[int]):
    """A whole number. An entry may be typed as it is shown: #41."""

    name = "N"

    def __init__(self, least: int | None = None) -> None:
        self._least = least

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = str(value).strip().removeprefix("#").replace("−", "-")
        if not re.fullmatch(r"[+-]?\d{1,15}", text):
            self.fail(f"{shortened(text)!r} is not a whole number of a sensible size.", param, ctx)
        if self._least is not None and int(text) < self._least:
            self.fail(f"{text} is less than {self._least}.", param, ctx)
        return int(text)


class Size(click.ParamType[int | Change]):
    """A number on a sheet. With a sign, it is a change."""

    name = "N"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> int | Change:
        number = NUMBER.convert(value, param, ctx)
        return Change(number) if str(value).strip()[0] in "+-−" else number


class Unsigned(Whole):
    """A value that is set, where a sign would be taken for a change."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if isinstance(SIZE.convert(value, param, ctx), Change):
            self.fail(
                f"this is the value itself, so {str(value).strip()} cannot be a change.", param, ctx
            )
        return super().convert(value, param, ctx)


NUMBER, POSITIVE, SIZE, UNSIGNED = Whole(), Whole(1), Size(), Unsigned()


def command(name: str, example: str) -> Callable[[Callable[..., Any]], click.Command]:
    """A command that is given the app."""
    return lambda function: click.command(name, cls=Documented, example=example)(
        click.pass_obj(function)
    )


as_json = click.option("--json", "as_json", is_flag=True, help=JSON_HELP)
dry_run = click.option("--dry-run", is_flag=True, help=DRY_RUN_HELP)


def reads(function: F) -> F:
    players = click.option("--players", is_flag=True, help="Leave out the GM's secrets.")
    return as_json(players(function))


ENCODING = click.option(
    "--encoding", metavar="NAME", help="The file's encoding, if it is not Unicode, such as cp1252."
)


def writing_options() -> list[click.Parameter]:
    return [
        click.Option(["--note", "-n"], metavar="TEXT", help="Why, or how, for the record."),
        click.Option(["--id"], metavar="TEXT", help="A retry with the same id writes nothing."),
        click.Option(["--dry-run"], is_flag=True, help=DRY_RUN_HELP),
        click.Option(["--json", "as_json"], is_flag=True, help=JSON_HELP),
    ]


def writes(made: click.Command) -> click.Command:
    made.params += writing_options()
    return made


def completing(names: Callable[[Context, click.Context], Collection[str]]) -> Completer:
    """Completes names from the campaign, in a form that needs no quotes where there is one."""

    def complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
        try:
            found = names(ctx.obj, ctx)
        except (Refusal, LookupError):
            return []
        start = fold(typed.lstrip("\"'"))
        return [
            quoted(name.replace(" ", "-"))
            for name in found
            if fold(name).startswith(start) and not CONTROL.search(name)
        ]

    return complete


characters = completing(lambda app, _: app.campaign().state().characters)
