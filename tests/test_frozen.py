"""Campaigns as format 1 stored them. Every release has to open them, with the same answers."""

import json

import pytest

from ledger.bot.binding import seat_of
from ledger.web import links
from tests.support.driver import FROZEN, read, thawed

# The sentences in the frozen answers that have since been reworded, with today's words.
REWORDED = {"Toll Troll owes Mira damage": "Roll damage for Toll Troll's hit on Mira"}


def narrowed(answer, like):
    """An answer may gain fields in a later release, but may not lose or change one."""
    if isinstance(answer, dict) and isinstance(like, dict) and like:
        return {key: narrowed(answer[key], like[key]) for key in like if key in answer}
    return answer


@pytest.fixture(params=sorted(path.stem for path in FROZEN.glob("*.ledger")))
def frozen(request):
    answers = read(FROZEN / f"{request.param}.json")
    for old, new in REWORDED.items():
        answers = answers.replace(json.dumps(old), json.dumps(new))
    return thawed(request.param), json.loads(answers)


@pytest.mark.parametrize("snapshots", [True, False])
def test_a_frozen_campaign_gives_the_same_answers(frozen, snapshots, monkeypatch):
    table, answers = frozen
    if not snapshots:
        monkeypatch.setattr("ledger.engine.log.snapshots.Snapshots.latest", lambda *_: None)
    for line, expected in answers.items():
        assert narrowed(table.json(line), expected) == expected, line


def test_a_frozen_campaign_plays_on(frozen):
    table, answers = frozen
    table.given("dice d20", "undo", "rewind 3", "undo")
    assert table.json("verify")["entries"] == answers["verify"]["entries"] + 4
    assert table["characters"].keys() == answers["status"]["characters"].keys()


def test_the_links_and_discord_seats_of_a_frozen_campaign_open_the_same_characters():
    given = dict(
        line.split(" ", 1) for line in read(FROZEN / "daggerheart-merged.links").splitlines()
    )
    with thawed("daggerheart-merged").open() as campaign:
        assert {token: seat.name for token, seat in links.seats(campaign).items()} == given
        assert seat_of(campaign, channel=2, member=4).who == list(given.values())[2]
