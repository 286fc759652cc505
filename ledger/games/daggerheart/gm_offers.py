"""Lists the commands that the page and Discord show to the GM as buttons."""

from collections.abc import Iterator
from functools import partial

from ledger import kit
from ledger.games.daggerheart import commands, feature_offers, preparing, roll_offers, sheet_offers
from ledger.games.daggerheart.state import SCENE, Table
from ledger.kit import (
    Offer,
    Suggest,
    panels,
)

# The fields that the GM's forms ask for.
NEW_CHARACTER_FIELDS = (
    "name",
    "calling",
    "level",
    "hp",
    "evasion",
    "armor",
    "thresholds",
)
RARE_CHARACTER_FIELDS = ("subclass", "ancestry", "community", "player", "stress", "proficiency")
NEW_FOE_FIELDS = ("name", "count", "hp", "stress", "difficulty", "thresholds", "attack", "damage")
RARE_FOE_FIELDS = ("called", "role", "type", "minion", "horde", "momentum", "resists", "immune")
RARE_DAMAGE_FIELDS = ("type", "resist", "direct", "reduce", "less", "bonus")


def for_gm(table: Table) -> Iterator[Offer]:
    """Yield what the GM can do now."""
    gain = Offer("Fear", "Gain Fear", Suggest(commands.Gain, resource="fear"))
    spend = Offer("Fear", "Spend Fear", Suggest(commands.Spend, resource="fear"))
    yield from panels.stepping("Fear", gain, spend)
    for hit in table.waiting_hits:
        if hit.by in table.gm_side:
            yield roll_offers.roll_damage(table, hit)
    for name in table.gm_side:
        yield from feature_offers.open_to(table, name)
    yield from _gm_tools(table)
    yield from _rests(table)
    yield from _end_of_fight(table)
    yield from preparing.staged_offers(table)
    yield from _scenes(table)
    yield from sheet_offers.loot_for_gm(table)
    for character in table.party:
        yield _damage(character.name, armor=...)
    for name in table.foes:
        yield from _adversary(table, name)
    for hit in table.waiting_hits:
        drop = Suggest(commands.DropHit, **commands.fields_for_hit(table, hit))
        yield Offer(feature_offers.hit_heading(table, hit), "Drop the hit", drop, "due")


def _gm_tools(table: Table) -> Iterator[Offer]:
    """Yield the buttons that the GM's page always shows, in the place where a player has rolls."""
    sheet = dict.fromkeys(NEW_CHARACTER_FIELDS, ...)
    add_character = Suggest(commands.Add, **sheet, traits=..., experiences=...)
    yield Offer(
        "The party",
        "Add a character",
        add_character,
        "list" if table.party and table.session is not None else "roll",
        labels=sheet_offers.BASE_LABELS,
        more=RARE_CHARACTER_FIELDS,
    )
    add_foes = Suggest(commands.AddFoe, **dict.fromkeys(NEW_FOE_FIELDS, ...))
    # Staging has a page of its own, so that no slip in this form can publish what was for later.
    detail = "They enter the scene now, and the players see their names."
    yield Offer(
        "The scene", "Add adversaries", add_foes, "roll", detail=detail, more=RARE_FOE_FIELDS
    )
    yield Offer("The scene", "Rest", Suggest(commands.BeginRest, length=...), "roll")


def _rests(table: Table) -> Iterator[Offer]:
    for length in ("short", "long"):
        yield Offer("Rests", f"Take a {length} rest", Suggest(commands.BeginRest, length=length))
    if table.rest:
        heading = f"The {table.rest.length} rest"
        unused = sum(table.rest.moves_left_in(table.party).values())
        finish = Offer(heading, "Finish the rest", Suggest(commands.FinishRest), more=("tick",))
        # Ask first, since a player may be choosing a move at this moment.
        detail = f"{kit.counted(unused, 'move')} not taken" if unused else ""
        yield finish.at("due", asks=bool(unused), detail=detail)
        interrupt = Suggest(commands.InterruptRest, reason=...)
        yield Offer(heading, "Interrupt the rest", interrupt, "due")


def _end_of_fight(table: Table) -> Iterator[Offer]:
    if table.foes and not table.undefeated_foes:
        yield Offer("The fight is over", "Clear the scene", Suggest(commands.ClearFoes), "due")
    elif table.foes:
        yield Offer("The scene", "End the fight", Suggest(commands.ClearFoes), "roll", asks=True)


def _scenes(table: Table) -> Iterator[Offer]:
    if table.scene is None:
        start = Suggest(commands.StartScene, name=..., difficulty=...)
        yield Offer("The scene", "Start a scene", start, "roll", more=("tier",))
    yield Offer(
        "The scene", "End the scene", Suggest(commands.EndScene), "roll" if table.scene else "list"
    )
    for offer in feature_offers.to_use(table, SCENE):
        name = table.scene.numbers.tactics.name if table.scene and table.scene.numbers else ""
        about = ("environment", name, offer.suggest.fields["feature"])
        yield offer.at("staged", group=name or "The scene", card="", about=about)
    if table.called:
        yield Offer("Reaction rolls", "Call them off", Suggest(commands.CallOff), "due", asks=True)


def _damage(who: str, **damage_fields: object) -> Offer:
    """Return the button that deals damage to a character or an adversary."""
    damage = panels.offering(who)(
        "In a fight", "Damage", commands.Damage, amount=..., **damage_fields
    )
    return damage.at(
        "card", card=who, required=("amount",), more=(*RARE_DAMAGE_FIELDS, "by", "other", "spill")
    )


def _adversary(table: Table, name: str) -> Iterator[Offer]:
    """Yield the buttons on an adversary's card and sheet."""
    foe = table.foes[name]
    if foe.numbers and not foe.defeated:
        yield from _adversary_in_a_fight(table, name)
        yield from sheet_offers.conditions(name, foe.conditions | foe.numbers.effects)
        yield from feature_offers.to_use(table, name)
    yield panels.offering(name)("The scene", "Remove", commands.RemoveFoe).at("list", card=name)


def _adversary_in_a_fight(table: Table, name: str) -> Iterator[Offer]:
    offer = partial(panels.offering(name), "In a fight")
    targets = list(filter(table.can_be_hit, (*table.characters, *table.companions)))
    options = feature_offers.roll_options(table, name, "attack")
    attack = offer("Attack", commands.Attack, who=targets, by=name, **options)
    labels = {"who": "At whom", "experiences": "Experiences, for 1 Fear each"}
    more = ("fear", "mod", "bonus", "damage", "type", "evasion", "plain")
    yield attack.at("card", card=name, labels=labels, more=more)
    yield _damage(name)
    price = "1 Fear" if table.spotlit else ""
    yield offer("Spotlight", commands.Spotlight).at("card", card=name, detail=price, symbol="✦")
    react = offer("Reaction roll", commands.React, vs=...)
    yield react.at("list", card=name, more=("experiences", "mod", "advantage", "disadvantage"))
    for track in ("hp", "stress"):
        yield from sheet_offers.mark_and_clear(name, track)
