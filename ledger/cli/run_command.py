"""Runs a game's command, a query or a library change without click, and prints its answer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ledger import command_index
from ledger.campaign import Campaign, Done, Submission
from ledger.cli.context import Context
from ledger.cli.render import draw
from ledger.core.refusals import BadUsage, Fault, Refusal, RulesChanged
from ledger.core.usage import fields_of
from ledger.kit.lines import HelpAsked, Parsed, parse, struct_from_line
from ledger.kit.query import Query
from ledger.kit.secret_flag import as_option
from ledger.mechanics.admission import validated


def run_declared(app: Context, words: Sequence[str]) -> None:
    verb = command_index.find(app.game(), words)
    try:
        if verb is None:
            return _make_an_entry(app, _parsed(app, words))
        struct, options = struct_from_line(
            [verb], words[1:], app, command_index.common_options(verb)
        )
    except HelpAsked as asked:
        return _show_help(app, words, asked)
    if isinstance(struct, Query):
        return ask(app, _validated(struct), **options)
    return _change_the_library(app, struct, **options)


def _show_help(app: Context, words: Sequence[str], asked: HelpAsked) -> None:
    from ledger.reports import help

    is_one_of_a_family = len(asked.verbs) == 1 and asked.verbs[0].fixed_places
    verbs = asked.verbs if is_one_of_a_family else command_index.family(app.game(), words[0])
    # A bare command, like `library`, gets its own group, or its full help could never be shown.
    queries_first = sorted(verbs, key=command_index.makes_an_entry)
    groups = [[verb] for verb in queries_first if not verb.fixed_places]
    if with_second_words := [verb for verb in verbs if verb.fixed_places]:
        groups.append(with_second_words)
    for index, group in enumerate(groups):
        if index > 0:
            app.screen.say()
        common = fields_of(command_index.common_options(group[0]))
        draw(app.screen, help.report(group, common.values()))


def _validated(query: Query) -> Query:
    """Check a query's limits. A value outside them, as in `log --last 0`, is bad usage."""
    try:
        return validated(query, type(query))
    except Refusal as refusal:
        raise BadUsage(refusal.cause, *refusal.advice) from None


def ask(app: Context, query: Query, *, json: bool = False, players: bool = False) -> None:
    campaign = app.campaign(players) if query.needs_a_campaign else app.campaign_if_any()
    with app.progress("Counting") as progress:
        data = query.read_with_progress(campaign, progress)
    if json:
        app.screen.json(query.as_json(data))
    else:
        draw(app.screen, query.report(data))
    query.raise_fault(data)


def _change_the_library(app: Context, change: Any, *, json: bool = False) -> None:
    from ledger.cli.typed_paths import matching_paths
    from ledger.library_changes import AddToLibrary, Caller

    if isinstance(change, AddToLibrary):
        paths = tuple(path for typed in change.paths for path in matching_paths(typed))
        change = replace(change, paths=paths)

    def find_file(typed: str) -> Path:
        return app.path_to_read(Path(typed))

    reply = change.run(app.campaign(), Caller(find_file, lambda what: _confirm_removal(app, what)))
    app.note_committed("The library is updated", change.dry_run)
    if json:
        app.screen.json(reply.json)
    else:
        draw(app.screen, reply.blocks)


def _confirm_removal(app: Context, what: str) -> None:
    """Ask for confirmation at a terminal. Other callers are not asked, but can restore later."""
    import click

    if app.is_attended() and not click.confirm(f"Remove {what} from the library?", err=True):
        raise Refusal("nothing was removed.", "ledger library remove NAME takes out one thing.")


def _make_an_entry(app: Context, typed: Parsed) -> None:
    if typed.players and typed.dry_run:
        raise BadUsage("a dry run is not for the players.", "Leave out --players or --dry-run.")
    try:
        done = _submit(app, typed)
    except RulesChanged as changed:
        import click

        if not (app.is_attended() and click.confirm(f"{changed.cause.capitalize()} Go on?")):
            raise
        done = _submit(app, typed._replace(command=replace(typed.command, under_new_rules=True)))
    app.note_committed(f"#{done.entry.n} is recorded", typed.dry_run)
    if app.quiet and not (typed.dry_run or typed.json):
        return
    # A query never needs this, and loading it takes a few milliseconds.
    from ledger.reports import answer

    campaign = app.campaign(typed.players)
    if typed.json:
        app.screen.json(answer.as_json(campaign, done))
    else:
        draw(app.screen, answer.whole_answer(campaign, done))


def _parsed(app: Context, words: Sequence[str]) -> Parsed:
    try:
        return parse(app.game().catalogue, words, app)
    except (HelpAsked, Fault):
        raise
    except BadUsage:
        if not app.opened and Campaign.list_beside("."):
            # If no campaign is chosen, the line was read as another game's. Say that instead.
            app.location()
        raise
    except Refusal:
        if "--players" not in (as_option(word).lower() for word in words):
            raise
    from ledger.campaign import UNEXPLAINED

    # A name was looked up in the GM's view, so the refusal could quote a secret.
    raise Refusal(*UNEXPLAINED)


def _submit(app: Context, typed: Parsed) -> Done:
    submission = Submission.of(typed)
    if app.by:
        submission = submission._replace(by=app.by)
    return app.campaign().submit(submission, dry_run=typed.dry_run, overheard=typed.players)
