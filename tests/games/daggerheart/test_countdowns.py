import pytest


@pytest.mark.parametrize(
    ("faces", "progress", "consequence"),
    [("2,2", 3, 0), ("9,4", 2, 0), ("4,9", 1, 1), ("5,4", 0, 2), ("4,5", 0, 3)],
)
def test_a_roll_ticks_each_kind_by_its_outcome(table, faces, progress, consequence):
    kinds = ("progress", "consequence", "standard", "manual", "long-term")
    table.given(
        *(f"countdown add {kind} 9 --kind {kind}" for kind in kinds),
        f"roll bram {faces} -v 12 --for pro,con",
    )
    assert [9 - table[f"countdowns.{kind}.value"] for kind in kinds] == [
        progress,
        consequence,
        1,
        0,
        0,
    ]


def test_a_countdown_fires_once_and_then_stays_at_zero(table):
    assert "Fuse reaches 0 and fires" in table.given("countdown add Fuse 1d6+1 --dice 2").when(
        "countdown tick fuse 9"
    )
    assert (table["countdowns.Fuse.value"], table["countdowns.Fuse.fired"]) == (0, 1)
    assert "at 0 already" in table.refused("countdown tick fuse")
    assert table.given("countdown set fuse 2")["countdowns.Fuse.value"] == 2


def test_a_loop_that_shrinks_ends_when_its_start_is_zero(table):
    assert (
        table.given("countdown add Tide 2 --loop --grow -1", "countdown tick tide 5")[
            "countdowns.Tide.value"
        ]
        == 1
    )
    assert "at 0 already" in table.given("countdown tick tide").refused("countdown tick tide")


def test_nothing_ticks_a_paused_countdown(table):
    table.given("countdown add Torch 3 --kind standard", "countdown pause torch", "roll mira")
    assert "paused" in table.refused("countdown tick torch")
    assert table.given("countdown resume torch", "roll mira")["countdowns.Torch.value"] == 2


def test_a_long_rest_may_tick_a_long_term_countdown(table):
    table.given("countdown add Siege 4 --kind long-term", "countdown add Fuse 4", "rest long")
    assert "not a long-term" in table.refused("rest finish --tick fuse")
    assert table.given("rest finish --tick siege")["countdowns.Siege.value"] == 3


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("roll mira --for escape", "needs a difficulty"),
        ("roll mira --for fuse --vs 9", "manual countdown"),
        ("countdown add escape 3", "taken already"),
        ("countdown add Dud 1d4-1", "could start at 0"),
        ("countdown add Dud 3 --grow 1", "loops"),
    ],
)
def test_a_countdown_that_cannot_be_is_refused(table, line, cause):
    assert cause in table.given(
        "countdown add Escape 4 --kind progress", "countdown add Fuse 4"
    ).refused(line)


@pytest.mark.parametrize("amount", ["+1", "-1", "−1"])
def test_a_signed_tick_is_refused(table, amount):
    table.given("countdown add Climb 12 -k progress", "countdown tick climb 2")
    assert "ledger countdown set" in table.refused(f"countdown tick climb {amount}")
