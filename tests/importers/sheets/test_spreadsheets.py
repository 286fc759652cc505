import datetime
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.importers.support import bring
from tests.support.driver import write

SHEET = (
    "Episode,Character,Type of Roll,Total,Natural,Notes\n1,Zoë,Stealth,17,14,quiet\n1,Pell,"
    "Insight,Nat20,20,\n3,Zoë,Attack,Unknown,,\n"
)
TOLD = [
    'Zoë rolls Stealth: 17 (14 on a d20). "quiet"',
    "Pell rolls Insight: 20 on a d20.",
    "Zoë rolls Attack: the result is not known.",
]


def told(table):
    return [entry["headline"] for entry in table.json("log --kind import")["entries"]]


@pytest.mark.parametrize(
    "saved",
    [
        SHEET,
        SHEET.replace(",", ";"),
        SHEET.replace(",", "\t").replace("\n", "\r\n"),
        "sep=;\n" + SHEET.replace(",", ";"),
        "\ufeffOur rolls, kept by Pell\n\n,,,\n"
        + SHEET.replace("\n1,P", "\n\n,,,,,\n1,P")
        + "Total,,,17\n",
        SHEET.replace("Type of Roll", " TYPE_OF_ROLL ")
        .replace("17,14", '"17.0", 14')
        .replace("1,Pell", ",Pell "),
        "# made up\n" + SHEET.replace("\n1,", "\nC1E01,").replace("\n3,", "\nC1E003,"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(table, saved):
    assert bring(table, saved)["sessions"] == [2, 3]
    assert told(table) == TOLD


def test_a_workbook_is_read_tab_by_tab(table):
    book = openpyxl.Workbook()
    book.active.append(["A summary"])
    for title, day in (("Early", 1), ("Late", 8)):
        tab = book.create_sheet(title)
        tab.append(["Date", "Who", "d20"])
        tab.append([datetime.datetime(2024, 3, day, 19, 30), "Pell", 7.0])
    book.save("rolls.xlsx")
    report = table.json("import rolls.xlsx")
    assert (report["imported"], report["sessions"], len(report["skipped"])) == (2, [2, 3], 1)
    assert "session 3: 2024-03-08" in table.when("replay")


def test_an_import_changes_no_track_leaves_the_session_open_and_is_one_undo(table):
    before = table.json("status")
    assert bring(table, SHEET, "--dry-run")["preview"] == TOLD
    assert table.json("status") == before
    table.given("import rolls.csv", "note live")
    assert table.json("status") == before | {"entry": 8}
    assert [
        [entry["entry"] for entry in table.json(f"replay --session {k}")["entries"]]
        for k in (1, 2, 3)
    ] == [[4, 8], [5, 6], [7]]
    assert "the import of rolls.csv" in table.given("undo").when("undo")
    assert (told(table), table.json("import rolls.csv")["imported"]) == ([], 3)


def test_an_imported_roll_is_its_files_word(table):
    bring(table, SHEET)
    assert "imported from rolls.csv, line 3" in table.when("audit 6")
    assert table.json("stats --who pel")["origins"] == {"imported": 1}


def test_a_longer_version_adds_only_the_new_rolls_and_equal_rolls_both_count(table):
    again = "3,Zoë,Attack,12,9,\n"
    counts = [
        bring(table, text, name=name)
        for text, name in (
            (SHEET, "a.csv"),
            (SHEET, "b.csv"),
            (SHEET + again * 2, "c.csv"),
            (SHEET + again * 3, "a.csv"),
        )
    ]
    assert [(report["imported"], report["already"]) for report in counts] == [
        (3, 0),
        (0, 3),
        (2, 3),
        (1, 5),
    ]
    assert len(table.json("replay --session 3")["entries"]) == 4


@pytest.mark.parametrize(
    ("second", "name", "imported"),
    [
        ("3\n9\n3\n12\n7\n3\n", "more.txt", 1),
        ("3\n12\n9\n3\n7\n5\n", "other.txt", 6),
        ("3\n9\n", "faces.txt", 0),
        ("3\n9\n8\n1\n1\n", "faces.txt", 5),
    ],
)
def test_bare_faces_repeat_only_as_a_version_of_the_same_list(table, second, name, imported):
    bring(table, "3\n9\n3\n12\n7\n", "--die d12", "faces.txt")
    assert bring(table, second, "--die d12", name)["imported"] == imported


def test_a_struck_roll_does_not_come_back(table):
    bring(table, SHEET)
    assert bring(table.given("strike 6"), SHEET)["imported"] == 0


@pytest.mark.parametrize(
    ("text", "options", "dice"),
    [
        ("Who,D20?,Natural\nA,Yes,5\nA,No,5\n", "", {"d20": 1}),
        (
            'Who,Die,Roll\nA,d8,5\nA,20,5\nA,2d6,"3,4"\nA,2d6,7\n',
            "--die d4",
            {"d6": 2, "d8": 1, "d20": 1},
        ),
        ("Name,Hope,Fear,Total\nA,9,4,15\nA,13,4,19\n", "", {"d12": 3}),
        ("Date,Roll\n1-Jan-21,17\n2-Jan-21,Nat20\n", "--die d20", {"d20": 2}),
        ("Who,Total\nA,17\nA,Nat1\n", "--die d20", {"d20": 1}),
        ("Date,Black,Blue\n2013-10-03,-3,2\nNone,,4\n", "", {}),
        ("Spieler,Wurf\nA,5\n", "--column who=Spieler --column face=wurf --die d6", {"d6": 1}),
        ("Session,d6,d20\n1,5,15\n", "", {"d6": 1, "d20": 1}),
        ("# my die\n5\n6 1\n", "--die 6", {"d6": 3}),
    ],
)
def test_faces_are_counted_only_for_the_die_that_the_file_means(table, text, options, dice):
    assert bring(table, text, options)["imported"]
    assert {size: die["count"] for size, die in table.json("stats")["dice"].items()} == dice


def test_an_impossible_face_is_lost_its_total_kept_and_no_row_vanishes(table):
    report = bring(
        table,
        'Who,Total,Natural,Notes\nA,25,21,"two\nlines"\n,,,just a '
        "remark\nWho,Total,Natural,Notes\n",
    )
    assert report["faces_lost"] == [{"line": 2, "reason": "'21' is not a face of a d20"}]
    assert [(row["line"], row["reason"]) for row in report["skipped"]] == [
        (4, "it holds no roll"),
        (5, "it repeats the header"),
    ]
    assert told(table) == ['A rolls: 25. "two lines"']


@pytest.mark.parametrize(
    ("cell", "total"),
    [
        ("1,250", 1250),
        ("1.250", 1250),
        ("1 250", 1250),
        ("17.000", 17),
        ("17,0", 17),
        ("1.7E+01", 17),
        ("(1)", -1),
        ("1-", -1),
        ("−1", -1),
        ("17.5", None),
    ],
)
def test_a_total_is_the_same_number_however_it_is_shown(table, cell, total):
    bring(table, f"Who;Type;Total\nA;Attack;{cell}\n")
    assert table.json("audit 5")["total"] == total


def test_a_row_that_starts_with_a_spreadsheets_error_is_not_a_comment(table):
    report = bring(table, "Episode,Who,Total\n#REF!,A,5\n# lunch\n")
    assert (report["imported"], report["skipped"]) == (
        1,
        [{"line": 3, "reason": "it is a comment"}],
    )


@pytest.mark.parametrize(
    "day", ["2024-03-15", "15/03/2024", "3/15/24", "15-Mar-24", '"March 15, 2024 19:30"', "45366"]
)
def test_a_day_is_the_same_session_however_it_is_spelled(table, day):
    bring(table, f"Date,Total\n{day},9\n")
    assert "session 2: 2024-03-15" in table.when("replay")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rolls"),
        ("Who,Total\n", "no rolls"),
        ("5\n6\n", "--die d20"),
        ("Date,Roll\n1-Jan-21,17\n", "faces or totals"),
        ("Colour,Shape\nred,round\n", "--column"),
        ("Who,Total,Total\nA,1,2\n", "two columns"),
        ('Who,Total,Notes\nA,1,"open\nB,2,\n', "rolls.csv:2"),
        ("PK\x03\x04 cut short", "not a readable"),
        ("\x00\x01\x02binary", "not"),
    ],
)
def test_a_file_that_cannot_be_told_is_refused(table, text, cause):
    assert cause in table.refused(f"import {write('rolls.csv', text)}")


def test_a_file_past_the_limits_is_refused_unread(table, monkeypatch):
    with Path("huge.csv").open("wb") as file:
        file.truncate(129 * 2**20)
    assert "128 MiB" in table.refused("import huge.csv")
    monkeypatch.setattr("ledger.importers.sheets.xlsx.MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet.xml", " " * 2**21)
    assert "unpacks to over" in table.refused("import bomb.xlsx")


def test_faces_may_have_only_spaces_between_them(table):
    write("faces.txt", "3 14 20 7 9\n")
    assert table.json("import faces.txt --die d20")["imported"] == 5


def test_faces_of_no_named_die_beside_totals_are_pointed_out(table):
    write("rolls.csv", "Character,Roll,Modifier,Total\nAl,14,+3,17\n")
    assert "import again with --die d20" in table.when("import rolls.csv")


def test_the_result_of_a_formula_with_a_modifier_is_a_total(table):
    write("rolls.csv", "Character,Dice,Result\nWren,1d20+5,22\nWren,d20+5,12\nWren,d20,9\n")
    told = table.given("import rolls.csv").when("log --last 3")
    assert all(text in told for text in ("rolls: 22.", "rolls: 12.", "rolls: 9 on a d20."))


def test_an_edited_row_and_a_total_in_words_are_pointed_out(table):
    rows = "Character,Total\nWren,11\nPell,12\nWren,13\nPell,14\nWren,15\n"
    table.given(f"import {write('rolls.csv', rows)}")
    said = table.when(f"import {write('rolls.csv', rows.replace('13', '10+3'))}")
    assert "Replaced, from 1 edited row: #7" in said
    assert "1 total, first on line 4" in said


def test_a_workbook_may_have_a_tab_for_each_roller_and_a_summary(table):
    book = openpyxl.Workbook()
    for name in ("Wren", "Pell"):
        for row in (["Date", "d20"], ["2024-03-01", 7]):
            (book[name] if name in book else book.create_sheet(name)).append(row)
    summary = book.create_sheet("Summary")
    for row in (["Character", "Total"], ["Wren", 40]):
        summary.append(row)
    book.save("book.xlsx")
    assert "tab Summary" in table.when("import book.xlsx")
    assert re.findall(r"(\w+) rolls", table.when("log")) == ["Wren", "Pell"]
