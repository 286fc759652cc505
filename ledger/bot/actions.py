"""Turns the game's offers into rows of buttons, and finds the offer again when one is pressed.

Nothing is stored about a button. Its key identifies its command, which is looked up again among the
current offers.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ledger.campaign import History
from ledger.core.envelope import digest
from ledger.core.refusals import Refusal
from ledger.core.vocabulary import tag_of
from ledger.kit.catalogue import verb_of
from ledger.kit.forms import draft_of_offer
from ledger.kit.inputs import Input, inputs
from ledger.mechanics.library import Library
from ledger.mechanics.panel import Offer
from projections.offers import Offers

# Discord allows 100 characters for a button's id, so the hashes in it are shortened.
IDENTITY_DIGITS = 16
HASH_DIGITS = 12


class Action(NamedTuple):
    """One button, or one choice in a list."""

    key: str  # This identifies its owner and its command.
    owner: str | None  # The character who acts, or None for the GM.
    label: str
    offer: Offer


class Row(NamedTuple):
    """The actions that go under one heading."""

    heading: str
    actions: tuple[Action, ...]
    owner: str = ""  # whose they are, if the heading has to say so


def short_id(text: str) -> str:
    return digest(text.encode())[:HASH_DIGITS]


def actions_of(offers: Offers, owner: str | None, group: Iterable[Offer]) -> tuple[Action, ...]:
    """Return an action for each different command among some offers."""
    identity = _identity(offers.history, offers.table.characters[owner].joined) if owner else "gm"
    by_key = {f"{identity}:{_fingerprint(offer)}": offer for offer in group}
    counts = Counter(offer.label for offer in by_key.values())
    actions = []
    for key, offer in by_key.items():
        needs_its_card = offer.card and counts[offer.label] > 1
        label = f"{offer.label} ({offer.card})" if needs_its_card else offer.label
        actions.append(Action(key, owner, label, offer))
    return tuple(actions)


def adds_to(action: Action, other: Action) -> bool:
    """Return whether an action is one that the other's command can take as an option.

    So it is with a feature that adds to damage, for which it is too late once that is rolled.
    """
    name = verb_of(action.offer.suggest.command).name
    command = other.offer.suggest.command
    return command is not action.offer.suggest.command and name in verb_of(command).fields


def find(rows: Iterable[Row], key: str) -> Action:
    for row in rows:
        for action in row.actions:
            if action.key == key:
                return action
    raise Refusal("play is no longer waiting for that.")


def questions(offers: Offers, action: Action, library: Library) -> list[Input]:
    """Return what to ask in a form before an action's command is given, the most needed first."""
    verb, draft = verb_of(action.offer.suggest.command), draft_of_offer(action.offer)
    form = list(inputs(offers.history.game, offers.table, verb, draft, action.owner, library))
    asked = [question for question in form if question.required or question.name in draft.ask]
    # Of the rarer fields, a form has room only for those that take yes or no. One that is the GM's
    # alone, such as whether to announce a feature, is reason enough for a form.
    flags = [each for each in form if each.name in action.offer.more and each.kind == "flag"]
    if asked or any(verb.fields[flag.name].gm_only for flag in flags):
        asked += [flag for flag in flags if flag not in asked]
    return sorted(asked, key=lambda question: not question.required)


def _identity(history: History, joined: int) -> str:
    # A button can outlast its campaign file, and in another copy the same name or entry number may
    # belong to another character. The identity of the entry that added the character cannot.
    return history.entry(joined).identity[:IDENTITY_DIGITS]


def _fingerprint(offer: Offer) -> str:
    """Return a hash of a command, its values, and the names of the fields that it asks for."""
    suggest = offer.suggest
    asked = sorted(suggest.fields.keys() - suggest.given.keys())
    return short_id(f"{tag_of(suggest.command)} {sorted(suggest.given.items())} {asked}")
