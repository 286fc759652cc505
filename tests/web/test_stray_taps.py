"""What a user means once makes one entry, despite double taps, lost answers and a slow network."""

from playwright.sync_api import expect

from tests.web.screens import LAPTOP, button, crowded, double_tap, first_box, middle, submit

POSITIONS = (
    """(elements) => elements.map((element) => JSON.stringify(element.getBoundingClientRect()))"""
)


def test_a_double_tap_counts_once_and_makes_no_death_move(serve, visit):
    table = crowded(characters=2).given("sync mira hp=5")
    page = visit(serve(table).links["Mira"])
    start = table["entry"]
    double_tap(page, first_box(page, "Mark Stress"), 200)
    button(page, "Agility").click()
    double_tap(page, page.locator(".form > button"), 450)
    page.keyboard.press("Escape")
    page.evaluate("scrollTo(0, 0)")
    positions = page.locator("#mine .boxes").evaluate_all(POSITIONS)
    double_tap(page, first_box(page, "Mark HP"), 450)
    expect(page.locator("#mine")).to_contain_text("dying")
    assert page.locator("#mine .boxes").evaluate_all(POSITIONS) == positions
    double_tap(page, button(page, "Risk It All"), 200)
    expect(page.get_by_role("dialog")).to_contain_text("If Fear is higher, you die")
    assert table["entry"] == start + 3
    assert table["Mira.state"] == "dying"

    button(page, "Close").click()
    button(page, "Take back").click()
    expect(page.locator(".preview")).to_contain_text("Mira marks 1 HP")
    submit(page)
    assert table["Mira.state"] == "active"
    assert table["Mira.hp.marked"] == 5
    button(page, "Take back").click()
    button(page, f"Ask the GM to take back #{start + 2}").click()
    expect(page.locator("#due")).to_contain_text(f'You asked the GM for "strike {start + 2}"')


def test_quick_taps_along_a_track_fill_it_to_the_last_of_them(table, serve, visit):
    page = visit(serve(table).links["Mira"])
    for spot in [middle(box) for box in button(page, "Mark HP").locator("i").all()[:3]]:
        page.touchscreen.tap(*spot)
    expect(page.locator("#mine .count").first).to_contain_text("3/")
    assert (table["entry"], table["Mira.hp.marked"]) == (7, 3)


def test_a_lost_answer_counts_once_and_swallows_nothing_later(table, serve, visit):
    page = visit(serve(table).links["Mira"])
    page.route("**/act", lambda route: (route.fetch(), route.abort()), times=4)
    first_box(page, "Mark Stress").click()
    expect(page.locator("#answer")).to_contain_text("may not have counted", timeout=15_000)
    table.given("note play goes on")
    expect(page.locator("#answer")).to_contain_text("Mira marks 1 Stress")
    assert table["Mira.stress.marked"] == 1
    first_box(page, "Mark Stress").click()
    expect(page.locator("#answer")).to_contain_text("1 → 2")


def test_a_slow_answer_says_so_and_the_next_line_waits_its_turn(table, serve, visit):
    gm = visit(serve(table).links["GM"], LAPTOP)
    held_requests = []
    gm.route("**/act", lambda route: held_requests.append(route), times=1)
    # The first line is a search. The second is sent before that has been looked up.
    gm.locator("#line").evaluate("""(box) => {
        for (box.value of ["spend fear", "mark bram hp 2"]) box.form.requestSubmit();
    }""")
    expect(gm.locator("#answer")).to_contain_text("No answer yet")
    assert "hp" not in held_requests[0].request.post_data
    held_requests[0].continue_()
    expect(gm.locator("#answer")).to_contain_text("Bram marks 2 HP")
    assert table["entry"] == 6
    assert table["fear"] == 1


def test_a_refusal_keeps_the_line_and_offers_its_advice_as_a_button(table, serve, visit):
    gm = visit(serve(table.given("rest short")).links["GM"], LAPTOP)
    gm.keyboard.type("/damage mira 9\n")
    advice = gm.locator("dialog").get_by_role("button", name="Rest interrupt")
    expect(gm.locator("#line")).to_have_value("damage mira 9")
    advice.click()
    expect(gm.locator("#answer")).to_contain_text("interrupted")
    expect(gm.get_by_role("dialog")).to_be_hidden()
