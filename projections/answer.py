"""What the table is told when a command is accepted."""

from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.campaign import Campaign, Done, Refusal
from ledger.core.commands import Bookkeeping, Cut
from ledger.core.entry import Step
from ledger.core.hints import Suggest
from ledger.core.vocabulary import Value, tag_of
from ledger.kit.outcome import Outcome
from ledger.mechanics.panel import Owed
from projections.changes import Change, changes, counts_only
from projections.correction_preview import Preview, preview
from projections.narration import Told, tell
from projections.requests import open_requests
from projections.revealed import PublishedStep, published_steps

RECUT = Owed(
    "This campaign was copied or moved, or an older file was put back, so its dice were sealed "
    "afresh. Ask a player for a new cut",
    (Suggest(Cut, who=...),),
)


class Answer(Value):
    told: Told
    changes: tuple[Change, ...] = ()
    revised: tuple[Told, ...] = ()  # the steps that a correction made come out differently
    same_words: tuple[int, ...] = ()  # those that read as before, and only their effects differ
    owed: tuple[Owed, ...] = ()
    dry_run: bool = False
    repeated: bool = False
    details: dict[str, Any] = {}
    published: tuple[PublishedStep, ...] = ()
    withdrawn: tuple[int, ...] = ()  # their words have left the players' screens, but not the log
    reminders: tuple[Owed, ...] = ()  # what the ledger leaves to the table
    preview: Preview | None = None  # for a correction's dry run

    @property
    def facts(self) -> dict[str, Any]:
        """What `--json` prints."""
        facts: dict[str, Any] = to_builtins(self.told)
        return facts | {
            "text": self.told.text,
            **self.details,
            "changes": to_builtins(self.changes),
            "revised": to_builtins(self.revised),
            "decided_again": self.preview.unaffected if self.preview else self.same_words,
            **({"would_become": to_builtins(self.preview.steps)} if self.preview else {}),
            "owed": [{"text": owed.text, "command": owed.command} for owed in self.owed],
            "reminders": [{"text": each.text, "command": each.command} for each in self.reminders],
            "published": to_builtins(self.published),
            "withdrawn": self.withdrawn,
            "dry_run": self.dry_run,
            "repeated": self.repeated,
        }


def answer(campaign: Campaign, done: Done) -> Answer:
    if campaign.players and not done.public:
        if done.dry_run:
            raise Refusal("the GM's dry run is not for the players.", "Try it in their own view.")
        done = campaign.recall(done.entry.n)._replace(repeated=done.repeated)
    history, game, entry = campaign.history(), campaign.game, done.entry
    if done.untold:
        return Answer(Told(entry.n, tag_of(entry.full_command), done.untold), dry_run=True)
    moved = changes(game, done.before, done.after)
    revised, same_words = [], []
    for step in entry.revised:
        first, was = history.entry(step.n), history.standing(step.n, history.entry(entry.base)).step
        told = tell(history, first, history.withdrawn.step(step))
        old = tell(history, first, history.withdrawn.step(was or first))
        if step is entry.revised[0] or told.text != old.text:
            revised.append(replace(told, note="") if told.note == old.note else told)
        else:
            same_words.append(step.n)
    owed_before = () if entry.n == 1 else game.panel(done.before).owed
    owed = [each for each in game.panel(done.after).owed if each not in owed_before]
    for event in entry.full_events:
        owed += (Owed(each.why, (each.unexplained(),)) for each in event.suggests())
    if not campaign.players:
        asked = open_requests(history, entry) if not done.dry_run else ()
        owed += (request.owed for request in asked if request.entry == entry.n)
    if entry.draw and entry.position.seal == entry.n and not done.rehearsed:
        owed.append(RECUT)
    kept = not done.dry_run
    # A reroll's answer is that of the roll as it now stands.
    result = entry.revised[0] if entry.revised else entry
    said = Answer(
        tell(history, history.withdrawn.step(entry) if kept else entry, quote=True),
        tuple(moved if isinstance(entry.command, Bookkeeping) else counts_only(moved)),
        tuple(revised),
        tuple(same_words),
        tuple(owed),
        done.dry_run,
        done.repeated,
        step_details(history.withdrawn.step(result) if kept else result),
        tuple(published_steps(history, entry)) if entry.disclosed else (),
        tuple(history.withdrawn.by(entry)) if entry.rank and kept and not campaign.players else (),
        reminders=tuple(
            game.reminders(Outcome(entry, done.before, done.after, campaign.library()))
        ),
    )
    if kept or not (entry.revised or entry.struck):
        return said
    return replace(said, preview=preview(history, done))


def step_details(step: Step) -> dict[str, Any]:
    """A step's dice and events as JSON, with its result's own keys such as `total`."""
    facts: dict[str, Any] = {}
    for event in step.full_events:
        facts |= event.facts()
    dice = [
        {field: getattr(die, field) for field in die.__struct_fields__} for die in step.full_dice
    ]
    return facts | {"dice": dice, "events": to_builtins(step.full_events)}
