"""Rules for the long rest.

Each sleeper camps for 1 Supply, lodges for none, or goes without and gains 4 Stress. However they
sleep, they lose all Damage, refill their resources and gain Momentum. The GM gains 1 Tension for
each person at the table.
"""

from msgspec.structs import replace

from ledger.games.freedom_fantasies.commands import (
    BeginRest,
    Camp,
    FinishRest,
    GoWithout,
    InterruptRest,
    Lodge,
)
from ledger.games.freedom_fantasies.events.resources import Spent
from ledger.games.freedom_fantasies.events.rests import RestChoiceMade, RestFinished, Slept
from ledger.games.freedom_fantasies.rules.damage_and_stress import gain_stress
from ledger.games.freedom_fantasies.rules.guards import require_present
from ledger.games.freedom_fantasies.rules.resources import gain_resource
from ledger.games.freedom_fantasies.state import RestChoice, Table
from ledger.kit import (
    Events,
    Fix,
    Give,
    Omit,
    Refusal,
    Step,
    Suggest,
    Turn,
    counted,
    decides,
    fold,
    listed,
    require_distinct,
)

STRESS_WITHOUT_SUPPLIES = 4
# Each of these is also a field of `FinishRest`, which names the characters who sleep that way.
WAYS_TO_SLEEP: tuple[RestChoice, ...] = ("camp", "lodge", "without")


@decides(Camp)
def camp(turn: Turn[Table], command: Camp) -> Events:
    return _choose_how_to_sleep(turn.table, command.who, "camp")


@decides(Lodge)
def lodge(turn: Turn[Table], command: Lodge) -> Events:
    return _choose_how_to_sleep(turn.table, command.who, "lodge")


@decides(GoWithout)
def go_without(turn: Turn[Table], command: GoWithout) -> Events:
    return _choose_how_to_sleep(turn.table, command.who, "without")


def _choose_how_to_sleep(table: Table, who: str, choice: RestChoice) -> Events:
    if table.rest != "long":
        raise Refusal(
            "that choice is for a long rest, and none is under way.",
            Suggest(FinishRest) if table.rest else Suggest(BeginRest, length="long"),
        )
    require_present(table, who)
    yield RestChoiceMade(who, choice, "long")


def long_rest_choices(table: Table, command: FinishRest) -> dict[str, RestChoice]:
    """Return how each member of the party spends the long rest.

    In order of precedence: an option that names the character, their player's choice, and then what
    the party as a whole does. If the GM lists who rests, anyone else who made no choice sits it
    out.
    """
    named = [(who, way) for way in WAYS_TO_SLEEP for who in getattr(command, way)]
    _require_present_and_distinct(table, [who for who, _ in named])
    _require_present_and_distinct(table, list(command.resting))

    party_choice: RestChoice = "lodge" if command.inn else "camp"
    default: RestChoice = "pass" if command.resting else party_choice
    choices = {character.name: character.choice or default for character in table.party}
    for who in command.resting:
        if choices[who] == "pass":
            choices[who] = party_choice
    return choices | dict(named)


def _require_present_and_distinct(table: Table, names: list[str]) -> None:
    for who in names:
        require_present(table, who)
    require_distinct(names)


def finish_long_rest(turn: Turn[Table], command: FinishRest) -> Events:
    table = turn.table
    choices = long_rest_choices(table, command)

    def who_chose(*wanted: RestChoice) -> tuple[str, ...]:
        return tuple(who for who, choice in choices.items() if choice in wanted)

    sleepers = who_chose(*WAYS_TO_SLEEP)
    if command.among == "nobody" or (choices and not sleepers):
        raise Refusal("nobody takes this long rest.", Suggest(InterruptRest, "To call it off"))
    not_sleeping = [who for who in command.momentum_for if who not in sleepers]
    if not_sleeping:
        raise Refusal(
            f"{listed(not_sleeping)} cannot gain Momentum without taking the rest.",
            Omit(command, "momentum_for"),
        )
    supplies = _supplies_paid(turn, command, campers=len(who_chose("camp")))
    # Keep the characters named by --without first, since stored entries have this order of events.
    going_without = tuple(dict.fromkeys((*command.without, *who_chose("without"))))

    yield RestFinished(
        "long",
        inn=command.inn,
        without=going_without,
        apart=who_chose("camp" if command.inn else "lodge"),
        awake=who_chose("pass"),
    )
    yield Slept(sleepers)
    yield Spent("", "supplies", supplies)
    for who in sleepers:
        momentum = command.momentum_for.get(who, command.momentum or 1)
        # Momentum is often full already, so the answer does not mention any that is lost.
        yield replace(gain_resource(table, who, "momentum", momentum), lost=0)
    for who in going_without:
        yield from gain_stress(turn, who, STRESS_WITHOUT_SUPPLIES)
    yield gain_resource(table, None, "tension", people_at_the_table(table))


def _supplies_paid(turn: Turn[Table], command: FinishRest, campers: int) -> int:
    """Return the Supplies that the campers use, or refuse if the party has too few."""
    table = turn.table
    cost = counted(campers, "Supply", "Supplies")
    cause = f"the rest takes {cost}, and the party has {table.supplies}."
    shortfall = campers - table.supplies
    without_hint = Give(command, "without", why=f"for {shortfall} more, who gain 4 Stress each")
    # `--inn` does not overrule a player who chose to camp, so it would not always help.
    if command.inn or any(character.choice == "camp" for character in table.party):
        lodging_hint = Give(command, "lodge", why="for any who have a bed and a meal")
    else:
        lodging_hint = Give(command, "inn", why="to rest at an inn")
    return turn.afford(campers, table.supplies, cause, without_hint, lodging_hint)


def people_at_the_table(table: Table) -> int:
    """Return the number of players, plus 1 for the GM, unless the setting `players` gives it.

    A player whose living characters are all away is not counted. A character with no named player
    counts as one player.
    """
    from_setting = table.settings["players"]
    if isinstance(from_setting, int):
        return from_setting

    named = [character for character in table.characters.values() if character.player]
    players = {fold(character.player) for character in named}
    away = {fold(character.player) for character in named if character.living and character.away}
    present = {fold(character.player) for character in named if character.present}
    absent = away - present
    unnamed = [character for character in table.party if not character.player]
    return 1 + len(players - absent) + len(unnamed)


def _tension_counted_characters(table: Table, step: Step) -> bool:
    """Return whether a step ends a long rest with unequal numbers of players and characters."""
    ends_long_rest = isinstance(step.full_command, FinishRest) and table.rest == "long"
    if not ends_long_rest or table.settings["players"] is not None:
        return False
    return people_at_the_table(table) != 1 + len(table.party)


TENSION_BY_PLAYERS = Fix(
    2, "Tension now counts players, not characters", _tension_counted_characters
)
