"""A players' log with text that was taken back is exported only if the GM insists."""

from pathlib import Path

import pytest

from ledger import games
from tests.support.driver import Driver, read, write


@pytest.mark.parametrize(
    ("lines", "holder"),
    [
        (["note Zzyzx", "undo"], 5),
        (["roll mira --note Zzyzx", "strike 5"], 5),
        (["foe add Zzyzx --hp 5", "rewind 4"], 5),
        (["countdown add Zzyzx 4", "correct 5 'countdown add Zzyzx 4 --secret'"], 5),
        (["note a", "correct 5 'note Zzyzx'", "correct 5 'note Zzyzx --secret'"], 6),
        (["note a --secret", "correct 5 'foe add Zzyzx --hp 5'", "undo"], 6),
        (["dice d6 -d 3", "correct 5 'dice d6 -d 3 --note Zzyzx'", "undo"], 6),
        (["note Zzyzx", "session start", "strike 5"], 5),
    ],
)
def test_a_players_log_with_withdrawn_words_stops_and_shows_them(table, lines, holder):
    table.given(*lines)
    for options in ("", "--force", "--session 1"):
        assert f'#{holder}: "Zzyzx"' in table.refused(f"export out.jsonl {options}")
    assert "Zzyzx" not in table.refused("export out.jsonl --players")
    assert not Path("out.jsonl").exists()
    assert holder in table.json("export out.jsonl --with-withdrawn")["withdrawn"]
    assert ("Zzyzx" in read("out.jsonl"), table.json("verify out.jsonl")["ok"]) == (True, True)


def test_an_imported_roll_that_was_made_secret_stops_the_players_log(table):
    for mark in ("", "x"):
        table.when("import " + write("in.csv", f"Name,d20,Secret\nWren,17,\nPell,9,{mark}\n"))
    assert "Pell" in table.refused("export out.jsonl")


def test_withdrawn_words_stop_only_a_players_log_that_would_hold_them(table):
    table.given("roll mira", "undo", "note back", "undo", "redo", "session start", "note a", "undo")
    table.given("export gm.jsonl --gm", "export one.jsonl --session 1")
    table.given("export recap.md", "export recap.html", "export rolls.csv")
    with table.open() as campaign:
        assert len(list(campaign.export())) == 12


@pytest.mark.parametrize("game", games.GAMES)
def test_no_demo_has_withdrawn_words(game):
    assert Driver().given(f"demo --game {game}").json("export out.jsonl")["withdrawn"] == []
