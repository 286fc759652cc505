"""What follows an answer when features are in play: their text, what was left out, and offers."""

import re
from collections.abc import Iterator

from ledger.games.daggerheart import commands, holdings, moments
from ledger.games.daggerheart.events.adversaries import FoeFeatureUsed
from ledger.games.daggerheart.events.effects import EffectAdded
from ledger.games.daggerheart.events.features import FeatureUsed, FreeFeatureUsed
from ledger.games.daggerheart.events.loot import Consumed
from ledger.games.daggerheart.events.uses import FeatureApplied, FeatureFired
from ledger.games.daggerheart.holdings import Held
from ledger.games.daggerheart.stat_blocks import Mechanics
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.steps import Way
from ledger.kit import Library, Outcome, Owed, Suggest, listed, reminds, whose

MOST_OFFERS = 3
USES = (FeatureApplied, FeatureUsed, FreeFeatureUsed, Consumed, FoeFeatureUsed, FeatureFired)

Reminders = Iterator[Owed]


@reminds
def features_used(outcome: Outcome[Table]) -> Reminders:
    """Show the text of what someone chose to use, and say what the ledger did not apply."""
    command = outcome.step.full_command
    for event in outcome.step.full_events:
        if isinstance(event, EffectAdded) and event.boon and event.boon.form:
            yield from _features_of_a_form(outcome.library, event.name, event.boon.form.mechanics)
        if not isinstance(event, USES) or event.who not in outcome.before.everyone_and_the_scene:
            continue
        who = event.who
        name = event.spell or event.name if isinstance(event, FeatureApplied) else event.name
        held, ways = _found(outcome.before, who, name)
        # An offer's own line has said what it does, and a compulsory feature needs no telling.
        is_chosen = any(way.when == "use" for way in ways) or not held.mechanics.chosen_ways
        is_used = isinstance(command, commands.Use | commands.Attack) and is_chosen
        is_compulsory = bool(ways) and all(way.compulsory for way in ways)
        enters_a_form = any(step.form == "enter" for step in held.mechanics.steps)
        if is_used and not (is_compulsory or enters_a_form):
            yield from _text(outcome.library, outcome.before, who, held, name)
        yield from _what_was_applied(held, ways, is_used=is_used and not is_compulsory)
        if isinstance(command, commands.Use):
            lacks_targets = ways and not (command.vs or command.on)
            if lacks_targets and all(_is_aimed_at_will(way) for way in ways):
                yield Owed("No target was named, so only its cost was paid.", ())
            for missing in {step.summon for way in ways for step in way.steps} - {""}:
                if missing not in command.summoned:
                    yield Owed(f"The library has no {missing}, so none was added.", ())


def _is_aimed_at_will(way: Way) -> bool:
    return way.when == "use" and way.needs_targets and not way.has_a_roll


def _found(table: Table, who: str, name: str) -> tuple[Held, list[Way]]:
    """Return the feature that has this name or a spell of this name, and the ways that go by it."""
    for held in holdings.held_by(table, who):
        ways = [way for way in held.mechanics.ways if moments.name_of(held, way) == name]
        if ways or held.name == name:
            return held, ways
    return Held(name, Mechanics()), []


def _what_was_applied(held: Held, ways: list[Way], *, is_used: bool) -> Reminders:
    from ledger.games.daggerheart import step_words

    mechanics = held.mechanics
    if is_used and not mechanics.ways:
        yield Owed("What it does is not applied for you.", ())
    elif is_used and all(way.when == "always" for way in mechanics.ways):
        yield Owed(f"Its bonus needs no use, and counts already: {step_words.ways(mechanics)}.", ())
    elif mechanics.source == "text":
        yield Owed(f"Read from the text: {'; '.join(map(step_words.way, ways))}.", ())
    if mechanics.rest:
        yield Owed(f"Not applied, of {held.name}: {mechanics.rest}.", ())


def _text(library: Library, table: Table, who: str, held: Held, name: str) -> Reminders:
    for kind, owner in holdings.owners(table, who, held.name):
        listing = library.get(kind, owner)
        if listing and (text := listing.texts.get(held.name)):
            yield Owed(
                f"{name}: {_one_spell(text, name) if name != held.name else text}", (), folded=True
            )
            return


def _one_spell(text: str, name: str) -> str:
    """Return the part of a card's text from one spell's heading to the next, if it has that."""
    from difflib import get_close_matches

    _, *parts = re.split(r"(?:^|(?<=[.):]) )(?:• )?([A-Z][\w'’ ]{2,30}): ", text)
    spells = dict(zip(parts[::2], parts[1::2], strict=True))
    # A list may spell a heading a little differently from the table of mechanics.
    return next((spells[heading] for heading in get_close_matches(name, spells, 1, 0.8)), text)


def _features_of_a_form(library: Library, form: str, applied: dict[str, Mechanics]) -> Reminders:
    """Quote those features of a Beastform that the table has to apply itself."""
    listing = library.get("beastform", form)
    if listing and listing.numbers.builds_on and listing.numbers.attack:
        yield Owed("Not applied: any feature of its forms that would work by itself.", ())
    for name, text in listing.texts.items() if listing and not listing.numbers.builds_on else ():
        if name not in applied or applied[name].rest:
            yield Owed(f"{name} is not applied in full: {text}", ())


@reminds
def offers_not_taken(outcome: Outcome[Table]) -> Reminders:
    """Name each `--use` that the dice left no moment for."""
    step = outcome.step
    applied = {
        (event.who, event.name) for event in step.full_events if isinstance(event, FeatureApplied)
    }
    for taken in getattr(step.full_command, "use", ()):
        is_known = holdings.held_named(outcome.before, taken.who, taken.feature) is not None
        if is_known and (taken.who, taken.feature) not in applied:
            yield Owed(f"{whose(taken.who)} {taken.feature} was not needed, and cost nothing.", ())


@reminds
def new_offers(outcome: Outcome[Table]) -> Reminders:
    """Give a line to each of the first few offers that this step has opened, and name the rest."""
    offers = _offers_in(outcome.after)
    if not offers:
        return
    from ledger.games.daggerheart import feature_offers

    earlier = _offers_in(outcome.before)
    new = [answer for key, answer in offers.items() if key not in earlier]
    for answer in new[:MOST_OFFERS]:
        yield feature_offers.as_a_line(outcome.after, answer)
    more: dict[str, list[str]] = {}
    for answer in new[MOST_OFFERS:]:
        more.setdefault(answer.who, []).append(answer.name)
    for who, names in more.items():
        use = Suggest(commands.Use, who=who, feature=list(dict.fromkeys(names)))
        yield Owed(f"{who} may also use {listed(dict.fromkeys(names), 'or')}", (use,), holder=who)


def _offers_in(table: Table) -> dict[tuple[object, ...], moments.Answer]:
    return {
        (who, answer.name, answer.way.name, answer.subject, answer.situation.entry): answer
        for who in (*table.characters, *table.gm_side)
        for answer in moments.open_offers(table, who)
    }
