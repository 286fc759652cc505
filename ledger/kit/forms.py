"""Converts between a command and the text in a form.

A *form* is any input that is already split up by field: a form or a button on the page, the options
of a slash command, a Discord form, or a character in a party file. It maps each field's name to a
list of strings, one for each box that was filled in or choice that was ticked.

A *line* is a command as it is typed, and a `Verb` describes one command's fields and syntax. A
*shorthand* is a command's own parser for the positional words of a line.

- A flag is "yes" or "no". A flag that can be repeated may also be a number.
- A list has commas between its items. An item that has a comma of its own goes in double quotes.
- KEY=VALUE pairs have commas or spaces between them.
- Any other text is one value, spelled as it would be on a line.

`struct_from_form` works for any struct that has a `usage`. `from_form` adds what is special to
commands that make an entry.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from ledger.core.hints import Suggest
from ledger.core.refusals import BadUsage
from ledger.core.text import shortened
from ledger.core.usage import OTHER_TARGETS, PLAYERS, Field, Given, Lookup, fields_of
from ledger.core.vocabulary import Command
from ledger.kit.catalogue import Catalogue, CommonInForms, Verb, verb_of
from ledger.kit.fields import is_notation, read_struct, write
from ledger.kit.lines import Parsed, build, run_shorthand
from ledger.mechanics.list_replacement import Replaces
from ledger.mechanics.names import prefix_matches
from ledger.mechanics.panel import Offer
from ledger.mechanics.typed_values import whole

# field name -> the strings that the form holds for that field
FormValues = dict[str, list[str]]

YES = ("yes", "true", "on", "1")
NO = ("no", "false", "off", "0")
MOST_REPEATS = 100

# A quoted list item, or the quoted key of a pair. A `"` inside straight quotes is written as `""`.
QUOTED = re.compile(
    r"""(?x) (?<![^,\s])
    (?: "(?P<straight>(?:[^"]|"")*+)" | [“”](?P<curly>[^“”]*+)[“”] )
    (?= \s*+ (?:[,=]|$) )
    """
)
LIST_ITEM = re.compile(r"[^\s,][^,]*")
# One KEY=VALUE pair, up to the next KEY=. The key may contain spaces, and the value commas.
PAIR = re.compile(
    r"""(?x) (?![\s,])
    (?: [^=]++ = \s*+ [^\s=,]++ (?= \s [^=,]++ = )  # before a space and another KEY=
      | [^=]++ = [^=]*? (?= , [^=,]++ = )  # before a comma and another KEY=
      | .+  # the last pair
    )
    """
)


class Draft(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A command that is partly filled in, as the texts of a form."""

    values: FormValues = {}  # field -> its fixed value. The form does not show these fields.
    ask: FormValues = {}  # field to ask for first -> its choices, or [] for its usual choices
    filled: FormValues = {}  # field -> its initial value, which the user may change
    replaces: dict[str, str] = {}  # field that replaces a whole list on a sheet -> its label
    current: FormValues = {}  # field -> its value now, which is sent only if the user changes it
    labels: dict[str, str] = {}  # field -> its label, in place of the usual one
    shown: dict[str, str] = {}  # choice -> the label to show for it. The key "" is for no choice.
    required: tuple[str, ...] = ()  # fields that must be filled in, though they have defaults
    # The other fields that the form has, under "More options". None stands for all of them.
    more: tuple[str, ...] | None = None


def from_form(
    verb: Verb,
    values: Mapping[str, Sequence[str]],
    catalogue: Catalogue,
    lookup: Lookup,
    character: str | None = None,
) -> Parsed:
    """Build a command from a form. Typing the same values on a line gives the same command.

    `character` is the character of the player who sent the form, who may leave out their own name.
    """
    given = _words_by_field(verb, values, CommonInForms)
    if character and "who" not in given and _is_about_the_sender(verb, given):
        given["who"] = [character]
    return build(catalogue, verb, _checked_and_expanded(verb, given, lookup), lookup)


def struct_from_form(
    verb: Verb, values: Mapping[str, Sequence[str]], lookup: Lookup, common: Any = Struct
) -> tuple[Any, dict[str, Any]]:
    """Build an instance of `verb.command`, such as a query, from a form.

    `common` is a struct class that declares any options that several verbs share. Return the
    instance, and the values of those options by name.
    """
    given = _words_by_field(verb, values, common)
    return read_struct(verb, _checked_and_expanded(verb, given, lookup), common)


def to_form(verb: Verb, values: Mapping[str, Any]) -> FormValues:
    """Convert a verb's field values to the strings of a form. `from_form` is the inverse."""
    fields = verb.fields | fields_of(CommonInForms)
    form: FormValues = {}
    for name, value in values.items():
        if name in fields and (texts := _form_texts(fields[name], value)):
            other_targets = values.get(OTHER_TARGETS[name], ()) if name in OTHER_TARGETS else ()
            form[name] = [*texts, *other_targets]
    return form


def draft_of(suggest: Suggest) -> Draft:
    """Convert a suggested command to a `Draft`: the fixed fields, and the fields to ask for."""
    verb = verb_of(suggest.command)
    settled = suggest.given
    draft = Draft()
    for name, value in suggest.fields.items():
        if name not in verb.fields or value == []:
            continue
        field = verb.fields[name]
        if isinstance(value, Replaces):
            draft.ask[name] = []
            draft.filled[name] = _form_texts(field, tuple(value))
            draft.replaces[name] = value.label
        elif isinstance(value, dict) and ... in value.values():
            del settled[name]
            draft.ask[name] = []
            draft.filled[name] = _form_texts(field, dict.fromkeys(value, ""))
        elif name not in settled:
            draft.ask[name] = [] if value is ... else [str(choice) for choice in value]
    draft.values = to_form(verb, settled)
    return draft


def draft_of_offer(offer: Offer) -> Draft:
    """Convert an offer to a `Draft`, whose form has only the fields that the offer names."""
    draft = draft_of(offer.suggest)
    draft.current = to_form(verb_of(offer.suggest.command), offer.current)
    draft.filled |= to_form(verb_of(offer.suggest.command), offer.filled)
    draft.ask |= {name: [] for name in (*offer.current, *offer.filled) if name not in draft.ask}
    draft.labels, draft.shown, draft.required = offer.labels, offer.shown, offer.required
    # An offer with no heading comes from a hint, which may leave out fields that people need.
    draft.more = offer.more if offer.group else None
    return draft


def as_item(field: Field, name: str) -> str:
    """Return the text for one item of a list, or one key of a pair, in quotes if it needs them."""
    if field.repeats and re.search('[,"“”]' if field.kind == "many" else '[,"“”=]', name):
        doubled = name.replace('"', '""')
        return f'"{doubled}"'
    return name


def is_own_name(verb: Verb, field: Field) -> bool:
    """Return whether this field defaults to the player's own character if a form omits it."""
    if field.name != "who" or verb.usage.by != PLAYERS or not issubclass(verb.command, Command):
        return False
    # In a command that also has `by`, `who` is usually the target and not the one who acts.
    return "by" not in verb.fields or field.named == "character"


def _is_about_the_sender(verb: Verb, given: Given) -> bool:
    """Return whether a form that names nobody is about the character of the player who sent it."""
    if "who" not in verb.fields or not is_own_name(verb, verb.fields["who"]):
        return False
    # A pool is a shared resource, such as the party's Supplies. It belongs to no character.
    pools = getattr(verb.command, "pools", ())
    return not any(prefix_matches(resource, pools) for resource in given.get("resource", ()))


def _form_texts(field: Field, value: Any) -> list[str]:
    words = write(field, value)
    if not field.takes_a_value and words:
        return [str(len(words)) if field.repeats else YES[0]]
    if field.kind == "pairs":
        pairs = (word.rpartition("=") for word in words)
        return [f"{as_item(field, key)}={item}" for key, _, item in pairs]
    return [as_item(field, word) for word in words]


def _words_by_field(verb: Verb, values: Mapping[str, Sequence[str]], common: Any) -> Given:
    """Return field name -> its values, spelled as on a line. Blank fields are left out."""
    fields = verb.fields | fields_of(common)
    given: Given = {}
    for name, texts in values.items():
        if name not in fields:
            raise BadUsage(f"`{verb.name}` has no field called {shortened(name)!r}.")
        words = [
            word
            for text in texts
            if text.strip()
            for word in _words_in_box(fields[name], text.strip())
        ]
        if words:
            given[name] = [",".join(words)] if verb.takes_several(name) else words
    return given


def _words_in_box(field: Field, text: str) -> list[str]:
    if not field.takes_a_value:
        return ["" for _ in range(_times_given(field, text))]
    if not field.repeats:
        return [text]
    return _split(" ".join(text.splitlines()), PAIR if field.kind == "pairs" else LIST_ITEM)


def _times_given(flag: Field, text: str) -> int:
    answers = prefix_matches(text, (*YES, *NO))
    if len(answers) == 1:
        return 1 if answers[0] in YES else 0
    if not flag.repeats:
        raise BadUsage(f"the {flag.label} is yes or no, and not {shortened(text)!r}.")
    count = whole(text)
    if count < 0:
        raise BadUsage(f"the {flag.label} is a whole number from 0 up.", "Leave out the sign.")
    return min(count, MOST_REPEATS)


def _split(text: str, item_pattern: re.Pattern[str]) -> list[str]:
    """Split the text of a box into items, and take the quotes off those that have them."""
    # Search a copy in which quoted parts are masked, so that a separator in quotes is ignored.
    masked = QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)
    items = []
    for span in item_pattern.finditer(masked):
        item = text[span.start() : span.end()].strip(" ,")
        if quoted := QUOTED.match(item):
            inside = quoted["curly"] or (quoted["straight"] or "").replace('""', '"')
            item = inside + item[quoted.end() :]
        if item:
            items.append(item)
    return items


def _checked_and_expanded(verb: Verb, given: Given, lookup: Lookup) -> Given:
    """Check that no required field is missing, and add what the verb's shorthand implies."""
    # An option in `usage.extra` can replace a required field, as `rewind --session` replaces `to`.
    has_stand_in = verb.usage.extra and given.keys() & fields_of(verb.usage.extra).keys()
    for field in verb.required:
        if field.must_be_given and field.name not in given and not has_stand_in:
            raise BadUsage(f"the {field.label} is missing.", "Choose it, or fill it in.")
    return _with_shorthand(verb, given, lookup) if verb.usage.shorthand else given


def _with_shorthand(verb: Verb, given: Given, lookup: Lookup) -> Given:
    """Run the verb's shorthand on a form's words, so that `+2` means what it means on a line."""
    options = dict(given)
    positional: list[str] = []
    names_and_texts: list[str] = []
    for index, place in enumerate(verb.places):
        field = place.field
        if field is None:
            if index in verb.fixed_places:
                positional.append(place.shape)
        elif field.name in given and field not in verb.options:
            positional += options.pop(field.name)
            if field.kind != "number" and not is_notation(field):
                names_and_texts.append(field.name)
    interpreted = run_shorthand(verb, positional, options, lookup)
    # A shorthand guesses each word's field, but a form states it. If the shorthand changed a name
    # or a text, as by reading a foe called D4 as dice, discard its result.
    if any(interpreted.get(name) != given[name] for name in names_and_texts):
        return given
    return interpreted
