"""What is printed fits the screen, and shows users' text safely."""

import pytest

from ledger import games
from ledger.cli.screen import display_width
from ledger.kit.split import split
from tests.support.driver import Driver


@pytest.mark.parametrize(
    "hostile", ["\x1b[2J", "\x07", "\r", "\n#9 Fake", "\x9b31m", "\x7f", "\u202e", "\u2028"]
)
def test_control_characters_never_reach_the_terminal_raw(table, hostile):
    text = f"a{hostile}b"
    lines = (
        ["note", text],
        ["dispute", "5", text],
        ["session", "start", text],
        ["add", text, "--hp", "6"],
        ["mark", text, "hp"],
        [text],
    )
    results = [
        table.run(line)
        for line in (
            *lines,
            "log",
            "log --json",
            "audit 5",
            "disputes",
            "status",
            "replay --from 1",
        )
    ]
    assert not [result for result in results if hostile in result.out + result.err]
    assert table.json("log --kind note")["entries"][0]["headline"] == f"Note: {text}"


@pytest.mark.parametrize(
    "text", ["[bold]100% {sure}[/bold] <b>it's</b>", "- a list", "-1 to everything"]
)
def test_a_note_is_shown_as_typed(table, text):
    assert table.given(["note", text]).when("log --last 1") == f"#5 Note: {text}"


def test_a_name_in_a_hint_is_safe_to_paste(table):
    output = table.given(["add", "$(rm) O'Neil", "--hp", "1"]).when("mark $ hp")
    assert split(output.partition("move: ")[2])[1] == "$(rm) O'Neil"


@pytest.mark.parametrize("game", games.GAMES)
def test_every_screen_of_every_demo_fits_80_columns(game):
    table = Driver()
    tries = table.run(f"demo --game {game}").out.partition("Try:\n")[2].splitlines()
    lines = [
        *(line for line in tries if "serve" not in line and "setup" not in line),
        "replay --from 1",
        "stats",
        "settings",
        "audit 5",
        "--help",
        "verify",
    ]
    results = [table.run(line) for line in lines]
    assert [result.said for result in results if result.code] == []
    # An audit keeps its command on one line, to be copied.
    shown = (
        line for result in results for line in result.out.splitlines() if line[:8] != "Command "
    )
    assert max(map(display_width, shown)) <= 80
