"""Sets up Jinja, and renders the files in `templates/`."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ledger.core.entry import Die
from ledger.core.hints import for_a_page
from ledger.core.text import counted, numbered, visible
from ledger.dice.sources import FATE
from ledger.mechanics.library import BULLET
from ledger.mechanics.panel import MOST_BOXES_TO_TAP, Card, Reading
from ledger.reports.changes import amount, caption, in_words
from ledger.web import svg

# The address and the name of each page that every seat can look back on.
LOOKING_BACK = [(name.lower(), name) for name in ("Recap", "Replay", "Log", "Luck", "Ask")]


def sentence(cause: str) -> str:
    """Return a refusal's cause with a capital letter, so that it can stand alone."""
    return cause[:1].upper() + cause[1:]


def in_points(text: str) -> Markup:
    """Put each point of a library's text on a new line, for an element that keeps line breaks."""
    return Markup("\n• ").join(visible(text).split(BULLET))


def is_gauge(reading: Reading) -> bool:
    """Return whether a reading is drawn as a row with boxes or a count, and not as a small tag."""
    return isinstance(reading.value, int) and not reading.group


def face_of(die: Die) -> str:
    """Return a die's face as it is printed on the die."""
    return "−0+"[die.face - 1] if die.role == FATE else str(die.face)


def pairs_in(texts: Iterable[str]) -> dict[str, str]:
    """Split a form's KEY=VALUE texts."""
    return {key: value for key, _, value in (text.rpartition("=") for text in texts)}


def grouped(cards: Iterable[Card]) -> list[list[Card]]:
    """Put together the cards that share a group. Every other card stands alone."""
    groups: dict[str, list[Card]] = {}
    for card in cards:
        groups.setdefault(card.group or card.key, []).append(card)
    return list(groups.values())


def _show_control_characters(value: Any) -> Any:
    # `Markup` is a subclass of `str`, and has to be left as it is.
    return visible(value) if type(value) is str else value


environment = Environment(
    loader=PackageLoader("ledger.web"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_show_control_characters,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.globals |= {
    "in_words": in_words,
    "amount": amount,
    "caption": caption,
    "sentence": sentence,
    "counted": counted,
    "numbered": numbered,
    "for_a_page": for_a_page,
    "svg": svg,
    "looking_back": LOOKING_BACK,
    "max_tappable_boxes": MOST_BOXES_TO_TAP,
    "grouped": grouped,
    "pairs_in": pairs_in,
    "face_of": face_of,
}
environment.filters["in_points"] = in_points
environment.tests["gauge"] = is_gauge


def render(template: str, /, **context: Any) -> str:
    return environment.get_template(template).render(context)


def render_macro(template: str, macro: str, *arguments: Any) -> Markup:
    return Markup(getattr(_macros_in(template), macro)(*arguments))


@cache
def _macros_in(template: str) -> object:
    return environment.get_template(template).module


@cache
def static_names() -> frozenset[str]:
    names = (file.name for file in files("ledger.web").joinpath("static").iterdir())
    return frozenset(name for name in names if name.endswith((".css", ".js")))


def static_text(name: str) -> str:
    """Return the text of a file in `static/`."""
    return files("ledger.web").joinpath("static", name).read_text("utf-8")
