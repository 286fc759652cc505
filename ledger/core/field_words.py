"""Writes a field's value as words.

`kit/fields.py` re-exports `write`, and has its inverse, `read`. `write` is defined in `core`
because `core/hints.py` needs it.
"""

from typing import Any

from ledger.core.usage import Field


def write(field: Field, value: Any) -> list[str]:
    """Return the words that give a field this value: one for each time that the field is given.

    A flag takes no value, so its words are empty strings.
    """
    if not field.takes_a_value:
        return ["" for _ in range(value or 0)]
    if value is None:
        # Defaults are not stored. So a field whose default is 0 stores an explicit 0 as None, if it
        # has to distinguish "0" from "not given".
        return ["0"] if field.default == 0 else []
    if isinstance(value, dict):
        return [f"{key}={item}" for key, item in value.items()]
    if field.kind == "parts":
        return ["/".join(map(str, value))]
    if isinstance(value, tuple):
        items = [":".join(item) if isinstance(item, tuple) else str(item) for item in value]
        return items if field.repeats or not items else [",".join(items)]
    return [str(value)]
