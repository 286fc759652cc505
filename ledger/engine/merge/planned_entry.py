"""Defines one item of a merge's plan."""

from typing import NamedTuple


class Rewrite(NamedTuple):
    """One step that both copies have, by its number in each. Ours is corrected to match theirs."""

    ours: int
    theirs: int


class PlannedEntry(NamedTuple):
    """An entry that a merge is to write.

    It becomes a `correct` if it has a `rewrite`, and a `strike` if it has only `strikes`. With
    neither, it carries the source entry itself, which is a step or an entry on the record.
    """

    source: int  # the entry in the other copy that it comes from, which `--drop` and `--keep` name
    identity: str
    strikes: tuple[int, ...] = ()  # the steps to strike, by their numbers here
    rewrite: Rewrite | None = None
    conflict: str = ""  # why it cannot be carried, if the two copies' corrections conflict
    subject: str = ""  # for an entry on the record, the identity of the entry that it is about
