"""Rolls of any dice and of saved rolls, which may name a sheet's numbers."""

import re
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import asdict, replace

from ledger import kit
from ledger.games.other.setup import SavedRoll
from ledger.games.other.sheets import Set
from ledger.games.other.state import Anyone, Table
from ledger.kit import Ask, Refusal, Suggest, named_numbers

PLAY = kit.Section("play")
ExtraDice = Annotated[int, Meta(ge=0, le=20)]
WHAT = Ask("A saved roll, or dice such as d20+dex.", "", "ROLL", "roll", names="saved roll")
Expression = named_numbers.Expression


class Roll(kit.Command, tag="roll"):
    """Roll a saved roll, or dice that may name a sheet's numbers: d20+dex, or dexd6 for a pool.

    More can be added to a saved roll, as in sneak+str. Advantage adds a die to the first dice, and
    leaves out the worst.
    """

    usage = PLAY("roll NAME ROLL...", "roll mira d20+dex --vs 14", by=kit.PLAYERS, rolls=True)
    who: Anyone
    what: Annotated[kit.Notation, WHAT]
    vs: Annotated[kit.Modifier | None, Ask("The total to reach.", "-v", title="To reach")] = None
    mod: Annotated[kit.Modifier, Ask("A number to add to the total.", "-m")] = 0
    advantage: Annotated[ExtraDice, Ask("Advantage.", "--adv -a", counted=True)] = 0
    disadvantage: Annotated[ExtraDice, Ask("Disadvantage.", "--dis", counted=True)] = 0
    secret: kit.Hidden = False
    is_foe: bool = False

    def resolve(self, table: Table, matcher: kit.Matcher) -> Self:
        who, text = matcher.match(self).who, self.what.strip()
        head = re.split(r"\s*[-+*]", text)[0]
        # In dex+d20, the first word is a number, even if a saved roll is called Dexterity.
        is_number = kit.names.prefix_matches(head, table.keys(table.kind(who)))
        is_dice = re.search(r"(?i)d(\d|%|f\b)", text if is_number else head)
        if head[:1].isalpha() and not (is_dice or _split(table, who, text)[0].name):
            text = kit.match(head, table.rolls(who), "saved roll") + text[len(head) :]
        saved, more = _split(table, who, text)
        what = saved.name + table.in_full(table.kind(who), more)
        return replace(self, who=who, what=what, is_foe=who in table.foes)

    def public_part(self, table: Table) -> Self | None:
        return None if self.secret else self

    def roller(self, role: str) -> str:
        return "" if self.is_foe else self.who


class Rolled(kit.RollEvent, tag="rolled"):
    rule = "The dice and the sheet's numbers are added up. The table's set-up names the outcome."
    name: str  # "" if it is not a saved roll
    dice: str
    advantage: int = 0
    vs: int | None = None
    outcome: str = ""
    secret: bool = False
    total: int | None = None  # None if these last three are in a `SecretSum`
    working: str = ""
    numbers: dict[str, int] = {}  # the values of those that the dice name

    def is_secret(self, table: Table) -> bool:
        return self.secret

    def aim(self) -> tuple[str, ...]:
        return (self.name or self.dice,)

    def facts(self) -> dict[str, Any]:
        return {"total": self.total, "outcome": self.outcome.lower() or None}

    def tallies(self) -> dict[str, str]:
        return {"Outcomes": self.outcome} if self.outcome else {}

    def explain(self) -> str:
        return " ".join([self.rule, *(f"{name} was {n}." for name, n in self.numbers.items())])

    def tell(self) -> str:
        score = self.score()
        return f"{score.title}: {score.working} {self.outcome and self.outcome + '.'}".strip()

    def score(self) -> kit.Score:
        title = f"{self.who} rolls " + (self.name or self.dice)
        title += f" ({self.dice})" if self.name and "(" not in self.dice else ""
        if net := self.advantage:
            title += " with advantage" if net > 0 else " with disadvantage"
            title += f" ×{abs(net)}" if abs(net) > 1 else ""
        working = self.working or "a secret total"
        working += f" = {self.total}" if self.working not in ("", str(self.total)) else ""
        working += "." if self.vs is None else f" against {self.vs}."
        colour = kit.bands.colour_of(self.outcome)
        return kit.Score(title, self.total, self.outcome, colour, working)


class SecretSum(kit.event_hooks.SecretDetail, tag="secret-sum"):
    """The part of an adversary's roll that would give its numbers away."""

    says = "That is {working} = {total}."
    total: int
    working: str
    numbers: dict[str, int]

    def is_secret(self, table: Table) -> bool:
        return True

    def facts(self) -> dict[str, Any]:
        return {"total": self.total}

    def combined_with(self, public: kit.Event) -> kit.Event | None:
        return replace(public, **asdict(self)) if isinstance(public, Rolled) else None


def with_numbers(table: Table, who: str, dice: str) -> tuple[Expression, dict[str, int]]:
    """Parse dice for one holder. Also return the numbers and the tracks that they name."""
    numbers = {}
    for written in named_numbers.names_in(dice):
        values = table.numbers(who) | {name: each.value for name, each in table.gauges(who).items()}
        if not (name := kit.same_as(written, values)):
            raise Refusal(f"{who} has no {written}.", Suggest(Set, who=who, values={written: ...}))
        numbers[written] = values[name]
    return named_numbers.parse(dice, numbers), numbers


def _split(table: Table, who: str, text: str) -> tuple[SavedRoll, str]:
    """Return the saved roll whose whole name starts some text, or a blank one, and the rest."""
    for name, saved in sorted(table.rolls(who).items(), key=lambda pair: -len(pair[0])):
        if re.match(rf"{re.escape(name)}\s*([-+*]|$)", text, re.IGNORECASE):
            return saved, text[len(name) :]
    return SavedRoll("", ""), text


@kit.decides(Roll)
def roll(turn: kit.Turn[Table], command: Roll) -> kit.Events:
    table, who, vs = turn.table, command.who, command.vs
    table.require_living(who)
    if who in table.characters:
        kit.presence.require_present(table.characters[who])
    saved, more = _split(table, who, command.what)
    if saved.bands and vs is not None:
        raise Refusal(f"{saved.name} has outcomes of its own.", kit.Omit(command, "vs"))
    dice = f"({saved.formula})" if more.lstrip().startswith("*") else saved.formula
    dice += more + (f"{command.mod:+}" if command.mod else "")
    expression, numbers = with_numbers(table, who, dice)
    if not expression.terms:
        raise Refusal(f"{dice} has no dice in it.", "Give dice, as in d20+dex.")
    net = command.advantage - command.disadvantage
    total, working = expression.with_advantage(net).roll(turn.dice)
    outcome = "" if vs is None else "Success" if total >= vs else "Failure"
    outcome = kit.bands.parse(saved.bands).outcome_of(total) if saved.bands else outcome
    rolled = Rolled(who, saved.name, dice, net, vs, outcome, command.secret)
    if who in table.foes and numbers and not command.secret:
        yield from (rolled, SecretSum(total, working, numbers))
    else:
        yield replace(rolled, total=total, working=working, numbers=numbers)
