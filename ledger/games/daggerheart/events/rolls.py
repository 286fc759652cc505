"""Rolls of the Duality Dice, rolls made together, and the GM's attacks."""

from typing import Any

from msgspec.structs import replace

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

    def tell(self) -> str:
        what = " ".join(filter(None, (self.trait.title(), "to react" if self.reaction else "")))
        if self.faces:
            die = f" (d{self.hope_die})" if self.hope_die != 12 else ""
            terms = "".join(
                f"{signed(value) or ' + 0'} {source}".rstrip() for source, value in self.terms
            )
            result = f"Hope {self.faces[0]}{die} + Fear {self.faces[1]}{terms} = {self.total}"
        else:
            result = f"a called {'critical' if self.total is None else self.total}"
        against = "" if self.against is None else f" against {self.against}"
        turned = (
            f" (turned to {self.turned.title()})"
            if self.turned and self.outcome != "critical"
            else ""
        )
        outcome = f" {OUTCOMES[self.outcome]}{turned}." if self.outcome else ""
        return f"{f'{self.who} rolls {what}'.rstrip()}: {result}{against}.{outcome}"

    def explain(self) -> str:
        if self.outcome == "critical":
            verdict = "Equal dice are a critical success, whatever the total."
            gives = "The roller gains 1 Hope and clears 1 Stress."
        else:
            verdict = "A roll succeeds when its total is at or above the difficulty."
            gives = (
                "A higher Hope Die gives the roller 1 Hope; a higher Fear Die gives the GM 1 Fear."
            )
        return f"{verdict} {'A reaction roll gives no Hope or Fear.' if self.reaction else gives}"


class TagTeamStarted(Event, tag="tag-team-started"):
    says = "{who} starts a Tag Team roll with {partner}."
    rule = "Each player may start one Tag Team roll a session, for 3 Hope."
    who: str
    partner: str

    def apply(self, table: Table) -> Table:
        table = table.with_character(self.who, tag_teamed=True)
        return replace(table, tag_team=TagTeam((self.who, self.partner)))


class RollHeld(Aside, tag="roll-held"):
    says = ""
    roll: HeldRoll

    def apply(self, table: Table) -> Table:
        team: Any = table.tag_team
        return replace(table, tag_team=replace(team, rolls=(*team.rolls, self.roll)))


class RollKept(Event, tag="roll-kept"):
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


class CalledOff(Aside, tag="called-off"):
    says = "The {what} is called off."
    what: str

    def apply(self, table: Table) -> Table:
        return replace(table, group=None, tag_team=None)


class Attacked(RollEvent, tag="attacked"):
    rule = (
        "The GM's d20 and bonus hit at or above Evasion, and a natural 20 always hits. Advantage,"
        " as against someone Vulnerable, keeps the better of two."
    )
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

    def tell(self) -> str:
        die = f"{self.kept} (of {listed(self.faces)})" if self.faces[1:] else self.kept
        total = f"{signed(self.mod)} = {self.kept + self.mod}" if self.mod else ""
        result = {"critical": "A critical hit!", "hit": "A hit.", "miss": "A miss."}[self.outcome]
        attack = f"{self.who or 'The GM'} attacks {self.target}"
        return f"{attack}: {die}{total} against Evasion {self.evasion}. {result}"

    def blow(self) -> Blow:
        return Blow(self.who, (self.target,))
