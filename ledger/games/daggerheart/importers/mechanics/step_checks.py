"""Says why the ledger could not carry out a way or a step as it is written.

Each function returns the cause, or "" if there is none. What passes here is safe for the rules.
"""

import re
from collections.abc import Iterator

from ledger.games.daggerheart.character import CONDITIONS
from ledger.games.daggerheart.rules.rolls import COUNTDOWN_KINDS
from ledger.games.daggerheart.situation import OUTCOME_WORDS, ROLL_KINDS, SEVERITY_WORDS
from ledger.games.daggerheart.standing import ON_THE_SHEET
from ledger.games.daggerheart.stat_blocks import DIE_SIZES, SPELLCAST, TRAITS
from ledger.games.daggerheart.steps import (
    ALL,
    ANY,
    ATTACK,
    DAMAGE_BONUSES,
    NOW,
    WEAPON,
    FeatureStep,
    Needs,
    StepAmount,
    Way,
    ends_with,
    is_dice,
)
from ledger.kit import listed, shortened

# What a bonus can be to, or give.
ON_ROLLS = ("rolls", "attack", "advantage", "disadvantage", "no-disadvantage", "hope-die")
DEFENSES = ("advantage-against", "disadvantage-against", "resistance", "immunity", "no-armor")
LASTING = (*ON_THE_SHEET, *ON_ROLLS, *DAMAGE_BONUSES, *DEFENSES, "help")
STANDING = (
    *LASTING, "experience", "cards", "companion", "training", "hands", "minion", "spotlights",
    "spotlight-cost",
)  # fmt: skip

# moment -> what a step can change in the roll or the damage in hand, by its bonus or its own word
FOR_NOW = {
    "use": (*ON_ROLLS, *DAMAGE_BONUSES),
    "before-roll": (*ON_ROLLS, *DAMAGE_BONUSES),
    "after-roll": ("rolls", "hope", "fear", "both", "swap", "as-hope", "more"),
    "hit": DAMAGE_BONUSES,
    "dealt": ("reroll damage",),
    "attacked": ("evasion", "disadvantage-against", "reroll attack", "self", "all"),
    "hurt": ("lessen damage", "half", "severity", "all", "self", "reroll damage"),
}
ENDINGS = (
    NOW, "next-roll", "next-damage", "attacked", "hit", "hurt", "healed", "acts", "scene", "rest",
    "long-rest", "session", "ended",
)  # fmt: skip

AMOUNT_WORDS = (
    *TRAITS, SPELLCAST, "proficiency", "level", "tier", "party", "paid", "marked", "damage",
    "targets", "users", "rolled", "(?:hp|stress|armor)-(?:marked|left|score)",
)  # fmt: skip
TERM = rf"(?:\d{{1,2}} ?\* ?)?(?:-?\d{{1,2}}|{'|'.join(AMOUNT_WORDS)})(?: ?/ ?[1-9])?"
AMOUNT = rf"{TERM}(?:(?: ?\+ ?| or ){TERM}){{0,4}}"
DICE = r"[1-9]?\d?d[1-9]\d{0,2}(?: ?[+-] ?\d{1,2})?"
TRAIT_CHOICE = "any|{0}(?: or {0}){{0,5}}".format(f"(?:{'|'.join(TRAITS)})")

# a key of a step -> the only kinds of step that have a use for it
VERBS_BY_KEY = {
    "minus": ("bonus",),
    "most": ("gain", "reroll", "hold"),
    "type": ("damage", "bonus", "countdown"),
    "direct": ("damage",),
    "half": ("react", "retarget"),
    "vs": ("roll", "react", "chance"),
    "reaction": ("roll",),
    "or_hp": ("mark",),
    "counts_as": ("condition",),
    "name": ("hold",),
    "sides": ("hold",),
    "rolled": ("hold",),
    "rising": ("hold",),
    "bonus_trait": ("form",),
    "loop": ("countdown",),
    "replaces": ("summon",),
    "until": ("bonus", "condition", "lessen", "hold"),
}


def fault_in_way(way: Way) -> str:
    if way.experiences and not any(step.bonus == "experience" for step in way.steps):
        return "a way with experiences needs a bonus to an Experience."
    if sum(bool(step.roll) for step in way.steps) > 1:
        return "a way has one roll at most."
    if way.when == "always" and way.needs != Needs():
        return 'for when = "always", put the if on each step.'
    if (way.when == "refresh") != bool(way.needs.period):
        return 'when = "refresh" goes with a period, as in if = { period = "rest" }.'
    if way.compulsory and way.when in ("always", "use", "before-roll", "refresh"):
        return "only a way that answers a roll, a hit or damage can be compulsory."
    if not way.is_chosen and way.per:
        return "a way that nobody chooses cannot have a limit."
    if way.when == "before-roll" and not all(step.pay or step.bonus for step in way.steps):
        return "before a roll, a way can only pay and give bonuses."
    return _fault_in_needs(way.needs)


def fault_in_step(way: Way, place: int) -> str:
    step = way.steps[place]
    faults = (
        *_faults_in_words(step),
        *_faults_in_amounts(way, step),
        _fault_in_needs(step.needs),
        _fault_in_standing(step) if way.when == "always" else _fault_at_a_moment(way, place),
    )
    return next(filter(None, faults), "")


def _one_of(what: str, given: str, choices: tuple[str, ...]) -> str:
    return "" if given in ("", *choices) else f"{what} is {listed(choices, 'or')}."


def _fault_in_needs(needs: Needs) -> str:
    words = (
        *(("a kind of roll", word, ROLL_KINDS) for word in needs.roll),
        *(("an outcome", word, OUTCOME_WORDS) for word in needs.outcome),
        *(("a severity", word, SEVERITY_WORDS) for word in needs.severity),
        ("a trait", needs.trait, TRAITS),
    )
    return next(filter(None, (_one_of(*each) for each in words)), "")


def _faults_in_words(step: FeatureStep) -> Iterator[str]:
    for key, verbs in VERBS_BY_KEY.items():
        if getattr(step, key) and step.verb not in verbs:
            yield f"{key} goes only with {listed(verbs, 'or')}."
    if step.roll and not re.fullmatch(f"{SPELLCAST}|{ATTACK}|{TRAIT_CHOICE}", step.roll):
        yield 'a roll is with a trait, "spellcast", "attack" or "any".'
    if step.react and not re.fullmatch(TRAIT_CHOICE, step.react):
        yield 'a reaction roll is with a trait, or "any".'
    if step.chance and not (re.fullmatch(r"[1-9]?d[1-9]\d?", step.chance) and step.vs):
        yield 'a chance is dice and the least face that will do: { chance = "d6", vs = 6 }.'
    if not 0 <= step.vs <= 99:
        yield "vs is a Difficulty from 1 to 99."
    yield from (_one_of("until", ending, ENDINGS) for ending in step.until.split(" or "))
    yield _one_of("counts_as", step.counts_as, CONDITIONS)
    if step.countdown:
        yield _one_of("its type", step.type, COUNTDOWN_KINDS)
    else:
        conditions = CONDITIONS if step.bonus == "immunity" else ()
        yield _one_of("its type", step.type, ("physical", "magic", "both", *conditions))
    if step.bonus in ("resistance", "immunity") and not step.type:
        yield 'it needs a type, as in type = "magic".'
    if step.to == "gm" and "fear" not in (step.gain, step.lose):
        yield "only Fear goes to the GM."
    if step.hold == "dice":
        sizes = step.sides if isinstance(step.sides, tuple) else (step.sides,)
        yield "" if set(sizes) <= set(DIE_SIZES) else "held dice need sides, as in sides = 6."
        yield _one_of("for held dice, until", step.until, ("scene", "rest", "long-rest", "session"))


def _faults_in_amounts(way: Way, step: FeatureStep) -> Iterator[str]:
    damage = () if step.damage in ("", WEAPON) else (step.damage,)
    for amount in (step.amount, *damage):
        yield _fault_in_amount(amount, f"{ALL}|{ANY}|{AMOUNT}|{DICE}")
    for amount in (step.by, step.most):
        yield _fault_in_amount(amount, AMOUNT)
    words = " ".join(map(str, (step.amount, step.by, step.damage)))
    if "paid" in words and not any(other.amount == ANY for other in way.steps):
        yield '"paid" comes after a payment of "any".'
    if step.damage in (ALL, ANY) or (step.amount == ANY and not step.pay):
        yield '"any" goes only with pay.'
    if step.amount == ALL and not (step.clear or step.retarget):
        yield '"all" goes only with clear or retarget.'
    takes_a_number = step.pay or step.base or step.retarget or step.bonus in ("hope-die", "help")
    is_on_the_sheet = step.bonus in ON_THE_SHEET and way.when == "always"
    if is_dice(step.amount) and (takes_a_number or is_on_the_sheet or step.bonus == "proficiency"):
        yield "its amount is a number, and cannot be dice."
    if step.bonus in ("hope-die", "help") and step.amount not in DIE_SIZES:
        yield "its amount is the size of a die, as in amount = 20."


def _fault_in_amount(amount: StepAmount, pattern: str) -> str:
    if isinstance(amount, str):
        is_valid = bool(re.fullmatch(pattern, amount))
    else:
        numbers = amount if isinstance(amount, tuple) else (amount,) * 4
        is_valid = len(numbers) == 4 and all(abs(number) <= 99 for number in numbers)
    advice = 'Write a number up to 99, one for each tier, dice, or words such as "3 + strength".'
    return "" if is_valid else f"{shortened(str(amount), 40)} is not an amount. {advice}"


def _fault_in_standing(step: FeatureStep) -> str:
    if step.until or not (step.bonus or step.base or step.lessen or step.counts_as):
        return 'for when = "always", a step is a bonus, a base or lessen, with no until.'
    if step.to or step.on:
        return "a standing step is for its holder, so it takes no to and no on."
    shows_in_a_number = step.bonus in ON_THE_SHEET and step.bonus != "proficiency"
    if shows_in_a_number and step.needs.are_about_play:
        return "its if is about a roll that this bonus has no part in."
    return _one_of("a bonus", step.bonus, tuple(dict.fromkeys(STANDING)))


def _fault_at_a_moment(way: Way, place: int) -> str:
    step = way.steps[place]
    if step.base:
        return 'a base needs when = "always".'
    if step.on and not any(each.roll or each.react or each.chance for each in way.steps[:place]):
        return "on comes after a roll or a reaction roll."
    if not way.is_chosen and (step.pay or step.roll or step.react or step.summon or step.chance):
        return f"a way that nobody chooses cannot {step.verb}."
    # A die that only some results call for would surprise a table that rolls its own.
    if way.compulsory and is_dice(step.amount) and not step.bonus:
        return "a compulsory way rolls no dice but those that it adds to damage."
    if step.bonus and ends_with(step.until, "next-roll", "next-damage"):
        return _one_of("a bonus for one roll", step.bonus, FOR_NOW["use"])
    if not step.is_for_now:
        return _one_of("a bonus that lasts", step.bonus, tuple(dict.fromkeys(LASTING)))
    if step.bonus and not step.until and way.when == "use" and not way.has_a_roll:
        return "a bonus needs an until."
    if way.compulsory and way.when != "hit":
        return "a compulsory way changes only the damage of a hit."
    moment = "use" if way.has_a_roll else way.when
    word = step.bonus or getattr(step, step.verb)
    if word in ("damage", "attack") and not step.bonus:
        word = f"{step.verb} {word}"
    if word not in FOR_NOW.get(moment, ()):
        return f'for when = "{way.when}", it has nothing to change at once.'
    return ""
