"""A form's steppers, pad and preview, the boxes of a track, and older browsers."""

from playwright.sync_api import expect

from tests.web.screens import LAPTOP, TV, button, real_dice, submit, tab


def test_the_pad_has_exactly_the_dice_that_the_roll_needs(table, serve, visit):
    mira = visit(serve(table).links["Mira"])
    button(mira, "Agility").click()
    real_dice(mira, 12, 3)
    expect(mira.locator(".pad .keys button")).to_have_count(0)
    mira.get_by_role("group", name="Advantage", exact=True).get_by_label("Yes").check()
    expect(mira.locator(".pad .keys button")).to_have_text(list("123456"))
    mira.locator(".pad .keys").get_by_text("5").click()
    for _ in range(2):
        button(mira, "Raise Difficulty").click()
    submit(mira)
    expect(mira.locator("#answer .total")).to_have_text("22")
    expect(mira.locator("#answer .gold .outcome-word")).to_have_text("Success with Hope")


def test_a_sheets_form_shows_its_numbers_and_sends_only_what_changes(table, serve, visit):
    mira = visit(serve(table).links["Mira"])
    tab(mira, "More")
    button(mira, "Edit the numbers").click()
    expect(mira.get_by_role("textbox", name="Agility")).to_have_value("2")
    table.given("set mira --hp 9")
    button(mira, "Raise Agility").click()
    mira.get_by_label("Experiences: new name 1").fill("Cook, of sorts")
    mira.get_by_label("The number for new name 1", exact=True).fill("2")
    expect(mira.locator(".rehearsal")).to_contain_text("Cook, of sorts +2")
    submit(mira)
    assert (table["Mira.traits.agility"], table["Mira.hp.max"]) == (3, 9)
    assert table["Mira.experiences"]["Cook, of sorts"] == 2


def test_a_tap_on_a_box_moves_the_track_to_that_box(table, serve, visit):
    mira = visit(serve(table).links["Mira"])
    boxes = mira.locator("#mine .gauge", has_text="Stress").locator("i")
    for box, marked in ((4, 5), (1, 2), (1, 1)):
        mira.wait_for_timeout(700)
        boxes.nth(box).tap()
        expect(mira.locator("#mine .gauge", has_text="Stress")).to_contain_text(f"{marked}/")


def test_back_closes_the_dialog_and_a_half_filled_form_opens_again(table, serve, visit):
    table.given("session end")
    link = serve(table).links["GM"]
    gm = visit(link + "log", LAPTOP)
    gm.get_by_role("link", name="Table").click()
    gm.wait_for_selector("body.live[data-entry]")
    button(gm, "Add a character").click()
    gm.get_by_label("Name", exact=True).fill("Zoë")
    gm.evaluate("history.back()")
    expect(gm.get_by_role("dialog")).to_be_hidden()
    assert gm.url == link
    button(gm, "Add a character").click()
    expect(gm.get_by_role("textbox", name="Name", exact=True)).to_have_value("Zoë")
    gm.keyboard.press("Escape")
    gm.evaluate("history.back()")
    gm.wait_for_url(link + "log")


def test_an_older_tv_follows_play_and_keeps_still_if_asked(table, serve, visit):
    tv = visit(serve(table).links["Players"], TV | {"reduced_motion": "reduce"})
    tv.add_init_script("delete AbortSignal.timeout")
    tv.reload()
    tv.wait_for_selector("body[data-entry]")
    expect(tv.locator("#stage .count").first).to_be_visible()
    expect(tv.locator("article .count").first).to_contain_text("marked")
    table.given("roll mira agility 9,9")
    expect(tv.locator("#moment")).to_contain_text("Critical success")
    assert tv.evaluate("document.getAnimations().length") == 0
    table.given("undo")
    expect(tv.locator("#moment")).to_be_empty()
