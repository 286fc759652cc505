"""Nothing is lost or leaked by an export, a script, a slip in typing or a failing terminal."""

import errno
import io
import signal
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from ledger.cli.context import Context
from ledger.cli.main import run
from ledger.cli.screen import Screen
from ledger.core.text import quoted
from ledger.store import locate
from ledger.store.sqlite import uri_of
from tests.support.driver import COMMAND, Driver, ledger, read, write

ENDINGS = pytest.mark.parametrize("ending", ["jsonl", "csv", "md", "html"])


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@ENDINGS
def test_an_export_replaces_an_earlier_one_that_held_no_more(table, ending):
    name = f"out.{ending}"
    table.given(f"export {name} --session 1", "roll mira", f"export {name}", "undo", "dice d6 -s")
    table.given(f"export {name}", "dice d6 --secret --note zzyzx", f"export {name} --gm")
    assert "zzyzx" in read(name)


@ENDINGS
@pytest.mark.parametrize(
    ("first", "then", "loss"),
    [("--gm", "", "the GM's secrets"), ("", "--session 1", "holds ")],
)
def test_an_export_does_not_replace_a_fuller_one(table, ending, first, then, loss):
    table.given("dice d6 --secret", "session start", "roll mira", f"export out.{ending} {first}")
    before = folder()
    assert loss in table.refused(f"export out.{ending} {then}")
    assert folder() == before
    table.when(f"export out.{ending} {then} --force")
    assert folder() != before


@ENDINGS
@pytest.mark.parametrize(
    "edit", [lambda data: data + b"mine", lambda data: data.replace(b"Mira", b"Mina")]
)
def test_an_export_does_not_replace_one_that_was_edited(table, ending, edit):
    path = Path(f"out.{ending}")
    table.given("roll mira", f"export {path}")
    path.write_bytes(edit(path.read_bytes()))
    assert "has been edited" in table.refused(f"export {path}")


@ENDINGS
def test_an_export_does_not_replace_that_of_a_copy_that_went_further(table, ending):
    table.when("backup copy.bak")
    Driver("copy.bak").given("roll mira", f"export out.{ending}")
    assert "holds entries" in table.given("note other").refused(f"export out.{ending}")


def test_a_campaign_rebuilt_from_the_players_copy_says_what_it_lacks(table):
    table.given("foe add Ogre --hp 5", "export out.jsonl")
    assert "secrets are missing from 1 of them" in ledger("new B --from out.jsonl", "b.bak").said


@pytest.mark.parametrize(("last", "options"), [("note fine", "--dry-run"), ("mark nobody hp", "")])
def test_a_dry_run_or_a_failed_script_leaves_every_file_as_it_was(table, last, options):
    lines = "note never\nexport old.jsonl\nexport new.md\nbackup b.bak\nverify old.jsonl\n"
    table.given("export old.jsonl")
    write("a.play", lines + last)
    before = folder()
    assert table.run(f"play a.play {options}").code == (0 if options else 1)
    assert folder() == before


def test_a_scripts_files_appear_with_its_entries_and_it_can_read_them_meanwhile(table):
    said = table.when("play " + write("a.play", "note a\nexport p.jsonl\nverify p.jsonl\nbackup b"))
    assert ("Sound: 5 entries" in said, Driver("b")["entry"], read("p.jsonl").count("\n")) == (
        True,
        5,
        5,
    )


def test_a_scripts_dry_run_shows_no_sealed_dice(table):
    said = table.when("play --dry-run -v " + write("a.play", "dice 9d10000\nlog --last 1"))
    faces = " + ".join(str(die["face"]) for die in table.json("dice 9d10000")["dice"])
    assert (faces in said, "made up" in said, "copied" in said) == (False, True, False)


def test_a_failed_script_tells_nothing_of_the_sealed_dice(table):
    lines = "countdown add C 9d10000\ncountdown tick c 99999\ncountdown tick c"
    said = {table.refused("play " + write("a.play", lines)) for _ in range(4)}
    assert all("a.play:3: C is at 0 already" in each for each in said)
    assert len(said) > 1


@pytest.mark.parametrize(
    "line",
    [
        "note the mayor did it #spoiler --secret",
        "note the mayor did it # -s",
        'note "the mayor did it --secret"',
        'note "the mayor did it"--secret',
        'note "the mayor did it —secret"',
        "note the mayor did it—secret",
        "note the mayor did it — secret",
        "note the mayor did it -- secret",
        "note -- the mayor did it --secret",
        "note 'tis the mayor --secret, isn't it",
        "note the mayor did it —secert",
        "note the mayor did it \\",
        "dice d20 --note --secret",
        "roll mira --note 'the mayor --secret'",
        "correct 4 'note the mayor #spoiler --secret'",
    ],
)
def test_a_line_that_might_have_meant_a_secret_is_refused(table, line):
    assert table.run(["play", write("a.play", line)]).code == 1
    assert table["entry"] == 4


@pytest.mark.parametrize("flag", ["—secret", "–secret", "––secret", "-–SECRET", "−s"])
def test_a_long_dash_makes_a_secret_too(table, flag):
    assert "[secret]" in table.when(f"note the mayor did it {flag}")


@pytest.mark.parametrize("text", ["a top-secret door", "a door — secret and dark", "it's secret"])
def test_a_note_may_still_speak_of_secrets(table, text):
    assert table.when(f"note {text} # a comment") == f"#5 Note: {text}"


@pytest.mark.parametrize(
    "line",
    [
        "roll mira --vs 10 --vs 14",
        "roll mira --reaction -r",
        "note a --note b -n c",
        "log --last 1 --last 2",
        "-c table.ledger status -c table.ledger",
        "correct 4 'dice d6 --dice 1' --dice 2",
        "correct 4 'note a --id b'",
        "settings --note why",
        "replay --step --json",
        "import party.toml --die d20",
        "import rolls.csv --set hp=3",
        "import rolls.csv --column total=Total --column Total=Name",
    ],
)
@pytest.mark.parametrize("scripted", [False, True])
def test_an_option_given_twice_or_to_no_effect_is_refused(table, line, scripted):
    write("party.toml", "[Tess]\nhp = 5")
    write("rolls.csv", "Name,Total\nWren,12")
    assert table.refused(f"play {write('a.play', line)}" if scripted else line)


def test_a_script_answers_in_json_where_a_line_asks(table):
    assert '"total": 3' in table.when("play " + write("a.play", "dice d6 --dice 3 --json"))


def shell(line, **options):
    words = " ".join(COMMAND)
    return subprocess.run(f"{words} {line}", shell=True, capture_output=True, text=True, **options)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_recorded_entry_does_not_look_failed_when_printing_fails(table):
    rolled, looked = shell("roll mira > /dev/full"), shell("status > /dev/full")
    assert (rolled.returncode, looked.returncode, table["entry"]) == (0, 1, 5)
    assert rolled.stderr.startswith("#5 is recorded, so do not repeat it.")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("roll mira >&-", 0),
        ("roll nobody 2>&-", 1),
        ("shell <&-", 0),
        ("play - <&-", 1),
        ("shell < /dev/zero", 1),
    ],
)
def test_a_closed_or_endless_stream_gives_no_traceback(table, line, code):
    done = shell(line, timeout=60)
    assert (done.returncode, "Traceback" in done.stderr) == (code, False)


def test_ctrl_c_during_start_up_gives_no_traceback():
    hook = (
        "import sys, ledger.__main__ as m\n"
        "def stop(event, _):\n    if event == 'import': raise KeyboardInterrupt\n"
        "sys.addaudithook(stop); m.main()"
    )
    done = subprocess.run([sys.executable, "-c", hook], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_a_kill_while_a_new_campaign_is_played_leaves_no_draft():
    write("a.play", "new T\n" + "note x\n" * 200_000)
    playing = Driver().process("play", "a.play")
    while not list(Path().glob(".*.draft")):
        assert playing.poll() is None
    playing.send_signal(signal.SIGTERM)
    assert (playing.communicate()[0], list(folder())) == ("", ["a.play"])


class WindowsStream(io.StringIO):
    """NUL claims to be a terminal, and a closed pipe is an invalid argument."""

    closed_pipe = False

    def isatty(self):
        return not self.closed_pipe

    def write(self, text):
        if self.closed_pipe:
            raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize("closed_pipe", [False, True])
def test_nul_and_a_closed_pipe_on_windows_are_no_errors(table, capsys, closed_pipe):
    stream, app = WindowsStream(), Context()
    stream.closed_pipe = closed_pipe
    app.screen = Screen(stream)
    assert (run(app, ["note", "x"]), capsys.readouterr().err) == (0, "")
    app.close()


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
    assert (Driver().run("new T").code, list(folder())) == (0 if files else 1, files)


def test_a_hint_on_windows_has_no_single_quotes_and_nothing_that_expands(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert [quoted(name) for name in ("Old Tom", "$(calc)", "%PATH%")] == [
        '"Old Tom"',
        "NAME",
        "NAME",
    ]


def test_the_attribute_files_of_macos_are_not_campaigns(table):
    write("._table.ledger", "")
    assert (ledger("status").code, ledger("campaigns").said) == (0, "table.ledger")


def test_a_commit_reaches_the_disk_itself_on_macos(table):
    store = locate(table.location).open()
    assert store._execute("PRAGMA fullfsync") == [(1,)]
    store.close()
