"""Bad input is refused with a cause, a hint and the right exit code."""

import pytest

from tests.support.driver import write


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
        ("remove mira", "`strike`"),
        ("Delete mira", "`retire`"),
        ("rename mira Mara", "--name"),
        ("note hush --secrte", "--secret"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_gets_a_cause_and_a_hint(table, line, cause):
    assert cause in table.refused(line)


def test_a_refusal_exits_1_and_bad_usage_2(table):
    assert [table.run(line).code for line in ("status", "spend fear 9", "spend")] == [0, 1, 2]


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


@pytest.mark.parametrize(("amount", "most"), [("5", 1), ("8", 2), ("1d6", 1), ("16 --resist", 2)])
def test_more_armor_than_a_hit_needs_is_refused(table, amount, most):
    output = table.refused(f"damage bram {amount}{' --armor' * (most + 1)}")
    assert f"at most {most} HP, so {most + 1} Armor Slots are too many" in output
    table.when(f"damage bram {amount}{' --armor' * most}")
    assert (table["Bram.armor.marked"], table["Bram.hp.marked"]) == (most, 0)
