"""The flag finds a real second try, and accuses nobody else."""

import pytest

from ledger.engine.log.journal import Journal
from tests.support.driver import thawed, write


@pytest.mark.parametrize(
    ("lines", "repeats"),
    [
        ("roll mira | reroll hope | rewind 4 | roll mira", 5),
        ("roll mira | note a | correct 6 'note b' | rewind 4 | roll mira", 5),
        ("roll mira | reroll hope | undo | reroll hope", 6),
        ("roll mira | strike 5 | undo | redo | roll mira", 5),
        ("roll mira | undo | session start | undo | roll mira", 5),
        ("roll mira | rewind 3 | session start | roll mira", 5),
        ("roll mira | undo | roll mira --reaction | roll mira", 5),
        ("roll mira --reaction | undo | roll mira --reaction", 5),
        ("roll mira | undo | roll mira --reaction", None),
        ("roll mira | undo | session start | roll mira", None),
        ("roll mira | session start | strike 5 | roll mira", None),
        ("roll mira | strike 5 | undo | roll mira", None),
        ("roll mira | reroll hope | rewind 4 | roll mira | reroll hope", None),
        ("roll mira | reroll hope | rewind 4 | undo | roll mira", None),
    ],
)
def test_a_roll_names_the_taken_back_roll_that_it_repeats(table, lines, repeats):
    table.given(*lines.split(" | "))
    assert table.json(f"audit {table['entry']}")["repeats"] == repeats
    assert table.json("verify")["ok"]


def test_the_first_releases_flags_stand_as_they_were_written():
    table = thawed("daggerheart-whole")
    assert [table.json(f"audit {n}")["repeats"] for n in (34, 57, 59)] == [31, None, 57]


def test_a_rewind_names_the_version_that_it_returns_to(table):
    table.given("roll mira 6,12 --vs 12", "reroll hope 12")
    assert "(Mira rolls: Hope 6 + Fear 12 = 18" in table.when("rewind 5")


def count_reads(table, monkeypatch, line):
    reads = []
    with monkeypatch.context() as patch:
        original = Journal.entry
        patch.setattr(Journal, "entry", lambda *given: reads.append(1) or original(*given))
        table.when(line)
    return len(reads)


def test_reading_many_undos_takes_work_in_step_with_their_number(table, monkeypatch):
    table.when("play " + write("a.play", "note x\n" * 200 + "undo\n" * 200))
    assert count_reads(table, monkeypatch, "log --all") < 10 * 400
    assert "#5 Note: x [undone by #404]" in table.when("log --all")
    assert "#204 Note: x [undone by #205]" in table.when("log --all --last 300")


def test_an_undo_across_a_ruling_does_not_read_the_whole_record(table, monkeypatch):
    rounds = (f"roll mira\nstrike {5 + 4 * at}\nundo\nnote x\n" for at in range(100))
    table.given("play " + write("a.play", "".join(rounds)), "note y", "strike 405")
    assert count_reads(table, monkeypatch, "undo") < 50


def test_open_disputes_stop_at_their_limit(table):
    lines = "note x\n" * 100 + "".join(f"dispute {n} no\n" for n in range(1, 101))
    table.when("play " + write("a.play", lines))
    assert "the limit is 100" in table.refused("dispute 101 no")
    assert len(table.given("dispute 7 again", "uphold 7", "dispute 101 no")["open_disputes"]) == 100


OGRES = "foe add Ogre --count 2 --hp 5 --difficulty 10"


@pytest.mark.parametrize(
    ("lines", "is_shown"),
    [
        ("roll mira agility | undo | roll mira agility --vs 3", True),
        ("roll mira agility 3,4 | undo | roll mira agility 9,4", True),
        ("roll mira agility 3,4 | undo | roll mira agility", True),
        ("roll mira 7f | undo | roll mira 17h", True),
        ("dice d20 --secret | undo | dice d20", True),
        (f"{OGRES} | attack ogre1 --by mira | undo | attack ogre1 --by mira", True),
        (f"{OGRES} | attack ogre1 --by mira | undo | attack ogre2 --by mira", False),
        (f"{OGRES} | attack mira --by ogre1 | undo | attack bram --by ogre1 --vs 9", False),
        ("roll mira strength | strike 5 | roll mira agility", False),
        ("roll mira | undo | rest short | rest finish | roll mira", False),
        ("roll mira 3,4 | undo | roll mira 3,4 +2", False),
        ("roll mira 3,4 | undo | roll mira 3,4,5 --adv", False),
        ("roll mira 7f | undo | roll mira 7f", False),
    ],
)
def test_only_a_fresh_chance_is_shown_but_an_audit_names_every_second_try(table, lines, is_shown):
    *earlier, last = lines.split(" | ")
    said = table.given(*earlier).when(last)
    screens = (said, table.when("log"), table.when("replay --from 1"), table.when("log --players"))
    assert ["second try" in screen for screen in screens] == [bool(is_shown)] * 4
    assert table.json("stats")["second_try_count"] == bool(is_shown)
    assert "second try: #" in table.when(f"audit {table['entry']}")
