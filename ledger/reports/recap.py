"""A recap: the story by scenes, and then the deaths, the levels and the loot under headings."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec.structs import replace

from ledger.core.text import counted, listed, sentence, shortened
from ledger.kit.report import Block, Gap, Heading, Line
from ledger.reports.changes import amount
from projections.recap import Recap
from projections.recap_fights import Fight
from projections.recap_moments import DEPARTURES, REWARDS, Moment
from projections.recap_rests import Rest
from projections.recap_scenes import RecapScene

# A recap's budget in characters. A chat message holds 2,000, and the remainder is left for an
# exported file's title, receipt and stamp.
ROOM = 1_680
MARKUP_PER_LINE, MARKUP_PER_FLAG = 10, 9
# the name of a section -> its heading. The first four are the landmarks of their moments.
HEADINGS = {
    "death": "Deaths",
    "retirement": "Farewells",
    "level": "Levels",
    "loot": "Loot",
    "rolls": "Highs and lows",
    "ending": "Where everyone ended",
}
ENDS_IN_A_NUMBER = re.compile(r"(.*?\D) ?\d+")


class SceneLine(NamedTuple):
    """A line of a recap. If a long recap may drop the line, `optional` gives its kind."""

    line: Line
    optional: Literal["", "moves", "remark"] = ""


class Section(NamedTuple):
    name: str  # a key of `HEADINGS`
    lines: list[Line]

    @property
    def heading(self) -> str:
        return HEADINGS[self.name]


class RecapLines(NamedTuple):
    story: list[Line]
    sections: list[Section]  # only those that have lines
    left_out: int  # how many optional lines did not fit


def report(recaps: Iterable[Recap], *, if_cut: str = "") -> Iterator[Block]:
    """Yield each session's recap. `if_cut` is the advice to give if any lines were left out."""
    left_out = 0
    for recap in recaps:
        lines = recap_lines(recap)
        left_out += lines.left_out
        yield Gap()
        yield Heading(recap.title)
        yield from lines.story
        for section in lines.sections:
            yield Gap()
            yield Line(section.heading, "strong")
            yield from section.lines
    if left_out and if_cut:
        yield Gap()
        yield Line(f"{counted(left_out, 'lesser line')} did not fit. {if_cut}", "quiet")


def recap_lines(recap: Recap, *, fit: bool = True) -> RecapLines:
    """Return a recap's lines. With `fit`, drop remarks and rest moves to get within `ROOM`."""
    scenes = list(scene_lines(recap.scenes))
    closing = (
        Section("rolls", list(_best_and_worst(recap))),
        Section("ending", list(_ending(recap))),
    )
    sections = [*landmarks(recap.scenes), *(section for section in closing if section.lines)]
    room = ROOM - len(recap.title)
    for section in sections:
        room -= sum(map(_size, (Line(section.heading), *section.lines)))
    dropped = _lines_to_drop(scenes, room) if fit else set()
    kept = [line for index, (line, _) in enumerate(scenes) if index not in dropped]
    return RecapLines(kept, sections, len(dropped))


def landmarks(scenes: Iterable[RecapScene]) -> list[Section]:
    """Return the sections for the deaths, farewells, levels and loot in these scenes."""
    lines: dict[str, list[Line]] = {name: [] for name in HEADINGS}
    for scene in scenes:
        for moment in (scene,) if isinstance(scene, Moment) else scene.moments:
            if moment.landmark:
                line = replace(_turn(moment), lead=_setting(moment, scene))
                lines[moment.landmark].append(line)
    return [Section(name, told) for name, told in lines.items() if told]


def _setting(moment: Moment, scene: RecapScene) -> str:
    """Return the fight in which someone died or retired, if it was in one."""
    if moment.landmark in DEPARTURES and isinstance(scene, Fight) and scene.foes:
        return f"In the fight with {_counted_names(scene.foes)}:"
    return ""


def _lines_to_drop(scenes: list[SceneLine], room: int) -> set[int]:
    room -= sum(_size(line) for line, optional in scenes if not optional)
    # Moves are kept first, and then long remarks, which are likelier to be story than bookkeeping.
    candidates = sorted(
        (optional, -_size(line), index) for index, (line, optional) in enumerate(scenes) if optional
    )
    dropped = set()
    for *_, index in candidates:
        size = _size(scenes[index].line)
        if size > room:
            dropped.add(index)
        else:
            room -= size
    return dropped


def _size(line: Line) -> int:
    markup = MARKUP_PER_LINE + MARKUP_PER_FLAG * len(line.flags)
    return len(line.lead + line.text + line.quote) + markup


def _item(entry: int | None, lead: str = "", text: str = "") -> Line:
    return Line(text, entry=entry, lead=lead, bullet=True)


def scene_lines(scenes: Iterable[RecapScene]) -> Iterator[SceneLine]:
    moments: list[Moment] = []
    for scene in scenes:
        if isinstance(scene, Moment):
            moments.append(scene)
            continue
        yield from _moments(moments)
        moments.clear()
        heading, *within = _fight(scene) if isinstance(scene, Fight) else _rest(scene)
        yield heading
        yield from (SceneLine(replace(line, indent=1), optional) for line, optional in within)
    yield from _moments(moments)


def _moments(moments: Iterable[Moment]) -> Iterator[SceneLine]:
    """Characters who join one after another share a line."""
    for are_arrivals, run in groupby(moments, lambda moment: moment.kind == "arrival"):
        together = list(run)
        if are_arrivals:
            names = listed(arrival.who for arrival in together)
            verb = "join" if len(together) > 1 else "joins"
            yield SceneLine(_item(together[0].entry, text=f"{names} {verb} the party."))
        else:
            yield from (_moment(moment) for moment in together if moment.landmark not in REWARDS)


def _line_for(moment: Moment) -> Line:
    return Line(entry=moment.entry, bullet=True, flags=("secret",) if moment.secret else ())


def _turn(moment: Moment) -> Line:
    return replace(_line_for(moment), text=moment.text, quote=moment.remark)


def _moment(moment: Moment) -> SceneLine:
    line = _line_for(moment)
    if moment.landmark:
        # Its section has the whole of it.
        return SceneLine(replace(line, text=moment.about))
    if moment.kind == "turn":
        return SceneLine(_turn(moment))
    if moment.kind == "note":
        quote = f"{moment.text} ({moment.remark})" if moment.remark else moment.text
        return SceneLine(replace(line, quote=quote))
    subject = f"{moment.who}:" if moment.who else moment.about
    return SceneLine(replace(line, text=subject, quote=moment.text), "remark")


def _rest(rest: Rest) -> Iterator[SceneLine]:
    yield SceneLine(_item(rest.entry, f"{rest.kind.capitalize()}."))
    if moves := _activities(rest) if rest.kind == "downtime" else _moves(rest):
        if rest.unfinished:
            moves = f"The {rest.kind} is not over yet. Chosen so far: {moves}"
        yield SceneLine(_item(None, text=moves), "moves")
    yield from _moments(rest.moments)


def _moves(rest: Rest) -> str:
    """Tell a rest's moves, each of which is a phrase such as "clears 2 HP"."""
    return " ".join(sentence(f"{who} {listed(done)}") for who, done in rest.taken.items())


def _activities(rest: Rest) -> str:
    """Tell a downtime's activities, each of which is known only by a name such as "heal"."""
    clauses: list[str] = []
    for who, kinds in rest.taken.items():
        verbs = (
            "work on a project" if kind == "project" else kind for kind in dict.fromkeys(kinds)
        )
        clauses.append(f"{who} {'to' if clauses else 'takes time to'} {listed(verbs)}")
    return sentence("; ".join(clauses)) if clauses else ""


def _fight(fight: Fight) -> Iterator[SceneLine]:
    yield SceneLine(_outcome(fight))
    yield from _moments(fight.moments)


def _outcome(fight: Fight) -> Line:
    costs = listed(f"{cost.who} {cost.amount} {cost.track}" for cost in fight.costs)
    if not fight.foes:
        return _item(fight.entry, "Wounds:", sentence(costs))
    foes = _counted_names(fight.foes)
    if not fight.blows and not fight.defeated:
        return _item(fight.entry, sentence(f"The party meets {foes}"))
    clauses = [f"{listed(fight.party)} fought"] if fight.party else []
    clauses += _who_fell(fight)
    if costs:
        clauses.append(f"It cost {costs}")
    return _item(fight.entry, sentence(f"A fight with {foes}"), " ".join(map(sentence, clauses)))


def _who_fell(fight: Fight) -> Iterator[str]:
    by_victor: dict[str, list[str]] = {}
    for foe, victor in fight.defeated.items():
        by_victor.setdefault(victor, []).append(foe)
    by_nobody = by_victor.pop("", [])
    for victor, fallen in by_victor.items():
        yield f"{victor} felled {_counted_names(fallen)}"
    if by_nobody:
        yield f"{_counted_names(by_nobody)} {'were' if len(by_nobody) > 1 else 'was'} defeated"
    if not fight.defeated:
        yield "No adversary fell"


def _counted_names(names: Iterable[str]) -> str:
    """List names, but count those that differ only by a number, such as Rat 1 and Rat 2."""
    by_stem: dict[str, list[str]] = {}
    for name in names:
        numbered = ENDS_IN_A_NUMBER.fullmatch(name)
        by_stem.setdefault(numbered[1].strip() if numbered else name, []).append(name)
    return listed(
        f"{stem} ×{len(alike)}" if len(alike) > 1 else alike[0] for stem, alike in by_stem.items()
    )


def _best_and_worst(recap: Recap) -> Iterator[Line]:
    rolls = counted(recap.rolls, "roll")
    if recap.best:
        yield _item(recap.best.entry, f"Best of {rolls}:", shortened(recap.best.text, 160))
    if recap.worst:
        lead = "Worst:" if recap.best else f"Worst of {rolls}:"
        yield _item(recap.worst.entry, lead, shortened(recap.worst.text, 160))
    if recap.rolls and not (recap.best or recap.worst or recap.scenes):
        yield _item(None, text=f"{rolls}.")


def _ending(recap: Recap) -> Iterator[Line]:
    for ending in recap.ending:
        # A recap names what is still on someone, and leaves its numbers to the sheet.
        values = (
            f"{each.label} ({each.brief})" if each.brief else f"{each.label} {amount(each)}"
            for each in ending.readings
        )
        state = ", ".join((*ending.alerts, *values)) or "unharmed"
        yield _item(None, f"{ending.name or 'The table'}:", state)
