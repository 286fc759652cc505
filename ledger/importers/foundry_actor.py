"""A character from a Foundry Daggerheart actor export. Only names and numbers are taken.

Foundry stores neither maximum HP nor thresholds. They are derived here as its system derives
them, with automatic level-ups on, and each sum is reported so that it can be checked.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ledger.core.refusals import Refusal
from ledger.core.text import listed, signed
from ledger.core.vocabulary import Command
from ledger.games.daggerheart import commands
from ledger.games.daggerheart.blocks import TRAITS
from ledger.games.daggerheart.character import HOPE_SLOTS, LOADOUT, MOST_SLOTS
from ledger.games.daggerheart.rules.sheet import CLASSES
from ledger.games.daggerheart.state import MOST_GOLD, TRACKS
from ledger.importers import values
from ledger.importers.found import Haul, Missing, Newcomer, Options
from ledger.kit.game import Game
from ledger.mechanics.names import fold, match, tidy

Json = dict[str, Any]
Sums = defaultdict[str, list[tuple[str, int]]]

LABELS = {
    "hp": "HP slots",
    "stress": "Stress slots",
    "armor": "Armor Slots",
    "evasion": "Evasion",
    "major": "Major threshold",
    "severe": "Severe threshold",
}
LEVEL_UPS = {"hitPoint": "hp", "stress": "stress", "evasion": "evasion"}
EFFECT_KEYS = {
    "system.resources.hitPoints.max": "hp",
    "system.resources.stress.max": "stress",
    "system.armorScore": "armor",
    "system.evasion": "evasion",
    "system.damageThresholds.major": "major",
    "system.damageThresholds.severe": "severe",
    **{f"system.traits.{trait}.value": trait for trait in TRAITS},
}
SUBCLASS_TIERS = {"specialization": 2, "mastery": 3}
RECOVERY = {"shortRest": "rest", "longRest": "long-rest", "session": "session"}
ADD_MODES = ("add", 2)


def read(file: str, actors: Sequence[Json], game: Game[Any], options: Options) -> Haul:
    if game.name != "daggerheart":
        raise Refusal(
            f"{file} is a Foundry actor, and this campaign plays {game.title}.",
            "Write the party as TOML instead.",
        )
    answers = {match(field, LABELS, "number to set"): value for field, value in options.answers}
    haul = Haul("Foundry actor")
    for actor in actors:
        system = actor.get("system")
        if (
            actor.get("type") != "character"
            or not isinstance(system, dict)
            or "levelData" not in system
        ):
            raise Refusal(
                f"{file} holds a Foundry actor of type {str(actor.get('type'))[:30]!r}, "
                "not a Daggerheart character.",
                "Export a player character. Keep a companion's Stress with ledger count, "
                "and adversaries with ledger foe add.",
            )
        try:
            haul.characters.append(_character(actor, answers))
        except (LookupError, AttributeError, TypeError, ValueError) as error:
            fault = (
                f"it has no {error}"
                if isinstance(error, KeyError)
                else "a field is of the wrong kind"
            )
            raise Refusal(
                f"{file} is not shaped like a Daggerheart actor: {fault}.",
                "Export it again from Foundry.",
            ) from None
    return haul


def _character(actor: Json, answers: dict[str, int]) -> Newcomer:
    system, items, name = actor["system"], actor["items"], tidy(actor["name"])
    level = int(system["levelData"]["level"]["current"])
    calling = next(
        (each for each in _of(items, "class") if not each["system"].get("isMulticlass")), None
    )
    armor = next((each for each in _of(items, "armor") if each["system"].get("equipped")), None)
    sums = _base(system, level, calling, armor)
    _level_ups(system, sums)
    derived = list(_effects(actor, sums))
    if calling is None and "hp" not in answers:
        raise Missing(
            "hp", f"{name} has no class in the export, so their HP slots cannot be derived."
        )
    sums |= {field: [("as given", value)] for field, value in answers.items()}
    total = {field: sum(value for _, value in terms) for field, terms in sums.items()}
    derived[:0] = [
        _working(label, sums[field]) for field, label in LABELS.items() if field in total
    ]
    if armor is None and any(_of(items, "armor")):
        derived.append(
            f"{listed(each['name'] for each in _of(items, 'armor'))} is not equipped, "
            "so it is not counted."
        )
    slots = {track: min(MOST_SLOTS, total.get(track, 0)) for track in TRACKS}
    thresholds = (total["major"], total["severe"])
    unarmored = armor is None and thresholds == (level, 2 * level)
    add = commands.Add(
        name,
        level=level,
        hp=slots["hp"],
        stress=slots["stress"],
        armor=slots["armor"],
        thresholds=None if unarmored else thresholds,
        unarmored=unarmored,
        evasion=total.get("evasion") if calling or "evasion" in answers else None,
        calling=fold(calling["name"]) if calling and fold(calling["name"]) in CLASSES else None,
        traits={trait: total[trait] for trait in TRAITS},
        experiences={
            each["name"]: total[key]
            for key, each in system["experiences"].items()
            if each.get("name")
        },
    )
    return Newcomer(
        name,
        [add, _current(name, system, armor, slots), *_cards(name, items), *_features(name, actor)],
        derived,
    )


def _of(items: Sequence[Json], kind: str) -> list[Json]:
    return [item for item in items if item.get("type") == kind]


def _base(system: Json, level: int, calling: Json | None, armor: Json | None) -> Sums:
    sums: Sums = defaultdict(list)
    resources = system["resources"]
    if calling:
        sums["hp"].append((calling["name"], int(calling["system"]["hitPoints"])))
        sums["evasion"].append((calling["name"], int(calling["system"]["evasion"])))
    # On the sheet, HP and Evasion are bonuses, and Stress is the whole.
    sums["hp"].append(("sheet", int(resources["hitPoints"].get("max") or 0)))
    sums["evasion"].append(("sheet", int(system.get("evasion") or 0)))
    sums["stress"].append(("base", int(resources["stress"].get("max") or 6)))
    worn = armor["system"] if armor else {}
    if armor:
        sums["armor"].append(
            (armor["name"], int(worn["armor"]["max"] if "armor" in worn else worn["baseScore"]))
        )
    for field, times in (("major", 1), ("severe", 2)):
        sums[field] += (
            [(armor["name"], int(worn["baseThresholds"][field])), ("level", level)]
            if armor
            else [("level, unarmored", times * level)]
        )
    for trait in TRAITS:
        sums[trait].append(("base", int(system["traits"][trait]["value"] or 0)))
    for key, experience in system["experiences"].items():
        sums[key].append(("base", int(experience.get("value") or 0)))
    return sums


def _level_ups(system: Json, sums: Sums) -> None:
    for level, gains in system["levelData"].get("levelups", {}).items():
        for choice in gains.get("selections", ()):
            kind = choice["type"]
            for field in (
                choice["data"]
                if kind in ("trait", "experience")
                else filter(None, [LEVEL_UPS.get(kind)])
            ):
                sums[field].append((f"level {level}", int(choice.get("value") or 1)))


def _is_live(item: Json, items: Sequence[Json]) -> bool:
    own = item["system"]
    if item["type"] in ("armor", "weapon"):
        return bool(own.get("equipped"))
    if item["type"] == "domainCard":
        return not own.get("inVault") or bool(own.get("vaultActive"))
    needed = SUBCLASS_TIERS.get(
        own.get("identifier") or (own.get("granter") or {}).get("identifier") or "", 1
    )
    multiclass = bool(own.get("multiclassOrigin") or (own.get("granter") or {}).get("multiclass"))
    reached = (
        each["system"].get("featureState", 1)
        for each in _of(items, "subclass")
        if bool(each["system"].get("isMulticlass")) == multiclass
    )
    return needed <= max(reached, default=1)


def _effects(actor: Json, sums: Sums) -> Iterator[str]:
    """Add each standing bonus that is a plain number, and report those that are formulas."""
    for item in actor["items"]:
        for effect in item.get("effects", ()) if _is_live(item, actor["items"]) else ():
            if effect.get("disabled") or not effect.get("transfer", True):
                continue
            for change in effect.get("changes") or effect.get("system", {}).get("changes", ()):
                field = (
                    "armor" if change.get("type") == "armor" else EFFECT_KEYS.get(change.get("key"))
                )
                raw = change.get("value")
                value = values.whole(str(raw.get("max") if isinstance(raw, dict) else raw))
                if (
                    field
                    and value is not None
                    and change.get("type", change.get("mode")) in (*ADD_MODES, "armor")
                ):
                    sums[field].append((item["name"], value))
                elif field:
                    yield (
                        f"{item['name']} changes {LABELS.get(field, field)} by a formula, "
                        "which is not counted: correct it with ledger set."
                    )


def _working(label: str, terms: list[tuple[str, int]]) -> str:
    parts = "".join(f"{signed(value)} ({source})" for source, value in terms if value)
    return f"{label}: {parts.removeprefix(' + ') or 0} = {sum(value for _, value in terms)}"


def _current(name: str, system: Json, armor: Json | None, slots: dict[str, int]) -> Command:
    resources, gold, worn = (
        system["resources"],
        system.get("gold") or {},
        armor["system"] if armor else {},
    )
    scars = system.get("scars") or 0
    scars = min(HOPE_SLOTS, scars if isinstance(scars, int) else len(scars))
    marked = {
        "hp": resources["hitPoints"]["value"],
        "stress": resources["stress"]["value"],
        "armor": worn.get("armor", {}).get("current") or worn.get("marks", {}).get("value"),
    }
    now = {track: min(int(value or 0), slots[track]) for track, value in marked.items()}
    now |= {"scars": scars, "hope": min(int(resources["hope"]["value"] or 0), HOPE_SLOTS - scars)}
    now["gold"] = min(
        MOST_GOLD,
        sum(
            int(gold.get(unit) or 0) * 10**power
            for power, unit in enumerate(("handfuls", "bags", "chests"))
        ),
    )
    return commands.Sync(name, {field: str(value) for field, value in now.items()})


def _cards(name: str, items: Sequence[Json]) -> Iterator[Command]:
    cards = {fold(card["name"]): card for card in _of(items, "domainCard")}
    in_loadout = 0
    for card in sorted(cards.values(), key=lambda card: bool(card["system"].get("inVault"))):
        yield commands.AddCard(name, card["name"], int(card["system"].get("recallCost") or 0))
        if not card["system"].get("inVault"):
            in_loadout += 1
        elif in_loadout < LOADOUT:
            yield commands.VaultCard(name, card["name"])


def _features(name: str, actor: Json) -> Iterator[Command]:
    found: dict[str, Command] = {}
    for item in (*_of(actor["items"], "feature"), *_of(actor["items"], "domainCard")):
        actions = item["system"].get("actions") or {}
        for action in actions.values() if isinstance(actions, dict) else actions:
            uses = action.get("uses") or {}
            most, per = values.whole(str(uses.get("max"))), RECOVERY.get(uses.get("recovery", ""))
            if most and per and (item["type"] == "domainCard" or _is_live(item, actor["items"])):
                found.setdefault(
                    fold(item["name"]), commands.AddFeature(name, item["name"], per, most)
                )
    yield from found.values()
