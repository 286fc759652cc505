"""Reports the state: the party for programs, the panel for displays, and the set-up as a script."""

from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from ledger import kit
from ledger.games.other import offers, setup
from ledger.games.other.state import Character, Table
from ledger.kit import Card, Reading, Suggest, parties


class TrackFacts(kit.Facts):
    value: int
    max: int | None
    marked: bool


class Holder(kit.Facts):
    tracks: dict[str, TrackFacts] = {}
    numbers: dict[str, int] = {}
    conditions: tuple[str, ...] = ()
    state: str = "active"  # a character can also be "dead" or "retired"
    away: bool = False
    items: tuple[str, ...] = ()


class Party(kit.Party):
    characters: dict[str, Holder]
    foes: dict[str, Holder]  # for players, these have no tracks and no numbers
    table: Holder
    rest: str | None

    @classmethod
    def of(cls, table: Table) -> Self:
        characters = {who: _facts(table, who) for who in table.characters}
        foes = {who: _facts(table, who) for who in table.foes}
        resting = parties.Rests(parties.Resting(f"rest: {table.rest}") if table.rest else None)
        return cls(characters, foes, _facts(table, ""), table.rest or None, rests=resting)


def _facts(table: Table, who: str) -> Holder:
    holder = table.holder(who)
    if holder.sheet is None:
        return Holder(conditions=holder.conditions)
    tracks = {n: TrackFacts(g.value, g.limit, g.track.marked) for n, g in table.gauges(who).items()}
    facts = Holder(tracks, table.numbers(who), holder.conditions)
    if isinstance(holder, Character):
        return replace(facts, state=holder.state, away=holder.away, items=tuple(holder.equipment))
    return facts


def panel(table: Table) -> kit.Panel:
    party = Party.of(table)
    owed = [kit.Owed("Finish the rest", (Suggest(kit.rests.FinishRest),))] if table.rest else []
    if not (table.setup or table.characters):
        owed.append(kit.Owed("Name what this table keeps", (Suggest(setup.Track, "Add a track"),)))
    return kit.Panel(
        readings=_readings(party.table),
        party=tuple(_card(table, who, facts) for who, facts in party.characters.items()),
        foes=tuple(_card(table, who, facts) for who, facts in party.foes.items()),
        rests=party.rests,
        owed=tuple(owed),
        for_gm=offers.for_gm,
    )


def _readings(facts: Holder) -> tuple[Reading, ...]:
    return (
        *(Reading(n, t.value, t.max, t.marked, chart=bool(t.max)) for n, t in facts.tracks.items()),
        kit.panels.words("Conditions", facts.conditions),
        *(Reading(name, n, group="Numbers", glance=False) for name, n in facts.numbers.items()),
    )


def _card(table: Table, who: str, facts: Holder) -> Card:
    caption = ", ".join(f"{name} {value}" for name, value in facts.numbers.items())
    alerts = table.states(who)
    if not (member := table.characters.get(who)):
        return Card(f"foe {who}", who, caption, alerts, _readings(facts), gone=bool(alerts))
    player = Reading("Player", member.player, glance=False)
    more = (kit.equipment.reading(member.equipment), kit.presence.reading(member), player)
    alerts, is_gone = member.alerts + (alerts if member.living else ()), not member.present
    return Card(str(member.joined), who, caption, alerts, _readings(facts) + more, is_gone)


class ShowSetup(kit.Query, tag="setup"):
    """Print the set-up as a script, to keep, edit or share."""

    usage = setup.SETUP("setup", by=kit.PLAYERS)

    def read(self, campaign: kit.CampaignView) -> dict[str, list[str]]:
        shared = [part for part in campaign.state().setup if not setup.owner_of(part)]
        # A track can name a rest, and a roll a track or a number, that was added after it.
        shared.sort(key=lambda part: setup.Part.__args__.index(type(part)))
        return {"lines": [kit.line_for(part) for part in shared]}

    def report(self, data: dict[str, list[str]]) -> Iterator[kit.report.Block]:
        for line in data["lines"] or ["# Nothing is kept yet."]:
            yield kit.report.Line(line, greppable=True)
