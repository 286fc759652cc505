"""`ledger shell` completes names, shows a status line, and survives any refusal."""

import subprocess

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from ledger.cli.context import Context
from ledger.cli.prompt import CommandCompleter, Prompt


@pytest.fixture
def app(table):
    context = Context()
    yield context
    context.close()


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ro", ["roll"]),
        ("roll m", ["Mira"]),
        ("roll mira ag", ["agility"]),
        ("roll mira --for ", ["The-Flood"]),
        ("roll mira -x ", ["Sailor"]),
        ("countdown tick th", ["The-Flood"]),
        ("rest f", ["finish"]),
        ("gain mira ho", ["hope"]),
        ("why mira st", ["stress", "state"]),
        ('note "unclosed ', []),
        ("use nobody ", []),
    ],
)
def test_the_prompt_completes_commands_names_traits_and_countdowns(table, app, typed, offered):
    table.given('countdown add "The Flood" 4')
    assert [
        completion.text.strip()
        for completion in CommandCompleter(app).get_completions(Document(typed), None)
    ] == offered


def test_the_prompt_has_history_and_a_bottom_line_that_follows_other_writers(table, app):
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        prompt = Prompt(app)
        assert prompt.bottom_line() == " #4 · Fear 2 · Short rests left 3"
        table.given("mark mira hp 6")
        assert prompt.bottom_line().endswith("Mira must make a death move")
        keys.send_text("status\r")
        assert prompt.read() == "status"
        keys.send_text("half typed\x03")
        with pytest.raises(KeyboardInterrupt):
            prompt.read()


def test_no_refusal_ends_the_shell(table):
    lines = (
        'spend fear 9\nfrobnicate\nnote "open\nroll --help\nshell\nhelp\nledger gain '
        "fear\nexit\ngain fear\n"
    )
    shell = table.process("shell", stdin=subprocess.PIPE)
    assert (shell.communicate(lines)[0].count("Error:"), shell.returncode, table["fear"]) == (
        4,
        0,
        3,
    )
