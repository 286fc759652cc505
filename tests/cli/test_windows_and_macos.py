"""The quirks of Windows and macOS are handled. They are simulated, so these run anywhere."""

import errno
import io
import os
import subprocess
from pathlib import Path, PureWindowsPath

import pytest

from ledger.campaign import Refusal
from ledger.cli.screen import prepare_streams
from ledger.core.text import quoted
from ledger.kit.split import split
from ledger.store import locate
from ledger.store.home import Home
from ledger.store.sqlite import uri_of
from tests.support.driver import Driver, folder_contents, ledger, write
from tests.web.conftest import serve  # noqa: F401


def test_a_windows_share_is_a_path_and_not_a_host(table):
    assert (
        uri_of(PureWindowsPath(r"\\nas\games\a b.ledger"))
        == "file:////nas/games/a%20b.ledger?mode=rw"
    )
    assert uri_of(PureWindowsPath(r"C:\games\a.ledger")) == "file:///C:/games/a.ledger?mode=rw"
    assert Driver(f"/{Path(table.location).absolute()}")["entry"] == 4


@pytest.mark.parametrize(("blocked", "files"), [(2, ["table.ledger"]), (99, [])])
def test_a_rename_that_a_virus_scanner_blocks_is_tried_again_or_leaves_nothing(
    monkeypatch, blocked, files
):
    tries, replace = iter(range(99)), Path.replace

    def scanned(*paths):
        if next(tries) < blocked:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(*paths)

    monkeypatch.setattr(Path, "replace", scanned)
    monkeypatch.setattr("time.sleep", lambda _: None)
    assert (Driver().run("new T").code, list(folder_contents())) == (0 if files else 1, files)


def test_a_hint_on_windows_has_no_single_quotes_and_nothing_that_expands(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert [quoted(name) for name in ("Old Tom", "$(calc)", "%PATH%", "a\\")] == [
        '"Old Tom"',
        "NAME",
        "NAME",
        "NAME",
    ]


@pytest.mark.parametrize(
    ("path", "pasted"),
    [
        (r"srv\t (conflicted copy).ledger", r'"srv\t (conflicted copy).ledger"'),
        (r"C:\games\t.ledger", r'"C:\games\t.ledger"'),
        (r"\\nas\games\t.ledger", '"//nas/games/t.ledger"'),
        ("t.ledger", "t.ledger"),
    ],
)
def test_a_hint_on_windows_keeps_a_path(monkeypatch, path, pasted):
    monkeypatch.setattr("sys.platform", "win32")
    assert quoted(path) == pasted
    assert [PureWindowsPath(word) for word in split(pasted)] == [PureWindowsPath(path)]


CODE_PAGE = {"PYTHONIOENCODING": "cp1252"}


def test_a_pipe_carries_utf_8_both_ways_whatever_the_code_page(table):
    shell = table.process("shell", stdin=subprocess.PIPE, env=os.environ | CODE_PAGE)
    shown = shell.communicate("add Łucja --hp 6\nmark łucja hp\nstatus\nroll 小龙\n")[0]
    assert "Łucja's HP 0 → 1" in shown
    assert "■□□□□□ 1/6" in shown
    assert "小龙" in shown
    assert "\x1b" not in shown


def test_a_piped_line_in_a_code_page_is_refused_with_the_way_to_send_it(table, monkeypatch):
    typed = io.BytesIO("note café\nnote tea\n".encode("cp850"))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(typed, "utf-8"))
    said = table.when("shell")
    assert "#5 Note: tea" in said
    assert "chcp 65001" in said


def test_a_terminal_keeps_its_encoding_and_gets_ascii_for_what_that_lacks(monkeypatch):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    shown = Terminal()
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(shown, "cp1252"))
    monkeypatch.setattr("sys.stderr", io.StringIO())
    prepare_streams()
    print("café → ■□ Ł", end="", flush=True)
    assert shown.getvalue() == b"caf\xe9 -> #. \\u0141"


def test_the_qr_code_survives_a_pipe(table, serve, monkeypatch):  # noqa: F811
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    printed = serve(table, "--port", "0", "--public-url", "https://table.example").printed
    assert "▀" in printed
    assert "\\u" not in printed


def test_the_attribute_files_of_macos_are_not_campaigns(table):
    write("._table.ledger", "")
    assert (ledger("status").code, ledger("campaigns").said) == (0, "table.ledger")


def test_a_commit_reaches_the_disk_itself_on_macos(table):
    store = locate(table.location).open()
    assert store._execute("PRAGMA fullfsync") == [(1,)]
    store.close()


def deny(*arguments, **options):
    raise PermissionError(errno.EACCES, "Access is denied")


@pytest.mark.parametrize("platform", ["win32", "linux"])
@pytest.mark.parametrize(
    ("denied", "line"),
    [
        ("replace", "export rolls.csv"),
        ("open", "export rolls.csv"),
        ("open", "play rolls.csv"),
        ("open", "library add rolls.csv"),
    ],
)
def test_a_file_that_is_denied_on_windows_may_be_open_elsewhere(
    table, monkeypatch, platform, denied, line
):
    table.given("export rolls.csv", "library add --sample")
    monkeypatch.setattr("time.sleep", lambda _: None)
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        patch.setattr(Path, denied, deny)
        said = table.run(line).said
    assert "Access is denied" in said
    assert ("close it and try again" in said) == (platform == "win32")


def test_a_campaign_that_windows_cannot_open_may_be_open_elsewhere(table, monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    monkeypatch.setattr("ledger.store.sqlite.uri_of", lambda path: "file:missing?mode=rw")
    with pytest.raises(Refusal, match="cannot be opened") as refused:
        table.open()
    assert "close it and try again" in refused.value.hint


@pytest.mark.parametrize(
    ("usual", "long"),
    [
        (r"C:\t.ledger", r"\\?\C:\t.ledger"),
        (r"\\nas\games\t.ledger", r"\\?\UNC\nas\games\t.ledger"),
    ],
)
def test_the_long_form_of_a_windows_path_is_not_a_copy(monkeypatch, usual, long):
    with monkeypatch.context() as patch:
        patch.setattr("os.path.realpath", str)
        homes = [Home(PureWindowsPath(path)) for path in (usual, long, r"D:\t.ledger")]
    assert homes[0].path_hashes() == homes[1].path_hashes() != homes[2].path_hashes()
