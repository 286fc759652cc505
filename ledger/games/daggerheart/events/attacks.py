"""The GM's attacks, and the damage that a hit leaves owed."""

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.events.adversaries import SecretEvent
from ledger.games.daggerheart.events.rolls import Conditions, reasons
from ledger.games.daggerheart.state import OwedHit, Owing, Table, spared
from ledger.kit import Aside, Blow, RollEvent, Value, Voice, listed, signed, whose

RESULTS = {"critical": "A critical hit!", "hit": "A hit.", "miss": "A miss."}


class TargetResult(Value):
    """The GM's roll against one target."""

    target: str
    kept: int
    evasion: int
    outcome: str


class GMAttacked(RollEvent, tag="attacked"):
    """`mod` is what the GM typed. An adversary's own modifier is a secret, `from_block`."""

    rule = (
        "The GM's d20 and bonus hit at or above Evasion, and a natural 20 always hits. Advantage,"
        " as against someone Vulnerable, keeps the better of two, and disadvantage the worse."
    )
    target: str
    faces: tuple[int, ...]
    kept: int
    mod: int
    evasion: int
    outcome: str
    also: tuple[TargetResult, ...] = ()
    from_block: bool = False
    fear: int = 0
    because: Conditions = ()

    @property
    def results(self) -> tuple[TargetResult, ...]:
        return TargetResult(self.target, self.kept, self.evasion, self.outcome), *self.also

    @property
    def best(self) -> str:
        return min((aim.outcome for aim in self.results), key=list(RESULTS).index)

    @property
    def hit(self) -> tuple[str, ...]:
        return tuple(aim.target for aim in self.results if aim.outcome != "miss")

    def facts(self) -> dict[str, Any]:
        total = None if self.from_block else self.kept + self.mod
        return {"total": total, "outcome": self.best, "hit": self.hit}

    def aim(self) -> tuple[str, ...]:
        return "", ",".join(sorted(aim.target for aim in self.results))

    def tallies(self) -> dict[str, str]:
        return {"The GM's attacks": self.best.title()}

    def blow(self) -> Blow:
        return Blow(self.who, tuple(aim.target for aim in self.results))

    def tell(self) -> str:
        aims, paid = self.results, f" for {self.fear} Fear" * bool(self.fear)
        attack = f"{self.who or 'The GM'} attacks {listed(aim.target for aim in aims)}{paid}"
        if all(aim.kept == self.kept for aim in aims):
            die = f"{self.kept} (of {listed(self.faces)})" if self.faces[1:] else str(self.kept)
            if self.from_block:
                die += f"{signed(self.mod)} + its bonus"
            elif self.mod:
                die += f"{signed(self.mod)} = {self.kept + self.mod}"
        else:
            die = listed(f"{aim.kept} at {aim.target}" for aim in aims)
            die += f",{signed(self.mod)}{' + its bonus' * self.from_block}".rstrip(",")
        result = RESULTS[self.best]
        if self.also and self.hit:
            result = f"{RESULTS['critical']} " * (self.best == "critical")
            result += f"It hits {'them all' if len(self.hit) == len(aims) else listed(self.hit)}."
        evasions = listed(aim.evasion for aim in aims)
        return f"{attack}: {die} against Evasion {evasions}. {result}{reasons(self.because)}"


class AttackBonusAdded(SecretEvent, tag="attack-summed"):
    who: str
    terms: tuple[tuple[str, int], ...]
    totals: tuple[int, ...]  # more than one, if the d20 that counts differs by target

    def voice(self) -> Voice:
        return Voice.ASIDE

    def facts(self) -> dict[str, Any]:
        return {"total": self.totals[0]}

    def tell(self) -> str:
        terms = listed(f"{n:+}{f' for {source}' * bool(source)}" for source, n in self.terms)
        bonus = f"Its bonus is {terms}" if terms else "It has no bonus"
        return f"{bonus}, which makes {listed(self.totals)}."


class FoeReacted(RollEvent, tag="reacted"):
    rule = "An adversary reacts with a d20, at or above the difficulty. A natural 20 succeeds."
    faces: tuple[int, ...]
    total: int
    difficulty: int
    outcome: str

    def facts(self) -> dict[str, Any]:
        return {"total": self.total, "outcome": self.outcome}

    def tell(self) -> str:
        rolled = "" if self.faces == (self.total,) else f" (from {listed(self.faces)})"
        told = f"{self.who} reacts: {self.total}{rolled} against {self.difficulty}"
        return f"{told}. {self.outcome.title()}."


class HitLanded(Aside, tag="damage-owed"):
    """With `adds`, the attacker's earlier hits still wait. Without it, this replaces them."""

    says = ""
    by: str
    owing: Owing
    adds: bool = False

    def apply(self, table: Table) -> Table:
        order = max((hit.order for hits in table.owed.values() for hit in hits), default=0) + 1
        earlier = table.owed.get(self.by, ()) if self.adds else ()
        return table.with_hits(self.by, (*earlier, OwedHit(order, self.owing)))


class HitEnded(Aside):
    """A hit waits no longer for these targets or, with none named, for any.

    `place` is among the attacker's hits, from 1 for the oldest. 0 is their latest.
    """

    by: str
    targets: tuple[str, ...] = ()
    place: int = 0

    def apply(self, table: Table) -> Table:
        hits = list(table.owed[self.by])
        hits[self.place - 1] = self.left_of(hits[self.place - 1])
        return table.with_hits(self.by, hits)

    def left_of(self, hit: OwedHit) -> OwedHit:
        return spared(hit, self.targets or hit.owing.targets)


class HitSettled(HitEnded, tag="damage-settled"):
    """`left` is what the other targets are still owed, now that its damage has been rolled."""

    says = ""
    left: Owing | None = None

    def left_of(self, hit: OwedHit) -> OwedHit:
        return replace(hit, owing=self.left) if self.left else super().left_of(hit)


class HitLapsed(HitEnded, tag="damage-lapsed"):
    rule = (
        "A hit waits for its damage until its target falls, an adversary or a companion in it is "
        "removed, a rest begins or the session ends."
    )

    def tell(self) -> str:
        return f"{whose(self.by)} hit on {listed(self.targets)} lapses, and deals no damage."


class HitDropped(HitEnded, tag="damage-dropped"):
    def voice(self) -> Voice:
        return Voice.PLAIN

    def tell(self) -> str:
        return f"{whose(self.by)} hit on {listed(self.targets)} is dropped, and deals no damage."
