"""Builds the panel's card for a character or an adversary."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.character import HIDDEN, VULNERABLE, has_condition
from ledger.games.daggerheart.events.features import PERIOD_NAMES
from ledger.games.daggerheart.events.tracks import describe_gold
from ledger.games.daggerheart.party import CharacterFacts, FoeFacts
from ledger.games.daggerheart.sources import BY_HAND, NUMBER_LABELS
from ledger.games.daggerheart.stat_blocks import Cost
from ledger.games.daggerheart.state import Companion, FoeStats
from ledger.kit import Card, Reading, Value, cached_by_identity, panels, presence, signed

NO_COST = Cost()


@cached_by_identity(size=128)
def character_card(
    character: CharacterFacts, companions: Mapping[str, Companion], unchosen: Sequence[str]
) -> Card:
    readings = (
        *_tracks(character),
        *_sheet(character),
        *_gear(character),
        _character_effects(character),
        _held_dice(character),
        *_companions(character.name, companions),
        *_features(character),
        *_belongings(character),
        *_build(character, unchosen),
    )
    return Card(
        key=str(character.joined),
        name=character.name,
        caption=_caption(character),
        alerts=tuple(_alerts(character)),
        readings=readings,
        gone=character.away or not character.living,
        listings=tuple(_library_listings(character)),
        workings=_Workings(character),
        brief=_brief("Evasion", character.evasion, character.thresholds),
    )


def _caption(character: CharacterFacts) -> str:
    """Return the line beside a character's name: "level 2 bard, Evasion 10, thresholds 7/14"."""
    second_classes = "".join(f"/{taken.name.lower()}" for taken in character.classes[1:])
    parts = [f"level {character.level} {character.class_name or ''}{second_classes}".strip()]
    if character.evasion is not None:
        parts.append(f"Evasion {character.evasion}")
    if character.thresholds:
        parts.append(f"thresholds {character.thresholds}")
    return ", ".join(parts)


def _brief(label: str, number: int | None, *others: object) -> str:
    """Return words such as "Evasion 10 · 7/14"."""
    parts = ("" if number is None else f"{label} {number}", *others)
    return " · ".join(str(part) for part in parts if part)


def _alerts(character: CharacterFacts) -> Iterator[str]:
    if character.state != "active":
        yield character.state
    if character.away:
        yield "away"
    if character.living and character.vulnerable:
        yield "vulnerable"
    if character.living and has_condition(character.effects, HIDDEN):
        yield "hidden"


def _library_listings(character: CharacterFacts) -> Iterator[tuple[str, ...]]:
    """Yield the kind and name of each thing whose text the library may have."""
    if character.class_name:
        yield "class", character.class_name
    for name, feature in character.features.items():
        kind, owner = feature.origin or ("", "")
        if feature.mechanics and (kind, owner.lower()) != ("class", character.class_name):
            yield kind, owner, name
    for weapon in character.weapons:
        yield "weapon", weapon
    if character.worn:
        yield "armor", character.worn
    if form := character.stored.form:
        yield "beastform", form[0]
    for card in character.loadout:
        yield "card", card
    for name, loot in character.loot.items():
        yield loot.kind, name


class _Workings(Value):
    """Calls `_workings`. Unlike a lambda, it leaves the cards of equal characters equal."""

    character: CharacterFacts

    def __call__(self) -> list[tuple[str, str]]:
        return list(_workings(self.character))


def _workings(character: CharacterFacts) -> Iterator[tuple[str, str]]:
    """Yield how each number adds up, unless it is just as it was typed or as everyone has it."""
    for key, amounts in character.sources.items():
        terms = "".join(f"{signed(amount)} ({source})" for source, amount in amounts.items())
        working = terms.removeprefix(" + ").strip()
        if len(amounts) > 1:
            yield NUMBER_LABELS[key], f"{working} = {sum(amounts.values())}"
        elif amounts and key in ("hp", "evasion", "armor") and BY_HAND not in amounts:
            yield NUMBER_LABELS[key], working


def _build(character: CharacterFacts, unchosen: Sequence[str]) -> Iterator[Reading]:
    heritage = [name for name in (character.ancestry, character.community) if name]
    subclasses = [f"{each.subclass} ({each.stage})" for each in character.classes if each.subclass]
    domains = dict.fromkeys(domain for each in character.classes for domain in each.domains)
    taken = [
        f"{descriptions.advancement(each)} (level {each.level})" for each in character.advancements
    ]
    yield panels.words("Heritage", heritage, glance=False)
    yield panels.words("Subclass", subclasses, glance=False)
    yield panels.words("Domains", list(domains), glance=False)
    yield panels.words("Advancements", taken, glance=False)
    # The party's status mentions only a level that is unfinished. A sheet that was typed in has its
    # advancements on paper.
    is_behind = bool(character.classes and character.advancements_left)
    yield replace(panels.words("To choose", unchosen, glance=is_behind), brief="advancements")


def _tracks(character: CharacterFacts) -> Iterator[Reading]:
    hope = character.hope
    yield panels.slots("HP", character.hp, chart=True)
    yield panels.slots("Stress", character.stress, chart=True)
    yield panels.slots("Armor", character.armor)
    yield Reading("Hope", hope.value, hope.max, crossed=character.scars, chart=True)
    yield Reading("Scars", character.scars, glance=False)
    yield panels.words("Scarred by", [text for text in character.scar_texts if text], glance=False)
    yield presence.reading(character)


def _sheet(character: CharacterFacts) -> Iterator[Reading]:
    """Yield the numbers that seldom change, which only the character's own sheet shows."""
    traits = [f"{name.title()} {bonus:+}" for name, bonus in character.traits.items()]
    yield Reading("Level", character.level, glance=False)
    yield Reading("Thresholds", str(character.thresholds or ""), glance=False)
    yield Reading("Evasion", "" if character.evasion is None else character.evasion, glance=False)
    yield Reading("Proficiency", character.proficiency, glance=False)
    yield Reading("Downtime moves", character.moves, glance=False)
    yield Reading("Player", character.player or "", glance=False)
    yield panels.words("Traits", traits, glance=False)
    yield Reading("Spellcast", (character.spellcast or "").title(), glance=False)
    yield _experiences(character.experiences)


def _gear(character: CharacterFacts) -> Iterator[Reading]:
    for label, secondary in (("Primary", False), ("Secondary", True)):
        weapons = [
            f"{name} ({descriptions.weapon(weapon, character.proficiency)})"
            for name, weapon in character.weapons.items()
            if weapon.secondary == secondary
        ]
        yield panels.words(label, weapons, glance=False)
    if (form := character.stored.form) and (attack := form[1].attack):
        in_form = f"{form[0]} ({descriptions.weapon(attack, character.proficiency)})"
        yield Reading("Beastform", in_form, glance=False)
    armor = character.worn_armor
    worn = f"{character.worn} ({descriptions.armor(armor)})" if armor else ""
    yield Reading("Worn", worn, glance=False)


def _held_dice(character: CharacterFacts) -> Reading:
    labels = [f"{name} {descriptions.dice(dice)}" for name, dice in character.dice.items()]
    return panels.words("Dice", labels)


def _companions(owner: str, companions: Mapping[str, Companion]) -> Iterator[Reading]:
    for name, companion in companions.items():
        if companion.owner == owner:
            stress = companion.stress
            # An answer puts the owner's name before a label, so the label cannot be "Ash's Stress".
            label = f"{name} (Stress)"
            yield Reading(label, stress.marked, stress.max, marked=True, group="Companion")
            yield Reading(f"Numbers of {name}", descriptions.companion(companion), glance=False)
            bonus_texts = {
                effect: descriptions.boon(boon) for effect, boon in companion.boons.items()
            }
            yield _effects(f"Effects on {name}", companion.effects, bonus_texts)


def _features(character: CharacterFacts) -> Iterator[Reading]:
    """Yield the uses left of each limited feature, and then one list of the features' costs."""
    costs = {}
    for name, feature in character.features.items():
        if feature.per:
            yield Reading(
                name, feature.left, feature.uses, group=f"Per {PERIOD_NAMES[feature.per]}"
            )
        if feature.cost != NO_COST or feature.mechanics:
            costs[name] = feature.cost
    yield _feature_costs(costs)
    spent = character.stored.spent.items()
    used = [f"{name} ({each.uses} since the last {PERIOD_NAMES[each.per]})" for name, each in spent]
    yield panels.words("Used", used, glance=False)


def _belongings(character: CharacterFacts) -> Iterator[Reading]:
    for name, count in character.counts.items():
        yield Reading(name, count, group="Counts", glance=count > 0)
    handfuls = character.gold.in_handfuls
    yield Reading("Gold", describe_gold(handfuls) if handfuls else "", glance=handfuls > 0)
    yield panels.words("Loadout", character.loadout, glance=False)
    yield panels.words("Vault", character.vault, glance=False)


def _experiences(bonuses: Mapping[str, int]) -> Reading:
    labels = [f"{name} {bonus:+}" for name, bonus in bonuses.items()]
    return panels.words("Experiences", labels, glance=False)


def _character_effects(character: CharacterFacts) -> Reading:
    bonus_texts = {name: descriptions.boon(boon) for name, boon in character.boons.items()}
    return _effects("Effects", character.effect_ends, bonus_texts)


def _foe_effects(numbers: FoeStats) -> Reading:
    bonus_texts = {
        name: descriptions.boon(boon, on_adversary=True) for name, boon in numbers.boons.items()
    }
    return _effects("Effects", numbers.effects, bonus_texts)


def _effects(label: str, ends: Mapping[str, str], bonus_texts: Mapping[str, str]) -> Reading:
    """Return one reading that lists effects, each with its bonuses and when it ends."""
    effects = (
        name + bonus_texts.get(name, "") + descriptions.until(until) for name, until in ends.items()
    )
    return replace(panels.words(label, sorted(effects)), brief=", ".join(sorted(ends)))


def _feature_costs(costs: Mapping[str, Cost]) -> Reading:
    labels = [
        name if cost == NO_COST else f"{name} ({descriptions.price(cost)})"
        for name, cost in costs.items()
    ]
    return panels.words("Features", labels, glance=False)


@cached_by_identity(size=128)
def foe_card(name: str, foe: FoeFacts) -> Card:
    key = f"foe {name}"
    alerts = ("defeated",) if foe.defeated else ()
    # Full Stress makes an adversary Vulnerable without a condition being stored.
    from_full_stress = {VULNERABLE: ""} if foe.strained else {}
    bonus_texts = {
        effect: descriptions.boon(boon, on_adversary=True) for effect, boon in foe.boons.items()
    }
    conditions = _effects("Conditions", from_full_stress | foe.conditions, bonus_texts)
    if foe.numbers is None or foe.hp is None or foe.stress is None:
        # This is the players' view.
        return Card(key, name, alerts=alerts, readings=(conditions,), gone=foe.defeated)

    tactics = foe.numbers.tactics
    role = f"tier {tactics.tier} {tactics.role}" if tactics.tier else tactics.role
    weapon = [part for part in (tactics.weapon, tactics.range) if part]
    readings = (
        panels.slots("HP", foe.hp),
        panels.slots("Stress", foe.stress),
        conditions,
        _foe_effects(foe.numbers),
        Reading("Role", role, glance=False),
        panels.words("Weapon", weapon, glance=False),
        _experiences(tactics.experiences),
        _feature_costs(tactics.features),
    )
    caption = ", ".join(descriptions.tactics(foe.numbers))
    listings = (("adversary", tactics.name),) if tactics.name else ()
    attack = ", ".join(filter(None, (tactics.attack, foe.numbers.damage)))
    defences = foe.numbers.effective_difficulty, foe.numbers.effective_thresholds
    return Card(
        key,
        name,
        caption,
        alerts,
        readings,
        gone=foe.defeated,
        listings=listings,
        brief=_brief("Difficulty", *defences, attack),
        group=name.rstrip("0123456789 ") if tactics.minion else "",
    )
