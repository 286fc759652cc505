"""`play` keeps all of a script or none of it, and gives away no sealed dice."""

import io
from pathlib import Path

import pytest

from tests.support.driver import Driver, folder_contents, ledger, read, write

SCRIPT = "# a made-up night\nnew Zoë\n\nadd Zoë --hp 6  # first\nmark zoë hp\nmark zoë hp 2\n"


def test_each_line_is_its_own_entry_and_undo_step():
    assert "4 entries" in ledger(f"play {write('night.play', SCRIPT)}").said
    assert Driver("zoë.ledger").given("undo")["Zoë.hp.marked"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_script_is_read_however_it_was_saved(encoding, ending):
    Path("night.play").write_bytes(SCRIPT.replace("\n", ending).encode(encoding))
    assert Driver().given("play night.play")["Zoë.hp.marked"] == 3


def test_an_older_encoding_has_to_be_named():
    Path("night.play").write_bytes(SCRIPT.encode("cp1252"))
    assert "--encoding cp1252" in ledger("play night.play").said
    assert Driver().given("play night.play --encoding cp1252")["campaign"] == "Zoë"


@pytest.mark.parametrize(
    "bad",
    [
        "mark nobody hp",
        "mark",
        "frobnicate",
        'note "open',
        "new Again",
        "play night.play",
        "-c other.ledger status",
    ],
)
def test_an_error_names_its_line_and_keeps_nothing(table, bad):
    write("night.play", f"gain fear\nexport recap.md\n{bad}\n")
    assert "night.play:3: " in table.refused("play night.play")
    assert not Path("recap.md").exists()


def test_a_script_that_fails_creates_no_campaign():
    assert ledger(f"play {write('night.play', SCRIPT + 'spend fear 9')}").code == 1
    assert [path.name for path in Path().iterdir()] == ["night.play"]


def test_a_script_sees_its_own_work_and_may_travel_and_correct(table):
    write(
        "night.play",
        "gain fear 1\ngain fear 2\nundo\nredo\nstrike 5\ngain fear --dry-run\nwhy fear\nverify\n",
    )
    assert "Fear: 4 of 12" in table.when("play night.play --dry-run")
    assert table["entry"] == 4
    assert table.json("play night.play")["last"] == 9


@pytest.mark.parametrize("line", ["SHELL", "-c table.ledger shell", "-c table.ledger play s.play"])
def test_no_spelling_lets_a_script_run_what_it_may_not(table, line):
    write("s.play", f"note a\n{line}\nnote b\n")
    assert "a script cannot run" in table.refused("play s.play")


def test_a_piped_script_over_the_limit_is_refused_rather_than_cut(table, monkeypatch):
    monkeypatch.setattr("ledger.core.limits.FILE_BYTES", 20)
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(b"note a\n" * 4), encoding="utf-8")
    )
    assert "over the limit" in table.refused("play -")


def test_no_break_spaces_in_a_script_are_plain_spaces(table):
    table.when("play " + write("pasted.play", 'note\u00a0"The\u00a0ferry\u202fsinks."'))
    assert table.json("log")["entries"][-1]["headline"] == "Note: The ferry sinks."


@pytest.mark.parametrize(("last", "options"), [("note fine", "--dry-run"), ("mark nobody hp", "")])
def test_a_dry_run_or_a_failed_script_leaves_every_file_as_it_was(table, last, options):
    lines = "note never\nexport old.jsonl\nexport new.md\nbackup b.bak\nverify old.jsonl\n"
    table.given("export old.jsonl")
    write("a.play", lines + last)
    before = folder_contents()
    assert table.run(f"play a.play {options}").code == (0 if options else 1)
    assert folder_contents() == before


def test_a_scripts_files_appear_with_its_entries_and_it_can_read_them_meanwhile(table):
    output = table.when(
        "play " + write("a.play", "note a\nexport p.jsonl\nverify p.jsonl\nbackup b")
    )
    assert (
        "No fault found in 5 entries" in output,
        Driver("b")["entry"],
        read("p.jsonl").count("\n"),
    ) == (
        True,
        5,
        5,
    )


def test_a_scripts_dry_run_shows_no_sealed_dice(table):
    output = table.when("play --dry-run -v " + write("a.play", "dice 9d10000\nlog --last 1"))
    faces = " + ".join(str(die["face"]) for die in table.json("dice 9d10000")["dice"])
    assert (faces in output, "made up" in output, "copied" in output) == (False, True, False)


def test_a_failed_script_tells_nothing_of_the_sealed_dice(table):
    lines = "countdown add C 9d10000\ncountdown tick c 99999\ncountdown tick c"
    refusals = {table.refused("play " + write("a.play", lines)) for _ in range(4)}
    assert all("a.play:3: C is at 0 already" in refusal for refusal in refusals)
    assert len(refusals) > 1


def test_a_script_answers_in_json_where_a_line_asks(table):
    assert '"total": 3' in table.when("play " + write("a.play", "dice d6 --dice 3 --json"))
