"""How much evidence it takes to treat a file with another name as a version of an earlier one.

Each kind of likeness is tested twice: in a run of rows that is too long to be chance, and in one
that is short enough to be a coincidence.
"""

from tests.importers.support import bring
from tests.support.driver import write

HEADER = "Episode,Who,Type,Total"


def rolls(count, who="Wren", label="Stealth", first_total=1):
    """Return rows whose totals all differ, so that no two of them are equal."""
    return [f"1,{who},{label},{first_total + number}" for number in range(count)]


def other_rolls(count):
    return rolls(count, who="Pell", label="Insight", first_total=100)


def sheet(rows):
    return "\n".join([HEADER, *rows])


def import_second_file(table, rows):
    """Return how many of the rows were new, and how many had been imported already."""
    report = bring(table, sheet(rows), name="second.csv")
    return report["imported"], report["already"]


def refusal_of_second_file(table, rows):
    return table.refused(f"import {write('second.csv', sheet(rows))}")


def test_many_rows_in_another_order_are_not_imported_twice(table):
    bring(table, sheet(rolls(20)))
    assert import_second_file(table, [*reversed(rolls(20)), *other_rolls(1)]) == (1, 20)


def test_a_few_rows_in_another_order_may_be_chance_and_count_as_new(table):
    bring(table, sheet(rolls(4)))
    assert import_second_file(table, [*reversed(rolls(4)), *other_rolls(1)]) == (5, 0)


def test_many_equal_results_under_another_roller_are_asked_about(table):
    bring(table, sheet(rolls(20)))
    said = refusal_of_second_file(table, rolls(20, who="Pell"))
    assert "With --update, it has 20 new or edited rolls, starting with Pell rolls" in said
    assert "With --new, it has 20 new rolls" in said


def test_a_few_equal_results_under_another_roller_count_as_new(table):
    bring(table, sheet(rolls(5)))
    assert import_second_file(table, rolls(5, who="Pell")) == (5, 0)


def test_a_long_shared_run_in_a_mostly_different_file_is_asked_about(table):
    bring(table, sheet(rolls(30)))
    said = refusal_of_second_file(table, [*rolls(10), *other_rolls(20)])
    assert "second.csv is partly like the rolls.csv that was imported before" in said


def test_a_short_shared_run_in_a_mostly_different_file_counts_as_new(table):
    bring(table, sheet(rolls(30)))
    assert import_second_file(table, [*rolls(3), *other_rolls(27)]) == (30, 0)
