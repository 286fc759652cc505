"""A walkthrough's pages and an invitation's rights, without a browser."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from ledger.web import templating, walkthrough_page
from ledger.web.routes import AREAS
from tests.support.driver import Driver
from tests.support.walks import FERN, address_of, agreed, finish, last_button, seat_of, walked

LEVEL_TWO = {
    "experiences.1": ["Scout"],
    "advancement.1": ["hp"],
    "advancement.2": ["stress"],
    "cards.1": ["False Dawn"],
}


@pytest.fixture
def table():
    return Driver().given("new Marsh", "library add --sample", "add Mira --hp 6")


@pytest.fixture
def campaign(table):
    """A campaign that has Mira, and Fern as a walkthrough made her."""
    with table.open() as campaign:
        finish(campaign, seat_of(campaign, "gm"), "make", FERN)
        yield campaign


def show(campaign, who, href):
    return walkthrough_page.show(campaign, seat_of(campaign, who), address_of(href))


def link_in(page, label):
    return re.search(rf'<a href="([^"]*)">{label}', page)[1]


def test_a_player_writes_with_their_own_rights_and_a_retry_writes_nothing(campaign):
    fern = seat_of(campaign, "Fern")
    address = agreed(campaign, fern, "level-up", LEVEL_TWO, "Fern")
    walkthrough_page.finish(campaign, fern, address)
    written = campaign.entry()
    assert (written.by, str(written.seat)) == ("Fern", fern.key)
    assert walkthrough_page.finish(campaign, fern, address) == walkthrough_page.Go("./")
    assert "nothing to choose here" in show(campaign, "Fern", address.href)
    assert campaign.entry() == written


@pytest.mark.parametrize("by", ["Fern", "the GM"])
def test_a_players_level_is_taken_back_as_one(table, campaign, by):
    before = campaign.history().table().characters["Fern"]
    finish(campaign, seat_of(campaign, "Fern"), "level-up", LEVEL_TWO, "Fern")
    if by == "Fern":
        campaign.run("mark mira hp")
    (campaign.for_players("Fern") if by == "Fern" else campaign).run("undo")
    assert campaign.history().table().characters["Fern"] == before
    assert "Fern reaches level 2" in table.when(f"audit {campaign.entry().n}")
    table.when("verify")


def test_each_point_of_a_text_has_a_line_of_its_own():
    text = templating.in_points("Pick: • <Fire> • Earth\x1b")
    assert text == "Pick:\n• &lt;Fire&gt;\n• Earth\\x1b"
    assert templating.environment.from_string("{{ text }}").render(text=text) == text


def test_only_the_gm_goes_through_it_for_someone_else(campaign):
    address = agreed(campaign, seat_of(campaign, "gm"), "level-up", LEVEL_TWO, "Fern")
    invitation = campaign.invite()
    newest = campaign.entry()
    for other in ("Mira", invitation):
        page = walkthrough_page.finish(campaign, seat_of(campaign, other), address)
        assert "nothing to choose here" in page
    assert "This link is Mira" in show(campaign, "Mira", "?to=make")
    assert "nothing to choose here" in show(campaign, "gm", "?to=make&of=99")
    assert campaign.entry() == newest
    walkthrough_page.finish(campaign, seat_of(campaign, "gm"), address)
    assert campaign.state().characters["Fern"].sheet.level == 2


def test_nothing_is_written_if_the_sheet_has_changed_since_the_summary(campaign):
    fern = seat_of(campaign, "Fern")
    address = agreed(campaign, fern, "level-up", LEVEL_TWO, "Fern")
    newest = campaign.run("set fern --hp 8").entry
    page = walkthrough_page.finish(campaign, fern, address)
    assert "has changed since" in page
    assert campaign.entry() == newest
    campaign.run("mark fern stress 1")
    walkthrough_page.finish(campaign, fern, address_of(last_button(page)))
    assert campaign.state().characters["Fern"].sheet.hp == 9


def test_back_shows_the_earlier_answer_and_later_skips_a_step(campaign):
    start = address_of(f"?to=level-up&of={seat_of(campaign, 'Fern').key}")
    second = show(campaign, "Fern", start._replace(answers={"experiences.1": ["<b>"]}).href)
    assert 'value="&lt;b&gt;"' in show(campaign, "Fern", link_in(second, "Back"))
    assert "Choose a domain card" in show(campaign, "Fern", link_in(second, "Later"))


def test_a_walkthrough_that_comes_to_nothing_has_no_button_to_write(campaign):
    campaign.run("level-up mira")
    href = f"?to=finish&of={seat_of(campaign, 'Mira').key}&later=advancement.1&at=x"
    page = show(campaign, "Mira", href)
    assert "Nothing changes" in page
    assert 'method="post"' not in page


def test_an_invitation_writes_all_or_nothing_and_learns_no_secret(table):
    with table.open() as campaign:
        invitation = seat_of(campaign, campaign.invite())
        address = agreed(campaign, invitation, "make", FERN)
        # The last part of the write is refused, as if another program had withdrawn it.
        campaign.close_invitation(invitation.key)
        assert "cannot be written" in walkthrough_page.finish(campaign, invitation, address)
    assert list(table["characters"]) == ["Mira"]


@pytest.mark.parametrize(
    ("game", "typed", "path", "value"),
    [
        ("daggerheart", {"Class": "bard", "Agility": "2"}, "traits.agility", 2),
        ("freedom-fantasies", {"HP": "8"}, "hp", 8),
        ("fallen-empire", {"Coins": "2"}, "coins", 2),
        ("jackrealms", {"Items": "torch, rope"}, "effort", 6),
    ],
)
def test_with_no_library_an_invitation_fills_in_the_games_add_form(game, typed, path, value):
    table = Driver().given(f"new T --game {game}")
    with table.open() as campaign:
        boxes = walked(campaign, "make", None, {})[0].asked[0].step.boxes
        assert len({box.label for box in boxes}) == len(boxes)
        assert typed.keys() <= {box.label for box in boxes}
        texts = [(typed | {"Name": "Pim"}).get(box.label, "") for box in boxes]
        invitation = seat_of(campaign, campaign.invite())
        assert boxes[-1].label in show(campaign, invitation.key, "?to=make")
        finish(campaign, invitation, "make", {"sheet.1": texts, "experiences.1": []})
    assert table[f"Pim.{path}"] == value


def test_an_invitation_from_the_links_page_to_its_one_character(table, serve):
    served = serve(table.given("foe add Toll Troll", "note --secret Zzyzx"))
    gm = served.links["GM"]
    headers = {"Origin": served.origin, "Accept": "text/html"}
    with httpx.Client(trust_env=False, verify=False, headers=headers, follow_redirects=True) as web:
        web.post(gm + "invite")
        page = web.post(gm + "invite").text
        *invitations, mira, _, last = re.findall(r'readonly value="([^"]*)"', page)
        assert (mira, last) == (served.links["Mira"], gm)
        link, spare = invitations

        first_step = web.get(link).text
        assert "Choose a class" in first_step
        assert not re.search("Mira|Troll|Zzyzx", first_step)
        for area in (each(None, None, None, "") for each in AREAS):
            for send, paths in ((web.get, area.gets()), (web.post, area.posts())):
                for path in paths.keys() - {"", "steps"}:
                    assert send(link + path).status_code == 403, path
        assert web.post(mira + "invite").status_code == 403
        assert web.get(served.links["Players"] + "steps?to=make").status_code == 403

        def last_step(name):
            address = address_of("?to=make")._replace(answers=FERN | {"name.1": [name]})
            return link + last_button(web.get(link + address.href).text)

        with ThreadPoolExecutor() as phones:
            pages = list(phones.map(web.post, [last_step("Fern"), last_step("Ivy")]))
        assert len(table["characters"]) == 2
        [loser] = [page for page in pages if str(page.url) != link]
        assert "A link makes only one character" in loser.text
        assert "Troll" in web.get(link).text

        [withdraw] = re.findall(r'action="(withdraw[^"]*)"', web.get(gm + "links").text)
        web.post(gm + withdraw)
        assert web.get(spare).status_code == 404
        assert "That invitation has been used or withdrawn" in web.post(gm + withdraw).text
