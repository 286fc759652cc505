"""Collects whatever stops a merge, so that one refusal can name all of it."""

from collections.abc import Collection, Iterable

from ledger.core.refusals import Refusal, RulesChanged
from ledger.core.text import numbered
from ledger.engine.merge.results import Divergence, Unmergeable
from ledger.engine.write import corrections


class Obstacles:
    """The other copy's entries that stop a merge, by their numbers there.

    An entry is *blocked* if it was refused here, so that it can only be dropped. It is *in doubt*
    if it could be carried but may be a mistake, so that the GM has to keep it or drop it.
    """

    def __init__(self, kept: Collection[int]) -> None:
        self.causes: dict[int, str] = {}
        self.forgiving_would_help = False
        self._kept = kept
        self._in_doubt: set[int] = set()
        self._rules_have_changed = False

    def doubt(self, number: int, cause: str) -> None:
        """Ask the GM about an entry, unless they have already chosen to keep it."""
        if number not in self._kept:
            self._in_doubt.add(number)
            self.causes[number] = cause

    def block(self, number: int, refusal: Refusal) -> None:
        """Record that an entry was refused. This replaces a doubt, but not an earlier refusal."""
        if number in self._in_doubt or number not in self.causes:
            self._in_doubt.discard(number)
            self.causes[number] = refusal.cause
        if isinstance(refusal, RulesChanged):
            self._rules_have_changed = True

    def refusal(self, apart: Divergence) -> Unmergeable:
        causes = dict(sorted(self.causes.items()))
        if self._in_doubt:
            verdict = "cannot be merged without your decision"
        else:
            verdict = "can no longer happen here"
        cause = f"{numbered(causes)} of {apart.source} {verdict}. {corrections.list_causes(causes)}"
        return Unmergeable(cause, *self._advice(), apart=apart, impossible=causes)

    def _advice(self) -> list[str]:
        drop = f"Add --drop {_with_commas(self.causes)} to leave {_pronoun(self.causes)} behind"
        if self.causes.keys() - self._in_doubt:
            drop += ", or first correct what is in the way here"
        advice = [f"{drop}."]
        if doubts := self._in_doubt:
            advice.append(f"Add --keep {_with_commas(doubts)} to carry {_pronoun(doubts)} anyway.")
        if self.forgiving_would_help:
            advice.append(f"Add --forgive {corrections.WHY_FORGIVE}.")
        if self._rules_have_changed:
            advice.append("Add --yes to go on under today's rules.")
        return advice


def _with_commas(numbers: Iterable[int]) -> str:
    return ",".join(map(str, sorted(numbers)))


def _pronoun(numbers: Collection[int]) -> str:
    return "it" if len(numbers) == 1 else "them"
