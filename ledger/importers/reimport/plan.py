"""Plans the commands that bring a campaign up to date with the rolls in a file.

An "index" here is the position of a roll in the file, and an "episode" is a session as the file
names it. To correct an entry is to replace its command, and to strike an entry is to cancel it.
Both keep all later play. A roll's "mark" is its stored id, and a "source" is the id that all
versions of one file share.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from ledger.campaign import Campaign, Submission
from ledger.core import limits
from ledger.core.commands import Correct, Strike
from ledger.core.text import numbered, shortened
from ledger.importers.model import Episode, Options, Roll
from ledger.importers.reimport.comparison import Comparison
from ledger.importers.reimport.previous import PreviousImports
from ledger.importers.sheets import dates
from ledger.mechanics.imported import ImportRoll

# An episode with a higher number gets the next free session number instead.
MAX_EPISODE_NUMBER = 9_999
# Each correction reruns the rules for every later entry. If a file's edits would rerun more entries
# than this in all, the edited rows are struck together and added again instead.
MAX_ENTRIES_DECIDED_AGAIN = 100_000
# The fields that describe a roll, as opposed to its result.
DESCRIPTIVE_FIELDS = ("who", "label", "when", "remark", "critical")


class ImportPlan:
    """What importing a file would do to a campaign."""

    def __init__(
        self, campaign: Campaign, file: str, rolls: Sequence[Roll], options: Options
    ) -> None:
        # The commands to submit: the corrections, then any strike and the rolls that replace the
        # struck ones, and last the rolls in `new`.
        self.submissions: list[Submission] = []
        self.new: list[ImportRoll] = []
        # The numbers of the entries whose rows were edited, or are no longer in the file.
        self.edited: list[int] = []
        self.removed: list[int] = []
        self.notes: list[str] = []
        if not rolls:
            return

        history = campaign.history()
        self._file = file
        self._rolls = rolls
        self._comparison = Comparison(PreviousImports(history), file, rolls, options.update)
        self._old_rows = self._comparison.old_rows
        self._highest_session = history.table().last_session
        self._session_by_episode = {
            rolls[index].episode.key: old.roll.session
            for index, old in sorted(self._old_rows.items())
            if not self._comparison.changed_session(index)
        }
        self._session_of_last_added: int | None = None
        self._episodes_with_public_rolls = {roll.episode.key for roll in rolls if not roll.secret}

        edits = sorted(index for index in self._old_rows if self._is_edited(index))
        self.edited = sorted(self._old_rows[index].entry for index in edits)
        self.removed = self._comparison.removed_entries()
        self._plan_edits(edits, history.newest.n, options.under_new_rules)
        for index, position in self._comparison.new_row_positions().items():
            self.new.append(self._roll_to_add(index, position=position))
        self.submissions += map(Submission, self.new)
        self.notes = self._comparison.notes + self._secrecy_notes(edits)

    def _is_edited(self, index: int) -> bool:
        old_row = self._old_rows[index]
        old, new = old_row.roll, self._rolls[index]
        if old.faces != new.faces or old.total != new.total:
            return True
        if self._comparison.changed_session(index):
            return True
        # A struck roll is imported again only if its result or its session has changed.
        if old_row.struck:
            return False
        is_reworded = any(
            getattr(old, field) != getattr(new, field) for field in DESCRIPTIVE_FIELDS
        )
        return is_reworded or self._became_secret(index)

    def _became_secret(self, index: int) -> bool:
        return self._rolls[index].secret and not self._old_rows[index].roll.secret

    def _plan_edits(self, edits: list[int], newest_entry: int, under_new_rules: bool) -> None:
        """Plan to correct the entry of each edited row, or else to strike it and add a new one."""
        to_correct = self._edits_to_correct(edits, newest_entry)
        for index in to_correct:
            old = self._old_rows[index]
            roll = self._command(index, old.roll.session, old.roll.episode, old.roll.opens)
            roll = replace(roll, untitled=old.roll.untitled)
            correction = Correct(old.entry, under_new_rules=under_new_rules)
            self.submissions.append(Submission(correction, instead=Submission(roll)))

        to_replace = sorted(set(edits).difference(to_correct))
        replaced_rows = [self._old_rows[index] for index in to_replace]
        if to_strike := sorted(row.entry for row in replaced_rows if not row.struck):
            strike = Strike(to_strike[0], tuple(to_strike[1:]), under_new_rules=under_new_rules)
            self.submissions.append(Submission(strike))
        for index in to_replace:
            roll = self._roll_to_add(index, replaces=self._old_rows[index].roll.mark)
            self.submissions.append(Submission(roll))

    def _edits_to_correct(self, edits: list[int], newest_entry: int) -> list[int]:
        """Choose the edits to make by a correction, which keeps the roll's place in the story.

        A roll that has become secret is always corrected, because only a correction can hide it.
        """
        in_force = [index for index in edits if not self._old_rows[index].struck]
        correctable = [
            index
            for index in in_force
            if self._became_secret(index) or not self._comparison.changed_session(index)
        ]
        decided_again = sum(newest_entry - self._old_rows[index].entry for index in correctable)
        if decided_again > MAX_ENTRIES_DECIDED_AGAIN:
            return [index for index in correctable if self._became_secret(index)]
        return correctable

    def _roll_to_add(
        self, index: int, *, replaces: str = "", position: int | None = None
    ) -> ImportRoll:
        """Return the command that adds a roll. Call this in the order that rolls will be added."""
        roll = self._rolls[index]
        session = self._session_number(roll.episode)
        title = shortened(roll.episode.title or self._file, limits.NAME)
        command = self._command(index, session, title, opens=session != self._session_of_last_added)
        self._session_of_last_added = session
        # The mark of a timed roll has no source, so the source is stored beside it.
        needs_source = command.mark.startswith(":") and not roll.identity
        # If all of a session's rolls are secret then so is its title, unless that is only a date.
        is_all_secret = roll.episode.key not in self._episodes_with_public_rolls
        return replace(
            command,
            source=self._comparison.source if needs_source else "",
            place=position,
            replaces=replaces,
            untitled=is_all_secret and not dates.is_date(title),
        )

    def _session_number(self, episode: Episode) -> int:
        """Return an episode's session. A new episode keeps its own number, if that is free."""
        if episode.key not in self._session_by_episode:
            number = episode.number
            highest = self._highest_session
            if (
                number is None
                or number > MAX_EPISODE_NUMBER
                or (highest is not None and number <= highest)
            ):
                number = (highest or 0) + 1
            self._session_by_episode[episode.key] = number
            self._highest_session = number
        return self._session_by_episode[episode.key]

    def _command(self, index: int, session: int, title: str, opens: bool) -> ImportRoll:
        roll = self._rolls[index]
        # An import never makes a secret public.
        was_secret = index in self._old_rows and self._old_rows[index].roll.secret
        return ImportRoll(
            file=self._file,
            line=roll.line,
            mark=self._comparison.mark(index),
            session=session,
            episode=title,
            opens=opens,
            who=roll.who,
            label=roll.label,
            faces=roll.faces,
            total=roll.total,
            when=roll.when,
            remark=roll.remark,
            secret=roll.secret or was_secret,
            critical=roll.critical,
        )

    def _secrecy_notes(self, edits: list[int]) -> list[str]:
        notes = []
        now_secret = [self._old_rows[index].entry for index in edits if self._became_secret(index)]
        if now_secret:
            notes.append(
                f"Now secret, and off the players' screens: {numbered(now_secret)}. What was once "
                "public stays in the log, so a .jsonl export still holds it."
            )
        still_secret = sorted(
            old.entry
            for index, old in self._old_rows.items()
            if old.roll.secret and not self._rolls[index].secret
        )
        if still_secret:
            notes.append(
                f"Still secret, though the file no longer says so: {numbered(still_secret)}. "
                "Use ledger reveal N to make one public."
            )
        return notes
