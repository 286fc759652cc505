"""`away`, `back`, `retire` and `sync`, which the games share."""

import pytest

from tests.support.driver import Driver

# What a new character needs, and something that only a present one can do.
GAMES = {
    "daggerheart": ("--hp 6", "roll ana"),
    "fallen-empire": ("--coins 3", "roll ana mental"),
    "freedom-fantasies": ("--hp 6 --mana 4", "roll ana --vs 10"),
    "jackrealms": ("--item rope", "action ana --bet 1 --cards K,Q --dealer 9,9"),
}
every_game = pytest.mark.parametrize("game", GAMES)


def party(game):
    sheet = GAMES[game][0]
    table = Driver().given(f"new T --game {game}", f"add Ana {sheet}", f"add Bo {sheet}")
    return table.given("item add ana rope") if game == "fallen-empire" else table


@every_game
def test_someone_who_is_away_does_not_act_until_they_are_back(game):
    table, act = party(game), GAMES[game][1]
    assert "is not away" in table.refused("back ana")
    assert table.given("away ana")["Ana.away"] is True
    assert "ledger back Ana" in table.refused(act)
    assert "is away" in table.refused("away ana")
    assert table.given("back ana", act)["Ana.away"] is False


@every_game
def test_someone_who_has_retired_returns_only_on_the_gms_word(game):
    table, act = party(game).given("retire ana"), GAMES[game][1]
    assert table["Ana.state"] == "retired"
    for line in (act, "retire ana", "away ana"):
        assert "ledger sync Ana state=active" in table.refused(line)
    assert table.given("sync ana state=act", act)["Ana.state"] == "active"
    assert table.json("verify")["entries"] == table.json("status")["entry"]


@pytest.mark.parametrize(
    ("game", "line", "path", "value"),
    [
        ("freedom-fantasies", "ana damage=7", "Ana.state", "wounded"),
        ("freedom-fantasies", "ana mana = 1, stress=2", "Ana.mana", {"value": 1, "max": 4}),
        ("freedom-fantasies", "ana short-rest=used", "Ana.short_rest_ready", False),
        ("freedom-fantasies", "ana state=ended", "Ana.state", "ended"),
        ("freedom-fantasies", "supplies=4 tension=2", "supplies", 4),
        ("fallen-empire", "ana stress=3 coins=0", "Ana.stress.marked", 3),
        ("fallen-empire", "ana penalty=1", "Ana.next_roll_penalty", 1),
        ("fallen-empire", "ana ROPE=dam", "Ana.equipment", {"rope": "damaged"}),
        ("jackrealms", "ana effort=9", "Ana.effort", 9),
        ("jackrealms", "ana left-arm=broken", "Ana.limbs.left-arm", "broken"),
        ("jackrealms", "ana rope=spent", "Ana.equipment", {"rope": "spent"}),
        ("jackrealms", "ana state=dead", "Ana.state", "dead"),
    ],
)
def test_sync_sets_what_the_paper_says(game, line, path, value):
    assert party(game).given(f"sync {line}")[path] == value


@pytest.mark.parametrize(
    ("game", "line", "cause"),
    [
        ("freedom-fantasies", "ana mana=5", "runs from 0 to 4"),
        ("freedom-fantasies", "ana damage=-1", "runs from 0 to 12"),
        ("freedom-fantasies", "damage=1", "Choose supplies or tension"),
        ("freedom-fantasies", "ana", "The values are damage, stress"),
        ("fallen-empire", "ana rope=lost", "Choose ready or damaged"),
        ("jackrealms", "effort=3", "ledger sync NAME effort=3"),
        ("jackrealms", "ana eyes=2", "Choose fresh, scuffed, broken or lost"),
    ],
)
def test_sync_refuses_what_no_sheet_could_say(game, line, cause):
    assert cause in party(game).refused(f"sync {line}")


def test_the_absent_eat_no_supplies_and_gain_nothing_from_a_rest():
    table = party("freedom-fantasies").given("gain supplies 2", "damage ana 2", "away ana")
    table.given("rest long", "rest finish")
    assert [table[path] for path in ("supplies", "Ana.damage", "tension")] == [1, 2, 2]


def test_the_absent_pay_no_upkeep_and_have_no_activities():
    table = party("fallen-empire").given("away ana", "downtime start --upkeep 1")
    assert (table["Ana.coins"], table["Bo.coins"]) == (3, 2)
    assert table["downtime.activities_left"] == {"Bo": 2}
    assert "is away" in table.refused("activity ana train")


def test_nobody_leaves_with_a_hand_in_play():
    table = party("jackrealms").given("action ana --bet 1")
    for line in ("away ana", "retire ana", "sync ana state=dead"):
        assert "has a hand in play" in table.refused(line)
