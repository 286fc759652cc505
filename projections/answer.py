"""Works out the answer to a command that was accepted.

The answer has the entry in words, the values that it changed, and what play is now waiting for.
Every command that makes an entry imports this module, so what only a correction, a reveal or a
request needs is imported where it is used.

A step is an entry of play, such as a roll. A correction changes an earlier step, and the rules then
decide the later steps again. A `Told` is an entry in words, and an `Owed` is something that play is
waiting for, such as a death move.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from ledger.campaign import Campaign, Done, History, Refusal
from ledger.core.commands import Bookkeeping, Cut, Request
from ledger.core.entry import Entry, Step
from ledger.core.hints import Suggest
from ledger.core.vocabulary import Value, tag_of
from ledger.kit.outcome import Outcome
from ledger.mechanics.panel import Owed
from projections.changes import Change, changes, counts_only, newly_owed
from projections.narration import Told, tell

if TYPE_CHECKING:
    from projections.correction_preview import Preview
    from projections.revealed import PublishedStep

NEEDS_NEW_CUT = Owed(
    "This campaign was copied or moved, or an older file was put back, so its dice were sealed "
    "afresh. Ask a player for a new cut",
    (Suggest(Cut, who=...),),
)


class Answer(Value):
    """Everything that a front end shows after a command."""

    told: Told  # the new entry, in words
    changes: tuple[Change, ...] = ()
    # For a correction: the step that it corrected, and the later steps that now read differently.
    revised: tuple[Told, ...] = ()
    # For a correction: the later steps that read as before, but have different effects.
    same_words: tuple[int, ...] = ()
    owed: tuple[Owed, ...] = ()  # what play is waiting for because of this entry
    dry_run: bool = False
    repeated: bool = False  # the command's id was used before, so nothing new was written
    details: dict[str, Any] = {}  # see `step_details`
    published: tuple["PublishedStep", ...] = ()  # what a reveal made public
    # The entries whose words the players' screens no longer show. The log still holds them.
    withdrawn: tuple[int, ...] = ()
    reminders: tuple[Owed, ...] = ()  # rules that the GM and players must apply themselves
    preview: "Preview | None" = None  # for the dry run of a correction

    @property
    def facts(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        facts: dict[str, Any] = to_builtins(self.told)
        facts["text"] = self.told.text
        facts |= self.details
        facts["changes"] = to_builtins(self.changes)
        facts["revised"] = to_builtins(self.revised)
        if self.preview:
            facts["decided_again"] = self.preview.unaffected
            facts["would_become"] = to_builtins(self.preview.steps)
        else:
            facts["decided_again"] = self.same_words
        return facts | {
            "owed": [_owed_as_json(owed) for owed in self.owed],
            "reminders": [_owed_as_json(reminder) for reminder in self.reminders],
            "published": to_builtins(self.published),
            "withdrawn": self.withdrawn,
            "dry_run": self.dry_run,
            "repeated": self.repeated,
        }


def answer(campaign: Campaign, done: Done) -> Answer:
    """Return the answer to a command. If `campaign` is a player's view, it has no secrets in it."""
    if campaign.players and not done.public:
        done = _as_players_see_it(campaign, done)
    entry = done.entry
    if done.untold:
        return Answer(Told(entry.n, tag_of(entry.full_command), done.untold), dry_run=True)

    history = campaign.history()
    revised, same_words = _revised_steps(history, entry)
    # The details of a reroll or a correction are those of the step that it changed.
    detailed_step = entry.revised[0] if entry.revised else entry
    shown_entry = entry
    if not done.dry_run:
        shown_entry = history.withdrawn.step(entry)
        detailed_step = history.withdrawn.step(detailed_step)
    outcome = Outcome(entry, done.before, done.after, campaign.library())
    return Answer(
        told=tell(history, shown_entry, quote=True),
        changes=_changes_to_show(history, done),
        revised=revised,
        same_words=same_words,
        owed=tuple(_owed_after(history, done)),
        dry_run=done.dry_run,
        repeated=done.repeated,
        details=step_details(detailed_step),
        published=_published_by(history, entry),
        withdrawn=_withdrawn_by(history, done),
        reminders=tuple(campaign.game.reminders(outcome)),
        preview=_correction_preview(history, done),
    )


def step_details(step: Step) -> dict[str, Any]:
    """Return a step's dice and events as JSON, with the keys that its events add, like `total`."""
    details: dict[str, Any] = {}
    for event in step.full_events:
        details |= event.facts()
    details["dice"] = [asdict(die) for die in step.full_dice]
    details["events"] = to_builtins(step.full_events)
    return details


def _as_players_see_it(campaign: Campaign, done: Done) -> Done:
    """Reload the result of a GM's command through `campaign`, which is a player's view."""
    if done.dry_run:
        raise Refusal(
            "a dry run that the GM made cannot be shown to the players.",
            "Make the dry run from a player's seat instead.",
        )
    return campaign.recall(done.entry.n)._replace(repeated=done.repeated)


def _changes_to_show(history: History, done: Done) -> tuple[Change, ...]:
    all_changes = changes(history.game, done.before, done.after)
    # A step's sentences describe its non-numeric changes. An undo or a correction has no such
    # sentences, so all of its changes are listed.
    if isinstance(done.entry.command, Bookkeeping):
        return tuple(all_changes)
    return tuple(counts_only(all_changes))


def _revised_steps(history: History, correction: Entry) -> tuple[tuple[Told, ...], tuple[int, ...]]:
    """Sort the steps that a correction changed into `Answer.revised` and `Answer.same_words`."""
    revised = []
    same_words = []
    for new_step in correction.revised:
        original = history.entry(new_step.n)
        old_step = history.status_of(new_step.n, history.entry(correction.base)).step or original
        new = tell(history, original, history.withdrawn.step(new_step))
        old = tell(history, original, history.withdrawn.step(old_step))
        is_the_corrected_step = new_step is correction.revised[0]
        if is_the_corrected_step or new.text != old.text:
            # A note is worth repeating only if the correction changed it.
            revised.append(replace(new, note="") if new.note == old.note else new)
        else:
            same_words.append(new_step.n)
    return tuple(revised), tuple(same_words)


def _owed_after(history: History, done: Done) -> Iterator[Owed]:
    """Yield what play is waiting for because of this entry, and what its events suggest doing."""
    entry = done.entry
    if entry.n == 1:
        yield from history.game.panel(done.after).owed
    else:
        yield from newly_owed(history.game, done.before, done.after)

    for event in entry.full_events:
        for suggestion in event.suggests():
            yield Owed(suggestion.why, (suggestion.unexplained(),))

    if isinstance(entry.command, Request) and not history.players and not done.dry_run:
        from projections.requests import open_requests

        for request in open_requests(history, entry):
            if request.entry == entry.n:
                yield request.owed

    started_a_new_seal = entry.draw is not None and entry.position.seal == entry.n
    if started_a_new_seal and not done.rehearsed:
        yield NEEDS_NEW_CUT


def _published_by(history: History, entry: Entry) -> tuple["PublishedStep", ...]:
    if not entry.disclosed:
        return ()
    from projections.revealed import published_steps

    return tuple(published_steps(history, entry))


def _withdrawn_by(history: History, done: Done) -> tuple[int, ...]:
    """Return the entries whose text this command hid from the players. Only the GM gets these."""
    # Only an undo, a redo, a rewind or a correction has a rank.
    if not done.entry.rank or done.dry_run or history.players:
        return ()
    return tuple(history.withdrawn.by(done.entry))


def _correction_preview(history: History, done: Done) -> "Preview | None":
    is_correction = bool(done.entry.revised or done.entry.struck)
    if not (done.dry_run and is_correction):
        return None
    from projections.correction_preview import preview

    return preview(history, done)


def _owed_as_json(owed: Owed) -> dict[str, str]:
    return {"text": owed.text, "command": owed.command}
