"""The blocks that a report is made of.

A report is a sequence of blocks. It says what to show, and each front end decides how: the
terminal, the page and Markdown each have one renderer. All text in a block is plain text, which
the renderer escapes.
"""

from typing import Literal

from ledger.core.hints import Suggest
from ledger.core.vocabulary import Value

# A tone adds emphasis or colour. It never carries meaning that the words lack.
Tone = Literal["plain", "strong", "quiet", "good", "warning", "bad", "notable"]


class Block(Value):
    """One part of a report."""


class Heading(Block):
    text: str


class Gap(Block):
    """A blank line between two parts of a report."""


class Line(Block):
    """A paragraph. Its parts are shown in this order: entry, lead, text, quote, note, flags."""

    text: str = ""
    tone: Tone = "plain"
    entry: int | None = None  # shown as "#41", and on the page as a link to its audit
    lead: str = ""  # a label in bold
    quote: str = ""  # words that someone at the table wrote
    note: str = ""  # the note that was added to an entry
    flags: tuple[str, ...] = ()  # such as "secret" or "disputed"
    indent: int = 0  # how many levels it is nested under the lines above
    bullet: bool = False  # it is one item of a list
    lead_width: int = 0  # a terminal pads `lead` to this width, to align several lines
    greppable: bool = False  # not wrapped when output is piped, so that grep finds the whole line


class Row(Value):
    """A label and its lines. `code` lines are commands, which are never wrapped."""

    label: str
    lines: tuple[str, ...]
    tone: Tone = "plain"
    code: bool = False


class Rows(Block):
    """Labels on the left, and what each says on the right. A row with no lines is left out."""

    rows: tuple[Row, ...]
    indent: int = 0


class Bar(Value):
    """A cell that is drawn as a bar. `length` is from 0 to 1."""

    length: float


Cell = str | Bar


class Columns(Block):
    """A grid of cells. `right` has the indexes of the numeric columns, which are aligned right."""

    rows: tuple[tuple[Cell, ...], ...]
    header: tuple[str, ...] = ()
    right: tuple[int, ...] = ()
    indent: int = 0


class Histogram(Block):
    """A bar chart of label -> count. With `upright`, as for die faces, the page's bars stand up."""

    counts: dict[str, int]
    upright: bool = False

    def as_columns(self) -> Columns:
        highest, total = max(self.counts.values()), sum(self.counts.values())
        rows = tuple(
            (label, f"{count:,}", f"{count / total:.0%}", Bar(count / highest))
            for label, count in self.counts.items()
        )
        return Columns(rows, right=(0, 1, 2) if self.upright else (1, 2), indent=1)


class Advice(Block):
    """What to do next. A terminal prints the commands, and the page makes buttons of them."""

    text: str
    commands: tuple[Suggest, ...] = ()
    tone: Tone = "quiet"
    indent: int = 0


class Verbatim(Block):
    """A line in fixed-width type, such as JSON or one row of a drawing.

    `margin` is a drawing to the left of the text. If a terminal wraps the text, the later lines
    have `next_margin` there.
    """

    text: str
    tone: Tone = "plain"
    margin: str = ""
    next_margin: str = ""


class Pause(Block):
    """A terminal waits here for a key. The other front ends go straight on."""
