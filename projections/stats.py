"""Who is luckiest, the outcomes and faces, and whether any die looks unfair."""

from collections import Counter, defaultdict, deque
from typing import Literal

from msgspec.structs import replace

from ledger.campaign import GM, PAGE, Campaign, Progress
from ledger.core.entry import Entry, Step
from ledger.core.refusals import Fault, Refusal
from ledger.core.vocabulary import RollEvent, Value
from ledger.dice.sources import CARD
from ledger.mechanics.imported import NOBODY, RollImported
from ledger.mechanics.turn import Reroll
from projections import fairness
from projections.fairness import Faces
from projections.luck import Luck, LuckRanking

MOST_SECOND_TRIES = 50

Tallies = defaultdict[str, Counter[str]]


class DieStats(Value, omit_defaults=False):
    sides: int
    count: int
    faces: dict[int, int]
    mean: float
    chi_square: float
    p: float
    needed: int  # rolls before a verdict is given
    adjusted_p: float | None = None
    verdict: Literal["too few rolls", "no sign of bias", "looks uneven"] = "too few rolls"
    leans: Literal["high", "low", "neither"] | None = None  # for a die that looks uneven


class Roller(Value, omit_defaults=False):
    rolls: int
    outcomes: dict[str, dict[str, int]]
    dice: dict[str, DieStats]


class SecondTry(Value):
    entry: int
    repeats: int
    who: str


class Stats(Value, omit_defaults=False):
    """`dice` are those in force. `sealed` is every die that the ledger drew, undone ones too."""

    who: str | None
    session: int | None
    rolls: int
    outcomes: dict[str, dict[str, int]]
    dice: dict[str, DieStats]
    characters: dict[str, Roller]
    sealed: dict[str, DieStats]
    origins: dict[str, int]
    second_try_count: int
    second_tries: tuple[SecondTry, ...]
    tests: int
    luck: tuple[Luck, ...]
    ranked: int  # how many have a rank, whether or not they are listed
    table_luck: Luck | None
    rerolls: int


class _Counts:
    def __init__(self, names: tuple[str, ...], renamed: dict[str, str]) -> None:
        self.names, self.renamed = names, renamed
        self.faces: defaultdict[str, Faces] = defaultdict(lambda: defaultdict(Counter))
        self.tallies: defaultdict[str, Tallies] = defaultdict(lambda: defaultdict(Counter))
        self.sealed: Faces = defaultdict(Counter)
        self.rolls: Counter[str] = Counter()
        self.origins: Counter[str] = Counter()
        self.second_tries: deque[SecondTry] = deque(maxlen=MOST_SECOND_TRIES)
        self.second_try_count = self.rerolls = 0
        self.fortunes = LuckRanking()

    def name(self, who: str) -> str | None:
        """The name that someone's rolls are counted under, or None if they are not wanted."""
        return self.now_called(who) if not self.names or (who or GM) in self.names else None

    def now_called(self, who: str) -> str:
        return self.renamed.get(who, who) or GM

    def as_made(self, entry: Entry, is_second_try: bool) -> None:
        command = (entry.revised[0] if entry.revised else entry).full_command
        for die in entry.full_dice:
            if die.origin == "sealed" and die.role != CARD and self.name(command.roller(die.role)):
                self.sealed[die.sides][die.face] += 1
        name = self.name(command.roller(""))
        if name and isinstance(entry.command, Reroll) and entry.command.replaces_dice:
            self.rerolls += 1
        if name and is_second_try:
            self.second_tries.append(SecondTry(entry.n, entry.repeats, name))
            self.second_try_count += 1

    def in_force(self, step: Step) -> None:
        """Everyone's luck is gathered, wanted or not, since a rank is among them all."""
        dice = [die for die in step.full_dice if die.role != CARD]
        for die in dice:
            who = step.full_command.roller(die.role)
            self.fortunes.add(self.now_called(who), die)
            if name := self.name(who):
                self.faces[name][die.sides][die.face] += 1
                self.origins[die.origin] += 1
        for event in step.full_events:
            if not isinstance(event, RollEvent):
                continue
            who = event.who or NOBODY * isinstance(event, RollImported)
            if not any(die.sides > 1 for die in dice):
                self.fortunes.add_without_dice(self.now_called(who))
            if name := self.name(who):
                self.rolls[name] += 1
                for heading, row in event.tallies().items():
                    self.tallies[name][heading][row] += 1


def stats(
    campaign: Campaign,
    who: str | None = None,
    session: int | None = None,
    progress: Progress | None = None,
) -> Stats:
    history = campaign.history()
    characters = history.table().characters
    try:
        names = history.names_of(who) if who else ()
    except Refusal as refusal:
        # The GM's own rolls carry no name, nor do nobody's, so the log knows neither.
        names = tuple(name for name in (GM, NOBODY) if name.upper() == (who or "").strip().upper())
        if isinstance(refusal, Fault) or not names:
            raise
    renamed = {
        old: name
        for name, each in characters.items()
        for old in each.formerly
        if old not in characters
    }
    counts = _Counts(names, renamed)
    for entry in history.entries_of(None if session is None else history.session(session)):
        is_second_try = bool(entry.repeats) and history.is_fresh_chance(entry)
        counts.as_made(history.disclosed(entry), is_second_try)
        # A reroll's dice are counted in the step that it revised.
        if not entry.revised and (step := history.in_force(entry)):
            counts.in_force(history.disclosed(step))
        if progress and not entry.n % PAGE:
            progress(entry.n, history.newest.n)
    return _report(counts, names[0] if names else None, session)


def _report(counts: _Counts, who: str | None, session: int | None) -> Stats:
    pooled = fairness.pooled(counts.faces.values())
    outcomes: Tallies = defaultdict(Counter)
    for tallies in counts.tallies.values():
        for heading, rows in tallies.items():
            outcomes[heading].update(rows)
    people = [name for name, _ in (counts.rolls + Counter(counts.faces.keys())).most_common()]
    groups = [_dice(pooled), _dice(counts.sealed), *(_dice(counts.faces[name]) for name in people)]
    tests = _judge(groups)
    rollers = {
        name: Roller(counts.rolls[name], _plain(counts.tallies[name]), dice)
        for name, dice in zip(people, groups[2:], strict=True)
    }
    luck = counts.fortunes.ranked()
    return Stats(
        who,
        session,
        counts.rolls.total(),
        _plain(outcomes),
        groups[0],
        rollers,
        groups[1],
        dict(counts.origins),
        counts.second_try_count,
        tuple(counts.second_tries),
        tests,
        tuple(each for each in luck if who in (None, each.who)),
        sum(each.rank is not None for each in luck),
        counts.fortunes.of_table(),
        counts.rerolls,
    )


def _plain(tallies: Tallies) -> dict[str, dict[str, int]]:
    return {heading: dict(rows.most_common()) for heading, rows in tallies.items()}


def _dice(by_size: Faces) -> dict[str, DieStats]:
    found = {}
    for sides, seen in sorted(by_size.items()):
        count, statistic = seen.total(), fairness.chi_square(seen, sides)
        faces = {face: seen[face] for face in range(1, sides + 1)}
        mean = sum(face * times for face, times in seen.items()) / count
        needed = fairness.EXPECTED_PER_FACE * sides
        found[f"d{sides}"] = DieStats(
            sides, count, faces, mean, statistic, fairness.p_value(statistic, sides), needed
        )
    return found


def _judge(groups: list[dict[str, DieStats]]) -> int:
    """Give a verdict on each die with enough rolls. The same rolls listed twice are one test."""
    testable = [
        (g, key, die)
        for g in groups
        for key, die in g.items()
        if die.count >= die.needed and die.sides > 1
    ]
    p_values = {tuple(die.faces.values()): die.p for _, _, die in testable}
    adjusted = dict(zip(p_values, fairness.holm(list(p_values.values())), strict=True))
    for group, key, die in testable:
        p = adjusted[tuple(die.faces.values())]
        group[key] = (
            replace(die, adjusted_p=p, verdict="looks uneven", leans=_lean(die))
            if p < fairness.ALPHA
            else replace(die, adjusted_p=p, verdict="no sign of bias")
        )
    return len(p_values)


def _lean(die: DieStats) -> Literal["high", "low", "neither"]:
    standing = fairness.percentile({die.sides: Counter(die.faces)})
    if standing.p >= fairness.ALPHA:
        return "neither"
    return "high" if standing.score > 0 else "low"
