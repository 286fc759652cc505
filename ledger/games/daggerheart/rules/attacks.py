"""Attacks, by characters and by adversaries."""

from ledger.games.daggerheart.character import HIDDEN, has
from ledger.games.daggerheart.commands import Attack, CallOff, React, Roll
from ledger.games.daggerheart.commands.fields import types_of
from ledger.games.daggerheart.events import attacks as events
from ledger.games.daggerheart.events.adversaries import MOMENTUM, FoeFeatureUsed
from ledger.games.daggerheart.events.rolls import reason
from ledger.games.daggerheart.rules import conditions, pending_hits, weapons
from ledger.games.daggerheart.rules.duality import Attempt, require_sense
from ledger.games.daggerheart.rules.guards import (
    active,
    evasion_of,
    numbers,
    require_in_reach,
    require_standing,
)
from ledger.games.daggerheart.rules.resources import gain_fear, spend_fear
from ledger.games.daggerheart.rules.rolls import act, partners_roll
from ledger.games.daggerheart.state import Numbers, Owing, Table
from ledger.kit import (
    Events,
    Fix,
    Give,
    Omit,
    Refusal,
    Slots,
    Step,
    Suggest,
    Turn,
    admits,
    decides,
    ledger_commands,
    notation,
    targets_of,
)

# What only a character's attack takes.
DUALITY = (
    "weapon",
    "trait",
    "countdowns",
    "experiences",
    "helpers",
    "hope_die",
    "bonus",
    "spend",
    "turned",
    "called",
)
NO_BLOCK = Numbers(Slots(0, 1), Slots(0, 0))


@admits(Attack)
def all_counts(table: Table, command: Attack, typed: bool) -> None:
    if command.damage:
        notation.parse(command.damage)
    if command.by in table.characters:
        if command.fear:
            raise Refusal("only the GM's side spends Fear on an attack.", Omit(command, "fear"))
        if (first := partners_roll(table, command.by)) and not first.owing:
            raise Refusal(
                f"{first.who}'s Tag Team roll was no attack, so it would deal no damage if kept.",
                Suggest(ledger_commands.Undo, f"To let {first.who} attack instead"),
                Suggest(
                    Roll, "For a Tag Team that is no attack", who=command.by, trait=..., vs=...
                ),
            )
        require_sense(table, command, targets_of(command) if command.evasion is None else ())
        return
    if foes := [name for name in targets_of(command) if name in table.foes]:
        cause = f"{foes[0]} is an adversary, so the attacker has to be a character."
        raise Refusal(cause, Suggest(Attack, who=foes[0], by=table.groups()["party"] or ...))
    plain = Attack(who=command.who)
    for field in (each for each in DUALITY if getattr(command, each) != getattr(plain, each)):
        raise Refusal("the GM's attack is a d20, with no Duality Dice.", Omit(command, field))
    if (command.damage or command.type) and not command.by:
        raise Refusal("damage is owed by someone.", Give(command, "by"))


@decides(Attack)
def attack(turn: Turn[Table], command: Attack) -> Events:
    table, by = turn.table, command.by
    for name in targets_of(command):
        require_in_reach(table, name)
    if by in targets_of(command):
        raise Refusal(f"{by} is both the attacker and a target.", "Leave them out of the targets.")
    if by in table.characters:
        yield from _by_a_character(turn, command, by)
    else:
        yield from _by_the_gm(turn, command)
    if by:
        yield from conditions.unhide(turn.table, by)


def _by_a_character(turn: Turn[Table], command: Attack, by: str) -> Events:
    table = turn.table
    active(table, by)
    if table.group and by != table.group.leader:
        cause = f"{table.group.leader} leads a group action, in which the others only react."
        raise Refusal(cause, Suggest(CallOff))
    arms = weapons.wielded(table, by, command.weapon, command.damage)
    attempt = Attempt(
        by,
        command.trait or arms.trait,
        targets_of(command),
        command.evasion,
        arms.name,
        arms.attack,
    )
    damage = Owing((), arms.damage, types_of(command.type) or arms.types)
    yield from act(turn, command, attempt, command.countdowns, damage)


def _by_the_gm(turn: Turn[Table], command: Attack) -> Events:
    table, by, targets = turn.table, command.by or "", targets_of(command)
    if any(name in table.foes for name in targets) or (by and by not in table.foes):
        raise Refusal("only a character attacks an adversary.", Give(command, "by"))
    evasions = [
        evasion_of(table, n) if command.evasion is None else command.evasion for n in targets
    ]
    if by:
        require_standing(table, by)
    block = numbers(table, by) if command.from_block and by else NO_BLOCK
    if command.fear:
        yield from spend_fear(turn, command.fear)
    because = conditions.swaying(table, command, targets)
    edges = [conditions.edge(command, because, name) for name in targets]
    faces = turn.pool("attack", 20, 1 + any(edges), reason(because))
    own = notation.parse(block.tactics.attack or "0").roll(turn.dice, "attack modifier").total
    terms = [("", own), *((name, boon.bonuses.attack) for name, boon in block.boons.items())]
    bonus = command.mod + sum(n for _, n in terms)
    aims = []
    for name, edge, evasion in zip(targets, edges, evasions, strict=True):
        kept = _kept(faces, edge)
        outcome = "critical" if kept == 20 else "hit" if kept + bonus >= evasion else "miss"
        aims.append(events.TargetResult(name, kept, evasion, outcome))
    first = aims[0]
    yield (
        rolled := events.GMAttacked(
            by,
            first.target,
            faces,
            first.kept,
            command.mod,
            first.evasion,
            first.outcome,
            tuple(aims[1:]),
            block is not NO_BLOCK,
            command.fear,
            # Format 1 stored no reasons, so without a stat block the answer alone gives them.
            because if command.from_block else (),
        )
    )
    if rolled.from_block:
        totals = tuple(dict.fromkeys(aim.kept + bonus for aim in aims))
        yield events.AttackBonusAdded(by, tuple(term for term in terms if term[1]), totals)
    if rolled.hit and block.tactics.momentum:
        yield FoeFeatureUsed(by, MOMENTUM)
        yield from gain_fear(turn, 1)
    if rolled.hit and by and (command.damage or block.damage):
        given = (("", command.damage),) if command.damage else ()
        critical = tuple(aim.target for aim in aims if aim.outcome == "critical")
        yield pending_hits.owe(
            turn.table, by, Owing(rolled.hit, given, types_of(command.type), critical)
        )


def _kept(faces: tuple[int, ...], edge: int) -> int:
    return faces[0] if not edge else max(faces) if edge > 0 else min(faces)


def _had_a_condition(table: Table, step: Step) -> bool:
    command = step.full_command
    if not isinstance(command, Attack) or command.who not in table.characters:
        return False
    target = table.characters[command.who]
    cancelled = bool(target.vulnerable and command.advantage and command.disadvantage)
    unseen = command.by in table.foes and has(conditions.effects_on(table, command.by), HIDDEN)
    return cancelled or unseen or has(target.effects, HIDDEN)


CONDITIONS_COUNT = Fix(
    2, "Hidden now counts in an attack, as does each source of advantage", _had_a_condition
)


@decides(React)
def react(turn: Turn[Table], command: React) -> Events:
    require_standing(turn.table, command.who)
    edge = command.advantage - command.disadvantage
    faces = turn.pool("reaction", 20, 1 + bool(edge))
    kept = _kept(faces, edge)
    outcome = "success" if kept == 20 or kept + command.mod >= command.vs else "failure"
    yield events.FoeReacted(command.who, faces, kept + command.mod, command.vs, outcome)
