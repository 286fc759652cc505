"""Parses and checks steps that are written as TOML, in homebrew or in the table of mechanics."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from ledger.games.daggerheart.stat_blocks import TRAITS, Mechanics
from ledger.games.daggerheart.steps import ALL, ANY, PAID, FeatureStep, Needs, Way, is_dice
from ledger.kit import Refusal, Value, listed, shortened
from ledger.kit.importing import BadField, parse_field, parsers

V = TypeVar("V", bound=Value)

MOST_WAYS = 8
MOST_STEPS = 12
VERBS = ("pay", "clear", "gain", "bonus", "base")

# What a bonus can be to: in an effect that lasts, and while a feature is held.
LASTING_BONUSES = (
    *TRAITS, "spellcast", "proficiency", "evasion", "armor", "thresholds", "major", "severe",
    "hp", "stress", "hope", "moves", "attack", "damage",
)  # fmt: skip
STANDING_BONUSES = (*LASTING_BONUSES, "experience", "cards", "companion", "training", "hands")
BONUS_FOR_ONE_ROLL = {"next-roll": "rolls", "next-damage": "damage"}

AMOUNT_WORDS = (*TRAITS, "spellcast", "proficiency", "level", "tier")
TERM = rf"(?:\d{{1,2}} ?\* ?)?(?:-?\d{{1,2}}|{'|'.join(AMOUNT_WORDS)})(?: ?/ ?[1-9])?"
AMOUNT = rf"{TERM}(?:(?: ?\+ ?| or ){TERM}){{0,4}}"
DICE = r"[1-9]?\d?d[1-9]\d{0,2}(?: ?[+-] ?\d{1,2})?"


def parse_mechanics(written: Mapping[str, Any]) -> Mechanics:
    """Return the mechanics that the `WRITTEN_KEYS` describe, or refuse and name the step."""
    ways = written.get("ways", [])
    if "steps" in written:
        if ways:
            raise Refusal("it has both steps and ways.", "Put the steps in one of the ways.")
        ways = [{key: written[key] for key in ("steps", "when") if key in written}]
    if not isinstance(ways, list) or len(ways) > MOST_WAYS:
        raise Refusal(f"its ways are not a list of up to {MOST_WAYS}.")
    others = {key: written[key] for key in written.keys() - {"steps", "when", "ways"}}
    mechanics = replace(_converted(others, Mechanics), ways=tuple(map(_parse_way, ways)))
    _require_a_clear_choice(mechanics)
    if not all(1 <= uses <= 99 for uses in (mechanics.uses, *mechanics.sets_uses.values())):
        raise Refusal("a number of uses is from 1 to 99.")
    if mechanics.uses > 1 and not mechanics.per:
        raise Refusal("its uses need a period.", 'Add per = "rest", "long-rest" or "session".')
    return mechanics


def _converted(written: Any, struct: type[V]) -> V:
    try:
        return msgspec.convert(written, struct)
    except msgspec.ValidationError as error:
        cause = shortened(
            str(error).replace("`$.", "`").replace("Object contains", "it has the"), 160
        )
        raise Refusal(f"{cause}.", "The manual's page on characters lists the keys.") from None


def _parse_way(written: Any) -> Way:
    steps = written.get("steps") if isinstance(written, dict) else None
    if not isinstance(steps, list) or not 0 < len(steps) <= MOST_STEPS:
        example = 'For example: steps = [{ bonus = "evasion", amount = 1 }]'
        raise Refusal(f"its steps are not a list of 1 to {MOST_STEPS}.", example)
    way = _converted(written | {"steps": []}, Way)
    parsed = tuple(
        parse_field(f"step {number}", _parse_step, step) for number, step in enumerate(steps, 1)
    )
    way = replace(way, steps=parsed, name=parsers.short_name(way.name) if way.name else "")
    if "when" not in written and all(
        (step.bonus or step.base) and not step.until for step in parsed
    ):
        way = replace(way, when="always")
    if any(step.bonus == "experience" for step in parsed):
        way = replace(way, experiences=max(1, way.experiences))
    elif way.experiences:
        raise Refusal("a way with experiences needs a bonus to an Experience.")
    for number in range(len(parsed)):
        if cause := _fault_in(way, number):
            raise BadField(f"step {number + 1}", cause)
    return way


def _parse_step(written: Any) -> FeatureStep:
    if isinstance(written, dict) and "dice" in written:
        written = {"amount" if key == "dice" else key: value for key, value in written.items()}
    step = _converted(written, FeatureStep)
    if sum(bool(getattr(step, verb)) for verb in VERBS) != 1:
        raise Refusal(f"it needs exactly one of {listed(VERBS, 'or')}.")
    amount = step.amount
    if isinstance(amount, str):
        amount = amount.strip().lower()
        is_valid = bool(re.fullmatch(f"{ALL}|{ANY}|{PAID}|{AMOUNT}|{DICE}", amount))
    else:
        numbers = amount if isinstance(amount, tuple) else (amount,) * 4
        is_valid = len(numbers) == 4 and all(abs(number) <= 99 for number in numbers)
    if not is_valid:
        raise Refusal(
            f"{shortened(str(amount), 40)} is not an amount.",
            'Write a number up to 99, one for each tier, dice, or words such as "3 + strength".',
        )
    needs = step.needs
    for name in filter(None, (needs.domain, needs.condition)):
        parsers.name(name)
    if needs.trait not in ("", *TRAITS):
        raise parsers.mismatch(needs.trait, listed(TRAITS, "or"))
    return replace(step, amount=amount, bonus=step.bonus.lower())


def can_be_done(way: Way) -> bool:
    """Return whether a way would be accepted if it were written as homebrew."""
    try:
        _parse_way(msgspec.json.decode(msgspec.json.encode(way)))
    except Refusal:
        return False
    return True


def _fault_in(way: Way, place: int) -> str:
    """Say why the ledger could not carry out one step of a way as it is written, or return ""."""
    step = way.steps[place]
    if step.to == "companion" and step.clear != "stress":
        return "only clearing Stress can be done to a companion."
    if step.amount in (ALL, ANY, PAID):
        is_paid = any(other.amount == ANY for other in way.steps)
        fits = {ALL: step.clear, ANY: step.pay, PAID: is_paid and (step.clear or step.gain)}
        if not fits[str(step.amount)]:
            return '"all" goes with clear, "any" with pay, and "paid" after a payment of "any".'
    if is_dice(step.amount) and not (step.clear or step.gain or _is_added_to_a_hit(step)):
        return (
            "dice can only be cleared, gained, or added to damage that is standing or rolled once."
        )
    return _fault_in_standing(step) if way.when == "always" else _fault_in_use(way, place)


def _is_added_to_a_hit(step: FeatureStep) -> bool:
    return step.bonus == "damage" and step.until in ("", "next-damage")


def _fault_in_standing(step: FeatureStep) -> str:
    if step.until or not (step.bonus or step.base):
        return 'a step for when = "always" is a bonus or a base, with no until.'
    if step.bonus and step.bonus not in STANDING_BONUSES:
        return f"a bonus is to {listed(STANDING_BONUSES, 'or')}."
    is_about_an_attack = step.needs.damage or step.needs.weapon
    if step.needs.trait or (is_about_an_attack and step.bonus not in ("attack", "damage")):
        return "its if is about a roll that this bonus has no part in."
    return ""


def _fault_in_use(way: Way, place: int) -> str:
    step = way.steps[place]
    if step.base:
        return 'a base needs when = "always".'
    if step.pay and not all(earlier.pay for earlier in way.steps[:place]):
        return "a payment comes before every other step."
    if step.until in BONUS_FOR_ONE_ROLL:
        if step.bonus != BONUS_FOR_ONE_ROLL[step.until]:
            return f'until = "{step.until}" goes with bonus = "{BONUS_FOR_ONE_ROLL[step.until]}".'
        about_the_roll = Needs(trait=step.needs.trait)
        if step.until == "next-damage":
            about_the_roll = Needs(damage=step.needs.damage, weapon=step.needs.weapon)
        if step.needs != about_the_roll:
            return "its if can only be about that roll."
    elif step.needs != Needs():
        return "only a standing bonus, or one for a single roll, can have an if."
    elif step.bonus and step.bonus not in LASTING_BONUSES:
        return f"a bonus that lasts is to {listed(LASTING_BONUSES, 'or')}."
    if bool(step.bonus) != bool(step.until):
        return "a bonus needs an until, and no other step takes one."
    if step.bonus and any(other.until not in ("", step.until) for other in way.steps):
        return "the bonuses of one way all end together."
    return ""


def _require_a_clear_choice(mechanics: Mechanics) -> None:
    used = [way.name for way in mechanics.ways if way.when == "use"]
    picked = [way.name for way in mechanics.ways if way.when == "always" and way.name]
    if (len(used) > 1 and not all(used)) or len({*used, *picked}) < len(used) + len(picked):
        raise Refusal("each of its ways needs a name of its own.")
    if not (0 < mechanics.picks <= len(picked) or (mechanics.picks == 0 and not picked)):
        raise Refusal("picks says how many of its named standing ways are chosen, from 1 to all.")
