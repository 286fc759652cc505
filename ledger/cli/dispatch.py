"""Finds a tool by name, loading only that one, and lists all commands by task."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click
from click.shell_completion import CompletionItem

from ledger import command_index, games
from ledger.cli import terminal_commands
from ledger.cli.context import Context
from ledger.cli.options import offered
from ledger.cli.run_command import run_declared
from ledger.completion import next_words
from ledger.core.hints import Terminal
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import listed, shortened
from ledger.kit.catalogue import Verb, flags_of, spelling
from ledger.kit.game import Game
from ledger.reports.help import summary


class Family(click.Command):
    """The declared commands that start with one word, for click to list and to complete."""

    def __init__(self, name: str, verbs: Sequence[Verb]) -> None:
        bare = [verb for verb in verbs if not verb.plain]
        choices = listed(
            (word for verb in verbs for word in command_index.second_words(verb)), "or"
        )
        super().__init__(name, help=bare[-1].help if bare else f"Takes {choices}.")
        self._verbs = verbs

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["words"] = args
        return []

    def invoke(self, ctx: click.Context) -> None:
        run_declared(ctx.obj, [self.name or "", *ctx.meta["words"]])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        try:
            if incomplete.startswith("-"):
                common = command_index.common_options(self._verbs[0])
                names = list(flags_of(*self._verbs, common=common))
            else:
                names = next_words(ctx.obj.campaign(), [self.name or "", *ctx.meta["words"]])
        except Refusal:
            return []
        return list(map(CompletionItem, offered(names, incomplete)))


class Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in sections(ctx.obj.game()).values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in terminal_commands.TOOLS:
            return tool(cmd_name)
        verbs = command_index.family(ctx.obj.game(), cmd_name)
        return Family(cmd_name, verbs) if verbs else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, within = spelling(args[0]), ctx.obj.within
        if name in terminal_commands.BARRED.get(within, ()) and not ctx.resilient_parsing:
            raise Refusal(
                f"{within} cannot run `{name}`.",
                "Run it in a terminal, as a command of its own.",
                Terminal("A script may start with `new`." if name == "new" else ""),
            )
        if self.get_command(ctx, name) is None and not ctx.resilient_parsing:
            raise self._unknown(ctx, name)
        return super().resolve_command(ctx, [name, *args[1:]])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in sections(ctx.obj.game()).items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{name:10}", summary(c.help or "")) for name, c in commands if c]
                )

    def _unknown(self, ctx: click.Context, name: str) -> click.UsageError:
        from difflib import get_close_matches

        if owners := [
            game.title for game in map(games.load, games.GAMES) if game.catalogue.family(name)
        ]:
            # With no campaign open, that is the thing to mend.
            playing = ctx.obj.campaign().game.title
            cause = f"`{name}` is a command of {listed(owners)}, and this campaign plays {playing}."
            return click.UsageError(cause, ctx)
        close = get_close_matches(name, self.list_commands(ctx), 2)
        meant = f" Did you mean {listed(close, 'or')}?" if close else ""
        return click.UsageError(f"No such command {shortened(name)!r}.{meant}", ctx)


def tool(name: str) -> click.Command:
    module = import_module(f"ledger.cli.commands.{name}{'_' * (name == 'import')}")
    return next(c for c in vars(module).values() if isinstance(c, click.Command) and c.name == name)


def sections(game: Game[Any]) -> dict[str, list[str]]:
    """The first words of all commands, by heading. The game's own come third."""
    shared = {title: list(names) for title, names in terminal_commands.SECTIONS.items()}
    own: dict[str, list[str]] = {}
    for name, (verb, *_) in command_index.families(game).items():
        if verb.usage.section not in shared:
            own.setdefault(f"{game.title}: {verb.usage.section}", []).append(name)
        else:
            shared[verb.usage.section].append(name)
    return dict(list(shared.items())[:2]) | own | shared


def dispatch(app: Context, words: Sequence[str]) -> None:
    try:
        with root.make_context("ledger", list(words) or ["--help"], obj=app) as ctx:
            root.invoke(ctx)
    except click.exceptions.Exit:
        return
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.UsageError as error:
        raise as_refusal(error) from None


def as_refusal(error: click.UsageError) -> BadUsage:
    ctx = error.ctx
    see = f"{ctx.command_path if ctx else 'ledger'} --help"
    example = getattr(ctx and ctx.command, "examples", None)
    hint = f"For example: ledger {example[0]}. See {see}" if example else see
    return BadUsage(error.format_message(), Terminal(hint))


@click.group(
    "ledger",
    cls=Root,
    context_settings={
        "help_option_names": ["--help", "-h"],
        "token_normalize_func": str.lower,
        "max_content_width": 80,
    },
)
@click.option(
    "--campaign",
    "-c",
    metavar="FILE",
    is_eager=True,
    expose_value=False,
    callback=lambda ctx, _, location: location and ctx.obj.choose(location),
    help="A file or a postgresql:// URL. Else LEDGER_CAMPAIGN, else this folder's campaign.",
)
@click.version_option(package_name="campaign-ledger", prog_name="Campaign Ledger")
def root() -> None:
    """The record of a tabletop campaign that the whole table can trust.

    Names match in any letter case, or by their first letters. Every command has --help with an
    example, and a slip is one `ledger undo` away.
    """
