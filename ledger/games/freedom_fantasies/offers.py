"""Lists the buttons on a Freedom Fantasies player's page and on the GM's page."""

from collections.abc import Iterator
from functools import partial

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.rules.long_rest import long_rest_choices
from ledger.games.freedom_fantasies.rules.rests import CHOOSING
from ledger.games.freedom_fantasies.rules.short_rest import awaits_first_choice
from ledger.games.freedom_fantasies.state import POOLS, RESOURCES, Character, RestChoice, Table
from ledger.kit import Offer, Suggest, counted, panels, presence

SHEET_LABELS = {"name": "Name", "player": "Played by", "abilities": "Abilities and their bonuses"}
AMOUNT_LABEL = {"amount": "How much: a number, or dice such as 2d6"}
# a choice -> its button's label and detail
LONG_REST_CHOICES: dict[RestChoice, tuple[str, str]] = {
    "camp": ("Camp", "1 Supply"),
    "lodge": ("Lodge", "needs a bed"),
    "without": ("Go without", "4 Stress"),
    "pass": ("Sit it out", "no benefit"),
}


def offers(table: Table, who: str) -> Iterator[Offer]:
    """Yield the buttons on one character's page."""
    character = table.characters[who]
    if not character.present:
        yield from panels.due(presence.offers(character))
        return
    yield from _rest_choices(table, character)
    yield from _rolls(character)
    yield from _tracks(character)
    yield from (offer.at("list", tab="Sheet") for offer in _sheet(character))
    yield from _supplies(table)


def _rest_choices(table: Table, character: Character) -> Iterator[Offer]:
    def choose(heading: str, choice: RestChoice, label: str, detail: str) -> Offer:
        suggest = Suggest(CHOOSING[choice], who=character.name)
        chosen = character.choice == choice if table.rest else None
        return Offer(heading, label, suggest, "due", detail=detail, chosen=chosen)

    if table.rest == "long":
        for choice, words in LONG_REST_CHOICES.items():
            yield choose("The long rest", choice, *words)
    elif (table.rest or table.roused) and character.would_benefit:
        heading = "The short rest's benefit"
        healed = min(character.damage, character.sheet.hp)
        detail = f"heal {healed}, and refill" if healed else "refill resources"
        yield choose(heading, "take", "Take it", detail)
        if table.rest:
            yield choose(heading, "pass", "Keep it for later", "once between long rests")


def _rolls(character: Character) -> Iterator[Offer]:
    def roll(label: str, detail: str = "", **fields: object) -> Offer:
        asked = dict.fromkeys(("vs", "mod", "advantage", "disadvantage"), ...)
        suggest = Suggest(commands.Roll, who=character.name, **fields, **asked)
        return Offer("Roll", label, suggest, "roll", detail=detail, required=("vs",))

    for ability, bonus in character.sheet.abilities.items():
        yield roll(ability[:1].upper() + ability[1:], f"{bonus:+}", ability=ability)
    yield roll("Roll the d20")


def _damage(command: type[commands.Damage], who: str, label: str) -> Offer:
    return Offer("Damage", label, Suggest(command, who=who, amount=...), labels=AMOUNT_LABEL)


def _tracks(character: Character) -> Iterator[Offer]:
    who = character.name
    offer = panels.offering(who)
    take = _damage(commands.Damage, who, "Take Damage")
    heal = _damage(commands.Heal, who, "Heal Damage")
    yield from panels.stepping("Damage", take, heal)
    # A wounded character has no empty box left to tap.
    yield take.at("roll")
    if character.damage:
        yield heal.at("roll")
    for resource in (*RESOURCES, "momentum"):
        if character.limit(resource):
            label = resource.title()
            gain = offer("Tracks", f"Gain {label}", commands.Gain, resource=resource)
            spend = offer("Tracks", f"Spend {label}", commands.Spend, resource=resource)
            yield from panels.stepping(label, gain, spend)
    yield from panels.stepping(
        "Stress",
        offer("Tracks", "Gain Stress", commands.Mark, track="stress"),
        offer("Tracks", "Lose Stress", commands.Clear, track="stress"),
    )


def _sheet(character: Character) -> Iterator[Offer]:
    sheet = character.sheet
    change = partial(
        Offer, "The sheet", suggest=Suggest(commands.Set, who=character.name), labels=SHEET_LABELS
    )
    limits = {name: getattr(sheet, name) for name in ("hp", *RESOURCES)}
    yield change("Change Hit Points and limits", current=limits)
    yield change("Change or add abilities", current={"abilities": sheet.abilities})
    names = {"name": character.name, "player": character.player or None}
    yield change("Change name or player", current=names)


def _supplies(table: Table) -> Iterator[Offer]:
    offer = partial(Offer, f"The party's Supplies: {table.supplies}", tab="Sheet")
    yield offer("Gain Supplies", Suggest(commands.Gain, resource="supplies", amount=...))
    if table.supplies:
        yield offer("Spend Supplies", Suggest(commands.Spend, resource="supplies", amount=...))


def gm_offers(table: Table) -> Iterator[Offer]:
    """Yield the buttons that only the GM's page has."""
    add = Suggest(commands.Add, **dict.fromkeys(("name", "hp", *RESOURCES, "abilities"), ...))
    new_sheet = Offer("The party", "Add a character", add, labels=SHEET_LABELS)
    yield new_sheet.at("roll", required=("hp",), more=("player",))
    for pool in POOLS:
        gain = Offer("Pools", f"Gain {pool.title()}", Suggest(commands.Gain, resource=pool))
        spend = Offer("Pools", f"Spend {pool.title()}", Suggest(commands.Spend, resource=pool))
        yield from panels.stepping(pool.title(), gain, spend)
    for character in table.party:
        who = character.name
        yield _damage(commands.Damage, who, "Damage").at("card", card=who)
    if table.rest:
        yield _finish_long_rest(table) if table.rest == "long" else _finish_short_rest(table)
        yield _interrupt(table)
    else:
        lengths = {"short": "Short: ten minutes", "long": "Long: eight hours"}
        begin = Suggest(commands.BeginRest, length=...)
        yield Offer("The scene", "Rest", begin, "roll", shown=lengths)


def _finish_short_rest(table: Table) -> Offer:
    finish = partial(Offer, "The short rest", "Finish the rest", place="due")
    could_gain = [character for character in table.party if character.would_benefit]
    undecided = [character.name for character in could_gain if not character.choice]
    if not undecided:
        return finish(Suggest(commands.FinishRest))
    if awaits_first_choice(table):
        ask = Suggest(commands.FinishRest, resting=[*undecided, "all", "nobody"])
        return finish(ask, labels={"resting": "Who takes its benefit"}, required=("resting",))
    ask = Suggest(commands.FinishRest, resting=undecided)
    return finish(ask, labels={"resting": "Who else takes its benefit"})


def _finish_long_rest(table: Table) -> Offer:
    """Ask who lodges or goes without only if the Supplies do not stretch to every camper."""
    choices = long_rest_choices(table, commands.FinishRest())
    campers = list(choices.values()).count("camp")
    fields: dict[str, object] = {"inn": ...}
    detail = f"{campers} in camp, {counted(table.supplies, 'Supply', 'Supplies')}"
    if campers > table.supplies:
        fields |= {"without": ..., "lodge": ...}
    return Offer(
        "The long rest",
        "Finish the rest",
        Suggest(commands.FinishRest, **fields),
        "due",
        detail=detail,
        labels={"without": "Who goes without, for 4 Stress", "lodge": "Who lodges, for no Supply"},
        more=("without", "lodge", "camp", "momentum", "momentum_for"),
    )


def _interrupt(table: Table) -> Offer:
    fields: dict[str, object] = {"reason": ...}
    if table.rest == "long":
        fields["resting"] = [character.name for character in table.party if character.would_benefit]
    interrupt = Suggest(commands.InterruptRest, **fields)
    return Offer(f"The {table.rest} rest", "Interrupt the rest", interrupt, "due")
