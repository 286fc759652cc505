"""What the ledger asks of a game, and how a game's rules are run."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any, Generic, TypeVar

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.core import commands as bookkeeping
from ledger.core.commands import Bookkeeping, Create, Secret
from ledger.core.entry import Entry, Part, Step, Unseen
from ledger.core.envelope import Codec
from ledger.core.hints import Suggest
from ledger.core.refusals import Refusal
from ledger.core.usage import fields_of
from ledger.core.vocabulary import Command, Event, declared, tag_of
from ledger.dice.sources import Dice
from ledger.kit.catalogue import Catalogue
from ledger.kit.views import Outcome, View
from ledger.mechanics import (
    admission,
    characters,
    countdown_events,
    countdowns,
    imported,
    notes,
    sessions,
    settings,
    targets,
)
from ledger.mechanics.imported import ImportRoll
from ledger.mechanics.library import Library, Shelf
from ledger.mechanics.names import match, require_distinct
from ledger.mechanics.panel import Card, Offer, Owed, Panel
from ledger.mechanics.settings import CampaignBegun, ChangeSettings, Setting, SettingsChanged
from ledger.mechanics.table import VERSION, Table
from ledger.mechanics.turn import Events, Fix, Turn

T = TypeVar("T", bound=Table)
S = TypeVar("S", bound=Table | CampaignBegun)
Names = Collection[str] | Callable[[Any, Any], Collection[str]]

SHARED = (
    bookkeeping,
    characters,
    countdown_events,
    countdowns,
    imported,
    notes,
    sessions,
    settings,
)
SHARED_FIXES = (imported.KEEPS_ITS_SESSION,)


def on_sheet(names: Callable[[Any], Collection[str]]) -> Names:
    """Names that are found on the sheet of the character that a command is about."""
    return lambda table, command: names(table.characters[command.who])


def _decided(command: Command) -> list[Command]:
    return [command] if command.at_once else targets.each(command)


def _bare_panel(table: Table) -> Panel:
    return Panel(
        party=tuple(Card(str(each.joined), each.name) for each in table.characters.values())
    )


class Game(Generic[T]):
    """A game: its state, commands, events and rules. None of them sees a clock, a file or chance.

    `modules` hold its commands, events and rules. `names` gives, for each kind of `Named` field,
    the choices or a function of the state and the command. `panel` describes the table, `facts` is
    its part of `status --json`, and `offers` are a player's one-tap commands. `groups` are words
    for several targets, `shelves` the kinds of thing in its library, `reminders` what an answer
    adds without storing it, and `views` its own things to look at. `revision` rises when a rule is
    fixed, `fixes` list the cases that then come out differently, and `version` rises when the
    state's shape changes.
    """

    def __init__(
        self,
        *,
        name: str,
        title: str,
        table: type[T],
        modules: Sequence[ModuleType],
        names: Mapping[str, Names] = {},
        settings: Sequence[Setting] = (),
        panel: Callable[[T], Panel] = _bare_panel,
        facts: Callable[[T], dict[str, Any]] = lambda table: {
            "characters": to_builtins(table.characters)
        },
        offers: Callable[[T, str], Iterable[Offer]] = lambda table, who: (),
        groups: Callable[[T], targets.Groups] = lambda table: {},
        shelves: Mapping[str, Shelf] = {},
        importers: str = "",
        reminders: Callable[[Outcome[T]], Iterable[Owed]] = lambda outcome: (),
        views: Sequence[View] = (),
        revision: int = 1,
        fixes: Sequence[Fix] = (),
        version: int = 1,
    ) -> None:
        self.name, self.title, self.table, self.settings = name, title, table, settings
        self.panel, self.facts, self.offers, self.shelves = panel, facts, offers, shelves
        self.groups, self.reminders, self.views = groups, reminders, views
        self.importers = importers  # the module that reads this game's own files, loaded on demand
        self.revision, self.fixes, self.shape = revision, fixes, f"{VERSION}.{version}"
        self.empty = self.with_defaults(table())
        self.modules = modules = (*SHARED, *modules)
        self.commands, self.events = declared(Command, modules), declared(Event, modules)
        self.catalogue = Catalogue(self.commands.values())
        self._names: dict[str, Names] = {
            "character": lambda table, _: table.characters,
            "countdown": lambda table, _: table.countdowns,
            "kind of countdown": ("manual",),
            **names,
        }
        found = [f for module in modules for f in vars(module).values() if type(f) is FunctionType]

        def marked(mark: str) -> dict[type, Any]:
            return {getattr(each, mark): each for each in found if hasattr(each, mark)}

        self._rules = {
            Create: self._create,
            ChangeSettings: self._change_settings,
            **marked("decides"),
        }
        self._checks: dict[type, Any] = dict.fromkeys(
            (Create, ChangeSettings), self._admit_settings
        ) | marked("admits")
        self._after, self._confirms = marked("after"), marked("confirms")
        self._closing = [rule for rule in dict.fromkeys(found) if hasattr(rule, "closes")]
        self._require(self._unfinished())

    def _unfinished(self) -> Iterator[str]:
        for tag, command in self.commands.items():
            if command not in self._rules and not issubclass(command, Bookkeeping | Secret):
                yield f"the command {tag} has no rule: write one with @decides({command.__name__})"
            if "usage" not in vars(command) and command not in (Create, Secret, ImportRoll):
                yield f"the command {tag} has no usage"
        for tag, event in self.events.items():
            if event.says is None and event.tell is Event.tell:
                yield f"the event {tag} has no words: give it `says`, or `tell`"

    def check(self) -> None:
        """The checks that take too long for every start. They run when a campaign is created."""

        def faults() -> Iterator[str]:
            for tag, verb in self.catalogue.verbs.items():
                if not verb.help:
                    yield f"the command {tag} has no docstring, which is its help"
                for field in fields_of(verb.command).values():
                    if field.required and not field.ask:
                        yield f"the field {field.name} of {tag} has no Ask"
                    if field.named and field.named not in self._names:
                        yield f"`names` lacks {field.named!r}, which {tag} uses"
                for place in verb.places if not verb.usage.shorthand else ():
                    if not (place.field or place.shape.islower()):
                        yield f"no field of {tag} has the shape {place.shape}"

        self._require(faults())

    def _require(self, faults: Iterable[str]) -> None:
        if found := "; ".join(faults):
            raise Refusal(f"the game {self.title} is not finished: {found}.", "Mend its code.")

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.commands.values(), self.events.values(), self.revision)

    def with_defaults(self, holder: S) -> S:
        """A campaign has the default of any setting that is newer than it is."""
        defaults = {setting.name: setting.default for setting in self.settings}
        return replace(holder, settings=defaults | holder.settings)

    def fixed_since(self, entry: Entry, table: T, step: Step) -> str:
        """The later fix, if any, that explains why a step of this entry's comes out differently."""
        later = [fix for fix in self.fixes if fix.revision > entry.rules]
        later += [fix for fix in SHARED_FIXES if fix.revision > entry.engine]
        return next((fix.what for fix in later if fix.covers(table, step)), "")

    def known(self, table: T, kind: str, command: Command | None) -> Collection[str]:
        """The names that a field of this kind may hold."""
        names = self._names[kind]
        return names(table, command) if callable(names) else names

    def uses_library(self, command: Command) -> bool:
        hook = getattr(type(command), "with_library", Command.with_library)
        return hook is not Command.with_library

    def with_library(self, table: T, command: Command, library: Library) -> Command:
        return self.checked(command).with_library(library, table)

    def admit(self, table: T, command: Command, typed: bool = False) -> Command:
        """The command as it will be stored: within its limits, and with its names resolved."""
        command = self.checked(command)
        command = command.before_matching(table, lambda of: self.known(table, of, command))
        command = targets.spread(
            table, command, lambda of: self.known(table, of, command), lambda: self.groups(table)
        )
        command = admission.resolve(table, command, self.known)
        if isinstance(command, bookkeeping.Dispute | bookkeeping.Cut) and command.who:
            return replace(command, who=notes.speaker(table, command.who))
        command = command.after_matching(table)
        if check := self._checks.get(type(command)):
            for each in _decided(command):
                check(table, each, typed)
        return command

    def confirm(self, table: T, command: Command) -> None:
        """Refuse a command that could mean two things, where a terminal takes the likelier."""
        if check := self._confirms.get(type(command)):
            check(table, self.admit(table, command))

    def checked(self, command: Command) -> Command:
        """The command as this game's own, within its limits."""
        kind = self.commands.get(tag_of(command)) if isinstance(command, Command) else None
        if kind is None or not issubclass(kind, type(command)):
            raise Refusal(
                f"{type(command).__module__}.{type(command).__name__} is not a command of "
                f"{self.title}.",
                "Use the commands of the game that this campaign plays.",
            )
        return admission.checked(command, kind)

    def decide(
        self,
        table: T,
        command: Command,
        dice: Dice,
        number: int,
        *,
        note: str = "",
        forgiving: bool = False,
        unseen: Unseen = (),
    ) -> tuple[Step, T]:
        """Run an admitted command's rule. Returns the step, and the state that it leads to.

        The rule does not see the things that are `unseen`, so it leaves them as they are.
        """
        if unseen:
            step, _ = self.decide(
                table.less(unseen), command, dice, number, note=note, forgiving=forgiving
            )
            for event in step.full_events:
                table = event.apply(table)
            return replace(step, unseen=unseen), table.after_step(number)
        rule = self._rules.get(type(command))
        if rule is None:
            raise Refusal(
                f"`{tag_of(command)}` is not a step of play.", "Give a command of the game."
            )
        for each in targets.each(command):
            admission.require_known(table, each, self.known)
        turn = Turn(table, dice, number, forgiving)
        public: list[Event] = []
        secret: list[Event] = []
        for each in _decided(command):
            self._run(turn, rule(turn, each), public, secret)
        for closing in self._closing:
            self._run(turn, closing(turn, table), public, secret)
        dice.finish()
        rolled, shown = tuple(dice.rolled), self._shown(table, command)
        if shown is None:
            hidden = Part(number, "", command, rolled, tuple(secret), note)
            step = Step(
                number, Secret(bool(rolled)), (), tuple(public), "", turn.forgiven, "", hidden
            )
        elif shown is not command:
            hidden = Part(number, "", command, (), tuple(secret), note)
            step = Step(number, shown, rolled, tuple(public), "", turn.forgiven, "", hidden)
        else:
            part = Part(number, events=tuple(secret)) if secret else None
            step = Step(number, command, rolled, tuple(public), note, turn.forgiven, "", part)
        return step, turn.table.after_step(number)

    def _run(self, turn: Turn[T], events: Events, public: list[Event], secret: list[Event]) -> None:
        for event in events:
            (secret if event.is_secret(turn.table) else public).append(event)
            turn.table = event.apply(turn.table)
            if reaction := self._after.get(type(event)):
                self._run(turn, reaction(turn), public, secret)

    def _shown(self, table: T, command: Command) -> Command | None:
        """What players may see of a command: no more than it says, and no secret countdown."""
        if any(each.public_part(table) is None for each in targets.each(command)[1:]):
            return None
        shown = command.public_part(table)
        if shown is None or not table.countdowns:
            return shown
        for field, kind in admission.name_fields(type(command)):
            if kind != "countdown" or not (named := getattr(command, field)):
                continue
            names = (named,) if isinstance(named, str) else named
            open_names = tuple(name for name in names if not table.countdowns[name].secret)
            if open_names == names:
                continue
            if fields_of(type(command))[field].required:
                return None
            shown = replace(shown, **{field: None if isinstance(named, str) else open_names})
        return shown

    def _admit_settings(self, table: T, command: Create | ChangeSettings, typed: bool) -> None:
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
