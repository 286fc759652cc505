"""`rewind`, `strike`, `correct` and `reveal`."""

from collections.abc import Callable
from typing import Any

import click
from msgspec.structs import replace

from ledger.campaign import Submission
from ledger.cli.context import Context
from ledger.cli.dispatch import find_verb
from ledger.cli.options import NUMBER, UNSIGNED, command, completing, writes
from ledger.cli.verbs import assignments
from ledger.core.commands import Correct, Reveal, Rewind, Ruling, Strike
from ledger.core.refusals import Refusal, RulesChanged
from ledger.core.text import shortened
from ledger.core.vocabulary import Command
from ledger.dice.sources import parse_faces
from ledger.engine.history import History
from ledger.kit.split import split
from ledger.mechanics.names import match
from ledger.mechanics.settings import ChangeSettings


def _write(
    app: Context,
    made: Command,
    note: str | None,
    id: str | None,
    instead: Submission | None = None,
    **how: bool,
) -> None:
    order = Submission(made, note=note or "", id=id or "", instead=instead)
    try:
        app.write(order, **how)
    except RulesChanged as changed:
        question = f"{changed.cause.capitalize()} Go on?"
        if not (isinstance(made, Ruling) and app.is_attended() and click.confirm(question)):
            raise
        app.write(order._replace(command=replace(made, under_new_rules=True)), **how)


def _ruling_options(function: Callable[..., None]) -> Callable[..., None]:
    for decorate in (
        click.option(
            "--yes", "-y", is_flag=True, help="Go on even if a rule has been fixed since."
        ),
        click.option(
            "--forgive", is_flag=True, help="Keep a later cost that can no longer be paid in full."
        ),
        click.option(
            "--drop", type=NUMBER, multiple=True, help="Strike this later entry too. Repeatable."
        ),
    ):
        function = decorate(function)
    return function


@writes
@command("rewind", "rewind 41\nrewind --session 3")
@click.argument("number", metavar="[N]", type=UNSIGNED, required=False)
@click.option("--session", type=NUMBER, help="Return to just after this session started.")
def rewind(app: Context, number: int | None, session: int | None, **common: Any) -> None:
    """Return to the state after an entry. One undo cancels it."""
    if session is not None and number is None:
        number = History(app.campaign()).session(session).first
    elif number is None or session is not None:
        raise click.UsageError("give an entry or a --session, and only one of them.")
    _write(app, Rewind(number), **common)


@writes
@command("strike", "strike 41 --dry-run")
@click.argument("number", metavar="N", type=NUMBER)
@_ruling_options
def strike(
    app: Context, number: int, drop: tuple[int, ...], forgive: bool, yes: bool, **common: Any
) -> None:
    """As if an entry had never happened, with all later play kept."""
    _write(app, Strike(number, drop, forgive, yes), **common)


@writes
@command("correct", 'correct 41 "roll mira agility --mod 2 --vs 14"')
@click.argument("number", metavar="N", type=NUMBER)
@click.argument("words", metavar='"COMMAND"', nargs=-1, required=True)
@click.option("--dice", "-d", metavar="FACES", help="New faces, in place of the entry's own dice.")
@_ruling_options
def correct(
    app: Context,
    number: int,
    words: tuple[str, ...],
    dice: str | None,
    drop: tuple[int, ...],
    forgive: bool,
    yes: bool,
    **common: Any,
) -> None:
    """As if an entry had been another command. Its dice stay, unless new ones are given."""
    typed = list(words) if words[1:] else split(words[0])
    instead = _step(app, typed)
    if dice is not None and instead.dice is not None:
        raise Refusal("the faces were given twice.", "Give them once, in the quotes or after them.")
    if dice is not None:
        instead = instead._replace(dice=parse_faces(dice))
    _write(app, Correct(number, drop, forgive, yes), instead=instead, **common)


def _step(app: Context, words: list[str]) -> Submission:
    if words[:1] == ["settings"]:
        return Submission(ChangeSettings(assignments(words[1:])))
    found = find_verb(app.campaign().game.name, words)
    if found is None:
        raise Refusal(
            f"{shortened(' '.join(words))!r} is not a step of play.",
            'Give the whole command in quotes: ledger correct 41 "damage Mira 6"',
        )
    verb, rest = found
    order, how = verb.parse(rest)
    if how or order.id:
        raise Refusal("--dry-run, --json or --id is inside the quotes.", "Put it after them.")
    return order


def _secret_countdowns(app: Context, ctx: click.Context | None = None) -> dict[str, int]:
    return {
        name: each.secret for name, each in app.campaign().state().countdowns.items() if each.secret
    }


@writes
@command("reveal", "reveal 41\nreveal nightshade")
@click.argument("secret", metavar="N|COUNTDOWN", shell_complete=completing(_secret_countdowns))
@click.option("--with-note", is_flag=True, help="Publish the entry's note as well.")
def reveal(app: Context, secret: str, with_note: bool, **common: Any) -> None:
    """Make a secret entry or countdown public, for good. --dry-run shows what would be."""
    if secret.strip().lstrip("#-").isdecimal():
        number = NUMBER.convert(secret, None, None)
    else:
        countdowns = _secret_countdowns(app)
        number = countdowns[match(secret, countdowns, "secret countdown")]
    _write(app, Reveal(number, with_note=with_note), **common)
