"""Collects a game's rules, checks, reminders and fixes from its modules."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any

from ledger.core.commands import Bookkeeping
from ledger.core.vocabulary import is_shared
from ledger.mechanics.panel import Owed
from ledger.mechanics.turn import Duty, Events, Fix

Rule = Callable[[Any, Any], Events]
Check = Callable[..., None]


class Rulebook:
    """The decorated functions and the `Fix` constants in some modules.

    Every list is in the order of the modules, and within a module in the order of definition.
    The modules that `on_demand` names are loaded one by one, until a command's rule is found.
    """

    def __init__(self, modules: Sequence[ModuleType], on_demand: Sequence[str] = ()) -> None:
        self.rules: dict[type, Rule] = {}  # command class -> its @decides function
        self.checks: dict[type, list[Check]] = {}  # command class -> its @admits functions
        self.confirmations: dict[type, list[Check]] = {}  # command class -> its @confirms functions
        self.reactions: dict[type, list[Rule]] = {}  # event class -> its @after functions
        self.closing_rules: list[Rule] = []
        self.reminders: list[Callable[[Any], Iterable[Owed]]] = []
        self.fixes: list[Fix] = []  # of the game's own rules
        self.shared_fixes: list[Fix] = []  # of the shared rules, which have their own revision
        self.conflicts: list[str] = []  # a sentence for each command that has two rules

        self._module_names = {*on_demand, *(module.__name__ for module in modules)}
        self._seen: set[object] = set()
        self._not_loaded = list(on_demand)
        self._ready: set[type] = set()
        self._loading = Lock()  # a server's threads share one rulebook
        for module in modules:
            self._read(module)

    def load_for(self, command: type) -> None:
        """Load modules until the game's own rule for a command is known, or none is left."""
        if command in self._ready or issubclass(command, Bookkeeping):
            return
        with self._loading:
            while self._not_loaded and not self.has_own_rule(command):
                self._read(import_module(self._not_loaded[0]))
                del self._not_loaded[0]
            self._ready.add(command)

    def load_all(self) -> None:
        self.load_for(object)  # No module has a rule for this.

    @property
    def revision(self) -> int:
        """Return the revision of the latest of the game's own fixes that is loaded."""
        return max((fix.revision for fix in self.fixes), default=1)

    def has_own_rule(self, command: type) -> bool:
        return command in self.rules and not is_shared(self.rules[command])

    def _read(self, module: ModuleType) -> None:
        for declaration in self._new_declarations(module):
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

    def _new_declarations(self, module: ModuleType) -> Iterator[Any]:
        """Yield each decorated function and each `Fix` that no earlier module had."""
        for value in vars(module).values():
            if type(value) is FunctionType and hasattr(value, "duties"):
                # Skip an imported function, so that its place in the order is where it is defined.
                if value.__module__ != module.__name__ and value.__module__ in self._module_names:
                    continue
            elif type(value) is not Fix:
                continue
            if value not in self._seen:
                self._seen.add(value)
                yield value


def _full_name(rule: Rule) -> str:
    return f"{rule.__module__}.{rule.__name__}"
