"""Lining up two lists of rows."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.mechanics.row_matching import likeness


@settings(max_examples=20)
@given(st.integers(0, 999), st.sampled_from([40, 1500]), st.sets(st.integers(0, 39), max_size=4))
def test_inserted_faces_are_found_in_a_list_of_any_length(seed, length, places):
    chance = random.Random(seed)
    old, other = ([chance.randint(1, 6) for _ in range(length)] for _ in range(2))
    new = old.copy()
    for place in places:
        new.insert(place * length // 40, 7)
    match = likeness(old, new, [2.6] * len(new))
    assert all(old[a] == new[b] for a, b in match.pairs)
    assert match.share > 0.75
    assert likeness(old, other, [2.6] * length).bits < 14 < match.bits
