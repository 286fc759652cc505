"""An idle campaign does not hold its file open, since Windows cannot replace an open file."""

import io
import sqlite3
from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from ledger.campaign import Gone, Refusal
from ledger.cli.context import Context
from ledger.cli.prompt import CommandCompleter, Prompt
from ledger.mechanics.notes import Note


@pytest.fixture
def held(table, monkeypatch):
    """The SQLite connections that are open, of those made from now on."""
    connections = set()
    connect = sqlite3.connect

    class Tracked(sqlite3.Connection):
        def close(self):
            connections.discard(self)
            super().close()

    def tracked_connect(*arguments, **options):
        connection = connect(*arguments, factory=Tracked, **options)
        connections.add(connection)
        return connection

    monkeypatch.setattr(sqlite3, "connect", tracked_connect)
    return connections


def test_a_released_file_is_opened_again_by_the_next_read_or_write(table, held):
    with table.open() as campaign:
        history = campaign.history()
        assert len(held) == 1
        campaign.release_file()
        assert not held
        assert [entry.n for entry in history.entries_of(None)] == [1, 2, 3, 4]

        def work():
            campaign.release_file()
            return campaign.do(Note("x"))

        assert campaign.atomically(work).entry.n == 5
    assert not held


def test_a_released_file_that_is_gone_or_closed_is_refused(table):
    with table.open() as campaign:
        history = campaign.history()
        campaign.release_file()
        Path(table.location).unlink()
        with pytest.raises(Gone, match="is gone"):
            list(history.entries_of(None))
    with pytest.raises(Refusal, match="has been closed"):
        list(history.entries_of(None))


def test_a_follower_holds_no_file_while_it_waits(table, held, monkeypatch):
    held_while_waiting = []
    with table.open() as campaign:
        follower = campaign.follow()

        def sleep(seconds):
            held_while_waiting.append(len(held))
            follower.stop()

        monkeypatch.setattr("time.sleep", sleep)
        assert (list(follower), held_while_waiting) == ([], [0])


def test_the_shell_holds_no_file_while_it_waits_for_a_line(table, held, monkeypatch):
    held_while_waiting = []

    class Typed(io.BytesIO):
        def readline(self, most):
            held_while_waiting.append(len(held))
            return super().readline(most)

    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(Typed(b"note x\nroll nobody\n"), "utf-8"))
    assert "#5 Note: x" in table.when("shell")
    assert held_while_waiting == [0, 0, 0]


def test_the_prompt_holds_no_file_after_its_bottom_line_or_a_completion(held):
    app = Context()
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        assert Prompt(app).bottom_line().startswith(" #4")
    assert not held
    assert list(CommandCompleter(app).get_completions(Document("roll m"), None))
    assert not held
    app.close()
