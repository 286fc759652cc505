"""Gives one of the catalogue's commands, and says what happened. It needs no click."""

from collections.abc import Sequence

from msgspec.structs import replace

from ledger.campaign import UNEXPLAINED, Done, Submission
from ledger.cli.context import Context
from ledger.cli.render.answers import show_done
from ledger.core.refusals import BadUsage, Fault, Refusal, RulesChanged
from ledger.kit.lines import HelpAsked, Parsed, parse
from ledger.kit.secret_flag import as_option
from ledger.kit.views import View


def give(app: Context, words: Sequence[str]) -> None:
    for view in app.game().views:
        if view.words.split() == [word.lower() for word in words[:2]]:
            return _look(app, view, words[2:])
    try:
        typed = _parsed(app, words)
    except HelpAsked as asked:
        from ledger.cli.help import help_for

        return app.screen.write(help_for(asked.verbs, app.game().views))
    if typed.players and typed.dry_run:
        raise BadUsage("a dry run is not for the players.", "Leave out --players or --dry-run.")
    try:
        done = _submit(app, typed)
    except RulesChanged as changed:
        import click

        if not (app.is_attended() and click.confirm(f"{changed.cause.capitalize()} Go on?")):
            raise
        done = _submit(app, typed._replace(command=replace(typed.command, under_new_rules=True)))
    app.did(f"#{done.entry.n} is recorded", typed.dry_run)
    if not app.quiet or typed.dry_run or typed.json:
        show_done(app.screen, app.campaign(typed.players), done, as_json=typed.json)
    return None


def _parsed(app: Context, words: Sequence[str]) -> Parsed:
    try:
        return parse(app.game().catalogue, words, app)
    except (BadUsage, Fault):
        raise
    except Refusal:
        if "--players" not in (as_option(word).lower() for word in words):
            raise
    # A name was looked up in the GM's view, so the refusal could quote a secret.
    raise Refusal(*UNEXPLAINED)


def _submit(app: Context, typed: Parsed) -> Done:
    submission = Submission.of(typed)._replace(by=app.by, id=typed.id or app.retry_id)
    return app.campaign().submit(submission, dry_run=typed.dry_run, overheard=typed.players)


def _look(app: Context, view: View, options: Sequence[str]) -> None:
    if {"--help", "-h"} & set(options):
        return app.screen.say(f"Usage: ledger {view.words} [--json]. {view.help}")
    if set(options) - {"--json", "--players"}:
        raise BadUsage(f"{view.words} takes only --json and --players.", view.help)
    seen = view.look(app.campaign("--players" in options).history().table())
    if "--json" in options:
        return app.screen.json(seen.facts)
    for section in seen.sections:
        app.screen.say(section.title, "bold")
        for line in section.lines:
            app.screen.say(line, indent=2)
    return None
