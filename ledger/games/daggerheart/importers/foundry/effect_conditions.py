"""Decides whether a Foundry effect on gear gives its bonus at all times.

Foundry's effects have no conditions. An author writes the condition in the effect's text, and the
table switches the effect on and off. So the text decides whether a bonus always applies.
"""

import re
from collections.abc import Sequence

from ledger.games.daggerheart.importers.bonuses import has_later_condition, opening_bonuses
from ledger.games.daggerheart.importers.features import clauses_of, sentences_of
from ledger.games.daggerheart.importers.foundry import effects
from ledger.games.daggerheart.importers.foundry.fields import at
from ledger.games.daggerheart.importers.records import RawFeature
from ledger.games.daggerheart.importers.values import plain_text
from ledger.games.daggerheart.stat_blocks import TRAITS
from ledger.kit import limits
from ledger.kit.importing import Json

# stat -> a pattern for its mention in a text, if that differs from the stat's name
STAT_PATTERNS = {
    **dict.fromkeys(("major", "severe"), "threshold"),
    **{trait: f"{trait}|traits" for trait in TRAITS},
    "damage": "damage|weapon",
}
CONDITION = re.compile(
    r"\b(?:when|whenever|while|whilst|if|unless|until|before|after|once|each|during|against|within"
    r"|versus|vs|only|mark|spend|can|may|next|as long as|provided|at night|underwater)\b"
    r"|\bon (?:an?|your|the) (?:success|fail|hit|miss|crit|first|roll with)"
    r"|^(?:on|in|at|with|for)\b"
    r"|\b(?:rolls?|evasion|score|thresholds?) (?:in|at|from|with|made|to|under|for|that|you)\b"
)
# The ledger knows no distances, so for a pair of weapons' damage this is not a condition.
WITHIN_MELEE = re.compile(r"(?:(?:against|to) targets )?within melee range")


def always_applies(effect: Json, stat: str, feature: RawFeature, item_description: str) -> bool:
    """Return whether an effect, which belongs to this feature, always gives its bonus to a stat."""
    own_text = str(effect.get("description") or feature.text)[: limits.TEXT]
    if own_text:
        sentences = sentences_of(feature.name, plain_text(own_text))
    else:
        # The condition may be in the effect's name, or in what the item says of that stat.
        name = feature.name[: limits.TEXT].lower()
        if re.match(r"(when|while|if)\b", name):
            return False
        candidates = [name, *sentences_of("", plain_text(item_description))]
        sentences = [sentence for sentence in candidates if _mentions(stat, sentence)]
    if not effects.is_on(effect) or _is_timed(effect):
        return False
    if _depends_on_range(effect) and stat != "damage":
        return False
    return _is_unconditional(stat, sentences)


def _is_timed(effect: Json) -> bool:
    return any(at(effect, f"duration.{unit}") for unit in ("rounds", "turns", "seconds"))


def _depends_on_range(effect: Json) -> bool:
    dependence = at(effect, "system.rangeDependence")
    return bool(dependence) and at(dependence, "enabled") is not False


def _is_unconditional(stat: str, sentences: Sequence[str]) -> bool:
    if has_later_condition(sentences):
        return False
    if stat in opening_bonuses(sentences):
        return True
    clauses = clauses_of(sentences)
    if stat == "damage":
        clauses = [WITHIN_MELEE.sub("", clause) for clause in clauses]
    for index, clause in enumerate(clauses):
        if CONDITION.search(clause):
            # A bonus that is given before the condition begins does not depend on it.
            with_amounts = (text for text in clauses[:index] if re.search(r"\d|tier", text))
            return any(_mentions(stat, text) for text in with_amounts)
    return True


def _mentions(stat: str, text: str) -> bool:
    return bool(re.search(STAT_PATTERNS.get(stat, stat), text))
