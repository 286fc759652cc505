"""Works out the small sums that Foundry's effects are written in: `ceil(@prof / 2)`."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from ledger.core import limits

REFERENCE = re.compile(r"(ITEM\.)?@(?:system\.)?([\w.]+)", re.IGNORECASE)
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number: math.floor(number + 0.5),
    "abs": abs,
    "min": min,
    "max": max,
}


def worked_out(formula: object, known: Mapping[str, int], item: Mapping[str, Any]) -> int | None:
    """None unless it comes to a whole number from what is known of the actor and the item."""

    def looked_up(found: re.Match[str]) -> str:
        return f"({int((item if found[1] else known)[found[2]])})"

    if len(text := str(formula).strip().replace("Math.", "")) > limits.EXPRESSION:
        return None
    with suppress(ArithmeticError, LookupError, SyntaxError, TypeError, ValueError):
        value = _value(ast.parse(REFERENCE.sub(looked_up, text), mode="eval").body)
        if value == int(value) and abs(value) <= limits.NUMBER:
            return int(value)
    return None


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(number) | float(number)):
            return number
        case ast.UnaryOp(sign, operand):
            return OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left, sign, right):
            return OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(ast.Name(name), arguments):
            return FUNCTIONS[name](*map(_value, arguments))
    raise ValueError(node)
