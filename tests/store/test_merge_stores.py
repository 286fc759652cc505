from tests.support.driver import Driver


def test_a_file_and_a_campaign_on_either_back_end_merge_both_ways(kept):
    laptop = Driver("laptop.bak")
    kept.given("backup laptop.bak", "mark mira hp")
    laptop.given("mark mira hp 2", ["merge", kept.location])
    kept.given("merge laptop.bak", "verify")
    assert kept["Mira.hp.marked"] == laptop["Mira.hp.marked"] == 3
    assert "postgresql" not in laptop.when("log --players")
