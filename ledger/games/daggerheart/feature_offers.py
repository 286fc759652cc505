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
from ledger.games.daggerheart.stat_blocks import TRAITS, Cost, traits_named
from ledger.games.daggerheart.state import Table, WaitingHit
from ledger.games.daggerheart.steps import ALL, ANY, WEAPON, FeatureStep, Way, worked_out
from ledger.kit import Offer, Owed, Suggest, listed, whose

# An amount with one of these words is not known until the feature is used.
KNOWN_LATER = re.compile(rf"{ALL}|{ANY}|paid|marked$|left|damage|targets|users|rolled")
MOST_PAID = 12
CARDS_TAB = "Cards"
THINGS_TAB = "Things"
# The fields of a roll that are seldom needed.
RARE_ROLL_FIELDS = ("mod", "bonus", "spend", "called")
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
    return words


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
    if answer.held.mechanics.source == "text":
        words += ", going by its text"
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
        amounts = _amounts_to_pay(table, who, answer.held, answer.way)
        take = Suggest(commands.Use, **_fields_of_offer(table, answer) | amounts)
        detail = in_words(table, who, answer.held, answer.way)
        offer = Offer(
            heading,
            label,
            take,
            "due",
            detail=detail,
            labels=_labels(take) | _label_of_payment(answer.way),
        )
        yield replace(offer, rolls=not all(map(_rolls_nothing_now, answer.way.steps)))


def _rolls_nothing_now(step: FeatureStep) -> bool:
    """Return whether a step only pays, moves a hit, or adds to damage that is rolled later."""
    is_fixed = isinstance(step.amount, int) and bool(step.pay or step.lessen or step.retarget)
    return is_fixed or step.bonus == "damage"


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
    with_steps = [held for held in holdings.held_by(table, who) if held.mechanics.chosen_ways]
    for held in with_steps:
        for way in held.mechanics.ways:
            if way.when == "use":
                yield _use_button(table, who, held, way)
    known = {held.name for held in with_steps}
    for name, detail in dict(_with_only_terms(table, who)).items():
        if name not in known:
            yield _on_sheet(table, name, name, Suggest(commands.Use, who=who, feature=name), detail)


def attacking_spells(table: Table, who: str) -> Iterator[Offer]:
    """Yield a button for each attack that a character makes with a card or a feature."""
    for held in holdings.held_by(table, who):
        for way in held.mechanics.ways:
            if way.when == "use" and way.is_an_attack:
                # The button has room for only the cost and the damage. Its form has the whole text.
                main = filter(_is_cost_or_damage, way.steps)
                steps = tuple(_with_numbers(table, who, step) for step in main)
                detail = step_words.steps(replace(way, steps=steps))
                offer = _use_button(table, who, held, way)
                yield replace(
                    offer,
                    place="roll",
                    group="Attack",
                    tab="",
                    detail=detail,
                    lacking=offer.lacking.replace(offer.detail, detail),
                )


def _is_cost_or_damage(step: FeatureStep) -> bool:
    return bool(step.pay or (step.damage and step.needs == holdings.NO_NEEDS))


def _use_button(table: Table, who: str, held: Held, way: Way) -> Offer:
    character = table.characters.get(who)
    fields = _fields(who, held, way) | _amounts_to_pay(table, who, held, way)
    summons = any(step.summon for step in way.steps)
    if way.aimed_steps and (
        way.needs_targets or way.is_an_attack or (character is None and not summons)
    ):
        fields["vs"] = _targets(table, who, way)
    if way.has_a_roll:
        fields |= roll_options(table, who, "attack" if way.is_an_attack else "")
        if not (fields.get("vs") or any(step.roll and step.vs for step in way.steps)):
            fields["vs"] = ...
    for step in way.steps:
        if step.react and character is None:
            fields["wait"] = True
        if step.form == "enter":
            fields |= {"form": ..., **({"trait": list(TRAITS)} if step.bonus_trait else {})}
    detail = in_words(table, who, held, way)
    if character and held.name in character.carried:
        detail = f"{character.counts[held.name]} left; {detail}"
    offer = _on_sheet(table, held.name, _label(held, way), Suggest(commands.Use, **fields), detail)
    more = [*RARE_ROLL_FIELDS, "countdowns"] if way.has_a_roll else []
    more += ["damage", "type"] if any(step.damage for step in way.steps) else []
    more += ["on"] if character else ["announce", "difficulty"]
    more += ["trait"] if character and way.has_a_roll else []
    lacking = "" if prices.can_pay(table, who, held, way) else f"Not now: {detail}"
    if character and character.form and held.mechanics.spell:
        lacking = "Not in a Beastform"
    return replace(
        offer,
        more=tuple(more),
        required=("form",) if "form" in fields else (),
        labels=offer.labels | _label_of_payment(way),
        shown=option_labels(table, who),
        lacking=lacking,
    )


def _chosen_payment(way: Way) -> str:
    """Return what a way is paid in, if its user chooses how much."""
    return next((step.pay for step in way.steps if step.pay and step.amount == ANY), "")


def _label_of_payment(way: Way) -> dict[str, str]:
    resource = _chosen_payment(way)
    if not resource:
        return {}
    return {"pay": "Tokens to pay" if resource == "token" else f"{resource.title()} to pay"}


def _amounts_to_pay(table: Table, who: str, held: Held, way: Way) -> dict[str, list[str]]:
    """Return the choices for the field `pay`, if there are any."""
    resource = _chosen_payment(way)
    most = min(prices.available(table, who, held.name, resource), MOST_PAID) if resource else 0
    return {"pay": [str(amount) for amount in range(1, most + 1)]} if most else {}


def _on_sheet(table: Table, name: str, label: str, use: Suggest, detail: str) -> Offer:
    """Return the button that uses a feature, a card or a thing, in its place on a sheet."""
    who = use.fields["who"]
    offer = Offer("Features", f"Use {label}", use, card=who, detail=detail, labels=_labels(use))
    character = table.characters.get(who)
    if character is None:
        return offer
    group = "Cards" if name in character.cards else "Features"
    offer = replace(offer, label=label, about=(*next(holdings.owners(table, who, name)), name))
    if name in character.carried:
        return replace(offer, group="Things", tab=THINGS_TAB)
    return replace(offer, group=group, tab=CARDS_TAB)


def _labels(use: Suggest) -> dict[str, str]:
    is_aimed = isinstance(use.fields.get("vs"), list)
    return {
        "vs": "At whom" if is_aimed else "Difficulty, if you know it",
        "form": "Which Beastform",
        "experiences": "Experiences",
    }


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
    for name in character.loadout:
        # The ledger applies nothing of such a card, but the table still sees that it was played.
        mechanics = character.cards[name].mechanics
        if name not in character.features and not (mechanics and mechanics.ways):
            yield name, ""
    for name, thing in character.carried.items():
        if thing.consumable:
            yield name, f"{character.counts[name]} left"


def _price(cost: Cost) -> str:
    return "" if cost == Cost() else descriptions.price(cost)


def roll_options(table: Table, who: str, kind: str = "", trait: str = "") -> dict[str, Any]:
    """Return the fields that the form of every roll asks for.

    `kind` is "attack" or "reaction", if the roll is known to be one.
    """
    if who in table.characters:
        experiences = list(table.characters[who].sheet.experiences)
    else:
        experiences = list(holdings.experiences_of_foes(table, [who]))
    usable = [name for name, _, way in _before_a_roll(table, who) if _may_fit(way, kind, trait)]
    return {"experiences": experiences, "use": usable, "advantage": ..., "disadvantage": ...}


def option_labels(table: Table, who: str) -> dict[str, str]:
    """Return the labels for the choices of `roll_options`, each with its bonus or its cost."""
    labels = {}
    for name, held, way in _before_a_roll(table, who):
        labels[name] = f"{_label(held, way)}: {in_words(table, who, held, way)}"
    if character := table.characters.get(who):
        labels |= {name: f"{name} {bonus:+}" for name, bonus in character.experiences.items()}
    return labels


def _before_a_roll(table: Table, who: str) -> Iterator[tuple[str, Held, Way]]:
    for held in holdings.held_by(table, who):
        for way in held.mechanics.ways:
            is_own = way.when == "before-roll" and way.whose == "self"
            has_a_price = all(step.amount != ANY for step in way.steps)
            if is_own and has_a_price and prices.can_pay(table, who, held, way):
                yield str(Taken(held.name, way=way.name)), held, way


def _may_fit(way: Way, kind: str, trait: str) -> bool:
    """Return False for a way that is only for another trait, or for another kind of roll."""
    if trait and way.needs.trait and trait not in traits_named(way.needs.trait):
        return False
    other_kind = "reaction" if kind == "attack" else "attack"
    return other_kind not in way.needs.roll and not (
        kind == "reaction" and "action" in way.needs.roll
    )
