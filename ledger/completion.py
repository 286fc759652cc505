"""Offers the words that can come next, for any command or query, in the shell and in Discord."""

from collections.abc import Collection, Sequence

from ledger import command_index
from ledger.campaign import Campaign
from ledger.core.usage import COMMAND, Field
from ledger.kit import completion
from ledger.kit.catalogue import Verb, flags_of
from ledger.kit.option_parsing import separate_options


def next_words(campaign: Campaign, words: Sequence[str]) -> list[str]:
    """Return what can follow these words, of which the first names a command."""
    game = campaign.game
    verb = command_index.find(game, words)
    if verb and verb.usage.syntax.endswith(f"{COMMAND}..."):
        return next_words(campaign, words[1:]) if words[1:] else list(game.catalogue.families)
    family = command_index.family(game, words[0])
    needs_a_second_word = any(other.fixed_places == [0] for other in family)
    if needs_a_second_word and not command_index.positional_words(family, words[1:]):
        return [word for other in family for word in command_index.second_words(other)]
    if verb and command_index.is_query(verb):
        return list(_for_a_query(campaign, verb, words[1:]))
    verbs = [verb] if verb else game.catalogue.family(words[0])
    if not verbs:
        return []
    table = campaign.history().table()
    return completion.next_words(game, table, verbs, words[1:], campaign.library())


def _for_a_query(campaign: Campaign, verb: Verb, words: Sequence[str]) -> Collection[str]:
    flags = flags_of(verb, common=command_index.QueryOptions)
    positional, _, unfinished = separate_options(words, flags)
    if unfinished:
        return choices(campaign, verb, flags[unfinished], ())
    places = verb.places[len(positional) :] or [place for place in verb.places if place.rest]
    field = places[0].field if places else None
    return choices(campaign, verb, field, positional[len(verb.fixed_places) :]) if field else ()


def choices(campaign: Campaign, verb: Verb, field: Field, typed: Sequence[str]) -> Collection[str]:
    """Return the completions for a query's field. `typed` has the values of earlier fields."""
    own = verb.command.completions(campaign, field.name, typed)
    if own is not None:
        return list(own)
    table = campaign.history().table()
    return completion.choices(campaign.game, table, verb, field, None, campaign.library())
