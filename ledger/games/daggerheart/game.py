"""Declares the Daggerheart game: its modules, names, settings, display and library."""

from ledger.games.daggerheart import (
    build_reminders,
    commands,
    reminders,
    status,
    use_reminders,
)
from ledger.games.daggerheart.choices import CHOICES
from ledger.games.daggerheart.events import EVENTS
from ledger.games.daggerheart.party import Party
from ledger.games.daggerheart.rules import (
    RARER_RULES,
    RULES,
)
from ledger.games.daggerheart.shelves import SHELVES
from ledger.games.daggerheart.state import Table
from ledger.kit import Game, Setting, presence, settings

GAME = Game(
    name="daggerheart",
    title="Daggerheart",
    table=Table,
    modules=(
        commands,
        presence,
        *EVENTS,
        *RULES,
        reminders,
        use_reminders,
        build_reminders,
    ),
    on_demand=RARER_RULES,
    queries="ledger.games.daggerheart.queries",
    names=CHOICES,
    settings=(
        Setting(
            "massive-damage",
            False,
            settings.yes_or_no,
            "Damage of twice the Severe threshold marks 4 HP.",
        ),
    ),
    party=Party,
    panel=status.panel,
    offers=status.offers_for_character,
    shelves=SHELVES,
    importers="ledger.games.daggerheart.importers",
    walkthroughs="ledger.games.daggerheart.walkthroughs",
    preparing="ledger.games.daggerheart.preparing",
)
