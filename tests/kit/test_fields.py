"""Every field of every command of every game survives being written as words and read again."""

from contextlib import suppress
from typing import Annotated, get_args

import pytest
from msgspec import Struct

from ledger import games
from ledger.core.hints import Suggest
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.usage import PLAYERS, Ask, Section, value_types
from ledger.kit.catalogue import Catalogue, verb_of
from ledger.kit.command_line import line_for
from ledger.kit.fields import read, write
from ledger.kit.forms import Draft, from_form, struct_from_form, to_form
from ledger.kit.inputs import inputs
from ledger.kit.lines import HelpAsked, parse, struct_from_line
from ledger.kit.split import split
from ledger.mechanics.relative_numbers import RelativeNumber

TEXTS = [
    "Mira",
    "Last Stand",
    "rope, 50 ft",
    "a,b",
    '"Lucky"',
    'the "Gull", at last',
    '6" nail',
    "“Curly”",
    "O'Neil",
    "back\\slash",
    "E=mc2",
    "Area 5-1",
    "#1: the best",
    "-dash",
    "Zoë 龍 🎲",
]
# A field that has its own reader is tried with whichever of these words that reader accepts.
WORDS_FOR_READERS = [
    *("0", "7", "-3", "d20", "9,4", "9, 4", "8/15", "4/None", "None", "K,9", "10♥ A♠"),
    *("rally", "Zoë:Rally Die=3", "a:b,c:d=2", "Zoë 龍:rope, 50 ft", ":a:b"),
]

in_every_game = pytest.mark.parametrize("game", [*map(games.load, games.GAMES)], ids=games.GAMES)


def single_values(hint):
    types = value_types(hint)
    values = []
    if int in types:
        values += [0, 1, 9999]
        # Where a sign marks a change, no word can give a plain negative number.
        values += map(RelativeNumber, (-2, 0, 2)) if RelativeNumber in types else [-2]
    if str in types:
        values += TEXTS
    return values


def awkward_values(field):
    if not field.takes_a_value:
        return [1, 3] if field.repeats else [True]
    if field.choices:
        return list(field.choices)
    if field.ask.read:
        values = []
        for word in WORDS_FOR_READERS:
            with suppress(Refusal):
                values.append(read(field, [word]))
        return values
    hints = get_args(field.type)
    if field.kind == "many":
        items = single_values(hints[0])
        return [*((item,) for item in items), tuple(items)]
    if field.kind == "parts":
        return list(zip(*map(single_values, hints), strict=True))
    if field.kind == "pairs":
        items = [item for item in single_values(hints[1]) if "=" not in str(item)]
        singles = [{key: item} for key in TEXTS for item in items]
        return [*singles, *(dict.fromkeys(TEXTS, item) for item in items)]
    return single_values(field.hint)


def every_field(game):
    for verb in game.catalogue.verbs.values():
        for field in verb.fields.values():
            values = awkward_values(field)
            assert values, f"no value was tried for {field.name} of {verb.tag}"
            yield verb, field, values


def alone(field):
    """Return a verb that has only this field, as an option, and no shorthand."""
    namespace = {"__annotations__": {field.name: field.hint}, "usage": Section("")("only")}
    return verb_of(type(Struct)("Only", (Struct,), namespace, tag="only", tag_field="do"))


@in_every_game
def test_every_value_is_read_back_from_its_words(game):
    for verb, field, values in every_field(game):
        for value in values:
            assert read(field, write(field, value)) == value, (verb.tag, field.name)


@in_every_game
def test_every_value_is_read_back_from_a_form_and_from_a_line(game):
    tried = set()
    for _, field, values in every_field(game):
        if (field.name, field.hint) in tried:
            continue
        tried.add((field.name, field.hint))
        verb = alone(field)
        for value in values:
            if value is None:
                continue  # This stands for 0 only beside a default of 0, which `alone` lacks.
            expected = verb.command(value)
            texts = to_form(verb, {field.name: value})[field.name]
            # Each text may be a ticked choice, or they may all be in one box.
            for sent in (texts, [", ".join(texts)]):
                assert struct_from_form(verb, {field.name: sent}, None)[0] == expected, sent
            line = " ".join(Suggest(verb.command, **{field.name: value}).words())
            if "NAME" not in line:  # On Windows, a hint leaves out what cannot be quoted safely.
                assert struct_from_line([verb], split(line)[1:], None, Struct)[0] == expected, line


@pytest.mark.parametrize("line", ["foe add Troll --stress 0", "card add Mira Gust --recall 0"])
def test_a_zero_that_outranks_the_library_is_written_again(line):
    catalogue = games.load("daggerheart").catalogue
    assert line_for(parse(catalogue, split(line), None).command) == line


@pytest.mark.parametrize(
    ("tag", "values", "cause"),
    [
        ("roll", {"trait": ["agility"]}, "the character is missing"),
        ("roll", {"who": ["mira"], "reaction": ["maybe"]}, "yes or no"),
        ("roll", {"who": ["mira"], "mod": ["1", "2"]}, "given twice"),
        ("roll", {"who": ["mira"], "id": ["abc"]}, "no field called 'id'"),
        ("roll", {"who": ["mira"], "note": ["hush --secret"]}, "seems to ask for a secret"),
        ("note", {"text": ["hush --secret"], "secret": ["no"]}, "seems to ask for a secret"),
        ("sync", {"values": ["fear=1, fear=2"]}, "given twice"),
        ("sync", {"values": ["fear"]}, "not KEY=VALUE"),
    ],
)
def test_a_bad_form_is_refused(tag, values, cause):
    catalogue = games.load("daggerheart").catalogue
    with pytest.raises(Refusal, match=cause):
        from_form(catalogue.verbs[tag], values, catalogue, None)


class Tally(Struct, frozen=True, tag="tally"):
    """A struct that has a usage, but is not a command."""

    usage = Section("Look")("tally WHAT", "tally rolls --last 3", by=PLAYERS)
    what: Annotated[str, Ask("What to count.")]
    who: Annotated[str, Ask("Only this character.", names="character")] = ""
    last: Annotated[int, Ask("Only the latest N.")] = 0


class Shared(Struct):
    json: Annotated[bool, Ask("Answer in JSON.")]
    help: Annotated[bool, Ask("Show this help.")]


def test_a_struct_that_is_not_a_command_has_lines_and_forms_too():
    family = Catalogue([Tally]).family("tally")
    expected = (Tally("rolls", last=3), {"json": True})
    assert struct_from_line(family, split("rolls --last 3 --json"), None, Shared) == expected
    form = {"what": ["rolls"], "last": ["3"], "json": ["yes"]}
    assert struct_from_form(family[0], form, None, Shared) == expected
    with pytest.raises(HelpAsked):
        struct_from_line(family, ["--help"], None, Shared)
    with pytest.raises(BadUsage, match="No such option '--note'"):
        struct_from_line(family, split("rolls --note why"), None, Shared)
    game = games.load("daggerheart")
    fields = inputs(game, game.empty, family[0], Draft(), "Mira")
    assert [(field.name, field.filled) for field in fields] == [
        ("what", []),
        ("who", []),
        ("last", []),
    ]
