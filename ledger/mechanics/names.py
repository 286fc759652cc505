"""Matches the names that people type to the names that exist, and validates new names.

Three functions return a list of matching names. With "Jagged Lackey 2" as the name:

- `prefix_matches` matches a prefix of the whole name: `jag`, but not `lackey`.
- `abbreviation_matches` also matches prefixes of words, in order: `lackey2` or `jag lack`.
- `search_matches` matches prefixes of words in any order, as a search box does: `lack jag`.

`match` returns the only result of `abbreviation_matches`, or refuses. `same_as` accepts only a
whole name.
"""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from itertools import count, islice
from typing import Annotated

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import CONTROL, listed, shortened
from ledger.core.usage import Ask, Named
from ledger.core.vocabulary import Word

Who = Annotated[Word, Named("character"), Ask("The character.", shape="NAME", label="character")]
CountdownName = Annotated[Word, Named("countdown"), Ask("The countdown.", shape="COUNTDOWN")]

MOST_CHOICES_SHOWN = 20
# The characters that are removed from a new name. Joiners and variation selectors are kept where
# they can shape a letter or an emoji. The pattern is compiled only when it is first used, since
# that takes 2 ms and few commands give a new name.
INVISIBLE = (
    "[\u00ad\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u2060-\u2064\u2800\u3164\ufeff\uffa0]"
    "|(?<![\u0590-\u1dff\u200c-\U0010ffff])[\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e01ef]+"
)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Normalize a name's letter case, Unicode form, separators and spelling, for comparison."""
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())
    folded = folded.strip().replace("armour", "armor").replace("’", "'")
    return re.sub(r"[\s_-]+", "-", folded)


def fold_accents(name: str) -> str:
    """Do what `fold` does, and also remove accents."""
    decomposed = unicodedata.normalize("NFD", fold(name))
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def prefix_matches(typed: str, names: Collection[str]) -> list[str]:
    """Return the names that start with the typed text.

    Names are compared after `fold`. If any match in full, only those are returned. If nothing
    matches, the search is repeated without accents.
    """
    if typed in names:
        return [typed]
    for normalize in (fold, fold_accents):
        prefix = normalize(typed)
        matches = [name for name in names if prefix and normalize(name).startswith(prefix)]
        if matches:
            return [name for name in matches if normalize(name) == prefix] or matches
    return []


def abbreviation_matches(typed: str, names: Collection[str]) -> list[str]:
    """Return the prefix matches (`prefix_matches`), or else the names abbreviated word by word.

    For example, `lackey2`, `jag lack` and `j2` all abbreviate "Jagged Lackey 2". Words may be
    skipped but not reordered. Matches on whole words win over matches on prefixes.
    """
    if matches := prefix_matches(typed, names):
        return matches
    typed_pieces = _words_and_numbers(typed)
    if not typed_pieces or typed.isdecimal():
        return []
    matches = [name for name in names if _has_in_order(name, typed_pieces, whole=False)]
    return [name for name in matches if _has_in_order(name, typed_pieces, whole=True)] or matches


def _has_in_order(name: str, typed_pieces: list[str], *, whole: bool) -> bool:
    """Return whether the pieces prefix (or, with `whole`, equal) words of the name, in order."""
    remaining = iter(_words_and_numbers(name))
    for piece in typed_pieces:
        # A number has to match whole, so that 1 does not mean 12.
        must_equal = whole or piece.isdecimal()
        if not any(word == piece if must_equal else word.startswith(piece) for word in remaining):
            return False
    return True


def _words_and_numbers(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d]+", fold_accents(text).replace("'", ""))


def search_matches(typed: str, names: Collection[str]) -> list[str]:
    """Return the names in which every typed word is a prefix of some word, in any order.

    If a name matches in full (`same_as`), return only that name.
    """
    if exact := same_as(typed, names):
        return [exact]
    prefixes = _words(typed)
    if not prefixes:
        return []

    def has_every_prefix(name: str) -> bool:
        words = _words(name)
        return all(any(word.startswith(prefix) for word in words) for prefix in prefixes)

    return list(filter(has_every_prefix, names))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold_accents(text))


def match(typed: str, names: Collection[str], kind: str) -> str:
    """Return the one name that the typed text means, or refuse and list the choices."""
    matches = abbreviation_matches(typed, names)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise Refusal(f"{typed!r} could be {_format_choices(matches)}.", "Type more of the name.")
    hint = f"Choose {_format_choices(names)}." if names else f"Add the {kind} first."
    raise Refusal(f"there is no {kind} called {shortened(typed)!r}.", hint)


def close_to(typed: str, names: Collection[str]) -> list[str]:
    """Return [the closest name] if the typed text looks like a misspelling, or else []."""
    from difflib import get_close_matches

    by_folded = {fold(name): name for name in names}
    return [by_folded[name] for name in get_close_matches(fold(typed), by_folded, n=1, cutoff=0.7)]


def same_as(name: str, names: Collection[str]) -> str | None:
    """Return the item of `names` that equals `name` after `fold`, or None."""
    folded = fold(name)
    return next((other for other in names if fold(other) == folded), None)


def tidy(name: str) -> str:
    """Return a new name as it will be stored, without invisible characters or extra spaces."""
    name = re.sub(INVISIBLE, "", unicodedata.normalize("NFC", name))
    name = " ".join(word for word in name.split(" ") if word)
    if re.search(CONTROL, name):
        raise Refusal(f"the name {name!r} has a control character in it.", "Type it without one.")
    if not name.strip():
        raise Refusal("a name cannot be empty.", "Give a name, in quotes if it has spaces.")
    return name


def free_names(name: str, wanted: int, taken: Collection[str]) -> tuple[str, ...]:
    """Return a name for each of several alike: "Rat" alone, or else "Rat1", "Rat2" and so on.

    One alone is numbered too if its name is taken. Latecomers take the next numbers that are free.
    """
    folded = set(map(fold, taken))
    is_taken = fold(name) in folded
    if wanted == 1 and not is_taken and fold(f"{name}1") not in folded:
        return (name,)
    numbered = (f"{name}{number}" for number in count(2 if is_taken else 1))
    return tuple(islice((each for each in numbered if fold(each) not in folded), wanted))


def require_new(name: str, names: Collection[str], kind: str) -> None:
    """Refuse to add a name that is taken, or that would exceed `limits.THINGS`."""
    require_unused(name, names, kind)
    require_room(len(names) + 1, kind)


def require_unused(name: str, names: Collection[str], kind: str) -> None:
    if existing := same_as(name, names):
        raise Refusal(
            f"the name {existing} is taken already.", f"Give the new {kind} another name."
        )


def require_room(count: int, kind: str) -> None:
    if count > limits.THINGS:
        raise Refusal(
            f"that would make {count:,} of one kind ({kind}), and the limit is {limits.THINGS}.",
            "Remove some that are no longer needed.",
        )


def require_distinct(names: Collection[str]) -> None:
    if len(set(names)) < len(names):
        twice = next(name for name in names if list(names).count(name) > 1)
        raise Refusal(f"{twice} is named twice.", "Name each once.")


def _format_choices(names: Collection[str]) -> str:
    shown = list(names)[:MOST_CHOICES_SHOWN]
    if len(names) > MOST_CHOICES_SHOWN:
        shown.append("another")
    return listed(shown, "or")
