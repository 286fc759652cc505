"""Action rolls and reaction rolls, and the Hope, Fear and countdown ticks that follow from them.

The dice themselves are in duality.py.
"""

from collections.abc import Generator, Sequence

from msgspec.structs import replace

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.commands import DualityRoll, Roll
from ledger.games.daggerheart.events import rolls as events
from ledger.games.daggerheart.rules import answers, landing
from ledger.games.daggerheart.rules.duality import Attempt, make_roll, require_sensible_roll
from ledger.games.daggerheart.rules.guards import require_active, require_targetable
from ledger.games.daggerheart.rules.resources import gain_fear, gain_hope
from ledger.games.daggerheart.rules.tracks import clear_track
from ledger.games.daggerheart.rules.weapons import wielded
from ledger.games.daggerheart.state import GroupAction, HeldRoll, HitDamage, Table, TagTeam
from ledger.kit import (
    Event,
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

# The kinds of countdown.
COUNTDOWN_KINDS = ("manual", "standard", "progress", "consequence", "long-term")
# kind of countdown -> outcome -> ticks. These two kinds are the "dynamic" countdowns.
TICKS_BY_OUTCOME = {
    "progress": {"critical": 3, "success-hope": 2, "success-fear": 1},
    "consequence": {"failure-fear": 3, "failure-hope": 2, "success-fear": 1},
}
# What each outcome of an ally's reaction roll adds to the leader's roll in a group action.
GROUP_BONUS_BY_OUTCOME = {"critical": 1, "success": 1, "failure": -1, None: 0}


@admits(Roll)
def check_roll(table: Table, command: Roll, typed: bool) -> None:
    require_sensible_roll(table, command, targets_of(command, "vs"))
    if _joins_a_tag_team_attack(table, command) and not _is_against_adversaries(table, command):
        raise Refusal(
            "this Tag Team is an attack, so both attack and both roll damage.",
            Suggest(commands.Attack, who=..., by=command.who),
        )


@decides(Roll)
def roll(turn: Turn[Table], command: Roll) -> Events:
    yield from _react_together(turn, command) if command.also else _roll_alone(turn, command)
    if command.use:
        answers.require_all_taken(turn, command.use)


def _roll_alone(turn: Turn[Table], command: Roll) -> Events:
    table = turn.table
    require_active(table, command.who)
    if command.companion in table.companions:
        require_targetable(table, command.companion)
    attempt = Attempt.of(command)
    if table.group and command.who != table.group.leader:
        yield from _back_the_leader(turn, command, table.group, attempt)
    elif command.reaction:
        yield from _react(turn, command, attempt)
    elif _joins_a_tag_team_attack(table, command) and _is_against_adversaries(table, command):
        weapon = wielded(table, command.who, None)
        attempt = replace(attempt, weapon=weapon.name, terms=weapon.attack)
        damage = HitDamage((), weapon.damage, weapon.types)
        yield from action_roll(turn, command, attempt, command.countdowns, damage)
    else:
        yield from action_roll(turn, command, attempt, command.countdowns)


def action_roll(
    turn: Turn[Table],
    command: DualityRoll,
    attempt: Attempt,
    countdown_names: Sequence[str],
    damage: HitDamage | None = None,
) -> Generator[Event, None, events.Rolled]:
    """Make an action roll and apply its result. For an attack, `damage` is what a hit would deal.

    The result of a Tag Team roll is not applied until the pair choose which roll to keep.
    """
    who = attempt.who
    group = turn.table.group
    tag_team = turn.table.tag_team
    is_tag_team_roll = tag_team is not None and who in tag_team.pair
    if tag_team and is_tag_team_roll:
        _require_tag_team_roll_allowed(tag_team, who, countdown_names)
    if countdown_names:
        require_dynamic_countdowns(turn.table, countdown_names, attempt.has_difficulty)
    if group:
        attempt = replace(attempt, terms=(*attempt.terms, ("group", sum(group.reactions.values()))))

    rolled = yield from make_roll(turn, command, attempt)
    if damage:
        hit = rolled.hit or ()
        critical = hit if rolled.outcome == "critical" else ()
        damage = replace(damage, targets=hit, critical=critical, halved=rolled.halved)
    situation = turn.table.situations[-1]
    if is_tag_team_roll:
        damage = damage and landing.with_own_bonuses(turn.table, situation, damage)
        yield events.TagTeamRollHeld(
            HeldRoll(who, rolled.outcome or "", rolled.total, attempt.has_difficulty, damage)
        )
        return rolled
    if group:
        yield events.GroupActionEnded()
    yield from apply_outcome(turn, (who,), rolled.outcome, countdown_names)
    yield from answers.fire(turn, "after-roll", situation)
    if damage:
        yield from landing.land(turn, situation, damage, command.use)
    return rolled


def apply_outcome(
    turn: Turn[Table],
    rollers: Sequence[str],
    outcome: str | None,
    countdown_names: Sequence[str] = (),
) -> Events:
    """Give Hope or Fear once for each roller, and tick the countdowns once for the roll.

    A critical success gives Hope, and also clears 1 Stress.
    """
    if outcome and outcome.endswith("fear"):
        yield gain_fear(turn.table, len(rollers))
    else:
        for who in rollers:
            yield gain_hope(turn.table, who, 1)
            if outcome == "critical" and turn.table.characters[who].stress:
                yield from clear_track(turn, who, "stress", 1)
    if turn.table.countdowns:
        yield from tick_countdowns(turn, outcome, countdown_names)


def tick_countdowns(
    turn: Turn[Table], outcome: str | None, countdown_names: Sequence[str]
) -> Events:
    """Tick every standard countdown by 1, and each named one as far as the outcome says."""
    for name, countdown in turn.table.countdowns.items():
        if countdown.kind == "standard":
            yield from countdowns.tick(turn, name, 1)
        elif name in countdown_names:
            ticks = TICKS_BY_OUTCOME[countdown.kind].get(outcome or "", 0)
            yield from countdowns.tick(turn, name, ticks)


def require_dynamic_countdowns(
    table: Table, countdown_names: Sequence[str], has_difficulty: bool
) -> None:
    """Refuse a roll that names countdowns, unless its outcome can tick each of them."""
    if countdown_names and not has_difficulty:
        raise Refusal(
            "a roll for a countdown needs a difficulty, to tell success from failure.",
            Give(Roll, "vs"),
        )
    require_distinct(countdown_names)
    for name in countdown_names:
        kind = countdowns.require_running(table, name).kind
        if kind not in TICKS_BY_OUTCOME:
            raise Refusal(
                f"{name} is a {kind} countdown, and a roll ticks progress and consequence ones.",
                Omit(Roll, "countdowns"),
                Suggest(countdowns.TickCountdown, "To tick it by hand", countdown=name),
            )


def _react(turn: Turn[Table], command: Roll, attempt: Attempt) -> Events:
    """Make a reaction roll. With no difficulty, it answers any feature that has called for one."""
    call = turn.table.call_for(command.who) if command.vs is None else None
    if call is None or command.helpers or command.countdowns or command.turned:
        yield from _reaction_roll(turn, command, attempt)
        return
    from ledger.games.daggerheart.rules.called_reactions import answer_call

    yield from answer_call(turn, command, call, several=bool(attempt.role_prefix))


def _reaction_roll(
    turn: Turn[Table], command: Roll, attempt: Attempt
) -> Generator[Event, None, events.Rolled]:
    if command.helpers or command.countdowns or command.turned:
        raise Refusal(
            "a reaction roll cannot be helped, ticks no countdown, and has no Hope or Fear.",
            Omit(command, "helpers", "countdowns", "turned"),
        )
    return (yield from make_roll(turn, command, replace(attempt, reaction=True)))


def _react_together(turn: Turn[Table], command: Roll) -> Events:
    """Make a reaction roll for each of several characters, as against a blast or in a group."""
    group = turn.table.group
    is_for_the_group = group is not None and group.leader not in targets_of(command)
    if not (command.reaction or is_for_the_group):
        raise Refusal(
            "only a reaction roll is made by several at once.",
            Give(command, "reaction"),
            Suggest(commands.StartGroupAction, "To act together"),
        )
    if command.called or command.experiences or command.spend:
        raise Refusal(
            "a called result, an Experience or a held die is one character's own.",
            "Let that character roll alone.",
        )
    single_rolls = targets.each(command)
    for single_roll in single_rolls:
        require_active(turn.table, single_roll.who)
    for single_roll in single_rolls:
        attempt = replace(Attempt.of(single_roll), role_prefix=f"{single_roll.who}'s ")
        if group and is_for_the_group:
            yield from _back_the_leader(turn, single_roll, group, attempt)
        else:
            yield from _react(turn, single_roll, attempt)


def _back_the_leader(
    turn: Turn[Table], command: Roll, group: GroupAction, attempt: Attempt
) -> Events:
    """Make an ally's reaction roll in a group action, which helps or hinders the leader's roll."""
    who = command.who
    if who in group.reactions:
        raise Refusal(
            f"{who} has rolled for {group.leader}'s group action already.",
            Suggest(Roll, "To end the group action", who=group.leader),
        )
    if command.vs is None:
        attempt = replace(attempt, difficulty=group.difficulty)
    if not attempt.has_difficulty:
        raise Refusal(
            f"a roll in {group.leader}'s group action needs a difficulty.", Give(Roll, "vs")
        )
    rolled = yield from _reaction_roll(turn, command, attempt)
    yield events.LeaderBacked(who, group.leader, GROUP_BONUS_BY_OUTCOME[rolled.outcome])


def _require_tag_team_roll_allowed(
    tag_team: TagTeam, who: str, countdown_names: Sequence[str]
) -> None:
    if any(earlier_roll.who == who for earlier_roll in tag_team.rolls):
        raise Refusal(
            f"{who} has made their Tag Team roll already.",
            Suggest(commands.Keep, "When both have rolled"),
            Suggest(commands.CallOff),
        )
    if countdown_names:
        raise Refusal(
            "a Tag Team is one roll for countdowns.",
            Suggest(commands.Keep, "Name them when a roll is kept", countdowns=...),
        )


def partners_roll(table: Table, who: str | None) -> HeldRoll | None:
    """Return the roll of a character's Tag Team partner, if the character has yet to roll."""
    tag_team = table.tag_team
    if tag_team is None or who not in tag_team.pair or len(tag_team.rolls) != 1:
        return None
    first_roll = tag_team.rolls[0]
    return first_roll if first_roll.who != who else None


def _joins_a_tag_team_attack(table: Table, command: Roll) -> bool:
    """Return whether this is the second roll of a Tag Team whose first roll was an attack."""
    first_roll = partners_roll(table, command.who)
    return first_roll is not None and first_roll.owing is not None and not command.reaction


def _is_against_adversaries(table: Table, command: Roll) -> bool:
    names = targets_of(command, "vs")
    return bool(names) and all(name in table.undefeated_foes for name in names)


def _was_a_plain_roll_in_a_tag_team_attack(table: Table, step: Step) -> bool:
    return isinstance(step.command, Roll) and _joins_a_tag_team_attack(table, step.command)


BOTH_TAG_TEAM_ROLLS_ATTACK = Fix(
    3, "both rolls of a Tag Team attack are now attacks", _was_a_plain_roll_in_a_tag_team_attack
)
