"""Parses steps that are written as TOML, in homebrew or in the table of mechanics."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from ledger.games.daggerheart.character import CONDITIONS
from ledger.games.daggerheart.importers.mechanics import step_checks
from ledger.games.daggerheart.stat_blocks import Mechanics
from ledger.games.daggerheart.steps import VERBS, FeatureStep, Way
from ledger.kit import Refusal, Value, listed, same_as, shortened
from ledger.kit.importing import BadField, parse_field, parsers

V = TypeVar("V", bound=Value)

MOST_WAYS = 8
MOST_STEPS = 12

# A feature with only one way may have these keys itself.
KEYS_OF_A_WAY = ("steps", "when", "whose", "if", "compulsory", "together", "on_success")
# These keys hold words of the vocabulary, in any letter case.
WORD_KEYS = (*VERBS, "amount", "by", "most", "sides", "to", "on", "until")
NAME_KEYS = ("condition", "summon", "countdown", "end")


def parse_mechanics(written: Mapping[str, Any]) -> Mechanics:
    """Return the mechanics that the `WRITTEN_KEYS` describe, or refuse and name the step."""
    ways = written.get("ways", [])
    if only_way := {key: written[key] for key in KEYS_OF_A_WAY if key in written}:
        if ways:
            raise Refusal(f"it has both {next(iter(only_way))} and ways.", "Put that in a way.")
        ways = [only_way]
    if not isinstance(ways, list) or len(ways) > MOST_WAYS:
        raise Refusal(f"its ways are not a list of up to {MOST_WAYS}.")
    others = {key: written[key] for key in written.keys() - {*KEYS_OF_A_WAY, "ways"}}
    mechanics = replace(_converted(others, Mechanics), ways=tuple(map(_parse_way, ways)))
    _require_a_clear_choice(mechanics)
    limits = [(mechanics.uses, mechanics.per), *((way.uses, way.per) for way in mechanics.ways)]
    for uses, per in limits:
        if not all(1 <= count <= 99 for count in (uses, *mechanics.sets_uses.values())):
            raise Refusal("a number of uses is from 1 to 99.")
        if uses > 1 and not per:
            raise Refusal("its uses need a period.", 'Add per = "rest", "long-rest" or "session".')
    return replace(mechanics, rest=parsers.name(mechanics.rest) if mechanics.rest else "")


def can_be_done(way: Way) -> bool:
    """Return whether a way would be accepted if it were written as homebrew."""
    try:
        _parse_way(msgspec.json.decode(msgspec.json.encode(way)) | {"when": way.when})
    except Refusal:
        return False
    return True


def _converted(written: Any, struct: type[V]) -> V:
    try:
        return msgspec.convert(written, struct)
    except msgspec.ValidationError as error:
        cause = shortened(
            str(error).replace("`$.", "`").replace("Object contains", "it has the"), 160
        )
        raise Refusal(f"{cause}.", "The manual's page on features lists the keys.") from None


def _parse_way(written: Any) -> Way:
    steps = written.get("steps") if isinstance(written, dict) else None
    if not isinstance(steps, list) or not 0 < len(steps) <= MOST_STEPS:
        example = 'For example: steps = [{ bonus = "evasion", amount = 1 }]'
        raise Refusal(f"its steps are not a list of 1 to {MOST_STEPS}.", example)
    way = _converted(_with_tidy_needs(written) | {"steps": []}, Way)
    parsed = tuple(
        parse_field(f"step {number}", _parse_step, step) for number, step in enumerate(steps, 1)
    )
    name, limit = (parsers.short_name(text) if text else "" for text in (way.name, way.limit))
    way = replace(way, steps=parsed, name=name, limit=limit)
    if "when" not in written and all(
        (step.bonus or step.base or step.lessen) and not step.until for step in parsed
    ):
        way = replace(way, when="always")
    if any(step.bonus == "experience" for step in parsed):
        way = replace(way, experiences=max(1, way.experiences))
    if cause := step_checks.fault_in_way(way):
        raise Refusal(cause)
    for number in range(len(parsed)):
        if cause := step_checks.fault_in_step(way, number):
            raise BadField(f"step {number + 1}", cause)
    return way


def _parse_step(written: Any) -> FeatureStep:
    step = _converted(_tidy_step(written) if isinstance(written, dict) else written, FeatureStep)
    if sum(bool(getattr(step, verb)) for verb in VERBS) != 1:
        raise Refusal(f"it needs exactly one of {listed(VERBS, 'or')}.")
    for name in filter(None, (step.condition, step.summon, step.countdown, step.end, step.name)):
        parsers.name(name)
    return replace(
        step,
        bonus="evasion" if step.bonus == "difficulty" else step.bonus,
        condition=_as_a_condition(step.condition),
        counts_as=_as_a_condition(step.counts_as),
        type=same_as(step.type, CONDITIONS) or step.type.lower(),
    )


def _tidy_step(written: Mapping[str, Any]) -> dict[str, Any]:
    """Return a step's keys as they are stored, from any of the spellings that are allowed."""
    step = {"amount" if key == "dice" else key: value for key, value in written.items()}
    if isinstance(step.get("until"), list):
        step["until"] = " or ".join(map(str, step["until"]))
    if type(step.get("damage")) is int:
        step["damage"] = str(step["damage"])
    for key, value in step.items():
        if key in WORD_KEYS and key not in NAME_KEYS and isinstance(value, str):
            step[key] = re.sub(r"\s+", " ", value.strip().lower())
    return _with_tidy_needs(step)


def _with_tidy_needs(written: Mapping[str, Any]) -> dict[str, Any]:
    needs = written.get("if")
    if not isinstance(needs, dict):
        return dict(written)
    tidy = dict(needs)
    for key, value in needs.items():
        if key in ("roll", "outcome", "severity") and isinstance(value, str):
            tidy[key] = [value]
        elif key in ("condition", "target", "domain") and isinstance(value, str):
            tidy[key] = _as_a_condition(parsers.name(value))
    return {**written, "if": tidy}


def _as_a_condition(name: str) -> str:
    return same_as(name, CONDITIONS) or name[:1].upper() + name[1:]


def _require_a_clear_choice(mechanics: Mechanics) -> None:
    chosen = [(way.when, way.name) for way in mechanics.chosen_ways if way.when == "use"]
    picked = [way.name for way in mechanics.ways if way.when == "always" and way.name]
    if len(set(chosen)) < len(chosen) or len(set(picked)) < len(picked):
        raise Refusal("each of its ways needs a name of its own.")
    if not (0 < mechanics.picks <= len(picked) or (mechanics.picks == 0 and not picked)):
        raise Refusal("picks says how many of its named standing ways are chosen, from 1 to all.")
