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
    everyday={
        "roll": "trait vs experience adv dis mod reaction use dice who",
        "attack": "target=who with experience adv dis mod use damage dice",
        "use": "feature target=vs way on pay form trait experience adv dis dice who",
        "mark": "track amount who",
        "clear": "track amount who",
        "gain": "resource amount who",
        "spend": "resource amount who",
        "gm attack": "by* target=who adv dis experience fear dice",
        "gm damage": "target=who amount type direct by dice",
        "gm use": "who* feature announce* target=vs way wait dice",
        "gm spotlight": "who",
        "gm react": "who vs adv dis dice",
        "gm foe add": "name count hp stress thresholds difficulty attack damage",
        "gm foe remove": "who",
        "gm foe clear": "",
        "gm encounter start": "encounter",
        "gm encounter list": "",
        "gm scene start": "name",
        "gm scene end": "",
        "gm effect add": "who* name until",
        "gm effect end": "who* effect",
        "gm rest short": "",
        "gm rest long": "",
        "gm rest finish": "",
    },
)
