"""The options, types and help that the tools have in common."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from ledger import games
from ledger.core.refusals import BadUsage
from ledger.core.text import CONTROL, listed, quoted
from ledger.core.usage import fields_of
from ledger.kit.catalogue import Common
from ledger.kit.secret_flag import as_option
from ledger.mechanics.names import fold
from ledger.mechanics.values import whole

F = TypeVar("F", bound=Callable[..., Any])


class Tool(click.Command):
    """A command whose help ends with examples, and which drops no option without a word."""

    def __init__(self, *args: Any, examples: tuple[str, ...], **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.examples = examples

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args = list(map(as_option, args))
        given = [] if ctx.resilient_parsing else self.make_parser(ctx).parse_args(list(args))[2]
        for option in set(given):
            if given.count(option) > 1 and not option.multiple:
                raise click.UsageError(
                    f"{option.opts[0]} is given twice, and it counts only once.", ctx
                )
        return super().parse_args(ctx, args)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write("".join(f"  ledger {line}\n" for line in self.examples))


class Whole(click.ParamType[int]):
    name = "N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return whole(str(value))
        except BadUsage as error:
            self.fail(error.cause, param, ctx)


NUMBER = Whole()


def command(name: str, examples: str) -> Callable[[Callable[..., Any]], click.Command]:
    """A tool, which is given the context."""
    declare = click.command(name, cls=Tool, examples=tuple(examples.split("\n")))
    return lambda function: declare(click.pass_obj(function))


def _common(name: str, parameter: str) -> Callable[[F], F]:
    field = fields_of(Common)[name]
    kind: Any = (
        {"metavar": field.shape, "default": ""} if field.takes_a_value else {"is_flag": True}
    )
    return click.option(*field.flags, parameter, help=field.ask and field.ask.help, **kind)


as_json, dry_run = _common("json", "as_json"), _common("dry_run", "dry_run")
NOTE, ID = _common("note", "note"), _common("id", "id")
ENCODING = click.option(
    "--encoding", metavar="NAME", help="The file's encoding, if it is not Unicode, such as cp1252."
)
GAME = click.option(
    "--game", "-g", default=games.DEFAULT, metavar="GAME", help=f"{listed(games.GAMES, 'or')}."
)


def reads(function: F) -> F:
    players = click.option("--players", is_flag=True, help="Leave out the GM's secrets.")
    return as_json(players(function))


def offered(names: Iterable[str], typed: str) -> list[str]:
    """The names that start as typed, in a form that needs no quotes where there is one."""
    start = fold(typed.lstrip("\"'"))
    fitting = (name for name in names if fold(name).startswith(start) and not CONTROL.search(name))
    return [quoted(name.replace(" ", "-")) for name in fitting]
