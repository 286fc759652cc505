"""Turns features into buttons, and an open offer into a button or a line under an answer.

In a button's fields, `...` is a value that its form asks for, and a list is the choices for one.
"""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart import commands, descriptions, holdings, moments, prices, step_words
from ledger.games.daggerheart.commands.fields import Taken
from ledger.games.daggerheart.holdings import Held
from ledger.games.daggerheart.moments import Answer, name_of
from ledger.games.daggerheart.stat_blocks import TRAITS, Cost
from ledger.games.daggerheart.state import Table, WaitingHit
from ledger.games.daggerheart.steps import ALL, ANY, WEAPON, FeatureStep, Way, worked_out
from ledger.kit import Offer, Owed, Suggest, listed, whose

# An amount with one of these words is not known until the feature is used.
KNOWN_LATER = re.compile(rf"{ALL}|{ANY}|paid|marked$|left|damage|targets|users|rolled")
MOMENT_HEADINGS = {
    "after-roll": "After {whose} roll",
    "hit": "On {whose} hit",
    "dealt": "After {whose} damage",
    "attacked": "The attack on {who}",
    "hurt": "The damage to {who}",
    "falls": "As {who} falls",
}


def in_words(table: Table, who: str, held: Held, way: Way) -> str:
    """Return what a way costs and does, with its holder's own numbers worked in."""
    way = prices.as_priced(table, who, held.name, way)
    steps = tuple(_with_numbers(table, who, step) for step in way.steps)
    words = step_words.steps(replace(way, steps=steps))
    if limit := prices.limit_of(table, who, held, way):
        words += f"; {limit.left} left"
    if held.mechanics.rest and way.when != "use":
        words += f"; but not {held.mechanics.rest}"
    return words + (" (read from the text)" if held.mechanics.source == "text" else "")


def _with_numbers(table: Table, who: str, step: FeatureStep) -> FeatureStep:
    if any(KNOWN_LATER.search(str(amount)) for amount in (step.amount, step.by, step.damage)):
        return step
    value_of = holdings.values_of(table, who)
    if step.damage in ("", WEAPON):
        return replace(holdings.with_amount(step, value_of), sides=worked_out(step.sides, value_of))
    return replace(step, damage=str(holdings.counted_amount(step.damage, step.by, value_of)), by=0)


def as_a_line(table: Table, answer: Answer) -> Owed:
    who, way = answer.who, answer.way
    fields = _fields_of_offer(table, answer)
    # A line leaves out targets that need not be named, unless the feature would harm them all.
    if not (way.needs_targets or way.is_harmful):
        fields.pop("vs", None)
    take = Suggest(commands.Use, **fields)
    if (
        answer.hit
        and all(step.pay or step.is_for_now for step in way.steps)
        and "pay" not in fields
    ):
        taken = Taken(answer.held.name, who if who != answer.subject else "", way.name)
        is_latest = answer.hit.entry == table.waiting_hits[-1].entry
        which = {} if is_latest else commands.fields_for_hit(table, answer.hit)
        take = Suggest(commands.Damage, **which, use=(taken,))
    to_whom = "" if answer.subject == who else f" for {answer.subject}"
    words = in_words(table, who, answer.held, way)
    return Owed(f"{who} may use {answer.name}{to_whom} ({words})", (take,), holder=who)


def open_to(table: Table, who: str) -> Iterator[Offer]:
    """Yield a button for each offer that is open to a holder."""
    for answer in moments.open_offers(table, who):
        subject = answer.subject
        heading = MOMENT_HEADINGS[answer.way.when].format(who=subject, whose=whose(subject))
        if answer.hit:
            heading = hit_heading(table, answer.hit)
        label = _label(answer.held, answer.way)
        if who in table.gm_side:
            label = f"{who}: {label}"
        take = Suggest(commands.Use, **_fields_of_offer(table, answer))
        yield Offer(
            heading, label, take, "due", detail=in_words(table, who, answer.held, answer.way)
        )


def hit_heading(table: Table, hit: WaitingHit) -> str:
    """Return the heading for a waiting hit, with its number if its attacker has several."""
    heading = f"{hit.by} hit {listed(hit.owing.targets)}"
    if len(table.owed[hit.by]) > 1:
        heading += f" (hit {hit.place})"
    return heading


def _label(held: Held, way: Way) -> str:
    name = name_of(held, way)
    return f"{name}: {way.name}" if way.name not in ("", name) else name


def _fields_of_offer(table: Table, answer: Answer) -> dict[str, Any]:
    who, way = answer.who, answer.way
    fields = _fields(who, answer.held, way)
    is_for_a_side = any(step.recipients in ("party", "allies") for step in way.steps)
    if answer.subject != who and answer.subject in table.characters:
        fields["on"] = answer.subject
    if answer.asks_for_targets or (is_for_a_side and "on" not in fields):
        fields["vs"] = _targets(table, who, way)
    return fields


def _fields(who: str, held: Held, way: Way) -> dict[str, Any]:
    fields: dict[str, Any] = {"who": who, "feature": name_of(held, way)}
    if way.name and name_of(held, way) == held.name:
        fields["way"] = way.name
    if any(step.amount == ANY for step in way.steps):
        fields["pay"] = ...
    return fields


def _targets(table: Table, who: str, way: Way) -> list[str]:
    """Return the side that a way is meant for."""
    hinders = any(step.condition or step.retarget for step in way.aimed_steps or way.steps)
    is_at_foes = (way.is_harmful or way.has_a_roll or hinders) == (who in table.characters)
    if any(step.clear or step.gain == "hope" for step in way.aimed_steps):
        is_at_foes = who not in table.characters
    party = [member.name for member in table.party]
    return table.undefeated_foes if is_at_foes else [*party, *table.companions]


def to_use(table: Table, who: str) -> Iterator[Offer]:
    """Yield a button for each way that a holder can use at will, and for what has only a cost."""
    character = table.characters.get(who)
    with_steps = [held for held in holdings.held_by(table, who) if held.mechanics.chosen_ways]
    for held in with_steps:
        for way in held.mechanics.ways:
            if way.when == "use":
                yield _use_button(table, who, held, way)
    known = {held.name for held in with_steps}
    for name, detail in _with_only_terms(table, who):
        if name not in known:
            group = "Things" if character and name in character.carried else "Features"
            use = Suggest(commands.Use, who=who, feature=name)
            yield Offer(group, f"Use {name}", use, card=who, detail=detail)


def _use_button(table: Table, who: str, held: Held, way: Way) -> Offer:
    character = table.characters.get(who)
    fields = _fields(who, held, way)
    summons = any(step.summon for step in way.steps)
    if way.aimed_steps and (
        way.needs_targets or way.is_an_attack or (character is None and not summons)
    ):
        fields["vs"] = _targets(table, who, way)
    if way.has_a_roll:
        fields |= roll_options(table, who)
        if "vs" not in fields and not any(step.roll and step.vs for step in way.steps):
            fields["vs"] = ...
    for step in way.steps:
        if step.react and character is None:
            fields["wait"] = True
        if step.form == "enter":
            fields |= {"form": ..., **({"trait": list(TRAITS)} if step.bonus_trait else {})}
    group, detail = "Features", in_words(table, who, held, way)
    if character and held.name in character.carried:
        group, detail = "Things", f"{character.counts[held.name]} left; {detail}"
    elif character and held.name in character.cards:
        group = "Cards"
    use = Suggest(commands.Use, **fields)
    return Offer(group, f"Use {_label(held, way)}", use, card=who, detail=detail)


def _with_only_terms(table: Table, who: str) -> Iterator[tuple[str, str]]:
    """Yield each thing that can be used for its cost or its limit, and those terms in words."""
    if numbers := holdings.secret_numbers(table, who):
        yield from ((name, _price(cost)) for name, cost in numbers.tactics.features.items())
    if not (character := table.characters.get(who)):
        return
    # A feature with no uses left keeps its button, so that the next does not slide into its place.
    for name, feature in character.features_at_hand.items():
        uses_left = f"{feature.left} of {feature.uses} left" if feature.per else ""
        if terms := ", ".join(filter(None, (uses_left, _price(feature.cost)))):
            yield name, terms
    for name, thing in character.carried.items():
        if thing.consumable:
            yield name, f"{character.counts[name]} left"


def _price(cost: Cost) -> str:
    return "" if cost == Cost() else descriptions.price(cost)


def roll_options(table: Table, who: str) -> dict[str, Any]:
    """Return the fields that the form of every roll and attack asks for."""
    if who in table.characters:
        experiences = list(table.characters[who].sheet.experiences)
    else:
        experiences = list(holdings.experiences_of_foes(table, [who]))
    before_a_roll = [
        str(Taken(held.name, way=way.name))
        for held in holdings.held_by(table, who)
        for way in held.mechanics.ways
        if way.when == "before-roll" and way.whose == "self"
        if prices.can_pay(table, who, held, way) and all(step.amount != ANY for step in way.steps)
    ]
    return {"experiences": experiences, "use": before_a_roll, "advantage": ..., "disadvantage": ...}
