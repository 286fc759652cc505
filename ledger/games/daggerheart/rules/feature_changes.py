"""The steps that change a track, a pool or the scene, each by the rule that a command would use."""

from itertools import count
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ledger.games.daggerheart import prices
from ledger.games.daggerheart.character import HeldDice
from ledger.games.daggerheart.commands import AddFoe, Use
from ledger.games.daggerheart.events.adversaries import FoesLeft
from ledger.games.daggerheart.events.death import StoodUp
from ledger.games.daggerheart.events.features import DiceHeld
from ledger.games.daggerheart.events.scene import Spotlit
from ledger.games.daggerheart.events.tracks import ArmorMarked, FearSpent, HopeLost
from ledger.games.daggerheart.events.uses import TokensSet
from ledger.games.daggerheart.rules import adversaries, companions, held_dice, pending_hits, tracks
from ledger.games.daggerheart.rules.resources import gain_fear, gain_hope
from ledger.games.daggerheart.steps import ALL, FeatureStep, worked_out
from ledger.kit import Events, countdowns, limits, same_as

if TYPE_CHECKING:
    from ledger.games.daggerheart.rules.feature_use import FeatureUse


def mark(use: "FeatureUse", step: FeatureStep) -> Events:
    turn = use.turn
    victims = [name for name in use.affected(step) if turn.table.can_be_hit(name)]
    amount = (yield from use.amount(step)) if victims else 0
    for name in victims if amount else ():
        table = turn.table
        track: str = step.mark
        if track == "armor" and not prices.available(table, name, "", "armor"):
            track = "hp" if step.or_hp else ""
        if not track or not table.can_be_hit(name):
            continue
        if name in table.companions:
            yield companions.mark_stress(table, name, amount if track == "stress" else 1)
        elif name in table.foes:
            yield from adversaries.mark(turn, name, track, amount)
        elif track == "armor":
            yield ArmorMarked(name, min(amount, prices.available(table, name, "", "armor")))
        elif track == "hp":
            yield from tracks.mark_hp(turn, name, amount)
        else:
            yield from tracks.mark_stress(turn, name, amount)


def clear(use: "FeatureUse", step: FeatureStep) -> Events:
    turn = use.turn
    recipients = use.affected(step)
    if not recipients:
        return
    amount = None if step.amount == ALL else (yield from use.amount(step))
    for name in recipients:
        table = turn.table
        if name in table.characters:
            yield from tracks.clear_track(turn, name, step.clear, amount)
            if step.clear == "hp" and amount != 0 and table.characters[name].state == "dying":
                yield StoodUp(name)
        elif name in table.companions and step.clear != "armor":
            yield companions.clear_stress(table, name, amount)
        elif name in table.foes and step.clear != "armor" and amount != 0:
            yield from adversaries.clear(turn, name, step.clear, amount or limits.NUMBER)


def gain(use: "FeatureUse", step: FeatureStep) -> Events:
    recipients = use.affected(step)
    amount = (yield from use.amount(step)) if recipients else 0
    if step.gain == "fear":
        if amount:
            yield gain_fear(use.table, amount)
        return
    for name in _characters_among(use, recipients):
        if step.gain == "hope":
            yield gain_hope(use.table, name, amount)
            continue
        tokens = prices.tokens_of(use.held.name)
        most = worked_out(step.most, use.value_of()) if step.most else limits.NUMBER
        yield TokensSet(
            name, tokens, min(most, use.table.characters[name].counts.get(tokens, 0) + amount)
        )


def lose(use: "FeatureUse", step: FeatureStep) -> Events:
    victims = use.affected(step)
    amount = (yield from use.amount(step)) if victims else 0
    if step.lose == "fear":
        if amount:
            yield FearSpent(min(amount, use.table.fear))
        return
    for name in _characters_among(use, victims):
        yield HopeLost(name, min(amount, use.table.characters[name].hope))


def hold(use: "FeatureUse", step: FeatureStep) -> Events:
    """Put tokens or dice on a sheet, in place of the earlier ones. With `most`, dice add up."""
    for name in _characters_among(use, use.affected(step)):
        amount = yield from use.amount(step)
        if step.hold == "token":
            yield TokensSet(name, prices.tokens_of(use.held.name), amount)
        elif amount:
            pool = step.name or use.name
            pool = same_as(pool, use.table.characters[name].dice) or pool
            sides = worked_out(step.sides, use.value_of())
            faces = held_dice.starting_faces(
                use.turn, f"{name}'s {pool}", amount, sides, rolled=step.rolled, rising=step.rising
            )
            if step.most and (old := use.table.characters[name].dice.get(pool)):
                faces = (*old.faces, *faces)[: worked_out(step.most, use.value_of())]
            yield DiceHeld(name, pool, HeldDice(sides, faces, step.until or "session", step.rising))


def _characters_among(use: "FeatureUse", names: list[str]) -> list[str]:
    return [name for name in names if name in use.table.characters]


def spotlight(use: "FeatureUse", step: FeatureStep) -> Events:
    """Spotlight adversaries at no further cost. The GM names them, or picks them by the roll."""
    if not use.applies(step):
        return
    yield from use.amount(step)
    for name in use.recipients(step):
        if name in use.table.undefeated_foes:
            yield Spotlit(name, granted=True)


def summon(use: "FeatureUse", step: FeatureStep) -> Events:
    """Bring in adversaries, if the library had their stat block when the feature was used."""
    block = use.command.summoned.get(step.summon) if isinstance(use.command, Use) else None
    if block is None or not use.applies(step):
        return
    amount = yield from use.amount(step)
    room = limits.THINGS - len(use.table.foes)
    if min(amount, room) > 0:
        block = replace(block, tactics=replace(block.tactics, name=step.summon))
        before = use.table.foes
        yield from adversaries.add(use.turn, AddFoe(step.summon, min(amount, room), block=block))
        use.summoned += (name for name in use.table.foes if name not in before)
    if step.replaces and use.who in use.table.foes:
        yield from pending_hits.lapse_hits_involving(use.table, (use.who,))
        yield FoesLeft((use.who,))


def countdown(use: "FeatureUse", step: FeatureStep) -> Events:
    """Start a countdown. An adversary's is secret, since its name is that of a feature."""
    if not use.applies(step) or len(use.table.countdowns) >= limits.THINGS:
        return
    names = (step.countdown if n == 1 else f"{step.countdown} {n}" for n in count(1))
    name = next(name for name in names if not same_as(name, use.table.countdowns))
    start = str(use.worked_out(step).amount or 1)
    is_secret = use.who in use.table.gm_side
    command = countdowns.AddCountdown(name, start, loop=step.loop, secret=is_secret)
    yield from countdowns.begin(use.turn, command, step.type or "manual")
