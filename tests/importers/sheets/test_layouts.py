from pathlib import Path

import pytest

from ledger.importers.sheets import dates
from tests.importers.support import bring, told, workbook
from tests.support.driver import Driver, write

NIGHT = [["Who", "d20"], ["Wren", 14], ["Pell", 7]]


@pytest.mark.parametrize(
    ("text", "options", "first"),
    [
        (
            "Wren,14\nPell,2\n",
            "--column who=1 --column face=2 --die d20",
            "Wren rolls: 14 on a d20",
        ),
        ("1,Wren,d8,5\n2,Pell,d6,2\n3,Al,d6,2\n", "", "Wren rolls: 5 on a d8"),
        ("Red,Blue\n6,4\n1,5\n", "--die d6", "Red rolls: 6 on a d6"),
        ("Who,Die 1,Die 2,Total\nAl,2,5,7\n", "--die d6", "Al rolls: 7 (2 on a d6, 5 on a d6)"),
        ("Who,Red,Blue,Sum\nAl,2,5,7\n", "--die d6", "Al rolls: 7 (2 on a d6, 5 on a d6)"),
        ("Who,Big d8,d4,Total\nAl,7,1,9\n", "", "Al rolls: 9 (7 on a d8, 1 on a d4)"),
        ('Who,rolls,sum\nAl,"2, 5",7\n', "--die d6", "Al rolls: 7 (2 on a d6, 5 on a d6)"),
        ("Who,Dice\nAl,2+5\n", "--die d6", "Al rolls: 2 on a d6, 5 on a d6"),
        ("Die,Result\nRed,3\nBlue,4\n", "--die d6", "Red rolls: 3 on a d6"),
        ("Roll,Result\n1,6\n2,3\n3,3\n", "--die d6", "Someone rolls: 6 on a d6"),
        ("Who,Dice,Result\nAl,1d8+1d6,9\n", "", "Al rolls: 9"),
        ("die,result\nd%,0\nd%,30\nd%,90\nd%,30\n", "", "Someone rolls: tens 10 on a d10"),
        ("die,result\nd%,30\nd%,31\nd%,90\nd%,50\n", "", "Someone rolls: 30 on a d100"),
        ("My totals\n9,15,12,7\n", "--column total=all", "Someone rolls: 9"),
        ("Wren,4\nPell,6\nTotal,10\n", "--die d6", "Wren rolls: 4 on a d6"),
        ("Red,Blue\n-,-\n6,4\n1,5\n", "--die d6", "Red rolls: 6 on a d6"),
        ("Results,\nRed,Blue\n6,4\n1,5\n", "--die d6", "Red rolls: 6 on a d6"),
        ("d6 (1),d6 (2),Sum\n2,5,7\n", "", "Someone rolls: 7 (2 on a d6, 5 on a d6)"),
        ("0\n4\n", "--die d10", "Someone rolls: 10 on a d10"),
    ],
)
def test_each_layout_gives_the_roll_that_it_means(table, text, options, first):
    assert bring(table, text, options)["preview"][0] == f"{first}."


@pytest.mark.parametrize(
    ("text", "options", "readings"),
    [
        ("Wren,14\nPell,7\n", "", ("--die d20: Wren rolls: 14 on", "total=2: Wren rolls: 14;")),
        (
            "Who,Roll\nA,23\nA,21\nA,25\nA,4\n",
            "--die d20",
            ("total=Roll: A rolls: 23", "face=Roll"),
        ),
        ("9,15,12,7\n", "", ("--die d20: 9 on a d20", "total=all: 9; 15; 12.")),
        ("9,15,12,3\n", "--die d6", ("total=all: 9; 15; 12.", "face=all: 3 on a d6.")),
        ("Die,Mod,Result\nd20,3,17\n", "", ("total=Result: 17.", "face=Result: 17 on a d20")),
        ("Face,Count\n1,2\n2,7\n3,1\n", "--die d4", ("times=Count: 1 on a d4; 1 on", "skip=Count")),
    ],
)
def test_two_readings_are_both_shown_with_the_option_for_each(table, text, options, readings):
    said = table.refused(f"import {write('rolls.csv', text)} {options}")
    assert all(reading in said for reading in readings)


def test_a_tally_comes_in_as_that_many_rolls(table):
    bring(table, "Face,Count\n1,2\n2,0\n3,1\n", "--die d4 --column times=Count")
    assert table.json("stats")["dice"]["d4"]["faces"] == {"1": 2, "2": 0, "3": 1, "4": 0}


def test_faces_that_never_reach_their_dies_ends_are_pointed_out(table):
    said = table.when(f"import {write('sums.txt', '7 9 12 10 ' * 10)} --die d20 --dry-run")
    assert "run only from 7 to 12" in said


def test_a_long_row_of_faces_is_read_to_its_end(table):
    assert bring(table, ",".join("123456" * 50), "--die d6 --dry-run")["imported"] == 300


def test_a_roll_with_no_name_is_nobodys(table):
    bring(table.given("dice d6 -d 1"), "d20\n5\n")
    assert set(table.json("stats")["characters"]) == {"GM", "Someone"}
    assert list(table.json("stats --who someone")["dice"]) == ["d20"]


@pytest.mark.parametrize(
    ("header", "hides", "shows"),
    [
        ("Whispered", "to GM", ""),
        ("Blind?", "TRUE", "FALSE"),
        ("Visibility", "gm", "Public"),
        ("Public", "no", "yes"),
        ("Visible", "", "x"),
    ],
)
def test_any_column_that_hides_a_roll_keeps_it_from_the_players(table, header, hides, shows):
    bring(table, f"Who,d20,Secret,{header}\nWren,14,,{hides}\nPell,7,,{shows}\n")
    assert told(table, "--players") == ["The GM rolls in secret.", "Pell rolls: 7 on a d20."]


def test_hidden_tabs_and_rows_are_secret_and_a_merged_name_covers_its_rows(table):
    rows = [["Who", "d20", "Total"], ["Wren", 14, "=B2+1"], [None, 3], ["Pell", 7]]
    book = workbook(Night=rows, Mine=NIGHT)
    book["Night"].merge_cells("A2:A3")
    book["Night"].row_dimensions[4].hidden = True
    book["Mine"].sheet_state = "veryHidden"
    book.save("book.xlsx")
    assert "1 formula with no saved value" in table.when("import book.xlsx")
    open_rolls = ["Wren rolls: 14 on a d20.", "Wren rolls: 3 on a d20."]
    assert told(table, "--players") == [*open_rolls, *["The GM rolls in secret."] * 3]
    assert "Mine" not in table.when("log --players")


def test_side_tabs_are_left_out_unless_they_are_named(table):
    kills = [["Who", "Total"], ["Wren", 4], ["Pell", 2]]
    workbook(Laps=[["Episode", "Out", "Back"], [1, 12, 40]], Kills=kills, One=NIGHT).save("b.xlsx")
    report = table.json("import b.xlsx --dry-run")
    assert (report["imported"], len(report["skipped"])) == (2, 2)
    assert table.json("import b.xlsx --tab kills --tab one")["imported"] == 4


def test_a_tab_that_repeats_another_is_not_counted_twice(table):
    rows = [NIGHT[0], *(["Wren", face] for face in range(1, 10))]
    workbook(One=rows, All=[*rows, ["Pell", 3]]).save("b.xlsx")
    assert "--tab All" in table.refused("import b.xlsx")


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["Tue 13/02/2024", "Fri 01/03/2024"], ["2024-02-13", "2024-03-01"]),
        (["13. 2. 2024", "1. 3. 2024"], ["2024-02-13", "2024-03-01"]),
        (["Friday, 01/03/24"], ["2024-03-01"]),
        (["2024. 3. 1.", "2024-03-01T19:30"], ["2024-03-01"] * 2),
        (["01/02/2024", "1/2/2024 19:30"], ["01/02/2024"] * 2),
    ],
)
def test_a_column_of_dates_is_read_one_way(cells, days):
    assert [session.title for session in dates.sessions(cells, numbered=False).values()] == days


@pytest.mark.parametrize(
    ("name", "data", "what"),
    [
        ("000005.ldb", b"\x00\xff\x01", "LevelDB"),
        ("a.pdf", b"%PDF-1.4", "a PDF"),
        ("a.html", b"<b>Session started at 2025-01-02</b><br />", "Fantasy Grounds"),
        ("a.html", b'<html><script>var msgdata = "W10=";</script>', "Web Page, Complete"),
        ("a.txt", b"[8:01 PM] Oda: !roll d6\nAPP\n4\n", "Discord"),
        ("a.csv", b"7, Oda, 2d6 (1, 5)\n", "dice bot"),
        ("a.json", b'{"characters": [{"name": "Oda"}]}', "TOML"),
        ("a.txt", b"We met at the ford.\nIt rained.\n", "no table of rolls"),
    ],
)
def test_a_file_of_another_kind_is_named_for_what_it_is(table, name, data, what):
    Path(name).write_bytes(data)
    assert what in table.refused(f"import {name}")


def test_an_export_brings_every_die_into_another_campaign(table):
    table.given("dice d8+d6 -d 7,2", "export out.csv")
    other = Driver("other.ledger").given("new Other", "import out.csv")
    assert list(other.json("stats")["dice"]) == ["d6", "d8"]


@pytest.mark.parametrize("number", ["0", "3", "0000000019", pytest.param("9" * 5000, id="huge")])
def test_a_column_number_that_the_file_lacks_is_refused(table, number):
    file = write("rolls.csv", "Who,Total\nWren,14\n")
    assert "has no column called" in table.refused(f"import {file} --column who={number}")
