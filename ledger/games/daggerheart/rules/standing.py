"""Who may act, and who may be acted on."""

from ledger.core.refusals import Refusal, Withheld
from ledger.core.text import listed, quoted
from ledger.games.daggerheart.state import Character, Numbers, Table


def death_move(character: Character) -> str:
    """The command that a dying character owes."""
    moves = "split --hp N" if character.split else "avoid|risk|blaze"
    return f"ledger death {quoted(character.name)} {moves}"


def living(table: Table, who: str) -> Character:
    character = table.characters[who]
    if character.state == "dead":
        raise Refusal(f"{who} is dead.", f"ledger resurrect {quoted(who)}, or ledger undo")
    if character.state == "retired":
        raise Refusal(
            f"{who} has retired.", f"ledger sync {quoted(who)} state=active returns them."
        )
    return character


def not_dying(table: Table, who: str) -> Character:
    character = living(table, who)
    if character.state == "dying":
        raise Refusal(f"{who} is dying, and must make a death move first.", death_move(character))
    return character


def present(table: Table, who: str) -> Character:
    character = not_dying(table, who)
    if character.away:
        raise Refusal(f"{who} is away.", f"ledger back {quoted(who)}")
    return character


def active(table: Table, who: str) -> Character:
    """Only an active character rolls, spends, helps or makes downtime moves."""
    character = table.characters[who]
    if character.state == "active" and not character.away:
        return character
    present(table, who)
    raise Refusal(
        f"{who} is unconscious.", f"Clearing any HP wakes them: ledger clear {quoted(who)} hp"
    )


def exposed(table: Table, who: str) -> Character:
    """A character who can be attacked, take damage or mark HP just now."""
    character = not_dying(table, who)
    if character.state == "unconscious":
        raise Refusal(
            f"{who} is unconscious, and takes no damage of any kind.",
            f"ledger sync {quoted(who)} state=dead, if the story says otherwise.",
        )
    if table.rest and not table.rest.salvaged:
        raise Refusal(
            f"a {table.rest.length} rest is under way, and nobody marks HP during one.",
            "ledger rest interrupt, or ledger rest finish",
        )
    return character


def nobody_dying(table: Table, doing: str) -> None:
    if dying := [each for each in table.characters.values() if each.state == "dying"]:
        names = listed(each.name for each in dying)
        raise Refusal(f"no rest {doing} until {names} has made a death move.", death_move(dying[0]))


def numbers(table: Table, foe: str) -> Numbers:
    found = table.foes[foe].numbers
    if found is None:
        raise Withheld(f"{foe}'s numbers are the GM's secret.", "Leave this to the GM's own copy.")
    return found


def sync_hint(who: str | None, value: str) -> str:
    name = f"{quoted(who)} " if who else ""
    return f"If the paper says otherwise: ledger sync {name}{value}=N"
