"""Builds the Freedom Fantasies panel, its reminders, and the buttons that the page offers."""

from collections.abc import Iterator

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.offers import _for_gm
from ledger.games.freedom_fantasies.party import CharacterFacts, Party
from ledger.games.freedom_fantasies.rules.short_rest import is_unasked, undecided
from ledger.games.freedom_fantasies.state import MOST_MOMENTUM, MOST_STRESS, Table
from ledger.kit import Card, Owed, Panel, Reading, Suggest, cached_by_identity, parties, presence


def panel(table: Table) -> Panel:
    party = Party.of(table)
    return Panel(
        readings=(
            Reading("Supplies", party.supplies, chart=True),
            Reading("Tension", party.tension, chart=True),
        ),
        party=tuple(map(_card, party.characters.values())),
        rests=party.rests,
        owed=tuple(_owed(table)),
        for_gm=_for_gm,
    )


def _owed(table: Table) -> Iterator[Owed]:
    names = undecided(table)
    if table.rest:
        finish = Suggest(commands.FinishRest)
        if table.rest == "short" and is_unasked(table):
            finish = Suggest(commands.FinishRest, resting=["NAMES", "all", "nobody"])
        yield Owed("Finish or interrupt the rest", (finish,))
    elif table.roused and names:
        take = Suggest(commands.TakeBenefit, who=names[0] if len(names) == 1 else names)
        yield Owed("Before the conflict, there is time for a short rest's benefit", (take,))


@cached_by_identity(size=128)
def _card(character: CharacterFacts) -> Card:
    abilities = ", ".join(f"{name} {bonus:+}" for name, bonus in character.abilities.items())
    is_ready = character.short_rest_ready
    readings = (
        Reading("Damage", character.damage, character.hp, harmful=True, chart=True),
        Reading("Stress", character.stress, MOST_STRESS, harmful=True, chart=True),
        _resource("Stamina", character.stamina),
        _resource("Mana", character.mana),
        _resource("Will", character.will),
        _resource("Favors", character.favors),
        Reading("Momentum", character.momentum, MOST_MOMENTUM, chart=True),
        Reading(
            "Short rest",
            "ready" if is_ready else "used",
            glance=not is_ready,
            alias="short rest ready",
        ),
        presence.reading(character),
        Reading("Hit Points", character.hp, glance=False, alias="hp"),
        Reading("Abilities", abilities, glance=False),
        Reading("Player", character.player, glance=False),
    )
    alerts = ("story ended",) if character.state == "ended" else character.alerts
    gone = not character.present
    return Card(str(character.joined), character.name, abilities, alerts, readings, gone)


def _resource(label: str, resource: parties.Resource) -> Reading:
    return Reading(label, resource.value, resource.max, glance=resource.max > 0)
