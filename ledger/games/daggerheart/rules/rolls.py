"""Action and reaction rolls, and what follows from them."""

from collections.abc import Sequence

from msgspec.structs import replace

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.commands import Roll, Throw
from ledger.games.daggerheart.events import rolls as events
from ledger.games.daggerheart.rules import pending_hits
from ledger.games.daggerheart.rules.duality import Attempt, make, require_sense
from ledger.games.daggerheart.rules.guards import active
from ledger.games.daggerheart.rules.resources import gain_fear, gain_hope
from ledger.games.daggerheart.rules.tracks import clear_track
from ledger.games.daggerheart.rules.weapons import wielded
from ledger.games.daggerheart.state import GroupAction, HeldRoll, Owing, Table
from ledger.kit import (
    Events,
    Fix,
    Give,
    Omit,
    Refusal,
    Step,
    Suggest,
    Turn,
    admits,
    countdowns,
    decides,
    require_distinct,
    targets,
    targets_of,
)

KINDS = ("manual", "standard", "progress", "consequence", "long-term")
BACKING = {"failure": -1, None: 0}
TICKS = {
    "progress": {"critical": 3, "success-hope": 2, "success-fear": 1},
    "consequence": {"failure-fear": 3, "failure-hope": 2, "success-fear": 1},
}


@admits(Roll)
def all_counts(table: Table, command: Roll, typed: bool) -> None:
    require_sense(table, command, targets_of(command, "vs"))
    if _joins_an_attack(table, command) and not _is_at_foes(table, command):
        raise Refusal(
            "this Tag Team is an attack, so both attack and both roll damage.",
            Suggest(commands.Attack, who=..., by=command.who),
        )


@decides(Roll)
def roll(turn: Turn[Table], command: Roll) -> Events:
    table, attempt = turn.table, Attempt.of(command)
    if command.also:
        yield from _react_together(turn, command)
        return
    active(table, command.who)
    if table.group and command.who != table.group.leader:
        yield from _back_the_leader(turn, command, table.group, attempt)
    elif command.reaction:
        yield from _react(turn, command, attempt)
    elif _joins_an_attack(table, command) and _is_at_foes(table, command):
        arms = wielded(table, command.who, None)
        attempt = attempt._replace(weapon=arms.name, terms=arms.attack)
        yield from act(
            turn, command, attempt, command.countdowns, Owing((), arms.damage, arms.types)
        )
    else:
        yield from act(turn, command, attempt, command.countdowns)


def partners_roll(table: Table, who: str | None) -> HeldRoll | None:
    """The roll that someone's Tag Team partner has made, while their own is still to come."""
    team = table.tag_team
    if team is None or who not in team.pair or len(team.rolls) != 1:
        return None
    return team.rolls[0] if team.rolls[0].who != who else None


def _joins_an_attack(table: Table, command: Roll) -> bool:
    first = partners_roll(table, command.who)
    return bool(first and first.owing) and not command.reaction


def _is_at_foes(table: Table, command: Roll) -> bool:
    targets = targets_of(command, "vs")
    return bool(targets) and all(name in table.standing for name in targets)


def _rolled_beside_an_attack(table: Table, step: Step) -> bool:
    return isinstance(step.command, Roll) and _joins_an_attack(table, step.command)


TAG_TEAMS_ATTACK = Fix(
    3, "both rolls of a Tag Team attack are now attacks", _rolled_beside_an_attack
)


def act(
    turn: Turn[Table],
    command: Throw,
    attempt: Attempt,
    toward: Sequence[str],
    damage: Owing | None = None,
) -> Events:
    """An action roll, with all that follows. An attack has the `damage` that it would deal."""
    who, group, team = attempt.who, turn.table.group, turn.table.tag_team
    if in_a_team := bool(team and who in team.pair):
        _require_turn(turn.table, who, toward)
    require_dynamic(turn.table, toward, attempt.has_difficulty)
    backing = (("group", sum(group.reactions.values())),) if group else ()
    rolled = yield from make(turn, command, attempt._replace(terms=attempt.terms + backing))
    if damage:
        hit = rolled.hit or ()
        damage = replace(damage, targets=hit, critical=hit * (rolled.outcome == "critical"))
    if in_a_team:
        held = HeldRoll(who, rolled.outcome or "", rolled.total, attempt.has_difficulty, damage)
        yield events.TagTeamRollHeld(held)
        return
    if group:
        yield events.GroupActionEnded()
    yield from follow(turn, (who,), rolled.outcome, toward)
    yield from owe(turn.table, who, damage)


def owe(table: Table, by: str, damage: Owing | None) -> Events:
    if damage and damage.targets and damage.terms:
        yield pending_hits.owe(table, by, damage)


def follow(
    turn: Turn[Table], rollers: Sequence[str], outcome: str | None, toward: Sequence[str] = ()
) -> Events:
    """What an action roll gives each who made it, and what it ticks, once."""
    if outcome and outcome.endswith("fear"):
        yield from gain_fear(turn, len(rollers))
    else:
        for who in rollers:
            yield from gain_hope(turn, who, 1)
            if outcome == "critical" and turn.table.characters[who].stress:
                yield from clear_track(turn, who, "stress", 1)
    yield from tick_for(turn, outcome, toward)


def tick_for(turn: Turn[Table], outcome: str | None, toward: Sequence[str]) -> Events:
    for name, countdown in turn.table.countdowns.items():
        if countdown.kind == "standard":
            yield from countdowns.tick(turn, name, 1)
        elif name in toward:
            yield from countdowns.tick(turn, name, TICKS[countdown.kind].get(outcome or "", 0))


def require_dynamic(table: Table, toward: Sequence[str], has_difficulty: bool) -> None:
    if not toward:
        return
    if not has_difficulty:
        raise Refusal(
            "a roll for a countdown needs a difficulty, to tell success from failure.",
            Give(Roll, "vs"),
        )
    require_distinct(toward)
    for name in toward:
        if (kind := countdowns.require_running(table, name).kind) not in TICKS:
            raise Refusal(
                f"{name} is a {kind} countdown, and a roll ticks progress and consequence ones.",
                Omit(Roll, "countdowns"),
                Suggest(countdowns.TickCountdown, "To tick it by hand", countdown=name),
            )


def _react(turn: Turn[Table], command: Roll, attempt: Attempt) -> Events:
    if command.helpers or command.countdowns or command.turned:
        raise Refusal(
            "a reaction roll cannot be helped, ticks no countdown, and has no Hope or Fear.",
            Omit(command, "helpers", "countdowns", "turned"),
        )
    yield from make(turn, command, attempt._replace(reaction=True))


def _react_together(turn: Turn[Table], command: Roll) -> Events:
    group = turn.table.group
    backing = group and group.leader not in targets_of(command)
    if not (command.reaction or backing):
        raise Refusal(
            "only a reaction roll is made by several at once.",
            Give(command, "reaction"),
            Suggest(commands.StartGroupAction, "To act together"),
        )
    if command.called or command.experiences or command.spend:
        raise Refusal(
            "a called result, an Experience or a held die is one character's own.",
            "Let that one roll alone.",
        )
    for one in targets.each(command):
        active(turn.table, one.who)
    for one in targets.each(command):
        attempt = Attempt.of(one)._replace(whose=f"{one.who}'s ")
        yield from (
            _back_the_leader(turn, one, group, attempt)
            if group and backing
            else _react(turn, one, attempt)
        )


def _back_the_leader(
    turn: Turn[Table], command: Roll, group: GroupAction, attempt: Attempt
) -> Events:
    who, last = command.who, Suggest(Roll, "To end the group action", who=group.leader)
    if who in group.reactions:
        raise Refusal(f"{who} has rolled for {group.leader}'s group action already.", last)
    if command.vs is None:
        raise Refusal(
            f"a roll in {group.leader}'s group action needs a difficulty.", Give(Roll, "vs")
        )
    for event in _react(turn, command, attempt):
        yield event
        if isinstance(event, events.Rolled):
            yield events.LeaderBacked(who, group.leader, BACKING.get(event.outcome, 1))


def _require_turn(table: Table, who: str, toward: Sequence[str]) -> None:
    if table.tag_team and any(held.who == who for held in table.tag_team.rolls):
        raise Refusal(
            f"{who} has made their Tag Team roll already.",
            Suggest(commands.Keep, "When both have rolled"),
            Suggest(commands.CallOff),
        )
    if toward:
        raise Refusal(
            "a Tag Team is one roll for countdowns.",
            Suggest(commands.Keep, "Name them when one is kept", countdowns=...),
        )
