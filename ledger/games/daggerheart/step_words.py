"""Puts a feature's steps into words, for the library, for offers and for effects."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ledger.games.daggerheart.descriptions import BONUS_LABELS, until, without_notation
from ledger.games.daggerheart.stat_blocks import TRAITS, Mechanics
from ledger.games.daggerheart.state import TRACK_LABELS
from ledger.games.daggerheart.steps import (
    ATTACK,
    WEAPON,
    FeatureStep,
    Needs,
    StepAmount,
    Way,
    is_dice,
)
from ledger.kit import counted, listed

# What else a number or dice can be added to.
NUMBER_LABELS = BONUS_LABELS | {
    "thresholds": "thresholds",
    "spellcast": "Spellcast rolls",
    "rolls": "roll",
    "experience": "to a chosen Experience",
    "cards": "domain card",
    "companion": "companion",
    "training": "companion option",
    "hands": "hands for weapons",
}
# The bonuses that are not added to anything. The fields are filled in from the step.
OTHER_BONUSES = {
    "advantage": "advantage",
    "disadvantage": "disadvantage",
    "advantage-against": "advantage to attackers",
    "disadvantage-against": "disadvantage to attackers",
    "no-disadvantage": "no disadvantage",
    "hope-die": "a d{amount} as the Hope Die",
    "help": "a d{amount} to help with",
    "resistance": "resistance to {type} damage",
    "immunity": "immunity to {type}",
    "direct": "direct damage",
    "double": "double damage",
    "damage-dice": "{amount} as the damage",
    "no-armor": "no use of Armor Slots",
    "minion": "one more Minion falls for each {amount} damage",
    "spotlights": "{amount} spotlights in a GM turn",
    "spotlight-cost": "a Fear for every spotlight",
}
FIXED_PHRASES = {
    ("lessen", "half"): "half the damage",
    ("lessen", "all"): "none of the damage",
    ("reroll", "hope"): "reroll the Hope Die",
    ("reroll", "fear"): "reroll the Fear Die",
    ("reroll", "both"): "reroll the Duality Dice",
    ("reroll", "attack"): "reroll the attack",
    ("reroll", "damage"): "reroll damage dice",
    ("reroll", "swap"): "swap the Hope and Fear Dice",
    ("reroll", "as-hope"): "count it as with Hope",
    ("retarget", "self"): "take the hit instead",
    ("retarget", "more"): "add targets",
    ("form", "enter"): "enter a Beastform",
    ("form", "leave"): "leave the Beastform",
    ("pay", "card"): "put the card in the vault",
}
MOMENTS = {
    "before-roll": "before {whose} roll",
    "after-roll": "after {whose} roll",
    "hit": "on {whose} hit",
    "dealt": "after {who} deals damage",
    "attacked": "when {who} is attacked",
    "hurt": "when {who} takes damage",
    "falls": "when {who} falls",
}
SUBJECTS = {
    "self": ("the holder", "a"),
    "ally": ("an ally", "an ally's"),
    "anyone": ("the holder or an ally", "their own or an ally's"),
    "enemy": ("an enemy", "an enemy's"),
}
RECIPIENTS = {
    "targets": "the targets",
    "allies": "allies",
    "party": "the party",
    "others": "other targets",
    "enemies": "all enemies",
    "attacker": "the attacker",
    "companion": "a companion",
}
# The word that comes before a step's recipients, by its verb, if that is not "for".
PREPOSITIONS = {"damage": "to", "condition": "on", "end": "on"}
FOR_EACH = {"paid": "one paid", "targets": "target", "users": "who takes part"}
AMOUNT_WORDS = {
    "any": "any amount of",
    "paid": "that much",
    "marked": "the HP marked",
    "damage": "the damage",
    "targets": "the number of targets",
    "users": "the number who take part",
    "party": "the party's size",
}


def ways(mechanics: Mechanics) -> str:
    """Return all that the ledger applies of a feature, or "" if it applies nothing."""
    phrases = [way(each) for each in mechanics.ways]
    if mechanics.picks:
        return f"{mechanics.picks} of {listed(phrases)}"
    if any(each.when not in ("use", "always") or each.has_own_name for each in mechanics.ways):
        return "; ".join(phrases)
    is_a_choice = any(each.name or each.experiences for each in mechanics.ways)
    return listed(phrases, "or" if is_a_choice else "and")


def occasion(known: Way) -> str:
    """Return words such as "on a hit, with Agility", or "" for a way that can always be used."""
    who, whose = SUBJECTS[known.whose]
    moment = MOMENTS.get(known.when, "").format(who=who, whose=whose)
    name = known.name if known.has_own_name else ""
    return ", ".join(filter(None, (name, moment, *_needs(known.needs))))


def way(known: Way) -> str:
    """Return words such as "on a hit, with Agility: +1d10 damage"."""
    opening = occasion(known)
    text = steps(known)
    if known.experiences > 1:
        text += f" ({known.experiences} of them)"
    if known.per:
        text += f" ({counted(known.uses, 'use')} per {known.per.replace('-', ' ')})"
    return f"{opening}: {text}" if opening else text


def steps(known: Way) -> str:
    return ", ".join(map(step, known.steps))


def step(known: FeatureStep) -> str:
    """Return words such as "clear 1d4 HP" or "+2 thresholds in armor"."""
    words = (
        [f"on {'a ' + known.on if known.on != 'either' else 'either result'}"] if known.on else []
    )
    if known.by in FOR_EACH:
        words += (_action(replace(known, by=0)), f"for each {FOR_EACH[str(known.by)]}")
    else:
        words.append(_action(known))
    whom = known.recipients if known.mark or known.lose == "hope" else ""
    if (known.to or whom) in RECIPIENTS and not (known.roll or known.react):
        words += (PREPOSITIONS.get(known.verb, "for"), RECIPIENTS[known.to or whom])
    return " ".join([*words, *_needs(known.needs)]) + until(known.until)


def _action(known: FeatureStep) -> str:
    verb = known.verb
    what = getattr(known, verb)
    amount = _counted(known.amount, known)
    if (verb, what) in FIXED_PHRASES:
        return FIXED_PHRASES[verb, what]
    difficulty = f" ({known.vs})" if known.vs else ""
    match verb:
        case "roll":
            kind = "reaction roll" if known.reaction else "roll"
            return "attack" if what == ATTACK else f"{_trait(what)} {kind}{difficulty}".lstrip()
        case "react":
            half = ", for half" if known.half else ""
            return f"{_trait(what)} reaction roll{difficulty}{half}".lstrip()
        case "damage":
            dice = "the usual" if what == WEAPON else without_notation(_counted(what, known))
            kind = " ".join(filter(None, ("direct" * known.direct, known.type, "damage")))
            return (
                f"{kind} equal to {dice}"
                if dice[:1].islower() and not is_dice(dice) and what != WEAPON
                else f"{dice} {kind}"
            )
        case "chance":
            return f"{_counted(what, known)} for {known.vs} or more"
        case "end":
            return f"end {what}"
        case "condition":
            return f"{what} (counts as {known.counts_as})" if known.counts_as else str(what)
        case "bonus":
            return _bonus(known, amount)
        case "base":
            return f"a base {what.title()} threshold of {amount} without armor"
        case "lessen":
            return f"{amount} less damage" if what == "damage" else f"{amount} HP less"
        case "hold":
            tokens = "token" if known.amount == 1 else "tokens"
            return f"hold {amount} " + (f"d{_amount(known.sides)}" if what == "dice" else tokens)
        case "spotlight":
            return "spotlight" if known.amount == 1 else f"spotlight up to {amount}"
        case "summon":
            return f"summon {amount} × {what}"
        case "countdown":
            return f"start a countdown of {amount}"
    or_else = " or else an HP" if known.or_hp else ""
    label = (
        ("token" if known.amount == 1 else "tokens")
        if what == "token"
        else TRACK_LABELS.get(what, what.title())
    )
    if amount.startswith(("the ", "half ")) or known.amount in TRAITS:
        return f"{verb} {label} equal to {amount}{or_else}"
    return f"{verb} {amount} {label}{or_else}"


def _trait(words: str) -> str:
    return "" if words == "any" else words.title().replace(" Or ", " or ")


def _bonus(known: FeatureStep, amount: str) -> str:
    if known.bonus in OTHER_BONUSES:
        return OTHER_BONUSES[known.bonus].format(amount=amount, type=known.type)
    label = NUMBER_LABELS.get(known.bonus, known.bonus.title())
    sign = "-" if known.minus else "+"
    if known.bonus == "evasion" and known.recipients == "targets":
        label = "Difficulty or Evasion"
    if isinstance(known.amount, int) and not known.by:
        return f"{-known.amount if known.minus else known.amount:+} {label}"
    if is_dice(known.amount):
        return f"{sign}{amount} {label}".replace("+-", "-")
    return f"{amount} {'off' if known.minus else 'to'} {label}"


def _counted(amount: StepAmount, known: FeatureStep) -> str:
    return _amount(amount) + (f" by {_amount(known.by)}" if known.by else "")


def _amount(amount: StepAmount) -> str:
    if isinstance(amount, tuple):
        return f"{'/'.join(map(str, amount))} by tier"
    if str(amount).isdecimal():
        return str(amount)
    text = re.sub(r"([\w-]+) ?/ ?2\b", r"half of \1", str(amount))
    text = re.sub("|".join((*TRAITS, "proficiency")), lambda word: word[0].title(), text)
    text = re.sub(
        r"\b(hp|stress|armor)-(left|marked|score)\b",
        lambda words: f"the {TRACK_LABELS[words[1]]} {words[2]}",
        text,
    )
    return re.sub(
        rf"^(half of )?({'|'.join(AMOUNT_WORDS)})$",
        lambda words: (words[1] or "") + AMOUNT_WORDS[words[2]],
        text,
    )


def _needs(needs: Needs) -> Iterator[str]:
    kinds = " ".join(kind for kind in needs.roll if kind != "own")
    article = "an" if kinds.startswith(("a", "e")) else "a"
    hp_marked = "half of the" if needs.hp_marked == "half" else needs.hp_marked
    phrases = {
        f"with {needs.trait.title()}": needs.trait,
        f"on {article} {kinds} roll": kinds,
        "after its own roll": "own" in needs.roll,
        f"on {listed(needs.outcome)}": needs.outcome,
        f"on a Hope Die of {needs.hope_die}": needs.hope_die,
        f"if {needs.damage}": needs.damage,
        f"if {listed(map(str.title, needs.severity), 'or')}": needs.severity,
        f"at {needs.marked} HP or more": needs.marked,
        f"at {needs.marked_at_most} HP or fewer": needs.marked_at_most,
        "with an Armor Slot" if needs.armored else "with no Armor Slot": needs.armored is not None,
        f"with a {needs.weapon.replace('melee', 'Melee')} weapon".replace(" any", ""): needs.weapon,
        f"if the target is {needs.target}": needs.target,
        "in armor" if needs.armor else "without armor": needs.armor is not None,
        f"at {needs.hope} Hope or more": needs.hope,
        f"with four {needs.domain} cards": needs.domain,
        f"while {needs.condition}": needs.condition,
        f"at full {needs.full.title()}": needs.full,
        f"with {needs.hp_left} HP or fewer left": needs.hp_left,
        f"with {hp_marked} HP marked": needs.hp_marked,
        f"at each {needs.period.replace('-', ' ')}": needs.period,
    }
    return (phrase for phrase, is_needed in phrases.items() if is_needed)
