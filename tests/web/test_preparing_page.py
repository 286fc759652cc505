"""The page on which the GM prepares, as it is rendered, and the answers to its uploads."""

import html
import json
import re
from pathlib import Path

import pytest

from ledger.core.hints import for_a_page
from ledger.core.refusals import Refusal
from ledger.web import library_page, library_upload, links
from ledger.web.library_page import Address
from projections.preparing import Filters
from tests.support.driver import Driver

PIKE = '[[adversary]]\nname = "Old <Pike>"\nhp = 6\ndifficulty = 14\n'


@pytest.fixture
def marsh(table):
    return table.given("library add --sample")


def gm_of(campaign):
    return next(seat for seat in links.seats(campaign).values() if seat.is_gm)


def page(table, show="", plan=None, name="", **filters):
    with table.open() as campaign:
        address = Address(Filters(**filters), show, plan, name)
        return library_page.render(campaign, gm_of(campaign), address)


def listed(page):
    return re.findall(r"data-opens-listing[^>]*><b>(.*?)</b>", page)


def taps(page, action):
    """Return the values of each button that gives this command at one tap, without asking."""
    unasked = re.sub(r"(?s)<template.*?</template>", "", page)
    found = (json.loads(html.unescape(tap)) for tap in re.findall(r'data-tap="(.*?)"', unasked))
    return [tap["values"] for tap in found if tap["action"] == action]


def upload(table, name, text, skip_bad=False):
    Path(name).write_text(text, encoding="utf-8")
    with table.open() as campaign:
        return library_upload.add(campaign, gm_of(campaign), Path(name).resolve(), skip_bad)


def test_chips_and_a_search_narrow_the_list(marsh):
    assert len(listed(page(marsh))) == 6
    assert listed(page(marsh, tier="1", role="Bruiser")) == ["Toll Troll"]
    assert listed(page(marsh, find="sabre", kind="adversary")) == ["Ferry Sabre"]
    assert "Oilskin Coat" in listed(page(marsh, kind="armor", role="Bruiser"))
    assert "Nothing in the library fits that" in page(marsh, find="zzyzx")


def test_a_long_list_says_how_many_it_leaves_out(marsh, monkeypatch):
    monkeypatch.setattr(library_page, "MAX_LISTINGS", 4)
    assert "to find the other 2." in page(marsh)


def test_a_stat_block_has_its_numbers_and_its_features_with_their_costs(marsh):
    troll = page(marsh, show="Toll Troll")
    assert "<dt>Thresholds</dt><dd>8/16</dd>" in troll
    assert "Sweep <small>action</small> <mark>1 Stress</mark>" in troll


def test_every_listing_can_be_laid_out(marsh):
    for listing in marsh.json("library list")["listings"]:
        shown = page(marsh, kind=listing["kind"], show=listing["name"])
        assert f"<h3>{listing['name']}</h3>" in html.unescape(shown)


def test_for_one_character_each_row_has_their_button(marsh):
    weapons = page(marsh.given("equip bram boathook"), kind="weapon", who="Bram")
    assert {"who": ["Bram"], "name": ["Ferry Sabre"]} in taps(weapons, "equip")
    assert {"who": ["Mira"], "name": ["Ferry Sabre"]} not in taps(weapons, "equip")
    assert "✓ Equipped" in weapons


@pytest.mark.parametrize("name", ["", "   ", "\u200b", "\u00a0", "\u200b\u00a0", "a\x00"])
def test_without_a_usable_name_every_tap_still_stages_in_secret(marsh, name):
    adds = taps(page(marsh, name=name), "foe-add")
    assert len(adds) == 7
    assert all(add["encounter"] == ["Encounter 1"] for add in adds)


def test_a_new_encounter_takes_a_free_name_and_a_taken_name_opens_that_encounter(marsh):
    marsh.given("foe add troll --in 'encounter 1'", "foe add queen --in Court")
    assert taps(page(marsh), "encounter-start") == [{"encounter": ["Court"]}]
    assert taps(page(marsh, plan=1), "encounter-start") == [{"encounter": ["encounter 1"]}]
    assert taps(page(marsh, plan=9), "foe-add")[0]["encounter"] == ["Encounter 2"]
    assert taps(page(marsh, plan=9), "encounter-start") == []
    assert taps(page(marsh, plan=3, name="court"), "encounter-start") == [{"encounter": ["Court"]}]


def test_the_bar_says_how_far_an_encounter_is_over_its_budget(marsh):
    over = page(marsh.given("foe add keeper --count 2 --in Weir"))
    assert all(words in over for words in ("<b>10</b> of 7", "3 over", "-2 for two or more Solos"))


def test_an_empty_library_asks_for_a_file_and_a_game_without_one_says_so(table):
    assert "The library is empty" in page(table)
    other = Driver("other.ledger").given("new Other --game jackrealms")
    assert "has no library" in page(other)


def test_a_game_that_describes_no_preparation_still_has_its_library(marsh, monkeypatch):
    with marsh.open() as campaign:
        monkeypatch.setattr(campaign.game, "preparing", "")
    plain = page(marsh)
    assert "Toll Troll" in listed(plain)
    assert "Battle Points" not in plain
    assert taps(plain, "foe-add") == []


def test_an_upload_leads_on_to_what_it_added_and_names_no_command(marsh):
    report = upload(marsh, "mine.toml", PIKE)
    assert "Added 1 adversary from mine.toml" in report
    assert 'href="library?source=mine.toml"' in report
    assert "ledger" not in report
    assert listed(page(marsh, source="mine.toml")) == ["Old &lt;Pike&gt;"]
    assert "href" not in upload(marsh, "same.toml", PIKE)


def test_a_bad_entry_is_refused_with_the_pages_own_way_to_skip_it(marsh):
    text = PIKE + '[[adversary]]\nname = "Eel"\nhp = "lots"\ndifficulty = 9\n'
    with pytest.raises(Refusal) as refused:
        upload(marsh, "mine.toml", text)
    assert refused.value.cause.startswith("mine.toml")
    assert 'tick "Leave out what cannot be read"' in for_a_page(refused.value.advice)
    assert "Skipped Eel" in upload(marsh, "mine.toml", text, skip_bad=True)
