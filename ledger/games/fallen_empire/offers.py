"""Lists the buttons on a Fallen Empire player's page and on the GM's page."""

from collections.abc import Iterator
from functools import partial

from ledger.games.fallen_empire import activity_offers, commands
from ledger.games.fallen_empire.events.rolls import OUTCOME_WORDS
from ledger.games.fallen_empire.rules import rolls
from ledger.games.fallen_empire.state import ABILITIES, TRACKS, Character, Table
from ledger.kit import Offer, Suggest, downtime, equipment, listed, panels, presence, whose

SHEET_LABELS = {
    "name": "Name",
    "player": "Played by",
    "harm": "Harm boxes, by level",
    "paths": "Paths of magic, with commas between them",
}
RARER_SHEET_FIELDS = ("stress", "burnout", "harm", "equipment", "player")


def offers(table: Table, who: str) -> Iterator[Offer]:
    """Yield the buttons on one character's page."""
    character = table.characters[who]
    if not character.present:
        yield from panels.due(presence.offers(character))
        return
    yield from _rolls(character)
    yield _harm(who, "Take harm").at("roll")
    yield from activity_offers.open_to(table, character)
    yield from _tracks(character)
    yield from (offer.at("list", tab="Gear") for offer in _gear(character))
    yield from _sheet(character)


def _rolls(character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    for ability in ABILITIES:
        pool = rolls.ability_pool(character, ability, 0) | rolls.lesser_harm_penalty(character)
        roll = offer("Roll", ability.title(), commands.Roll, ability=ability, bonus=...)
        yield roll.at("roll", detail=rolls.describe_size(pool), more=("outcome",))


def _harm(who: str, label: str) -> Offer:
    return Offer("Harm", label, Suggest(commands.Harm, who=who, level=..., wound=...))


def _tracks(character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    for track in TRACKS:
        mark = offer("Tracks", f"Mark {track}", commands.Mark, track=track)
        clear = offer("Tracks", f"Clear {track}", commands.Clear, track=track)
        yield from panels.stepping(track.title(), mark, clear)
    for resource, singular in (("coins", "a coin"), ("points", "a point")):
        gain = offer("Tracks", f"Gain {singular}", commands.Gain, resource=resource)
        spend = offer("Tracks", f"Spend {singular}", commands.Spend, resource=resource)
        yield from panels.stepping(resource.title(), gain, spend)


def _gear(character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    on_hand = f"On hand: {len(character.equipment)} of {character.sheet.equipment}"
    ready = [item for item, state in character.equipment.items() if state == equipment.READY]
    for item in ready:
        yield offer(on_hand, f"Use up {item}", commands.UseItem, item=item)
    if len(character.equipment) < character.sheet.equipment:
        yield offer(on_hand, "Have an item on hand", commands.AddItem, item=...)
    for item in dict.fromkeys(character.enchanted):
        yield offer("Enchanted, for one use", f"Use {item}", commands.UseItem, item=item)
    if ready:
        yield offer("Wear and loss", "Damage an item", commands.DamageItem, item=ready)
    if carried := [*character.equipment, *character.enchanted]:
        yield offer("Wear and loss", "Drop an item", commands.DropItem, item=carried)
    yield offer("Coins", "Gain coins", commands.Gain, resource="coins", amount=...)
    if character.coins:
        yield offer("Coins", "Spend coins", commands.Spend, resource="coins", amount=...)


def _sheet(character: Character) -> Iterator[Offer]:
    offer = partial(panels.offering(character.name), "The sheet", command=commands.Set)
    sheet = character.sheet
    abilities = {ability: getattr(sheet, ability) for ability in ABILITIES}
    yield offer("Change abilities").at("list", current=abilities)
    sizes = {name: getattr(sheet, name) for name in ("stress", "burnout", "equipment", "harm")}
    yield offer("Change boxes and rating").at("list", current=sizes, labels=SHEET_LABELS)
    known = f"Knows {listed(sheet.paths)}" if sheet.paths else ""
    learn = offer("Learn a path of magic", paths=...)
    yield learn.at("list", detail=known, labels={"paths": "The path"}, required=("paths",))
    names = {"name": character.name, "player": character.player or None}
    yield offer("Change name or player").at("list", current=names, labels=SHEET_LABELS)


def gm_offers(table: Table) -> Iterator[Offer]:
    """Yield the buttons that only the GM's page has."""
    add = Suggest(commands.Add, **dict.fromkeys(("name", *ABILITIES, "coins", "paths"), ...))
    yield Offer(
        "The party", "Add a character", add, "roll", labels=SHEET_LABELS, more=RARER_SHEET_FIELDS
    )
    yield from _downtime(table)
    yield from _projects_and_assets(table)
    for who in table.party:
        yield _harm(who, "Harm").at("card", card=who)
        if wounds := [wound for wound in table.characters[who].harm if wound]:
            mend = Suggest(commands.Mend, who=who, wound=wounds)
            yield Offer("Harm", "Mend", mend, "card", who, detail="with no roll")


def _downtime(table: Table) -> Iterator[Offer]:
    if not table.downtime:
        start = Suggest(commands.StartDowntime, no_market=..., upkeep=..., rule_out=...)
        yield Offer("The scene", "Start downtime", start, "roll")
        return
    for who in table.party:
        if outcomes := table.characters[who].unpaid_work:
            how = listed([OUTCOME_WORDS[outcome].lower() for outcome in outcomes])
            pay = Suggest(commands.Gain, who=who, resource="coins", amount=...)
            heading = f"{whose(who)} work was {how}"
            yield Offer(heading, "Pay for it", pay, "due", labels={"amount": "Coins"})
    yield Offer("Downtime", "End downtime", Suggest(downtime.EndDowntime), "due")


def _projects_and_assets(table: Table) -> Iterator[Offer]:
    offer = partial(Offer, "The scene")
    project = Suggest(commands.AddCountdown, name=..., start=..., needs=...)
    labels = {
        "name": "The project",
        "start": "Its boxes: most have 4 to 8",
        "needs": "An asset that it needs first, if any",
    }
    start = offer("Start a project", project, labels=labels, more=("secret",))
    yield start.at("roll" if table.downtime else "list")
    asset = Suggest(commands.AddAsset, asset=..., serves=...)
    yield offer("Add an asset", asset, "roll", shown={"": "As its name suggests"})
    if table.assets:
        yield offer("Remove an asset", Suggest(commands.RemoveAsset, asset=[*table.assets]))
