"""Finds a command by name, loading only that one, and lists them all by task."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from itertools import takewhile
from typing import Any

import click

from ledger import games
from ledger.cli.context import Context
from ledger.cli.verb_command import VerbCommand
from ledger.cli.verbs import Verb
from ledger.core.refusals import Refusal
from ledger.core.text import listed, shortened

# The commands that are not verbs, by the module that holds each.
MODULES = {
    "start": ("new", "settings"),
    "play": ("play", "demo"),
    "table": ("status", "log"),
    "story": ("replay", "diff", "why"),
    "audit": ("audit", "disputes"),
    "rulings": ("rewind", "strike", "correct", "reveal"),
    "proof": ("verify", "receipt"),
    "luck": ("stats",),
    "copies": ("export", "backup", "recover", "campaigns"),
    "imports": ("import",),
    "shell": ("shell",),
    "serve": ("serve",),
}
HOME = {name: module for module, names in MODULES.items() for name in names}
BEFORE_THE_GAME = {
    "Start": ("new", "demo", "settings", "play"),
    "At the table": ("status", "shell", "serve", "session", "note", "dice", "countdown"),
}
AFTER_THE_GAME = {
    "Look back, and take back": ("log", "replay", "diff", "undo", "redo", "rewind"),
    "Settle a dispute": (
        "audit",
        "why",
        "dispute",
        "disputes",
        "uphold",
        "strike",
        "correct",
        "stats",
    ),
    "Proof and secrets": ("verify", "receipt", "cut", "reseal", "reveal"),
    "In and out": ("import", "export", "backup", "recover", "campaigns"),
}
HELP = frozenset(("--help", "-h"))
SCRIPT, SHELL, PAGE = "a script", "the shell", "the page"
BARRED = {
    SCRIPT: ("new", "demo", "play", "shell", "serve", "recover"),
    SHELL: ("new", "demo", "shell"),
    # These reach the host's files or never return, so a link does not give them.
    PAGE: ("new", "demo", "play", "shell", "serve", "verify", *AFTER_THE_GAME["In and out"]),
}
SHARED_GROUPS = {
    "session": "Start or end a session.",
    "countdown": "Add, tick, set, pause, resume or remove a countdown.",
}


def game_cli(game: str) -> Any:
    """A game's `cli` module: `SECTIONS` of verbs by task, and a line of help for its `GROUPS`."""
    return import_module(f"{games.GAMES[game]}.cli")


@cache
def verbs(game: str) -> dict[str, Verb]:
    from ledger.cli.shared_verbs import VERBS

    own = (verb for section in game_cli(game).SECTIONS.values() for verb in section)
    return {verb.name: verb for verb in (*VERBS, *own)}


@cache
def verb_command(game: str, name: str) -> VerbCommand:
    return VerbCommand(verbs(game)[name])


def find_verb(game: str, words: Sequence[str]) -> tuple[VerbCommand, list[str]] | None:
    """The verb that these words start with, and the words after it."""
    for count in (1, 2):
        if (name := " ".join(words[:count]).lower()) in verbs(game):
            return verb_command(game, name), list(words[count:])
    return None


class VerbGroup(click.Group):
    def __init__(self, game: str, name: str, help: str) -> None:
        super().__init__(name, help=help)
        self._game = game

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name.split()[1] for name in verbs(self._game) if name.startswith(f"{self.name} ")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = f"{self.name} {cmd_name}"
        return verb_command(self._game, name) if name in verbs(self._game) else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        found = _completed(args[0], self.list_commands(ctx))
        if found is None and not ctx.resilient_parsing:
            choices = listed(self.list_commands(ctx), "or")
            raise click.UsageError(f"{self.name} takes {choices}, not {shortened(args[0])!r}.", ctx)
        return super().resolve_command(ctx, [found or args[0], *args[1:]])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            for name in self.list_commands(ctx):
                example = verbs(self._game)[f"{self.name} {name}"].example.partition("\n")[0]
                formatter.write(f"  ledger {example}\n")


class Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in sections(ctx.obj.game_name()).values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in HOME:
            module = import_module(f"ledger.cli.commands.{HOME[cmd_name]}")
            commands = (each for each in vars(module).values() if isinstance(each, click.Command))
            return next(each for each in commands if each.name == cmd_name)
        game = ctx.obj.game_name()
        if cmd_name in verbs(game):
            return verb_command(game, cmd_name)
        help = (SHARED_GROUPS | game_cli(game).GROUPS).get(cmd_name)
        return VerbGroup(game, cmd_name, help) if help else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0].lower() in BARRED.get(ctx.obj.within, ()) and not ctx.resilient_parsing:
            raise Refusal(
                f"{ctx.obj.within} cannot run `{args[0].lower()}`.",
                "Run it in a terminal, as a command of its own."
                + (" A script may start with `new`." if args[0].lower() == "new" else ""),
            )
        if args[0].lower() == "help" and not ctx.resilient_parsing:
            if len(args) == 1 or args[1].startswith("-"):
                click.echo(ctx.get_help())
                ctx.exit()
            # Only the command's name: an option could take --help as its value, and run.
            args = [*takewhile(lambda word: not word.startswith("-"), args[1:3]), "--help"]
        name = args[0].lower().replace("armour", "armor")
        if self.get_command(ctx, name) is None and not ctx.resilient_parsing:
            raise self._unknown(ctx, name)
        return super().resolve_command(ctx, [name, *args[1:]])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in sections(ctx.obj.game_name()).items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{name:10}", _first_sentence(c.help or "")) for name, c in commands if c]
                )

    def _unknown(self, ctx: click.Context, name: str) -> click.UsageError:
        from difflib import get_close_matches

        app: Context = ctx.obj
        owners = [
            games.load(game).title
            for game in games.GAMES
            if any(name in n for n in sections(game).values())
        ]
        if owners:
            # With no campaign open, that is the thing to mend.
            playing = app.campaign().game.title
            return click.UsageError(
                f"`{name}` is a command of {listed(owners)}, and this campaign plays {playing}.",
                ctx,
            )
        close = get_close_matches(name, self.list_commands(ctx), 2)
        return click.UsageError(
            f"No such command {shortened(name)!r}."
            + (f" Did you mean {listed(close, 'or')}?" if close else ""),
            ctx,
        )


def sections(game: str) -> Mapping[str, Sequence[str]]:
    shared = {name for names in (BEFORE_THE_GAME | AFTER_THE_GAME).values() for name in names}
    own = {
        f"{games.load(game).title}: {title}": [
            name
            for name in dict.fromkeys(verb.name.split()[0] for verb in section)
            if name not in shared
        ]
        for title, section in game_cli(game).SECTIONS.items()
    }
    return {**BEFORE_THE_GAME, **own, **AFTER_THE_GAME}


def _first_sentence(help: str) -> str:
    return " ".join(help.partition("\n\n")[0].split()).partition(". ")[0].removesuffix(".") + "."


def _completed(typed: str, names: Iterable[str]) -> str | None:
    found = [name for name in names if name.startswith(typed.lower())]
    return found[0] if len(found) == 1 else None


def _choose_campaign(ctx: click.Context, param: click.Parameter, location: str | None) -> None:
    app: Context = ctx.obj
    if location and location != app.chosen:
        if app.opened:
            raise click.UsageError(
                f"{app.within} stays with one campaign, so -c has no place here."
            )
        app.chosen = location


@click.group(
    "ledger",
    cls=Root,
    context_settings={
        "help_option_names": sorted(HELP),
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
    help="A file or a postgresql:// URL. Else LEDGER_CAMPAIGN, else the only .ledger file here.",
)
@click.version_option(package_name="campaign-ledger", prog_name="Campaign Ledger")
def root() -> None:
    """The record of a tabletop campaign that the whole table can trust.

    Names match in any letter case, or by their first letters. Every command has --help with an
    example, and a slip is one `ledger undo` away.
    """
