from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger import games
from ledger.campaign import Campaign
from ledger.dice.cards import DECK, rank
from ledger.dice.counting import TooMany, chances
from ledger.dice.notation import parse
from ledger.dice.sources import CARD, Typed
from ledger.games.jackrealms.state import score
from projections.answer import step_details
from projections.odds import chance_of, odds
from tests.support.driver import Driver
from tests.support.random_story import story

d = icepool.d


def exact(die):
    return {outcome: die.probability(outcome) for outcome in die}


def asked(table, line, key):
    found = table.json(f"odds '{line}'")[key]
    return {int(k) if key == "totals" else k: Fraction(v) for k, v in found.items()}


def test_odds_are_fractions_in_lowest_terms_and_write_nothing(table):
    before = table.json("receipt")
    found = table.json("odds 'roll mira agility --vs 14'")
    assert found["outcomes"] == {
        "critical": "1/12",
        "success-hope": "41/144",
        "success-fear": "41/144",
        "failure-hope": "25/144",
        "failure-fear": "25/144",
    }
    assert (found["totals"]["15"], found["mean"]) == ("1/12", "15/1")
    assert "Success with Hope 28.5% (41/144)" in table.when("odds roll mira agility --vs 14")
    assert table.json("receipt") == before


TERMS = st.tuples(
    st.sampled_from("+-"),
    st.integers(1, 6),
    st.integers(1, 12),
    st.sampled_from(["", "kh", "kl"]),
    st.integers(1, 6),
)


@settings(max_examples=60)
@given(st.lists(TERMS, min_size=1, max_size=3), st.integers(0, 9))
def test_any_written_roll_agrees_with_icepool(terms, constant):
    text, die = str(constant), icepool.Die([constant])
    for sign, count, sides, way, keep in terms:
        keep = min(keep, count) if way else count
        text += f"{sign}{count}d{sides}{way and f'{way}{keep}'}"
        term = d(sides).lowest(count, keep) if way == "kl" else d(sides).highest(count, keep)
        die = die + term if sign == "+" else die - term
    assert chances(lambda dice: parse(text).roll(dice).total, 1000) == exact(die)


@pytest.mark.parametrize(
    ("line", "die"),
    [
        ("dice 20d12", lambda: 20 @ d(12)),
        ("20d12kh7-3", lambda: d(12).highest(20, 7) - 3),
        ("damage mira 4d12+9", lambda: 4 @ d(12) + 9),
        ("attack mira --adv --mod 2", lambda: d(20).highest(2) + 2),
        ("roll mira --adv --helper bram -b 2d4", lambda: 2 @ d(12) + d(6).highest(2) + 2 @ d(4)),
    ],
)
def test_a_commands_totals_agree_with_icepool(table, line, die):
    assert asked(table, line, "totals") == exact(die())


def test_outcomes_with_disadvantage_agree_with_icepool(table):
    def outcome(hope, fear, edge):
        result = "success" if hope + fear + 2 - edge >= 13 else "failure"
        return "critical" if hope == fear else f"{result}-{'hope' if hope > fear else 'fear'}"

    expected = exact(icepool.map(outcome, d(12), d(12), d(6)))
    assert asked(table, "roll mira agility --dis --vs 13", "outcomes") == expected


def test_a_large_pool_of_fallen_empire_agrees_with_icepool():
    table = Driver().given("new T --game fallen-empire", "add Oda --physical 2")
    line = "roll oda physical --bonus 9"
    assert asked(table, line, "totals") == exact(d(6).highest(11))
    sixes = 11 @ (d(6) == 6)
    assert asked(table, line, "outcomes")["critical"] == sixes.probability(">=", 2)


def test_many_advantages_of_freedom_fantasies_agree_with_icepool():
    table = Driver().given("new T --game freedom-fantasies", "add Ilse --hp 9")
    assert asked(table, "roll ilse --vs 12 --adv --adv --adv", "totals") == exact(d(20).highest(4))


def test_a_hand_waits_on_its_player_and_a_card_has_odds():
    table = Driver().given("new T --game jackrealms", "add Pim")
    assert "`action Pim --bet 1` waits on a player's choices" in table.refused(
        "odds 'action pim --bet 1'"
    )
    table.when("action pim --bet 1")
    while (found := table.run("odds 'hit pim' --json")).code:
        assert "waits on a player's choices" in found.said
        table.when("hit pim")
    outcomes = asked(table, "hit pim", "outcomes")
    assert ("loss" in outcomes, sum(outcomes.values())) == (True, 1)


def test_standing_agrees_with_the_dealer_playing_out_the_deck():
    def busts(cards, left):
        if score(cards) >= 17:
            return int(score(cards) > 21)
        return sum(
            Fraction(count, left.total()) * busts((*cards, card), left - Counter([card]))
            for card, count in left.items()
        )

    with Campaign.create("t.ledger", "T", game="jackrealms") as campaign:
        campaign.run("add Pim")
        # A hand under 17 wins only if the dealer busts. A high card keeps the count short.
        while True:
            hand = campaign.run("action pim --bet 1").after.characters["Pim"].hand
            if score(hand.cards) < 17 and 6 < score(hand.dealer) < 11:
                break
            campaign.undo()
        left = Counter(rank(card) for card in DECK if card not in hand.cards + hand.dealer)
        found = odds(campaign, campaign.parse(["stand", "pim"]).command)
    assert found.outcomes["win"] == busts(hand.dealer, left)


@pytest.mark.parametrize("name", games.GAMES)
def test_the_chance_of_any_play_is_that_of_trying_every_face(name):
    compared = 0
    for game, table, step in story(name, 200):
        faces = [range(1, die.sides + 1) for die in step.full_dice]
        chance = chance_of(game, table, step)
        if (
            not chance
            or CARD in (die.role for die in step.full_dice)
            or prod(map(len, faces)) > 900
        ):
            continue
        tried = [
            game.decide(table, step.full_command, Typed(f), step.n)[0] for f in product(*faces)
        ]
        for key, found in (("outcome", chance.outcome), ("total", chance.total)):
            if (had := step_details(step).get(key)) is not None:
                alike = sum(step_details(each).get(key) == had for each in tried)
                assert found == Fraction(alike, len(tried)), step
                compared += 1
    assert compared > 3


@pytest.mark.parametrize(
    "rule",
    [
        lambda roll: roll() - roll(),
        lambda roll: [roll(), roll(), roll()][1],
        lambda roll: (first := roll()) + (roll() if first == 4 else 0),
        lambda roll: (first := roll()) + (roll() if first == 1 else 0),
        lambda roll: sorted([roll(), roll(), roll()])[1],
    ],
)
def test_like_dice_are_a_pool_only_where_the_rule_treats_them_as_one(rule):
    expected = Counter()
    for faces in product(range(1, 5), repeat=3):
        expected[rule(iter(faces).__next__)] += Fraction(1, 64)
    assert chances(lambda dice: rule(lambda: dice.roll("", 4)), 1000) == expected


def test_what_is_too_large_is_refused_after_one_try():
    tries = []
    with pytest.raises(TooMany):
        chances(lambda dice: tries.append([dice.roll(str(n), 20) for n in range(9)]), 10**5)
    assert len(tries) == 1


def test_a_reroll_keeps_the_other_die(table):
    table.given("roll mira 9,4 --vs 14")
    assert asked(table, "reroll hope", "totals") == exact(d(12) + 4)


def test_odds_say_what_may_change(table):
    changes = table.json("odds 'damage mira 2d8+3'")["changes"]
    assert {each["after"]: each["chance"] for each in changes} == {1: "3/64", 2: "5/8", 3: "21/64"}


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("dice 1000d10000", "`dice 1000d10000` is too large"),
        ("dice 100d100kh50", "too large"),
        ("roll mira 9,4", "the faces are given"),
        ("roll mira 17h", "leaves nothing to chance"),
        ("note hello", "leaves nothing to chance"),
        ("undo", "leaves nothing to chance"),
        ("status", "not a command that rolls"),
        ("", "not a command that rolls"),
        ("roll zed", "no character called"),
    ],
)
def test_what_has_no_odds_is_refused_by_name(table, line, why):
    assert why in table.refused(f"odds '{line}'")


@pytest.mark.parametrize("line", ["roll mira --vs rat", "damage rat 2d8"])
def test_no_odds_tell_players_a_secret_number(table, line):
    table.given("foe add Rat --hp 9 --difficulty 12 -t 5/9", line)
    assert table.json("audit 6")["chance"]
    assert table.json("audit 6 --players")["chance"] is None
    for asking in (f"odds '{line}' --players", f"odds '{line} --players'"):
        assert "the GM's secret" in table.refused(asking)


def test_a_secret_countdown_is_not_among_the_players_changes(table):
    table.given("countdown add Zzyzx 4 --kind standard --secret")
    assert "Zzyzx" in table.when("odds 'roll mira'")
    assert "Zzyzx" not in table.when("odds 'roll mira' --players")


@pytest.mark.parametrize(
    ("lines", "chance", "words"),
    [
        (["roll mira agi 9,4 --vs 14"], "41/144", "Success with Hope had a chance of 28.5%"),
        (["roll mira 9,4 --vs 14", "correct 5 'roll mira agi --vs 14'"], "41/144", "Success"),
        (["dice 2d6 --dice 5,6"], "1/18", "and 11 or more of 8.3% (1/12)"),
        (["damage mira 2d6 --dice 1,1"], "1/36", "A total of 2"),
    ],
)
def test_an_audit_gives_the_chance_that_its_outcome_had(table, lines, chance, words):
    # The chance is as it was then, whatever the sheet says now.
    table.given(*lines, "set mira --trait agility=5")
    assert table.json("audit 5")["chance"] == chance
    assert words in table.when("audit 5").partition("Chance")[2]


@pytest.mark.parametrize("line", ["roll mira 17h", "note a", "dice 900d9000"])
def test_an_audit_with_no_chance_to_give_gives_none(table, line):
    assert table.given(line).json("audit 5")["chance"] is None
