"""A potion and a whole sheet by taps, in real Chromium."""

from playwright.sync_api import expect

from tests.games.daggerheart.support import FERN
from tests.support.driver import Driver
from tests.web.screens import button, submit, tab


def test_a_player_drinks_and_sees_where_a_number_comes_from(serve, visit):
    table = Driver().given("new T", "library add --sample", FERN, "give fern eel broth")
    links = serve(table.given("give stash bags 2", "mark fern hp 4", "level-up fern")).links
    fern = visit(links["Fern"])
    tab(fern, "Things")
    button(fern, "Eel Broth").click()
    expect(fern.locator(".quoted")).to_be_visible()
    submit(fern)
    expect(fern.locator("#answer")).to_contain_text("Fern uses Eel Broth")
    assert table["Fern.hp.marked"] < 4
    tab(fern, "More")
    button(fern, "Whole sheet").click()
    expect(fern.get_by_role("dialog")).to_contain_text("10 (Ferryman) + 1 (Slippery) = 11")
