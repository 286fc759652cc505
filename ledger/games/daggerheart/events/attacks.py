"""The GM's attacks, and the damage that a hit leaves owed."""

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.events.foes import BehindTheScreen
from ledger.games.daggerheart.events.rolls import Reasons, reasons
from ledger.games.daggerheart.state import Owing, Table
from ledger.kit import Aside, Blow, RollEvent, Value, Voice, listed, signed
from ledger.mechanics.table import without

RESULTS = {"critical": "A critical hit!", "hit": "A hit.", "miss": "A miss."}


class Aim(Value):
    """The GM's roll against one target."""

    target: str
    kept: int
    evasion: int
    outcome: str


class Attacked(RollEvent, tag="attacked"):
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
    also: tuple[Aim, ...] = ()
    from_block: bool = False
    fear: int = 0
    because: Reasons = ()

    @property
    def aims(self) -> tuple[Aim, ...]:
        return Aim(self.target, self.kept, self.evasion, self.outcome), *self.also

    @property
    def best(self) -> str:
        return min((aim.outcome for aim in self.aims), key=list(RESULTS).index)

    @property
    def hit(self) -> tuple[str, ...]:
        return tuple(aim.target for aim in self.aims if aim.outcome != "miss")

    def facts(self) -> dict[str, Any]:
        total = None if self.from_block else self.kept + self.mod
        return {"total": total, "outcome": self.best, "hit": self.hit}

    def tallies(self) -> dict[str, str]:
        return {"The GM's attacks": self.best.title()}

    def blow(self) -> Blow:
        return Blow(self.who, tuple(aim.target for aim in self.aims))

    def tell(self) -> str:
        aims, paid = self.aims, f" for {self.fear} Fear" * bool(self.fear)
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


class AttackSummed(BehindTheScreen, tag="attack-summed"):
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


class Reacted(RollEvent, tag="reacted"):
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


class DamageOwed(Aside, tag="damage-owed"):
    says = ""
    by: str
    owing: Owing

    def apply(self, table: Table) -> Table:
        return replace(table, owed={**without(table.owed, self.by), self.by: self.owing})


class DamageSettled(Aside, tag="damage-settled"):
    """It was dealt to these targets or, with none named, it is over for all."""

    says = ""
    by: str
    targets: tuple[str, ...] = ()

    def apply(self, table: Table) -> Table:
        owing = table.owed[self.by]
        left = tuple(name for name in owing.targets if self.targets and name not in self.targets)
        if not left:
            return replace(table, owed=without(table.owed, self.by))
        return replace(table, owed={**table.owed, self.by: replace(owing, targets=left)})
