"""Rolls of the Duality Dice, rolls made together, and the GM's attacks."""

from typing import Any

from msgspec.structs import replace

from ledger.core.vocabulary import Aside, Event, RollEvent
from ledger.games.daggerheart.state import GroupAction, HeldRoll, Table, TagTeam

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

    def apply(self, table: Table) -> Table:
        return table if table.underway or self.reaction else replace(table, underway=True)

    def facts(self) -> dict[str, Any]:
        return {"total": self.total, "outcome": self.outcome}

    def sort(self) -> str:
        return "reaction" if self.reaction else ""

    def tallies(self) -> dict[str, str]:
        if self.outcome is None:
            return {}
        if self.reaction:
            return {"Reaction rolls": OUTCOMES[self.outcome]}
        side = self.outcome.rpartition("-")[2].title()
        return {"Action rolls": OUTCOMES[self.outcome], "Hope against Fear": side}


class TagTeamStarted(Event, tag="tag-team-started"):
    who: str
    partner: str

    def apply(self, table: Table) -> Table:
        table = table.with_character(self.who, tag_teamed=True)
        return replace(table, tag_team=TagTeam((self.who, self.partner)))


class RollHeld(Aside, tag="roll-held"):
    roll: HeldRoll

    def apply(self, table: Table) -> Table:
        team: Any = table.tag_team
        return replace(table, tag_team=replace(team, rolls=(*team.rolls, self.roll)))


class RollKept(Event, tag="roll-kept"):
    roll: HeldRoll
    pair: tuple[str, str]

    def apply(self, table: Table) -> Table:
        return replace(table, tag_team=None)


class TagTeamsRefreshed(Aside, tag="tag-teams-refreshed"):
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        for name in self.names:
            table = table.with_character(name, tag_teamed=False)
        return table


class GroupActionStarted(Event, tag="group-started"):
    who: str

    def apply(self, table: Table) -> Table:
        return replace(table, group=GroupAction(self.who))


class LeaderBacked(Aside, tag="leader-backed"):
    who: str
    leader: str
    bonus: int

    def apply(self, table: Table) -> Table:
        group: Any = table.group
        return replace(
            table, group=replace(group, reactions={**group.reactions, self.who: self.bonus})
        )


class GroupActionEnded(Aside, tag="group-ended"):
    def apply(self, table: Table) -> Table:
        return replace(table, group=None)


class CalledOff(Aside, tag="called-off"):
    what: str

    def apply(self, table: Table) -> Table:
        return replace(table, group=None, tag_team=None)


class Attacked(RollEvent, tag="attacked"):
    target: str
    faces: tuple[int, ...]
    kept: int
    mod: int
    evasion: int
    outcome: str

    def facts(self) -> dict[str, Any]:
        return {"total": self.kept + self.mod, "outcome": self.outcome}

    def tallies(self) -> dict[str, str]:
        return {"The GM's attacks": self.outcome.title()}
