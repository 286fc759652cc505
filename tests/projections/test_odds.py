"""The chances that a game's rules give agree with ones that are worked out independently."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import icepool
import pytest

from ledger import games
from ledger.campaign import Campaign
from ledger.dice.cards import DECK, rank
from ledger.dice.sources import CARD, Typed
from ledger.games.jackrealms.state import score
from projections.answer import step_details
from projections.odds import chance_of, odds
from tests.support.driver import Driver
from tests.support.odds import asked, exact
from tests.support.random_story import story

d = icepool.d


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


def test_the_odds_of_standing_agree_with_the_dealer_playing_out_the_deck():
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
        chances = odds(campaign, campaign.parse(["stand", "pim"]).command)
    assert chances.outcomes["win"] == busts(hand.dealer, left)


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
        for key, reported in (("outcome", chance.outcome), ("total", chance.total)):
            if (had := step_details(step).get(key)) is not None:
                alike = sum(step_details(other).get(key) == had for other in tried)
                assert reported == Fraction(alike, len(tried)), step
                compared += 1
    assert compared > 3


def test_a_reroll_keeps_the_other_die(table):
    table.given("roll mira 9,4 --vs 14")
    assert asked(table, "reroll hope", "totals") == exact(d(12) + 4)
