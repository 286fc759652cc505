"""Checks that many rules share: who may act, and who may be acted on.

A check that is about a character returns that character, so that a rule can go on to use them.
"""

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.state import FoeStats, Table
from ledger.kit import Give, Refusal, Suggest, Withheld, listed, presence

USE_THE_GMS_COPY = "Leave this to the GM's own copy."


def require_living(table: Table, who: str) -> Character:
    """Refuse a character who is dead or retired."""
    character = table.characters[who]
    if character.state == "dead":
        raise Refusal(f"{who} is dead.", Suggest(commands.Resurrect, who=who))
    return presence.require_not_retired(character)


def require_not_dying(table: Table, who: str) -> Character:
    """Refuse a character who is dead, retired or dying."""
    character = require_living(table, who)
    if character.state == "dying":
        raise Refusal(f"{who} is dying, and must make a death move first.", *death_moves(character))
    return character


def require_present(table: Table, who: str) -> Character:
    """Refuse a character who is dead, retired, dying or away. They may be unconscious."""
    return presence.require_present(require_not_dying(table, who))


def require_active(table: Table, who: str) -> Character:
    """Refuse a character who is not present and awake, and so cannot roll, spend or help."""
    character = table.characters[who]
    if character.state == "active" and not character.away:
        return character
    require_present(table, who)
    raise Refusal(
        f"{who} is unconscious.",
        Suggest(commands.Clear, "Clearing any HP wakes them", who=who, track="hp"),
    )


def require_active_or_resting(table: Table, who: str) -> Character:
    """Like `require_active`, but allow an unconscious character who was tended in this rest."""
    character = require_present(table, who)
    if table.rest and table.rest.can_move(character):
        return character
    if table.rest and character.state == "unconscious":
        tend = Suggest(commands.Move, "To bring them into the rest", move="tend", on=who)
        raise Refusal(f"{who} is unconscious.", tend)
    return require_active(table, who)


def require_can_be_hurt(table: Table, who: str) -> Character:
    """Refuse a character who cannot be attacked, take damage or mark HP just now."""
    character = require_not_dying(table, who)
    if character.state == "unconscious":
        declare_dead = Suggest(
            commands.Sync, "If the story says otherwise", who=who, values={"state": "dead"}
        )
        raise Refusal(f"{who} is unconscious, and takes no damage of any kind.", declare_dead)
    if table.rest and not table.rest.salvaged:
        raise Refusal(
            f"a {table.rest.length} rest is under way, and nobody marks HP during one.",
            Suggest(commands.InterruptRest),
            Suggest(commands.FinishRest),
        )
    return character


def require_nobody_dying(table: Table, verb: str) -> None:
    """Refuse to start or finish a rest while anyone is dying. `verb` is "start" or "finish"."""
    dying = [character for character in table.characters.values() if character.state == "dying"]
    if dying:
        names = listed(character.name for character in dying)
        raise Refusal(
            f"{names} must make a death move before a rest can {verb}.", *death_moves(dying[0])
        )


def require_undefeated(table: Table, foe: str) -> None:
    if table.foes[foe].defeated:
        raise Refusal(
            f"{foe} is defeated already.",
            Suggest(commands.Clear, "To bring it back into the fight", who=foe, track="hp"),
        )


def require_targetable(table: Table, who: str) -> None:
    """Refuse a character, adversary or companion who cannot be attacked or damaged just now."""
    if who in table.foes:
        require_undefeated(table, who)
    elif who in table.characters:
        require_can_be_hurt(table, who)
    elif not table.can_be_hit(who):
        raise Refusal(
            f"{who} is out of the scene, with all Stress marked.",
            Suggest(commands.Clear, "To bring it back", who=who, track="stress"),
        )


def require_numbers(table: Table, foe: str) -> FoeStats:
    """Return an adversary's secret numbers, or refuse in a players' copy, which lacks them."""
    numbers = table.gm_side[foe].numbers
    if numbers is None:
        raise Withheld(f"{foe}'s numbers are the GM's secret.", USE_THE_GMS_COPY)
    return numbers


def require_evasion(table: Table, who: str) -> int:
    """Return the Evasion of a character or a companion, or refuse if the sheet has none."""
    if who in table.companions:
        return table.companions[who].effective_evasion
    evasion = table.characters[who].evasion
    if evasion is None:
        raise Refusal(
            f"{who} has no Evasion on the sheet.",
            Suggest(commands.Set, who=who, evasion=...),
            Give(commands.Attack, "evasion", why="for this roll alone"),
        )
    return evasion


def death_moves(character: Character) -> tuple[Suggest, ...]:
    """Return the commands that a dying character chooses from."""
    if character.split:
        return (Suggest(commands.SplitHopeDie, who=character.name, hp=...),)
    moves = (commands.AvoidDeath, commands.RiskItAll, commands.BlazeOfGlory)
    return tuple(Suggest(move, who=character.name) for move in moves)


def suggest_sync(who: str | None, value_name: str) -> Suggest:
    """Suggest `sync`, in case the paper sheet has more of something than the ledger does."""
    return Suggest(commands.Sync, "If the paper says otherwise", who=who, values={value_name: ...})
