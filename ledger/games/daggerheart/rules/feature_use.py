"""Carries out one way of a feature, a step at a time.

Each step calls the rule that a typed command would, and gives that rule's events. The steps that
roll are in feature_rolls.py, those that last are in feature_effects.py, and the others are in
feature_changes.py.
"""

from collections.abc import Callable, Generator, Sequence
from itertools import groupby

from ledger.games.daggerheart import holdings, prices
from ledger.games.daggerheart.commands import Attack, Use
from ledger.games.daggerheart.events.adversaries import StatBlockUsed
from ledger.games.daggerheart.events.features import AmountRolled
from ledger.games.daggerheart.holdings import Held
from ledger.games.daggerheart.moments import Answer, name_of
from ledger.games.daggerheart.rules import costs, feature_changes, feature_effects, feature_rolls
from ledger.games.daggerheart.rules.guards import require_numbers
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.state import HitDamage, SecretDamage, Table
from ledger.games.daggerheart.steps import ALL, ANY, FeatureStep, HeldStep, Way, is_dice, worked_out
from ledger.kit import Event, Events, Turn, notation

# verb -> the function that does such a step
STEP_RULES: dict[str, Callable[["FeatureUse", FeatureStep], Events]] = {
    "roll": feature_rolls.roll,
    "react": feature_rolls.react,
    "damage": feature_rolls.damage,
    "mark": feature_changes.mark,
    "clear": feature_changes.clear,
    "gain": feature_changes.gain,
    "lose": feature_changes.lose,
    "hold": feature_changes.hold,
    "spotlight": feature_changes.spotlight,
    "summon": feature_changes.summon,
    "countdown": feature_changes.countdown,
    "chance": feature_rolls.chance,
    "end": feature_effects.end,
    "form": feature_effects.form,
}


class FeatureUse:
    """One use of one way, with all that its earlier steps have settled."""

    def __init__(
        self,
        turn: Turn[Table],
        who: str,
        held: Held,
        way: Way,
        *,
        paid: int = 0,
        command: Use | Attack | None = None,
    ) -> None:
        self.turn = turn
        self.who = who
        self.held = held
        self.way = prices.as_priced(turn.table, who, held.name, way)
        self.name = name_of(held, way)
        self.paid = paid  # the amount that the user chose to pay
        self.command = command  # its options are those of any roll. None for an offer inside one
        self.targets: tuple[str, ...] = ()
        self.named: tuple[str, ...] = ()  # the targets that someone typed
        self.recipient = who  # who gets what is meant for the user
        self.users = 1
        self.situation: Situation | None = None  # what it answers, if it is an offer
        self.subject = ""  # whose moment that is
        self.is_paid_for = False  # its opening costs were paid by an earlier entry
        self.later_steps: list[FeatureStep] = []
        # What its rolls have settled.
        self.roll: Situation | None = None
        self.succeeded = True
        self.results: dict[str, str] = {}  # target -> "success", "failure" or "critical"
        self.usual_on = ""  # the result that a step is for unless it says otherwise
        self.takes_half: tuple[str, ...] = ()
        self.rolled_amount = 0
        self.summoned: list[str] = []
        # What it leaves for the end, or for the rule that called it.
        self.for_now: list[HeldStep] = []
        self.damages: list[tuple[HitDamage, SecretDamage | None]] = []

    @property
    def table(self) -> Table:
        return self.turn.table

    def aim(self, targets: Sequence[str]) -> None:
        self.targets = self.named = tuple(targets)

    def answer(self, answer: Answer, named: Sequence[str] = ()) -> None:
        self.situation = answer.situation
        self.subject = answer.subject
        self.named = tuple(named)
        self.targets = self.named or answer.implied_targets

    def run(self) -> Events:
        situation = self.situation
        if situation and situation.is_damage and situation.targets[0] in self.table.foes:
            # How badly it was hurt is secret, so a players' copy cannot decide this use.
            require_numbers(self.table, situation.targets[0])
            if self.command:
                yield StatBlockUsed(situation.targets[0], ())
        steps = list(self.way.steps)
        if self.is_paid_for:
            steps = steps[len(self.opening_payments) :]
        elif not self.way.on_success:
            yield from costs.spend_limit(self.table, self.who, self.held, self.way)
        yield from self.do(steps)
        if self.way.on_success and self.succeeded:
            yield from costs.spend_limit(self.table, self.who, self.held, self.way)

    @property
    def opening_payments(self) -> list[FeatureStep]:
        steps = self.way.steps
        return list(steps[: next((n for n, step in enumerate(steps) if not step.pay), len(steps))])

    def do(self, steps: Sequence[FeatureStep]) -> Events:
        """Do some steps in order, and then leave any damage waiting."""
        self.later_steps = list(steps)
        while self.later_steps:
            step = self.later_steps[0]
            if self._lasts(step):
                # The parts of one effect, such as a condition and its bonus, are added as one.
                _, parts = next(groupby(self.later_steps, self._effect_key))
                effect = list(parts)
                del self.later_steps[: len(effect)]
                yield from feature_effects.add_effect(self, effect)
                continue
            del self.later_steps[0]
            if step.pay:
                yield from self.pay(step)
            elif step.is_for_now:
                self._keep_for_now(step)
            else:
                yield from STEP_RULES[step.verb](self, step)
        yield from feature_rolls.finish(self)

    def _lasts(self, step: FeatureStep) -> bool:
        """Return whether a step leaves an effect. A bonus for a roll that is still to come does."""
        if step.condition or not step.is_for_now:
            return bool(step.condition or step.bonus or step.lessen)
        comes_first = self.way.when in ("use", "before-roll") or self.way.has_a_roll
        return bool(step.bonus) and comes_first and self.roll is None and not self.damages

    def _effect_key(self, step: FeatureStep) -> tuple[object, ...]:
        return self._lasts(step), step.recipients, step.on

    def pay(self, step: FeatureStep) -> Events:
        if self.applies(step):
            amount = self.paid if step.amount == ANY else worked_out(step.amount, self.value_of())
            yield from costs.pay(self.turn, self.who, self.held.name, step.pay, max(0, amount))

    def _keep_for_now(self, step: FeatureStep) -> None:
        if self.applies(step):
            is_all = step.amount == ALL
            self.for_now.append(HeldStep(self.name, step if is_all else self.worked_out(step)))

    def worked_out(self, step: FeatureStep) -> FeatureStep:
        return holdings.with_amount(step, self.value_of(step))

    def value_of(self, step: FeatureStep | None = None) -> Callable[[str], int]:
        return holdings.values_of(
            self.table,
            self.who,
            paid=self.paid,
            users=self.users,
            rolled=self.rolled_amount,
            targets=len(self.targets_for(step)) if step else 0,
            **self.situation.amounts if self.situation else {},
        )

    def amount(self, step: FeatureStep) -> Generator[Event, None, int]:
        """Return a step's amount, and roll it if it is dice."""
        amount = self.worked_out(step).amount
        if not is_dice(amount):
            return max(0, int(str(amount)))
        total, working = notation.parse(str(amount)).roll(self.turn.dice, self.role("amount"))
        self.rolled_amount = max(0, total)
        yield AmountRolled(str(amount), working, self.rolled_amount)
        return self.rolled_amount

    def role(self, what: str) -> str:
        """Return the role of a die. It never names the feature, which may be secret."""
        return f"{self.who}'s {what}" if self.who in self.table.characters else what

    def applies(self, step: FeatureStep) -> bool:
        """Return whether a step is due, by the results so far and by its own `if`."""
        situation = self.roll or self.situation or Situation(self.who, (), self.targets)
        return self.is_due(step) and holdings.needs_hold(
            self.table, self.who, step.needs, situation
        )

    def is_due(self, step: FeatureStep) -> bool:
        on = step.on or self.usual_on
        if on in ("", "either"):
            return True
        return bool(self.targets_for(step)) if self.results else self.succeeded == (on == "success")

    def targets_for(self, step: FeatureStep) -> list[str]:
        """Return the targets whose result a step is for. A critical reaction spares its roller."""
        on = step.on or self.usual_on
        if not self.results:
            is_due = on in ("", "either") or self.succeeded == (on == "success")
            return list(self.targets) if is_due else []
        wanted = ("success", "failure") if on == "either" else (on,)
        return [name for name, result in self.results.items() if result in wanted]

    def recipients(self, step: FeatureStep) -> list[str]:
        """Return whom a step is done to, whatever its `if`. Named targets narrow a whole side."""
        table = self.table
        if step.spotlight and self.summoned and not self.named:
            return list(self.summoned)
        if step.recipients == "targets":
            return self.targets_for(step)
        if not self.is_due(step):
            return []
        party = [character.name for character in table.party if character.state != "dying"]
        own_side = party if self.who in table.characters else table.undefeated_foes
        match step.recipients:
            case "party":
                with_user = (self.who, *self.named) if self.who in party else self.named
                return list(dict.fromkeys(with_user)) if self.named else party
            case "allies":
                return [name for name in self.named or own_side if name != self.who]
            case "enemies":
                return list(table.foes) if self.who in table.characters else party
            case "attacker":
                return [self.situation.who] if self.situation and self.situation.who else []
            case "companion":
                return list(table.companions_of(self.recipient))
        return [self.recipient]

    def affected(self, step: FeatureStep) -> list[str]:
        """Return whom a step is done to, if its `if` holds."""
        if not self.applies(step):
            return []
        condition = step.needs.target
        return [
            name
            for name in self.recipients(step)
            if name not in self.targets
            or not condition
            or holdings.is_under(self.table, name, condition)
        ]
