"""Defines `Party`, a typed summary of the current state of a Jackrealms game."""

from typing import Any, Self

from ledger import kit
from ledger.games.jackrealms.state import CONDITIONS, Character, Hand, Table
from ledger.kit import Facts
from ledger.kit import downtime as shared_downtime


class CharacterFacts(Facts):
    not_in_json = ("name", "joined", "player", "present", "alerts", "has_plan")

    name: str
    joined: int  # the entry that added them
    player: str
    state: str
    away: bool
    present: bool
    alerts: tuple[str, ...]  # their state unless it is "active", and "away" if they are
    effort: int
    payout: int  # the points that they have won and not yet applied
    has_plan: bool  # the payout is from a plan, so it takes one chip off a stack
    questions: int  # the questions that they may still ask the dealer
    limbs: dict[str, str]  # limb -> its condition, such as "scuffed"
    equipment: dict[str, str]  # item -> "ready" or "spent"
    scrounged: tuple[str, ...]  # the items that are gone for good once they are spent
    hand: Hand | None  # the hand that they are playing

    @property
    def injuries(self) -> dict[str, str]:
        """Return the condition of each limb that is not fresh."""
        return {limb: condition for limb, condition in self.limbs.items() if condition != "fresh"}

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"scrounged": sorted(self.scrounged)}


class Party(kit.Party):
    """The characters, and any downtime that is under way."""

    downtime: shared_downtime.DowntimeFacts | None
    characters: dict[str, CharacterFacts]

    @classmethod
    def of(cls, table: Table) -> Self:
        downtime = shared_downtime.facts(table, table.team)
        return cls(
            downtime=downtime,
            rests=shared_downtime.rests(table, downtime),
            characters={
                name: _character_facts(table, member) for name, member in table.characters.items()
            },
        )


def _character_facts(table: Table, character: Character) -> CharacterFacts:
    injuries = zip(table.limbs, character.injuries, strict=True)
    return CharacterFacts(
        name=character.name,
        joined=character.joined,
        player=character.player,
        state=character.state,
        away=character.away,
        present=character.present,
        alerts=character.alerts,
        effort=character.effort,
        payout=character.payout.points if character.payout else 0,
        has_plan=character.has_plan,
        questions=character.questions,
        limbs={limb: CONDITIONS[injury] for limb, injury in injuries},
        equipment=character.equipment,
        scrounged=character.scrounged,
        hand=character.hand,
    )
