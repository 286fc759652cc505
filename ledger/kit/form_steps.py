"""Turns a command's form into a walkthrough's step, so that any game can make a character."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ledger.core.usage import Field, Labels
from ledger.core.vocabulary import Command
from ledger.kit.catalogue import Verb, verb_of
from ledger.kit.completion import choices
from ledger.kit.forms import NO, YES, FormValues, as_item, from_form
from ledger.kit.walkthroughs import Box, Row, Step, Summary, Walk

# A name that is this short, such as hp, is written in capitals.
LONGEST_ABBREVIATION = 2


class _Input(NamedTuple):
    field: str
    box: Box
    prefix: str = ""  # for one of several KEY=VALUE pairs, its "KEY="


def make_a_character(walk: Walk[Any]) -> Summary:
    """The script for a game that has none of its own: its `add` form, and then the new card."""
    game = walk.campaign.game
    others = set(walk.table.characters)
    walk.do(walk.fill_in(game.commands["add"], "Who is your character?"))
    card = next(card for card in game.panel(walk.table).party if card.name not in others)
    figures = []
    lines = []
    for reading in card.readings:
        if isinstance(reading.value, int):
            is_track = reading.limit is not None and (reading.marked or reading.harmful)
            figures.append(Row(reading.label, str(reading.limit if is_track else reading.value)))
        elif reading.value:
            lines.append(Row(reading.label, reading.value))
    return Summary(card.name, f"Add {card.name} to the party", card.caption, figures, lines)


def fill_in(walk: Walk[Any], command: type[Command], title: str, names: Sequence[str]) -> Command:
    verb = verb_of(command)
    fields = [verb.fields[name] for name in names or verb.fields]
    fields.sort(key=lambda field: not field.must_be_given)
    inputs = [each for field in fields if not field.gm_only for each in _inputs(walk, verb, field)]
    texts = walk.ask(Step("Sheet", title, boxes=[each.box for each in inputs]))
    values: FormValues = {}
    for each, text in zip(inputs, texts, strict=True):
        if text:
            values.setdefault(each.field, []).append(each.prefix + text)
    return from_form(verb, values, walk.campaign.game.catalogue, walk.campaign).command


def _inputs(walk: Walk[Any], verb: Verb, field: Field) -> Iterator[_Input]:
    known = choices(walk.campaign.game, walk.table, verb, field, None, walk.library)
    options = list(known)
    if field.kind == "pairs" and options:
        for key in options:
            label = known[key] if isinstance(known, Labels) else key.capitalize()
            box = Box(label, required=False, is_number=True)
            yield _Input(field.name, box, f"{as_item(field, key)}=")
        return
    box = Box(
        _label(field),
        _hint(field),
        required=field.must_be_given,
        options=options if field.takes_a_value else (YES[0], NO[0]),
        is_number=field.kind == "number",
    )
    yield _Input(field.name, box)


def _label(field: Field) -> str:
    if field.ask and field.ask.title:
        return field.ask.title
    # An option is named for people, where its field may not be: `--class` is `calling`.
    label = field.label if field.repeats else field.flags[0].lstrip("-").replace("-", " ")
    return label.upper() if len(label) <= LONGEST_ABBREVIATION else label.capitalize()


def _hint(field: Field) -> str:
    help = field.ask.help if field.ask else ""
    if field.repeats:
        return f"{help} Put commas between several."
    if field.kind == "parts":
        return f"{help} Type them as {field.shape.lower()}."
    return "" if help == f"{_label(field)}." else help
