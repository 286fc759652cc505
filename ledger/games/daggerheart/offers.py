"""What a player's page puts within one tap."""

from collections.abc import Iterator
from functools import partial

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.state import TRACKS, Table
from ledger.kit import Offer, Suggest
from ledger.mechanics.countdowns import running
from ledger.mechanics.panel import offering


def offers(table: Table, who: str) -> Iterator[Offer]:
    offer = offering(who)
    character, rest, hit = table.characters[who], table.rest, table.characters[who].hit
    dying = partial(offer, "Death move")
    if character.split:
        yield dying("Divide the Hope Die", commands.SplitHopeDie, hp=...)
    elif character.state == "dying":
        yield dying("Avoid Death", commands.AvoidDeath)
        yield dying("Risk It All", commands.RiskItAll)
        yield dying("Blaze of Glory", commands.BlazeOfGlory, action=...)
    if hit and hit.due and not hit.direct and character.slots("armor").free:
        yield offer("The last hit", "Mark an Armor Slot against it", commands.UseArmor)
    if who in table.pending:
        yield Offer("The last hit", "Roll damage", Suggest(commands.Damage, by=who))
    if character.away:
        return
    if rest and rest.can_move(character) and rest.moves_left(character):
        move = partial(offer, "Downtime moves", command=commands.Move)
        allies = [each.name for each in table.party if each.name != who]
        yield move("Tend to wounds", move="tend", on=allies)
        yield move("Repair armor", move="repair", on=allies)
        yield move("Rest to clear Stress", move="clear-stress")
        yield move("Prepare", move="prepare")
        projects = [name for name in running(table) if table.countdowns[name].kind == "progress"]
        if projects and rest.length == "long":
            yield move("Work on a project", move="project", project=projects)
    if character.state != "active":
        return
    if table.tag_team and who in table.tag_team.pair and len(table.tag_team.rolls) == 2:
        for roll in table.tag_team.rolls:
            yield offer("Tag Team", f"Keep {roll.who}'s roll", commands.Keep, who=roll.who)
    asked = ("trait", "vs", "mod", "advantage", "disadvantage", "reaction", "experiences")
    yield offer("Roll", "Roll the Duality Dice", commands.Roll, **dict.fromkeys(asked, ...))
    for weapon in character.weapons if table.standing else ():
        attack = Suggest(commands.Attack, who=table.standing, by=who, weapon=weapon)
        yield Offer("Roll", f"Attack with {weapon}", attack)
    for track, label in TRACKS.items():
        if character.slots(track).max:
            yield offer("Tracks", f"Mark {label}", commands.Mark, track=track)
            yield offer("Tracks", f"Clear {label}", commands.Clear, track=track)
    yield offer("Tracks", "Spend Hope", commands.Spend, resource="hope")
    yield offer("Tracks", "Gain Hope", commands.Gain, resource="hope")
    for name, feature in character.features.items():
        if feature.left:
            yield offer("Features", f"Use {name}", commands.Use, feature=name)
    for name in character.dice:
        yield offer("Features", f"Spend a {name} die on the last roll", commands.Boost, pool=name)
