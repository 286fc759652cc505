"""What may come next in a half-typed line, and what a form may offer for a field."""

from collections.abc import Collection, Sequence
from types import SimpleNamespace
from typing import Any

from ledger.core.refusals import Refusal
from ledger.core.usage import Field
from ledger.kit.catalogue import Verb, flags_of
from ledger.kit.game import Game
from ledger.kit.lines import by_word, choose, sort
from ledger.mechanics.library import Library
from ledger.mechanics.names import match


def choices(
    game: Game[Any], table: Any, field: Field, who: str | None, library: Library | None = None
) -> Collection[str]:
    """The names that a field may hold, as far as they can be told without the other fields."""
    kind = field.named or (field.ask and field.ask.names)
    first, *shelves = (kind or "-").split()
    if first == "library":
        return [name for shelf in shelves if library for name in library.names(shelf)]
    try:
        about: Any = SimpleNamespace(
            who=who and match(who, [*table.characters, *table.new_words()], "")
        )
        return game.known(table, kind, about) if kind else field.choices
    except (Refusal, LookupError, AttributeError):
        return ()


def next_words(
    game: Game[Any],
    table: Any,
    verbs: Sequence[Verb],
    words: Sequence[str],
    library: Library | None = None,
) -> list[str]:
    """What can follow the words after a command's first."""
    loose, _, waiting = sort(words, flags_of(*verbs), game.catalogue)
    if verbs[0].plain == [len(loose)] and not waiting:
        return list(by_word(verbs))
    verb = (choose(verbs, loose) or verbs)[0]
    typed = zip(verb.places, loose, strict=False)
    who = next((word for place, word in typed if place.field and place.field.name == "who"), None)
    places = verb.places[len(loose) :] or [place for place in verb.places if place.rest]
    # After a place that may be left out, the next one is offered as well.
    fields = [place.field for place in places[: 1 + (bool(places) and places[0].optional)]]
    if waiting:
        fields = [flags_of(*verbs)[waiting]]
    return [name for field in fields if field for name in choices(game, table, field, who, library)]
