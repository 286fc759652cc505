"""Declares the game to the ledger."""

from ledger import kit
from ledger.games.other import keeping, offers, rolls, setup, sheets, status, things, tracks
from ledger.games.other.state import Table


def _sheet_keys(table: Table, command: kit.Command) -> kit.Labels:
    is_foe = isinstance(command, sheets.AddFoe) or getattr(command, "who", "") in table.foes
    limited = [name for name, track in table.kept(setup.Track).items() if not track.is_count]
    keys = table.keys("adversaries" if is_foe else "characters")
    return kit.Labels({key: f"{key} limit" if key in limited else key for key in keys})


SHARED = (kit.presence, kit.equipment, kit.rests)
GAME = kit.Game(
    name="other",
    title="Custom",
    notice="The ledger knows none of its rules, and keeps only what the table names.",
    table=Table,
    modules=(*SHARED, sheets, rolls, tracks, things, setup, keeping, status),
    names={
        "character or adversary": lambda table, _: [*table.characters, *table.foes],
        "adversary": lambda table, _: table.foes,
        "track": lambda table, _: table.kept(setup.Track),
        "track or number": _sheet_keys,
        "rest": lambda table, _: table.kept(setup.Rests),
        "rest or none": lambda table, _: [*table.kept(setup.Rests), setup.NONE],
        "saved roll": lambda table, command: table.rolls(command.who or ""),
        "part of the set-up": lambda table, command: table.parts(command.who),
        "condition": lambda table, command: table.holder(command.who).conditions,
        "item": kit.on_sheet(lambda character: character.equipment),
        "value": tracks.dials,
    },
    party=status.Party,
    panel=status.panel,
    offers=offers.for_character,
    setups="ledger.games.other.setups",
    everyday={
        "roll": "roll=what vs mod adv dis dice who",
        **dict.fromkeys(("gain", "lose"), "track amount dice who"),
        "use": "track amount who",
        "gm rest start": "rest",
        "gm rest finish": "",
    },
)
