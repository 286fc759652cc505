"""A night is ended on the Recap page, with a recap to send, a receipt and the GM's backup."""

import html
import re
from pathlib import Path
from uuid import uuid4

import httpx
from playwright.sync_api import expect

from tests.store.conftest import database  # noqa: F401
from tests.support.driver import Driver
from tests.web.screens import LAPTOP, button

NIGHT = ("note 'The <b>ferry</b> is gone, @everyone'", "note zzyzx lied --secret", "level-up mira")


def get(url):
    return httpx.get(url, trust_env=False, verify=False, timeout=30)


def chat_text(page):
    return html.unescape(re.search(r"(?s)<textarea[^>]*>(.*?)</textarea>", page)[1])


def test_every_seat_gets_the_players_recap_and_only_the_gm_a_backup(table, serve):
    links = serve(table.given(*NIGHT, "session end", "session start Empty")).links
    receipt = table.json("receipt")["receipt"]
    for seat in ("GM", "Mira", "Players"):
        page = get(links[seat] + "recap").text
        assert chat_text(page).splitlines()[2:7] == [
            "Session 1",
            "• “The <b>ferry</b> is gone, @\u200beveryone”",
            "",
            "Levels",
            "• Mira reaches level 2, in tier 2.",
        ]
        assert chat_text(page).endswith(f"Receipt: {receipt}")
        assert "zzyzx" not in page
        assert "<b>ferry" not in page
        assert ("secrets and the seed" in page) == (seat == "GM")
    assert [get(links[seat] + "backup").status_code for seat in ("Mira", "Players")] == [403, 403]
    assert "Still under way" in get(links["GM"] + "recap?session=2").text
    assert "no session 9" in get(links["GM"] + "recap-file?session=9").text

    file = get(links["GM"] + "recap-file")
    assert file.headers["content-disposition"].endswith("-session-1.html")
    assert ("is gone" in file.text, "zzyzx" in file.text, "/t/" in file.text) == (
        True,
        False,
        False,
    )


def test_a_campaign_without_sessions_has_a_recap_of_it_all(serve):
    table = Driver().given("new 'Zoë’s / Game'")
    link = serve(table).links["GM"]
    assert "Nothing has happened yet" in get(link + "recap").text
    table.given("note dusk")
    assert "“dusk”" in chat_text(get(link + "recap").text)
    saved_as = get(link + "recap-file").headers["content-disposition"]
    assert saved_as == "attachment; filename*=UTF-8''zo%C3%AB-s-game-recap.html"


def test_a_backup_opens_with_its_secrets_and_leaves_no_file(table, serve, monkeypatch, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    response = get(serve(table.given(*NIGHT, "library add --sample")).links["GM"] + "backup")
    assert response.headers["content-disposition"].endswith("-entry-7.bak")
    assert list(temporary.iterdir()) == []
    Path("night.bak").write_bytes(response.content)
    copy = Driver("night.bak").given("verify", "library show Toll Troll")
    assert copy.json("receipt") == table.json("receipt")
    assert "zzyzx lied" in copy.when("log")


def test_a_campaign_in_postgresql_is_backed_up_to_a_file(database, serve):  # noqa: F811
    table = Driver(f"{database}/{uuid4().hex}").given("new Club", "add Mira --hp 6", *NIGHT)
    Path("club.bak").write_bytes(get(serve(table).links["GM"] + "backup").content)
    copy = Driver("club.bak").given("verify")
    assert copy.json("receipt") == table.json("receipt")
    assert "zzyzx lied" in copy.when("log")


def test_the_page_follows_play_and_its_buttons_copy_and_download(table, serve, visit):
    page = visit(serve(table.given(*NIGHT)).links["GM"] + "recap", LAPTOP)
    table.given("note dawn")
    expect(page.locator("textarea")).to_have_value(re.compile("“dawn”"))
    button(page, "Copy for a chat").click()
    expect(page.locator("#answer")).to_contain_text("Copied")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a backup").click()
    download.value.save_as("night.bak")
    assert "dawn" in Driver("night.bak").when("log")


def test_a_player_gets_the_story_before_the_text_to_send(table, serve):
    page = get(serve(table.given(*NIGHT)).links["Mira"] + "recap").text
    assert page.index('class="told"') < page.index("Send it to the group")
