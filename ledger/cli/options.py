"""Provides the decorator that declares a terminal command, and the options that several share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from ledger import games
from ledger.cli.typed_paths import one_matching_path, with_home
from ledger.core.refusals import BadUsage
from ledger.core.text import listed
from ledger.core.usage import fields_of
from ledger.kit.catalogue import Common
from ledger.kit.secret_flag import as_option
from ledger.mechanics.typed_values import whole

F = TypeVar("F", bound=Callable[..., Any])


class TerminalCommand(click.Command):
    """A click command that lists examples in its help, and refuses an option given twice."""

    def __init__(self, *args: Any, examples: tuple[str, ...], **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.examples = examples

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args = [as_option(word) for word in args]
        # click sets `resilient_parsing` while it completes a half-typed line.
        if not ctx.resilient_parsing:
            self._require_no_repeated_option(ctx, args)
        return super().parse_args(ctx, args)

    def _require_no_repeated_option(self, ctx: click.Context, args: list[str]) -> None:
        """Refuse a repeated option, of which click would silently keep only the last value."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option in set(given):
            if given.count(option) > 1 and not option.multiple:
                message = f"{option.opts[0]} is given twice, and it takes only one value."
                raise click.UsageError(message, ctx)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            for example in self.examples:
                formatter.write(f"  ledger {example}\n")


def command(name: str, *examples: str) -> Callable[[Callable[..., Any]], click.Command]:
    """Declare a terminal command. Its function gets the `Context` as its first argument."""
    declare = click.command(name, cls=TerminalCommand, examples=examples)
    return lambda function: declare(click.pass_obj(function))


class WholeNumber(click.ParamType[int]):
    """Parses a number as the game's commands do, so that `#41` is accepted too."""

    name = "N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return whole(str(value))
        except BadUsage as error:
            self.fail(error.cause, param, ctx)


NUMBER = WholeNumber()


class TypedPath(click.Path):
    """A path in which `~` is the home folder. If it is to be read, it may have wildcards."""

    def __init__(self, *, to_read: bool, **settings: Any) -> None:
        super().__init__(**settings)
        self._expand = one_matching_path if to_read else with_home

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        is_completing = ctx is not None and ctx.resilient_parsing
        return super().convert(value if is_completing else self._expand(str(value)), param, ctx)


def _common_option(field_name: str, parameter: str) -> Callable[[F], F]:
    """Return a click option that copies its flags and help from a field of `Common`."""
    field = fields_of(Common)[field_name]
    help = field.ask.help if field.ask else None
    if field.takes_a_value:
        return click.option(*field.flags, parameter, help=help, metavar=field.shape, default="")
    return click.option(*field.flags, parameter, help=help, is_flag=True)


json_option = _common_option("json", "as_json")
dry_run_option = _common_option("dry_run", "dry_run")
note_option = _common_option("note", "note")
id_option = _common_option("id", "id")
players_option = click.option("--players", is_flag=True, help="Leave out the GM's secrets.")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The file's encoding, if it is not Unicode, such as cp1252."
)
game_option = click.option(
    "--game", "-g", default=games.DEFAULT, metavar="GAME", help=f"{listed(games.GAMES, 'or')}."
)
