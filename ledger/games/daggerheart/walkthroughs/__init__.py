"""Daggerheart's walkthroughs: making a character, levelling up, and finishing a sheet.

Each of the other modules asks for one part of a sheet, and asks nothing if the sheet has that part.
So the three walkthroughs share their steps.
"""

from collections.abc import Iterator
from functools import partial

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.rules.sheet import TOP_LEVEL
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.unchosen import unchosen
from ledger.games.daggerheart.walkthroughs import (
    advancements,
    cards,
    companions,
    experiences,
    gear,
    origins,
    summaries,
    traits,
)
from ledger.games.daggerheart.walkthroughs.listings import Walk
from ledger.kit import listed
from ledger.kit.walkthroughs import Box, Step, Summary, Walkthrough

# What is copied from a paper sheet, when the library has no classes to choose among.
PAPER_SHEET = ("name", "calling", "traits", "armor", "thresholds", "evasion", "hp")


def for_character(table: Table, who: str) -> Iterator[Walkthrough]:
    character = table.characters[who]
    if left := list(unchosen(character, table.companions)):
        detail = f"Still to choose: {listed(left)}"
        yield Walkthrough("finish", "Finish the sheet", partial(_finish, who), detail, is_due=True)
    level = character.sheet.level
    if character.living and level < TOP_LEVEL:
        detail = f"From level {level} to {level + 1}"
        yield Walkthrough("level-up", "Level up", partial(_level_up, who), detail)


def make_a_character(walk: Walk) -> Summary:
    if not walk.library.names("class"):
        walk.mention(
            "The GM's library has no classes, so copy your numbers from a paper sheet.",
            in_summary=False,
        )
        walk.do(walk.fill_in(commands.Add, "Who is your character?", *PAPER_SHEET))
        experiences.choose_new(walk, _newest(walk))
        return summaries.of_a_new_character(walk, _newest(walk))
    calling = origins.ask_class(walk)
    add = partial(
        commands.Add,
        calling=calling.name,
        subclass=origins.ask_subclass(walk, calling),
        ancestry=origins.ask_ancestry(walk),
        community=origins.ask_community(walk),
        traits=traits.ask(walk, calling.name),
    )
    walk.do(add(name=walk.pick(Step("Name", "What are they called?", boxes=[Box("Name")]))))
    who = _newest(walk)
    experiences.choose_new(walk, who)
    gear.choose(walk, who)
    # Whoever joins at a higher level gets to the table first, and takes those levels from there.
    cards.choose(walk, who, up_to_level=1)
    experiences.choose_for_features(walk, who)
    companions.choose(walk, who)
    return summaries.of_a_new_character(walk, who)


def _newest(walk: Walk) -> str:
    """Return the new character's name as it is stored, which may be tidier than it was typed."""
    return max(walk.table.characters.values(), key=lambda character: character.joined).name


def _level_up(who: str, walk: Walk) -> Summary:
    before = walk.table
    walk.do(commands.LevelUp(who=who))
    old, new = before.characters[who], walk.table.characters[who]
    walk.mention(summaries.what_the_level_gives(old, new), in_summary=False)
    is_typed_in = not new.build.classes
    if is_typed_in and new.tier > old.tier:
        experiences.choose_new(walk, who, at_most=1)
    _choose_what_is_left(walk, who)
    if is_typed_in and new.cards:
        cards.choose_of_level(walk, who, new.sheet.level)
        experiences.choose_for_features(walk, who)
    level = new.sheet.level
    return summaries.of_changes(
        walk, who, before, f"{who} reaches level {level}", f"Go up to level {level}"
    )


def _finish(who: str, walk: Walk) -> Summary:
    before = walk.table
    _choose_what_is_left(walk, who)
    return summaries.of_changes(walk, who, before, who, "Put it on the sheet")


def _choose_what_is_left(walk: Walk, who: str) -> None:
    # A sheet that was typed in may leave out on purpose what the table keeps on paper.
    is_from_the_book = bool(walk.table.characters[who].build.classes)
    if is_from_the_book:
        origins.choose(walk, who)
        traits.choose(walk, who)
        experiences.choose_new(walk, who)
        gear.choose(walk, who)
    advancements.choose(walk, who)
    if is_from_the_book:
        cards.choose(walk, who, up_to_level=TOP_LEVEL)
    experiences.choose_for_features(walk, who)
    companions.choose(walk, who)
    companions.train(walk, who)
