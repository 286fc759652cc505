"""Effort and buying in, in Jackrealms."""


def test_buying_in_trades_three_injuries_for_six_chips(story):
    story.given("spend pim effort 6", "buy-in pim eyes eyes ears")
    assert story["Pim.effort"] == 6
    assert story["Pim.limbs.eyes"] == "broken"
    assert story["Pim.limbs.ears"] == "scuffed"


def test_effort_is_six_at_each_sessions_start(story):
    story.given("gain pim effort 3", "spend quin effort 3", "session start")
    assert (story["Pim.effort"], story["Quin.effort"]) == (6, 6)
