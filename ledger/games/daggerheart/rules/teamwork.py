"""Tag Team rolls and group actions. The rolls in them are made with the ordinary `roll`."""

from msgspec.structs import replace

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.commands import CallOff, Keep, StartGroupAction, StartTagTeam
from ledger.games.daggerheart.events import rolls as events
from ledger.games.daggerheart.rules.guards import active
from ledger.games.daggerheart.rules.pending_hits import lapse_all
from ledger.games.daggerheart.rules.resources import spend_hope
from ledger.games.daggerheart.rules.rolls import follow, owe, require_dynamic
from ledger.games.daggerheart.state import Table, TagTeam
from ledger.kit import Events, Owed, Refusal, Suggest, Turn, decides, fold, listed, require_distinct

TAG_TEAM_HOPE = 3


@decides(StartTagTeam)
def start_tag_team(turn: Turn[Table], command: StartTagTeam) -> Events:
    table = turn.table
    _require_none_open(table)
    require_distinct((command.who, command.partner))
    starter = active(table, command.who)
    active(table, command.partner)
    for other in table.characters.values():
        same_player = starter.player and fold(other.player) == fold(starter.player)
        if other.tag_teamed and (other is starter or same_player):
            raise Refusal(
                f"{starter.player or starter.name} has started a Tag Team roll this session "
                "already.",
                "Let the partner start it.",
                Suggest(commands.RefreshSession, "In a long session"),
            )
    yield events.TagTeamStarted(command.who, command.partner)
    yield from spend_hope(turn, command.who, TAG_TEAM_HOPE)


def tag_team_roll(table: Table, team: TagTeam, waiting: list[str]) -> Owed:
    """What those who have yet to roll have to do. After one has attacked, so must the other."""
    roll = Suggest(commands.Roll, who=waiting[0], trait=..., vs=...)
    attack = Suggest(commands.Attack, who=table.standing, by=waiting[0])
    if team.rolls and team.rolls[0].owing:
        aim = ",".join(team.rolls[0].owing.targets)
        return Owed(
            f"{listed(waiting)} must attack",
            (Suggest(commands.Attack, who=aim, by=waiting[0]) if aim else attack,),
        )
    may_attack = table.standing and not team.rolls
    return Owed(f"{listed(waiting)} must roll", (attack, roll) if may_attack else (roll,))


@decides(Keep)
def keep(turn: Turn[Table], command: Keep) -> Events:
    team = turn.table.tag_team
    if team is None:
        raise Refusal("no Tag Team roll is under way.", Suggest(StartTagTeam))
    rolls = {roll.who: roll for roll in team.rolls}
    if waiting := [who for who in team.pair if who not in rolls]:
        owed = tag_team_roll(turn.table, team, waiting)
        raise Refusal(f"{owed.text} first.", *owed.options)
    if command.who not in rolls:
        raise Refusal(f"{command.who} is not in this Tag Team.", f"Keep {listed(team.pair, 'or')}.")
    kept = rolls[command.who]
    require_dynamic(turn.table, command.countdowns, kept.had_difficulty)
    yield events.TagTeamRollKept(kept, team.pair)
    yield from follow(turn, team.pair, kept.outcome, command.countdowns)
    if kept.owing:
        # Both roll their damage, and it counts as one blow.
        terms = (term for roll in team.rolls if roll.owing for term in roll.owing.terms)
        yield from owe(turn.table, kept.who, replace(kept.owing, terms=tuple(terms)))


@decides(StartGroupAction)
def start_group_action(turn: Turn[Table], command: StartGroupAction) -> Events:
    _require_none_open(turn.table)
    yield events.GroupActionStarted(active(turn.table, command.who).name)


@decides(CallOff)
def call_off(turn: Turn[Table], command: CallOff) -> Events:
    if not (turn.table.tag_team or turn.table.group):
        raise Refusal(
            "no Tag Team roll or group action is under way.",
            Suggest(StartTagTeam),
            Suggest(StartGroupAction),
        )
    yield _called_off(turn.table)


def _called_off(table: Table) -> events.TeamworkCalledOff:
    return events.TeamworkCalledOff("Tag Team roll" if table.tag_team else "group action")


def lapse(table: Table) -> Events:
    """What is left open does not outlast a rest or a session."""
    if table.tag_team or table.group:
        yield _called_off(table)
    yield from lapse_all(table)


def _require_none_open(table: Table) -> None:
    if table.tag_team or table.group:
        raise Refusal(
            "a Tag Team roll or group action is under way.",
            "Finish it first.",
            Suggest(CallOff, "To end it"),
        )
