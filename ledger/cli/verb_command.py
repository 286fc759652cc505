"""Runs a verb: from typed words to an order, and from a half-typed word to its names."""

import inspect
from collections.abc import Collection
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

import click

from ledger.campaign import Submission
from ledger.cli.context import Context
from ledger.cli.options import (
    Documented,
    completing,
    protected,
    require_each_once,
    unprotected,
    writing_options,
)
from ledger.cli.verbs import Verb
from ledger.core.refusals import Refusal
from ledger.dice.sources import parse_faces
from ledger.mechanics.admission import name_fields
from ledger.mechanics.names import match

SETTINGS: dict[str, Any] = {"token_normalize_func": str.lower}
TYPED = (str, tuple, list, int)


class VerbCommand(Documented):
    def __init__(self, verb: Verb) -> None:
        self.verb = verb
        kinds = {field: kind for field, kind in name_fields(verb.command) if kind} | verb.completes
        params = []
        for make in verb.params:
            param = make()
            if kind := kinds.get(param.name or ""):
                param = make(shell_complete=completing(partial(_names, kind, param.name)))
            params.append(param)
        if verb.rolls:
            help = "The faces of real dice, as in 9,4. Without them the ledger rolls."
            params.append(click.Option(["--dice", "-d"], metavar="FACES", help=help))
        super().__init__(
            verb.name.rpartition(" ")[2],
            params=params + writing_options(),
            help=verb.help or inspect.getdoc(verb.command),
            example=verb.example,
        )

    def invoke(self, ctx: click.Context) -> None:
        values = dict(ctx.params)
        as_json, dry_run = values.pop("as_json"), values.pop("dry_run")
        try:
            order = self.order(values)
        except click.UsageError as error:
            error.ctx = ctx
            raise
        ctx.obj.write(order, as_json=as_json, dry_run=dry_run)

    def parse(self, words: list[str]) -> tuple[Submission, dict[str, bool]]:
        """The order that these words ask for, and any `dry_run` or `as_json` among them."""
        try:
            values = self._given(words)
        except click.UsageError:
            # The whole of click's parsing, for its own account of what is wrong.
            values = dict(self.make_context(f"ledger {self.verb.name}", words, **SETTINGS).params)
        how = {name: True for name in ("as_json", "dry_run") if values.pop(name, False)}
        return self.order(values), how

    def _given(self, words: list[str]) -> dict[str, Any]:
        """Click's parser and types, without its work on each option that a line does not give.

        That work is four fifths of the time that a long script takes.
        """
        ctx, parser, params, required = self._parts
        typed, extra, order = parser.parse_args(protected(words))
        require_each_once(ctx, order)
        given = {
            name: value
            for name, value in typed.items()
            if (value and isinstance(value, TYPED)) or value == ""
        }
        if extra or not required <= given.keys() <= params.keys():
            raise click.UsageError("")
        return {name: params[name].process_value(ctx, value) for name, value in given.items()}

    @cached_property
    def _parts(
        self,
    ) -> tuple[click.Context, Any, dict[str, click.Parameter], set[str]]:
        ctx = click.Context(self, **SETTINGS)
        params = {param.name: param for param in self.params}
        return (
            ctx,
            self.make_parser(ctx),
            params,
            {name for name in params if params[name].required},
        )

    def order(self, values: dict[str, Any]) -> Submission:
        given = {name: value for name, value in values.items() if _was_given(value)}
        note, order_id, faces = given.pop("note", ""), given.pop("id", ""), given.pop("dice", None)
        made = (self.verb.build or self.verb.command)(**given)
        order = made if isinstance(made, Submission) else Submission(made)
        if faces is not None and order.dice is not None:
            raise Refusal("the faces were given twice.", "Give them once, with --dice or without.")
        dice = order.dice if faces is None else parse_faces(faces)
        return Submission(order.command, dice, unprotected(note), id=order_id)


def _was_given(value: object) -> bool:
    """0 and "" were typed. None, False and an empty collection are click's defaults."""
    return value is not False and (bool(value) or value in (0, ""))


def _names(kind: str, field: str, app: Context, ctx: click.Context) -> Collection[str]:
    """The names for a parameter. One that takes several words may list a kind for each place."""
    campaign = app.campaign()
    game, table = campaign.game, campaign.state()
    kinds = kind.split("|")
    typed = ctx.params.get(field)
    at = min(len(typed) if isinstance(typed, tuple) else 0, len(kinds) - 1)
    who = ctx.params.get("who")
    people = game.known(table, "character", None)
    about: Any = SimpleNamespace(
        who=match(who, [*people, *(c.name for c in game.panel(table).foes)], "name")
        if who
        else None
    )
    return [name for each in kinds[at].split(",") for name in game.known(table, each, about)]
