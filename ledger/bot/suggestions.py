"""Suggests names while an option is typed.

They come from the seat's own view of the campaign, so they give away no secret.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ledger import command_index, completion
from ledger.bot import everyday, options
from ledger.bot.binding import MemberSeat
from ledger.bot.markup import LONGEST_CHOICE, MOST_CHOICES, utf16_length
from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.core.usage import Field
from ledger.kit.catalogue import Verb
from ledger.kit.completion import choices
from ledger.kit.forms import as_item, draft_of
from ledger.kit.split import split
from ledger.mechanics.names import abbreviation_matches, fold
from ledger.mechanics.panel import Offer
from projections.offers import Offers

# the text that goes into the option -> what it costs or does, or ""
Suggestions = dict[str, str]


def for_option(
    seat: MemberSeat, path: Sequence[str], filled: Mapping[str, Any], option: str
) -> Suggestions:
    """Return suggestions for the option that is being typed."""
    view = seat.view
    offers = Offers(view.history(), view.history().table())
    typed = str(filled[option])
    if option == "line":
        return dict.fromkeys(_completed_lines(seat, typed), "")
    query = command_index.find(view.game, path)
    if query and (field := everyday.fields_by_flag(query).get(option)):
        others = [str(value) for name, value in filled.items() if name != option]
        names = list(completion.choices(view, query, field, others))
        if field.ask and field.ask.names == "library":
            names = [*_held_by(seat, offers), *names]
        return dict.fromkeys(fitting(names, typed), "")
    if not view.game.catalogue.family(path[0]):
        cards = (*offers.panel.party, *(offers.panel.foes if path[0] == "play" else ()))
        return dict.fromkeys(fitting((card.name for card in cards), typed), "")
    verb = options.verb_for(seat, path)
    field = everyday.fields_by_flag(verb).get(option)
    return _for_a_field(seat, offers, verb, field, filled, typed) if field else {}


def fitting(names: Iterable[str], typed: str, prefix: str = "") -> list[str]:
    """Return the names that start with what was typed, and then those that only contain it.

    `prefix` goes before each. The result is cut down to Discord's limits.
    """
    wanted = fold(typed)
    matches = [name for name in dict.fromkeys(names) if name and wanted in fold(name)]
    matches.sort(key=lambda name: not fold(name).startswith(wanted))
    suggestions = [prefix + name for name in matches]
    return [text for text in suggestions if utf16_length(text) <= LONGEST_CHOICE][:MOST_CHOICES]


def _held_by(seat: MemberSeat, offers: Offers) -> list[str]:
    """Return the names of the library's things and features that a player's character has."""
    cards = [card for card in offers.panel.party if card.name == seat.who]
    return [name for card in cards for name, _ in seat.view.library().texts(card.listings)]


def _for_a_field(
    seat: MemberSeat,
    offers: Offers,
    verb: Verb,
    field: Field,
    filled: Mapping[str, Any],
    typed: str,
) -> Suggestions:
    """Suggest what the game offers for a field, and then any other name that it could hold."""
    view = seat.view
    actor_field = "by" if "by" in verb.fields else "who"
    actor = None if field.name == actor_field else filled.get(actor_field) or seat.who
    others = {
        other.name: str(filled[flag])
        for flag, other in everyday.fields_by_flag(verb).items()
        if other is not field and filled.get(flag)
    }
    offered = _offered(_offers_to(offers, actor or seat.who), verb, field, others)
    known = choices(view.game, offers.table, verb, field, actor, view.library())
    gone = {card.name for card in (*offers.panel.party, *offers.panel.foes) if card.gone}
    items = [*offered, *(as_item(field, name) for name in known if name not in gone)]
    if "," in typed and (field.repeats or verb.takes_several(field.name)):
        earlier_items, _, last_item = typed.rpartition(",")
        return dict.fromkeys(fitting(items, last_item, f"{earlier_items}, ".lstrip()), "")
    return {text: offered.get(text, "") for text in fitting(items, typed)}


def _offers_to(offers: Offers, actor: str | None) -> list[Offer]:
    characters = abbreviation_matches(actor, offers.table.characters) if actor else []
    return offers.to_character(characters[0]) if characters else offers.to_gm


def _offered(
    offers: Iterable[Offer], verb: Verb, field: Field, others: Mapping[str, str]
) -> Suggestions:
    """Return a field's values in the offers of this command that agree with the other options."""
    details: dict[str, set[str]] = {}
    for offer in offers:
        if offer.suggest.command is not verb.command:
            continue
        draft = draft_of(offer.suggest)
        fixed = others.keys() & draft.values.keys()
        if not all(abbreviation_matches(others[name], draft.values[name]) for name in fixed):
            continue
        for text in draft.values.get(field.name, ()):
            details.setdefault(text, set()).add(offer.detail)
        for name in draft.ask.get(field.name, ()):
            details.setdefault(as_item(field, name), set()).add("")
    # A value that several offers share, such as a card with two uses, has no one cost.
    return {text: each.pop() if len(each) == 1 else "" for text, each in details.items()}


def _completed_lines(seat: MemberSeat, typed: str) -> list[str]:
    """Return a half-typed line with each way to complete its last word."""
    earlier_words, space, last_word = typed.rpartition(" ")
    try:
        words = _next_words(seat, split(earlier_words))
    except Refusal:
        words = []
    # Enter picks the first suggestion, so the unchanged line has to come first.
    unchanged = fitting([typed.strip()], "")
    completed = fitting(words, last_word, prefix=earlier_words + space)
    return list(dict.fromkeys([*unchanged, *completed]))[:MOST_CHOICES]


def _next_words(seat: MemberSeat, words: list[str]) -> list[str]:
    if not words:
        verbs = command_index.verbs_for(seat.view.game, players=bool(seat.who))
        return [verb.name.split()[0] for verb in verbs]
    return list(map(quoted, completion.next_words(seat.view, words)))
