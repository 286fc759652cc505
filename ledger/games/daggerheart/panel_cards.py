"""A character or an adversary, as a card on the table."""

from collections.abc import Iterator, Mapping

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.character import HIDDEN, Boon, Character, has
from ledger.games.daggerheart.events.features import PER
from ledger.games.daggerheart.events.tracks import gold
from ledger.games.daggerheart.stat_blocks import TRAITS, Cost
from ledger.games.daggerheart.state import Foe, Table
from ledger.kit import Card, Reading, panels


def character(table: Table, each: Character) -> Card:
    sheet, thresholds, evasion = each.sheet, each.thresholds, each.evasion
    alerts = ["" if each.state == "active" else each.state, "away" if each.away else ""]
    alerts.append("vulnerable" if each.vulnerable and each.living else "")
    alerts.append("hidden" if has(each.effects, HIDDEN) and each.living else "")
    caption = [f"level {sheet.level} {sheet.calling}".strip()]
    caption += [f"Evasion {evasion}"] if evasion is not None else []
    caption += [f"thresholds {thresholds}"] if thresholds else []
    experiences = [f"{name} {bonus:+}" for name, bonus in sheet.experiences.items()]
    readings = (
        panels.slots("HP", each.slots("hp"), chart=True),
        panels.slots("Stress", each.slots("stress"), chart=True),
        panels.slots("Armor", each.slots("armor")),
        Reading("Hope", each.hope, each.hope_slots, crossed=len(each.scars), chart=True),
        Reading("Scars", len(each.scars), glance=False),
        panels.words("Scarred by", [scar for scar in each.scars if scar], glance=False),
        Reading("State", each.state + (", away" if each.away else ""), glance=False),
        Reading("Level", sheet.level, glance=False),
        Reading("Thresholds", str(thresholds or ""), glance=False),
        Reading("Evasion", "" if evasion is None else evasion, glance=False),
        Reading("Proficiency", each.proficiency, glance=False),
        Reading("Downtime moves", sheet.moves, glance=False),
        Reading("Player", each.player, glance=False),
        panels.words("Traits", [f"{t.title()} {each.trait(t):+}" for t in TRAITS], glance=False),
        Reading("Spellcast", each.spellcast.title(), glance=False),
        panels.words("Experiences", experiences, glance=False),
        *_gear(each),
        _effects(each.effects, each.boons),
        panels.words(
            "Dice", [f"{name} {descriptions.dice(held)}" for name, held in each.dice.items()]
        ),
        *(
            Reading(
                f"{name}'s Stress", it.stress.marked, it.stress.max, marked=True, group="Companion"
            )
            for name, it in table.companions.items()
            if it.owner == each.name
        ),
        *(
            Reading(name, f.left, f.uses, group=f"Per {PER[f.per]}")
            for name, f in each.features.items()
            if f.per
        ),
        _priced({name: f.cost for name, f in each.features.items() if f.cost != Cost()}),
        *(Reading(name, n, group="Counts", glance=n > 0) for name, n in each.counts.items()),
        Reading("Gold", gold(each.gold) if each.gold else "", glance=each.gold > 0),
        panels.words("Loadout", each.loadout, glance=False),
        panels.words("Vault", each.vault, glance=False),
    )
    held = {
        "class": [sheet.calling],
        "weapon": each.weapons,
        "armor": each.worn,
        "card": each.loadout,
    }
    return Card(
        str(each.joined),
        each.name,
        ", ".join(caption),
        tuple(filter(None, alerts)),
        readings,
        each.away or not each.living,
        tuple((kind, name) for kind, every in held.items() for name in every if name),
    )


def _gear(each: Character) -> Iterator[Reading]:
    for label, secondary in (("Primary", False), ("Secondary", True)):
        held = [
            f"{name} ({descriptions.weapon(weapon, each.proficiency)})"
            for name, weapon in each.weapons.items()
            if weapon.secondary == secondary
        ]
        yield panels.words(label, held, glance=False)
    yield panels.words(
        "Worn",
        [f"{name} ({descriptions.armor(worn)})" for name, worn in each.worn.items()],
        glance=False,
    )


def _effects(effects: Mapping[str, str], boons: Mapping[str, Boon]) -> Reading:
    told = (
        name + descriptions.boon(boons.get(name)) + descriptions.UNTIL[until]
        for name, until in effects.items()
    )
    return panels.words("Effects", sorted(told))


def _priced(features: Mapping[str, Cost]) -> Reading:
    told = [
        name + f" ({descriptions.price(cost)})" * (cost != Cost())
        for name, cost in features.items()
    ]
    return panels.words("Features", told, glance=False)


def foe(name: str, foe: Foe) -> Card:
    numbers, alerts = foe.numbers, ("defeated",) if foe.defeated else ()
    strained = {"Vulnerable": ""} if foe.strained else {}
    public = _effects(strained | foe.conditions, {})
    conditions = Reading("Conditions", public.value, glance=public.glance)
    if numbers is None:
        return Card(f"foe {name}", name, "", alerts, (conditions,), foe.defeated)
    how = numbers.tactics
    role = f"tier {how.tier} {how.role}" if how.tier else how.role
    readings = (
        panels.slots("HP", numbers.hp),
        panels.slots("Stress", numbers.stress),
        conditions,
        _effects(numbers.effects, numbers.boons),
        Reading("Role", role, glance=False),
        panels.words("Weapon", list(filter(None, (how.weapon, how.range))), glance=False),
        panels.words(
            "Experiences", [f"{what} {n:+}" for what, n in how.experiences.items()], glance=False
        ),
        _priced(how.features),
    )
    listings = (("adversary", how.name),) if how.name else ()
    return Card(
        f"foe {name}",
        name,
        ", ".join(descriptions.tactics(numbers)),
        alerts,
        readings,
        foe.defeated,
        listings,
    )
