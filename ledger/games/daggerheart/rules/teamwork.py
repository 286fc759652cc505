"""Helping an ally, and starting and ending Tag Team rolls and group actions.

The rolls in them are made with the ordinary `roll` and `attack`, in rolls.py and attacks.py.
"""

from msgspec.structs import replace

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands import CallOff, Keep, StartGroupAction, StartTagTeam
from ledger.games.daggerheart.events import rolls as events
from ledger.games.daggerheart.events.attacks import attack_without_a_roll
from ledger.games.daggerheart.events.uses import CallEnded
from ledger.games.daggerheart.rules import answers, landing, pending_hits
from ledger.games.daggerheart.rules.duality import help_die
from ledger.games.daggerheart.rules.guards import require_active
from ledger.games.daggerheart.rules.resources import spend_hope
from ledger.games.daggerheart.rules.rolls import apply_outcome, require_dynamic_countdowns
from ledger.games.daggerheart.state import Table, TagTeam
from ledger.kit import Events, Owed, Refusal, Suggest, Turn, decides, fold, listed, require_distinct

TAG_TEAM_HOPE_COST = 3


@decides(commands.Assist)
def assist(turn: Turn[Table], command: commands.Assist) -> Events:
    table = turn.table
    require_distinct((command.who, command.ally))
    require_active(table, command.who)
    require_active(table, command.ally)
    if command.who in table.helpers.get(command.ally, ()):
        raise Refusal(
            f"{command.who} is helping {command.ally} already.",
            Suggest(commands.Roll, who=command.ally),
        )
    yield events.HelpGiven(command.who, command.ally, help_die(table, command.who))
    yield spend_hope(turn, command.who, 1)


@decides(StartTagTeam)
def start_tag_team(turn: Turn[Table], command: StartTagTeam) -> Events:
    table = turn.table
    _require_no_teamwork_under_way(table)
    require_distinct((command.who, command.partner))
    starter = require_active(table, command.who)
    require_active(table, command.partner)
    _require_tag_team_unused(table, starter)
    yield events.TagTeamStarted(command.who, command.partner)
    yield spend_hope(turn, command.who, TAG_TEAM_HOPE_COST)


def _require_tag_team_unused(table: Table, starter: Character) -> None:
    """Refuse a second Tag Team roll in a session by one player, with any of their characters."""
    for character in table.characters.values():
        has_same_player = starter.player and fold(character.player) == fold(starter.player)
        if character.tag_teamed and (character is starter or has_same_player):
            player = starter.player or starter.name
            raise Refusal(
                f"{player} has started a Tag Team roll this session already.",
                "Let the partner start it.",
                Suggest(commands.RefreshSession, "In a long session"),
            )


def tag_team_prompt(table: Table, team: TagTeam, waiting: list[str]) -> Owed:
    """Return the prompt for those who have yet to roll. If one has attacked, so must the other."""
    roll = Suggest(commands.Roll, who=waiting[0], trait=..., vs=...)
    attack = Suggest(commands.Attack, who=table.undefeated_foes, by=waiting[0])
    first_attack = team.rolls[0].owing if team.rolls else None
    if first_attack:
        if first_attack.targets:
            attack = Suggest(commands.Attack, who=",".join(first_attack.targets), by=waiting[0])
        return Owed(f"{listed(waiting)} must attack", (attack,))
    may_attack = table.undefeated_foes and not team.rolls
    return Owed(f"{listed(waiting)} must roll", (attack, roll) if may_attack else (roll,))


@decides(Keep)
def keep(turn: Turn[Table], command: Keep) -> Events:
    """Apply one of a Tag Team's two rolls to both partners."""
    team = turn.table.tag_team
    if team is None:
        raise Refusal("no Tag Team roll is under way.", Suggest(StartTagTeam))
    rolls = {roll.who: roll for roll in team.rolls}
    if waiting := [who for who in team.pair if who not in rolls]:
        prompt = tag_team_prompt(turn.table, team, waiting)
        raise Refusal(f"{prompt.text} first.", *prompt.options)
    if command.who not in rolls:
        raise Refusal(f"{command.who} is not in this Tag Team.", f"Keep {listed(team.pair, 'or')}.")
    kept = rolls[command.who]
    require_dynamic_countdowns(turn.table, command.countdowns, kept.had_difficulty)

    yield events.TagTeamRollKept(kept, team.pair)
    yield from apply_outcome(turn, team.pair, kept.outcome, command.countdowns)
    if kept.owing:
        # Both partners roll their damage, and the sum counts as one hit.
        terms = tuple(term for roll in team.rolls if roll.owing for term in roll.owing.terms)
        damage = replace(kept.owing, terms=terms)
        uses = (
            (yield from answers.fire(turn, "hit", attack_without_a_roll(kept.who, damage)))
            if damage.targets
            else []
        )
        damage = landing.with_bonuses(turn.table, damage, answers.steps_for_now(uses))
        yield from pending_hits.land_character_hit(turn.table, kept.who, damage)


@decides(StartGroupAction)
def start_group_action(turn: Turn[Table], command: StartGroupAction) -> Events:
    _require_no_teamwork_under_way(turn.table)
    require_active(turn.table, command.who)
    yield events.GroupActionStarted(command.who, command.vs)


@decides(CallOff)
def call_off(turn: Turn[Table], command: CallOff) -> Events:
    if turn.table.called and not (turn.table.tag_team or turn.table.group):
        yield CallEnded(0, called_off=True)
        return
    if not (turn.table.tag_team or turn.table.group):
        raise Refusal(
            "no Tag Team roll or group action is under way.",
            Suggest(StartTagTeam),
            Suggest(StartGroupAction),
        )
    yield _called_off(turn.table)


def end_unfinished_rolls(table: Table) -> Events:
    """Call off any teamwork, and end every waiting hit, as a rest begins or a session ends."""
    if table.tag_team or table.group:
        yield _called_off(table)
    yield from (CallEnded(0, called_off=True) for _ in table.called)
    yield from (events.HelpEnded(who, lapsed=True) for who in table.helpers)
    yield from pending_hits.lapse_all(table)


def _called_off(table: Table) -> events.TeamworkCalledOff:
    return events.TeamworkCalledOff("Tag Team roll" if table.tag_team else "group action")


def _require_no_teamwork_under_way(table: Table) -> None:
    if table.tag_team or table.group:
        raise Refusal(
            "a Tag Team roll or group action is under way.",
            "Finish it first.",
            Suggest(CallOff, "To end it"),
        )
