"""Lists the names and other words in a step, so that a merge can tell what the step is about."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import astuple

from ledger.core.entry import Step


def strings_in(value: object) -> Iterator[str]:
    """Yield every string in a value, at any depth of its structs, tuples and dicts."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Struct):
        yield from strings_in(astuple(value))
    elif isinstance(value, dict):
        for key_and_item in value.items():
            yield from strings_in(key_and_item)
    elif isinstance(value, tuple):
        for item in value:
            yield from strings_in(item)


def mentioned_words(step: Step) -> set[str]:
    """Return every string in a step's command and events, including each name that it touched."""
    return set(strings_in((step.full_command, step.full_events)))


def new_words(step: Step) -> list[str]:
    """Return the names and the free text that a step introduced, whether secret or public."""
    return [word for event in step.full_events for word in event.new_words()]


def public_new_words(step: Step) -> list[str]:
    """Return the names and the free text that a step introduced in its public events."""
    return [word for event in step.events for word in event.new_words()]
