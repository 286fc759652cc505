"""Commands as people type them, and what comes back on the screen."""

import os
import subprocess
import unicodedata
from pathlib import Path

import pytest

from ledger import games
from ledger.cli.screen import display_width
from ledger.kit.split import split
from tests.support.driver import COMMAND, Driver, ledger


@pytest.mark.parametrize(
    "typed", ["zoë", "ZOË ASHGROVE", unicodedata.normalize("NFD", "Zoë"), "zoe", "zoë-ash", "z"]
)
def test_a_name_matches_in_any_case_or_form_or_by_a_unique_prefix(table, typed):
    table.given('add "Zoë Ashgrove" --hp 6 --armour 2', ["MARK", typed, "ARMOUR"])
    assert table["Zoë Ashgrove.armor.marked"] == 1


def test_an_exact_name_wins_and_an_unclear_one_is_refused_with_the_candidates(table):
    assert table.given("add Mirabel --hp 6", "mark mira hp")["Mira.hp.marked"] == 1
    assert "could be Mira or Mirabel" in table.refused("mark mir hp")
    assert "Choose Mira, Bram or Mirabel" in table.refused("mark tess hp")


@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("2d6+3 -d 4,5", 12),
        ("D20 -d 7", 7),
        ('4d6kh3 -d "1 6 3 3"', 12),
        ("2d20kl1 -d 15,4", 4),
        ("1d8 + 2d6 - 1 -d 8,1,2", 10),
        ("d% -d 100", 100),
        ("3d1-1d1", 2),
    ],
)
def test_dice_notation(table, words, total):
    assert table.json(f"dice {words}")["total"] == total


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("dice d0", "1 to 10,000 sides"),
        ("dice 0d6", "impossible"),
        ("dice 2d6kh3", "impossible"),
        ("dice 1001d6", "at most 1,000 dice"),
        ("dice 600d6+600d6", "at most 1,000 dice"),
        ("dice d10001", "1 to 10,000 sides"),
        ("dice 2d6 3", "not a number or a roll"),
        ("dice 7", "no dice"),
        ("dice " + "1+" * 200 + "d6", "too long"),
        ("note " + "x" * 10_001, "at most 10,000"),
        ("gain fear --note " + "x" * 10_001, "at most 10,000"),
        ("add " + "x" * 101 + " --hp 6", "at most 100"),
        ("gain fear " + "9" * 5000, "sensible size"),
        ("mark mira hp two", "not a whole number"),
        ("status --at 0", "no entry #0"),
        ("replay --session 9", "no session 9"),
        ("session start --number 1", "cannot be 1"),
        ("settings colour=red", "no setting"),
        ("rest", "short, long, finish or interrupt"),
        ("activity mira train", "Fallen Empire and Jackrealms"),
        ("rol mira", "Did you mean roll"),
        ("note hush --secrte", "--secret"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_gets_a_cause_and_a_hint(table, line, cause):
    assert cause in table.refused(line)


def test_a_refusal_exits_1_and_bad_usage_2(table):
    assert [table.run(line).code for line in ("status", "spend fear 9", "spend")] == [0, 1, 2]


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


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("note it's Mira's turn", ["note", "it's", "Mira's", "turn"]),
        ('note \'a b\' "c \\" d" # why', ["note", "a b", 'c " d']),
        ("note “curly quotes”", ["note", "curly quotes"]),
        ("ledger audit #41", ["audit", "#41"]),
        ("import C:\\rolls\\a.csv --note='a b'", ["import", "C:\\rolls\\a.csv", "--note=a b"]),
        ("mark 'O'\"'\"'Neil $x' hp", ["mark", "O'Neil $x", "hp"]),
        ('note ""', ["note", ""]),
    ],
)
def test_a_line_is_split_as_a_person_means_it(line, words):
    assert split(line) == words


def test_a_name_in_a_hint_is_safe_to_paste(table):
    said = table.given(["add", "$(rm) O'Neil", "--hp", "1"]).when("mark $ hp")
    assert split(said.partition("move: ")[2])[1] == "$(rm) O'Neil"


@pytest.mark.parametrize("game", games.GAMES)
def test_every_screen_of_every_demo_fits_80_columns(game):
    table = Driver()
    tries = table.run(f"demo --game {game}").out.partition("Try:\n")[2].splitlines()
    lines = [
        *(line for line in tries if "serve" not in line),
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
    shown = (line for each in results for line in each.out.splitlines() if line[:8] != "Command ")
    assert max(map(display_width, shown)) <= 80


def test_output_survives_a_windows_code_page(table):
    table.given("add 小龙 --hp 6")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    shown = [
        table.process(*words, env=environment, encoding="cp1252").communicate()[0]
        for words in (["mark", "mira", "hp"], ["status"])
    ]
    assert "0 -> 1" in shown[0]
    assert "#..... 1/6" in shown[1]
    assert "\x1b" not in shown[1]


def test_a_command_loads_only_its_own_game_and_no_web_or_import_library(table):
    loaded = subprocess.run(
        [COMMAND[0], "-X", "importtime", *COMMAND[1:], "roll", "mira"],
        capture_output=True,
        text=True,
    ).stderr
    assert "daggerheart" in loaded
    assert not [
        name
        for name in (
            "jackrealms",
            "daggerheart.offers",
            "starlette",
            "jinja2",
            "prompt_toolkit",
            "openpyxl",
            "dateutil",
            "psycopg",
        )
        if name in loaded
    ]


def test_the_campaign_is_the_option_then_the_variable_then_the_only_file(monkeypatch):
    assert "ledger new NAME" in ledger("status").said
    ledger('new "Les Écumeurs"')
    assert "Les Écumeurs" in ledger("status").said
    ledger("new Other")
    assert "several campaigns" in ledger("status").said
    monkeypatch.setenv("LEDGER_CAMPAIGN", "other.ledger")
    assert ledger("status").out.startswith("Other")
    assert ledger("status -c les-écumeurs.ledger").out.startswith("Les")


@pytest.mark.parametrize("line", ["new Again", "demo", "backup table.ledger"])
def test_nothing_is_created_over_an_existing_file(table, line):
    assert "exists already" in table.refused(line)


def test_a_dry_run_of_new_creates_nothing():
    assert "would be kept" in ledger("new Trial --dry-run").said
    assert list(Path().iterdir()) == []


def test_sessions_are_numbered_on_from_where_the_table_is():
    table = Driver().given("new T", "session start --number 0")
    assert [
        table["session"],
        table.given("session start")["session"],
        table.given("session start --number 12", "session start")["session"],
    ] == [0, 1, 13]


def test_a_session_ends_with_a_summary_and_starts_with_the_party(table):
    table.given(
        "feature add mira Rally --per session",
        "use mira rally",
        "roll mira 9,4 -v 10",
        "level-up bram",
    )
    assert "1 roll. Action rolls: Success with Hope 1" in table.when("session end")
    assert "Refreshed for Mira: Rally" in (said := table.when("session start"))
    assert "Hope ■■■□□□ 3/6" in said


def test_replay_tells_the_latest_session_with_play_in_it(table):
    table.given("note dusk", "roll mira 9,4", "session start Empty", "session end")
    assert table.json("replay")["session"] == 1
    assert [each["entry"] for each in table.json("replay --brief")["entries"]] == [4, 5]
    assert [each["entry"] for each in table.json("replay --from 6 --to 7")["entries"]] == [6, 7]


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        ("--who bram", [3, 6]),
        ("--kind rest", [7, 8]),
        ("--kind rolls", [5, 6]),
        ("--find WOLVES", [8]),
        ("--session 2", [9]),
        ("--session 1 --last 2", [7, 8]),
    ],
)
def test_the_log_is_filtered(table, options, numbers):
    table.given("roll mira", "roll bram", "rest short", "rest interrupt wolves", "session start")
    assert [each["entry"] for each in table.json(f"log {options}")["entries"]] == numbers


def test_diff_and_why_follow_a_value(table):
    table.given(
        "mark mira hp 2", "mark mira hp", "undo", "clear mira hp", "effect add mira Blessed"
    )
    assert (
        table.when("diff 4 9")
        == "From #4 to #9: Mira's HP 0 → 1 of 6 marked; Effects none → Blessed"
    )
    assert [
        (each["told"]["entry"], each["after"]) for each in table.json("why mira hp")["causes"]
    ] == [(2, 0), (5, 2), (8, 1)]


def test_an_ordinary_shell_completes_names(table):
    table.given('add "Mad $Max" --hp 6')
    environment = os.environ | {
        "_LEDGER_COMPLETE": "bash_complete",
        "COMP_WORDS": "ledger roll m",
        "COMP_CWORD": "2",
    }
    assert subprocess.check_output(COMMAND, env=environment, text=True).split() == [
        "plain,Mira",
        "plain,'Mad-$Max'",
    ]


@pytest.mark.parametrize(
    "line", ["help undo --note", "help note --", "help export out.csv --session", "help --json"]
)
def test_asking_for_help_never_runs_the_command(table, line):
    before = table.json("receipt")
    assert table.when(line).startswith("Usage:")
    assert table.json("receipt") == before


@pytest.mark.parametrize("faces", ["1 2 3", "1, 2, 3", "1,2, 3", "1 ,2 ,3", "1 , 2 , 3"])
def test_faces_need_no_quotes_around_their_spaces(table, faces):
    assert table.json(f"dice 3d6 --dice {faces}")["total"] == 6
