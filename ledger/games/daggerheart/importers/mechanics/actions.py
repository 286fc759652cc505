"""Reads the steps of an adversary's or an environment's feature from its text.

The text is read a phrase at a time, from left to right. It gives no steps at all if a number or a
rules word is left over, or if it is unclear whom an effect is for, or on which result.
"""

import re
from collections.abc import Callable
from typing import Any, Literal

from msgspec.structs import asdict, replace

from ledger.games.daggerheart.importers import feature_rules
from ledger.games.daggerheart.importers.costs import NUMBER_WORDS
from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.mechanics import action_phrases as words
from ledger.games.daggerheart.importers.mechanics.figures import figures_in
from ledger.games.daggerheart.importers.mechanics.written import can_be_done
from ledger.games.daggerheart.stat_blocks import Cost, Mechanics
from ledger.games.daggerheart.steps import ATTACK, NOW, WEAPON, FeatureStep, StepAmount, Way

LONGEST_TEXT = 1000
NUMBER, ROLLED, THEM = words.NUMBER, words.ROLLED, words.THE_SAME_TARGETS


class NotUnderstood(Exception):
    pass


def mechanics_in(feature: Feature) -> Mechanics:
    text = _rules_text(feature)
    if len(text) > LONGEST_TEXT:
        return Mechanics()
    reading = _Reading(feature)
    try:
        way = _relentless(feature, text) or _group_attack(feature, text) or reading.way_in(text)
    except NotUnderstood:
        return Mechanics()
    if not can_be_done(way):
        return Mechanics()
    return Mechanics((way,), "text", uses=reading.uses, per=reading.per)


def _rules_text(feature: Feature) -> str:
    """Return the text without the questions for the GM that close an environment's feature."""
    sentences = feature.sentences
    if len(sentences) > 1 and sentences[-1].endswith("?") and not figures_in(sentences[-1]):
        sentences = sentences[:-1]
    text = ". ".join(sentences).replace("’", "'") + "."
    # DaggerForge keeps the cost apart, and it is put before the text with a colon.
    return re.sub(rf"^((?:spend|mark) {NUMBER} (?:fear|stress)): (?:to )?", r"\1. ", text)


def _relentless(feature: Feature, text: str) -> Way | None:
    found = words.RELENTLESS.fullmatch(text)
    if not found:
        return None
    times = _amount(found[1])
    _require(feature_rules.value_in_name([feature], "relentless") in (None, str(times)))
    return Way((FeatureStep(bonus="spotlights", amount=times),), "always")


def _group_attack(feature: Feature, text: str) -> Way | None:
    found = words.GROUP_ATTACK.fullmatch(text)
    if not found:
        return None
    steps = [FeatureStep(pay="fear", amount=_amount(found[1]))] if found[1] else []
    steps += [FeatureStep(roll=ATTACK), FeatureStep(damage=found[2], by="users", type=found[3])]
    return Way(_with_listed_cost(feature, steps), together=True)


def _with_listed_cost(feature: Feature, steps: list[FeatureStep]) -> tuple[FeatureStep, ...]:
    """Add a cost that the file gives apart from the text. The two must not disagree."""
    listed: dict[Any, int] = {name: each for name, each in asdict(feature.cost).items() if each}
    if paid := {step.pay: step.amount for step in steps if step.pay}:
        _require(feature.cost == Cost() or paid == listed)
        return tuple(steps)
    return (*(FeatureStep(pay=name, amount=each) for name, each in listed.items()), *steps)


def _require(is_clear: object) -> None:
    if not is_clear:
        raise NotUnderstood


def _amount(text: str) -> StepAmount:
    return int(text) if text.isdecimal() else NUMBER_WORDS.get(text, text.replace(" ", ""))


def _track(text: str) -> Any:
    return "hp" if text.startswith("hit") else text


class _Reading:
    """An action's steps so far, and what its next phrase would refer to."""

    def __init__(self, feature: Feature) -> None:
        self.feature = feature
        self.steps: list[FeatureStep] = []
        self.uses = 1
        self.per: Literal["", "scene"] = ""
        self.roll = ""  # "attack" or "react", once there has been one
        self.is_standard = False  # the attack deals the usual damage, if the text gives no other
        self.result: Any = ""  # the result of that roll that this sentence is about
        # A sentence starts as an order to the GM. Targets who are only "named" may be the object
        # of that order, and are the subject once something has happened to them.
        self.subject: Literal["gm", "named", "targets"] = "gm"
        self.gap = ""  # the words since the last phrase

    def way_in(self, text: str) -> Way:
        _require(self.feature.form in ("action", ""))
        _require(not words.OWN_CONDITION.search(self.feature.text))
        place = 0
        for found in ANY_PHRASE.finditer(text):
            self.gap = text[place : found.start()]
            story = words.HARMLESS.sub("", re.sub(r"\bmust $", "", self.gap))
            _require(not figures_in(story) and not words.RULES_WORDS.search(story))
            pattern, read = PHRASES[int(str(found.lastgroup).removeprefix("p"))]
            first = int(str(found.lastindex))
            read(self, *found.groups()[first : first + re.compile(pattern).groups])
            place = found.end()
        if self.is_standard and not any(step.damage for step in self.steps):
            after_the_roll = [step.roll for step in self.steps].index(ATTACK) + 1
            self.steps.insert(after_the_roll, FeatureStep(damage=WEAPON))
        _require(self.effects)
        steps = _with_listed_cost(self.feature, self.steps)
        # What has no form may be a passive, unless it is paid for or attacks.
        _require(self.feature.form or steps[0].pay or self.roll == "attack")
        return Way(steps)

    @property
    def effects(self) -> list[FeatureStep]:
        return [step for step in self.steps if step.verb not in ("pay", "roll", "react", "bonus")]

    @property
    def is_an_order(self) -> bool:
        return self.subject == "gm" and self.gap.strip(" ,") in ("", "and", "to")

    def require_targets_as_subject(self) -> None:
        """Refuse if the words since the targets were last spoken of may bring in someone else."""
        _require(self.subject != "gm")
        gap = re.sub(r"\b(?:must|to|also|then) $", "", self.gap)
        first, *others = (part.strip() for part in re.split(r",| and\b", gap))
        is_moved = re.match(words.MOVED, first)
        is_a_place = not first or re.match(words.PLACE, first)
        _require(is_moved or (is_a_place and not (others and self.subject == "named")))
        _require(all(not part or re.match(words.MOVED, part) for part in others))
        _require(not others or not others[-1])
        self.subject = "targets"

    def add(self, step: FeatureStep) -> None:
        """Add a step for the result that its sentence is about, which a roll must have."""
        _require(self.result or not self.roll)
        usual = {"attack": "success", "react": "failure", "": ""}[self.roll]
        self.steps.append(step if self.result == usual else replace(step, on=self.result))

    def add_for_targets(self, step: FeatureStep) -> None:
        self.require_targets_as_subject()
        self.add(step)

    # Each of the rest reads one of the `PHRASES`.

    def end_sentence(self) -> None:
        _require("must" not in self.gap)
        self.subject, self.result = "gm", ""

    def limit(self, times: str) -> None:
        _require(not self.steps and self.is_an_order)
        self.uses, self.per = 1 if times == "once" else 2, "scene"

    def name_targets(self) -> None:
        self.subject = "named"

    def name_new_targets(self, _count: str | None) -> None:
        # One use has one set of targets, and these might be others.
        _require(not (self.effects or self.result or self.roll == "react"))
        self.subject = "named"

    def they(self) -> None:
        # The books call an adversary "they" too, as it may be after its own attack has failed.
        is_the_targets = self.roll == "react" or self.result == "success"
        self.subject = "named" if is_the_targets else "gm"
        _require(is_the_targets)

    def on_result(self, result: str) -> None:
        _require(self.roll and not self.result and not self.gap.strip())
        self.result = result

    def those_who_are_hit(self) -> None:
        _require(self.roll == "attack")
        self.on_result("success")
        self.subject = "targets"

    def those_who(self, result: str) -> None:
        _require(self.roll == "react")
        self.on_result("failure" if result == "fail" else "success")
        self.subject = "targets"

    def attack(self, standard: str | None, advantage: str | None) -> None:
        _require(not self.roll and not self.effects)
        # After "force the target to", the attack would not be the adversary's own.
        _require(self.subject == "gm" or self.gap.endswith((" and ", ", ")))
        if advantage:
            self.steps.append(FeatureStep(bonus="advantage", until=NOW))
        self.steps.append(FeatureStep(roll=ATTACK))
        self.roll, self.is_standard = "attack", bool(standard)

    def react(self, traits: str, difficulty: str | None, or_else: str | None) -> None:
        _require(not self.roll and not self.effects)
        self.add_for_targets(FeatureStep(react=traits, vs=int(difficulty or 0)))
        self.roll, self.result = "react", "failure" if or_else else ""

    def they_react(self, traits: str, difficulty: str | None, or_else: str | None) -> None:
        self.subject = "targets"
        self.react(traits, difficulty, or_else)

    def pay(self, amount: str, resource: str) -> None:
        _require(self.is_an_order and not self.effects)
        self.add(FeatureStep(pay=_track(resource), amount=_amount(amount)))

    def mark(self, amount: str, track: str, purpose: str | None) -> None:
        """Read a cost, or else what the targets mark. After a roll, a cost says what it buys."""
        if self.is_an_order and (not self.roll or (purpose and self.roll == "attack")):
            self.pay(amount, track)
        else:
            self.add_for_targets(FeatureStep(mark=_track(track), amount=_amount(amount)))

    def mark_armor(self) -> None:
        self.add_for_targets(FeatureStep(mark="armor", or_hp=True))

    def lose_hope(self, amount: str) -> None:
        self.add_for_targets(FeatureStep(lose="hope", amount=_amount(amount)))

    def gain_fear(self, amount: str) -> None:
        # After a roll with several targets, it might be meant once or for each of them.
        are_several = re.search(r"\b(?:targets|creatures|pcs|each)\b", self.feature.text.lower())
        _require(not (self.roll and are_several))
        self.add(FeatureStep(gain="fear", amount=_amount(amount)))
        self.subject = "gm"

    def clear(self, amount: str, track: str, second: str | None, second_track: str) -> None:
        _require(self.is_an_order and not self.roll)
        self.add(FeatureStep(clear=_track(track), amount=_amount(amount)))
        if second:
            self.add(FeatureStep(clear=_track(second_track), amount=_amount(second)))

    def deal(self, dice: str, direct: str | None, damage_type: str | None) -> None:
        _require(self.subject == "gm" or self.gap.endswith((" and ", ", ")))
        _require(self.subject != "targets" and not any(step.damage for step in self.steps))
        self.add(
            FeatureStep(damage=str(_amount(dice)), type=damage_type or "", direct=bool(direct))
        )
        self.subject = "gm"

    def deal_to(self, dice: str, direct: str | None, damage_type: str | None, _: str) -> None:
        _require(not self.roll and not self.effects)
        self.deal(dice, direct, damage_type)
        self.subject = "named"

    def take(self, dice: str, direct: str | None, damage_type: str | None) -> None:
        _require(not any(step.damage for step in self.steps))
        step = FeatureStep(damage=str(_amount(dice)), type=damage_type or "", direct=bool(direct))
        self.add_for_targets(step)

    def take_half(self) -> None:
        self.require_targets_as_subject()
        _require(self.roll == "react" and self.result == "success")
        _require(any(step.damage and not step.on for step in self.steps))
        self.steps = [replace(step, half=True) if step.react else step for step in self.steps]

    def become(self, conditions: str, way_out: str | None) -> None:
        self.require_targets_as_subject()
        self.inflict(conditions, way_out)

    def inflict(self, conditions: str, way_out: str | None) -> None:
        endings = (word for each, word in words.ENDINGS.items() if re.search(each, way_out or ""))
        until = " or ".join(endings)
        for condition in conditions.split(" and "):
            self.add(FeatureStep(condition=condition.title(), until=until))

    def leave_a_target(self, conditions: str, way_out: str | None) -> None:
        self.name_new_targets(None)
        self.inflict(conditions, way_out)

    def restrain(self, way_out: str | None) -> None:
        self.inflict("restrained", way_out)

    def break_free(self) -> None:
        _require(any(step.condition for step in self.steps))

    def spotlight(self, amount: str) -> None:
        _require(self.is_an_order)
        self.add(FeatureStep(spotlight=True, amount=_amount(amount)))

    def summon(self, amount: str, name: str) -> None:
        """Read a summons of adversaries with a proper name, whose singular is plain to see."""
        _require(self.is_an_order and name.title() in self.feature.text)
        _require(not re.search(r"\b(?:tier|minion|horde|adversar)", name))
        if _amount(amount) != 1:
            _require(re.search(r"(?<![iosvxh]e)(?<!s)s$", name))
            name = name.removesuffix("s")
        self.add(FeatureStep(summon=name.title(), amount=_amount(amount)))


TRACK = "(stress|hp|hit points?)"
# A pattern for one phrase, and the method that reads its groups. The first to match is taken.
PHRASES: list[tuple[str, Callable[..., None]]] = [
    (r"(once|twice) per scene,", _Reading.limit),
    (r"on a (success|failure),", _Reading.on_result),
    (words.AFTER_AN_ATTACK, _Reading.those_who_are_hit),
    (words.AFTER_A_REACTION, _Reading.those_who),
    (words.ATTACK, _Reading.attack),
    (words.REACTION, _Reading.react),
    (rf"they must {words.REACTION}", _Reading.they_react),
    (rf"spend {NUMBER} (fear)", _Reading.pay),
    (words.ARMOR, _Reading.mark_armor),
    (rf"marks? {ROLLED} {TRACK}(?=( to )?)", _Reading.mark),
    (rf"loses? {ROLLED} hope", _Reading.lose_hope),
    (rf"you gain {NUMBER} fear", _Reading.gain_fear),
    (rf"clear {ROLLED} {TRACK}(?: and {ROLLED} {TRACK})?", _Reading.clear),
    (rf"deal(?:ing)? {words.DAMAGE}(?: to {THEM})?(?! to)", _Reading.deal),
    (rf"deal {words.DAMAGE} to {words.NEW_TARGETS}", _Reading.deal_to),
    (rf"takes? {words.DAMAGE}", _Reading.take),
    (r"takes? half(?: the)? damage(?: instead)?", _Reading.take_half),
    (rf"(?:is |are |be |becomes? |becoming |(?<= and )){words.CONDITIONS}", _Reading.become),
    (rf"(?:mak|leav)(?:e|ing) {THEM} {words.CONDITIONS}", _Reading.inflict),
    (rf"(?:make|leave) an? {words.VICTIMS} {words.CONDITIONS}", _Reading.leave_a_target),
    (rf"(?:temporarily )?restrain {THEM}(?: until({words.WAY_OUT}))?", _Reading.restrain),
    (
        rf"(?:(?:a|the) target can break free|restrained lasts until){words.WAY_OUT}",
        _Reading.break_free,
    ),
    (rf"spotlight (?:up to )?{ROLLED} (?:other )?all(?:y|ies)", _Reading.spotlight),
    (rf"summon {ROLLED} ([a-z -]{{1,40}}), (?:who|which) appears?", _Reading.summon),
    (THEM, _Reading.name_targets),
    (words.NEW_TARGETS, _Reading.name_new_targets),
    (r"they(?! (?:move|were)\b)", _Reading.they),
    (r"\.", _Reading.end_sentence),
]
ANY_PHRASE = re.compile(
    "|".join(
        rf"(?P<p{place}>(?:\b|(?=\.)){pattern})(?!\w)" for place, (pattern, _) in enumerate(PHRASES)
    )
)
