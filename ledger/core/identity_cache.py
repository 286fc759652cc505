"""Caches the results of a function whose arguments are immutable but cannot be hashed."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def cached_by_identity(size: int) -> Callable[[F], F]:
    """Reuse a function's result when it is called again with the very same objects.

    A state holds dicts, so `functools.cache` cannot hash it. It is never changed in place, though,
    and the next state shares every part that a step left alone, such as the other characters.
    The function must take only positional arguments, and depend on nothing else.
    """

    def decorate(function: F) -> F:
        # Holding on to the arguments stops Python from giving their ids to other objects.
        results: dict[tuple[int, ...], tuple[object, Any]] = {}

        @wraps(function)
        def cached(*arguments: object) -> Any:
            key = tuple(map(id, arguments))
            entry = results.get(key)
            if entry is None:
                if len(results) >= size:
                    results.clear()  # unlike removing the oldest, this needs no lock
                entry = results[key] = (arguments, function(*arguments))
            return entry[1]

        return cast(F, cached)

    return decorate
