"""Setting a value directly, on the GM's word."""


def test_sync_sets_any_value_on_the_gms_word(story):
    story.given("mark mira hp 6", "feature add mira Rally --per session")
    assert "GM's word" in story.when("sync mira hp=2 hope = 4 rally=0 scars=1").told
    assert story["Mira.state"] == "active"
    assert story["Mira.hp.marked"] == 2
    assert story["Mira.hope.value"] == 4
    assert story["Mira.features.Rally.left"] == 0
    assert "three short rests" in story.given("sync fear=5 short-rests=3").refusal("rest short")
