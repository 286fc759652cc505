"""Asks for a character's starting traits."""

from collections import Counter

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.stat_blocks import TRAITS
from ledger.games.daggerheart.unchosen import STARTING_TRAITS, missing_parts, traits_raised
from ledger.games.daggerheart.walkthroughs.listings import Walk, line_of
from ledger.kit import listed
from ledger.kit.walkthroughs import Choice, Step

# What each trait is mostly rolled for, for a player who is new to the game.
USES = {
    "agility": "Speed and footwork",
    "strength": "Force and endurance",
    "finesse": "Precision and stealth",
    "instinct": "Noticing things",
    "presence": "Winning people over",
    "knowledge": "Learning and reasoning",
}


def choose(walk: Walk, who: str) -> None:
    character = walk.table.characters[who]
    if "traits" not in missing_parts(character):
        return
    if starting := ask(walk, character.build.classes[0].name, can_wait=True):
        raised = traits_raised(character)
        traits = {trait: value + raised[trait] for trait, value in starting.items()}
        walk.do(commands.Set(who=who, traits=traits))


def ask(walk: Walk, calling: str, *, can_wait: bool = False) -> dict[str, int]:
    """Return the six traits, or none if they are left for later."""
    listing = walk.library.get("class", calling)
    suggested: dict[str, int] = listing.numbers.suggested_traits if listing else {}
    choices = [Choice("own", "Assign them myself", listed(map(with_sign, STARTING_TRAITS)))]
    if suggested:
        ranked = sorted(suggested, key=lambda trait: -suggested[trait])
        figures = line_of(*(f"{trait.title()} {with_sign(suggested[trait])}" for trait in ranked))
        choices.insert(0, Choice("suggested", f"The usual {calling}", figures, suggested=True))
    way = walk.pick(Step("Traits", "Set your traits", choices, can_wait=can_wait))
    if not way:
        return {}
    return suggested if way == "suggested" else _assign(walk)


def _assign(walk: Walk) -> dict[str, int]:
    traits = dict.fromkeys(TRAITS, 0)
    for value, count in Counter(filter(None, STARTING_TRAITS)).items():
        choices = [Choice(each, each.title(), USES[each]) for each in TRAITS if not traits[each]]
        title = f"Which {'trait is' if count == 1 else 'two traits are'} {with_sign(value)}?"
        picked = walk.ask(Step(f"Traits at {with_sign(value)}", title, choices, picks=[count]))
        traits |= dict.fromkeys(picked, value)
    return traits


def with_sign(value: int) -> str:
    return f"{value:+}".replace("-", "−") if value else "0"
