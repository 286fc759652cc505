"""What is in sight on each device, and whether everyone can use it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.screens import (
    LAPTOP,
    PHONE,
    TV,
    EmptyFolder,
    button,
    crowded,
    find,
    is_in_sight,
    tab,
)

# For each heading, whether all of its text lies within the heading and within its card's header.
TEXT_FITS = """(headings) => headings.map((heading) => {
    const text = new Range();
    text.selectNodeContents(heading.querySelector("button") ?? heading);
    const textBox = text.getBoundingClientRect();
    const headingBox = heading.getBoundingClientRect();
    const headerBox = heading.parentElement.getBoundingClientRect();
    return textBox.right <= headingBox.right + 1 && textBox.bottom <= headerBox.bottom + 3;
})"""


def test_the_gm_and_a_player_see_a_whole_fight_without_scrolling(serve, visit):
    table = crowded(characters=6, moths=7).given("foe add Mudling --count 6", "damage mira 7")
    links = serve(table.given("foe add Toll Troll --in Later")).links
    gm = visit(links["GM"], LAPTOP)
    mira = visit(links["Mira"])
    assert gm.locator("#stage article, .foe").count() == 6 + 12
    assert gm.locator(".members button").count() == 6
    assert is_in_sight(gm, "#stage article, .foe, .pools, .clocks, #staged button, #undo")
    expect(gm.locator(".foe").first).to_contain_text("Difficulty 13 · 8/16")
    assert is_in_sight(mira, "#mine .gauge, #mine .rolls button, .pools, .clocks")


def test_the_gms_prompts_get_the_side_column_when_it_is_full(serve, visit):
    table = crowded(characters=6).given("assist bram mira", "assist odo pim")
    table.given(*(f"foe add Mudling --in Later{number}" for number in range(4)))
    table.given(*(f"attack {who} 19 --by troll" for who in ("bram", "odo", "ilse")))
    gm = visit(serve(table).links["GM"], LAPTOP)
    assert is_in_sight(gm, "#latest, #due, #due button, #underway, #staged")
    assert gm.locator("#due").evaluate("(due) => due.scrollHeight - due.clientHeight") <= 4
    assert Axe().run(gm).response["violations"] == []


def test_an_unfinished_sheet_does_not_push_the_adversaries_off_a_phone(serve, visit):
    mira = visit(serve(crowded(characters=2, moths=1)).links["Mira"])
    assert is_in_sight(mira, ".foe:nth-child(-n + 4)")
    link, foes = mira.get_by_role("link", name="Finish the sheet"), mira.locator(".foe").last
    assert link.bounding_box()["y"] > foes.bounding_box()["y"]


def test_the_tv_fits_eight_characters_and_twelve_adversaries(serve, visit):
    tv = visit(serve(crowded(characters=8, moths=8)).links["Players"], TV)
    for width, height in ((1920, 1080), (960, 540)):
        tv.set_viewport_size({"width": width, "height": height})
        tv.wait_for_timeout(100)
        assert tv.locator("#stage article, .foe").count() == 20
        assert is_in_sight(tv, "#stage .card")
        assert tv.evaluate("parseFloat(getComputedStyle(document.body).fontSize)") >= width / 90


def test_axe_finds_nothing_on_any_screen(serve, visit):
    def check(page, name):
        for violation in Axe().run(page).response["violations"]:
            violations.append((name, violation["id"], violation["nodes"][0]["html"][:120]))

    violations = []
    table = crowded(characters=2, moths=1)
    table.given("roll mira agility 9,4", "damage bram 7", "dispute 20 why", "damage wisp1 30")
    links = serve(table).links
    for scheme, who, device in (("light", "GM", LAPTOP), ("dark", "Mira", PHONE)):
        page = visit(links[who], device | {"color_scheme": scheme})
        check(page, who)
        for name in ("Cards", "Things", "Table", "More", "Play") if who == "Mira" else ():
            tab(page, name)
            check(page, f"{who}, {name}")
        for opener in ("Attack: Toll Troll", "Mira"):
            button(page, opener, exact=True).click()
            page.wait_for_selector("dialog[open]")
            page.evaluate(
                "document.querySelectorAll('details').forEach((each) => each.open = true)"
            )
            check(page, f"{who}, {opener}")
            page.keyboard.press("Escape")
        for line in ("why bram hp", "odds 2d6") if who == "GM" else ("log --graph", "status"):
            if who != "GM":
                find(page)
            page.locator("#line").fill(line)
            page.locator("#line").press("Enter")
            page.wait_for_selector("dialog[open] .report")
            check(page, f"{who}, {line}")
            page.keyboard.press("Escape")
        others = ("links", "library", "log") if who == "GM" else ("luck",)
        for path in (*others, "recap", "replay", "audit?entry=20", "ask?line=disputes"):
            page.goto(links[who] + path)
            check(page, f"{who}, {path}")
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
    check(visit(links["Players"], TV), "TV")
    assert violations == []


def test_the_navigation_fits_a_small_phone_for_every_seat(table, serve, visit):
    links = serve(table.given("damage bram 9", "dispute 5 why --by bram")).links
    small_phone = PHONE | {"viewport": {"width": 320, "height": 640}}
    for who in ("GM", "Players", "Mira"):
        page = visit(links[who], small_phone)
        if who == "Mira":
            tab(page, "More")
        else:
            assert is_in_sight(page, "nav a:visible"), who
        page.get_by_role("link", name="Ask").click()
        expect(page.locator("nav [aria-current]")).to_have_text("Ask")
        assert is_in_sight(page, "nav a"), who


def test_the_end_of_a_long_name_shows_on_every_screen(serve, visit):
    table = crowded(characters=2, moths=1).given(
        'set bram --name "Bramwell Ashgrove of the Far Fens"',
        'foe add Toll Troll --count 2 --as "Lantern Guild Underkeeper of Locks"',
    )
    links = serve(table).links
    for who, device in (("GM", LAPTOP), ("Mira", PHONE), ("Players", TV)):
        names = visit(links[who], device).locator(".card > header > h3")
        assert names.evaluate_all(TEXT_FITS) == [True] * 9, who


def test_axe_finds_nothing_on_the_first_page_or_its_refusal(serve, visit):
    link = serve(EmptyFolder()).links["GM"]
    for scheme, device in (("light", LAPTOP), ("dark", PHONE)):
        page = visit(link, device | {"color_scheme": scheme}, live=False)
        assert Axe().run(page).response["violations"] == []
        page.get_by_label("Its name").fill(" ")
        button(page, "Start the campaign").click()
        expect(page.get_by_role("alert")).to_be_visible()
        assert Axe().run(page).response["violations"] == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
