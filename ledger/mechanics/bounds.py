"""Explains which number in a command is out of range, or which text or list is too long."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import inspect

from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.core.usage import fields_of
from ledger.core.vocabulary import Value


def out_of_bounds(value: Value, struct_type: type[Value]) -> Iterator[Refusal]:
    """Yield a refusal for each part of a value that breaks a bound in its type's annotations."""
    struct_info: Any = inspect.type_info(struct_type)
    for field in struct_info.fields:
        label = fields_of(struct_type)[field.name].label
        yield from _bound_violations(getattr(value, field.name, None), field.type, label)


def _bound_violations(value: Any, type_info: Any, label: str) -> Iterator[Refusal]:
    if isinstance(type_info, inspect.IntType) and type(value) is int:
        if type_info.ge is not None and value < type_info.ge:
            yield _out_of_range(value, label, f"at least {type_info.ge:,}")
        if type_info.le is not None and value > type_info.le:
            yield _out_of_range(value, label, f"at most {type_info.le:,}")
    longest = getattr(type_info, "max_length", None)
    if longest is not None and isinstance(value, str | tuple) and len(value) > longest:
        unit = "characters" if isinstance(value, str) else "items"
        yield Refusal(f"the {label} is too long: at most {longest:,} {unit}.", "Shorten it.")
    for part, part_info in _typed_parts(value, type_info):
        yield from _bound_violations(part, part_info, label)


def _out_of_range(number: int, label: str, limit: str) -> Refusal:
    cause = f"the {label} must be {limit}, not {shortened(str(number), 24)}."
    return Refusal(cause, f"Give a number that is {limit}.")


def _typed_parts(value: Any, type_info: Any) -> Iterable[tuple[Any, Any]]:
    """Return each item of a container with its type, or the value with each type of a union."""
    if isinstance(value, tuple) and isinstance(type_info, inspect.TupleType):
        return zip(value, type_info.item_types, strict=False)
    if isinstance(value, tuple) and isinstance(type_info, inspect.VarTupleType):
        return [(item, type_info.item_type) for item in value]
    if isinstance(value, dict) and isinstance(type_info, inspect.DictType):
        keys = [(key, type_info.key_type) for key in value]
        return keys + [(item, type_info.value_type) for item in value.values()]
    if isinstance(value, Value) and isinstance(type_info, inspect.StructType):
        return [(getattr(value, field.name, None), field.type) for field in type_info.fields]
    return [(value, member) for member in getattr(type_info, "types", ())]
