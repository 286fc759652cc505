"""Works out what a typed `use` or `--use` means: whose feature, which way, and at whom."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from ledger.games.daggerheart import beastforms, holdings, moments, prices
from ledger.games.daggerheart.choices import usable_by
from ledger.games.daggerheart.commands import Attack, Boost, Damage, DualityRoll, TakeOffer, Use
from ledger.games.daggerheart.commands.fields import ARMOR_SLOT, Taken
from ledger.games.daggerheart.holdings import Held
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.steps import ANY, Way
from ledger.kit import (
    Command,
    Give,
    Library,
    Matcher,
    Omit,
    Refusal,
    Suggest,
    Turn,
    dice_sources,
    listed,
    match,
    names,
    same_as,
    shortened,
    targets,
    targets_of,
    whose,
)

U = TypeVar("U", bound=Use)

# The most words that are tried as a feature's name.
LONGEST_NAME = 16

ROLL_MOMENTS = ("before-roll", "after-roll")
ATTACK_MOMENTS = (*ROLL_MOMENTS, "hit", "attacked")
DAMAGE_MOMENTS = ("hit", "hurt", "dealt")


def with_library(use: U, library: Library, table: Table) -> U:
    """Return a `use` with the numbers of any Beastform that it enters, or adversary it summons."""
    if use.printed_form or use.summoned:
        return use
    user = _first_user(table, use)
    feature, way_name, rest = _split(table, user, use.feature)
    held = holdings.held_named(table, user, feature)
    ways = ways_named(held, way_name or use.way) if held else []
    steps = [step for way in ways for step in way.steps]
    if any(step.form == "enter" for step in steps):
        typed = use.form or tuple(filter(None, map(str.strip, rest.split(","))))
        form_names, form = beastforms.looked_up(library, typed, table.characters[user].tier)
        way = way_name or use.way
        return replace(use, feature=feature, way=way, form=form_names, printed_form=form)
    listings = {step.summon: library.get("adversary", step.summon) for step in steps if step.summon}
    return replace(use, summoned={name: found.numbers for name, found in listings.items() if found})


def _first_user(table: Table, use: Use) -> str:
    likely = (*table.characters, *table.undefeated_foes)
    everyone = table.everyone_and_the_scene
    return targets.expand(use, "who", "character or adversary", everyone, likely, table.groups).who


def _split(table: Table, user: str, typed: str) -> tuple[str, str, str]:
    """Return the feature and any way that the longest run of words names, and the other words."""
    features = usable_by(table, user)
    if typed in features:
        return typed, "", ""
    spells = _ways_by_name(holdings.held_by(table, user))
    words = typed.split()
    for length in range(min(len(words), LONGEST_NAME), 0, -1):
        name, rest = " ".join(words[:length]), " ".join(words[length:])
        choices = [*features, *spells, *_held_dice(table, user)]
        if names.abbreviation_matches(name, choices):
            own = names.abbreviation_matches(name, [*features, *spells])
            found = match(name, dict.fromkeys(own or choices), "feature or thing")
            return (spells[found], found, rest) if found in spells else (found, "", rest)
    return match(typed, [*features, *spells], "feature or thing"), "", ""


def _held_dice(table: Table, user: str) -> Collection[str]:
    return table.characters[user].dice if user in table.characters else ()


def _ways_by_name(holdings: Iterable[Held]) -> dict[str, str]:
    """Return the name of each way that has one of its own, such as a spell -> its feature."""
    return {
        way.name: held.name
        for held in holdings
        for way in held.mechanics.chosen_ways
        if moments.name_of(held, way) != held.name
    }


def ways_named(held: Held, typed: str) -> list[Way]:
    """Return the ways of a feature that can be chosen, or only those that a typed name means."""
    ways = held.mechanics.chosen_ways
    if not typed:
        return ways
    if not (way_names := dict.fromkeys(way.name for way in ways if way.name)):
        raise Refusal(f"{held.name} has no ways to choose among.", Omit(Use, "way"))
    name = match(typed, way_names, "way")
    return [way for way in ways if way.name == name]


def resolved(use: Use, table: Table, matcher: Matcher) -> Command:
    """Return a `use` as it is stored, or the command that takes a late offer or spends a die."""
    user = _first_user(table, use)
    feature, way_name, rest = _split(table, user, use.feature)
    held = holdings.held_named(table, user, feature)
    if pool := _pool_meant(table, user, feature, held):
        return Boost(user, pool).resolve(table, matcher)
    if rest:
        if isinstance(use.vs, int):
            use = replace(use, vs=None, difficulty=use.vs)
        use = replace(use, vs=_as_a_list(table, rest, targets_of(use, "vs")), vs_also=())
    ways = ways_named(held, way_name or use.way) if held else []
    is_harmful = any(way.is_harmful for way in ways)
    is_at_foes = is_harmful == (user in table.characters)
    others = table.undefeated_foes if is_at_foes else table.characters
    use = matcher.match(replace(use, feature=feature), prefer=(user, *others))
    use = use.with_dice_and_offers_matched(table)
    if held is None or not ways:
        return use
    way, answer = way_to_use(table, use, held, ways)
    use = replace(use, way=way.name)
    if answer is None or not way.changes_a_result:
        return use
    return _late_offer(table, use, answer)


def _pool_meant(table: Table, user: str, name: str, held: Held | None) -> str | None:
    """Return the held dice that a name stands for, if it is no feature that can be used itself."""
    dice = _held_dice(table, user)
    if held is None:
        return name if name in dice and name not in usable_by(table, user) else None
    pools = [step.name for step in held.mechanics.steps if step.name in dice]
    return pools[0] if pools and not held.mechanics.chosen_ways else None


def _as_a_list(table: Table, words: str, earlier: Sequence[str]) -> str:
    """Return targets with commas between them, whether or not they were typed so."""
    choices = [*table.everyone_and_the_scene, *table.groups()]
    is_one_name = "," in words or names.abbreviation_matches(words, choices)
    return ",".join((*earlier, *([words] if is_one_name else words.split())))


def way_to_use(
    table: Table, use: Use, held: Held, ways: Sequence[Way]
) -> tuple[Way, moments.Answer | None]:
    """Return the way that is meant and, if it is an offer, what it answers.

    An offer that is open wins over a way that starts something new, unless the targets that are
    named are of use only to that.
    """
    named = targets_of(use, "vs")
    offers = [
        answer
        for answer in moments.offers_to(table, use.who, if_unknown=True)
        if answer.held.name == held.name and answer.way in ways
    ]
    if len({answer.subject for answer in offers}) > 1:
        offers = [each for each in offers if each.subject in (*named, use.on)] or offers
    free = [way for way in ways if way.when in ("use", "before-roll")]
    if named and not use.way and any(way.needs_targets or way.has_a_roll for way in free):
        offers = [each for each in offers if each.asks_for_targets and not each.way.name]
    if not (offers or free):
        raise _no_moment(use.who, held, ways)
    candidates = (
        [answer.way for answer in offers] or [way for way in free if way.when == "use"] or free
    )
    unnamed = [way for way in candidates if not way.name]
    way_names = list(dict.fromkeys(way.name for way in candidates))
    if len(way_names) > 1 and not unnamed:
        choose = Suggest(Use, who=use.who, feature=held.name, way=way_names)
        raise Refusal(f"{held.name} can be used for {listed(way_names, 'or')}.", choose)
    way = (unnamed or candidates)[0]
    return way, next((answer for answer in offers if answer.way is way), None)


def _no_moment(who: str, held: Held, ways: Sequence[Way]) -> Refusal:
    from ledger.games.daggerheart import step_words

    return Refusal(
        f"{who} has nothing for {held.name} to answer just now, or has taken it already.",
        f"It is offered {step_words.occasion(ways[0])}.",
    )


def _late_offer(table: Table, use: Use, answer: moments.Answer) -> TakeOffer:
    """Return the command that decides a roll or damage again with an offer taken.

    That can forgive a cost and skip a step, so all that could be refused is checked here.
    """
    from ledger.games.daggerheart.rules import costs

    way = answer.way
    if use.also or use.times > 1:
        raise Refusal(f"{answer.name} is taken once, by one character.", "Name only them.")
    require_amount_to_pay(use, way, use.pay)
    trial = Turn(moments.before_the_result(table, answer), dice_sources.PlaceholderDice(), 0, False)
    costs.require_affordable(trial, use.who, answer.held, way, use.pay, answer.situation)
    named = tuple(name for name in targets_of(use, "vs") if name != answer.subject)
    if way.needs_targets and not (named or answer.implied_targets):
        ask = Suggest(Use, who=use.who, feature=answer.name, vs=...)
        raise Refusal(f"{answer.name} needs its targets.", ask)
    for step in way.steps:
        if step.retarget == "more":
            _require_room_for(table, answer, named, step.amount, use.pay)
    taken = Taken(
        answer.held.name, use.who, way.name, use.pay, way.when, answer.subject, named, late=True
    )
    return TakeOffer(taken, answer.situation.entry, answer.name)


def _require_room_for(
    table: Table, answer: moments.Answer, added: Sequence[str], most: Any, paid: int
) -> None:
    for name in added:
        if name in answer.situation.targets or name not in table.undefeated_foes:
            raise Refusal(f"{name} cannot be added to that attack.", "Name other adversaries.")
    room = len(added) if most == "all" else paid if most == "paid" else most
    if len(added) > room:
        raise Refusal(f"{answer.name} adds at most {room} to the targets.", "Name fewer.")


def require_amount_to_pay(command: Command, way: Way, chosen: int) -> None:
    name = getattr(command, "feature", "that feature")
    takes_any_amount = any(step.amount == ANY for step in way.steps)
    advice: Give | Omit | str
    if takes_any_amount and not chosen:
        advice = Give(command, "pay") if isinstance(command, Use) else "Add it, as in ward=2."
        raise Refusal(f"{name} takes as much as its user chooses to pay.", advice)
    if chosen and not takes_any_amount:
        advice = Omit(command, "pay") if isinstance(command, Use) else "Leave the number out."
        raise Refusal(f"{name} has no amount to choose.", advice)


def is_harmful(use: Use, table: Table) -> bool:
    held = holdings.held_named(table, use.who, use.feature)
    return held is not None and any(way.is_harmful for way in ways_named(held, use.way))


def matched_offers(
    table: Table, command: DualityRoll | Damage, *likely: str | None
) -> tuple[Taken, ...]:
    """Return a command's `--use` offers, each with its holder, its full names and its moment."""
    if isinstance(command, Damage):
        command_moments: Sequence[str] = DAMAGE_MOMENTS
    else:
        command_moments = ATTACK_MOMENTS if isinstance(command, Attack | Use) else ROLL_MOMENTS
    if isinstance(command, Attack | Use):
        likely += targets_of(command, "who" if isinstance(command, Attack) else "vs")
    matched = tuple(
        taken if taken.late else _matched(table, command, taken, command_moments, likely)
        for taken in command.use
    )
    names.require_distinct(
        [f"{whose(each.who)} {each.feature}" for each in matched if each.feature]
    )
    return matched


def _matched(
    table: Table, command: Command, taken: Taken, when: Sequence[str], likely: Sequence[str | None]
) -> Taken:
    everyone = [*table.characters, *table.gm_side]
    holders = [match(taken.who, everyone, "character or adversary")] if taken.who else everyone
    if same_as(taken.feature, [ARMOR_SLOT]) and taken.who and "hurt" in when:
        return Taken("", holders[0], moment="hurt", subject=holders[0], late=True)
    offers = {who: _offers_by_name(table, who) for who in holders}
    having = [who for who in holders if names.abbreviation_matches(taken.feature, offers[who])]
    who = next((who for who in likely if who in having), having[0] if len(having) == 1 else None)
    if who is None:
        raise _no_holder(taken, having)
    name = match(taken.feature, offers[who], "feature")
    held = offers[who][name]
    ways = ways_named(held, taken.way if name == held.name else name)
    fitting = [way for way in ways if way.when in when and not way.has_a_roll]
    if not fitting:
        advice = Suggest(Use, "If it stands alone", who=who, feature=name)
        raise Refusal(f"{name} is no offer on this command.", advice)
    way_names = list(dict.fromkeys(way.name for way in fitting))
    if len(way_names) > 1 and "" not in way_names:
        cause = f"{name} can be used for {listed(way_names, 'or')}."
        raise Refusal(cause, f'Say which, as in --use "{name}={way_names[0]}".')
    way = min(fitting, key=lambda way: way.name)
    require_amount_to_pay(command, way, taken.pay)
    return Taken(held.name, who, way.name, taken.pay, way.when)


def _offers_by_name(table: Table, who: str) -> dict[str, Held]:
    holdings_by_name = {
        held.name: held for held in holdings.held_by(table, who) if held.mechanics.chosen_ways
    }
    spells = _ways_by_name(holdings_by_name.values())
    return holdings_by_name | {name: holdings_by_name[feature] for name, feature in spells.items()}


def _no_holder(taken: Taken, having: Sequence[str]) -> Refusal:
    feature = shortened(taken.feature)
    if having:
        cause = f"{listed(having)} each have a feature called {feature!r}."
        return Refusal(cause, f'Say whose it is, as in --use "{having[0]}:{feature}".')
    return Refusal(
        f"{taken.who or 'nobody'} has {'no' if taken.who else 'an'} offer called {feature!r}.",
        "A card has to be in the loadout, and the ledger has to know the feature's steps.",
    )


def armor_as_an_offer(table: Table, who: str) -> TakeOffer | None:
    """Return the command that decides a character's latest damage again with an Armor Slot.

    That is needed only if a feature has fired on that damage, or may on the slot. Otherwise the
    slot simply gives an HP back.
    """
    hit = table.characters[who].hit
    damage = next(
        (each for each in table.situations if each.is_damage and who in each.targets), None
    )
    if not (
        damage and hit and hit.due and not hit.direct and prices.available(table, who, "", "armor")
    ):
        return None
    ways = (way for held in holdings.held_by(table, who) for way in held.mechanics.ways)
    needs = [needs for way in ways for needs in (way.needs, *(step.needs for step in way.steps))]
    needs += (held.step.needs for held in holdings.steps_in_force(table, who))
    if (who, "") not in damage.taken and all(each.armored is None for each in needs):
        return None
    return TakeOffer(
        Taken("", who, moment="hurt", subject=who, late=True), damage.entry, ARMOR_SLOT
    )
