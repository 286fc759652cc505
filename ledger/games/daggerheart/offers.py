"""What a player may do from their own page."""

from collections.abc import Iterator

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.state import TRACKS, TRAITS, Character, Rest, Table
from ledger.mechanics.countdowns import running
from ledger.mechanics.panel import Action, Field


def actions(table: Table, who: str) -> Iterator[Action]:
    character = table.characters[who]
    if character.state == "dying":
        yield from _death_moves(character)
    if (
        character.hit
        and character.hit.due
        and not character.hit.direct
        and character.slots("armor").free
    ):
        yield Action("The last hit", "Mark an Armor Slot against it", commands.UseArmor(who))
    if character.state != "active" or character.away:
        return
    if table.rest and table.rest.moves_left(character):
        yield from _moves(table, table.rest, character)
    if table.tag_team and who in table.tag_team.pair and len(table.tag_team.rolls) == 2:
        for roll in table.tag_team.rolls:
            yield Action("Tag Team", f"Keep {roll.who}'s roll", commands.Keep(roll.who))
    fields = (
        Field("trait", "Trait", "choice", TRAITS),
        Field("vs", "Difficulty", "number"),
        Field("mod", "Modifier", "number"),
        Field("advantage", "Advantage", "flag"),
        Field("disadvantage", "Disadvantage", "flag"),
        Field("reaction", "Reaction", "flag"),
        Field(
            "experiences",
            "Experiences (1 Hope each)",
            "choices",
            tuple(character.sheet.experiences),
        ),
    )
    yield Action("Roll", "Roll the Duality Dice", commands.Roll(who), fields, rolls=True)
    for track, label in TRACKS.items():
        if character.slots(track).max:
            yield Action("Tracks", f"Mark {label}", commands.Mark(who, track))
            yield Action("Tracks", f"Clear {label}", commands.Clear(who, track))
    yield Action("Tracks", "Spend Hope", commands.Spend(who, "hope"))
    yield Action("Tracks", "Gain Hope", commands.Gain(who, "hope"))
    for name, feature in character.features.items():
        if feature.left:
            yield Action("Features", f"Use {name}", commands.Use(who, name))


def _death_moves(character: Character) -> Iterator[Action]:
    who, group = character.name, "Death move"
    if character.split:
        hp = Field("hp", f"HP to clear, of {character.split}; the rest clears Stress", "number")
        yield Action(group, "Divide the Hope Die", commands.SplitHopeDie(who), (hp,))
        return
    yield Action(group, "Avoid Death", commands.AvoidDeath(who), rolls=True)
    yield Action(group, "Risk It All", commands.RiskItAll(who), rolls=True)
    last = Field("action", "Your last action", "text", required=True)
    yield Action(group, "Blaze of Glory", commands.BlazeOfGlory(who), (last,))


def _moves(table: Table, rest: Rest, character: Character) -> Iterator[Action]:
    who, group, short = character.name, "Downtime moves", rest.length == "short"
    allies = tuple(each.name for each in table.party if each.name != who)
    on = Field("on", "On an ally", "choice", allies)
    yield Action(group, "Tend to wounds", commands.Move(who, "tend"), (on,), rolls=short)
    yield Action(group, "Repair armor", commands.Move(who, "repair"), (on,), rolls=short)
    yield Action(group, "Rest to clear Stress", commands.Move(who, "clear-stress"), rolls=short)
    # Preparing together spends an ally's move too, so the GM enters that one.
    yield Action(group, "Prepare", commands.Move(who, "prepare"))
    projects = tuple(name for name in running(table) if table.countdowns[name].kind == "progress")
    if projects and not short:
        project = Field("project", "Project", "choice", projects, required=True)
        yield Action(group, "Work on a project", commands.Move(who, "project"), (project,))
