"""Asks for a companion, its Experiences, and the option that it takes at each level."""

from collections.abc import Iterator

from ledger.games.daggerheart import advancement, commands, standing
from ledger.games.daggerheart.state import Companion
from ledger.games.daggerheart.unchosen import experiences_due
from ledger.games.daggerheart.walkthroughs import experiences
from ledger.games.daggerheart.walkthroughs.listings import Walk
from ledger.games.daggerheart.walkthroughs.summaries import changes_after
from ledger.kit import require_new
from ledger.kit.walkthroughs import Box, Choice, Step

# What an option gives, where no number shows it.
BENEFITS = {
    "Light in the Dark": "A Hope slot for you",
    "Creature Comfort": "Once a rest, gain a Hope or both clear a Stress",
    "Armored": "Your armor can take its Stress",
    "Bonded": "It may get you up from your last HP",
}


def choose(walk: Walk, who: str) -> None:
    """Ask for a companion if a feature gives one, and for any Experiences that it lacks."""
    character = walk.table.characters[who]
    if standing.total(character, "companion") and not walk.table.companions_of(who):
        _ask_for_one(walk, who)
    for name, companion in walk.table.companions_of(who).items():
        known = companion.experiences
        missing = experiences_due(character) - len(known) if character.build.classes else 0
        if new := experiences.ask(walk, name, known, missing):
            walk.do(commands.AddCompanion(who, name, experiences=new))


def _ask_for_one(walk: Walk, who: str) -> None:
    boxes = [Box("Its name"), Box("Its damage", options=("physical", "magic"))]
    if answer := walk.ask(Step("Companion", "Your companion", boxes=boxes, can_wait=True)):
        name, damage_type = answer
        require_new(name, walk.table.everyone, "companion")
        walk.do(commands.AddCompanion(who, name, type="magic" if damage_type == "magic" else None))


def train(walk: Walk, who: str) -> None:
    for name in walk.table.companions_of(who):
        while advancement.companion_options_left(
            walk.table.characters[who], walk.table.companions[name]
        ):
            options = {
                f"{option.option}: {option.choice}".removesuffix(": "): option
                for option in _options(who, walk.table.companions[name])
                if walk.tried(option)
            }
            choices = [
                Choice(label, figures=BENEFITS.get(label) or changes_after(walk, who, option))
                for label, option in options.items()
            ]
            step = Step("Training", f"An option for {name}", choices, can_wait=True)
            if not (choices and (picked := walk.pick(step))):
                return
            walk.do(options[picked])


def _options(who: str, companion: Companion) -> Iterator[commands.TrainCompanion]:
    further = {"Intelligent": list(companion.experiences), "Vicious": ["damage", "range"]}
    for option in advancement.open_companion_options(companion):
        for choice in further.get(option, [""]):
            yield commands.TrainCompanion(who, option, choice)
