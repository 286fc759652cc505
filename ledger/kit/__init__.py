"""What a game is written against. docs/add-a-game.md builds a whole one from these names."""

from ledger.core.hints import Give, Omit, Suggest
from ledger.core.refusals import BadUsage, ForTheGM, Refusal
from ledger.core.text import counted, listed, sentence, shortened, signed
from ledger.core.usage import PLAYERS, Ask, Lookup, Named, Section
from ledger.core.vocabulary import (
    Amount,
    Aside,
    Blow,
    Command,
    Count,
    Counterparts,
    Event,
    Modifier,
    NewName,
    Quiet,
    RollEvent,
    Text,
    Value,
    Voice,
    Word,
)
from ledger.dice.notation import Notation
from ledger.kit.game import Game, on_sheet
from ledger.mechanics.names import CountdownName, Who, require_distinct, require_new
from ledger.mechanics.panel import Card, Offer, Owed, Panel, Reading, Underway
from ledger.mechanics.settings import Setting
from ledger.mechanics.table import Member, Table
from ledger.mechanics.turn import Events, Fix, Turn, admits, after, closes, confirms, decides

__all__ = [
    "PLAYERS", "Amount", "Aside", "Ask", "BadUsage", "Blow", "Card", "Command", "Count",
    "CountdownName", "Counterparts", "Event", "Events", "Fix", "ForTheGM", "Game", "Give", "Lookup",
    "Member", "Modifier", "Named", "NewName", "Notation", "Offer", "Omit", "Owed", "Panel", "Quiet",
    "Reading", "Refusal", "RollEvent", "Section", "Setting", "Suggest", "Table", "Text", "Turn",
    "Underway", "Value", "Voice", "Who", "Word", "admits", "after", "closes", "confirms", "counted",
    "decides", "listed", "on_sheet", "require_distinct", "require_new", "sentence", "shortened",
    "signed",
]  # fmt: skip
