"""What the ledger asks of a game, and how a game's rules are run."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any, Generic, TypeVar

from msgspec.structs import fields, replace

from ledger.core import commands as bookkeeping
from ledger.core.commands import Create, Secret
from ledger.core.entry import Entry, Part, Step
from ledger.core.envelope import Codec
from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Command, Event, declared, tag_of
from ledger.dice.sources import Dice
from ledger.mechanics import (
    admission,
    characters,
    countdown_events,
    countdowns,
    imported,
    notes,
    sessions,
    settings,
)
from ledger.mechanics.names import match, require_distinct
from ledger.mechanics.panel import Action, Panel
from ledger.mechanics.settings import CampaignBegun, ChangeSettings, Setting, SettingsChanged
from ledger.mechanics.table import VERSION, Table
from ledger.mechanics.tracks import Holding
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


class Game(Generic[T]):
    """A game: its state, its rules and its words. None of it sees a clock, a file or chance.

    `modules` hold its commands, events and rules. `revision` rises when a rule is fixed, `fixes`
    list the cases that then come out differently, and `version` rises when the state's shape
    changes. `names` gives, for each kind of `Named` field, the choices or a function of the state
    and the command. `facts` is its part of `status --json`.
    """

    def __init__(
        self,
        *,
        name: str,
        title: str,
        revision: int,
        version: int,
        table: type[T],
        modules: Sequence[ModuleType],
        names: Mapping[str, Names],
        settings: Sequence[Setting],
        panel: Callable[[T], Panel],
        facts: Callable[[T], dict[str, Any]],
        actions: Callable[[T, str], Iterable[Action]],
        fixes: Sequence[Fix] = (),
    ) -> None:
        self.name, self.title, self.revision = name, title, revision
        self.table, self.settings = table, settings
        self.shape = f"{VERSION}.{version}"
        self.empty = self.with_defaults(table())
        self.fixes = fixes
        self.panel, self.facts, self.actions = panel, facts, actions
        self.commands = declared(Command, (*SHARED, *modules))
        self.events = declared(Event, (*SHARED, *modules))
        self._names: dict[str, Names] = {
            "character": lambda table, _: table.characters,
            "countdown": lambda table, _: table.countdowns,
            **names,
        }
        members = (member for module in (*SHARED, *modules) for member in vars(module).values())
        found: list[Any] = [member for member in members if isinstance(member, FunctionType)]
        self._rules: dict[type, Callable[[Turn[T], Any], Events]] = {
            Create: self._create,
            ChangeSettings: self._change_settings,
            **{rule.decides: rule for rule in found if hasattr(rule, "decides")},
        }
        self._checks: dict[type, Callable[[T, Any, bool], None]] = {
            ChangeSettings: self._admit_settings,
            Create: self._admit_settings,
            **{check.admits: check for check in found if hasattr(check, "admits")},
        }
        self._after: dict[type, Callable[[Turn[T]], Events]] = {
            rule.after: rule for rule in found if hasattr(rule, "after")
        }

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

    def admit(self, table: T, command: Command, typed: bool = False) -> Command:
        """The command as it will be stored: within its limits, and with its names resolved."""
        kind = self.commands.get(tag_of(command)) if isinstance(command, Command) else None
        if kind is None or not issubclass(kind, type(command)):
            raise Refusal(
                f"{type(command).__module__}.{type(command).__name__} is not a command of "
                f"{self.title}.",
                "Use the commands of the game that this campaign plays.",
            )
        command = admission.checked(command, kind)
        if isinstance(command, Holding):
            command.require_resource(table.characters, self.known(table, "resource", command))
        command = admission.resolve(table, command, self.known)
        if isinstance(command, bookkeeping.Dispute | bookkeeping.Cut) and command.who:
            return replace(command, who=notes.speaker(table, command.who))
        command = command.resolved(table)
        if check := self._checks.get(kind):
            check(table, command, typed)
        return command

    def decide(
        self,
        table: T,
        command: Command,
        dice: Dice,
        number: int,
        *,
        note: str = "",
        forgiving: bool = False,
    ) -> tuple[Step, T]:
        """Run an admitted command's rule. Returns the step, and the state that it leads to."""
        rule = self._rules.get(type(command))
        if rule is None:
            raise Refusal(
                f"`{tag_of(command)}` is not a step of play.", "Give a command of the game."
            )
        admission.require_known(table, command, self.known)
        turn = Turn(table, dice, number, forgiving)
        public: list[Event] = []
        secret: list[Event] = []
        self._run(turn, rule(turn, command), public, secret)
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
        return step, turn.table

    def _run(self, turn: Turn[T], events: Events, public: list[Event], secret: list[Event]) -> None:
        for event in events:
            (secret if event.is_secret(turn.table) else public).append(event)
            turn.table = event.apply(turn.table)
            if reaction := self._after.get(type(event)):
                self._run(turn, reaction(turn), public, secret)

    def _shown(self, table: T, command: Command) -> Command | None:
        """What players may see of a command: no more than it says, and no secret countdown."""
        shown = command.shown(table)
        if shown is None or not table.countdowns:
            return shown
        for field, kind in admission.name_fields(type(command)):
            if kind != "countdown" or not (named := getattr(command, field)):
                continue
            names = (named,) if isinstance(named, str) else named
            open_names = tuple(name for name in names if not table.countdowns[name].secret)
            if open_names == names:
                continue
            if next(each.required for each in fields(command) if each.name == field):
                return None
            shown = replace(shown, **{field: None if isinstance(named, str) else open_names})
        return shown

    def _admit_settings(self, table: T, command: Create | ChangeSettings, typed: bool) -> None:
        keys = command.settings if isinstance(command, Create) else command.values
        require_distinct([match(key, self.empty.settings, "setting") for key in keys])

    def _create(self, turn: Turn[T], command: Create) -> Events:
        if turn.number != 1:
            raise Refusal("a campaign is created only once.", "ledger new NAME makes another.")
        chosen = settings.parse_settings(self.settings, command.settings)
        yield self.with_defaults(CampaignBegun(command.name, self.title, chosen))

    def _change_settings(self, turn: Turn[T], command: ChangeSettings) -> Events:
        if not command.values:
            raise Refusal("no setting was given.", "ledger settings lists them.")
        yield SettingsChanged(settings.parse_settings(self.settings, command.values))
