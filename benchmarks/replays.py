"""Sets up a full replay by the ledger, by eventsourcing's stock aggregate, and by bare sqlite3.

Each public function prepares its data, and returns a function that does the work to be timed.
"""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import msgspec
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from ledger.campaign import Campaign


class Party(Aggregate):
    def __init__(self) -> None:
        self.hope: dict[str, int] = {}

    @event("Rolled")
    def roll(self, who: str, hope: int, fear: int) -> None:
        self.hope[who] = min(6, self.hope.get(who, 0) + (hope >= fear))


class Rolled(msgspec.Struct):
    who: str
    hope: int
    fear: int


def _rolls(count: int) -> list[Rolled]:
    return [
        Rolled(f"Character {index % 4}", index % 12 + 1, index * 7 % 12 + 1)
        for index in range(count)
    ]


def stock(folder: Path, count: int) -> Callable[[], object]:
    settings = {
        "PERSISTENCE_MODULE": "eventsourcing.sqlite",
        "SQLITE_DBNAME": str(folder / "stock.db"),
    }
    application = Application(settings)
    party = Party()
    for roll in _rolls(count - 1):
        party.roll(roll.who, roll.hope, roll.fear)
    application.save(party)
    return lambda: application.repository.get(party.id)


def bare(folder: Path, count: int) -> Callable[[], object]:
    database = sqlite3.connect(folder / "bare.db")
    decode = msgspec.json.Decoder(Rolled).decode
    with database:
        database.execute("CREATE TABLE events (state BLOB)")
        database.executemany(
            "INSERT INTO events VALUES (?)",
            [(msgspec.json.encode(roll),) for roll in _rolls(count)],
        )

    def replay() -> object:
        hope: dict[str, int] = {}
        for (state,) in database.execute("SELECT state FROM events ORDER BY rowid"):
            roll = decode(state)
            hope[roll.who] = min(6, hope.get(roll.who, 0) + (roll.hope >= roll.fear))
        return hope

    return replay


def ours(campaign: Path) -> Callable[[], object]:
    copy = Path(shutil.copy(campaign, campaign.with_name("no-snapshots.ledger")))
    with closing(sqlite3.connect(copy)) as database, database:
        database.execute("DELETE FROM stored_events WHERE originator_id LIKE 'snapshots/%'")

    def replay() -> object:
        # A borrowed copy caches no snapshots on disk, so every round starts from entry 1.
        with Campaign.borrow(copy) as opened:
            return opened.state()

    return replay


def verifying(campaign: Path) -> Callable[[], object]:
    def verify() -> object:
        with Campaign.open(campaign) as opened:
            return opened.verify()

    return verify
