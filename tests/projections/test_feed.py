"""The live page's feed lists each cost and gain of an entry once."""

from projections.feed import feed


def newest_item(table):
    with table.open() as campaign:
        return feed(campaign.history(), 1)[0]


def test_a_gain_that_the_headline_leaves_out_is_listed(table):
    item = newest_item(table.given("roll mira 9,4"))
    assert item.effects == ("Mira gains 1 Hope.",)


def test_a_cost_that_is_the_headline_is_not_listed_again(table):
    item = newest_item(table.given("mark mira stress"))
    assert (item.told.text, item.effects) == ("Mira marks 1 Stress.", ())


def test_costs_that_share_one_headline_are_not_listed_again(table):
    item = newest_item(table.given("mark mira,bram stress"))
    assert (item.told.text, item.effects) == ("Mira and Bram each mark 1 Stress.", ())
