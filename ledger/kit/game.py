"""Defines `Game`, which declares a game to the ledger and checks that it is complete."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar

from msgspec.structs import replace

from ledger.core import commands as ledger_commands
from ledger.core import hooks
from ledger.core.commands import Bookkeeping, Create, Secret
from ledger.core.entry import Entry, Step
from ledger.core.envelope import Codec
from ledger.core.hints import Suggest
from ledger.core.identity_cache import cached_by_identity
from ledger.core.refusals import Refusal
from ledger.core.usage import fields_of
from ledger.core.vocabulary import Command, Event, Value, is_shared, tagged
from ledger.kit.catalogue import Catalogue
from ledger.kit.outcome import Outcome
from ledger.kit.rule_runner import Names, RuleRunner
from ledger.kit.rulebook import Rulebook
from ledger.mechanics import (
    characters,
    countdown_events,
    countdowns,
    imported,
    notes,
    sessions,
    settings,
)
from ledger.mechanics.imported import ImportRoll
from ledger.mechanics.library import Library, Shelf
from ledger.mechanics.names import match, require_distinct
from ledger.mechanics.panel import Card, Offer, Owed, Panel
from ledger.mechanics.party import Party, StoredParty
from ledger.mechanics.settings import CampaignBegun, ChangeSettings, Setting, SettingsChanged
from ledger.mechanics.table import VERSION, Table
from ledger.mechanics.turn import Events, Fix, Turn

T = TypeVar("T", bound=Table)
S = TypeVar("S", bound=Table | CampaignBegun)

# Every game has the commands, events and rules of these modules.
SHARED = (
    ledger_commands,
    characters,
    countdown_events,
    countdowns,
    imported,
    notes,
    sessions,
    settings,
)


def on_sheet(names: Callable[[Any], Collection[str]]) -> Names:
    """Return a value for `Game(names=...)` that calls `names` on the character `command.who`."""
    return lambda table, command: names(table.characters[command.who])


def _panel_of_names(table: Table) -> Panel:
    cards = (Card(str(member.joined), member.name) for member in table.characters.values())
    return Panel(party=tuple(cards))


def _no_offers(table: Table, who: str) -> Iterable[Offer]:
    return ()


class Game(RuleRunner[T]):
    """A game. Its rules see no clock, no file and no source of chance but the dice they are given.

    Only the first four arguments are required.

    name: what `ledger new --game` takes.
    title: what people call the game.
    table: the class of its state.
    modules: the modules that hold its commands, queries, events, rules, reminders and fixes.
    notice: a sentence that is told with a campaign's first entry, such as what the game leaves out.
    on_demand: the names of further modules of rules, checks and fixes, which are imported only
        when a command needs one. That keeps start-up short for a large game.
    queries: the name of a package of further queries. Each of its modules is named for a first
        word, and is imported only when that word is typed.
    names: the choices for each kind of `Named` field.
    settings: its house rules.
    party: the class that reports its party's values, for programs and for `status --json`.
    panel: a function that describes the state for the displays.
    offers: a function that yields the buttons on a character's page.
    shelves: the kinds of thing that its library holds.
    importers: the name of the module that reads its files, which is imported only when needed.
    walkthroughs: the name of the module that has its walkthroughs, which only the page imports.
    preparing: the name of the module whose `PREPARATION` describes the GM's page for preparing.
    setups: the name of a package of scripts, NAME.play, from which a new campaign can start.
    everyday: the commands that are given every night, which Discord lists, each with its usual
        options. `{"roll": "trait vs", "gm attack": "by* target=who"}` has one for players and one
        for the GM. `*` makes an option required, and `=` gives it another name.
    """

    def __init__(
        self,
        *,
        name: str,
        title: str,
        table: type[T],
        modules: Sequence[ModuleType],
        notice: str = "",
        on_demand: Sequence[str] = (),
        queries: str = "",
        names: Mapping[str, Names] = {},
        settings: Sequence[Setting] = (),
        party: type[Party] = StoredParty,
        panel: Callable[[T], Panel] = _panel_of_names,
        offers: Callable[[T, str], Iterable[Offer]] = _no_offers,
        shelves: Mapping[str, Shelf] = {},
        importers: str = "",
        everyday: Mapping[str, str] = {},
        walkthroughs: str = "",
        preparing: str = "",
        setups: str = "",
    ) -> None:
        super().__init__(title, (*SHARED, *modules), names, on_demand)
        self.notice = notice
        self.on_demand = on_demand
        self.queries = queries
        self.name = name
        self.table = table
        self.settings = settings
        self.party = party
        # Building one reply needs the panels from before and after a step several times.
        self.panel = cached_by_identity(size=16)(panel)
        self.offers = offers
        self.shelves = shelves
        self.importers = importers
        self.everyday = everyday
        self.walkthroughs = walkthroughs
        self.preparing = preparing
        self.setups = setups

        self.revision = self.rulebook.revision
        self.shape = (
            f"{VERSION}.{table.version}"  # the state's schema version, which keys snapshots
        )
        self.empty = self.with_defaults(table())
        self.catalogue = Catalogue(self.commands.values())

        # These shared rules need the game's title and settings, so they are methods.
        self.rulebook.rules.setdefault(Create, self._create)
        self.rulebook.rules.setdefault(ChangeSettings, self._change_settings)
        for command in (Create, ChangeSettings):
            self.rulebook.checks.setdefault(command, []).insert(0, self._check_setting_names)
        if not on_demand:
            self._refuse_if_any(self._faults_in_rules())

    @cached_property
    def fixes(self) -> Sequence[Fix]:
        self.rulebook.load_all()
        return self.rulebook.fixes

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.commands.values(), self.events.values(), self.revision)

    def with_defaults(self, holder: S) -> S:
        """Add the default of each setting that was introduced after a campaign began."""
        defaults = {setting.name: setting.default for setting in self.settings}
        return replace(holder, settings=defaults | holder.settings)

    def fixed_since(self, entry: Entry, table: T, step: Step) -> str:
        """Describe a rule fix that is newer than `entry` and covers this step, if there is one."""
        later_fixes = [fix for fix in self.fixes if fix.revision > entry.rules]
        later_fixes += [fix for fix in self.rulebook.shared_fixes if fix.revision > entry.engine]
        return next((fix.what for fix in later_fixes if fix.covers(table, step)), "")

    def facts(self, table: T) -> dict[str, Any]:
        """Return the game's part of `status --json`."""
        return self.party.of(table).as_json()

    def reminders(self, outcome: Outcome[T]) -> list[Owed]:
        """Return what the game's `@reminds` functions add to an answer, without repeats."""
        reminders: list[Owed] = []
        for function in self.rulebook.reminders:
            for reminder in function(outcome):
                if reminder not in reminders:
                    reminders.append(reminder)
        return reminders

    def uses_library(self, command: Command) -> bool:
        return isinstance(command, hooks.UsesLibrary)

    def with_library(self, table: T, command: Command, library: Library) -> Command:
        """Validate a command, and fill in any numbers that it takes from the library."""
        command = self.checked(command)
        if isinstance(command, hooks.UsesLibrary):
            return command.with_library(library, table)
        return command

    def check(self) -> None:
        """Run the checks that are too slow for every start. Creating a campaign runs them."""
        self.rulebook.load_all()
        self._refuse_if_any([*self._faults_in_rules(), *self._faults_on_demand()])
        self._refuse_if_any([*self._faults_in_commands(), *self._faults_in_modules()])

    def _refuse_if_any(self, faults: Iterable[str]) -> None:
        if text := "; ".join(faults):
            raise Refusal(f"the game {self.title} is not finished: {text}.", "Fix its code.")

    def _faults_in_rules(self) -> Iterator[str]:
        yield from self.rulebook.conflicts
        for tag, command in self.commands.items():
            if command not in self.rulebook.rules and not issubclass(command, Bookkeeping | Secret):
                yield f"the command {tag} has no rule: write one with @decides({command.__name__})"
            if "usage" not in vars(command) and command not in (Create, Secret, ImportRoll):
                yield f"the command {tag} has no usage"
        for tag, event in self.events.items():
            if event.says is None and event.tell is Event.tell:
                yield f"the event {tag} has no words: give it `says`, or `tell`"

    def _faults_on_demand(self) -> Iterator[str]:
        """Yield a fault for anything that would be missed while its module is not loaded."""
        earlier = Rulebook(self.modules)
        decided = set(filter(earlier.has_own_rule, earlier.rules))
        decided.update(each for each in self.commands.values() if issubclass(each, Bookkeeping))
        for name in self.on_demand:
            own = Rulebook([import_module(name)], self.on_demand)
            if own.reactions or own.closing_rules or own.reminders:
                yield f"{name} has more than rules, checks and fixes, so list it in `modules`"
            if any(fix.revision > earlier.revision for fix in own.fixes):
                yield f"{name} has the latest fix, so list it in `modules`"
            for command in decided.intersection([*own.checks, *own.confirmations]):
                yield f"{name} checks {command.__name__}, so list it before that command's rule"
            decided.update(own.rules)

    def _faults_in_commands(self) -> Iterator[str]:
        for tag, verb in self.catalogue.verbs.items():
            if not verb.help:
                yield f"the command {tag} has no docstring, which is its help"
            for field in fields_of(verb.command).values():
                if field.required and not field.ask:
                    yield f"the field {field.name} of {tag} has no Ask"
                if field.named and field.named not in self.names:
                    yield f"`names` lacks {field.named!r}, which {tag} uses"
            for method, base in hooks.BASES.items():
                has_method = callable(getattr(verb.command, method, None))
                if has_method and not issubclass(verb.command, base):
                    yield f"{tag} has `{method}`, so it must extend hooks.{base.__name__}"
            if verb.usage.shorthand:
                continue  # the shorthand decides which field each word belongs to
            for place in verb.places:
                if not (place.field or place.shape.islower()):
                    yield f"no field of {tag} has the shape {place.shape}"

    def _faults_in_modules(self) -> Iterator[str]:
        yield from self._tags_used_twice(Command, self.commands)
        yield from self._tags_used_twice(Event, self.events)
        for event, reactions in self.rulebook.reactions.items():
            if event not in self.events.values():
                yield (
                    f"the reaction {reactions[0].__name__} would never run, "
                    f"because {event.__name__} is not one of the game's events"
                )

    def _tags_used_twice(self, base: type[Value], in_use: Mapping[str, type]) -> Iterator[str]:
        """Yield a fault for each class of the game whose tag an unrelated class has taken."""
        for tag, struct in dict.fromkeys(tagged(base, self.modules)):
            if not (is_shared(struct) or issubclass(in_use[tag], struct)):
                yield f"{struct.__name__} and {in_use[tag].__name__} both have the tag {tag}"

    def _check_setting_names(self, table: T, command: Create | ChangeSettings, typed: bool) -> None:
        keys = command.settings if isinstance(command, Create) else command.values
        require_distinct([match(key, self.empty.settings, "setting") for key in keys])

    def _create(self, turn: Turn[T], command: Create) -> Events:
        if turn.number != 1:
            raise Refusal("a campaign is created only once.", "Start another one.")
        chosen = settings.parse_settings(self.settings, command.settings)
        yield self.with_defaults(CampaignBegun(command.name, self.title, chosen))

    def _change_settings(self, turn: Turn[T], command: ChangeSettings) -> Events:
        if not command.values:
            raise Refusal("no setting was given.", Suggest(ChangeSettings))
        yield SettingsChanged(settings.parse_settings(self.settings, command.values))
