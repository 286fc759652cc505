"""A recap in words, a line to each thing that happened."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from ledger.core.text import counted, listed, sentence, shortened
from ledger.reports.changes import amount
from projections.recap import Recap
from projections.recap_scenes import Fight, Moment, Passage, Rest

# A chat message holds 2,000 characters. The rest is for a file's title, receipt and stamp.
ROOM = 1_680
MARKUP_PER_LINE = 10
ENDING = "Where everyone ended"
NUMBERED = re.compile(r"(.*?\D) ?\d+")


class Line(NamedTuple):
    """Every part is plain text. `quote` is the table's own words, which follow the rest."""

    entry: int | None
    lead: str = ""
    text: str = ""
    quote: str = ""
    nested: bool = False
    secret: bool = False
    spare: Literal["", "moves", "remark"] = ""  # what it is, if a long session can do without it

    @property
    def size(self) -> int:
        return len(self.lead + self.text + self.quote) + MARKUP_PER_LINE + 9 * self.secret


class Telling(NamedTuple):
    story: list[Line]
    rolls: list[Line]
    ending: list[Line]
    left_out: int


def told(recap: Recap, *, fit: bool = True) -> Telling:
    """To `fit` one chat message, it drops remarks and rests' moves, but never anything else."""
    story, rolls, ending = list(scenes(recap.scenes)), list(_rolls(recap)), list(_ending(recap))
    room = ROOM - len(recap.title) - sum(x.size for x in (*story, *rolls, *ending) if not x.spare)
    dropped = set()
    # A long remark is likelier to be story than bookkeeping.
    for at in sorted(range(len(story)), key=lambda at: (story[at].spare, -story[at].size)):
        if fit and story[at].spare:
            if story[at].size > room:
                dropped.add(at)
            else:
                room -= story[at].size
    kept = [line for at, line in enumerate(story) if at not in dropped]
    return Telling(kept, rolls, ending, len(dropped))


def scenes(passages: Iterable[Passage]) -> Iterator[Line]:
    moments: list[Moment] = []
    for each in passages:
        if isinstance(each, Moment):
            moments.append(each)
            continue
        yield from _moments(moments)
        moments.clear()
        heading, *within = _fight(each) if isinstance(each, Fight) else _rest(each)
        yield heading
        yield from (line._replace(nested=True) for line in within)
    yield from _moments(moments)


def _moments(moments: Iterable[Moment]) -> Iterator[Line]:
    for arrive, run in groupby(moments, lambda each: each.kind == "arrival"):
        first, *others = together = list(run)
        if arrive:
            names = listed(each.who for each in together)
            yield Line(first.entry, text=f"{names} {'join' if others else 'joins'} the party.")
        else:
            yield from map(_moment, together)


def _rest(rest: Rest) -> Iterator[Line]:
    yield Line(rest.entry, f"{rest.kind.capitalize()}.")
    yield from _moments(each for each in rest.moments if each.entry < rest.last)
    if moves := "; ".join(f"{who}: {', '.join(done)}" for who, done in rest.taken.items()):
        if rest.unfinished:
            moves = f"The {rest.kind} is not over yet. Chosen so far: {moves}"
        yield Line(None, text=sentence(moves), spare="moves")
    yield from _moments(each for each in rest.moments if each.entry == rest.last)


def _fight(fight: Fight) -> Iterator[Line]:
    yield _outcome(fight)
    yield from _moments(fight.moments)


def _moment(moment: Moment) -> Line:
    line = Line(moment.entry, secret=moment.secret)
    if moment.kind == "turn":
        return line._replace(text=moment.text, quote=moment.remark)
    if moment.kind == "note":
        return line._replace(quote=moment.text + f" ({moment.remark})" * bool(moment.remark))
    text = f"{moment.who}:" if moment.who else moment.about
    return line._replace(text=text, quote=moment.text, spare="remark")


def _outcome(fight: Fight) -> Line:
    costs = listed(f"{cost.who} {cost.amount} {cost.track}" for cost in fight.costs)
    if not fight.foes:
        return Line(fight.entry, "Wounds:", sentence(costs))
    foes = _crowd(fight.foes)
    if not fight.blows and not fight.defeated:
        return Line(fight.entry, sentence(f"The party meets {foes}"))
    said = [f"{listed(fight.party)} fought"] if fight.party else []
    by_victor: dict[str, list[str]] = {}
    for foe, victor in fight.defeated.items():
        by_victor.setdefault(victor, []).append(foe)
    for victor, fallen in sorted(by_victor.items(), key=lambda item: not item[0]):
        if victor:
            said.append(f"{victor} felled {_crowd(fallen)}")
        else:
            said.append(f"{_crowd(fallen)} {'were' if fallen[1:] else 'was'} defeated")
    if not fight.defeated:
        said.append("No adversary fell")
    if costs:
        said.append(f"It cost {costs}")
    return Line(fight.entry, sentence(f"A fight with {foes}"), " ".join(map(sentence, said)))


def _crowd(names: Iterable[str]) -> str:
    """Names that differ only by a number are counted, not listed."""
    kinds: dict[str, list[str]] = {}
    for name in names:
        found = NUMBERED.fullmatch(name)
        kinds.setdefault(found[1].strip() if found else name, []).append(name)
    return listed(f"{kind} ×{len(each)}" if each[1:] else each[0] for kind, each in kinds.items())


def _rolls(recap: Recap) -> Iterator[Line]:
    if recap.best and recap.worst:
        best = f"Best of {counted(recap.rolls, 'roll')}:"
        yield Line(recap.best.entry, best, shortened(recap.best.text, 160))
        yield Line(recap.worst.entry, "Worst:", shortened(recap.worst.text, 160))
    elif recap.rolls and not recap.scenes:
        yield Line(None, text=f"{counted(recap.rolls, 'roll')}.")


def _ending(recap: Recap) -> Iterator[Line]:
    for each in recap.ending:
        shown = [*each.alerts, *(f"{x.label} {amount(x)}" for x in each.readings)]
        yield Line(None, f"{each.name or 'The table'}:", ", ".join(shown) or "unharmed")
