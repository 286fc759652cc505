"""Lists the commands that the page and Discord show as buttons, to each player.

In an offer's fields, `...` is a value that its form asks for, and a list is the choices for one.
"""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from ledger.games.daggerheart import commands, feature_offers, roll_offers, sheet_offers
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.events.tracks import ArmorUsed, DamageTaken
from ledger.games.daggerheart.rules.teamwork import TAG_TEAM_HOPE_COST
from ledger.games.daggerheart.state import Rest, Table
from ledger.games.daggerheart.status import held_roll_in_words
from ledger.kit import (
    Event,
    Offer,
    Suggest,
    panels,
    presence,
)

AVOID_DEATH = (
    "You fall unconscious and live, and things get worse for the others. If the Hope Die is at or "
    "under your level, you gain a scar, which crosses out a Hope slot for good."
)
RISK_IT_ALL = (
    "If Hope is higher, you stay up and clear that much HP and Stress. If the dice match, you "
    "clear it all. If Fear is higher, you die: that is 66 rolls in 144."
)
BLAZE_OF_GLORY = "Your one last action is a critical success, and then you die."


def for_character(table: Table, who: str) -> Iterator[Offer]:
    """Yield what the player of this character can do now."""
    character = table.characters[who]
    yield from _death_moves(character)
    if character.state == "active" and not character.away:
        yield from roll_offers.rolls_asked_for(table, character)
    yield from _armor_against_last_hit(character)
    for hit in table.waiting_hits:
        if hit.by == who:
            yield roll_offers.roll_damage(table, hit)
    yield from feature_offers.open_to(table, who)
    if character.away:
        yield Offer("The party", "Come back", Suggest(presence.Back, who=who), "due")
        return
    rest = table.rest
    if rest and _has_a_move(rest, character):
        yield from panels.due(_downtime_moves(table, rest, character))
    if character.living:
        yield from sheet_offers.tracks_and_hope(character)
        yield from sheet_offers.conditions(who, character.effects)
    if character.state == "active":
        yield from _keep_tag_team_roll(table, who)
        yield from roll_offers.trait_rolls(table, character)
        yield from roll_offers.attacks_by_weapon(table, character)
        yield from feature_offers.attacking_spells(table, who)
        yield from roll_offers.attacks_by_target(table, character)
        yield from _teamwork(table, who)
        yield from sorted(feature_offers.to_use(table, who), key=lambda offer: offer.group)
        yield from sheet_offers.belongings(table, character)
        yield from sheet_offers.companions(table, who)
        things = (
            *sheet_offers.gold(character),
            *sheet_offers.loot(table, character),
            *sheet_offers.gear(character),
        )
        yield from (replace(offer, tab=feature_offers.THINGS_TAB) for offer in things)
    if character.living:
        yield from sheet_offers.edits(character)


def _death_moves(character: Character) -> Iterator[Offer]:
    offer = partial(panels.offering(character.name), "Death move")
    if character.split:
        split = offer("Divide the Hope Die", commands.SplitHopeDie, hp=...)
        yield split.at("due", detail=f"The die shows {character.split}.")
    elif character.state == "dying":
        yield offer("Avoid Death", commands.AvoidDeath).at(
            "due", detail=AVOID_DEATH, more=("scar", "mod")
        )
        yield offer("Risk It All", commands.RiskItAll).at("due", detail=RISK_IT_ALL)
        blaze = offer("Blaze of Glory", commands.BlazeOfGlory, action=...)
        yield blaze.at("due", detail=BLAZE_OF_GLORY, more=("vs",))


def _armor_against_last_hit(character: Character) -> Iterator[Offer]:
    hit = character.hit
    if hit and hit.due and not hit.direct and character.slots("armor").free:
        use_armor = Suggest(commands.UseArmor, who=character.name)
        offer = Offer("The last hit", "Mark an Armor Slot", use_armor, cue=_calls_for_armor)
        yield offer.at("due", detail="1 HP less")
        yield offer.at("up", reading="Armor")


def _calls_for_armor(event: Event) -> bool | None:
    """Return True for damage taken without armor, False if armor was used, and otherwise None.

    The button is shown for one slot on each hit. If a feature allows a second slot, the player uses
    the form of the `armor` command.
    """
    if isinstance(event, DamageTaken):
        return not event.armor
    if isinstance(event, ArmorUsed):
        return False
    return None


def _has_a_move(rest: Rest, character: Character) -> bool:
    return rest.can_move(character) and rest.moves_left(character) > 0


def _downtime_moves(table: Table, rest: Rest, character: Character) -> Iterator[Offer]:
    who = character.name
    heading = f"Downtime moves, {rest.moves_left(character)} left"
    offer = partial(panels.offering(who), heading, command=commands.Move)
    allies = _allies(table, who)
    for label, move in (("Tend to wounds", "tend"), ("Repair armor", "repair")):
        shown, labels = {"": who}, {"on": "For whom"}
        yield offer(label, move=move, on=allies).at("due", shown=shown, labels=labels)
    yield offer("Rest to clear Stress", move="clear-stress")

    for inviter in rest.inviters_of(who):
        join = offer(f"Prepare with {inviter}", move="prepare", together=(inviter,))
        yield join.at("due", detail="2 Hope each", rolls=False)
    yield offer("Prepare", move="prepare").at("due", detail="1 Hope", rolls=False)
    free_allies = [ally for ally in allies if _has_a_move(rest, table.characters[ally])]
    if free_allies:
        invite = offer("Prepare together", move="prepare", together=free_allies)
        yield invite.at("due", detail="2 Hope each", labels={"together": "With whom"})

    projects = roll_offers.running_countdowns(table, "progress")
    if projects and rest.length == "long":
        work = offer("Work on a project", move="project", project=projects)
        yield work.at("due", more=("trait", "vs", "experiences", "advantage", "disadvantage"))


def _keep_tag_team_roll(table: Table, who: str) -> Iterator[Offer]:
    team = table.tag_team
    if team and who in team.pair and len(team.rolls) == 2:
        for roll in team.rolls:
            keep = Suggest(commands.Keep, who=roll.who)
            detail = held_roll_in_words(roll)
            yield Offer("Tag Team", f"Keep {roll.who}'s roll", keep, "due", detail=detail)


def _teamwork(table: Table, who: str) -> Iterator[Offer]:
    allies = _allies(table, who)
    if not allies:
        return
    offer = partial(panels.offering(who), "Together")
    character = table.characters[who]
    assist = offer("Help an ally", commands.Assist, ally=allies)
    yield assist.at("roll", detail="1 Hope", lacking="" if character.hope else "needs 1 Hope")
    price = f"{TAG_TEAM_HOPE_COST} Hope"
    lacking = f"needs {price}" if character.hope < TAG_TEAM_HOPE_COST else ""
    tag_team = offer("Tag Team", commands.StartTagTeam, partner=allies)
    yield tag_team.at(
        "roll", detail=price, lacking="once a session" if character.tag_teamed else lacking
    )
    group = offer("Group action", commands.StartGroupAction, vs=...)
    labels = {"vs": "Difficulty of the others' rolls, if the GM has said"}
    yield group.at("roll", detail="you lead", asks=True, labels=labels)


def _allies(table: Table, who: str) -> list[str]:
    return [member.name for member in table.party if member.name != who]
