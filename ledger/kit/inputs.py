"""Decides which inputs a form has. The page and the bot each draw these in their own way.

It works for any struct that has a `usage`. A `Verb` describes that struct's fields and syntax, a
`Draft` is a partly filled form, and `table` is the game's state.
"""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args

from msgspec import Meta

from ledger.core.hooks import UsesLibrary
from ledger.core.refusals import Refusal
from ledger.core.usage import Field, Labels, fields_of, value_types
from ledger.core.vocabulary import Command
from ledger.kit.catalogue import Verb
from ledger.kit.completion import blank_command, choices
from ledger.kit.forms import Draft, as_item, is_own_name
from ledger.kit.game import Game
from ledger.mechanics.library import Library
from ledger.mechanics.relative_numbers import RelativeNumber

# A form with no more fields than this shows them all at once.
MOST_UNFOLDED = 5
# KEY=VALUE pairs get a box for each key, if there are no more keys than this. A sheet of numbers
# may have more, since it is filled in from top to bottom.
MOST_PAIRS = 8
MOST_NUMBERED_PAIRS = 40
NEW_PAIRS = 2

# "choice" picks one option and "choices" picks any number. "count" is a flag that can be repeated.
InputKind = Literal["choice", "choices", "number", "count", "flag", "text", "pairs"]


class Input(NamedTuple):
    name: str
    label: str
    kind: InputKind
    options: dict[str, str]  # the text that the form sends -> the name to show
    required: bool
    filled: list[str]  # The texts that the input opens with.
    prominent: bool  # Shown at once, and not collapsed with the less common inputs.
    bounds: dict[str, Any]  # "min" and "max", if the field's type declares any limit.
    example: str
    hint: str = ""  # The field's help, if its label does not say the same.
    is_current: bool = False  # `filled` is the value now, and is sent only if it is changed.
    new_pairs: int = 0  # How many blank rows it has, for pairs whose keys people make up.
    steps: bool = False  # It holds a number that buttons can step up and down.


def inputs(
    game: Game[Any],
    table: Any,
    verb: Verb,
    draft: Draft,
    character: str | None,
    library: Library | None = None,
) -> Iterator[Input]:
    """Yield an input for each field that is not in `draft.values`, starting with `draft.ask`.

    `character` is the character of the player who will see the form, or None for the GM.
    """
    names = [name for name in _visible_fields(verb, character) if name not in draft.values]
    if draft.more is not None:
        wanted = {*draft.ask, *draft.filled, *draft.more, "dice"}
        wanted.update(field.name for field in verb.required if field.must_be_given)
        names = [name for name in names if name in wanted]
    prominent = _prominent_fields(verb, draft, names)
    known = draft.filled | draft.values
    actors = known.get("by") or known.get("who")
    actor = actors[0] if actors else character
    asked = [name for name in draft.ask if name in names]
    for name in dict.fromkeys([*asked, *names]):
        field = verb.fields[name]
        described = _from_the_library(table, verb, name, actor, library)
        listed = draft.ask.get(name) or list(described)
        usual = listed or choices(game, table, verb, field, actor, library)
        described |= usual if isinstance(usual, Labels) else {}
        offered = list(usual)
        # In a command that has `who`, the name has to come from that character's sheet.
        if library and field.named and "who" not in verb.fields:
            listings = library.names(field.named)
            offered = offered + [listing for listing in listings if listing.lower() not in offered]
        if not (draft.ask.get(name) or draft.filled.get(name)):
            offered = _that_can_work(table, verb, field, offered, actor, character)
        options = {as_item(field, each): described.get(each, each) for each in offered}
        is_closed = bool(listed or (field.named and actor))
        # A button that lists targets to pick from needs at least one of them.
        lists_targets = bool(draft.ask.get(name)) and verb.takes_several(name)
        kind = _input_kind(verb, field, len(options), is_closed=is_closed)
        if lists_targets:
            kind = "choices"
        elif listed and field.kind == "number":
            kind = "choice"
        # A list in an offer is there to be picked from, unless the offer has words for no choice.
        is_listed = draft.more is not None and bool(draft.ask.get(name))
        must_pick = is_listed and kind == "choice" and "" not in draft.shown
        is_needed = name in draft.required or (field in verb.required and field.must_be_given)
        required = lists_targets or must_pick or is_needed
        filled = draft.filled.get(name) or draft.current.get(name, [])
        if kind in ("choice", "choices"):
            # A prefilled name stays among the options, even if the state no longer has it.
            options |= {text: text for text in filled if text not in options}
            if not filled and character in options and _names_the_actor(verb, field):
                filled = [character]
            elif not filled and required and len(options) == 1:
                filled = list(options)
        yield Input(
            name=name,
            label=draft.labels.get(name) or draft.replaces.get(name) or _label(field),
            kind=kind,
            options=options,
            required=required,
            filled=filled,
            prominent=name in prominent,
            bounds=_bounds(field.hint),
            example=field.shape if field.kind in ("pairs", "parts") else "",
            hint=_hint(field) if kind == "text" and name not in draft.labels else "",
            is_current=name in draft.current,
            new_pairs=NEW_PAIRS if _takes_new_keys(field) else 0,
            steps=_takes_steps(verb, field, kind, is_filled=bool(filled)),
        )


def _from_the_library(
    table: Any, verb: Verb, name: str, actor: str | None, library: Library | None
) -> dict[str, str]:
    """Return name -> a label with its figures, for a field that only some listings fit."""
    if not (library and actor and issubclass(verb.command, UsesLibrary)):
        return {}
    labels = {}
    for listing in verb.command.open_listings(name, library, table, actor):
        figures = library.shelves[listing.kind].describe(listing).figures
        labels[listing.name] = " · ".join((listing.name, *figures))
    return labels


def _that_can_work(
    table: Any, verb: Verb, field: Field, names: list[str], actor: str | None, seat: str | None
) -> list[str]:
    """Leave out characters whom a player may not act for, and the actor as their own ally."""
    if not (field.named and issubclass(verb.command, Command)):
        return names
    if not _names_the_actor(verb, field):
        is_an_ally = field.named == "character" and field.name != "who"
        return [name for name in names if name != actor] if is_an_ally else names
    if not seat:
        return names
    allowed = [name for name in names if _may_act_as(table, verb, name, seat)]
    # If the field alone settles nothing, as for who receives a gift, every name stays.
    return allowed or names


def _may_act_as(table: Any, verb: Verb, name: str, seat: str) -> bool:
    try:
        return bool(blank_command(verb, name).allowed(table, [seat]))
    except (Refusal, LookupError):
        return name == seat


def _takes_new_keys(field: Field) -> bool:
    """Return whether a field gives numbers to names that people make up, as Experiences do."""
    return field.kind == "pairs" and field.fresh and not field.named


def _takes_steps(verb: Verb, field: Field, kind: InputKind, *, is_filled: bool) -> bool:
    if field.kind != "number" or kind not in ("number", "text"):
        return False
    # Stepping up from an empty box gives "1", which would replace a value that "+1" adds to.
    may_add = "who" in verb.fields and RelativeNumber in value_types(field.hint)
    return is_filled or not may_add


def _visible_fields(verb: Verb, character: str | None) -> Iterator[str]:
    """Yield the names of the fields that this user's form can show."""
    only_for_shorthand = fields_of(verb.usage.extra) if verb.usage.extra else {}
    for name, field in verb.fields.items():
        # Only the GM keeps secrets and overrules the game. And a player is not asked to type
        # their own name.
        is_hidden_from_players = (
            name == "secret" or field.gm_only or (is_own_name(verb, field) and not field.named)
        )
        if name not in only_for_shorthand and not (character and is_hidden_from_players):
            yield name


def _prominent_fields(verb: Verb, draft: Draft, open_fields: list[str]) -> set[str]:
    prominent = {*draft.ask, *draft.filled, "dice"}
    prominent.update(field.name for field in verb.required if field.must_be_given)
    is_general_form = not (draft.ask or draft.values)
    if is_general_form:
        prominent.update(place.field.name for place in verb.places if place.field)
        prominent.update(("by", "secret"))
        if len(open_fields) <= MOST_UNFOLDED:
            prominent.update(open_fields)
    return prominent


def _names_the_actor(verb: Verb, field: Field) -> bool:
    """Return whether a field says who acts, so that a player's form opens with their own name."""
    actor_field = "by" if "by" in verb.fields else "who"
    return field.name == actor_field and issubclass(verb.command, Command)


def _label(field: Field) -> str:
    """Return the field's title, or else its help, which serves where it is short and plain."""
    return (field.ask.title or field.ask.help) if field.ask else field.label


def _hint(field: Field) -> str:
    """Return the field's help if that says how to fill in its box, and its label does not."""
    is_plain = field.kind == "number" or field.fresh or field.named
    return field.ask.help if field.ask and field.ask.title and not is_plain else ""


def _input_kind(verb: Verb, field: Field, option_count: int, *, is_closed: bool) -> InputKind:
    """Choose the kind of input. `is_closed` means that only the listed options are valid."""
    if not field.takes_a_value:
        return "count" if field.repeats else "flag"
    is_picked = is_closed or field.choices or (option_count and field.named)
    if field.kind in ("text", "many") and is_picked:
        return "choices" if field.kind == "many" or verb.takes_several(field.name) else "choice"
    if field.kind == "pairs" and (0 < option_count <= _most_pairs(field) or _takes_new_keys(field)):
        return "pairs"
    has_own_reader = field.ask and field.ask.read
    if field.kind == "number" and not (option_count or has_own_reader):
        # A browser's number box drops a plus sign.
        return "text" if _plus_sign_matters(verb, field) else "number"
    return "text"


def _most_pairs(field: Field) -> int:
    return MOST_NUMBERED_PAIRS if int in value_types(get_args(field.type)[1]) else MOST_PAIRS


def _plus_sign_matters(verb: Verb, field: Field) -> bool:
    """Return whether +2 may mean something other than 2: a change, and not a new value."""
    if RelativeNumber in value_types(field.hint):
        return True
    goes_through_shorthand = verb.usage.shorthand and field not in verb.options
    least = _bounds(field.hint).get("min")
    return bool(goes_through_shorthand) and (least is None or least < 0)


def _bounds(hint: Any) -> dict[str, Any]:
    bounds: dict[str, Any] = {}
    for part in get_args(hint):
        if isinstance(part, Meta):
            bounds |= {"min": part.ge, "max": part.le}
        else:
            bounds |= _bounds(part)
    return bounds
