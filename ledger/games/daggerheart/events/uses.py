"""Features that have steps: their use, their limits, and the reaction rolls that they call for."""

from __future__ import annotations

from msgspec.structs import replace

from ledger.games.daggerheart.character import Spent
from ledger.games.daggerheart.events.adversaries import SecretEvent
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.state import CalledReaction, Foe, Readied, Table
from ledger.games.daggerheart.steps import HeldStep
from ledger.kit import Aside, Event, Voice, counted, event_hooks, listed, tables, whose

DAMAGE_MOMENTS = ("dealt", "hurt", "falls")


class ByAHolder(Event):
    """An event about a feature, which is secret if an adversary or the environment holds it."""

    who: str

    def is_secret(self, table: Table) -> bool:
        return self.who in table.gm_side


class FeatureApplied(ByAHolder, event_hooks.HasPlural, tag="feature-applied"):
    """The use of a feature whose steps follow."""

    name: str  # of the feature
    spell: str = ""  # the name of the way, if it has one of its own
    targets: tuple[str, ...] = ()  # given unless a roll names them
    moment: str = ""  # given for an offer
    subject: str = ""  # whose moment that is
    hit: int = 0  # for an offer on a waiting hit of the subject's, that hit's `order`
    inside: bool = False  # it is taken within another command
    untold: bool = False  # its attack or `FoeFeatureUsed` names it

    def apply(self, table: Table) -> Table:
        """Note that the offer is taken, so that it is not made again."""
        taken = (self.who, self.name)
        if self.hit:
            hit = table.stored_hit(self.subject, self.hit)
            attack = hit and hit.attack and self._answered(hit.attack)
            return table.with_hit(self.subject, self.hit, attack=attack)
        if not self.moment:
            return table
        if self.inside:
            return replace(table, answering=(*table.answering, taken))
        situations = (
            self._answered(each) if self._is_for(each) else each for each in table.situations
        )
        return replace(table, situations=tuple(situations))

    def _is_for(self, situation: Situation) -> bool:
        is_same_kind = situation.is_damage == (self.moment in DAMAGE_MOMENTS)
        return is_same_kind and self.subject in (situation.who, *situation.targets)

    def _answered(self, situation: Situation) -> Situation:
        return replace(situation, taken=(*situation.taken, (self.who, self.name)))

    def voice(self) -> Voice:
        return Voice.ASIDE if self.inside else Voice.PLAIN

    def tell(self) -> str:
        return "" if self.untold else f"{self.who} uses {self._what}."

    def tell_of_several(self, names: str) -> str:
        return f"{names} each use {self._what}."

    @property
    def _what(self) -> str:
        return (self.spell or self.name) + (f" on {listed(self.targets)}" if self.targets else "")


class FeatureFired(Aside, tag="feature-fired"):
    """A character's compulsory feature, which has fired by itself."""

    who: str
    name: str
    secret: bool = False  # it would give away how severe an adversary's wound is

    def is_secret(self, table: Table) -> bool:
        return self.secret

    def apply(self, table: Table) -> Table:
        """Note it on the damage that it answers, since later armor may undo it."""
        return (
            table if self.secret else replace(table, answering=(*table.answering, (self.who, "")))
        )

    def tell(self) -> str:
        return f"{whose(self.who)} {self.name} applies."


class LimitSpent(ByAHolder, tag="limit-spent"):
    """Counts one use against a limit."""

    says = ""

    name: str
    per: str = ""  # given unless the sheet's list of features counts it

    def voice(self) -> Voice:
        return Voice.ASIDE

    def apply(self, table: Table) -> Table:
        if not self.per:
            features = table.characters[self.who].features
            used = replace(features[self.name], left=max(0, features[self.name].left - 1))
            return table.with_character(self.who, features=features | {self.name: used})
        spent = spent_by(table, self.who)
        uses = spent[self.name].uses if self.name in spent else 0
        return _with_spent(table, self.who, spent | {self.name: Spent(uses + 1, self.per)})


class LimitsRefreshed(ByAHolder, tag="limits-refreshed"):
    says = "Refreshed for {who}: {names}."

    names: tuple[str, ...]

    def voice(self) -> Voice:
        return Voice.ASIDE

    def apply(self, table: Table) -> Table:
        return _with_spent(table, self.who, tables.without(spent_by(table, self.who), *self.names))


def spent_by(table: Table, who: str) -> dict[str, Spent]:
    holder = table.characters.get(who) or table.gm_side.get(who, Foe()).numbers
    return holder.spent if holder else {}


def _with_spent(table: Table, who: str, spent: dict[str, Spent]) -> Table:
    if who in table.characters:
        return table.with_character(who, spent=spent)
    return table.with_numbers(who, spent=spent)


class FeatureReadied(ByAHolder, tag="feature-readied"):
    """Makes a feature wait for its user's next attack, or stop waiting if `readied` is None."""

    readied: Readied | None

    def voice(self) -> Voice:
        return Voice.ASIDE

    def apply(self, table: Table) -> Table:
        others = tables.without(table.readied, self.who)
        return replace(table, readied=others | {self.who: self.readied} if self.readied else others)

    def tell(self) -> str:
        return (
            f"It is paid for, and {whose(self.who)} next attack takes it." if self.readied else ""
        )


class TokensSet(Aside, tag="tokens-set"):
    who: str
    name: str  # as the sheet counts them
    count: int

    def apply(self, table: Table) -> Table:
        counts = table.characters[self.who].counts
        return table.with_character(self.who, counts=counts | {self.name: self.count})

    def tell(self) -> str:
        return f"{self.who} has {counted(self.count, self.name.removesuffix('s'))}."


class ChanceTaken(Aside, tag="chance-taken"):
    sides: int
    faces: tuple[int, ...]
    needed: int  # the least face that will do

    def tell(self) -> str:
        result = "It works" if max(self.faces) >= self.needed else "Nothing comes of it"
        return f"The d{self.sides} shows {listed(self.faces)}, for {self.needed} or more. {result}."


class ConditionAvoided(Aside, tag="condition-avoided"):
    says = "{who} cannot be {name} just now."

    who: str
    name: str


class ReactionsCalled(Event, tag="reactions-called"):
    """Asks the players for reaction rolls. What hangs on them is in `ReactionStepsSet`."""

    call: CalledReaction

    def apply(self, table: Table) -> Table:
        return replace(table, called=(*table.called, self.call))

    def tell(self) -> str:
        return f"It calls for a reaction roll from {listed(self.call.targets)}."


class ReactionStepsSet(SecretEvent, tag="reaction-steps-set"):
    says = ""

    difficulty: int
    steps: tuple[HeldStep, ...]

    def apply(self, table: Table) -> Table:
        *earlier, call = table.called
        call = replace(call, difficulty=self.difficulty, steps=self.steps)
        return replace(table, called=(*earlier, call))

    def voice(self) -> Voice:
        return Voice.ASIDE


class ReactionAnswered(Aside, tag="reaction-answered"):
    says = ""

    place: int  # the index of the call
    who: str
    outcome: str

    def apply(self, table: Table) -> Table:
        calls = list(table.called)
        outcomes = calls[self.place].outcomes | {self.who: self.outcome}
        calls[self.place] = replace(calls[self.place], outcomes=outcomes)
        return replace(table, called=tuple(calls))


class CallEnded(Aside, tag="call-ended"):
    """Ends a call for reaction rolls, because all are in or because it is called off."""

    place: int  # the index of the call
    called_off: bool = False

    def apply(self, table: Table) -> Table:
        return replace(table, called=table.called[: self.place] + table.called[self.place + 1 :])

    def tell(self) -> str:
        return "The call for reaction rolls is off." if self.called_off else ""
