"""Defines the root click command, which runs the terminal commands and prints `ledger --help`.

A game's commands and the queries are parsed without click. They appear here only so that click can
list them and complete them.
"""

from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword
from typing import Any

import click
from click.shell_completion import CompletionItem

from ledger import command_index, games
from ledger.cli import terminal_commands
from ledger.cli.context import Context
from ledger.cli.run_command import run_declared
from ledger.cli.tab_completion import completions
from ledger.core.hints import Terminal
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import listed, shortened
from ledger.kit.catalogue import Verb, normalized
from ledger.kit.game import Game
from ledger.reports.help import summary

# A game's own sections of the help come after this many of the shared ones.
SECTIONS_BEFORE_THE_GAMES = 2


class DeclaredCommand(click.Command):
    """Stands in for the game's commands and queries that start with one word, such as `rest`."""

    def __init__(self, name: str, verbs: Sequence[Verb]) -> None:
        super().__init__(name, short_help=_describe_family(verbs))
        self._first_word = name

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Keep the words as they are, for the line parser."""
        ctx.meta["words"] = [self._first_word, *args]
        return []

    def invoke(self, ctx: click.Context) -> None:
        run_declared(ctx.obj, ctx.meta["words"])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        return completions(ctx.obj, ctx.meta["words"], incomplete)


def _describe_family(verbs: Sequence[Verb]) -> str:
    """Return the line of `ledger --help` for the verbs that start with one word."""
    if len(verbs) == 1:
        return summary(verbs[0].help)
    # A verb with no `fixed_places` has no subcommand word: it is the bare command, like `library`.
    queries_first = sorted(verbs, key=command_index.makes_an_entry)
    sentences = [summary(verb.help) for verb in queries_first if not verb.fixed_places]
    second_words = [word for verb in verbs for word in command_index.second_words(verb)]
    if second_words:
        opening = "Also takes" if sentences else "Takes"
        sentences.append(f"{opening} {listed(second_words, 'or')}.")
    return " ".join(sentences)


class RootGroup(click.Group):
    """Looks commands up on demand, since the campaign's game decides which ones exist."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in help_sections(ctx.obj.game()).values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in terminal_commands.TERMINAL_COMMANDS:
            return load_terminal_command(cmd_name)
        verbs = command_index.family(ctx.obj.game(), cmd_name)
        return DeclaredCommand(cmd_name, verbs) if verbs else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name = normalized(args[0])
        # click sets `resilient_parsing` while it completes a half-typed line.
        if not ctx.resilient_parsing:
            _require_allowed(name, ctx.obj.running_in)
            if self.get_command(ctx, name) is None:
                raise self._unknown_command(ctx, name)
        return super().resolve_command(ctx, [name, *args[1:]])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in help_sections(ctx.obj.game()).items():
            rows = []
            for name in names:
                if command := self.get_command(ctx, name):
                    rows.append((f"{name:10}", command.short_help or summary(command.help or "")))
            with formatter.section(title):
                formatter.write_dl(rows)

    def _unknown_command(self, ctx: click.Context, name: str) -> click.UsageError:
        from ledger.reports.unknown_command import with_a_suggestion

        all_games = map(games.load, games.GAMES)
        titles = [game.title for game in all_games if game.catalogue.family(name)]
        if titles:
            # If there is no campaign, this raises a refusal that says so, which is more useful.
            playing = ctx.obj.campaign().game.title
            cause = f"`{name}` is a command of {listed(titles)}, and this campaign plays {playing}."
        else:
            cause = f"No such command {shortened(name)!r}."
            cause = with_a_suggestion(cause, name, self.list_commands(ctx))
        return click.UsageError(cause, ctx)


def _require_allowed(name: str, within: str) -> None:
    """Refuse a command that cannot be a line of a script, or of the shell."""
    if name not in terminal_commands.NOT_ALLOWED_IN.get(within, ()):
        return
    advice = ["Run it in a terminal, as a command of its own."]
    if name == "new":
        advice.append(Terminal("A script may start with `new`."))
    raise Refusal(f"{within} cannot run `{name}`.", *advice)


def load_terminal_command(name: str) -> click.Command:
    """Import the one module that declares this command, and return the command."""
    module_name = f"{name}_" if iskeyword(name) else name
    module = import_module(f"ledger.cli.commands.{module_name}")
    commands = (value for value in vars(module).values() if isinstance(value, click.Command))
    return next(command for command in commands if command.name == name)


def help_sections(game: Game[Any]) -> dict[str, list[str]]:
    """Return the first word of every command, under the titles and in the order of the help."""
    shared = {title: list(names) for title, names in terminal_commands.SECTIONS.items()}
    games_own: dict[str, list[str]] = {}
    for name, verbs in command_index.families(game).items():
        title = verbs[0].usage.section
        if title in shared:
            shared[title].append(name)
        else:
            games_own.setdefault(f"{game.title}: {title}", []).append(name)
    for names in shared.values():
        names.sort(key=command_index.help_order)
    opening = dict(list(shared.items())[:SECTIONS_BEFORE_THE_GAMES])
    return opening | games_own | shared


def dispatch(app: Context, words: Sequence[str]) -> None:
    """Run a line through click, and turn click's exceptions into the ledger's own."""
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
    """Convert click's error to a refusal, with an example of the command as its hint."""
    ctx = error.ctx
    hint = f"{ctx.command_path if ctx else 'ledger'} --help"
    examples = getattr(ctx.command, "examples", ()) if ctx else ()
    if examples:
        hint = f"For example: ledger {examples[0]}. See {hint}"
    return BadUsage(error.format_message(), Terminal(hint))


def _choose_campaign(ctx: click.Context, param: click.Parameter, location: str | None) -> None:
    if location:
        ctx.obj.choose(location)


@click.group(
    "ledger",
    cls=RootGroup,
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
    callback=_choose_campaign,
    help="A campaign's file or postgresql:// URL. The default is LEDGER_CAMPAIGN, "
    "or else the campaign in this folder.",
)
@click.version_option(package_name="campaign-ledger", prog_name="Campaign Ledger")
def root() -> None:
    """The record of a tabletop campaign that the whole table can trust.

    Names match in any letter case, or by their first letters. Every command has --help with an
    example, and `ledger undo` takes back a mistake.
    """
