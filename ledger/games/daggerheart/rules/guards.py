"""Who may act, and who may be acted on."""

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.state import Numbers, Table
from ledger.kit import Give, Refusal, Suggest, Withheld, listed, presence


def living(table: Table, who: str) -> Character:
    character = table.characters[who]
    if character.state == "dead":
        raise Refusal(f"{who} is dead.", Suggest(commands.Resurrect, who=who))
    return presence.not_retired(character)


def not_dying(table: Table, who: str) -> Character:
    character = living(table, who)
    if character.state == "dying":
        raise Refusal(f"{who} is dying, and must make a death move first.", *death_moves(character))
    return character


def present(table: Table, who: str) -> Character:
    return presence.here(not_dying(table, who))


def active(table: Table, who: str) -> Character:
    """Only an active character rolls, spends, helps or makes downtime moves."""
    character = table.characters[who]
    if character.state == "active" and not character.away:
        return character
    present(table, who)
    raise Refusal(
        f"{who} is unconscious.",
        Suggest(commands.Clear, "Clearing any HP wakes them", who=who, track="hp"),
    )


def resting(table: Table, who: str) -> Character:
    """A character who can take part in the rest, if there is one, and else an active one."""
    character = present(table, who)
    if table.rest and table.rest.can_move(character):
        return character
    if table.rest and character.state == "unconscious":
        tend = Suggest(commands.Move, "To bring them into the rest", move="tend", on=who)
        raise Refusal(f"{who} is unconscious.", tend)
    return active(table, who)


def exposed(table: Table, who: str) -> Character:
    """A character who can be attacked, take damage or mark HP just now."""
    character = not_dying(table, who)
    if character.state == "unconscious":
        raise Refusal(
            f"{who} is unconscious, and takes no damage of any kind.",
            Suggest(
                commands.Sync, "If the story says otherwise", who=who, values={"state": "dead"}
            ),
        )
    if table.rest and not table.rest.salvaged:
        raise Refusal(
            f"a {table.rest.length} rest is under way, and nobody marks HP during one.",
            Suggest(commands.InterruptRest),
            Suggest(commands.FinishRest),
        )
    return character


def nobody_dying(table: Table, doing: str) -> None:
    if dying := [each for each in table.characters.values() if each.state == "dying"]:
        names = listed(each.name for each in dying)
        raise Refusal(
            f"no rest {doing} until {names} has made a death move.", *death_moves(dying[0])
        )


def numbers(table: Table, foe: str) -> Numbers:
    found = table.foes[foe].numbers
    if found is None:
        raise Withheld(f"{foe}'s numbers are the GM's secret.", "Leave this to the GM's own copy.")
    return found


def death_moves(character: Character) -> tuple[Suggest, ...]:
    """The commands that a dying character chooses from."""
    if character.split:
        return (Suggest(commands.SplitHopeDie, who=character.name, hp=...),)
    moves = (commands.AvoidDeath, commands.RiskItAll, commands.BlazeOfGlory)
    return tuple(Suggest(move, who=character.name) for move in moves)


def by_paper(who: str | None, value: str) -> Suggest:
    return Suggest(commands.Sync, "If the paper says otherwise", who=who, values={value: ...})


def evasion_of(table: Table, who: str) -> int:
    evasion = (
        table.companions[who].evasion if who in table.companions else table.characters[who].evasion
    )
    if evasion is None:
        raise Refusal(
            f"{who} has no Evasion on the sheet.",
            Suggest(commands.Set, who=who, evasion=...),
            Give(commands.Attack, "evasion", why="for this roll alone"),
        )
    return evasion


def require_standing(table: Table, who: str) -> None:
    if table.foes[who].defeated:
        raise Refusal(
            f"{who} is defeated already.",
            Suggest(commands.Clear, "To raise it again", who=who, track="hp"),
        )


def require_in_reach(table: Table, who: str) -> None:
    """Anyone who can be attacked, or take damage, just now."""
    if who in table.foes:
        require_standing(table, who)
    elif who in table.characters:
        exposed(table, who)
    elif not table.can_be_hit(who):
        raise Refusal(
            f"{who} is out of the scene, with all Stress marked.",
            Suggest(commands.Clear, "To bring it back", who=who, track="stress"),
        )
