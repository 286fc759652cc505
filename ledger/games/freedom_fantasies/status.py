"""Builds the Freedom Fantasies status display, which `status` and the web page both show."""

from collections.abc import Iterator

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.offers import gm_offers
from ledger.games.freedom_fantasies.party import CharacterFacts, Party
from ledger.games.freedom_fantasies.rules.short_rest import (
    awaits_first_choice,
    undecided_characters,
)
from ledger.games.freedom_fantasies.state import MAX_MOMENTUM, MAX_STRESS, Table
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
        owed=tuple(_waiting_for(table)),
        for_gm=gm_offers,
    )


def _waiting_for(table: Table) -> Iterator[Owed]:
    """Yield what play is waiting for: a rest's end, or the choices after an interrupted one."""
    undecided = undecided_characters(table)
    if table.rest:
        if table.rest == "short" and awaits_first_choice(table):
            finish = Suggest(commands.FinishRest, resting=[*undecided, "all", "nobody"])
        else:
            finish = Suggest(commands.FinishRest)
        yield Owed("Finish or interrupt the rest", (finish,))
    elif table.roused and undecided:
        take = Suggest(commands.TakeBenefit, who=undecided[0] if len(undecided) == 1 else undecided)
        yield Owed("Before the conflict, there is time for a short rest's benefit", (take,))


@cached_by_identity(size=128)
def _card(character: CharacterFacts) -> Card:
    abilities = ", ".join(f"{name} {bonus:+}" for name, bonus in character.abilities.items())
    readings = (
        Reading("Damage", character.damage, character.hp, harmful=True, chart=True),
        Reading("Stress", character.stress, MAX_STRESS, harmful=True, chart=True),
        _resource_reading("Stamina", character.stamina),
        _resource_reading("Mana", character.mana),
        _resource_reading("Will", character.will),
        _resource_reading("Favors", character.favors),
        Reading("Momentum", character.momentum, MAX_MOMENTUM, chart=True),
        Reading(
            "Short rest",
            "ready" if character.short_rest_ready else "used",
            glance=not character.short_rest_ready,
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


def _resource_reading(label: str, resource: parties.Resource) -> Reading:
    return Reading(label, resource.value, resource.max, glance=resource.max > 0)
