"""Taking a level's advancements, which are refused unless the book allows them."""

from collections.abc import Collection, Sequence
from functools import partial

from msgspec.structs import replace

from ledger.games.daggerheart import advancement, commands
from ledger.games.daggerheart.build import Advancement, AdvancementKind, ClassTaken
from ledger.games.daggerheart.character import TIER_START_LEVELS, Character, tier_of
from ledger.games.daggerheart.descriptions import ADVANCEMENT_NAMES
from ledger.games.daggerheart.events import build as events
from ledger.games.daggerheart.granting import class_features
from ledger.games.daggerheart.queries.advance import ListAdvancements
from ledger.games.daggerheart.rules import domain_cards
from ledger.games.daggerheart.rules.guards import require_living
from ledger.games.daggerheart.stat_blocks import (
    STAGES,
    TRAITS,
    CharacterClass,
    PrintedCard,
    Subclass,
)
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.unchosen import choices_for, features_with_a_choice, numbers_to_pick
from ledger.kit import (
    Events,
    Omit,
    Refusal,
    Suggest,
    Turn,
    decides,
    listed,
    require_distinct,
    same_as,
    whose,
)


@decides(commands.AdvanceNumber)
def advance_number(turn: Turn[Table], command: commands.AdvanceNumber) -> Events:
    opening, *_ = _require_openings(turn.table, command, command.number)
    yield events.Advanced(command.who, opening, command.by_hand)


@decides(commands.AdvanceTraits)
def advance_traits(turn: Turn[Table], command: commands.AdvanceTraits) -> Events:
    openings = _require_openings(turn.table, command, "traits")
    _require_two(command.traits, TRAITS, "traits")
    character = turn.table.characters[command.who]
    for opening in openings:
        if set(command.traits).isdisjoint(
            advancement.marked_traits(character.build, opening.level)
        ):
            yield events.Advanced(
                command.who, replace(opening, names=command.traits), command.by_hand
            )
            return
    marked = advancement.marked_traits(character.build, openings[0].level)
    taken = listed(trait.title() for trait in command.traits if trait in marked)
    unmarked = listed(trait.title() for trait in TRAITS if trait not in marked)
    raise Refusal(
        f"{command.who} has raised {taken} in this tier already, and marks clear at the next tier.",
        f"Choose two of {unmarked}." if unmarked else _list_open(command.who),
    )


@decides(commands.AdvanceExperiences)
def advance_experiences(turn: Turn[Table], command: commands.AdvanceExperiences) -> Events:
    opening, *_ = _require_openings(turn.table, command, "experiences")
    own = turn.table.characters[command.who].sheet.experiences
    _require_two(command.experiences, own, "Experiences")
    yield events.Advanced(command.who, replace(opening, names=command.experiences), command.by_hand)


@decides(commands.AdvanceCard)
def advance_card(turn: Turn[Table], command: commands.AdvanceCard) -> Events:
    who = command.who
    openings = _require_openings(turn.table, command, "card")
    character = turn.table.characters[who]
    card = command.printed or PrintedCard(command.recall or 0)
    top_level = partial(advancement.top_card_for, character.build, card)
    highest = max(map(top_level, openings))
    if not highest:
        domains = listed(advancement.domains_of(character.build), "or")
        raise Refusal(
            f"{command.name} is a {card.domain} card.", f"{who} takes cards of {domains}."
        )
    if card.level > highest:
        cause = f"{command.name} is a level {card.level} card."
        raise Refusal(cause, f"This advancement gives {who} one of level {highest} or lower.")
    opening = next(opening for opening in openings if top_level(opening) >= card.level)
    yield events.Advanced(who, replace(opening, names=(command.name,)), command.by_hand)
    if not (command.by_hand and same_as(command.name, character.cards)):
        yield from domain_cards.gain_card(turn, command)


@decides(commands.AdvanceSubclass)
def advance_subclass(turn: Turn[Table], command: commands.AdvanceSubclass) -> Events:
    who = command.who
    openings = _require_openings(turn.table, command, "subclass")
    if command.by_hand:
        yield events.Advanced(who, openings[0], by_hand=True)
        return
    build = turn.table.characters[who].build
    upgradable = advancement.upgradable_subclasses(build)
    if command.subclass not in upgradable and (command.subclass or len(upgradable) > 1):
        choose = Suggest(commands.AdvanceSubclass, who=who, subclass=upgradable)
        raise Refusal(f"{who} can upgrade {listed(upgradable, 'or')}.", choose)
    classes = list(build.classes)
    place = [taken.subclass for taken in classes].index(command.subclass or upgradable[0])
    if place > 0:
        openings = [opening for opening in openings if opening.level > build.multiclass_level]
    if not openings:
        cause = f"{who} had not taken that subclass yet at the levels that are still open."
        raise Refusal(cause, _list_open(who))
    upgraded = classes[place] = replace(classes[place], stage=classes[place].stage + 1)
    names = upgraded.subclass, STAGES[upgraded.stage - 1]
    yield events.Advanced(who, replace(openings[0], names=names), classes=tuple(classes))
    yield events.FeaturesGained(who, upgraded.granted_at(upgraded.stage))


@decides(commands.Multiclass)
def multiclass(turn: Turn[Table], command: commands.Multiclass) -> Events:
    """Give a second class's features and a foundation, but not its Hope feature, HP or Evasion."""
    who = command.who
    opening, *_ = _require_openings(turn.table, command, "multiclass")
    character = turn.table.characters[who]
    printed = command.printed or CharacterClass(hp=0, evasion=0)
    if not character.build.classes:
        cause = f"{whose(who)} first class has not come from the library yet."
        raise Refusal(cause, Suggest(commands.UpdateFeatures, who=who))
    if same_as(command.calling, [character.build.classes[0].name]):
        raise Refusal(f"{command.calling} is {whose(who)} class already.", "Choose another class.")
    if printed.subclasses and not same_as(command.subclass, printed.subclasses):
        cause = f"{command.subclass} is not a subclass of {command.calling}."
        raise Refusal(cause, f"Choose {listed(printed.subclasses, 'or')}.")
    second = ClassTaken(
        command.calling,
        (command.domain,),
        subclass=command.subclass,
        printed_subclass=command.printed_subclass or Subclass(),
    )
    taken = replace(opening, names=(command.calling, command.subclass, command.domain))
    yield events.Advanced(who, taken, command.by_hand, (character.build.classes[0], second))
    yield events.FeaturesGained(who, class_features(command.calling, printed, is_second=True))
    yield events.FeaturesGained(who, second.granted_at(1))


def _require_openings(
    table: Table, command: commands.Advance, kind: AdvancementKind
) -> list[Advancement]:
    """Return the levels and slots that an advancement could use, or refuse and say why not."""
    who = command.who
    character = require_living(table, who)
    if not advancement.left_by_level(character):
        level_up = Suggest(commands.LevelUp, "Each new level gives two", who=who)
        raise Refusal(f"{who} has no advancement left to take.", level_up)
    if not command.by_hand and (cause := advancement.why_pointless(character, kind)):
        raise Refusal(cause, _list_open(who))
    openings = advancement.openings(character, kind)
    if not openings:
        raise Refusal(_why_closed(character, kind), _list_open(who))
    in_tier = [opening for opening in openings if command.tier in (None, opening.tier)]
    if not in_tier:
        tiers = listed(sorted({opening.tier for opening in openings}), "or")
        cause = f"{who} has no slot of tier {command.tier} for that, but has one of tier {tiers}."
        raise Refusal(cause, Omit(command, "tier"))
    return in_tier


def _why_closed(character: Character, kind: AdvancementKind) -> str:
    who = character.name
    name = ADVANCEMENT_NAMES[kind]
    first_tier = min(advancement.SLOTS[kind])
    top_tier = tier_of(max(advancement.left_by_level(character)))
    if top_tier < first_tier:
        return f"{name} can be taken only from level {TIER_START_LEVELS[first_tier - 2]} on."
    if kind == "multiclass" and character.build.multiclass_level:
        return f"{who} has a second class already, and nobody takes a third."
    tiers = range(first_tier, top_tier + 1)
    if any(advancement.slots_left(character.build, kind, tier) > 0 for tier in tiers):
        return f"{name} takes both of a level's advancements, and {who} has used one."
    return f"{whose(who)} slots for {name} are all marked or crossed out, up to tier {top_tier}."


def _list_open(who: str) -> Suggest:
    return Suggest(ListAdvancements, "To see what is open", who=who)


def _require_two(chosen: Sequence[str], choices: Collection[str], what: str) -> None:
    require_distinct(chosen)
    if len(chosen) != 2 or not set(chosen) <= set(choices):
        raise Refusal(f"this raises two {what}.", f"Give two of {listed(choices)}.")


@decides(commands.ChooseForFeature)
def choose(turn: Turn[Table], command: commands.ChooseForFeature) -> Events:
    character = require_living(turn.table, command.who)
    name = command.feature
    if chosen := character.choices.get(name):
        cause = f"{command.who} has picked {listed(chosen)} for {name}, and that is for good."
        raise Refusal(cause, "If it was a slip, the GM can correct that entry.")
    if name in character.choices:
        cause = f"{whose(command.who)} numbers were taken to have the bonus of {name} in them."
        reopen = Suggest(commands.UpdateFeatures, "If not", who=command.who, bonuses="missing")
        raise Refusal(cause, reopen)
    mechanics = features_with_a_choice(character)[name]
    counts = numbers_to_pick(mechanics)
    require_distinct(command.choices)
    if len(command.choices) not in counts:
        options = listed(choices_for(character, mechanics))
        how_many = listed(counts, "or")
        raise Refusal(f"{name} takes {how_many} of its choices.", f"They are {options}.")
    yield events.BonusChosen(command.who, name, command.choices)
