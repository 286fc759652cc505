"""Collects a game's rules, checks, reminders and fixes from its modules."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from types import FunctionType, ModuleType
from typing import Any

from ledger.core.vocabulary import is_shared
from ledger.mechanics.panel import Owed
from ledger.mechanics.turn import Duty, Events, Fix

Rule = Callable[[Any, Any], Events]
Check = Callable[..., None]


class Rulebook:
    """The decorated functions and the `Fix` constants in some modules.

    Every list is in the order of the modules, and within a module in the order of definition.
    """

    def __init__(self, modules: Sequence[ModuleType]) -> None:
        self.rules: dict[type, Rule] = {}  # command class -> its @decides function
        self.checks: dict[type, list[Check]] = {}  # command class -> its @admits functions
        self.confirmations: dict[type, list[Check]] = {}  # command class -> its @confirms functions
        self.reactions: dict[type, list[Rule]] = {}  # event class -> its @after functions
        self.closing_rules: list[Rule] = []
        self.reminders: list[Callable[[Any], Iterable[Owed]]] = []
        self.fixes: list[Fix] = []  # of the game's own rules
        self.shared_fixes: list[Fix] = []  # of the shared rules, which have their own revision
        self.conflicts: list[str] = []  # a sentence for each command that has two rules

        for declaration in _declarations(modules):
            if not isinstance(declaration, Fix):
                for duty in declaration.duties:
                    self._add(declaration, duty)
            elif is_shared(declaration.covers):
                self.shared_fixes.append(declaration)
            else:
                self.fixes.append(declaration)

    def _add(self, function: Callable[..., Any], duty: Duty) -> None:
        match duty.decorator:
            case "decides":
                self._add_rule(duty.subject, function)
            case "admits":
                self.checks.setdefault(duty.subject, []).append(function)
            case "confirms":
                self.confirmations.setdefault(duty.subject, []).append(function)
            case "after":
                self.reactions.setdefault(duty.subject, []).append(function)
            case "closes":
                self.closing_rules.append(function)
            case "reminds":
                self.reminders.append(function)

    def _add_rule(self, command: type, rule: Rule) -> None:
        """Keep a game's own rule over a shared rule, whichever of them comes first."""
        earlier = self.rules.get(command)
        if earlier is None or (is_shared(earlier) and not is_shared(rule)):
            self.rules[command] = rule
        elif is_shared(earlier) == is_shared(rule):
            self.conflicts.append(
                f"the command {command.__name__} has two rules, "
                f"{_full_name(earlier)} and {_full_name(rule)}"
            )


def _declarations(modules: Sequence[ModuleType]) -> Iterator[Any]:
    """Yield each decorated function and each `Fix` in these modules, once."""
    module_names = {module.__name__ for module in modules}
    seen: set[object] = set()
    for module in modules:
        for value in vars(module).values():
            if type(value) is FunctionType and hasattr(value, "duties"):
                # Skip an imported function, so that its place in the order is where it is defined.
                if value.__module__ != module.__name__ and value.__module__ in module_names:
                    continue
            elif type(value) is not Fix:
                continue
            if value not in seen:
                seen.add(value)
                yield value


def _full_name(rule: Rule) -> str:
    return f"{rule.__module__}.{rule.__name__}"
