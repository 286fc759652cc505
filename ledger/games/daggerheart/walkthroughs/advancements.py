"""Asks for advancements, among only those that the rules would accept."""

from collections.abc import Callable, Iterator, Sequence

from ledger.games.daggerheart import advancement, commands
from ledger.games.daggerheart.build import Advancement, AdvancementKind
from ledger.games.daggerheart.descriptions import ADVANCEMENT_NAMES
from ledger.games.daggerheart.stat_blocks import STAGES, CharacterClass, PrintedCard
from ledger.games.daggerheart.walkthroughs import cards, origins
from ledger.games.daggerheart.walkthroughs.listings import Walk, as_choice, line_of
from ledger.games.daggerheart.walkthroughs.summaries import changes_after
from ledger.games.daggerheart.walkthroughs.traits import with_sign
from ledger.kit import Command, Listing, listed, same_as
from ledger.kit.walkthroughs import Choice, Step


def choose(walk: Walk, who: str) -> None:
    """Ask for each advancement that is left, the earliest level's first."""
    while kinds := advancement.open_kinds(walk.table.characters[who]):
        level = min(openings[0].level for openings in kinds.values())
        choices = [
            _as_choice(walk, who, openings[0])
            for kind, openings in kinds.items()
            if openings[0].level == level and _has_something_to_pick(walk, who, kind)
        ]
        if not choices:
            return
        left = advancement.left_by_level(walk.table.characters[who])[level]
        ordinal = "first" if left == advancement.ADVANCEMENTS_PER_LEVEL else "second"
        title = f"Level {level}: the {ordinal} advancement"
        picked = walk.pick(Step("Advancement", title, choices, can_wait=True))
        if not picked:
            return
        [kind] = (kind for kind in kinds if kind == picked)
        walk.do(_number(who, kind) or FURTHER_STEPS[kind](walk, who))


def _number(who: str, kind: AdvancementKind) -> Command | None:
    """Return the command for an advancement that has nothing more to choose."""
    match kind:
        case "hp" | "stress" | "evasion" | "proficiency":
            return commands.AdvanceNumber(who=who, number=kind)
    return None


def _as_choice(walk: Walk, who: str, opening: Advancement) -> Choice:
    kind = opening.kind
    build = walk.table.characters[who].build
    command = _number(who, kind)
    slots = advancement.slots_left(build, kind, opening.tier)
    figures = line_of(
        changes_after(walk, who, command) if command else "",
        "takes both" if kind in advancement.TAKES_A_WHOLE_LEVEL else "",
        f"{slots} left in tier {opening.tier}",
    )
    name = ADVANCEMENT_NAMES[kind]
    return Choice(kind, name[:1].upper() + name[1:], figures)


def _has_something_to_pick(walk: Walk, who: str, kind: AdvancementKind) -> bool:
    if kind == "card":
        return bool(_cards(walk, who))
    if kind == "subclass":
        return any(_subclass_upgrades(walk, who))
    return kind != "multiclass" or bool(_second_classes(walk, who))


def _ask_traits(walk: Walk, who: str) -> Command:
    character = walk.table.characters[who]
    choices = [
        Choice(trait, trait.title(), _rise(character.trait(trait)))
        for trait in advancement.unmarked_traits(character)
    ]
    help = "They are then marked, and cannot be raised again until the next tier."
    picked = walk.ask(Step("Raised traits", "Raise two traits", choices, [2], help=help))
    return commands.AdvanceTraits(who=who, traits=tuple(picked))


def _ask_experiences(walk: Walk, who: str) -> Command:
    known = walk.table.characters[who].experiences
    choices = [Choice(name, figures=_rise(bonus)) for name, bonus in known.items()]
    picked = walk.ask(Step("Raised Experiences", "Raise two Experiences", choices, [2]))
    return commands.AdvanceExperiences(who=who, experiences=tuple(picked))


def _rise(value: int) -> str:
    return f"{with_sign(value)} → {with_sign(value + 1)}"


def _cards(walk: Walk, who: str) -> list[Listing[PrintedCard]]:
    character = walk.table.characters[who]
    earliest = _earliest(advancement.openings(character, "card"))

    def top_level(card: PrintedCard) -> int:
        return max(advancement.top_card_for(character.build, card, each) for each in earliest)

    return cards.not_held(walk, who, top_level)


def _earliest(openings: Sequence[Advancement]) -> list[Advancement]:
    return [opening for opening in openings if opening.level == openings[0].level]


def _ask_card(walk: Walk, who: str) -> Command:
    choices = cards.as_choices(_cards(walk, who))
    name = walk.pick(Step("Extra card", "Choose an extra domain card", choices))
    return commands.AdvanceCard(who=who, name=name, outgoing=cards.ask_outgoing(walk, who, name))


def _subclass_upgrades(walk: Walk, who: str) -> Iterator[Choice]:
    for taken in walk.table.characters[who].build.classes:
        upgrade = commands.AdvanceSubclass(who=who, subclass=taken.subclass)
        if taken.subclass and walk.tried(upgrade):
            features = taken.granted_at(taken.stage + 1).features
            texts = walk.library.texts([("subclass", taken.subclass, *features)])
            yield Choice(taken.subclass, figures=STAGES[taken.stage].title(), texts=texts)


def _ask_subclass(walk: Walk, who: str) -> Command:
    step = Step("Upgrade", "Upgrade a subclass", list(_subclass_upgrades(walk, who)))
    return commands.AdvanceSubclass(who=who, subclass=walk.pick(step))


def _second_classes(walk: Walk, who: str) -> list[Listing[CharacterClass]]:
    own = [taken.name for taken in walk.table.characters[who].build.classes]
    return [
        calling
        for calling in (walk.listings("class") if own else ())
        if not same_as(calling.name, own)
        and _new_domains(walk, who, calling)
        and origins.subclasses_of(walk, calling)
    ]


def _new_domains(walk: Walk, who: str, calling: Listing[CharacterClass]) -> list[str]:
    own = advancement.domains_of(walk.table.characters[who].build)
    return [domain for domain in calling.numbers.domains if not same_as(domain, own)]


def _ask_multiclass(walk: Walk, who: str) -> Command:
    classes = {calling.name: calling for calling in _second_classes(walk, who)}
    choices = [
        as_choice(
            calling,
            listed(_new_domains(walk, who, calling), "or"),
            features=[name for name in calling.texts if name != calling.numbers.hope_feature],
        )
        for calling in classes.values()
    ]
    calling = classes[walk.pick(Step("Second class", "Choose a second class", choices))]
    subclass = origins.ask_subclass(walk, calling) or ""
    domains = [Choice(domain) for domain in _new_domains(walk, who, calling)]
    help = "You can take its cards up to half your level."
    domain = walk.pick(Step("Domain", f"Choose a {calling.name} domain", domains, help=help))
    return commands.Multiclass(who=who, calling=calling.name, subclass=subclass, domain=domain)


FURTHER_STEPS: dict[AdvancementKind, Callable[[Walk, str], Command]] = {
    "traits": _ask_traits,
    "experiences": _ask_experiences,
    "card": _ask_card,
    "subclass": _ask_subclass,
    "multiclass": _ask_multiclass,
}
