"""Lists the names that a field may hold, for forms and for completing a half-typed line."""

from collections.abc import Collection, Sequence
from typing import Any

from ledger.core.refusals import Refusal
from ledger.core.usage import Field, fields_of
from ledger.kit.catalogue import Verb, flags_of
from ledger.kit.game import Game
from ledger.kit.lines import by_word, matching_verbs
from ledger.kit.option_parsing import separate_options
from ledger.mechanics.library import Library
from ledger.mechanics.names import match


def choices(
    game: Game[Any],
    table: Any,
    verb: Verb,
    field: Field,
    who: str | None,
    library: Library | None = None,
) -> Collection[str]:
    """Return the names that a field may hold, given only the acting character `who`."""
    kind = field.named or (field.ask and field.ask.names)
    if not kind:
        return field.choices
    source, *shelves = kind.split()
    if source == "library":
        if library is None:
            return ()
        return [name for shelf in shelves or library.shelves for name in library.names(shelf)]
    try:
        # `new_words` has the names that the GM has made up, such as those of adversaries.
        full_name = who and match(who, [*table.characters, *table.new_words()], "")
        return game.known(table, kind, blank_command(verb, full_name))
    except (Refusal, LookupError):
        # The choices depend on a character's sheet, and `who` does not identify a character.
        return ()


def next_words(
    game: Game[Any],
    table: Any,
    family: Sequence[Verb],
    words: Sequence[str],
    library: Library | None = None,
) -> list[str]:
    """Return the words that can come next on a line. `words` omits the line's first word."""
    flags = flags_of(*family)
    positional, _, unfinished = separate_options(words, flags)
    if family[0].fixed_places == [len(positional)] and not unfinished:
        return list(by_word(family))
    verb = (matching_verbs(family, positional) or family)[0]
    who = None
    for place, word in zip(verb.places, positional, strict=False):
        if place.field and place.field.name == "who":
            who = word
    fields = [flags[unfinished]] if unfinished else _next_fields(verb, len(positional))
    return [name for field in fields for name in choices(game, table, verb, field, who, library)]


def _next_fields(verb: Verb, words_typed: int) -> list[Field]:
    """Return the fields that the next positional word could be for."""
    places = verb.places[words_typed:] or [place for place in verb.places if place.rest]
    # If the next positional field is optional, the word may be for the field after it.
    count = 2 if places and places[0].optional else 1
    return [place.field for place in places[:count] if place.field]


def blank_command(verb: Verb, who: str | None) -> Any:
    """Return a dummy command with only `who` and `by` filled in, to pass to `Game.known`."""
    fields = fields_of(verb.command)
    values: dict[str, str | None] = {name: "" for name in fields if fields[name].required}
    for name in fields.keys() & {"who", "by"}:
        values[name] = who
    return verb.command(**values)
