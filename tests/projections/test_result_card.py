"""An entry as a result card: its totals, outcomes and small print."""

from projections.result_card import result_card

OGRE = "foe add Ogre --hp 8 -t 8/15 --difficulty 13 --attack +3 --damage 1d10"


def card_of(table, *lines, players=False):
    with table.given(*lines).open() as campaign:
        history = (campaign.for_players() if players else campaign).history()
        return result_card(history, history.newest)


def scores_of(card):
    return [(score.title, score.total, score.outcome, score.colour) for score in card.scores]


def test_a_roll_has_its_total_its_outcome_and_its_sum(table):
    card = card_of(table, "roll mira agility 4,9 --vs 14")
    assert scores_of(card) == [("Mira rolls Agility", 15, "Success with Fear", "purple")]
    assert card.scores[0].working == "Hope 4 + Fear 9 + 2 = 15 against 14."
    assert (card.heading, card.effects) == ("", ("The GM gains 1 Fear.",))


def test_only_the_gm_sees_the_total_of_an_adversarys_attack(table):
    table.given(OGRE, "set mira --evasion 12", "attack mira 10 --by ogre")
    assert scores_of(card_of(table)) == [("Ogre attacks Mira", 13, "A hit", "red")]
    public = card_of(table, players=True)
    assert scores_of(public) == [("Ogre attacks Mira", None, "A hit", "red")]
    assert public.scores[0].working == "10 + its bonus against Evasion 12."


def test_damage_has_a_score_for_each_target(table):
    table.given("set mira,bram -t 7/14")
    card = card_of(table, "damage mira,bram 15 --resist")
    assert [(score.total, score.outcome) for score in card.scores] == [(8, "Major")] * 2
    assert card.scores[0].working == "15 damage, halved to 8"


def test_a_reroll_shows_the_roll_as_it_came_out_and_an_undo_shows_none(table):
    card = card_of(table, "roll mira agility 4,9 --vs 14", "reroll fear 4")
    assert (card.scores[0].outcome, "#5" in card.heading) == ("Critical success", True)
    assert card_of(table, "undo").scores == ()


def test_death_moves_reactions_and_free_dice_have_scores(table):
    table.given(OGRE, "mark mira hp 6", "mark bram hp 7")
    assert scores_of(card_of(table, "death mira avoid 1")) == [
        ("Mira avoids death", 1, "A scar", "red")
    ]
    assert scores_of(card_of(table, "death bram risk 9,4")) == [
        ("Bram risks it all", None, "Hope is higher", "gold")
    ]
    assert scores_of(card_of(table, "react ogre 3 --vs 10")) == [
        ("Ogre reacts", 3, "Failure", "green")
    ]
    assert scores_of(card_of(table, "dice 2d6+1 --dice 3,4")) == [("The GM rolls 2d6+1", 8, "", "")]
