"""Asks for new Experiences, and for what a feature's lasting bonus goes to."""

from collections.abc import Collection

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.sources import NUMBER_LABELS
from ledger.games.daggerheart.unchosen import (
    NEW_EXPERIENCE_BONUS,
    choices_for,
    experiences_due,
    features_to_choose_for,
    numbers_to_pick,
)
from ledger.games.daggerheart.walkthroughs.listings import Walk
from ledger.games.daggerheart.walkthroughs.summaries import changes_after
from ledger.kit import listed, require_new
from ledger.kit.walkthroughs import Box, Choice, Step


def choose_new(walk: Walk, who: str, at_most: int | None = None) -> None:
    character = walk.table.characters[who]
    known = character.sheet.experiences
    missing = experiences_due(character) - len(known)
    if new := ask(walk, who, known, min(missing, at_most or missing)):
        walk.do(commands.Set(who=who, experiences=new))


def ask(walk: Walk, owner: str, known: Collection[str], count: int) -> dict[str, int]:
    """Return this many new Experiences for a character or a companion, unless they can wait."""
    if count < 1:
        return {}
    help = (
        f"A few words for something that {owner} is good at. It starts at +{NEW_EXPERIENCE_BONUS}."
    )
    if known:
        help += f" {owner} has {listed(known)}."
    title = f"A new Experience for {owner}" if count == 1 else f"Experiences for {owner}"
    boxes = [Box(f"Experience {len(known) + place + 1}") for place in range(count)]
    new: dict[str, int] = {}
    for typed in walk.ask(Step("Experiences", title, boxes=boxes, help=help, can_wait=True)):
        # In lower case, a name could be taken as short for one that is on the sheet.
        name = typed[:1].upper() + typed[1:]
        require_new(name, [*known, *new], "Experience")
        new[name] = NEW_EXPERIENCE_BONUS
    return new


def choose_for_features(walk: Walk, who: str) -> None:
    for feature, mechanics in features_to_choose_for(walk.table.characters[who]).items():
        character = walk.table.characters[who]
        options = choices_for(character, mechanics)
        picks = [count for count in numbers_to_pick(mechanics) if count <= len(options)]
        if not picks:
            continue
        choices = []
        for option in options:
            result = changes_after(walk, who, commands.ChooseForFeature(who, feature, (option,)))
            label = NUMBER_LABELS.get(option, option[:1].upper() + option[1:])
            choices.append(Choice(option, label, result if picks == [1] else ""))
        held = character.features.get(feature)
        source = held.origin if held and held.origin else ("card", feature)
        text = " ".join(text for _, text in walk.library.texts([(*source, feature)]))
        step = Step(feature, f"Choose for {feature}", choices, picks, help=text, can_wait=True)
        if picked := walk.ask(step):
            walk.do(commands.ChooseForFeature(who, feature, tuple(picked)))
