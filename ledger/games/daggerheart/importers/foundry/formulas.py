"""Evaluates the small formulas in Foundry's effects, such as `ceil(@prof / 2)`."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from ledger.kit import limits

REFERENCE = re.compile(r"(?P<of_item>ITEM\.)?@(?:system\.)?(?P<name>[\w.]+)", re.IGNORECASE)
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


def evaluate(formula: object, variables: Mapping[str, int], item: Mapping[str, Any]) -> int | None:
    """Return a formula's value, or None if that is not a whole number or cannot be worked out."""

    def look_up(reference: re.Match[str]) -> str:
        values = item if reference["of_item"] else variables
        return f"({int(values[reference['name']])})"

    text = str(formula).strip().replace("Math.", "")
    if len(text) > limits.EXPRESSION:
        return None
    with suppress(ArithmeticError, LookupError, SyntaxError, TypeError, ValueError):
        value = _evaluate_node(ast.parse(REFERENCE.sub(look_up, text), mode="eval").body)
        if value == int(value) and abs(value) <= limits.NUMBER:
            return int(value)
    return None


def _evaluate_node(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(number) | float(number)):
            return number
        case ast.UnaryOp(sign, operand):
            return OPERATORS[type(sign)](_evaluate_node(operand))
        case ast.BinOp(left, sign, right):
            return OPERATORS[type(sign)](_evaluate_node(left), _evaluate_node(right))
        case ast.Call(ast.Name(name), arguments):
            return FUNCTIONS[name](*map(_evaluate_node, arguments))
    raise ValueError(node)
