"""The GM's attack and reaction rolls, and the life of a hit that waits for its damage.

A character's attack is a `Rolled`, in rolls.py.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.events.adversaries import SecretEvent
from ledger.games.daggerheart.events.rolls import Conditions, describe_conditions
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.state import (
    HitDamage,
    SecretDamage,
    StoredHit,
    Table,
    without_targets,
)
from ledger.kit import (
    Aside,
    Blow,
    Colour,
    Event,
    RollEvent,
    Score,
    Value,
    Voice,
    event_hooks,
    listed,
    signed,
    whose,
)

# The outcomes of the GM's attack, from the best to the worst.
OUTCOMES = {"critical": "A critical hit!", "hit": "A hit.", "miss": "A miss."}
# An attacker's own bonuses, each after its source, or None if they are secret.
Bonuses = Sequence[tuple[str, int]] | None


class TargetResult(Value):
    """How the GM's attack went against one target."""

    target: str
    kept: int  # the face of the d20 that counts against this target
    evasion: int
    outcome: str


class GMAttacked(RollEvent, tag="attacked"):
    """The public part of the GM's attack. An adversary's own bonus is in `AttackBonusAdded`.

    `target`, `kept`, `evasion` and `outcome` are for the first target, and `also` has the others.
    """

    rule = (
        "The GM's d20 and bonus hit at or above Evasion, and a natural 20 always hits. Advantage,"
        " as against someone Vulnerable, keeps the better of two, and disadvantage the worse."
    )
    target: str
    faces: tuple[int, ...]
    kept: int
    mod: int  # the modifier that the GM typed
    evasion: int
    outcome: str
    also: tuple[TargetResult, ...] = ()
    from_block: bool = False  # a secret bonus from the attacker's stat block was added too
    fear: int = 0  # spent on the attack
    because: Conditions = ()
    by_feature: bool = False  # it is not the adversary's standard attack
    advantage: bool = False  # stored only for an adversary whose features have steps
    moved: tuple[tuple[str, str], ...] = ()  # a target who was hit, and who takes the hit for them

    def apply(self, table: Table) -> Table:
        """Note the attack for offers. Characters can still answer the damage of earlier ones."""
        table = table.keeping(lambda each: each.is_damage and each.targets[0] not in table.foes)
        table = table.after_a_gm_move()
        table = replace(table, situations=(*table.situations, self.situation))
        return table.with_spotlight_on(self.who)

    @property
    def situation(self) -> Situation:
        kinds = ["attack"] if self.by_feature else ["attack", "standard"]
        if self.advantage:
            kinds.append("advantage")
        outcome = {"critical": ("success", "critical"), "hit": ("success",), "miss": ("failure",)}
        return Situation(
            self.who,
            tuple(kinds),
            targets=tuple(dict.fromkeys((*self.targets, *self.hit))),
            outcome=outcome[self.best_outcome],
            hit=self.hit,
        )

    @property
    def results(self) -> tuple[TargetResult, ...]:
        return TargetResult(self.target, self.kept, self.evasion, self.outcome), *self.also

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(result.target for result in self.results)

    @property
    def hit(self) -> tuple[str, ...]:
        return self._who_takes("hit", "critical")

    @property
    def critical(self) -> tuple[str, ...]:
        return self._who_takes("critical")

    def _who_takes(self, *outcomes: str) -> tuple[str, ...]:
        targets = (result.target for result in self.results if result.outcome in outcomes)
        return tuple(dict(self.moved).get(target, target) for target in targets)

    @property
    def best_outcome(self) -> str:
        return min((result.outcome for result in self.results), key=list(OUTCOMES).index)

    def facts(self) -> dict[str, Any]:
        total = None if self.from_block else self.kept + self.mod
        return {"total": total, "outcome": self.best_outcome, "hit": self.hit}

    def aim(self) -> tuple[str, ...]:
        return "", ",".join(sorted(self.targets))

    def tallies(self) -> dict[str, str]:
        return {"The GM's attacks": self.best_outcome.title()}

    def blow(self) -> Blow:
        return Blow(self.who, self.targets)

    def tell(self) -> str:
        return self.tell_with_bonuses(None if self.from_block else ())

    def score(self) -> Score:
        return self.score_with_bonuses(None if self.from_block else ())

    def tell_with_bonuses(self, bonuses: Bonuses) -> str:
        sentences = f"{self._deed()}: {self._sum(bonuses)}.", self._describe_outcome()
        return " ".join((*sentences, *self._remarks()))

    def score_with_bonuses(self, bonuses: Bonuses) -> Score:
        known = self.kept + self.mod + sum(amount for _, amount in bonuses or ())
        # Without the secret bonus, a figure would not match the outcome.
        total = None if bonuses is None else known
        working = " ".join((f"{self._sum(bonuses)}.", *self._remarks()))
        outcome = self._describe_outcome().removesuffix(".")
        return Score(self._deed(), total, outcome, "red" if self.hit else "green", working)

    def _deed(self) -> str:
        cost = f" for {self.fear} Fear" if self.fear else ""
        return f"{self.who or 'The GM'} attacks {listed(self.targets)}{cost}"

    def _sum(self, bonuses: Bonuses) -> str:
        if all(result.kept == self.kept for result in self.results):
            dice = str(self.kept)
            if len(self.faces) > 1:
                dice += f" (of {listed(self.faces)})"
            sums = dice + self._describe_additions(self.kept, bonuses)
        else:
            sums = listed(
                f"{result.kept}{self._describe_additions(result.kept, bonuses)} at {result.target}"
                for result in self.results
            )
        return f"{sums} against Evasion {listed(result.evasion for result in self.results)}"

    def _remarks(self) -> Iterator[str]:
        if self.because:
            yield f"{describe_conditions(self.because)}."
        for target, protector in self.moved:
            yield f"{protector} takes the hit for {target}."

    def _describe_additions(self, face: int, bonuses: Bonuses) -> str:
        """Return what follows a d20's face in the sum, such as " + 1 + 2 Rage = 18"."""
        text = signed(self.mod)
        if bonuses is None:
            return f"{text} + its bonus"
        total = face + self.mod
        for source, amount in bonuses:
            text += f"{signed(amount)} {source}".rstrip()
            total += amount
        return f"{text} = {total}" if text else ""

    def _describe_outcome(self) -> str:
        if not (self.also and self.hit):
            return OUTCOMES[self.best_outcome]
        hits = "It hits them all." if self.hit == self.targets else f"It hits {listed(self.hit)}."
        return f"{OUTCOMES['critical']} {hits}" if self.best_outcome == "critical" else hits


class AttackBonusAdded(SecretEvent, event_hooks.SecretDetail, tag="attack-summed"):
    """The secret part of an adversary's attack: its own bonuses, and the total that they make."""

    who: str
    terms: tuple[tuple[str, int], ...]  # each bonus after its source, which is "" for its own
    totals: tuple[int, ...]  # more than one, if the d20 that counts differs by target

    def voice(self) -> Voice:
        return Voice.ASIDE

    def facts(self) -> dict[str, Any]:
        return {"total": self.totals[0]}

    def combined_with(self, public: Event) -> Event | None:
        if isinstance(public, GMAttacked):
            sentence = public.tell_with_bonuses(self.terms)
            return event_hooks.Retelling(sentence, public.score_with_bonuses(self.terms))
        return None

    def tell(self) -> str:
        bonuses = listed(
            f"{amount:+} for {source}" if source else f"{amount:+}" for source, amount in self.terms
        )
        bonus = f"a bonus of {bonuses}" if bonuses else "no bonus"
        return f"{whose(self.who)} attack comes to {listed(self.totals)}, with {bonus}."


class FoeReacted(RollEvent, tag="reacted"):
    rule = "An adversary reacts with a d20, at or above the difficulty. A natural 20 succeeds."
    faces: tuple[int, ...]
    total: int
    difficulty: int
    outcome: str

    def facts(self) -> dict[str, Any]:
        return {"total": self.total, "outcome": self.outcome}

    def tell(self) -> str:
        return f"{self.who} reacts: {self._sum()}. {self.outcome.title()}."

    def score(self) -> Score:
        # The colours take the party's side.
        colour: Colour = "green" if self.outcome == "failure" else "red"
        return Score(f"{self.who} reacts", self.total, self.outcome.title(), colour, self._sum())

    def _sum(self) -> str:
        faces = "" if self.faces == (self.total,) else f" (from {listed(self.faces)})"
        return f"{self.total}{faces} against {self.difficulty}"


class HitLanded(Aside, tag="damage-owed"):
    """Starts a hit waiting for its damage."""

    says = ""
    by: str
    owing: HitDamage
    adds: bool = False  # the attacker's earlier hits go on waiting; otherwise this replaces them

    def apply(self, table: Table) -> Table:
        last_order = max((hit.order for hits in table.owed.values() for hit in hits), default=0)
        earlier_hits = table.owed.get(self.by, ()) if self.adds else ()
        hit = StoredHit(last_order + 1, self.owing, attack=self._attack(table))
        return table.with_hits(self.by, (*earlier_hits, hit))

    def _attack(self, table: Table) -> Situation | None:
        if not self.owing.from_attack:
            return None
        for situation in reversed(table.situations):
            if situation.is_attack and situation.who == self.by and not situation.entry:
                return replace(situation, types=self.owing.types)
        return attack_without_a_roll(self.by, self.owing)


def attack_without_a_roll(who: str, damage: HitDamage) -> Situation:
    """Return the attack behind a hit with no roll in its own entry, as in a Tag Team."""
    outcome = ("success", "critical") if damage.critical else ("success",)
    weapon = damage.terms[0][0] if damage.terms else ""
    return Situation(
        who, ("attack",), damage.targets, damage.types, outcome, damage.targets, weapon=weapon
    )


class HitChanged(Aside, tag="hit-changed"):
    """Replaces the damage of a character's waiting hit, after an offer has added to it."""

    says = ""

    by: str
    order: int  # as in `StoredHit`
    owing: HitDamage

    def apply(self, table: Table) -> Table:
        return table.with_hit(self.by, self.order, owing=self.owing)


class HitDetailed(SecretEvent, tag="hit-detailed"):
    """Says in secret what an adversary's features make of the damage of its waiting hit."""

    says = ""

    by: str
    order: int  # as in `StoredHit`
    secret: SecretDamage

    def apply(self, table: Table) -> Table:
        return table.with_hit(self.by, self.order, secret=self.secret)

    def voice(self) -> Voice:
        return Voice.ASIDE


class HitEnded(Aside):
    """Stops a hit from waiting for its damage, on some or all of its targets."""

    by: str
    targets: tuple[str, ...] = ()  # empty for all of them
    place: int = 0  # among the attacker's waiting hits: 1 is the oldest, and 0 is the latest

    def apply(self, table: Table) -> Table:
        hits = list(table.owed[self.by])
        index = self.place - 1
        hits[index] = self.remainder_of(hits[index])
        return table.with_hits(self.by, hits)

    def remainder_of(self, hit: StoredHit) -> StoredHit:
        """Return the hit as it goes on waiting, with only the targets that it has left."""
        return without_targets(hit, self.targets or hit.owing.targets)


class HitSettled(HitEnded, tag="damage-settled"):
    """Ends a hit whose damage has been dealt."""

    says = ""
    left: HitDamage | None = None  # the same roll, for any targets who have yet to take it

    def remainder_of(self, hit: StoredHit) -> StoredHit:
        return replace(hit, owing=self.left) if self.left else super().remainder_of(hit)


class HitLapsed(HitEnded, tag="damage-lapsed"):
    """Ends a hit that can no longer deal its damage."""

    rule = (
        "A hit waits for its damage until its target falls, an adversary or a companion in it is "
        "removed, a rest begins or the session ends."
    )

    def tell(self) -> str:
        return f"{whose(self.by)} hit on {listed(self.targets)} lapses, and deals no damage."


class HitDropped(HitEnded, tag="damage-dropped"):
    """Ends a hit because the GM says so."""

    def apply(self, table: Table) -> Table:
        return super().apply(table.moved_on())

    def voice(self) -> Voice:
        return Voice.PLAIN

    def tell(self) -> str:
        return f"{whose(self.by)} hit on {listed(self.targets)} is dropped, and deals no damage."


class ExperienceUsed(SecretEvent, tag="experience-used"):
    """Names the Experiences that an adversary added to a reaction roll."""

    who: str
    terms: tuple[tuple[str, int], ...]

    def voice(self) -> Voice:
        return Voice.ASIDE

    def tell(self) -> str:
        return f"{self.who} adds {listed(f'{bonus:+} for {name}' for name, bonus in self.terms)}."
