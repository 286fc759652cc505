"""Action and reaction rolls, and what follows from them."""

from collections.abc import Sequence

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.commands import Attack, Roll
from ledger.games.daggerheart.events import rolls as events
from ledger.games.daggerheart.rules import foes
from ledger.games.daggerheart.rules.duality import pay, require_sense, throw
from ledger.games.daggerheart.rules.resources import gain_fear, gain_hope
from ledger.games.daggerheart.rules.standing import active, exposed
from ledger.games.daggerheart.rules.tracks import clear_track
from ledger.games.daggerheart.state import GroupAction, HeldRoll, Table, TagTeam
from ledger.kit import Events, Give, Omit, Refusal, Suggest, Turn, admits, decides, require_distinct
from ledger.mechanics.countdowns import TickCountdown, require_running, tick

KINDS = ("manual", "standard", "progress", "consequence", "long-term")
BACKING = {"failure": -1, None: 0}
TICKS = {
    "progress": {"critical": 3, "success-hope": 2, "success-fear": 1},
    "consequence": {"failure-fear": 3, "failure-hope": 2, "success-fear": 1},
}


@admits(Roll)
def all_counts(table: Table, command: Roll, typed: bool) -> None:
    require_sense(table, command)


@decides(Roll)
def roll(turn: Turn[Table], command: Roll) -> Events:
    table, who = turn.table, command.who
    active(table, who)
    group, team = table.group, table.tag_team
    if group and who != group.leader:
        yield from _back_the_leader(turn, command, group)
    elif command.reaction:
        yield from _react(turn, command)
    elif team and who in team.pair:
        yield from _hold(turn, command, team)
    else:
        require_dynamic(table, command.countdowns, command.vs is not None)
        yield from pay(turn, command)
        rolled = throw(turn, command, group=sum(group.reactions.values()) if group else 0)
        yield rolled
        if group:
            yield events.GroupActionEnded()
        yield from follow(turn, (who,), rolled.outcome, command.countdowns)


def follow(
    turn: Turn[Table], rollers: Sequence[str], outcome: str | None, countdowns: Sequence[str] = ()
) -> Events:
    """What an action roll gives each who made it, and what it ticks, once."""
    if outcome and outcome.endswith("fear"):
        yield from gain_fear(turn, len(rollers))
    else:
        for who in rollers:
            yield from gain_hope(turn, who, 1)
            if outcome == "critical" and turn.table.characters[who].stress:
                yield from clear_track(turn, who, "stress", 1)
    for name, countdown in turn.table.countdowns.items():
        if countdown.kind == "standard":
            yield from tick(turn, name, 1)
        elif name in countdowns:
            yield from tick(turn, name, TICKS[countdown.kind].get(outcome or "", 0))


def require_dynamic(table: Table, countdowns: Sequence[str], has_difficulty: bool) -> None:
    if not countdowns:
        return
    if not has_difficulty:
        raise Refusal(
            "a roll for a countdown needs a difficulty, to tell success from failure.",
            Give(Roll, "vs"),
        )
    require_distinct(countdowns)
    for name in countdowns:
        if (kind := require_running(table, name).kind) not in TICKS:
            raise Refusal(
                f"{name} is a {kind} countdown, and a roll ticks progress and consequence ones.",
                Omit(Roll, "countdowns"),
                Suggest(TickCountdown, "To tick it by hand", countdown=name),
            )


def _react(turn: Turn[Table], command: Roll) -> Events:
    if command.helpers or command.countdowns or command.turned:
        raise Refusal(
            "a reaction roll cannot be helped, ticks no countdown, and has no Hope or Fear.",
            Omit(command, "helpers", "countdowns", "turned"),
        )
    yield from pay(turn, command)
    yield throw(turn, command, reaction=True)


def _back_the_leader(turn: Turn[Table], command: Roll, group: GroupAction) -> Events:
    who, last = command.who, Suggest(Roll, "To end the group action", who=group.leader)
    if who in group.reactions:
        raise Refusal(f"{who} has rolled for {group.leader}'s group action already.", last)
    if command.vs is None:
        raise Refusal(
            f"a roll in {group.leader}'s group action needs a difficulty.", Give(Roll, "vs")
        )
    for event in _react(turn, command):
        yield event
        if isinstance(event, events.Rolled):
            yield events.LeaderBacked(who, group.leader, BACKING.get(event.outcome, 1))


def _hold(turn: Turn[Table], command: Roll, team: TagTeam) -> Events:
    if any(held.who == command.who for held in team.rolls):
        raise Refusal(
            f"{command.who} has made their Tag Team roll already.",
            Suggest(commands.Keep, "When both have rolled"),
            Suggest(commands.CallOff),
        )
    if command.countdowns:
        raise Refusal(
            "a Tag Team is one roll for countdowns.",
            Suggest(commands.Keep, "Name them when one is kept", countdowns=...),
        )
    yield from pay(turn, command)
    rolled = throw(turn, command)
    yield rolled
    yield events.RollHeld(
        HeldRoll(command.who, rolled.outcome or "", rolled.total, command.vs is not None)
    )


@decides(Attack)
def attack(turn: Turn[Table], command: Attack) -> Events:
    target = exposed(turn.table, command.who)
    evasion = target.sheet.evasion if command.evasion is None else command.evasion
    if evasion is None:
        raise Refusal(
            f"{target.name} has no Evasion on the sheet.",
            Suggest(commands.Set, who=target.name, evasion=...),
            Give(command, "evasion", why="for this attack alone"),
        )
    if command.by:
        foes.require_standing(turn.table, command.by)
    edge = (command.advantage or target.vulnerable) - command.disadvantage
    faces = tuple(turn.dice.roll("attack", 20) for _ in range(1 + abs(edge)))
    kept = min(faces) if edge < 0 else max(faces)
    outcome = "critical" if kept == 20 else "hit" if kept + command.mod >= evasion else "miss"
    yield events.Attacked(command.by or "", target.name, faces, kept, command.mod, evasion, outcome)
