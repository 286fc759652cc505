"""Everything that a game imports. docs/add-a-game.md builds a whole game from these names.

The classes and functions are the ones that most games need. Each module holds one optional
mechanic or one set of helpers, and is imported in the same way: `from ledger.kit import presence`.

The other files in this package are the ledger's own machinery, which a game does not import.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from ledger.core import commands as ledger_commands
from ledger.core import event_hooks, hooks, limits
from ledger.core.entry import Die, Sides, Step
from ledger.core.hints import Advice, Give, Omit, Suggest, Terminal
from ledger.core.hooks import Counterparts
from ledger.core.identity_cache import cached_by_identity
from ledger.core.refusals import BadUsage, ForTheGM, Refusal, Withheld
from ledger.core.text import counted, listed, quoted, sentence, shortened, signed, whose
from ledger.core.usage import PLAYERS, Ask, Labels, Lookup, Named, Section, Usage, fields_of
from ledger.core.vocabulary import (
    Amount,
    Aside,
    Blow,
    CardRow,
    Colour,
    Command,
    Count,
    Event,
    Matcher,
    Modifier,
    NewName,
    Quiet,
    RollEvent,
    Score,
    Text,
    Value,
    Voice,
    Word,
    tag_of,
)
from ledger.dice import notation
from ledger.dice import sources as dice_sources
from ledger.dice.notation import Notation
from ledger.kit import report
from ledger.kit.command_line import given_fields, line_for
from ledger.kit.game import Game, on_sheet
from ledger.kit.outcome import Outcome
from ledger.kit.query import CampaignView, Query
from ledger.kit.rule_runner import Names
from ledger.mechanics import (
    characters,
    countdown_events,
    countdowns,
    names,
    presence,
    relative_numbers,
    sessions,
    settings,
    sync,
    targets,
    tracks,
)
from ledger.mechanics import panel as panels
from ledger.mechanics import party as parties
from ledger.mechanics import table as tables
from ledger.mechanics import typed_values as parsing
from ledger.mechanics.library import Description, Library, Listing, Shelf, plural_of
from ledger.mechanics.names import (
    CountdownName,
    Who,
    fold,
    match,
    require_distinct,
    require_new,
    same_as,
)
from ledger.mechanics.notes import Hidden
from ledger.mechanics.panel import Card, Offer, Owed, Panel, Reading, Underway
from ledger.mechanics.party import Facts, Party
from ledger.mechanics.relative_numbers import RelativeNumber
from ledger.mechanics.settings import Setting
from ledger.mechanics.table import Member, Slots, Table
from ledger.mechanics.targets import Also, targets_of
from ledger.mechanics.turn import (
    Events,
    Fix,
    Reroll,
    Turn,
    admits,
    after,
    closes,
    confirms,
    decides,
    reminds,
)

# Only some games use these modules, so they are imported on demand to keep start-up short.
_ON_DEMAND = {
    "downtime": "ledger.mechanics.downtime",
    "equipment": "ledger.mechanics.equipment",
    "bands": "ledger.dice.bands",
    "named_numbers": "ledger.dice.named_numbers",
    "playing_cards": "ledger.dice.cards",
    "rests": "ledger.mechanics.rests",
    "list_replacement": "ledger.mechanics.list_replacement",
    "walkthroughs": "ledger.kit.walkthroughs",
    "preparing": "ledger.mechanics.preparing",
}

if TYPE_CHECKING:
    from ledger.dice import bands, named_numbers
    from ledger.dice import cards as playing_cards
    from ledger.kit import walkthroughs
    from ledger.mechanics import downtime, equipment, list_replacement, preparing, rests
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(_ON_DEMAND[name])


__all__ = [  # noqa: RUF022 (grouped by topic)
    # The game and its state
    "Game", "Setting", "Names", "on_sheet", "Table", "Member", "Slots", "Value",
    # Commands
    "Command", "Section", "PLAYERS", "Ask", "Named", "Labels", "Lookup", "Matcher", "Reroll",
    "Counterparts", "Usage", "fields_of", "given_fields", "line_for", "tag_of", "targets_of",
    # Types for a command's fields
    "Who", "Also", "NewName", "CountdownName", "Word", "Text", "Amount", "Count", "Modifier",
    "RelativeNumber", "Notation", "Hidden", "Sides",
    # Queries
    "Query", "CampaignView", "report",
    # Events
    "Event", "Quiet", "Aside", "RollEvent", "Voice", "Blow", "Score", "Colour", "CardRow",
    # Rules
    "decides", "admits", "confirms", "after", "closes", "reminds", "Turn", "Events", "Outcome",
    "Fix", "Step", "Die",
    # Refusals and their hints
    "Refusal", "BadUsage", "ForTheGM", "Withheld", "Advice", "Suggest", "Give", "Omit", "Terminal",
    # The party and its display
    "Party", "Facts", "cached_by_identity", "Panel", "Card", "Reading", "Underway", "Owed", "Offer",
    # The library
    "Library", "Shelf", "Listing", "Description", "plural_of", "preparing",
    # Names and sentences
    "match", "same_as", "fold", "require_new", "require_distinct",
    "counted", "listed", "quoted", "sentence", "shortened", "signed", "whose",
    # Modules of shared mechanics
    "characters", "countdowns", "countdown_events", "downtime", "equipment", "ledger_commands",
    "presence", "rests", "sessions", "settings", "sync", "tracks",
    # Modules of helpers
    "dice_sources", "event_hooks", "hooks", "limits", "names", "notation", "panels", "parsing",
    "parties", "playing_cards", "relative_numbers", "list_replacement", "tables", "targets",
    "bands", "named_numbers", "walkthroughs",
]  # fmt: skip
