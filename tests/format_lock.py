"""Keeps docs/stored.md, the lock on all that a campaign stores: `python -m tests.format_lock`."""

import json
import re
import sys

import msgspec
from msgspec import inspect

from ledger import games
from ledger.core.entry import Entry, Part
from ledger.core.envelope import Envelope
from ledger.core.vocabulary import Command, Event
from ledger.games.daggerheart.stat_blocks import Mechanics
from ledger.games.daggerheart.steps import FeatureStep, Needs
from tests.support.driver import ROOT, read, write

LOCK = ROOT / "docs" / "stored.md"
SHARED = "Every game"
INTRODUCTION = """\
# Everything that is stored

This page lists every tag, field and default in [the file format](format.md), and the shape of each
game's state. It is also a lock: a test fails if the code drops or narrows anything here, changes a
default, or changes a state's shape without a new `version`. After adding something, write the page
again with `python -m tests.format_lock`.

A field reads `name: what it holds = its default`. `a.b` is a field within a field, `a[]` an item of
a list, `a{}` a value in a map and `a{key}` its key. A range after `text` or `list` is its length.
A name with a capital letter, such as `Mechanics`, is a value that has a row of its own.
"""
# These are within many rows, so each has one row of its own.
LISTED_ONCE = (Mechanics, FeatureStep, Needs)
NAMES = {
    inspect.AnyType: "any",
    inspect.BoolType: "bool",
    inspect.DictType: "map",
    inspect.IntType: "int",
    inspect.NoneType: "null",
    inspect.RawType: "json",
    inspect.StrType: "text",
    inspect.StructType: "object",
    inspect.VarTupleType: "list",
}


def _kinds(info):
    if getattr(info, "cls", None) in LISTED_ONCE:
        return [info.cls.__name__]
    if isinstance(info, inspect.LiteralType):
        return [json.dumps(value) for value in info.values]
    if isinstance(info, inspect.TupleType):
        return [f"list({len(info.item_types)}..{len(info.item_types)})"]
    low = getattr(info, "ge", getattr(info, "min_length", None))
    high = getattr(info, "le", getattr(info, "max_length", None))
    bounds = f"({'' if low is None else low}..{'' if high is None else high})"
    return [NAMES[type(info)] + bounds.replace("(..)", "")]


def _described(path, info, default=""):
    """A value's own description, and then that of everything within it."""
    options = info.types if isinstance(info, inspect.UnionType) else (info,)
    options = [each.type if isinstance(each, inspect.Metadata) else each for each in options]
    found = {path: " or ".join(kind for each in options for kind in _kinds(each)) + default}
    for each in options:
        if isinstance(each, inspect.VarTupleType):
            found |= _described(f"{path}[]", each.item_type)
        elif isinstance(each, inspect.TupleType):
            for at, item in enumerate(each.item_types):
                found |= _described(f"{path}[{at}]", item)
        elif isinstance(each, inspect.DictType):
            found |= _described(f"{path}{{key}}", each.key_type)
            found |= _described(f"{path}{{}}", each.value_type)
        elif isinstance(each, inspect.StructType) and each.cls not in (
            Command,
            Event,
            Part,
            *LISTED_ONCE,
        ):
            found |= _fields(each, path)
    return found


def _fields(info, within=""):
    found = {}
    for at, field in enumerate(info.fields):
        made = field.default_factory
        default = field.default if made is msgspec.NODEFAULT else made()
        said = "" if field.required else f" = {msgspec.json.encode(default).decode()}"
        path = f"{within}[{at}]" if info.array_like else f"{within}.{field.encode_name}"
        found |= _described(path.removeprefix("."), field.type, said)
    return found


def fields_of(struct):
    return _fields(inspect.type_info(struct))


def _listed_once(game):
    own = (each for each in LISTED_ONCE if game.name in each.__module__)
    return {f"value {each.__name__}": fields_of(each) for each in own}


def current():
    """By game, then by row, then by field."""
    common = {each.__name__.lower(): fields_of(each) for each in (Envelope, Entry, Part)}
    return {
        game.title: {
            **common,
            **{f"command {tag}": fields_of(each) for tag, each in sorted(game.commands.items())},
            **{f"event {tag}": fields_of(each) for tag, each in sorted(game.events.items())},
            **_listed_once(game),
            "settings": {each.name: f"any = {json.dumps(each.default)}" for each in game.settings},
            f"state {game.shape}": fields_of(game.table),
        }
        for game in map(games.load, games.GAMES)
    }


def render(lock):
    first, *others = lock.values()
    shared = {row: first[row] for row in first if all(o.get(row) == first[row] for o in others)}
    sections = {SHARED: shared}
    for title, rows in lock.items():
        sections[title] = {row: fields for row, fields in rows.items() if row not in shared}
    return INTRODUCTION + "".join(
        f"\n## {title}\n\n| What | Fields |\n|---|---|\n"
        + "".join(
            f"| {row} | {', '.join(f'`{path}: {holds}`' for path, holds in fields.items())} |\n"
            for row, fields in rows.items()
        )
        for title, rows in sections.items()
    )


def parse(page):
    sections = {
        title: {
            row: dict(re.findall(r"`(\S+): (.*?)`", fields))
            for row, fields in re.findall(r"(?m)^\| ([a-z].*?) \| (.*) \|$", body)
        }
        for title, body in re.findall(r"(?ms)^## (.*?)$(.*?)(?=^## |\Z)", page)
    }
    shared = sections.pop(SHARED)
    return {title: shared | rows for title, rows in sections.items()}


def _covers(new, old):
    def bounds(kind):
        name, low, high = re.fullmatch(r"(.*?)(?:\((-?\d*)\.\.(\d*)\))?", kind).groups()
        return name, float(low or "-inf"), float(high or "inf")

    (name, low, high), (old_name, old_low, old_high) = bounds(new), bounds(old)
    return name == old_name and low <= old_low and high >= old_high


def _parent(path):
    return re.sub(r"(^|\.)[^.]*$", "", path) if path[-1] not in "]}" else None


def _broken_fields(old, new):
    for path, was in old.items():
        kinds, _, default = was.partition(" = ")
        now, _, new_default = new.get(path, "").partition(" = ")
        if path not in new:
            yield f"{path} is gone"
        elif default and default != new_default:
            yield f"the default of {path} has changed"
        elif not all(any(_covers(n, k) for n in now.split(" or ")) for k in kinds.split(" or ")):
            yield f"{path} no longer holds all that it did"
    for path in new.keys() - old.keys():
        parent = _parent(path)
        if " = " not in new[path] and (parent == "" or "object" in old.get(parent, "")):
            yield f"{path} is new, and needs a default"


def broken(old, new):
    """What `new` does to the lock, other than add to it."""
    for title, rows in old.items():
        for row, fields in rows.items():
            now = new.get(title, {}).get(row)
            if row.startswith("state "):
                if now not in (None, fields):
                    yield f"{title}: the state has a new shape, and needs a new version"
            elif now is None:
                yield f"{title}: {row} is gone"
            else:
                yield from (f"{title}: {row}: {each}" for each in _broken_fields(fields, now))


if __name__ == "__main__":
    if faults := list(broken(parse(read(LOCK)), current())):
        sys.exit("\n".join(faults))
    write(LOCK, render(current()))
