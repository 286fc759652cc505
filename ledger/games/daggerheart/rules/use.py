"""The `use` command: who may use what, and at whom. The steps are done in feature_use.py."""

from collections.abc import Sequence

from msgspec.structs import replace

from ledger.games.daggerheart import commands, holdings, moments, prices, use_lines
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands import Attack, Use
from ledger.games.daggerheart.events import features as events
from ledger.games.daggerheart.events.adversaries import FoeActed, FoeFeatureUsed
from ledger.games.daggerheart.events.loot import Consumed
from ledger.games.daggerheart.events.uses import FeatureApplied, FeatureReadied
from ledger.games.daggerheart.holdings import Held
from ledger.games.daggerheart.rules import (
    answers,
    costs,
    feature_effects,
    feature_rolls,
    landing,
    minions,
)
from ledger.games.daggerheart.rules.duality import require_sensible_roll
from ledger.games.daggerheart.rules.feature_use import FeatureUse
from ledger.games.daggerheart.rules.guards import (
    USE_THE_GMS_COPY,
    require_active,
    require_active_or_resting,
    require_numbers,
    require_present,
    require_targetable,
    require_undefeated,
    suggest_sync,
)
from ledger.games.daggerheart.rules.resources import pay
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import Cost
from ledger.games.daggerheart.state import Readied, Table
from ledger.games.daggerheart.steps import ANY, ATTACK, Way
from ledger.kit import (
    Events,
    Give,
    Omit,
    Refusal,
    Suggest,
    Turn,
    Withheld,
    admits,
    counted,
    decides,
    given_fields,
    listed,
    notation,
    targets_of,
    whose,
)

# The options that make sense only for a way that has a certain kind of step.
OPTIONS_BY_VERB = {
    ("roll",): (
        "experiences", "helpers", "hope_die", "bonus", "spend", "turned", "called", "mod",
        "advantage", "disadvantage", "countdowns",
    ),
    ("roll", "react"): ("difficulty", "use"),
    ("roll", "form"): ("trait",),
    ("react",): ("wait",),
    ("damage",): ("damage", "type"),
    ("form",): ("form",),
}  # fmt: skip


@admits(Use)
def check_use(table: Table, command: Use, typed: bool) -> None:
    """Refuse an option that the feature has no use for, since it would be ignored in silence."""
    held = holdings.held_named(table, command.who, command.feature)
    ways = [way for way in held.mechanics.chosen_ways if way.name == command.way] if held else []
    verbs = {step.verb for way in ways for step in way.steps}
    given = given_fields(command)
    for needed, options in OPTIONS_BY_VERB.items():
        if verbs.isdisjoint(needed) and (unused := [name for name in options if name in given]):
            cause = f"the ledger knows of no {needed[0]} step in {command.feature}."
            raise Refusal(cause, Omit(command, *unused))
    if command.announce and command.who not in table.gm_side:
        raise Refusal("a character's features are no secret.", Omit(command, "announce"))
    if command.damage:
        notation.parse(command.damage)  # This refuses dice that are badly written.
    if "roll" in verbs and command.who in table.characters:
        require_sensible_roll(
            table, command, () if command.difficulty else targets_of(command, "vs")
        )


@decides(Use)
def use(turn: Turn[Table], command: Use) -> Events:
    if not command.feature:
        raise Withheld("that feature is the GM's secret.", USE_THE_GMS_COPY)
    users = targets_of(command)
    first = holdings.held_named(turn.table, users[0], command.feature)
    if first and any(way.together for way in first.mechanics.ways):
        minions_taking_part = minions.taking_part(turn.table, users)
        yield from _use_steps(turn, replace(command, also=()), first, minions_taking_part)
        return
    for who in users:
        own = replace(command, who=who, also=())
        held = holdings.held_named(turn.table, who, command.feature)
        if held and held.mechanics.chosen_ways:
            yield from _use_steps(turn, own, held, (who,))
        elif who in turn.table.gm_side:
            yield from _pay_for_an_adversary(turn, own)
        else:
            yield from _pay_for_a_character(turn, own)
    if command.use:
        answers.require_all_taken(turn, command.use)


def _use_steps(turn: Turn[Table], command: Use, held: Held, users: Sequence[str]) -> Events:
    table = turn.table
    who = command.who
    ways = [way for way in held.mechanics.chosen_ways if way.name == command.way]
    way, answer = use_lines.way_to_use(table, command, held, ways or held.mechanics.chosen_ways)
    if answer and way.changes_a_result:
        raise Refusal(
            f"{held.name} changes a roll or damage, and is taken within that entry.",
            "Correct that entry, with --use.",
        )
    if answer is None:
        _require_able(table, who, held, way)
    readied = table.readied.get(who)
    is_paid_for = readied is not None and (readied.feature, readied.way) == (held.name, way.name)
    paid = readied.paid if readied and is_paid_for else command.pay
    use_lines.require_amount_to_pay(command, way, paid)

    def new_use() -> FeatureUse:
        one = FeatureUse(turn, who, held, way, paid=paid, command=command)
        one.users = len(users)
        one.is_paid_for = is_paid_for
        _aim(one, command, answer)
        return one

    first = new_use()
    _require_sensible(first, command)
    _require_affordable(first, command, times=command.times)
    lacks_targets = way.needs_targets and not first.targets and not isinstance(command.vs, int)
    if lacks_targets and (answer or is_paid_for):
        raise Refusal(
            f"{first.name} needs its targets.", Suggest(Use, who=who, feature=first.name, vs=...)
        )
    yield from _announce(first, command, users, answer)
    if lacks_targets:
        yield from _pay_opening_costs(first, command.times)
        return
    if is_paid_for:
        yield FeatureReadied(who, None)
    for _ in range(command.times):
        one = new_use()
        yield from one.run()
        if answer and answer.hit and not way.has_a_roll:
            yield from landing.add_to_hit(turn.table, answer.hit, one.for_now)


def _aim(use: FeatureUse, command: Use, answer: moments.Answer | None) -> None:
    """Give a use its targets. One ally who is named for a way with none gets its benefit."""
    named = targets_of(command, "vs")
    ally = (command.on,) if command.on else ()
    is_aimed = bool(use.way.aimed_steps) or use.way.has_a_roll
    if answer:
        use.answer(answer, named or ally)
    elif is_aimed:
        use.aim(named or ally)
    elif len(named) > 1 or not set(named) <= use.table.characters.keys():
        raise Refusal(
            f"the ledger applies nothing of {use.name} to {listed(named)}.",
            "Leave out the targets.",
        )
    else:
        use.recipient = command.on or next(iter(named), use.who)


def _require_able(table: Table, who: str, held: Held, way: Way) -> None:
    if who in table.foes:
        require_undefeated(table, who)
    if who in table.characters:
        require = require_active if way.has_a_roll else require_active_or_resting
        if (form := require(table, who).form) and held.mechanics.spell:
            leave = Suggest(commands.EndEffect, "To drop out of it", who=who, effect=form[0])
            raise Refusal(f"{who} cannot cast a card's spell in a Beastform.", leave)
    if way.when == "use" and not holdings.needs_hold(table, who, way.needs, Situation(who, ())):
        from ledger.games.daggerheart import step_words

        raise Refusal(
            f"{who} cannot use {held.name} just now.",
            f"It is used {step_words.occasion(way)}.",
        )


def _require_sensible(use: FeatureUse, command: Use | Attack) -> None:
    """Refuse all that could go wrong later, since no refusal may follow a die."""
    table, way = use.table, use.way
    for name in (*use.named, use.recipient):
        if name == use.who and not (way.is_an_attack and name in use.named):
            continue
        if name == use.who:
            raise Refusal(
                f"{name} is both the attacker and a target.", "Leave them out of the targets."
            )
        if name in table.characters and not way.is_harmful:
            require_present(table, name)
        elif name in table.everyone and way.is_harmful:
            require_targetable(table, name)
    for step in way.steps:
        if step.form == "enter" and isinstance(command, Use):
            feature_effects.require_form(table.characters[use.who].tier, command, step)
        own = table.difficulty_of(use.who) if use.who in table.gm_side else None
        if step.react and not (step.vs or own or getattr(command, "difficulty", None)):
            cause = f"{use.name} calls for a reaction roll, and has no Difficulty."
            raise Refusal(cause, Give(Use, "difficulty"))
    if use.way.has_a_roll:
        _require_sensible_roll(use, command)
    if isinstance(command, Use):
        _require_no_wasted_bonus(use, command)


def _require_sensible_roll(use: FeatureUse, command: Use | Attack) -> None:
    table, way = use.table, use.way
    if table.group and use.who in table.characters and use.who != table.group.leader:
        cause = f"{table.group.leader} leads a group action, in which the others only react."
        raise Refusal(cause, Suggest(commands.CallOff))
    after_the_roll = way.steps[[bool(step.roll) for step in way.steps].index(True) + 1 :]
    step = next(step for step in way.steps if step.roll)
    has_a_difficulty = step.vs or use.targets or feature_rolls.given_difficulty(command)
    if (after_the_roll or way.on_success) and not (
        has_a_difficulty or way.needs_targets or step.to
    ):
        raise Refusal(
            f"what {use.name} does depends on a success, and its roll has no Difficulty.",
            Suggest(Use, "Name a target, or give a number", who=use.who, feature=use.name, vs=...),
        )
    is_in_tag_team = table.tag_team is not None and use.who in table.tag_team.pair
    if is_in_tag_team and any(not (step.damage or step.is_for_now) for step in after_the_roll):
        raise Refusal(
            f"{use.name} does more than damage, and a Tag Team keeps only a roll and its damage.",
            Suggest(
                Attack,
                "To roll it as a plain spell",
                who=...,
                by=use.who,
                weapon="Spell",
                damage=...,
            ),
        )
    if getattr(command, "times", 1) > 1:
        raise Refusal(
            f"{use.name} makes a roll, so it is used once at a time.", Omit(command, "times")
        )


def _require_no_wasted_bonus(use: FeatureUse, command: Use) -> None:
    lasting = [step for step in use.way.steps if step.bonus and step.recipients == "self"]
    if (
        not lasting
        or use.way.has_a_roll
        or use.situation
        or use.recipient not in use.table.characters
    ):
        return
    recipient = use.table.characters[use.recipient]
    if use.name in recipient.effects:
        end = Suggest(commands.EndEffect, "If it is over", who=recipient.name, effect=use.name)
        raise Refusal(f"{recipient.name} has the effect of {use.name} already.", end)
    if command.times > 1:
        raise Refusal(f"the bonus of {use.name} does not add up.", Omit(command, "times"))


def _require_affordable(use: FeatureUse, command: Use | Attack, times: int = 1) -> None:
    turn, who, held, way = use.turn, use.who, use.held, use.way
    if way.on_success or not use.is_paid_for:
        costs.require_a_use_left(turn, who, held, way, times)
    steps = way.steps[len(use.opening_payments) :] if use.is_paid_for else way.steps
    price = prices.price_of(turn.table, who, steps * times, use.paid, use.situation)
    if price["hope"] and who in turn.table.characters:
        price["hope"] += len(command.experiences)
    costs.require_price(turn, who, held.name, price)


def _announce(
    use: FeatureUse, command: Use, users: Sequence[str], answer: moments.Answer | None
) -> Events:
    """Yield the events that name the feature. Players are not told which an adversary's is."""
    table, who, name = use.table, use.who, use.held.name
    is_the_gms = who in table.gm_side
    if is_the_gms:
        is_reacting = name in require_numbers(table, who).tactics.reactions or answer is not None
        for user in users:
            yield FoeActed(user, use.name if command.announce else "", reacting=is_reacting)
            yield FoeFeatureUsed(user, use.name)
    loot = None if is_the_gms else table.characters[who].carried.get(name)
    if answer:
        yield from answers.announce(table, answer, inside=False, untold=is_the_gms)
    elif loot and loot.consumable:
        yield from _consume(
            use.turn, table.characters[who], command, "" if use.recipient == who else use.recipient
        )
    elif not is_the_gms:
        is_named_by_its_roll = use.way.has_a_roll and not any(step.vs for step in use.way.steps)
        targets = (
            () if is_named_by_its_roll else use.named or (use.recipient,) * (use.recipient != who)
        )
        is_untold = use.way.is_an_attack and bool(use.named) and is_named_by_its_roll
        is_untold &= all(step.roll != ATTACK for step in use.way.steps)
        spell = use.name if use.name != name else ""
        yield FeatureApplied(who, name, spell, targets, inside=is_untold, untold=is_untold)


def _pay_opening_costs(use: FeatureUse, times: int) -> Events:
    """Pay for a way that has no targets yet. If it attacks, the user's next attack takes it."""
    for _ in range(times):
        if not use.way.on_success:
            yield from costs.spend_limit(use.table, use.who, use.held, use.way)
        for step in use.opening_payments:
            yield from use.pay(step)
    if use.way.has_a_roll:
        yield FeatureReadied(use.who, Readied(use.held.name, use.way.name, use.paid, use.users))


def attack_with(
    turn: Turn[Table], command: Attack, held: Held, way: Way, readied: Readied | None
) -> Events:
    """Make an attack that is a feature's, because `--with` names it or because it was readied."""
    who = command.by or ""
    _require_able(turn.table, who, held, way)
    use = FeatureUse(turn, who, held, way, paid=readied.paid if readied else 0, command=command)
    use.aim(targets_of(command))
    if readied:
        use.is_paid_for = True
        use.users = readied.users
    elif any(step.amount == ANY for step in way.steps):
        ask = Suggest(Use, who=who, feature=use.name, vs=",".join(use.targets), pay=...)
        raise Refusal(f"{use.name} takes as much as its user chooses to pay.", ask)
    _require_sensible(use, command)
    _require_affordable(use, command)
    if readied:
        yield FeatureReadied(who, None)
    if who in turn.table.characters:
        yield FeatureApplied(
            who,
            held.name,
            use.name if use.name != held.name else "",
            inside=True,
            untold=bool(readied),
        )
    else:
        yield FoeFeatureUsed(who, use.name)
    yield from use.run()


# Features whose steps are not known. Only their cost is paid, and their use counted.


def _pay_for_an_adversary(turn: Turn[Table], command: Use) -> Events:
    who = command.who
    if who in turn.table.foes:
        require_undefeated(turn.table, who)
    _refuse_options_for_steps(command)
    tactics = require_numbers(turn.table, who).tactics
    announced = command.feature if command.announce else ""
    yield FoeActed(who, announced, reacting=command.feature in tactics.reactions)
    yield FoeFeatureUsed(who, command.feature)
    yield from pay(turn, who, tactics.features.get(command.feature, Cost()), command.times)


def _pay_for_a_character(turn: Turn[Table], command: Use) -> Events:
    who, name = command.who, command.feature
    if who not in turn.table.characters:
        raise Refusal(f"{who} has no features.", "A companion's options are its owner's to use.")
    character = require_active(turn.table, who)
    _refuse_options_for_steps(command)
    _require_at_hand(character, name)
    loot = character.carried.get(name)
    feature = character.features.get(name)
    if loot and loot.consumable:
        yield from _consume(turn, character, command, "")
    elif feature is None or (feature.origin and not feature.per and feature.cost == Cost()):
        yield events.FreeFeatureUsed(who, name)
    else:
        uses_left = feature.left
        if feature.per:
            uses = f"only {counted(uses_left, 'use')}" if uses_left else "no use"
            period = events.PERIOD_NAMES[feature.per]
            cause = f"{who} has {uses} of {name} left until the next {period}."
            uses_left -= turn.afford(command.times, uses_left, cause, suggest_sync(who, name))
        yield events.FeatureUsed(who, name, uses_left)
    cost = feature.cost if feature else loot.mechanics.cost if loot else Cost()
    yield from pay(turn, who, cost, command.times)


def _refuse_options_for_steps(command: Use) -> None:
    name = command.feature
    if command.way:
        raise Refusal(f"{name} has no ways to choose among.", Omit(command, "way"))
    if command.pay:
        raise Refusal(f"{name} has no amount to choose.", Omit(command, "pay"))
    if command.on:
        raise Refusal(f"the ledger applies nothing of {name} to anyone.", Omit(command, "on"))


def _require_at_hand(character: Character, name: str) -> None:
    who = character.name
    if name in character.vault and not character.cards[name].place:
        recall = Suggest(commands.SwapCard, who=who, incoming=name)
        raise Refusal(f"{name} is in {whose(who)} vault.", recall)
    if name in character.features and name not in (*character.features_at_hand, *character.cards):
        raise Refusal(
            f"{who} does not carry {name}.", Suggest(commands.GiveLoot, who=who, thing=name)
        )


def _consume(turn: Turn[Table], character: Character, command: Use, on: str) -> Events:
    who, name = character.name, command.feature
    held = character.counts[name]
    cause = f"{who} has {held} of {name}, and this takes {command.times}."
    for _ in range(turn.afford(command.times, held, cause, suggest_sync(who, name))):
        yield Consumed(who, name, on)
