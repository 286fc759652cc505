"""Rolls of the Duality Dice, and rolls made together."""

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.stat_blocks import SPELL, UNARMED
from ledger.games.daggerheart.state import GroupAction, HeldRoll, Table, TagTeam
from ledger.kit import Aside, Blow, Event, RollEvent, listed, signed

OUTCOMES = {
    "critical": "Critical success",
    "success-hope": "Success with Hope",
    "success-fear": "Success with Fear",
    "failure-hope": "Failure with Hope",
    "failure-fear": "Failure with Fear",
    "hope": "With Hope",
    "fear": "With Fear",
    "success": "Success",
    "failure": "Failure",
}

# Who has which condition, where that gave or took an extra die.
Conditions = tuple[tuple[str, str], ...]


def describe_conditions(because: Conditions) -> str:
    return listed(f"{who} is {condition}" for who, condition in because)


def reasons(because: Conditions) -> str:
    return f" {describe_conditions(because)}." if because else ""


class Rolled(RollEvent, tag="rolled"):
    """`terms` are added to the two dice, each with its source. A called roll has no faces."""

    outcome: str | None
    total: int | None
    faces: tuple[int, int] | None = None
    terms: tuple[tuple[str, int], ...] = ()
    trait: str = ""
    against: int | str | None = None
    reaction: bool = False
    hope_die: int = 12
    turned: str = ""
    also: tuple[str, ...] = ()  # further targets
    totals: tuple[tuple[str, int], ...] = ()  # against those for whom the extra die differs
    hit: tuple[str, ...] | None = None
    weapon: str = ""  # if it is an attack
    because: Conditions = ()

    def apply(self, table: Table) -> Table:
        return table if table.underway or self.reaction else replace(table, underway=True)

    def facts(self) -> dict[str, Any]:
        hit = {} if self.hit is None else {"hit": self.hit}
        return {"total": self.total, "outcome": self.outcome} | hit

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.against, *self.also) if isinstance(self.against, str) else ()

    def blow(self) -> Blow | None:
        return Blow(self.who, self.targets) if self.weapon else None

    def sort(self) -> str:
        return "reaction" if self.reaction else ""

    def aim(self) -> tuple[str, ...]:
        return self.trait, ",".join(sorted(self.targets))

    def tallies(self) -> dict[str, str]:
        if self.outcome is None:
            return {}
        if self.reaction:
            return {"Reaction rolls": OUTCOMES[self.outcome]}
        side = self.outcome.rpartition("-")[2].title()
        return {"Action rolls": OUTCOMES[self.outcome], "Hope against Fear": side}

    def tell(self) -> str:
        turned = f" (turned to {self.turned.title()})" * bool(
            self.turned and self.outcome != "critical"
        )
        outcome = f" {OUTCOMES[self.outcome]}{turned}." if self.outcome else ""
        if self.hit and self.also:
            outcome += f" It hits {'them all' if self.hit == self.targets else listed(self.hit)}."
        result = self._result() + "".join(f", {n} against {who}" for who, n in self.totals)
        if self.weapon:
            how = {UNARMED: "unarmed", SPELL: "with a spell"}.get(
                self.weapon, f"with {self.weapon}"
            )
            told = f"{self.who} attacks {listed(self.targets)} {how}: {result}"
        else:
            what = " ".join(filter(None, (self.trait.title(), "to react" * self.reaction)))
            against = (
                "" if self.against is None else f" against {listed(self.targets) or self.against}"
            )
            told = f"{f'{self.who} rolls {what}'.rstrip()}: {result}{against}"
        return f"{told}.{outcome}{reasons(self.because)}"

    def _result(self) -> str:
        terms = "".join(f"{signed(n) or ' + 0'} {source}".rstrip() for source, n in self.terms)
        if self.faces:
            die = f" (d{self.hope_die})" if self.hope_die != 12 else ""
            return f"Hope {self.faces[0]}{die} + Fear {self.faces[1]}{terms} = {self.total}"
        if self.total is None:
            return "a called critical"
        called = self.total - sum(n for _, n in self.terms)
        return f"a called {called}{f'{terms} = {self.total}' * bool(terms)}"

    def explain(self) -> str:
        if self.outcome == "critical":
            verdict = "Equal dice are a critical success, whatever the total."
            gives = "The roller gains 1 Hope and clears 1 Stress."
        else:
            verdict = "A roll succeeds when its total is at or above the difficulty."
            gives = (
                "A higher Hope Die gives the roller 1 Hope; a higher Fear Die gives the GM 1 Fear."
            )
        trait = (
            f" The {n:+} is {self.who}'s {self.trait.title()}." for by, n in self.terms if not by
        )
        gives = "A reaction roll gives no Hope or Fear." if self.reaction else gives
        return f"{verdict} {gives}{''.join(trait)}"


class TagTeamStarted(Event, tag="tag-team-started"):
    says = "{who} starts a Tag Team roll with {partner}."
    rule = "Each player may start one Tag Team roll a session, for 3 Hope."
    who: str
    partner: str

    def apply(self, table: Table) -> Table:
        table = table.with_character(self.who, tag_teamed=True)
        return replace(table, tag_team=TagTeam((self.who, self.partner)))


class TagTeamRollHeld(Aside, tag="roll-held"):
    says = ""
    roll: HeldRoll

    def apply(self, table: Table) -> Table:
        team: Any = table.tag_team
        return replace(table, tag_team=replace(team, rolls=(*team.rolls, self.roll)))


class TagTeamRollKept(Event, tag="roll-kept"):
    rule = (
        "A Tag Team keeps one of its two rolls. With Hope each gains 1; with Fear the GM gains 1 "
        "for each."
    )
    roll: HeldRoll
    pair: tuple[str, str]

    def apply(self, table: Table) -> Table:
        return replace(table, tag_team=None)

    def tell(self) -> str:
        roll, total = self.roll, "" if self.roll.total is None else f" of {self.roll.total}"
        return f"{listed(self.pair)} keep {roll.who}'s roll{total}. {OUTCOMES[roll.outcome]}."


class TagTeamsRefreshed(Aside, tag="tag-teams-refreshed"):
    says = "{names} can start a Tag Team roll again."
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        for name in self.names:
            table = table.with_character(name, tag_teamed=False)
        return table


class GroupActionStarted(Event, tag="group-started"):
    says = "{who} leads a group action."
    who: str

    def apply(self, table: Table) -> Table:
        return replace(table, group=GroupAction(self.who))


class LeaderBacked(Aside, tag="leader-backed"):
    says = "{leader}'s roll gets {bonus:+}."
    rule = (
        "In a group action, each success adds 1 to the leader's roll, and each failure takes 1 off."
    )
    who: str
    leader: str
    bonus: int

    def apply(self, table: Table) -> Table:
        group: Any = table.group
        return replace(
            table, group=replace(group, reactions={**group.reactions, self.who: self.bonus})
        )


class GroupActionEnded(Aside, tag="group-ended"):
    says = ""

    def apply(self, table: Table) -> Table:
        return replace(table, group=None)


class TeamworkCalledOff(Aside, tag="called-off"):
    says = "The {what} is called off."
    what: str

    def apply(self, table: Table) -> Table:
        return replace(table, group=None, tag_team=None)
