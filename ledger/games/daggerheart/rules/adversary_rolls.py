"""The GM's d20: an attack against each target's Evasion, and an adversary's reaction roll."""

from collections.abc import Generator, Sequence

from ledger.games.daggerheart import holdings
from ledger.games.daggerheart.commands import Attack, Use
from ledger.games.daggerheart.events import attacks as events
from ledger.games.daggerheart.events.features import AmountRolled
from ledger.games.daggerheart.events.rolls import DiceRerolled, describe_conditions
from ledger.games.daggerheart.rules import advantage, answers
from ledger.games.daggerheart.rules.duality import term_for
from ledger.games.daggerheart.rules.guards import require_evasion, require_numbers
from ledger.games.daggerheart.rules.resources import spend_fear
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.steps import HeldStep, is_dice
from ledger.kit import Event, Refusal, Turn, notation, require_distinct

Terms = list[tuple[str, int]]


def attack(
    turn: Turn[Table],
    command: Attack | Use,
    attacker: str,
    targets: Sequence[str],
    *,
    by_feature: bool = False,
) -> Generator[Event, None, events.GMAttacked]:
    """Roll one d20 for all targets, or two if there is advantage or disadvantage against any."""
    roll = _AttackRoll(turn, command, attacker, targets, by_feature=by_feature)
    if command.use:
        answers.require_payable(turn, command.use)
        yield from answers.take(turn, command.use, "before-roll", [roll.situation], strict=True)
    if roll.fear:
        yield spend_fear(turn, roll.fear)
    experiences = yield from pay_for_experiences(turn, attacker, command.experiences)
    roll.roll(experiences)
    for taken in command.use:
        situations = [roll.event().situation.against(name) for name in targets]
        for use in (yield from answers.take(turn, [taken], "attacked", situations)):
            for held in use.for_now:
                yield from roll.change(held, use.subject, use.who)
    attacked = roll.event()
    yield attacked
    if attacked.from_block:
        totals = tuple(dict.fromkeys(result.kept + roll.bonus for result in attacked.results))
        yield events.AttackBonusAdded(
            attacker, tuple(term for term in roll.secret_terms if term[1]), totals
        )
    return attacked


class _AttackRoll:
    """The GM's attack while its targets can still change it."""

    def __init__(
        self,
        turn: Turn[Table],
        command: Attack | Use,
        attacker: str,
        targets: Sequence[str],
        *,
        by_feature: bool,
    ) -> None:
        table = turn.table
        self._turn = turn
        self._command = command
        self._attacker = attacker
        self._by_feature = by_feature
        self.fear = command.fear if isinstance(command, Attack) else 0
        self._from_block = command.from_block if isinstance(command, Attack) else True
        self._numbers = require_numbers(table, attacker) if self._from_block else None
        given = command.evasion if isinstance(command, Attack) else command.difficulty
        if not targets or any(name in table.gm_side for name in targets):
            raise Refusal(
                "the GM's attack is against characters or companions.", "Name some of them."
            )
        self._evasions = {
            name: require_evasion(table, name) if given is None else given for name in targets
        }
        self.situation = Situation(
            attacker, ("attack",) if by_feature else ("attack", "standard"), tuple(targets)
        )
        self._conditions = advantage.target_conditions(table, command, targets, is_attack=True)
        self._edges: dict[str, int] = {}
        self._faces: tuple[int, ...] = ()
        self._avoided: set[str] = set()
        self._moved: dict[str, str] = {}
        self.secret_terms: Terms = []

    @property
    def bonus(self) -> int:
        return self._command.mod + sum(amount for _, amount in self.secret_terms)

    def roll(self, experiences: Terms) -> None:
        turn, attacker = self._turn, self._attacker
        command = self._command
        if self._numbers:
            command, _ = advantage.with_own_edges(turn.table, command, self.situation)
        self._edges = {
            name: advantage.edge_against(name, command, self._conditions) for name in self._evasions
        }
        dice_count = 2 if any(self._edges.values()) else 1
        self._faces = turn.pool("attack", 20, dice_count, describe_conditions(self._conditions))
        if numbers := require_numbers(turn.table, attacker) if self._numbers else None:
            # A stat block's modifier may itself be dice, such as +2d4.
            modifier = notation.parse(numbers.tactics.attack or "0").roll(
                turn.dice, "attack modifier"
            )
            bonuses = holdings.steps_that_count(
                turn.table, attacker, self.situation, ("attack", "rolls")
            )
            self.secret_terms = [
                ("", modifier.total),
                *((effect, boon.bonuses.attack) for effect, boon in numbers.boons.items()),
                *(term_for(turn, held, "attack ") for held in bonuses),
                *experiences,
            ]

    def change(self, held: HeldStep, target: str, holder: str) -> Generator[Event, None, None]:
        """Apply one step of an offer that is taken for a target."""
        step, dice = held.step, self._turn.dice
        if step.retarget:
            self._moved[target] = holder
        elif step.lessen:
            self._avoided.add(target)
        elif step.reroll:
            old = self._faces
            self._faces = tuple(dice.roll("new attack", 20) for _ in old)
            yield DiceRerolled(
                tuple(("d20", *faces) for faces in zip(old, self._faces, strict=True))
            )
        elif step.bonus == "disadvantage-against":
            self._edges[target] = max(advantage.DISADVANTAGE, self._edges[target] - 1)
            if len(self._faces) == 1:
                self._faces += (dice.roll("attack", 20),)
        else:
            total, working = notation.parse(str(step.amount)).roll(dice, f"{holder}'s bonus")
            self._evasions[target] += total
            if is_dice(step.amount):
                yield AmountRolled(str(step.amount), working, total)

    def event(self) -> events.GMAttacked:
        first, *others = map(self._result, self._evasions)
        has_steps = self._numbers is not None and bool(self._numbers.tactics.mechanics)
        return events.GMAttacked(
            who=self._attacker,
            target=first.target,
            faces=self._faces,
            kept=first.kept,
            mod=self._command.mod,
            evasion=first.evasion,
            outcome=first.outcome,
            also=tuple(others),
            from_block=self._from_block,
            fear=self.fear,
            # The first release had no stat blocks and stored no conditions. So that its entries
            # still verify, an attack without a stat block stores none, and a reminder names them.
            because=self._conditions if self._from_block else (),
            by_feature=self._by_feature,
            advantage=has_steps and advantage.ADVANTAGE in self._edges.values(),
            moved=tuple(self._moved.items()),
        )

    def _result(self, target: str) -> events.TargetResult:
        kept = _kept_d20(self._faces, self._edges[target])
        evasion = self._evasions[target]
        outcome = "critical" if kept == 20 else "hit" if kept + self.bonus >= evasion else "miss"
        return events.TargetResult(
            target, kept, evasion, "miss" if target in self._avoided else outcome
        )


def _kept_d20(faces: tuple[int, ...], edge: int) -> int:
    """Return the higher face for advantage, the lower for disadvantage, and otherwise the first."""
    if edge > 0:
        return max(faces)
    if edge < 0:
        return min(faces)
    return faces[0]


def pay_for_experiences(
    turn: Turn[Table], who: str, names: Sequence[str]
) -> Generator[Event, None, Terms]:
    """Spend 1 Fear for each of an adversary's Experiences, and return their bonuses."""
    if not names:
        return []
    require_distinct(names)
    experiences = require_numbers(turn.table, who).tactics.experiences
    yield spend_fear(turn, len(names))
    return [(name, experiences[name]) for name in names]


def reaction(
    turn: Turn[Table], who: str, difficulty: int, edge: int = 0, bonus: int = 0
) -> events.FoeReacted:
    """Roll an adversary's d20 against a difficulty. A natural 20 always succeeds."""
    faces = turn.pool("reaction", 20, 2 if edge else 1)
    kept = _kept_d20(faces, edge)
    outcome = "success" if kept == 20 or kept + bonus >= difficulty else "failure"
    return events.FoeReacted(who, faces, kept + bonus, difficulty, outcome)
