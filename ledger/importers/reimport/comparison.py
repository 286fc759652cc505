"""Compares a file with what was imported before: which rows are old, edited, new or gone.

Equal rolls are common, so a roll alone proves nothing unless it has an id, or a name and a time.
The others count as old only if the whole file is a version of an earlier one.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from math import log2
from typing import Literal, NamedTuple

from ledger.campaign import Campaign
from ledger.core import limits
from ledger.core.envelope import digest, encode
from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.importers.model import Roll
from ledger.importers.reimport.previous import Earlier, Facts, Imports, facts
from ledger.importers.sheets import cell_values
from ledger.mechanics.names import fold
from ledger.mechanics.row_matching import CERTAIN, LIKELY, Likeness, likeness

# How far ahead an edited row is looked for among new ones.
REACH = 20

Verdict = Literal["version", "unsure", "another"]


class Candidate(NamedTuple):
    """An earlier file, and how much this one is like it."""

    source: str
    rows: list[Earlier]
    like: Likeness
    same_name: bool
    verdict: Verdict

    @property
    def file(self) -> str:
        return max(self.rows, key=lambda row: row.entry).roll.file


def not_its_own(campaign: Campaign, rolls: Sequence[Roll]) -> list[Roll]:
    """Leave out the rows that this very campaign exported."""
    newest = campaign.entry().n

    def is_own(roll: Roll) -> bool:
        number = cell_values.whole_number(roll.receipt.partition(":")[0]) or 0
        return 1 <= number <= newest and campaign.entry(number).receipt == roll.receipt

    return [roll for roll in rolls if not (roll.receipt and is_own(roll))]


class Comparison:
    """`old` has each roll's earlier self, by its place in the file. `gone` have no later one."""

    def __init__(self, imports: Imports, file: str, rolls: Sequence[Roll], update: bool | None):
        self._imports, self._file, self._rolls = imports, file, rolls
        self._facts = [facts(roll, shortened(roll.episode.title, limits.NAME)) for roll in rolls]
        self.old: dict[int, Earlier] = {}
        self._taken: set[int] = set()
        self.notes: list[str] = []
        # A log whose rolls have ids may be cleared or cut at any point, so it has no versions.
        has_ids = all(roll.identity for roll in rolls)
        kin = [] if has_ids or update is False else self._versions(update)
        self.source = kin[0].source if kin else os.urandom(4).hex()
        self._anchors = {new: old for old, new in kin[0].like.pairs} if kin else {}
        self._length = len(kin[0].rows) if kin else 0
        every = [row for rows in imports.sources.values() for row in rows]
        with_id = (at for at, roll in enumerate(rolls) if roll.identity)
        self._match(with_id, every, self.mark, lambda row: row.roll.mark)
        for each in kin:
            for old, new in each.like.pairs:
                self._pair(new, each.rows[old])
        for each in kin:
            self._match(range(len(rolls)), each.rows, self._facts.__getitem__, imports.facts)
        timed = [at for at, each in enumerate(self._facts) if each.is_timed and update is not False]
        timed = [at for at in timed if not rolls[at].identity]
        self._match(timed, every, self._facts.__getitem__, imports.facts)
        self._match(timed, every, lambda at: _moment(self._facts[at]), self._old_moment)
        for each in kin:
            self._find_edits(each)
        left = (row for each in kin for row in each.rows if row.entry not in self._taken)
        self.gone = sorted(row.entry for row in left if not row.struck)

    def mark(self, at: int) -> str:
        """It has no source if the roll names itself, so that a merge knows it in any copy."""
        roll = self._rolls[at]
        told = (
            roll.episode.key,
            fold(roll.who),
            fold(roll.label),
            roll.faces,
            roll.total,
            roll.when,
        )
        source = "" if roll.identity or self._facts[at].is_timed else self.source
        return f"{source}:{digest(encode(roll.identity or told))[:16]}"

    def has_moved(self, at: int) -> bool:
        """Whether an edit has put a row in another session."""
        was = self._imports.facts(self.old[at]).night
        return not self._rolls[at].identity and was != self._facts[at].night

    def places(self) -> dict[int, int | None]:
        """Where each new row goes among its source's rows. None is the end."""
        found: dict[int, int | None] = {}
        after = 0
        for at in range(len(self._rolls)):
            after = self._anchors.get(at, after - 1) + 1
            if at not in self.old:
                found[at] = after + len(found) if after < self._length else None
        return found

    # Which files is this a version of?

    def _versions(self, update: bool | None) -> list[Candidate]:
        worth = list(map(_worth, self._facts))
        every = [self._kin(source, rows, worth) for source, rows in self._imports.sources.items()]
        every.sort(key=lambda each: (each.like.bits, each.same_name), reverse=True)
        found: list[Candidate] = []
        claimed: set[int] = set()
        for each in every:
            # Two nights' files may have been pasted into one.
            own = {new for _, new in each.like.pairs}
            if each.verdict == "version" and 2 * len(own & claimed) <= len(own):
                found.append(each)
                claimed |= own
        unsure = [each for each in every if each.verdict == "unsure"]
        namesakes = [each for each in every if each.same_name]
        if not found and update:
            found = (unsure or namesakes or every)[:1]
        elif not found and unsure:
            raise self._unsure(unsure[0])
        if found and found[0].file != self._file:
            self.notes.append(f"Read as a version of {found[0].file}. --new takes it as another.")
        elif namesakes and not found:
            self.notes.append(
                f"It is not like the earlier {self._file}, so it was taken as other rolls. "
                "--update takes it as a new version."
            )
        return found

    def _kin(self, source: str, rows: list[Earlier], worth: list[float]) -> Candidate:
        old, new = list(map(self._imports.facts, rows)), self._facts
        same_name = any(row.roll.file == self._file for row in rows)
        like = likeness(old, new, worth)
        kin = Candidate(source, rows, like, same_name, "version")
        if old == new or like.is_version(same_name=same_name):
            return kin
        # Sorted afresh: the same rows, in a number or a variety that is not chance.
        shared, shorter = Counter(old) & Counter(new), min(len(old), len(new))
        rare = dict(zip(new, worth, strict=True))
        bits = sum(rare[row] - log2(max(len(old), len(new))) for row in shared)
        if (shared.total() == len(old) == len(new) and (same_name or bits >= LIKELY)) or (
            4 * shared.total() >= 3 * shorter and bits >= (LIKELY if same_name else CERTAIN)
        ):
            return kin
        # A name changed throughout, or a column added: the results alone still line up.
        results = likeness([*map(_result, old)], [*map(_result, new)], [4.0] * len(new))
        if results.share >= 0.75 and results.bits >= (LIKELY if same_name else CERTAIN):
            return kin._replace(like=results, verdict="version" if same_name else "unsure")
        is_close = like.bits >= (LIKELY if like.share >= 0.5 else CERTAIN)
        is_resorted = (
            shared.total() == len(old) >= max(LIKELY, len(new) * (0.8 if same_name else 1))
        )
        if is_resorted or (is_close and not all(new[at].is_timed for _, at in like.pairs)):
            return kin._replace(verdict="unsure")
        return kin._replace(verdict="another")

    def _unsure(self, kin: Candidate) -> Refusal:
        same = Counter(map(self._imports.facts, kin.rows))
        differing = []
        for roll, each in zip(self._rolls, self._facts, strict=True):
            same[each] -= 1
            differing += [roll] * (same[each] < 0)

        def first(rolls: Sequence[Roll]) -> str:
            return f"{len(rolls):,}" + "".join(f"; {roll.gist()}" for roll in rolls[:3])

        return Refusal(
            f"{self._file} is partly like the {kin.file} that was imported before: it may be a "
            "new version of that, or other rolls.",
            f"With --update, the new or edited rolls are {first(differing)}.",
            f"With --new, they are all {first(self._rolls)}.",
        )

    # Which row was which?

    def _pair(self, at: int, row: Earlier) -> None:
        if at not in self.old and row.entry not in self._taken:
            self.old[at] = row
            self._taken.add(row.entry)

    def _match(
        self,
        places: Iterable[int],
        rows: Sequence[Earlier],
        new_key: Callable[[int], Hashable],
        old_key: Callable[[Earlier], Hashable],
    ) -> None:
        """Pair off whatever is still free and has the same key, in order."""
        if not (free := [at for at in places if at not in self.old]) or not rows:
            return
        waiting = defaultdict(list)
        for row in reversed(rows):
            if row.entry not in self._taken:
                waiting[old_key(row)].append(row)
        for at in free:
            if alike := waiting.get(new_key(at)):
                self._pair(at, alike.pop())

    def _old_moment(self, row: Earlier) -> Hashable:
        return _moment(self._imports.facts(row))

    def _find_edits(self, kin: Candidate) -> None:
        """Between two rows that stayed, one that went and a like one that came are an edit."""
        ends = [(-1, -1), *kin.like.pairs, (len(kin.rows), len(self._rolls))]
        for (a, b), (i, j) in pairwise(ends):
            went = [row for row in kin.rows[a + 1 : i] if row.entry not in self._taken]
            came = [at for at in range(b + 1, j) if at not in self.old][::-1]
            for row in went:
                was = self._imports.facts(row)
                near = {at: _closeness(was, self._facts[at]) for at in came[: -REACH - 1 : -1]}
                best = max(near, key=near.__getitem__, default=None)
                if best is not None and near[best] >= 0.5:
                    self._pair(best, row)
                    came.remove(best)


def _worth(row: Facts) -> float:
    """About how many bits of chance there are in a row."""
    dice = sum(log2(face.sides) for face in row.faces)
    total = 0 if row.total is None else 1 if row.faces else 4
    return dice + total + bool(row.who) + bool(row.label) + 2 * bool(row.night) + 8 * bool(row.when)


def _result(row: Facts) -> Hashable:
    return row.night, sum(face.face for face in row.faces) if row.total is None else row.total


def _moment(row: Facts) -> Hashable:
    return row.night, row.who, row.label, row.when


def _closeness(old: Facts, new: Facts) -> float:
    """The share of their fields that agree. Two rows of nothing but a result are as near as any."""
    fields = [(old.who, new.who), (old.label, new.label), (old.when, new.when)]
    agree = [a == b for a, b in fields if a or b]
    same = (old.faces, old.total) == (new.faces, new.total)
    if old.night != new.night:
        return 0.5 * (same and all(agree))
    partly = (old.faces and old.faces == new.faces) or (
        old.total is not None and old.total == new.total
    )
    return (sum(agree) + (1 if same or partly else 0.5)) / (len(agree) + 1)
