"""What the table is told when a command is accepted."""

from typing import Any, TypeVar

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.campaign import Campaign, Done, Refusal
from ledger.core.commands import Bookkeeping
from ledger.core.entry import Step
from ledger.core.vocabulary import Value, tag_of
from ledger.engine.play_path import PlayPath
from ledger.mechanics.panel import Owed
from projections.changes import Change, changes, counts_only
from projections.published import Published, published
from projections.telling import Told, tell

S = TypeVar("S", bound=Step)


RECUT = Owed(
    "This campaign was copied or moved, so its dice were sealed afresh. Ask a player for a new cut",
    'ledger cut "any few words" --by NAME',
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
    published: tuple[Published, ...] = ()
    withdrawn: tuple[int, ...] = ()  # their words have left the players' screens, but not the log

    @property
    def facts(self) -> dict[str, Any]:
        """What `--json` prints."""
        facts: dict[str, Any] = to_builtins(self.told)
        return facts | {
            "text": self.told.text,
            **self.details,
            "changes": to_builtins(self.changes),
            "revised": to_builtins(self.revised),
            "decided_again": self.same_words,
            "owed": to_builtins(self.owed),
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
    reader, game, entry = campaign.reader, campaign.game, done.entry

    def shown(step: S) -> S:
        return campaign.withdrawn().step(step) if campaign.players and not done.dry_run else step

    if done.unrolled:
        headline = f"The ledger would draw {done.unrolled}. A dry run never shows what is sealed."
        return Answer(Told(entry.n, tag_of(entry.full_command), headline), dry_run=True)
    moved = changes(game, done.before, done.after)
    bookkeeping = isinstance(entry.command, Bookkeeping)
    owed_before = () if entry.n == 1 else game.panel(done.before).owed
    revised, same_words = [], []
    was = PlayPath(reader.journal, reader.journal.entry(entry.base or 1))
    for step in entry.revised:
        first = reader.journal.entry(step.n)
        told = replace(tell(reader, first, shown(step)), note="")
        if step is entry.revised[0] or told.text != tell(reader, first, was.version(first)).text:
            revised.append(told)
        else:
            same_words.append(step.n)
    resealed = entry.draw and entry.position.seal == entry.n and not done.rehearsed
    # A reroll's answer is that of the roll as it now stands.
    result = entry.revised[0] if entry.revised else entry
    return Answer(
        tell(reader, shown(entry), quote=True),
        tuple(moved if bookkeeping else counts_only(moved)),
        tuple(revised),
        tuple(same_words),
        (
            *(owed for owed in game.panel(done.after).owed if owed not in owed_before),
            *([RECUT] if resealed else []),
        ),
        done.dry_run,
        done.repeated,
        details(shown(result)),
        tuple(published(reader, entry)) if entry.disclosed else (),
        tuple(campaign.withdrawn(entry).by(entry))
        if entry.rank and not (done.dry_run or campaign.players)
        else (),
    )


def details(step: Step) -> dict[str, Any]:
    """A step's dice and events as JSON, with its result's own keys such as `total`."""
    facts: dict[str, Any] = {}
    for event in step.full_events:
        facts |= event.facts()
    dice = [
        {field: getattr(die, field) for field in die.__struct_fields__} for die in step.full_dice
    ]
    return facts | {"dice": dice, "events": to_builtins(step.full_events)}
