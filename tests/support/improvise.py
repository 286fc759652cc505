"""Random commands for any game, made from its catalogue. Nothing here knows a game.

A command starts from an example, from one that was accepted before, from something that the table
suggests, or from nothing. Its other fields are drawn by their types, and its names from the state.
"""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache
from itertools import count
from typing import NamedTuple

from msgspec import inspect, to_builtins
from msgspec.structs import asdict

from ledger.core import limits
from ledger.core.commands import Bookkeeping, Create, Secret
from ledger.core.entry import Die, Step
from ledger.core.hints import Give, Omit, Suggest
from ledger.core.refusals import Refusal
from ledger.core.usage import fields_of
from ledger.dice.sources import CARD, Dice
from ledger.kit.lines import parse
from ledger.kit.split import split
from ledger.mechanics.library import Library
from ledger.mechanics.settings import ChangeSettings, spelled

# Each secret is a word of its own, so that revealing one excuses no other.
SECRET = "Zzyzx"
A_SECRET = re.compile(rf"{SECRET}\d+z")
NAMES = ("Ana", "Bo", "Cy", "Dov", "Eke", "Fen", "Gil")
NUMBERS = (0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 6, 9, 12, 21, -1, -2)
NOTATIONS = ("1", "2", "3", "6", "15", "30", "1d4", "2d6+1", "d20")
MOST_HINTS = 3
TEXT = inspect.StrType()


class Luck(Dice):
    """Dice that favour the edges of the rules: lowest faces, highest faces and doubles."""

    def __init__(self, chance):
        super().__init__()
        self.chance = chance

    def _next(self, role, sides):
        faces = [self.chance.randint(1, sides) for _ in range(4)]
        if role != CARD:
            faces += [1, sides, *(min(die.face, sides) for die in self.rolled[-1:])]
        return Die(role, sides, self.chance.choice(faces), "sealed")


class Played(NamedTuple):
    step: Step
    table: object


class Partly(dict):
    """The fields of a command that have been drawn so far."""

    def __init__(self, kind):
        self.kind = kind

    def command(self):
        return self.kind(**{n: None for n, f in fields_of(self.kind).items() if f.required} | self)


class Unfillable(Exception):
    """A field needs a name, and the table has none of that kind."""


class Improviser:
    def __init__(self, game, chance):
        self.game, self.chance = game, chance
        self.steps = [
            kind
            for kind in game.commands.values()
            if not issubclass(kind, Bookkeeping | Create | Secret)
            if game.settings or kind is not ChangeSettings
        ]
        self.accepted, self.secrets = Counter(), count()
        self.patterns, self.words = defaultdict(list), defaultdict(list)
        self.ways, self.hints, self.newest = set(), [], 1
        self.library = Library(game.shelves, lambda: None)
        for verb in game.catalogue.verbs.values():
            for line in verb.usage.examples if verb.command in self.steps else ():
                self._learn(parse(game.catalogue, split(line), None).command)
        for patterns in self.patterns.values():
            for name, value in (pair for pattern in patterns for pair in pattern.items()):
                self.words[name] += _strings(to_builtins(value))

    def focus(self, *kinds):
        """Choose a few commands to favour, since some events need one to be repeated."""
        return [k for k in (*kinds, *self.chance.sample(self.steps, 2)) if k in self.steps]

    def play(self, table, number, focus=(), tries=40):
        """Return a random step that the rules accept in this state, or None."""
        self.newest = number - 1
        owed = [option for duty in self.game.panel(table).owed for option in duty.options]
        for _ in range(tries):
            kind, start = self._start(table, owed, focus)
            if played := self._try(table, number, kind, start):
                return played
        return None

    def play_in(self, campaign):
        """Make a random entry in a real campaign. Returns what `do` does, or None if refused."""
        played = self.play(campaign.state(), campaign.entry().n + 1)
        with suppress(Refusal):
            return played and campaign.do(played.step.full_command)
        return None

    def decide(self, command, table, number):
        admitted = self.game.admit(table, self.game.with_library(table, command, self.library))
        return Played(*self.game.decide(table, admitted, Luck(self.chance), number))

    def attempt(self, kind, table, number):
        """Try a command of this kind once, and return its step or None."""
        return self._try(table, number, kind, self._pattern(kind, 0.5))

    def repeat(self, command, table, number):
        """Try a command from another story, adapted to this state. Return its step or None."""
        return self._try(table, number, type(command), _given(command))

    def command(self, kind, table, start=None):
        """Return a random command of this kind, which the rules may refuse."""
        start, values = start or {}, Partly(kind)
        eager = self.chance.choice((0, 0.1, 0.1, 0.3)) * (0.5 if start else 1.5)
        types = _types(kind)
        for name, field in sorted(fields_of(kind).items(), key=lambda pair: pair[0] != "who"):
            value = start.get(name, ...)
            may = (field.ask or not kind.usage) and name not in start
            if isinstance(value, list) and value:
                values[name] = self.chance.choice(value)
            elif name in start and self._fits(value, field, table, values):
                values[name] = value
            elif name in start or field.required or (may and self.chance.random() < eager):
                try:
                    values[name] = self._value(types[name], field, table, values)
                except Unfillable:
                    if field.required:
                        raise
        if kind is ChangeSettings and self.game.settings:
            setting = self.chance.choice(self.game.settings)
            words = (spelled(setting.default), "true", "false", "2", *_words(setting.help))
            values["values"] = {setting.name: self.chance.choice(words)}
        if "secret" in types and self.chance.random() < 0.3:
            values["secret"] = True
        if values.get("secret"):
            values |= {n: self.secret() for n in values if _is_own_words(types[n], kind, n)}
        return kind(**values)

    def secret(self):
        return f"{SECRET}{next(self.secrets)}z"

    def _start(self, table, owed, focus):
        chance = self.chance
        suggested = chance.choice((owed, owed, self.hints, self.hints, None, (), (), (), ()))
        if suggested is None and table.characters:
            offers = self.game.offers(table, chance.choice(list(table.characters)))
            suggested = [offer.suggest for offer in offers]
        if suggested and (suggest := chance.choice(suggested)).command in self.steps:
            return suggest.command, self._pattern(suggest.command, 0.3) | suggest.fields
        (kind,) = chance.choices(self.steps, [1 / (3 + self.accepted[e]) for e in self.steps])
        kind = chance.choice(focus) if focus and chance.random() < 0.4 else kind
        return kind, self._pattern(kind, 0.6)

    def _pattern(self, kind, often):
        if not self.patterns[kind] or self.chance.random() > often:
            return {}
        pattern = self.chance.choice(self.patterns[kind])
        return {n: ... if self.chance.random() < 0.25 else v for n, v in pattern.items()}

    def _try(self, table, number, kind, start):
        """Try a command, and follow a refusal's advice a few times, as a person would."""
        put_off = []
        for _ in range(MOST_HINTS):
            try:
                command = self.command(kind, table, start)
                played = self.decide(command, table, number)
            except Unfillable:
                return None
            except Refusal as refusal:
                if not refusal.advice:
                    return None
                start, advice = _given(command), self.chance.choice(refusal.advice)
                if isinstance(advice, Suggest) and advice.command in self.steps:
                    put_off.append(Suggest(kind, **start))
                    kind, start = advice.command, dict(advice.fields)
                elif isinstance(advice, Give):
                    name = self.chance.choice(advice.fields).name
                    start[name] = advice.values.get(name, ...)
                elif isinstance(advice, Omit):
                    start = {n: v for n, v in start.items() if n not in _names(advice)}
                else:
                    return None
            else:
                self.accepted[kind] += 1
                self._learn(admitted := played.step.full_command)
                # Many events come only when a track fills, so a command is worth repeating.
                self.hints = put_off or [Suggest(kind, **_given(admitted))]
                self.hints += [
                    hint for event in played.step.full_events for hint in event.suggests()
                ]
                return played
        return None

    def _learn(self, command):
        """Keep one pattern for each form of a command, without fields that the ledger fills."""
        fields = fields_of(type(command))
        new = {n: v for n, v in _given(command).items() if fields[n].ask or fields[n].required}
        if (way := _way(command, new)) not in self.ways:
            self.ways.add(way)
            self.patterns[type(command)].append(new)

    def _fits(self, value, field, table, values):
        if isinstance(value, dict) and ... in value.values():
            return False
        if value is ... or isinstance(value, list) or A_SECRET.search(repr(value)):
            return False
        names = (value,) if isinstance(value, str) else value
        if not field.named or not isinstance(names, tuple | dict):
            return True
        return set(names) <= set(self._known(field.named, table, values))

    def _known(self, kind, table, values):
        with suppress(LookupError):
            return sorted(self.game.known(table, kind, values.command()))
        return []

    def _value(self, info, field, table, values, named=True):
        chance = self.chance

        def part(inner, named=named):
            return self._value(inner, field, table, values, named)

        match info:
            case inspect.UnionType(types=types):
                absent = field.required and info.includes_none and chance.random() < 0.3
                real = [option for option in types if not isinstance(option, inspect.NoneType)]
                return None if absent else part(chance.choice(real))
            case inspect.BoolType():
                return True
            case inspect.LiteralType(values=choices):
                return chance.choice(choices)
            case inspect.IntType(le=most) if most and most > 2**32:
                return max(1, self.newest - int(chance.expovariate(0.15)))
            case inspect.IntType(ge=least, le=most):
                number = chance.choice(NUMBERS)
                number = number if most is None else min(number, most)
                return number if least is None else max(number, least)
            case inspect.StrType():
                return self._word(info, field, table, values, named)
            case inspect.VarTupleType(item_type=item):
                return tuple(part(item) for _ in range(chance.choice((1, 1, 1, 2, 2, 3))))
            case inspect.TupleType(item_types=items):
                return tuple(map(part, items))
            case inspect.DictType(key_type=key, value_type=value):
                return {part(key): part(value, False) for _ in range(chance.choice((1, 1, 2)))}
            case inspect.StructType(cls=struct) if hasattr(struct, "parse"):
                # Only what can be typed is drawn, since the ledger fills in the other fields.
                return next(struct.parse(self._word(TEXT, field, table, values, named)))
            case inspect.StructType(cls=struct, fields=fields):
                inner = fields_of(struct)
                wanted = (member for member in fields if member.required or chance.random() < 0.3)
                return struct(
                    **{e.name: self._value(e.type, inner[e.name], table, values) for e in wanted}
                )
        raise NotImplementedError(f"random play cannot yet draw {field.name}, which is {info}")

    def _word(self, info, field, table, values, named):
        chance = self.chance
        if field.named and named:
            if known := self._known(field.named, table, values):
                return chance.choice(known)
            raise Unfillable
        if info.max_length == limits.EXPRESSION and not field.fresh:
            return chance.choice((*NOTATIONS, *self.words[field.name]))
        seen = self.words[field.name]
        helped = _words(field.ask.help) if field.ask else ()
        pools = [NAMES, NAMES, seen, helped] if field.fresh else [seen, seen, helped, None, None]
        # Some rules ask for a name that is on the table already, as an asset that a project needs.
        pool = chance.choice([*pools, None]) if named else [str(abs(number)) for number in NUMBERS]
        if pool is None:
            in_use = _strings(to_builtins(chance.choice([table, *table.characters.values()])))
            pool = [word for word in in_use if not A_SECRET.search(word)]
        return chance.choice(pool or NAMES)


@cache
def _types(kind):
    return {field.name: field.type for field in inspect.type_info(kind).fields}


@cache
def _defaults(kind):
    fields = inspect.type_info(kind).fields
    return {f.name: f.default_factory() if f.default_factory is dict else f.default for f in fields}


def _given(command):
    defaults = _defaults(type(command))
    return {name: value for name, value in asdict(command).items() if value != defaults[name]}


def _way(command, pattern):
    """Return a command's form: which fields are given, and which game terms they hold."""
    fields = fields_of(type(command))
    return type(command), *(
        (name, fields[name].named and isinstance(value, str) and value.islower() and value)
        for name, value in pattern.items()
    )


def _names(advice):
    return [field.name for field in advice.fields]


def _is_own_words(info, kind, name):
    is_text = getattr(info, "max_length", None) == limits.TEXT
    return is_text or (name == "name" and fields_of(kind)[name].fresh)


def _words(text):
    return re.findall(r"[\w+-]+", text)


def _strings(value):
    if isinstance(value, dict):
        return _strings([*value, *value.values()])
    if isinstance(value, list | tuple):
        return [word for item in value for word in _strings(item)]
    return [value] if isinstance(value, str) and value else []
