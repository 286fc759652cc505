"""What a player's page, and the GM's, put within one tap."""

from collections.abc import Iterator
from functools import partial

from ledger.games.daggerheart import commands, descriptions
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.events.tracks import ArmorUsed, DamageTaken
from ledger.games.daggerheart.rules.weapons import choices, wielded
from ledger.games.daggerheart.stat_blocks import SPELL, TRAITS, UNARMED, Cost
from ledger.games.daggerheart.state import TRACKS, Pending, Rest, Table
from ledger.kit import Event, Offer, Suggest, countdowns, listed, panels, presence

AVOID = (
    "You fall unconscious and live, and things get worse for the others. If the Hope Die is at or "
    "under your level, you gain a scar, which crosses out a Hope slot for good."
)
RISK = (
    "If Hope is higher, you stay up and clear that much HP and Stress. If the dice match, you "
    "clear it all. If Fear is higher, you die: that is 66 rolls in 144."
)
ONE_LESS = {"amount": -1, "relative": True}
BLAZE = "Your one last action is a critical success, and then you die."


def offers(table: Table, who: str) -> Iterator[Offer]:
    character, offer = table.characters[who], panels.offering(who)
    yield from _death_moves(character)
    if (hit := character.hit) and hit.due and not hit.direct and character.slots("armor").free:
        armor = offer("The last hit", "Mark an Armor Slot", commands.UseArmor)
        yield armor.at("due", detail="1 HP less", cue=_unarmored_hit)
        yield armor.at("up", reading="Armor", cue=_unarmored_hit)
    yield from (_damage(table, hit) for hit in table.pending if hit.by == who)
    if character.away:
        yield offer("The party", "Come back", presence.Back).at("due")
        return
    if table.rest and table.rest.can_move(character) and table.rest.moves_left(character):
        yield from panels.due(_moves(table, table.rest, character))
    if character.living:
        yield from _tracks(character)
    if character.state != "active":
        return
    if table.tag_team and who in table.tag_team.pair and len(table.tag_team.rolls) == 2:
        for roll in table.tag_team.rolls:
            keep = offer("Tag Team", f"Keep {roll.who}'s roll", commands.Keep, who=roll.who)
            yield keep.at("due")
    yield from _rolls(table, character)
    yield from _features(character)
    if allies := [each.name for each in table.party if each.name != who]:
        together = partial(offer, "Together")
        # A seat spends only its own Hope, so the helper pays here, and the roller adds the die.
        pay = together("Help an ally", commands.Spend, resource="hope")
        yield pay.at("list", detail="1 Hope; they roll with advantage")
        yield together("Start a Tag Team roll", commands.StartTagTeam, partner=allies)
        yield together("Lead a group action", commands.StartGroupAction)
    coins = ["handfuls", "bags", "chests"]
    yield offer("Gold", "Spend gold", commands.Spend, resource=coins, amount=...)
    yield offer("Gold", "Gain gold", commands.Gain, resource=coins, amount=...)


def _unarmored_hit(event: Event) -> bool | None:
    """One slot to a hit. A feature that allows a second is in the form for `armor`."""
    if isinstance(event, DamageTaken):
        return not event.armor
    return False if isinstance(event, ArmorUsed) else None


def _damage(table: Table, hit: Pending) -> Offer:
    roll = Suggest(commands.Damage, **commands.choosing(table, hit))
    label = "Deal the same damage" if hit.owing.rolled else "Roll damage"
    return Offer(_heading(table, hit), label, roll, "due", detail=descriptions.owed(hit.owing))


def _heading(table: Table, hit: Pending) -> str:
    which = f" (hit {hit.place})" if len(table.owed[hit.by]) > 1 else ""
    return f"{hit.by} hit {listed(hit.owing.targets)}{which}"


def _death_moves(character: Character) -> Iterator[Offer]:
    dying = partial(panels.offering(character.name), "Death move")
    if character.split:
        split = dying("Divide the Hope Die", commands.SplitHopeDie, hp=...)
        yield split.at("due", detail=f"It shows {character.split}.")
    elif character.state == "dying":
        yield dying("Avoid Death", commands.AvoidDeath).at("due", detail=AVOID)
        yield dying("Risk It All", commands.RiskItAll).at("due", detail=RISK)
        yield dying("Blaze of Glory", commands.BlazeOfGlory, action=...).at("due", detail=BLAZE)


def _moves(table: Table, rest: Rest, character: Character) -> Iterator[Offer]:
    who = character.name
    heading = f"Downtime moves, {rest.moves_left(character)} left"
    move = partial(panels.offering(who), heading, command=commands.Move)
    allies = [each.name for each in table.party if each.name != who]
    for label, kind in (("Tend to wounds", "tend"), ("Repair armor", "repair")):
        yield move(label, move=kind, on=allies).at("due", shown={"": f"No, on {who}"})
    yield move("Rest to clear Stress", move="clear-stress")
    for host in rest.inviting(who):
        join = move(f"Prepare with {host}", move="prepare", together=(host,))
        yield join.at("due", detail="2 Hope each")
    yield move("Prepare", move="prepare").at("due", detail="1 Hope")
    free = [ally.name for ally in table.party if rest.can_move(ally) and rest.moves_left(ally)]
    if company := [name for name in free if name != who]:
        invite = move("Prepare together", move="prepare", together=company)
        yield invite.at("due", detail="2 Hope each")
    projects = [
        name for name in countdowns.running(table) if table.countdowns[name].kind == "progress"
    ]
    if projects and rest.length == "long":
        yield move("Work on a project", move="project", project=projects)


def _tracks(character: Character) -> Iterator[Offer]:
    offer = partial(panels.offering(character.name), "Tracks")
    for track, label in TRACKS.items():
        if character.slots(track).max:
            yield from _slots(character.name, track, label)
    gain = offer("Gain Hope", commands.Gain, resource="hope")
    yield from panels.stepping("Hope", gain, offer("Spend Hope", commands.Spend, resource="hope"))


def _slots(who: str, track: str, label: str) -> Iterator[Offer]:
    offer = partial(panels.offering(who), "Tracks", track=track)
    mark, clear = offer(f"Mark {label}", commands.Mark), offer(f"Clear {label}", commands.Clear)
    return panels.stepping(label, mark, clear, who)


def _rolls(table: Table, character: Character) -> Iterator[Offer]:
    who, experiences = character.name, character.sheet.experiences
    shown = {name: f"{name} {bonus:+}" for name, bonus in experiences.items()}
    toward = [
        n
        for n in countdowns.running(table)
        if table.countdowns[n].kind in ("progress", "consequence")
    ]
    edges = {"experiences": list(experiences), "advantage": ..., "disadvantage": ...}
    for trait in TRAITS:
        roll = Suggest(
            commands.Roll, who=who, trait=trait, **edges, reaction=..., countdowns=toward, vs=...
        )
        bonus = f"{character.trait(trait):+}"
        yield Offer("Roll", trait.title(), roll, "roll", detail=bonus, shown=shown)
    # With nobody to attack, a weapon keeps its place, and rolls its trait.
    held = sorted(character.weapons, key=lambda name: character.weapons[name].secondary)
    for name in (*(held or [UNARMED]), *[SPELL] * bool(character.spellcast)):
        arms = wielded(table, who, name)
        trait = arms.trait if arms.trait in TRAITS else character.spellcast
        bonus = f"{character.trait(trait) + sum(n for _, n in arms.attack):+}"
        own_dice = {} if arms.damage else {"damage": ...}
        strike = (
            Suggest(commands.Attack, who=table.standing, by=who, weapon=name, **own_dice, **edges)
            if table.standing
            else Suggest(commands.Roll, who=who, trait=arms.trait, **edges, vs=...)
        )
        detail = ", ".join(filter(None, (bonus, descriptions.summed(arms.damage))))
        label = name[:1].upper() + name[1:]
        yield Offer("Attack", label, strike, "roll", detail=detail, shown=shown)
    usual = next(iter(held), UNARMED)
    others = [name for name in choices(table, who) if name != usual]
    for foe in table.standing:
        # A spell or a card has no damage on the sheet, and only an owed hit is a player's to deal.
        spell = {"damage": ...} if character.spellcast or character.loadout else {}
        aim = Suggest(commands.Attack, who=foe, by=who, weapon=others, **spell, **edges)
        yield Offer("Attack", "Attack", aim, "card", foe, shown=shown | {"": usual})


def _features(character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    # One that is spent stays, so that the next does not slide into its place.
    for name, feature in character.features.items():
        left = f"{feature.left} of {feature.uses} left" * bool(feature.per)
        detail = ", ".join(filter(None, (left, _price(feature.cost))))
        yield offer("Features", f"Use {name}", commands.Use, feature=name).at("list", detail=detail)
    for name in character.dice:
        yield offer("Features", f"Spend a {name} die on the last roll", commands.Boost, pool=name)
    if character.vault:
        swap = {"incoming": character.vault, "outgoing": character.loadout}
        yield offer("Features", "Recall a card from the vault", commands.SwapCard, **swap)
    for name, count in character.counts.items():
        use = offer("Things", f"Use one: {name}", commands.KeepCount, thing=name, **ONE_LESS)
        yield use.at("list", detail=f"{count} left")
    for name in character.effects:
        yield offer("Effects", f"End {name}", commands.EndEffect, effect=name)


def _price(cost: Cost) -> str:
    return descriptions.price(cost) * (cost != Cost())


def for_gm(table: Table) -> Iterator[Offer]:
    gain = Offer("Fear", "Gain Fear", Suggest(commands.Gain, resource="fear"))
    spend = Offer("Fear", "Spend Fear", Suggest(commands.Spend, resource="fear"))
    yield from panels.stepping("Fear", gain, spend)
    yield from (_damage(table, hit) for hit in table.pending if hit.by in table.foes)
    sheet = dict.fromkeys(("name", "calling", "thresholds", "armor", "hp", "evasion", "level"), ...)
    add = Suggest(commands.Add, **sheet, traits=..., experiences=...)
    yield Offer("The party", "Add a character", add, "roll")
    block = ("name", "count", "hp", "stress", "difficulty", "thresholds", "attack", "damage")
    scene = partial(Offer, "The scene", place="roll")
    yield scene("Add adversaries", Suggest(commands.AddFoe, **dict.fromkeys(block, ...)))
    yield scene("Rest", Suggest(commands.BeginRest, length=...))
    for length in ("short", "long"):
        yield Offer("Rests", f"Take a {length} rest", Suggest(commands.BeginRest, length=length))
    if table.rest:
        heading = f"The {table.rest.length} rest"
        yield Offer(heading, "Finish the rest", Suggest(commands.FinishRest), "due")
        yield Offer(heading, "Interrupt it", Suggest(commands.InterruptRest, reason=...), "due")
    for name in table.encounters:
        yield Offer("Encounters", f"Start {name}", Suggest(commands.StartEncounter, encounter=name))
    if table.foes and not table.standing:
        yield Offer("The fight is over", "Clear the scene", Suggest(commands.ClearFoes), "due")
    for each in table.party:
        yield from _harm(each.name, armor=...)
    for name in table.foes:
        yield from _adversary(table, name)
    for hit in table.pending:
        drop = Suggest(commands.DropHit, **commands.choosing(table, hit))
        yield Offer(_heading(table, hit), "Drop it", drop, "due")


def _harm(who: str, **asked: object) -> Iterator[Offer]:
    offer = partial(panels.offering(who), "Harm")
    yield offer("Damage", commands.Damage, amount=..., **asked).at("card", card=who)
    yield offer("Add an effect", commands.AddEffect, name=..., until=...).at("list", card=who)


def _adversary(table: Table, name: str) -> Iterator[Offer]:
    offer, foe = panels.offering(name), table.foes[name]
    yield offer("The scene", "Remove", commands.RemoveFoe).at("list", card=name)
    if foe.defeated or foe.numbers is None:
        return
    targets = [each for each in (*table.characters, *table.companions) if table.can_be_hit(each)]
    edges = dict.fromkeys(("advantage", "disadvantage", "fear"), ...)
    attack = Suggest(commands.Attack, who=targets, by=name, **edges)
    yield Offer("Attack", "Attack", attack, "card", name)
    yield from _harm(name)
    yield offer("Harm", "Reaction roll", commands.React, vs=...).at("list", card=name)
    for track in ("hp", "stress"):
        yield from _slots(name, track, TRACKS[track])
    for feature, cost in foe.numbers.tactics.features.items():
        use = offer("Features", f"Use {feature}", commands.Use, feature=feature)
        yield use.at("list", card=name, detail=_price(cost))
    for effect in foe.conditions | foe.numbers.effects:
        end = offer("Effects", f"End {effect}", commands.EndEffect, effect=effect)
        yield end.at("list", card=name)
