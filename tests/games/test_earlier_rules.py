"""What the first revision of a game decided otherwise stays as it was, and still verifies."""

from unittest import mock

import pytest

from ledger import games
from tests.support.driver import Driver

CASES = {
    "freedom-fantasies": (
        (
            "freedom_fantasies.rules.long_rest.people_at_the_table",
            lambda table: 1 + len(table.party),
        ),
        (
            "add A --hp 6 --player Kim",
            "add B --hp 6 --player Kim",
            "rest long",
            "rest finish --inn",
        ),
        ("tension", 3, "Tension now counts players"),
    ),
    "fallen-empire": (
        ("fallen_empire.rules.activities.lesser_harm_applies", lambda command: False),
        ("add A --mental 2", "downtime start", "harm a lesser cut", "activity a work -a mental"),
        ("A.next_roll_penalty", 1, "takes a die off a downtime roll"),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_fixed_rule_leaves_what_happened_alone(name):
    game, ((rule, as_it_was), lines, (path, value, fix)) = games.load(name), CASES[name]
    with mock.patch.dict(vars(game), revision=1), mock.patch(f"ledger.games.{rule}", as_it_was):
        vars(game).pop("codec", None)
        table = Driver().given(f"new T --game {name}", *lines)
    assert table[path] == value
    assert table.json("verify")["other_rules"] == 1
    assert fix in table.when("audit 5")
