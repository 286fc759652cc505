"""A party from a hand-written TOML file. Its keys are the options of the game's `add`."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec
from msgspec.inspect import (
    DictType,
    StrType,
    StructType,
    TupleType,
    UnionType,
    VarTupleType,
    type_info,
)

from ledger.campaign import Campaign
from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.usage import fields_of
from ledger.importers import documents
from ledger.importers.model import FileContents, Newcomer
from ledger.kit.game import Game
from ledger.mechanics.names import fold, match, require_distinct, require_room, tidy

Table = dict[str, Any]

LISTS = ("character", "characters", "party", "pc", "pcs", "member", "members")
SPELLINGS = {"class": "calling", "ability": "abilities", "hit-points": "hp", "max-hp": "hp"}
SHAPE = "Give each character a [[character]] table with a name, or a [Name] table."


def read(file: str, text: str, campaign: Campaign) -> FileContents:
    try:
        document = documents.parse_toml(text)
    except documents.TooLarge as refusal:
        raise Refusal(f"{file}: {refusal.cause}", SHAPE) from None
    except Refusal as refusal:
        hint = 'Text needs quotes, as in name = "Mira".'
        raise Refusal(f"{file} {refusal.cause.removeprefix('it ')}", hint) from None
    shelves = (key for key, value in document.items() if isinstance(value, list))
    if shelf := next((key for key in shelves if fold(key) in campaign.game.shelves), None):
        raise Refusal(f"{file} has a [[{shelf}]] table, which is for ledger library add.", SHAPE)
    haul = FileContents("TOML party")
    try:
        tables = list(islice(_characters(document, haul), limits.THINGS + 1))
    except RecursionError:
        raise Refusal(f"{file}: {documents.TOO_DEEP}", SHAPE) from None
    require_room(len(tables), "character")
    for table in tables:
        name = next((value for key, value in table.items() if fold(key) == "name"), None)
        if not isinstance(name, str):
            raise Refusal(f"{file} has a character with no name.", SHAPE)
        try:
            add = campaign.with_library(_add(campaign.game, table))
            haul.characters.append(Newcomer(tidy(name), [add], []))
        except msgspec.ValidationError as error:
            raise Refusal(f"{file}: {name}: {error}.", "See ledger add --help.") from None
        except Refusal as refusal:
            raise Refusal(f"{file}: {name}: {refusal.cause}", *refusal.advice) from None
    require_distinct([fold(each.name) for each in haul.characters])
    return haul


def _characters(document: Table, haul: FileContents) -> Iterator[Table]:
    lists = [
        key
        for key, value in document.items()
        if fold(key) in LISTS and isinstance(value, list | dict)
    ]
    if not lists and any(fold(key) == "name" for key in document):
        yield document
        return
    for key, value in document.items():
        if isinstance(value, list) and all(isinstance(each, dict) for each in value):
            yield from value
        elif isinstance(value, dict) and key in lists:
            yield from _characters(value, haul)
        elif isinstance(value, dict):
            yield value if any(fold(each) == "name" for each in value) else {"name": key, **value}
        else:
            haul.notes.append(f"{key} belongs to no character, and was not read.")


def _add(game: Game[Any], table: Table) -> Any:
    info = type_info(game.commands["add"])
    assert isinstance(info, StructType)
    asked = fields_of(game.commands["add"])
    shapes = {field.name: field.type for field in info.fields if asked[field.name].ask}
    traits = game.known(game.table(), "trait", None) if "traits" in shapes else ()
    fields: Table = {}
    loose: Table = {}
    for typed, value in table.items():
        if fold(typed) in traits:
            loose[typed] = value
            continue
        key = match(SPELLINGS.get(fold(typed), typed), shapes, "key")
        shape = shapes[key]
        value = _shaped(shape.types[0] if isinstance(shape, UnionType) else shape, value)
        fields[key] = value
    if loose and isinstance(fields.setdefault("traits", {}), dict):
        fields["traits"] |= loose
    return msgspec.convert(fields, game.commands["add"], strict=False)


def _shaped(shape: Any, value: Any) -> Any:
    """A value as it would be typed on the command line, or as a table, in its field's shape."""
    if isinstance(shape, TupleType) and isinstance(value, dict):
        order = ("lesser", "moderate", "major", "severe")
        return [
            value[key]
            for key in sorted(value, key=lambda key: order.index(match(key, order, "key")))
        ]
    if isinstance(shape, TupleType) and isinstance(value, str):
        return re.split(r"\s*[/,]\s*", value.strip())
    if isinstance(shape, VarTupleType) and isinstance(value, str):
        return [value]
    if isinstance(shape, DictType) and isinstance(value, dict):
        return {
            key: each.removeprefix("+") if isinstance(each, str) else each
            for key, each in value.items()
        }
    return value.strip() if isinstance(value, str) and not isinstance(shape, StrType) else value
