"""The format only grows."""

import pytest

from ledger import games
from ledger.core.vocabulary import Amount, Value, tag_of
from tests import format_lock
from tests.format_lock import LOCK, broken, fields_of
from tests.support.driver import FROZEN, read, thawed

# Shared events that a game's rules never yield.
UNUSED = {
    "fallen-empire": {"work-begun", "work-ended"},
    "freedom-fantasies": {"work-begun", "work-ended"},
    "jackrealms": {"item-gone"},
}


def test_the_code_keeps_all_that_the_lock_lists():
    assert list(broken(format_lock.parse(read(LOCK)), format_lock.current())) == []


def test_the_lock_lists_all_that_the_code_stores():
    assert read(LOCK) == format_lock.render(format_lock.current())
    assert format_lock.parse(read(LOCK)) == format_lock.current()


class Old(Value):
    amount: Amount = 1


class Wider(Value):
    amount: int | None = 1
    more: tuple[Old, ...] = ()


class Narrower(Value):
    amount: str = 1


class Redefaulted(Value):
    amount: Amount = 2


class Demanding(Old, kw_only=True):
    who: str


@pytest.mark.parametrize(
    ("row", "new", "fault"),
    [
        ("event x", Wider, None),
        ("event x", Narrower, "no longer holds"),
        ("event x", Redefaulted, "default of amount has changed"),
        ("event x", Demanding, "needs a default"),
        ("event x", Value, "amount is gone"),
        ("state 1.1", Wider, "needs a new version"),
    ],
)
def test_the_lock_allows_only_additions(row, new, fault):
    found = list(broken({"G": {row: fields_of(Old)}}, {"G": {row: fields_of(new)}}))
    assert [fault in each for each in found] == ([True] if fault else [])


def test_the_lock_notices_a_renamed_tag_and_takes_a_new_version():
    old = {"G": {"event x": {}, "state 1.1": fields_of(Old)}}
    new = {"G": {"event y": {}, "state 1.2": fields_of(Wider)}}
    assert list(broken(old, new)) == ["G: event x is gone"]


@pytest.mark.parametrize("game", games.GAMES)
def test_a_frozen_campaign_holds_every_command_and_event_of_the_first_release(game):
    with thawed(f"{game}-whole").open() as campaign:
        entries = [campaign.entry(n) for n in range(1, campaign.entry().n + 1)]
    steps = [step for entry in entries for step in (entry, *entry.revised)]
    held = {
        tag_of(each)
        for step in steps
        for each in (step.command, step.full_command, *step.full_events)
    }
    # For each game, the tags that it had when it was first released.
    first_release = dict(line.split(": ") for line in read(FROZEN / "tags.txt").splitlines())
    assert set(first_release[game].split()) - held == UNUSED.get(game, set())
