"""The entries that bring a campaign in line with a file's rolls."""

from collections.abc import Sequence

from msgspec.structs import replace

from ledger.campaign import Campaign, Submission
from ledger.core import limits
from ledger.core.commands import Correct, Strike
from ledger.core.text import numbered, shortened
from ledger.importers.model import Options, Roll
from ledger.importers.reimport.comparison import Comparison
from ledger.importers.reimport.previous import Imports
from ledger.importers.sheets import dates
from ledger.mechanics.imported import ImportRoll

HIGHEST_EPISODE = 9_999
# A correction decides every later entry again. Past this many, one strike does for all the edits.
MOST_DECIDED_AGAIN = 100_000


class ImportPlan:
    """`orders` are the corrections, then any strike and its replacements, and then `new`."""

    def __init__(self, campaign: Campaign, file: str, rolls: Sequence[Roll], options: Options):
        self.orders: list[Submission] = []
        self.new: list[ImportRoll] = []
        self.edited: list[int] = []
        self.removed: list[int] = []
        self.notes: list[str] = []
        if not rolls:
            return
        history = campaign.history()
        self._file, self._rolls, self._last = file, rolls, history.table().last_session
        self._found = found = Comparison(Imports(history), file, rolls, options.update)
        self._sessions = {
            rolls[at].episode.key: old.roll.session
            for at, old in sorted(found.old.items())
            if not found.has_moved(at)
        }
        self._previous: int | None = None
        self._open = {roll.episode.key for roll in rolls if not roll.secret}
        edits = sorted(at for at in found.old if self._is_edited(at))
        self.edited, self.removed = sorted(found.old[at].entry for at in edits), found.gone
        self._replace(edits, history.newest.n, options.under_new_rules)
        self.new = [self._added(at, place=place) for at, place in found.places().items()]
        self.orders += map(Submission, self.new)
        self._explain(edits)

    def _is_edited(self, at: int) -> bool:
        old, new = self._found.old[at], self._rolls[at]
        was = old.roll
        if (was.faces, was.total) != (new.faces, new.total) or self._found.has_moved(at):
            return True
        words = ("who", "label", "when", "remark", "critical")
        reworded = any(getattr(was, field) != getattr(new, field) for field in words)
        return not old.struck and (reworded or new.secret > was.secret)

    def _replace(self, edits: list[int], newest: int, under_new_rules: bool) -> None:
        """A correction keeps a roll's place in the story, and can make it a secret."""
        found = self._found
        standing = [at for at in edits if not found.old[at].struck]
        standing = [at for at in standing if self._is_made_secret(at) or not found.has_moved(at)]
        if sum(newest - found.old[at].entry for at in standing) > MOST_DECIDED_AGAIN:
            standing = [at for at in standing if self._is_made_secret(at)]
        for at in standing:
            old = found.old[at]
            roll = self._command(at, old.roll.session, old.roll.episode, old.roll.opens)
            roll = replace(roll, untitled=old.roll.untitled)
            ruling = Correct(old.entry, under_new_rules=under_new_rules)
            self.orders.append(Submission(ruling, instead=Submission(roll)))
        rest = sorted(set(edits).difference(standing))
        if struck := sorted(found.old[at].entry for at in rest if not found.old[at].struck):
            strike = Strike(struck[0], tuple(struck[1:]), under_new_rules=under_new_rules)
            self.orders.append(Submission(strike))
        self.orders += (Submission(self._added(at, found.old[at].roll.mark)) for at in rest)

    def _is_made_secret(self, at: int) -> bool:
        return self._rolls[at].secret > self._found.old[at].roll.secret

    def _added(self, at: int, replaces: str = "", place: int | None = None) -> ImportRoll:
        key, title, wanted = self._rolls[at].episode
        if key not in self._sessions:
            last = self._last
            if wanted is None or wanted > HIGHEST_EPISODE or (last is not None and wanted <= last):
                wanted = (last or 0) + 1
            self._sessions[key] = self._last = wanted
        session, title = self._sessions[key], shortened(title or self._file, limits.NAME)
        roll, self._previous = self._command(at, session, title, session != self._previous), session
        is_unsourced = roll.mark.startswith(":") and not self._rolls[at].identity
        source = self._found.source if is_unsourced else ""
        untitled = key not in self._open and not dates.is_date(title)
        return replace(roll, source=source, place=place, replaces=replaces, untitled=untitled)

    def _command(self, at: int, session: int, title: str, opens: bool) -> ImportRoll:
        roll, old = self._rolls[at], self._found.old.get(at)
        return ImportRoll(
            self._file,
            roll.line,
            self._found.mark(at),
            session,
            title,
            opens,
            roll.who,
            roll.label,
            roll.faces,
            roll.total,
            roll.when,
            roll.remark,
            roll.secret or bool(old and old.roll.secret),
            roll.critical,
        )

    def _explain(self, edits: list[int]) -> None:
        old = self._found.old
        self.notes += self._found.notes
        if hidden := [old[at].entry for at in edits if self._is_made_secret(at)]:
            self.notes.append(
                f"Now secret, and off the players' screens: {numbered(hidden)}. What was once "
                "public stays in the log, so a .jsonl export still holds it."
            )
        if kept := [
            row.entry for at, row in old.items() if row.roll.secret > self._rolls[at].secret
        ]:
            self.notes.append(
                f"Still secret, though the file no longer says so: {numbered(sorted(kept))}. "
                "ledger reveal N makes one public."
            )
