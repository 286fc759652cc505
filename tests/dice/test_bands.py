import pytest

from ledger.core.refusals import Refusal
from ledger.dice import bands


@pytest.mark.parametrize(
    "text",
    [
        "miss, 7 mixed, 10 hit",
        "6- miss, 7-9 mixed, 10+ hit",
        "2–6: miss; 7 – 9: mixed; 10–12: hit",
        "Miss,mixed=7,hit 10+",
    ],
)
def test_bands_are_read_as_people_write_them(text):
    outcomes = map(bands.parse(text).outcome_of, (-3, 6, 7, 9, 10, 99))
    assert list(outcomes) == ["Miss", "Miss", "Mixed", "Mixed", "Hit", "Hit"]


@pytest.mark.parametrize(
    "text", ["hit", "7 mixed, 10 hit", "miss, 7-8 mixed, 10 hit", "miss, 7 a, 7 b", "miss, hit"]
)
def test_bands_that_leave_a_total_in_doubt_are_refused(text):
    with pytest.raises(Refusal, match="not a list of outcomes"):
        bands.parse(text)
