import json
import re
import shutil
import uuid

import httpx
import pytest

from ledger import games
from tests.support.driver import Driver

PAGES = ("", "replay", "audit?entry=2", "static/table.css", "stream", "links")


def get(url, **headers):
    return httpx.get(url, headers=headers, trust_env=False)


def post(served, who, path, origin=None, **body):
    body = body if path == "renew" else {"id": uuid.uuid4().hex} | body
    return httpx.post(
        served.links[who] + path,
        json=body,
        headers={"Origin": origin or served.origin},
        trust_env=False,
    )


def key(served, who, label):
    return re.search(rf'<button id="(\w+)"[^>]*>{label}<', get(served.links[who]).text)[1]


def first_update(url):
    with httpx.stream("GET", url + "stream", trust_env=False) as response:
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
    def tokens(each):
        return {name: url.partition("/t/")[2] for name, url in each.links.items()}

    served.stop()
    again = serve(table, "--port", "0", "--renew", "mira")
    assert [name for name, token in tokens(again).items() if token != tokens(served)[name]] == [
        "Mira"
    ]
    assert post(again, "GM", "renew", seat="watch").is_success
    assert (get(again.links["Players"]).status_code, table["entry"]) == (404, 4)


def test_the_host_and_origin_are_checked_and_the_content_policy_is_strict(table, served):
    assert get(served.links["GM"], Host="evil.example").status_code == 400
    assert (
        post(served, "GM", "command", origin="http://evil.example", line="gain fear").status_code
        == 403
    )
    assert httpx.post(served.links["GM"] + "command", json={}, trust_env=False).status_code == 403
    policy = get(served.links["GM"]).headers["Content-Security-Policy"]
    assert ("default-src 'none'" in policy, "unsafe" in policy, table["entry"]) == (True, False, 4)


def test_requests_are_limited_in_size_and_rate(served):
    assert post(served, "GM", "command", line="x" * 70_000).status_code == 413
    with httpx.Client(headers={"Origin": served.origin}, trust_env=False) as client:
        codes = [
            client.post(served.links["Mira"] + "act", content=b"{").status_code for _ in range(60)
        ]
    assert set(codes) == {400, 429}
    assert post(served, "Bram", "act", action=key(served, "Bram", "Mark HP")).is_success


def test_a_player_acts_only_for_their_own_character(table, served):
    assert post(served, "Bram", "act", action=key(served, "Mira", "Mark HP")).status_code == 409
    assert (
        post(
            served, "Bram", "act", action=key(served, "Bram", "Mark HP"), values={"who": ["Mira"]}
        ).status_code
        == 409
    )
    assert post(served, "Players", "act", action=key(served, "Mira", "Mark HP")).status_code == 403
    assert [
        post(served, "Mira", path, line="undo").status_code for path in ("command", "renew")
    ] == [403, 403]
    assert (get(served.links["Mira"] + "links").status_code, table["entry"]) == (403, 4)


def test_a_retry_makes_one_entry_even_when_the_action_is_no_longer_on_offer(table, serve):
    served = serve(table.given("mark mira hp 6"))
    request = {
        "id": "the-same-id",
        "action": key(served, "Mira", "Avoid Death"),
        "salt": "s",
        "draw": first_update(served.links["Mira"])["draw"],
    }
    assert (
        post(served, "Mira", "act", **request).json()
        == post(served, "Mira", "act", **request).json()
    )
    assert (table["entry"], table.json("audit 6")["by"]) == (6, "Mira")
    assert post(
        served, "Bram", "act", **request | {"action": key(served, "Bram", "Roll the Duality Dice")}
    ).json()["stale"]


def test_the_gms_link_runs_any_command_but_reaches_no_file(table, served):
    assert "Undid #4" in post(served, "GM", "command", line="undo").json()["output"]
    assert "Usage" in post(served, "GM", "command", line="help roll").json()["output"]
    for line in (
        "export x.md",
        "EXPORT x.md",
        "-- export x.md",
        "status -c other.ledger",
        "verify /dev/zero",
        "-c table.ledger export x.md",
    ):
        assert post(served, "GM", "command", line=line).status_code == 409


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
            for page in ("", "replay", "replay?session=9", *(f"audit?entry={n}" for n in range(13)))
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
        for page in ("", "replay?from=1", "audit?entry=5", "links")
    ]
    assert not [text for text in texts if "<img" in text]


@pytest.mark.parametrize("game", games.GAMES)
def test_every_game_has_a_page_and_a_roll_for_its_players(game, serve):
    table = Driver().given(f"demo --game {game}")
    served = serve(table)
    who = list(served.links)[2]
    action = re.search(r'data-action="(\w+)" data-rolls', get(served.links[who]).text)[1]
    values = {
        "fallen-empire": {"ability": ["mental"]},
        "freedom-fantasies": {"vs": ["10"]},
        "jackrealms": {"bet": ["1"]},
    }
    assert (
        post(served, who, "act", action=action, values=values.get(game, {})).json()["entry"]
        == table["entry"]
    )
    assert 'class="line line-0"' in get(served.links["Players"] + "replay").text


def test_the_page_follows_a_file_that_is_replaced_and_loses_no_entry(table, served):
    shutil.copy(table.location, "before.bak")
    post(served, "GM", "command", line="mark mira hp 3")
    shutil.copy("before.bak", table.location)
    table.when("mark mira stress 4")
    assert "#6 " in post(served, "GM", "command", line="note next").json()["output"]
    story = first_update(served.links["Players"])["story"]
    assert ("marks 4 Stress" in story, "marks 3 HP" in story) == (True, False)
    assert (table["Mira.stress.marked"], table.json("verify")["entries"]) == (4, 6)
