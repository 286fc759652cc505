"""Describes what a GM prepares on the page: encounters, and the uses of the library's listings."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart import advancement, commands
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands.loot import STASH, holder_of
from ledger.games.daggerheart.descriptions import roster
from ledger.games.daggerheart.encounters import Encounter, encounter_called, staged_encounters
from ledger.games.daggerheart.stat_blocks import (
    Armor,
    Environment,
    Loot,
    PrintedCard,
    StatBlock,
    Weapon,
)
from ledger.games.daggerheart.state import StagedFoes, Table
from ledger.kit import Listing, Offer, Suggest, listed, preparing, same_as

Uses = Iterator[preparing.Use]


# Encounters


def staged_offers(table: Table) -> Iterator[Offer]:
    """Yield an offer to start each staged encounter."""
    for encounter in staged_encounters(table):
        points = f"{encounter.battle_points} of {encounter.budget} Battle Points"
        yield Offer(
            "Encounters",
            f"Start {encounter.name}",
            Suggest(commands.StartEncounter, encounter=encounter.name),
            place="staged",
            detail=f"{roster(_by_name(encounter).values())}; {points}",
        )


def _by_name(encounter: Encounter) -> dict[str, StagedFoes]:
    """Return an encounter's groups, with those that have the same name counted as one."""
    groups: dict[str, StagedFoes] = {}
    for group in encounter.staged:
        earlier_count = groups[group.name].count if group.name in groups else 0
        groups[group.name] = replace(group, count=earlier_count + group.count)
    return groups


def _plan(table: Table, name: str) -> preparing.Plan:
    encounter = encounter_called(table, name)
    return preparing.Plan(
        name,
        parts=[_part(encounter, group) for group in _by_name(encounter).values()],
        budget=preparing.Budget(
            "Battle Points", encounter.battle_points, encounter.budget, encounter.budget_terms
        ),
        start=Suggest(commands.StartEncounter, encounter=name),
        rename=Suggest(commands.RenameEncounter, encounter=name, name=...),
        discard=Suggest(commands.RemoveEncounter, encounter=name),
    )


def _part(encounter: Encounter, group: StagedFoes) -> preparing.Part:
    role = group.numbers.tactics.role
    which = {"encounter": encounter.name, "name": group.name}
    return preparing.Part(
        group.name,
        caption=f"{role.title()}, {encounter.price_of(role)}",
        count=group.count,
        recount=Suggest(commands.CountStaged, **which),
        remove=Suggest(commands.RemoveEncounter, **which),
    )


# The uses of a listing


def _uses(table: Table, listing: Listing[Any], encounter: str) -> Uses:
    if listing.kind == "adversary":
        yield from _stage_or_bring_in(table, listing, encounter_called(table, encounter))
    elif listing.kind in USES_BY_KIND:
        yield from USES_BY_KIND[listing.kind](table, listing)


def _stage_or_bring_in(table: Table, listing: Listing[StatBlock], encounter: Encounter) -> Uses:
    name = listing.name
    role = listing.numbers.tactics.role
    count = encounter.minion_group_size if role == "minion" else 1
    if staged := _by_name(encounter).get(name):
        total = staged.count + count
        stage = Suggest(commands.CountStaged, encounter=encounter.name, name=name, count=total)
    else:
        stage = Suggest(commands.AddFoe, name=name, count=count, encounter=encounter.name)
    add = "Add" if count == 1 else f"Add {count}"
    label = f"{add} to {encounter.name}"
    yield preparing.Use("In secret", label, stage, encounter.price_of(role), short=add)
    yield preparing.Use(
        "In the open",
        f"{add} to the scene now",
        Suggest(commands.AddFoe, name=name, count=count),
        warning=f"The players will see {name} arrive at once. Its numbers stay secret.",
    )


def _equip(table: Table, listing: Listing[Weapon] | Listing[Armor]) -> Uses:
    name = listing.name
    for character in _living(table):
        who = character.name
        in_that_place = _equipped_in_place_of(character, listing.numbers)
        if same_as(name, in_that_place):
            yield preparing.Use("Equip", who, None, "equipped", who, short="Equipped")
        elif listing.numbers.tier <= character.tier:
            detail = f"in place of {listed(in_that_place)}" if in_that_place else ""
            equip = Suggest(commands.Equip, who=who, name=name)
            yield preparing.Use("Equip", who, equip, detail, who, short="Equip")
    spare = Suggest(commands.GiveLoot, who=STASH, thing=name)
    yield preparing.Use("Give as loot", "The party's stash", spare)


def _equipped_in_place_of(character: Character, gear: Weapon | Armor) -> list[str]:
    if isinstance(gear, Armor):
        return list(character.worn)
    return [name for name, held in character.weapons.items() if held.secondary == gear.secondary]


def _add_card(table: Table, listing: Listing[PrintedCard]) -> Uses:
    heading = "Add the card to"
    for character in _living(table):
        who = character.name
        if same_as(listing.name, character.cards):
            yield preparing.Use(heading, who, None, "has it", who, short="Held")
        elif advancement.may_take_card(character, listing.numbers):
            detail = "" if character.loadout_room > 0 else "the loadout is full"
            add = Suggest(commands.AddCard, who=who, name=listing.name)
            yield preparing.Use(heading, who, add, detail, who, short="Add")


def _give(table: Table, listing: Listing[Loot]) -> Uses:
    def give(holder: str, label: str, who: str = "", short: str = "") -> preparing.Use:
        count = holder_of(table, holder).counts.get(listing.name)
        suggest = Suggest(commands.GiveLoot, who=holder, thing=listing.name)
        return preparing.Use("Give to", label, suggest, f"has {count}" if count else "", who, short)

    for character in _living(table):
        yield give(character.name, character.name, who=character.name, short="Give")
    yield give(STASH, "The party's stash")


def _start_scene(table: Table, listing: Listing[Environment]) -> Uses:
    warning = "The players will see that a scene starts, but not which environment it is."
    if table.scene:
        warning += " The scene that is in play ends, with all that lasts for a scene."
    start = Suggest(commands.StartScene, name=listing.name)
    yield preparing.Use("In the open", "Start it as the scene", start, warning=warning)


def _living(table: Table) -> list[Character]:
    return [character for character in table.characters.values() if character.living]


USES_BY_KIND: dict[str, Callable[[Table, Listing[Any]], Uses]] = {
    "weapon": _equip,
    "armor": _equip,
    "card": _add_card,
    "consumable": _give,
    "item": _give,
    "environment": _start_scene,
}

PREPARATION = preparing.Preparation(
    uses=_uses,
    planner=preparing.Planner(
        noun="encounter",
        hint="Add adversaries from the list. Nobody else sees them until you start it.",
        names=lambda table: table.encounters,
        plan=_plan,
    ),
)
