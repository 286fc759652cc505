"""What is a player's to choose can be said from their seat, and nothing more."""

import pytest

from ledger.campaign import Refusal
from tests.support.driver import Driver

PLAN = "activity ana plan --bet 2 --cards K,Q --dealer 9,9"
HURT = ("damage ana 2", "damage bo 2")
ACQUIRE = "activity ana acquire -a social --asset"


def seated(game, *lines):
    sheet = "--hp 6" if game == "freedom-fantasies" else ""
    return Driver().given(f"new T --game {game}", f"add Ana {sheet}", f"add Bo {sheet}", *lines)


@pytest.mark.parametrize(
    ("game", "before", "own", "not_own"),
    [
        ("freedom-fantasies", (*HURT, "rest short"), "rest take ana", "rest take bo"),
        ("freedom-fantasies", (*HURT, "rest short"), "rest pass ana", "rest finish --for ana"),
        ("freedom-fantasies", (*HURT, "rest long", "rest interrupt"), "rest take ana", "rest long"),
        ("freedom-fantasies", ("rest long",), "camp ana", "camp bo"),
        ("freedom-fantasies", ("rest long",), "lodge ana", "rest interrupt"),
        ("freedom-fantasies", ("rest long",), "go-without ana", "go-without bo"),
        ("freedom-fantasies", (), "retire ana", "sync ana damage=0"),
        ("fallen-empire", ("downtime start",), f"{ACQUIRE} traders", f"{ACQUIRE} cart --as market"),
        ("fallen-empire", (), "away ana", "asset add traders"),
        ("jackrealms", ("downtime start", PLAN), "ask ana why?", "downtime end --lapse"),
        ("jackrealms", ("downtime start", PLAN), "apply ana --give bo", "away bo"),
        ("jackrealms", ("away ana",), "back ana", "sync ana effort=9"),
    ],
)
def test_a_seat_makes_its_own_choices_only(game, before, own, not_own):
    table = seated(game, *before)
    with table.open() as campaign:
        seat, last = campaign.for_players("Ana"), campaign.entry().n
        with pytest.raises(Refusal, match="the GM"):
            seat.run(not_own)
        assert seat.run(own).entry.n == last + 1
