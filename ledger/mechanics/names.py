"""Names as people type them."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import Annotated

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import CONTROL, listed, shortened
from ledger.core.usage import Ask, Named
from ledger.core.vocabulary import Word

Who = Annotated[Word, Named("character"), Ask("The character.", shape="NAME", label="character")]
CountdownName = Annotated[Word, Named("countdown"), Ask("The countdown.", shape="COUNTDOWN")]

SHOWN = 20
# Joiners and variation selectors are kept where they can shape a letter or an emoji.
# It is compiled on first use, since that takes 2 ms and few commands give a new name.
INVISIBLE = (
    "[\u00ad\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u2060-\u2064\u2800\u3164\ufeff\uffa0]"
    "|(?<![\u0590-\u1dff\u200c-\U0010ffff])[\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e01ef]+"
)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """What is left of a name without its letter case, Unicode form and choice of separator."""
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())
    return re.sub(r"[\s_-]+", "-", re.sub("armour?", "armor", folded.strip())).replace("’", "'")


def _unaccented(name: str) -> str:
    return "".join(
        c for c in unicodedata.normalize("NFD", fold(name)) if not unicodedata.combining(c)
    )


def candidates(typed: str, names: Collection[str]) -> list[str]:
    """What this may mean. An exact match wins, then a prefix, then one without accents."""
    if typed in names:
        return [typed]
    for simplify in (fold, _unaccented):
        wanted = simplify(typed)
        found = [name for name in names if wanted and simplify(name).startswith(wanted)]
        if found:
            return [name for name in found if simplify(name) == wanted] or found
    return []


def meanings(typed: str, names: Collection[str]) -> list[str]:
    """`candidates`, or else the names whose words it starts: `lackey2`, `jag lack`, `b2`."""
    if found := candidates(typed, names):
        return found
    wanted = _pieces(typed)

    def fits(name: str, whole: bool) -> bool:
        # In order, and a number is never the start of a longer one.
        left = iter(_pieces(name))
        return all(
            any(
                word == each if whole or each.isdecimal() else word.startswith(each)
                for word in left
            )
            for each in wanted
        )

    found = [name for name in names if wanted and not typed.isdecimal() and fits(name, False)]
    return [name for name in found if fits(name, True)] or found


def _pieces(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d]+", _unaccented(text).replace("'", ""))


def by_words(typed: str, names: Collection[str]) -> list[str]:
    """The name itself, or else those in which each typed word starts a word."""
    wanted, exact = _words(typed), same_as(typed, names)
    starts = (
        all(any(word.startswith(each) for word in _words(name)) for each in wanted)
        for name in names
    )
    return (
        [exact]
        if exact
        else [name for name, fits in zip(names, starts, strict=True) if fits and wanted]
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", _unaccented(text))


def match(typed: str, names: Collection[str], kind: str) -> str:
    """The one name that this means, or a refusal with the candidates."""
    found = meanings(typed, names)
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(f"{typed!r} could be {_choices(found)}.", "Type more of the name.")
    hint = f"Choose {_choices(names)}." if names else f"Add the {kind} first."
    raise Refusal(f"there is no {kind} called {shortened(typed)!r}.", hint)


def close_to(typed: str, names: Collection[str]) -> list[str]:
    """The one name, if any, that this looks like a misspelling of."""
    from difflib import get_close_matches

    folded = {fold(name): name for name in names}
    return [folded[name] for name in get_close_matches(fold(typed), folded, 1, 0.7)]


def same_as(name: str, names: Collection[str]) -> str | None:
    """The existing name that differs from this one at most in case or form."""
    return next((other for other in names if fold(other) == fold(name)), None)


def tidy(name: str) -> str:
    """A name being given, as it will be stored."""
    name = re.sub(INVISIBLE, "", unicodedata.normalize("NFC", name))
    name = " ".join(word for word in name.split(" ") if word)
    if CONTROL.search(name):
        raise Refusal(f"the name {name!r} has a control character in it.", "Type it again without.")
    if not name.strip():
        raise Refusal("a name cannot be empty.", "Give a name, in quotes if it has spaces.")
    return name


def require_new(name: str, names: Collection[str], kind: str) -> None:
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
            f"that would be {count:,} of this kind ({kind}); the limit is {limits.THINGS}.",
            "Remove some that are no longer needed.",
        )


def require_distinct(names: Collection[str]) -> None:
    if len(set(names)) < len(names):
        twice = next(name for name in names if list(names).count(name) > 1)
        raise Refusal(f"{twice} is named twice.", "Name each once.")


def _choices(names: Collection[str]) -> str:
    shown = list(names)[:SHOWN]
    return listed([*shown, "another"] if len(names) > SHOWN else shown, "or")
