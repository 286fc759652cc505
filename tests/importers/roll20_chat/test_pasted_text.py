"""Roll20's chat, copied and pasted as text."""

import pytest

from tests.importers.support import headlines, previewed
from tests.support.driver import write

CHAT = """Pell:
22
NATURE (3)
Wren (GM):well rolled
Ember
Range: 60 ft
rolling 2d6+1d20+3
(
2
+
5
)+(
11
)+3
=21
(From Pell):rolling d20
(
4
)
=4
Pell:
19  7
80/320
Shortbow (+4)
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\n\n"])
def test_pasted_roll20_chat_keeps_its_speaker_past_a_spells_lines(table, ending):
    report = table.json("import " + write("chat.txt", CHAT.replace("\n", ending)))
    assert (len(report["skipped"]), report["secrets"]) == (3, 1)
    assert headlines(table) == [
        "Pell rolls Nature: 22.",
        "Wren (GM) rolls 2d6+1d20+3: 21 (2 on a d6, 5 on a d6, 11 on a d20).",
        "Pell rolls d20: 4 on a d20.",
        "Pell rolls Shortbow: the result is not known. (totals: 19 and 7)",
    ]


def test_pasted_roll20_chat_keeps_initiative_dropped_dice_and_an_undated_night(table):
    text = (
        "May 2, 2025 11:40PM\nWren:\n9.14\nINITIATIVE (-0.86)\n12:10AM\nrolling 2d20kh1\n(3+20)\n"
        "=20\n6:05PM\nPell:rolling 2d6ro<2\n(2+1+5)\n=6\n"
    )
    assert previewed(table, "chat.txt", text) == [
        "Wren rolls Initiative: 9.",
        "Wren rolls 2d20kh1: 20 (dropped 3 on a d20, 20 on a d20).",
        "Pell rolls 2d6ro<2: 6 (dropped 2 on a d6, 1 on a d6, 5 on a d6).",
    ]
    assert [entry["entry"] for entry in table.json("replay --session 3")["entries"]] == [7]
