"""Reads a party from a hand-written TOML file.

Each character's keys are the options of the game's `add`, and are read as a form for that command.

A form maps each field to its texts, as a web form does. A `Verb` describes a command's fields.
"Table" here means a TOML table.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ledger.campaign import Campaign
from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.usage import Field
from ledger.core.vocabulary import Command
from ledger.importers import documents
from ledger.importers.model import FileContents, Newcomer
from ledger.kit.catalogue import Verb
from ledger.kit.forms import FormValues, as_item, from_form
from ledger.mechanics.names import fold, match, require_distinct, require_room, tidy

TomlTable = dict[str, Any]

# A table under one of these keys holds characters, and is not a character itself.
PARTY_KEYS = ("character", "characters", "party", "pc", "pcs", "member", "members")
KEY_SYNONYMS = {"hit-points": "hp", "max-hp": "hp"}
# The parts of a value such as thresholds may be given by name. They go in this order.
SEVERITIES = ("lesser", "moderate", "major", "severe")
LAYOUT_HINT = "Give each character a [[character]] table with a name, or a [Name] table."


def read(file: str, text: str, campaign: Campaign) -> FileContents:
    document = _parse(file, text)
    for key, value in document.items():
        if isinstance(value, list) and fold(key) in campaign.game.shelves:
            raise Refusal(
                f"{file} has a [[{key}]] table, which is for ledger library add.", LAYOUT_HINT
            )
    contents = FileContents("TOML party")
    try:
        tables = list(islice(_character_tables(document, contents.notes), limits.THINGS + 1))
    except RecursionError:
        raise Refusal(f"{file}: {documents.TOO_DEEP}", LAYOUT_HINT) from None
    require_room(len(tables), "character")
    for table in tables:
        name = next((value for key, value in table.items() if fold(key) == "name"), None)
        if not isinstance(name, str):
            raise Refusal(f"{file} has a character with no name.", LAYOUT_HINT)
        try:
            add = campaign.with_library(_add_command(campaign, table))
            contents.characters.append(Newcomer(tidy(name), [add], []))
        except Refusal as refusal:
            advice = refusal.advice or ["See ledger add --help."]
            raise Refusal(f"{file}: {name}: {refusal.cause}", *advice) from None
    require_distinct([fold(character.name) for character in contents.characters])
    return contents


def _parse(file: str, text: str) -> TomlTable:
    try:
        return documents.parse_toml(text)
    except documents.TooLarge as refusal:
        raise Refusal(f"{file}: {refusal.cause}", LAYOUT_HINT) from None
    except Refusal as refusal:
        hint = 'Text needs quotes, as in name = "Mira".'
        raise Refusal(f"{file} {refusal.cause.removeprefix('it ')}", hint) from None


def _character_tables(document: TomlTable, notes: list[str]) -> Iterator[TomlTable]:
    """Yield each character's table, and add a note for each key that belongs to no character."""
    party_keys = [
        key
        for key, value in document.items()
        if fold(key) in PARTY_KEYS and isinstance(value, list | dict)
    ]
    if not party_keys and _has_name(document):
        yield document
        return
    for key, value in document.items():
        if isinstance(value, list) and all(isinstance(item, dict) for item in value):
            yield from value
        elif isinstance(value, dict) and key in party_keys:
            yield from _character_tables(value, notes)
        elif isinstance(value, dict):
            yield value if _has_name(value) else {"name": key, **value}
        else:
            notes.append(f"{key} belongs to no character, and was not read.")


def _has_name(table: TomlTable) -> bool:
    return any(fold(key) == "name" for key in table)


def _add_command(campaign: Campaign, table: TomlTable) -> Command:
    game = campaign.game
    verb = game.catalogue.verbs["add"]
    trait_names = game.known(game.table(), "trait", None) if "traits" in verb.fields else ()
    form: FormValues = {}
    for key, value in table.items():
        if fold(key) in trait_names:
            # A trait may be a key of its own, as in `agility = 2`.
            field = verb.fields["traits"]
            texts = _texts(field, {key: value})
        else:
            field = _field_for(verb, key)
            texts = _texts(field, value)
        form.setdefault(field.name, []).extend(texts)
    return from_form(verb, form, game.catalogue, campaign).command


def _field_for(verb: Verb, key: str) -> Field:
    """Return the field that a key means. The key may be the field's flag or its name."""
    for field in verb.fields.values():
        if f"--{fold(key)}" in field.flags:
            return field
    return verb.fields[match(KEY_SYNONYMS.get(fold(key), key), verb.fields, "key")]


def _texts(field: Field, value: Any) -> list[str]:
    """Return a TOML value as the texts that someone would put in a form."""
    if field.kind == "parts" and isinstance(value, dict):
        keys = sorted(value, key=lambda key: SEVERITIES.index(match(key, SEVERITIES, "key")))
        value = [value[key] for key in keys]
    if field.kind == "parts" and isinstance(value, list):
        return ["/".join(_text(field, part) for part in value)]
    if field.kind == "pairs" and isinstance(value, dict):
        return [f"{as_item(field, key)}={_text(field, item)}" for key, item in value.items()]
    if field.kind == "pairs" and isinstance(value, list):
        return [_text(field, pair) for pair in value]
    if field.kind == "many" and isinstance(value, list):
        return [as_item(field, _text(field, item)) for item in value]
    return [_text(field, value)]


def _text(field: Field, value: Any) -> str:
    if isinstance(value, list | dict):
        layout = "list" if isinstance(value, list) else "table"
        raise Refusal(f"the {field.label} has a {layout} where a single value belongs.")
    if isinstance(value, bool) and field.takes_a_value:
        raise Refusal(f"the {field.label} cannot be true or false.")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
