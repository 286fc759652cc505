"""The server's routes, permissions and limits, tested over HTTP without a browser."""

import html
import json
import re
import shutil
import uuid

import httpx
import pytest

from ledger import games
from tests.support.driver import ROOT, Driver

PAGES = ("", "replay", "audit?entry=2", "static/table.css", "stream", "links", "now", "log")
# The URLs that read the campaign. The first eight open for the GM in every game.
READ_URLS = ("", "now", "replay", "replay?past=played", "log", "luck", "commands", "library")
READ_URLS += ("ask", "ask?line=log --all", "ask?line=status --json", "ask?line=why fear")
READ_URLS += ("sheet?of=foe Rat", "sheet?of=2", 'form?tap={"action":"roll"}', "log?find=zzyz")
READ_URLS += ("recap", "replay?at=5")
# The server speaks plain HTTP, and loading certificates would take longer than a request does.
LOOPBACK = {"trust_env": False, "verify": False}


def get(url, **headers):
    return httpx.get(url, headers=headers, **LOOPBACK)


def post(served, who, path, origin=None, **body):
    body = body if path == "renew" else {"id": uuid.uuid4().hex} | body
    return httpx.post(
        served.links[who] + path,
        json=body,
        headers={"Origin": origin or served.origin},
        **LOOPBACK,
    )


def tap(served, who, label):
    """Return what the button with this label sends."""
    page = get(served.links[who]).text
    attribute = re.search(rf'data-tap="([^"]*)"[^>]*(?:aria-label="|>){label}', page)[1]
    return {name: json.loads(html.unescape(attribute))[name] for name in ("action", "values")}


def first_update(url):
    with httpx.stream("GET", url + "stream", **LOOPBACK) as response:
        return json.loads(
            next(line for line in response.iter_lines() if line.startswith("data: {"))[6:]
        )


@pytest.fixture
def served(table, serve):
    return serve(table)


def test_it_binds_to_loopback_and_prints_the_gms_link_and_then_the_players(served):
    assert list(served.links) == ["GM", "Players", "Mira", "Bram"]
    assert served.origin.startswith("http://127.0.0.1:")


def test_without_a_token_nothing_shows(served):
    answers = [
        get(f"{served.origin}{start}{page}")
        for start in ("/", "/t/guess/", "/t/é/")
        for page in PAGES
    ]
    assert {(answer.status_code, "Mira" in answer.text) for answer in answers} == {(404, False)}


def test_links_survive_a_restart_and_can_be_renewed(table, serve, served):
    def tokens(server):
        return {name: url.partition("/t/")[2] for name, url in server.links.items()}

    served.stop()
    again = serve(table, "--port", "0", "--renew", "mira")
    assert [name for name, token in tokens(again).items() if token != tokens(served)[name]] == [
        "Mira"
    ]
    assert post(again, "GM", "renew", seat="watch").is_success
    assert get(again.links["Players"]).status_code == 404
    assert table["entry"] == 4


def test_the_host_and_origin_are_checked_and_the_content_policy_is_strict(table, served):
    assert get(served.links["GM"], Host="evil.example").status_code == 400
    assert (
        post(served, "GM", "act", origin="http://evil.example", line="gain fear").status_code == 403
    )
    assert httpx.post(served.links["GM"] + "act", json={}, **LOOPBACK).status_code == 403
    policy = get(served.links["GM"]).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert table["entry"] == 4


def test_requests_are_limited_in_size_and_rate(served):
    assert post(served, "GM", "act", line="x" * 70_000).status_code == 413
    with httpx.Client(headers={"Origin": served.origin}, **LOOPBACK) as client:
        codes = [
            client.post(served.links["Mira"] + "act", content=b"{").status_code for _ in range(60)
        ]
    assert set(codes) == {400, 429}
    assert post(served, "Bram", "act", **tap(served, "Bram", "Mark HP")).is_success


def test_a_player_acts_only_for_their_own_character(table, served):
    marking = tap(served, "Mira", "Mark HP")
    assert [post(served, who, "act", **marking).status_code for who in ("Bram", "Players")] == [
        409,
        403,
    ]
    for line in ("mark mira hp", "gain fear", "encounter list", "note psst --secret"):
        assert post(served, "Bram", "act", line=line).status_code == 409
    correction = {"corrects": 4, "mode": "preview"} | marking
    assert "What this would do" not in post(served, "Mira", "act", **correction).text
    assert post(served, "Mira", "renew", seat="gm").status_code == 403
    assert post(served, "Mira", "act", line="library add --sample").status_code == 409
    assert get(served.links["Mira"] + "links").status_code == 403
    assert table["entry"] == 4


def test_a_retry_makes_one_entry_even_when_the_action_is_no_longer_on_offer(table, serve):
    served = serve(table.given("mark mira hp 6"))
    request = {
        "id": "the-same-id",
        **tap(served, "Mira", "Avoid Death"),
        "salt": "s",
        "draw": first_update(served.links["Mira"])["draw"],
    }
    assert (
        post(served, "Mira", "act", **request).json()
        == post(served, "Mira", "act", **request).json()
    )
    assert table["entry"] == 6
    assert table.json("audit 6")["by"] == "Mira"
    late = post(served, "Bram", "act", **request | tap(served, "Bram", "Agility")).json()
    assert ([json.loads(rival)["n"] for rival in late["rivals"]], table["entry"]) == ([6], 6)


def test_the_gms_link_runs_any_command_but_reaches_no_file(table, served):
    assert "Undid #4" in post(served, "GM", "act", line="undo").json()["text"]
    assert "Usage" in post(served, "GM", "act", line="help roll").json()["report"]
    for line in (
        "export x.md",
        "EXPORT x.md",
        "-- export x.md",
        "status -c other.ledger",
        "verify /dev/zero",
        "-c table.ledger export x.md",
    ):
        assert post(served, "GM", "act", line=line).status_code == 409


def test_no_secret_or_seed_reaches_a_player(table, serve):
    table.given(
        "note zzyzx --secret",
        "countdown add zzyzx 4 --kind progress --secret",
        "roll mira -v 5 --for zz",
    )
    served = serve(
        table.given(
            'correct 5 "note zzyzx2"', "undo", "foe add Rat --hp 3 --note zzyzx", "rest long"
        )
    )
    ((seed,),) = table.sql("SELECT state FROM stored_events WHERE originator_id = 'seeds'")
    for who in ("Mira", "Players"):
        url = served.links[who]
        seen = [
            get(url + page).text
            for page in (*READ_URLS, "replay?session=9", *(f"audit?entry={n}" for n in range(13)))
        ]
        seen += [
            json.dumps(first_update(url)),
            post(
                served, who, "act", action="dispute", values={"entry": ["5"], "reason": ["?"]}
            ).text,
        ]
        assert not [
            text
            for text in seen
            if "zzyzx" in text or seed.hex() in text or served.links["GM"][-20:] in text
        ]
    assert "zzyzx" in get(served.links["GM"]).text


def test_users_text_stays_text(table, serve):
    evil = '"><img src=x onerror=alert(1)>'
    served = serve(
        table.given(
            ["note", evil],
            ["add", evil, "--hp", "6", "-x", f"{evil}=1"],
            ["session", "start", evil],
            ["countdown", "add", evil, "3"],
        )
    )
    texts = [
        get(url + page).text
        for url in served.links.values()
        for page in (*READ_URLS, "replay?from=1", "audit?entry=5", "links", "sheet?of=6")
    ]
    assert not [text for text in texts if "<img" in text]


@pytest.mark.parametrize("game", games.GAMES)
def test_every_game_has_a_page_and_a_roll_for_its_players(game, serve):
    table = Driver().given(f"demo --game {game}")
    served = serve(table)
    who = list(served.links)[2]
    label, values = {
        "daggerheart": ("Agility", {}),
        "fallen-empire": ("Mental", {}),
        "freedom-fantasies": ("Roll the d20", {"vs": ["10"]}),
        "jackrealms": ("Bet 1", {}),
        "other": ("Notice", {}),
    }[game]
    roll = tap(served, who, label)
    roll["values"] |= values
    assert post(served, who, "act", **roll).json()["entry"] == table["entry"]
    assert {get(served.links["GM"] + page).status_code for page in READ_URLS[:8]} == {200}
    assert 'class="line line-0"' in get(served.links["Players"] + "replay").text


def test_the_page_follows_a_file_that_is_replaced_and_loses_no_entry(table, served):
    shutil.copy(table.location, "before.bak")
    post(served, "GM", "act", line="mark mira hp 3")
    shutil.copy("before.bak", table.location)
    table.when("mark mira stress 4")
    assert post(served, "GM", "act", line="note next").json()["entry"] == 6
    story = first_update(served.links["Players"])["story"]
    assert "marks 4 Stress" in story
    assert "marks 3 HP" not in story
    assert table["Mira.stress.marked"] == 4
    assert table.json("verify")["entries"] == 6


def test_an_undo_takes_only_what_it_said_it_would(table, served):
    table.given("gain fear")
    assert "moved on" in post(served, "GM", "act", action="undo", seen=4).json()["error"]
    assert "Undid #5" in post(served, "GM", "act", action="undo", seen=5).json()["text"]


def test_armor_is_offered_once_for_a_hit_and_only_in_its_session(table, served):
    def due():
        post(served, "GM", "act", line="status")
        return get(served.links["Mira"] + "now").json()["due"]

    table.given("damage mira 16")
    assert "Mira takes 16 damage: Severe. (#5)" in due()
    assert tap(served, "Mira", "Mark an Armor Slot")["action"] == "armor"
    for lines in (["armor mira"], ["undo", "session end"], ["damage mira 8 --armor"]):
        table.given(*lines)
        assert "Armor Slot" not in due()


def test_the_log_is_searched_and_paged(table, serve):
    url = serve(table.given(*(f"note day {n}" for n in range(60)), "roll bram")).links["Players"]

    def entries(query):
        return [int(n) for n in re.findall(r'id="entry-(\d+)"', get(f"{url}log?{query}").text)]

    assert entries("") == [*range(65, 15, -1)]
    assert entries("before=16") == [*range(15, 0, -1)]
    assert entries("find=DAY+59") == [64]
    assert entries("who=bram") == [65, 3]


def test_replay_has_both_pasts_and_a_whole_session(table, serve):
    url = serve(table.given("mark mira hp 3", "undo", "note after")).links["Players"]
    shown = ["marks 3 HP" in get(url + page).text for page in ("replay", "replay?past=played")]
    assert shown == [False, True]


def test_only_the_gm_uploads_and_a_bad_file_is_refused_by_its_name(table, served):
    def upload(who, name, content, path="library"):
        url = f"{served.links[who]}{path}?name={name}"
        origin = {"Origin": served.origin}
        return httpx.post(url, content=content, headers=origin, **LOOPBACK)

    sample = (ROOT / "ledger/games/daggerheart/importers/sample.toml").read_bytes()
    assert upload("Mira", "mine.toml", sample).status_code == 403
    assert upload("GM", "junk.json", b"{" * 70_000).json()["error"].startswith("Junk.json")
    assert "mine.toml" in upload("GM", "my/mine.toml", sample).json()["report"]
    assert "Toll Troll" in get(served.links["GM"] + "library?find=troll").text
    sack = b'[{"name": "Sack", "difficulty": 8, "hp": 3, "padding": 2}]'
    report = upload("GM", "sack.json", sack).json()["report"]
    assert all(words in report for words in ("not read: padding", "no thresholds", "no damage"))
    half_bad = sack.replace(b"]", b', {"name": "Eel", "difficulty": 8, "hp": "lots"}]')
    assert "Leave out what cannot be read" in upload("GM", "eel.json", half_bad).json()["error"]
    skipping = upload("GM", "eel.json", half_bad, "library-skipping-bad")
    assert "Skipped Eel" in skipping.json()["report"]


def test_a_mistyped_line_gets_advice_for_the_page_and_none_for_a_terminal(served):
    for who, line in (("GM", "atack"), ("GM", "roll"), ("GM", "log --foo"), ("Mira", "mark")):
        error = post(served, who, "act", line=line).json()["error"]
        assert "pick from the list" in error
        assert "type help" in error
        assert not re.search("ledger|--help", error)
    assert "Did you mean attack" in post(served, "GM", "act", line="atack").json()["error"]
    assert "added by mistake" in post(served, "GM", "act", line="remove mira").json()["error"]


def test_undoing_a_disputed_entry_leaves_nothing_to_uphold(table, served):
    table.given("damage bram 9", "dispute 5 why --by bram")
    assert "Uphold" in get(served.links["GM"] + "audit?entry=5").text
    post(served, "GM", "act", action="undo")
    assert "Uphold" not in get(served.links["GM"] + "audit?entry=5").text
