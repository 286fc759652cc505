"""A character from a Foundry Daggerheart actor export. Only names and numbers are taken.

Foundry stores neither maximum HP nor thresholds. They are derived here as its system derives
them, with automatic level-ups on, and each sum is reported so that it can be checked.
"""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import listed, signed
from ledger.core.vocabulary import Command
from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import HOPE_SLOTS, LOADOUT, MOST_SLOTS
from ledger.games.daggerheart.importers.foundry import actor_features
from ledger.games.daggerheart.importers.foundry.actor_gear import Gear
from ledger.games.daggerheart.importers.foundry.formulas import worked_out
from ledger.games.daggerheart.importers.unread_fields import rule_paths
from ledger.games.daggerheart.importers.values import short_name
from ledger.games.daggerheart.importers.warnings import field_names
from ledger.games.daggerheart.rules.sheet import CLASSES
from ledger.games.daggerheart.stat_blocks import TRAITS, Armor
from ledger.games.daggerheart.state import MOST_GOLD, TRACKS
from ledger.importers.model import FileContents, Missing, Newcomer, Options
from ledger.kit.game import Game
from ledger.kit.importing.parsers import as_whole
from ledger.mechanics.names import fold, match, require_room, tidy

Json = dict[str, Any]
Sums = defaultdict[str, list[tuple[str, int]]]

LABELS = {
    "hp": "HP slots",
    "stress": "Stress slots",
    "armor": "Armor Slots",
    "evasion": "Evasion",
    "major": "Major threshold",
    "severe": "Severe threshold",
    "proficiency": "Proficiency",
}
LEVEL_UPS = {
    "hitPoint": "hp",
    "stress": "stress",
    "evasion": "evasion",
    "proficiency": "proficiency",
}
EFFECT_KEYS = {
    "system.resources.hitPoints.max": "hp",
    "system.resources.stress.max": "stress",
    "system.armorScore": "armor",
    "system.evasion": "evasion",
    "system.proficiency": "proficiency",
    "system.damageThresholds.major": "major",
    "system.damageThresholds.severe": "severe",
    **{f"system.traits.{trait}.value": trait for trait in TRAITS},
}
SUBCLASS_TIERS = {"specialization": 2, "mastery": 3}
UNARMORED = "level, unarmored"
# Older effects give their way of changing a number by its place in this list.
MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")
CHANGES: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "armor": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "downgrade": min,
    "upgrade": max,
    "override": lambda old, new: new,
}
COINS_TO_A_HANDFUL = 10
THINGS = ("loot", "consumable")
# An ancestry and a community give their numbers through features, which are items of their own.
KNOWN_ITEMS = (
    *THINGS,
    *("class", "subclass", "ancestry", "community"),
    *("feature", "domainCard", "weapon", "armor"),
)
# The fields that are read, and those that hold only a story or what Foundry shows.
KNOWN_FIELDS = re.compile(
    r"system\.(?:traits|experiences|gold|scars|levelData|proficiency|evasion|companion"
    r"|resources\.(?:hitPoints|stress|hope\.value|\w+\.isReversed)"
    r"|attack|biography|description|notes|attribution|sidebarFavorites)"
)
TEXT_FIELDS = ("name", "description", "_id", "identifier", "data")


def read(file: str, actors: Sequence[Json], game: Game[Any], options: Options) -> FileContents:
    if game.name != "daggerheart":
        raise Refusal(
            f"{file} is a Foundry actor, and this campaign plays {game.title}.",
            "Write the party as TOML instead.",
        )
    answers = {match(field, LABELS, "number to set"): value for field, value in options.answers}
    haul = FileContents("Foundry actor")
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
                "Export a player character. An adversary goes in with ledger library add, "
                "and a companion with ledger companion add.",
            )
        try:
            haul.characters.append(_character(_with_whole_numbers(actor), answers))
        except (LookupError, AttributeError, TypeError, ValueError, RecursionError) as error:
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


def _with_whole_numbers(value: Any) -> Any:
    """Return the export with each number as an int, however another tool has respelled it."""
    if isinstance(value, dict):
        return {
            key: part if key in TEXT_FIELDS else _with_whole_numbers(part)
            for key, part in value.items()
        }
    if isinstance(value, list):
        return [_with_whole_numbers(part) for part in value]
    return as_whole(value)


def _character(actor: Json, answers: dict[str, int]) -> Newcomer:
    system, items, name = actor["system"], actor["items"], tidy(actor["name"])
    require_room(len(items), "item")
    level = int(system["levelData"]["level"]["current"])
    calling = next(
        (each for each in _of(items, "class") if not each["system"].get("isMulticlass")), None
    )
    armor = next((each for each in _of(items, "armor") if each["system"].get("equipped")), None)
    gear, sums = Gear(items), _base(system, level, calling, armor)
    _level_ups(system, sums)
    warnings = list(_effects(actor, gear, sums, level))
    known = _known(sums, level, items)
    if calling is None and "hp" not in answers:
        raise Missing(
            "hp", f"{name} has no class in the export, so their HP slots cannot be derived."
        )
    sums |= {field: [("as given", value)] for field, value in answers.items()}
    if "proficiency" not in system and "proficiency" not in answers:
        sums.pop("proficiency", None)
    total = {field: sum(value for _, value in terms) for field, terms in sums.items()}
    derived = [_working(label, sums[field]) for field, label in LABELS.items() if field in total]
    if spellcast := _spellcast(items):
        derived.append(f"Spellcast trait: {spellcast.title()}")
    # Gear brings its own bonuses, and takes them away again, so the sheet holds the rest.
    own = {field: value - gear.bonuses[field] for field, value in total.items()}
    sizes = {track: max(0, min(MOST_SLOTS, own.get(track, 0))) for track in TRACKS}
    slots = {track: min(MOST_SLOTS, total.get(track, 0)) for track in TRACKS}
    for track in TRACKS:
        if total.get(track, 0) > MOST_SLOTS:
            warnings.append(f"{LABELS[track]} stop at {MOST_SLOTS}, the most that a sheet has.")
    thresholds = (own["major"], own["severe"])
    unarmored = armor is None and thresholds == (level, 2 * level)
    add = commands.Add(
        name,
        level=level,
        hp=sizes["hp"],
        stress=sizes["stress"],
        armor=sizes["armor"],
        thresholds=None if unarmored else thresholds,
        unarmored=unarmored,
        evasion=own.get("evasion") if calling or "evasion" in answers else None,
        calling=fold(calling["name"]) if calling and fold(calling["name"]) in CLASSES else None,
        traits={trait: own[trait] for trait in TRAITS},
        experiences={
            short_name(each["name"]): total[key]
            for key, each in system["experiences"].items()
            if each.get("name")
        },
        proficiency=own.get("proficiency"),
        spellcast=spellcast,
    )
    made: list[Command] = [add, *gear.commands(name)]
    worn = gear.piece(armor) if armor else None
    if worn and isinstance(printed := worn.numbers, Armor):
        major, severe = printed.thresholds.major, printed.thresholds.severe or 0
        if (sizes["armor"], thresholds) != (printed.score, (major + level, severe + level)):
            made.append(commands.Set(name, armor=sizes["armor"], thresholds=thresholds))
            warnings.append(
                f"Armor Slots or thresholds go beyond what {worn.name} gives. "
                "After a change of armor, add the rest again with ledger set."
            )
    made += [_current(name, actor, armor, slots, warnings), *_cards(name, items, warnings)]
    usable = [item for item in _of(items, "feature") if _is_live(item, items)]
    made += actor_features.commands(name, [*usable, *_of(items, "domainCard")], known, warnings)
    made += _coins(name, system, warnings)
    return Newcomer(name, made, [*derived, *gear.remarks, *warnings, *_left_out(actor)])


def _spellcast(items: Sequence[Json]) -> str | None:
    """The first subclass's, or failing that, the one that multiclassing gave."""
    subclasses = sorted(_of(items, "subclass"), key=lambda e: bool(e["system"].get("isMulticlass")))
    traits = (fold(str(each["system"].get("spellcastingTrait"))) for each in subclasses)
    return next((trait for trait in traits if trait in TRAITS), None)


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
    sums["proficiency"].append(("base", int(system.get("proficiency") or 1)))
    worn = armor["system"] if armor else {}
    if armor:
        sums["armor"].append(
            (armor["name"], int(worn["armor"]["max"] if "armor" in worn else worn["baseScore"]))
        )
    for field, times in (("major", 1), ("severe", 2)):
        sums[field] += (
            [(armor["name"], int(worn["baseThresholds"][field])), ("level", level)]
            if armor
            else [(UNARMORED, times * level)]
        )
    for trait in TRAITS:
        sums[trait].append(("base", int(system["traits"][trait]["value"] or 0)))
    for key, experience in system["experiences"].items():
        sums[key].append(("base", int(experience.get("value") or 0)))
    return sums


def _level_ups(system: Json, sums: Sums) -> None:
    for level, gains in system["levelData"].get("levelups", {}).items():
        if rise := (gains.get("achievements") or {}).get("proficiency"):
            sums["proficiency"].append((f"level {level}", int(rise)))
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
        loadout = (e["system"] for e in _of(items, "domainCard") if not e["system"].get("inVault"))
        alike = sum(each.get("domain") == own.get("domain") for each in loadout)
        in_force = not own.get("inVault") or bool(own.get("vaultActive"))
        return in_force and alike >= int(own.get("domainTouched") or 0)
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


def _changes(actor: Json) -> Iterator[tuple[Json, str, Json]]:
    """Each change that is in force, with what it is on and the name that it goes by."""
    live = (item for item in actor["items"] if _is_live(item, actor["items"]))
    is_armored = any(each["system"].get("equipped") for each in _of(actor["items"], "armor"))
    for holder in (actor, *live):
        for effect in holder.get("effects") or ():
            if effect.get("disabled") or not (holder is actor or effect.get("transfer", True)):
                continue
            source = effect.get("name", "an effect") if holder is actor else holder["name"]
            for change in effect.get("changes") or effect.get("system", {}).get("changes", ()):
                # Some armor counts only with worn armor, and some only without it.
                value = change.get("value")
                needs = value.get("interaction") if isinstance(value, dict) else None
                if needs != ("inactive" if is_armored else "active"):
                    yield holder, source, change


def _known(sums: Sums, level: int, items: Sequence[Json]) -> dict[str, int]:
    """What a formula may refer to, by Foundry's names."""
    total = {field: sum(value for _, value in terms) for field, terms in sums.items()}
    known = {key.removeprefix("system."): total.get(f, 0) for key, f in EFFECT_KEYS.items()}
    known |= {"level": level, "levelData.level.current": level, "prof": total["proficiency"]}
    known["tier"] = 1 + sum(level >= start for start in (2, 5, 8))
    known["armorScore.max"] = known["armorScore"]
    return known | ({"cast": total[trait]} if (trait := _spellcast(items)) else {})


def _effects(actor: Json, gear: Gear, sums: Sums, level: int) -> Iterator[str]:
    """Apply each standing change, and name those that cannot be worked out or have no place."""
    for each in gear.pieces:
        for raised, bonus in each.bonuses.items():
            sums[raised].append((each.name, bonus))
    waiting = []
    placeless: dict[str, None] = {}
    for holder, source, change in _changes(actor):
        how, raw = change.get("type", change.get("mode")), change.get("value")
        how = dict(enumerate(MODES)).get(how, how) if isinstance(how, int) else str(how)
        amounts = {EFFECT_KEYS.get(change.get("key", ""), ""): raw}
        if how == "armor" and isinstance(raw, dict):
            amounts = {"armor": raw["max"], **(raw.get("damageThresholds") or {})}
        # Thresholds of its own stand in for armor, so the level counts only once.
        if "severe" in amounts and how == "armor" and sums["severe"][0][0] == UNARMORED:
            sums["severe"][0] = sums["major"][0] = ("level", level)
        piece = gear.piece(holder)
        for field, amount in amounts.items():
            if not (field or piece):
                placeless[source] = None
            elif piece and field not in ("hp", "stress"):
                # The piece has counted this change, or has said that it does not.
                continue
            else:
                # Formulas see the plain bonuses, and traits before what may rest on them.
                sums_up = how in ("add", "subtract", "armor")
                turn = (not sums_up, "@" in str(amount), field not in (*TRAITS, "proficiency"))
                waiting.append((turn, source, field, how, amount, holder["system"]))
    for _, source, field, how, amount, own in sorted(waiting, key=lambda each: each[0]):
        value = worked_out(amount, _known(sums, level, actor["items"]), own)
        if value is None or how not in CHANGES:
            yield (
                f"{source} changes {LABELS.get(field, field)} by a formula, "
                "which is not counted: correct it with ledger set."
            )
        else:
            old = sum(each for _, each in sums[field])
            sums[field].append((source, CHANGES[how](old, value) - old))
    if placeless:
        yield f"Other effects are left to the table: those of {listed(placeless)}."


def _working(label: str, terms: list[tuple[str, int]]) -> str:
    parts = "".join(f"{signed(value)} ({source})" for source, value in terms if value)
    return f"{label}: {parts.removeprefix(' + ') or 0} = {sum(value for _, value in terms)}"


def _current(
    name: str, actor: Json, armor: Json | None, slots: dict[str, int], warnings: list[str]
) -> Command:
    system = actor["system"]
    shields = (each["value"] for _, _, each in _changes(actor) if each.get("type") == "armor")
    resources, worn = system["resources"], armor["system"] if armor else {}
    scars = system.get("scars") or 0
    scars = min(HOPE_SLOTS, scars if isinstance(scars, int) else len(scars))
    marked = {
        "hp": resources["hitPoints"]["value"],
        "stress": resources["stress"]["value"],
        "armor": int(
            worn.get("armor", {}).get("current") or worn.get("marks", {}).get("value") or 0
        )
        + sum(int(each.get("current") or 0) for each in shields),
    }
    hope = int(resources["hope"]["value"] or 0)
    now = {track: min(int(value or 0), slots[track]) for track, value in marked.items()}
    now |= {"scars": scars, "hope": min(hope, HOPE_SLOTS - scars)}
    for field, value in (marked | {"hope": hope}).items():
        if int(value or 0) > now[field]:
            what = "Hope" if field == "hope" else f"marked {LABELS[field]}"
            warnings.append(f"The file has {value} {what}, and the sheet holds {now[field]}.")
    now["gold"] = min(MOST_GOLD, _in_coins(system) // COINS_TO_A_HANDFUL)
    return commands.Sync(name, {field: str(value) for field, value in now.items()})


def _in_coins(system: Json) -> int:
    gold = system.get("gold") or {}
    units = ("coins", "handfuls", "bags", "chests")
    return sum(int(gold.get(unit) or 0) * 10**power for power, unit in enumerate(units))


def _coins(name: str, system: Json, warnings: list[str]) -> Iterator[Command]:
    """Keep as a count whatever is short of a handful, or more than a sheet's gold can hold."""
    coins = _in_coins(system)
    left = coins - min(MOST_GOLD, coins // COINS_TO_A_HANDFUL) * COINS_TO_A_HANDFUL
    if not left:
        return
    why = "short of a handful"
    if left >= COINS_TO_A_HANDFUL:
        why = f"beyond the {MOST_GOLD} handfuls that a sheet holds"
    kept = min(left, limits.NUMBER)
    warnings.append(f"Coins {why} are kept as a count: {kept}.")
    if left > kept:
        warnings.append(f"A count goes no higher, so another {left - kept} coins are left out.")
    yield commands.KeepCount(name, "coins", kept)


def _left_out(actor: Json) -> Iterator[str]:
    """Name the items and the fields that nothing else accounts for."""
    if things := [item["name"] for item in actor["items"] if item.get("type") in THINGS]:
        yield f"Not brought in: {listed(things)}. ledger count keeps track of such."
    if others := [item["name"] for item in actor["items"] if item.get("type") not in KNOWN_ITEMS]:
        yield f"Not brought in: {listed(others)}."
    if actor["system"].get("companion"):
        yield "The companion is not brought in: give it with ledger companion add."
    if unread := list(islice(rule_paths(actor["system"], "system", KNOWN_FIELDS), 50)):
        yield f"Not read: {field_names(unread)}."


def _cards(name: str, items: Sequence[Json], warnings: list[str]) -> Iterator[Command]:
    cards = {fold(card["name"]): card for card in _of(items, "domainCard")}
    in_loadout = 0

    def order(card: Json) -> tuple[bool, bool]:
        return bool(card["system"].get("inVault")), bool(card["system"].get("loadoutIgnore"))

    for card in sorted(cards.values(), key=order):
        title = actor_features.title_of(card)
        yield commands.AddCard(name, title, int(card["system"].get("recallCost") or 0))
        if not card["system"].get("inVault"):
            in_loadout += 1
            if in_loadout > LOADOUT:
                warnings.append(f"{title} is in the vault: a loadout here holds {LOADOUT}.")
        elif in_loadout < LOADOUT:
            yield commands.VaultCard(name, title)
