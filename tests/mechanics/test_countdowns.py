"""Clearing away the countdowns that have fired."""

import pytest


def fire(table, name, options=""):
    return table.given(f"countdown add {name} 1 {options}", f"countdown tick {name}")


def test_one_command_clears_all_that_have_fired_and_one_undo_brings_them_back(table):
    fire(table, "Flood")
    fire(table, "Tide", "--loop")
    fire(table, "Hounds").given("countdown add Escape 4")
    assert list(table.given("countdown clear")["countdowns"]) == ["Tide", "Escape"]
    assert len(table.given("undo")["countdowns"]) == 4


def test_a_clear_is_refused_while_nothing_has_fired(table):
    assert "no countdown stands at 0" in table.given("countdown add Escape 4").refused(
        "countdown clear"
    )


@pytest.mark.parametrize("public", [(), ("Flood",)])
def test_a_clear_keeps_a_secret_countdown_secret(table, public):
    for name in public:
        fire(table, name)
    fire(table, "Zzyzx", "--secret")
    assert not table.given("countdown clear")["countdowns"]
    log = table.when("log --players")
    assert "Zzyzx" not in log
    assert ("is removed" in log) == bool(public)
    assert table.json("verify --players")["ok"]
    assert table.json("verify")["ok"]
