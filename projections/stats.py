"""Counts the rolls of a campaign or a session: their outcomes, their faces, and who rolled them.

The log is read once. The dice of the story as it now stands are counted under whoever rolled them.
The sealed dice, which the ledger rolled itself, are also counted separately, undone ones included,
so that taking back a bad roll cannot bias that count.

Each size of die is then tested for uniformity: for the whole group (the "table"), for the sealed
dice, and for each person. `projections.fairness` explains the tests, and `projections.luck` ranks
the people.
"""

from collections import Counter, defaultdict, deque
from typing import Literal

from msgspec.structs import replace

from ledger.campaign import GM, PAGE, Campaign, History, Progress
from ledger.core.entry import Entry, Step
from ledger.core.refusals import Fault, Refusal
from ledger.core.vocabulary import RollEvent, Value
from ledger.dice.sources import CARD
from ledger.mechanics.imported import NOBODY, RollImported
from ledger.mechanics.turn import Reroll
from projections import fairness
from projections.fairness import Faces
from projections.luck import Luck, LuckRanking

# Every second try is counted, but only this many of the latest are listed.
MOST_SECOND_TRIES = 50

# heading -> outcome -> number of rolls
Tallies = defaultdict[str, Counter[str]]
Lean = Literal["high", "low", "neither"]


class DieStats(Value, omit_defaults=False):
    """The rolls of one size of die, and whether they look fair."""

    sides: int
    count: int
    faces: dict[int, int]  # face -> how many times it came up
    mean: float
    chi_square: float
    p: float  # the chance that a fair die would be at least this uneven
    needed: int  # how many rolls it takes to give a verdict
    adjusted_p: float | None = None  # `p`, raised to allow for the number of dice tested
    verdict: Literal["too few rolls", "no sign of bias", "looks uneven"] = "too few rolls"
    leans: Lean | None = None  # only for a die that looks uneven


# die name, such as "d12" -> its statistics
DiceStats = dict[str, DieStats]


class Roller(Value, omit_defaults=False):
    """One person's rolls."""

    rolls: int
    outcomes: dict[str, dict[str, int]]
    dice: DiceStats


class SecondTry(Value):
    """A roll that was made in place of one that was taken back."""

    entry: int
    repeats: int  # the roll that was taken back
    who: str


class Stats(Value, omit_defaults=False):
    """Everything that `stats` shows."""

    who: str | None  # the person who was asked about, or None for everyone
    session: int | None
    rolls: int
    outcomes: dict[str, dict[str, int]]
    dice: DiceStats  # the dice of the story as it now stands
    characters: dict[str, Roller]
    sealed: DiceStats  # every die that the ledger drew, including those that were undone
    origins: dict[str, int]  # "typed", "sealed", "imported" or "carried" (merged) -> number of dice
    second_try_count: int
    second_tries: tuple[SecondTry, ...]
    tests: int  # how many different tests of evenness were made
    luck: tuple[Luck, ...]
    ranked: int  # how many people have a rank, whether or not `luck` lists them
    table_luck: Luck | None
    rerolls: int


def stats(
    campaign: Campaign,
    who: str | None = None,
    session: int | None = None,
    progress: Progress | None = None,
) -> Stats:
    """Return the statistics of everyone or of one person, in the campaign or in one session."""
    history = campaign.history()
    wanted_names = _names_of(history, who) if who else ()
    counts = _Counts(wanted_names, _new_names(history))
    for entry in history.entries_of(None if session is None else history.session(session)):
        is_second_try = bool(entry.repeats) and history.is_fresh_chance(entry)
        counts.add_entry_as_made(history.disclosed(entry), is_second_try)
        # The dice of a reroll are counted in the step that it changed, and not here as well.
        step = None if entry.revised else history.in_force(entry)
        if step:
            counts.add_step_in_force(history.disclosed(step))
        if progress and entry.n % PAGE == 0:
            progress(entry.n, history.newest.n)
    return _summarise(counts, wanted_names[0] if wanted_names else None, session)


def _names_of(history: History, typed: str) -> tuple[str, ...]:
    """Return the full name of the person who is asked about, and then any former names."""
    try:
        return history.names_of(typed)
    except Fault:
        raise
    except Refusal:
        # The GM's rolls, and imported rolls with no roller, are stored without a name. They are
        # listed under `GM` and `NOBODY`, which `history.names_of` therefore cannot find.
        for name in (GM, NOBODY):
            if name.upper() == typed.strip().upper():
                return (name,)
        raise


def _new_names(history: History) -> dict[str, str]:
    """Map each former name of a character to their present name, unless someone else has it now."""
    characters = history.table().characters
    return {
        former_name: name
        for name, character in characters.items()
        for former_name in character.formerly
        if former_name not in characters
    }


def _no_tallies() -> Tallies:
    return defaultdict(Counter)


class _Counts:
    """The running totals while the log is read. People are counted under their present names."""

    def __init__(self, wanted_names: tuple[str, ...], new_names: dict[str, str]) -> None:
        self._wanted_names = wanted_names  # empty if everyone is wanted
        self._new_names = new_names
        self.faces: defaultdict[str, Faces] = defaultdict(fairness.no_faces)
        self.tallies: defaultdict[str, Tallies] = defaultdict(_no_tallies)
        self.rolls: Counter[str] = Counter()
        self.sealed = fairness.no_faces()
        self.origins: Counter[str] = Counter()
        self.second_tries: deque[SecondTry] = deque(maxlen=MOST_SECOND_TRIES)
        self.second_try_count = 0
        self.rerolls = 0
        # This gets everyone's dice, wanted or not, because one person's rank depends on them all.
        self.luck = LuckRanking()

    def add_entry_as_made(self, entry: Entry, is_second_try: bool) -> None:
        """Count an entry's sealed dice, and its reroll or second try, even if it was undone."""
        # The dice of a reroll belong to whoever made the roll that it changed.
        command = (entry.revised[0] if entry.revised else entry).full_command
        for die in entry.full_dice:
            is_sealed_die = die.origin == "sealed" and die.role != CARD
            if is_sealed_die and self._is_wanted(command.roller(die.role)):
                self.sealed[die.sides][die.face] += 1

        who = command.roller("")
        if not self._is_wanted(who):
            return
        if isinstance(entry.command, Reroll) and entry.command.replaces_dice:
            self.rerolls += 1
        if is_second_try:
            self.second_tries.append(SecondTry(entry.n, entry.repeats, self._present_name(who)))
            self.second_try_count += 1

    def add_step_in_force(self, step: Step) -> None:
        """Count the dice and the outcomes of a step as it now stands."""
        dice = [die for die in step.full_dice if die.role != CARD]
        for die in dice:
            who = step.full_command.roller(die.role)
            name = self._present_name(who)
            self.luck.add(name, die)
            if self._is_wanted(who):
                self.faces[name][die.sides][die.face] += 1
                self.origins[die.origin] += 1
        for event in step.full_events:
            if isinstance(event, RollEvent):
                self._add_roll(event, has_dice=any(die.sides > 1 for die in dice))

    def _add_roll(self, roll: RollEvent, *, has_dice: bool) -> None:
        # A roll with no name is the GM's, unless it was imported, when its roller is unknown.
        who = NOBODY if not roll.who and isinstance(roll, RollImported) else roll.who
        name = self._present_name(who)
        if not has_dice:
            self.luck.add_without_dice(name)
        if self._is_wanted(who):
            self.rolls[name] += 1
            for heading, row in roll.tallies().items():
                self.tallies[name][heading][row] += 1

    def _is_wanted(self, who: str) -> bool:
        return not self._wanted_names or (who or GM) in self._wanted_names

    def _present_name(self, who: str) -> str:
        return self._new_names.get(who, who) or GM


def _summarise(counts: _Counts, who: str | None, session: int | None) -> Stats:
    """Turn the running totals into statistics, with a verdict on each die and each person."""
    # People are sorted by their number of rolls. Adding 1 for having dice includes someone who has
    # dice but no roll of their own, such as a character who only helped with another's roll.
    activity = counts.rolls + Counter(counts.faces.keys())
    people = [name for name, _ in activity.most_common()]

    table_dice = _measure_dice(fairness.pooled(counts.faces.values()))
    sealed_dice = _measure_dice(counts.sealed)
    dice_by_person = {name: _measure_dice(counts.faces[name]) for name in people}
    test_count = _add_verdicts([table_dice, sealed_dice, *dice_by_person.values()])

    table_tallies = _no_tallies()
    for tallies in counts.tallies.values():
        for heading, rows in tallies.items():
            table_tallies[heading].update(rows)

    ranking = counts.luck.ranked()
    return Stats(
        who=who,
        session=session,
        rolls=counts.rolls.total(),
        outcomes=_commonest_first(table_tallies),
        dice=table_dice,
        characters={
            name: Roller(counts.rolls[name], _commonest_first(counts.tallies[name]), dice)
            for name, dice in dice_by_person.items()
        },
        sealed=sealed_dice,
        origins=dict(counts.origins),
        second_try_count=counts.second_try_count,
        second_tries=tuple(counts.second_tries),
        tests=test_count,
        luck=tuple(luck for luck in ranking if who is None or luck.who == who),
        ranked=sum(1 for luck in ranking if luck.rank is not None),
        table_luck=counts.luck.of_table(),
        rerolls=counts.rerolls,
    )


def _commonest_first(tallies: Tallies) -> dict[str, dict[str, int]]:
    return {heading: dict(rows.most_common()) for heading, rows in tallies.items()}


def _measure_dice(faces: Faces) -> DiceStats:
    """Return the statistics of each size of die, without verdicts."""
    return {f"d{sides}": _measure_die(sides, counts) for sides, counts in sorted(faces.items())}


def _measure_die(sides: int, counts: Counter[int]) -> DieStats:
    rolls = counts.total()
    statistic = fairness.chi_square(counts, sides)
    return DieStats(
        sides=sides,
        count=rolls,
        faces={face: counts[face] for face in range(1, sides + 1)},
        mean=sum(face * times for face, times in counts.items()) / rolls,
        chi_square=statistic,
        p=fairness.p_value(statistic, sides),
        needed=fairness.EXPECTED_PER_FACE * sides,
    )


def _add_verdicts(groups: list[DiceStats]) -> int:
    """Give a verdict, in place, to each die that has enough rolls. Return the number of tests."""
    testable = [
        (group, name, die)
        for group in groups
        for name, die in group.items()
        if die.count >= die.needed and die.sides > 1
    ]
    # The same rolls can be in several groups, as when one person rolled all of the table's d20s.
    # They are only one test, so tests are keyed by their counts of faces.
    p_values = {tuple(die.faces.values()): die.p for _, _, die in testable}
    adjusted = dict(zip(p_values, fairness.holm(list(p_values.values())), strict=True))
    for group, name, die in testable:
        group[name] = _with_verdict(die, adjusted[tuple(die.faces.values())])
    return len(p_values)


def _with_verdict(die: DieStats, adjusted_p: float) -> DieStats:
    if adjusted_p < fairness.ALPHA:
        return replace(die, adjusted_p=adjusted_p, verdict="looks uneven", leans=_lean(die))
    return replace(die, adjusted_p=adjusted_p, verdict="no sign of bias")


def _lean(die: DieStats) -> Lean:
    """Return whether an uneven die runs high or low, or "neither" if its mean is within chance."""
    percentile = fairness.percentile({die.sides: Counter(die.faces)})
    if percentile.p >= fairness.ALPHA:
        return "neither"
    return "high" if percentile.z_score > 0 else "low"
