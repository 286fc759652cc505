"""`ledger app`: the page "Your campaigns", through a server in a process of its own."""

import html
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from ledger.core.refusals import Refusal
from ledger.web import listeners
from ledger.web.home import folders, one_instance
from tests.support.driver import FROZEN, Driver, ledger
from tests.web.screens import LAPTOP, button

FOLDER = Path("My campaigns")
# The room's networks are on loopback too, so that no test opens a port to other machines.
NETWORKS = {"127.0.0.2": "Wi-Fi", "127.0.0.3": "Cable"}
PROGRAM = """
import webbrowser
from ledger.__main__ import main
from ledger.web import listeners
listeners.network_addresses = lambda: {networks}
webbrowser.open = lambda url: open("opened.txt", "a").write(url + "\\n")
main()
"""
needs_spare_addresses = pytest.mark.skipif(
    sys.platform == "darwin", reason="macOS has only one loopback address"
)


class App:
    def __init__(self, *options, networks=NETWORKS):
        program = PROGRAM.format(networks=networks)
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, "app", "--folder", FOLDER, *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.link = self.process.stdout.readline().split()[-1]
        self.origin = self.link.partition("/home/")[0]
        self.port = httpx.URL(self.link).port
        self.client = httpx.Client(
            base_url=self.link, headers={"Origin": self.origin}, follow_redirects=True, timeout=30
        )

    def text(self, path=""):
        return words(self.client.get(path))

    def post(self, path, /, **fields):
        return self.client.post(path, data=fields)

    def play(self, path):
        return self.post("play", path=str(Path(path).resolve()))

    def restore(self, path):
        return self.client.post("restore", params={"name": path}, content=Path(path).read_bytes())

    def quit(self):
        assert "Everything is saved" in self.post("quit").text
        printed = self.process.communicate(timeout=20)[0]
        assert self.process.returncode == 0
        assert "Traceback" not in printed


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


@pytest.fixture
def start():
    started = []

    def start(*options, **keywords):
        started.append(App(*(options or ("--port", "0")), **keywords))
        return started[-1]

    yield start
    for app in started:
        if app.process.poll() is None:
            app.quit()
        app.client.close()


def test_a_campaign_is_made_in_the_folder_and_is_there_the_next_night(start):
    app = start()
    assert "Start a campaign" in app.text()
    table = app.post("new", name="<Salt> marsh", game="jackrealms")
    assert "&lt;Salt&gt; marsh" in table.text
    assert "salt-marsh.ledger already" in words(app.post("new", name="Salt Marsh", game="x"))
    assert app.post("new", name="Other", game="chess").status_code == 409
    assert [path.name for path in FOLDER.iterdir()] == ["salt-marsh.ledger"]
    app.quit()

    app = start("--port", str(app.port))
    assert "<Salt> marsh In play Jackrealms, 1 entry" in app.text()
    with app.client.stream("GET", f"{table.url}stream") as stream:
        assert stream.status_code == 200
        app.post("put-away", path=str((FOLDER / "salt-marsh.ledger").resolve()))
        stream.read()
    turned_away = app.client.get(table.url, headers={"Accept": "text/html"})
    assert (turned_away.status_code, "viewport" in turned_away.text) == (404, True)
    assert app.play(FOLDER / "salt-marsh.ledger").url == table.url


def test_a_campaign_starts_from_a_set_up_that_is_offered_and_never_from_a_file(start):
    app = start()
    assert "A 2d6 game A d20 game A dice-pool game Start with nothing" in app.text()
    Path("own.play").write_text("track add HP")
    assert "no set-up called" in words(app.post("new", name="Marsh", game="other/own.play"))
    assert app.post("new", name="Marsh", game="other/dice-pool").status_code == 200
    assert list(Driver(str(FOLDER / "marsh.ledger"))["table.tracks"]) == ["Heat", "Coin"]


def test_a_second_start_opens_the_first_and_a_crash_leaves_nothing_in_the_way(start):
    first = start()
    second = start()
    assert "running already" in second.process.stdout.read()
    assert second.process.wait(20) == 0
    assert second.link == first.link
    assert Path("opened.txt").read_text(encoding="utf-8").split() == [first.link] * 2
    first.process.kill()
    first.process.communicate()
    third = start("--port", "0", "--no-browser")
    assert "Your campaigns" in third.text()
    assert third.link not in Path("opened.txt").read_text(encoding="utf-8")


def test_only_the_pages_own_link_reaches_the_list_and_only_from_this_computer(start):
    app = start()
    table = app.post("demo")
    assert app.post("demo").url == table.url
    token = app.link.split("/")[-2]
    gm_token = table.url.path.split("/")[2]
    assert token not in table.text + app.client.get(f"{table.url}links").text
    for path in ("/", "/home/", f"/home/{gm_token}/", f"/home/{gm_token}/files", f"/t/{token}/"):
        assert app.client.get(app.origin + path).status_code == 404
    assert app.post(f"{app.origin}/home/{gm_token}/quit").status_code == 404
    another_site = {"Origin": "https://other.example"}
    assert app.client.post("quit", headers=another_site).status_code == 403
    assert app.client.get("", headers={"Host": "other.example"}).status_code == 400


@needs_spare_addresses
def test_the_room_can_connect_only_while_it_is_open(start):
    app = start()
    table = app.post("demo")
    assert "Choose Open to the room" in app.text(f"{table.url}links")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", app.port))

    page = app.post("open")
    assert "Firewall" in page.text
    assert "<svg" in page.text
    mira, *_, watch = re.findall(r'href="(http://127.0.0.2[^"]+)"', page.text)
    assert table.url.path not in page.text
    assert mira in app.client.get(f"{table.url}links").text
    assert httpx.get(watch).status_code == 200
    assert httpx.get(app.link.replace("127.0.0.1", "127.0.0.2")).status_code == 404

    with httpx.stream("GET", f"{mira}stream", timeout=20) as stream:
        assert "Wi-Fi (127.0.0.2)" in words(app.post("open", address="127.0.0.3"))
        with pytest.raises(httpx.TransportError, match=r"closed|10054|reset"):
            stream.read()
    assert httpx.get(mira.replace("127.0.0.2", "127.0.0.3")).status_code == 200
    assert "no longer on that network" in words(app.post("open", address="0.0.0.0"))

    app.post("close")
    for address in NETWORKS:
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection((address, app.port))
    with socket.create_server(("127.0.0.2", app.port)):
        assert "Cannot listen on 127.0.0.2" in words(app.post("open"))


def test_a_computer_on_no_network_says_so(start):
    assert "not on a network. Join the Wi-Fi" in words(start(networks={}).post("open"))


def test_the_likeliest_network_comes_first(monkeypatch):
    addresses = (
        "127.0.0.1",
        "172.17.0.1",
        "192.168.56.1",
        "169.254.1.9",
        "10.0.0.7",
        "192.168.1.20",
    )
    adapters = [SimpleNamespace(nice_name="", ips=[SimpleNamespace(ip=ip)]) for ip in addresses]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    expected = ["192.168.1.20", "10.0.0.7", "192.168.56.1", "172.17.0.1"]
    assert list(listeners.network_addresses()) == expected


def test_a_backup_or_an_export_is_restored_beside_the_campaign(start):
    FOLDER.mkdir()
    table = Driver(str(FOLDER / "fen.ledger")).given(
        "new Fen", "add Mira --hp 6", "note --secret Hidden", "backup fen.bak", "mark mira hp 2"
    )
    table.given("export fen.jsonl --gm", "export players.jsonl")
    before = table.json("receipt")
    app = start()
    app.play(table.location)
    page = app.text(app.restore("fen.bak").text)
    assert "as far as entry #3, in the new file fen-restored.ledger" in page
    assert "was damaged" not in page
    assert "#4, in the new file fen-restored-2.ledger" in app.text(app.restore("fen.jsonl").text)
    assert "your secrets and your library" in app.text(app.restore("players.jsonl").text)
    assert table.json("receipt") == before

    restored = Driver(str(FOLDER / "fen-restored.ledger"))
    assert app.play(restored.location).status_code == 200
    assert restored["Mira.hp.marked"] == 0
    assert "Hidden" in restored.when("log")
    restored.when("verify")


def test_of_a_damaged_file_the_entries_before_the_damage_are_saved(start):
    Driver().given("new Fen", "add Mira --hp 6", "note Rain", "note Sun")
    Path("altered.ledger").write_bytes(Path("table.ledger").read_bytes().replace(b"Rain", b"Snow"))
    app = start()
    page = app.text(app.restore("altered.ledger").text)
    assert "any later play is missing. Fen is restored, as far as entry #2" in page
    assert [path.name for path in FOLDER.iterdir()] == ["fen.ledger"]
    assert app.play(FOLDER / "fen.ledger").status_code == 200
    Driver(str(FOLDER / "fen.ledger")).given("roll mira", "verify")


def test_what_is_no_backup_is_refused_and_leaves_nothing(start):
    table = Driver().given("new Fen", "add Mira --hp 6", "note Rain", "backup fen.bak")
    Path("cut.bak").write_bytes(Path("fen.bak").read_bytes()[:200])
    Path("notes.txt").write_text("Rain", encoding="utf-8")
    Path("empty.jsonl").touch()
    table.given("export recap.html")
    app = start()
    for name in ("cut.bak", "notes.txt", "empty.jsonl", "recap.html"):
        refused = app.restore(name)
        assert refused.status_code == 409
        assert name in refused.text.lower()
        assert "ledger " not in refused.text.replace(".ledger", "")
    assert list(FOLDER.iterdir()) == []


def test_a_file_is_played_where_it_lies_and_stays_on_the_list(start):
    Path("USB stick").mkdir()
    old = Path(shutil.copyfile(FROZEN / "daggerheart.ledger", "USB stick/old.ledger")).resolve()
    app = start()
    assert "USB stick" in words(app.client.get("files", params={"path": Path.cwd()}))
    assert "old.ledger" in words(app.client.get("files", params={"path": f'"{old}"'}))
    for nowhere in ("no/such/folder", "a\0b", "x" * 5000 + ".ledger"):
        assert app.client.get("files", params={"path": nowhere}).status_code == 409
    assert app.play(old).status_code == 200
    with Driver(str(old)).open() as campaign:
        assert campaign.next_draw() is not None
    assert list(FOLDER.iterdir()) == []
    app.quit()

    app = start()
    assert str(old) in app.text()
    moved = old.rename(old.with_name("moved.ledger"))
    assert "If it has moved" in app.text()
    assert str(old) not in words(app.post("forget", path=str(old)))
    assert moved.exists()


def test_a_hand_copy_is_not_played_beside_its_original(start):
    app = start()
    table = app.post("new", name="Fen", game="daggerheart")
    copy = Path(shutil.copyfile(FOLDER / "fen.ledger", FOLDER / "fen (conflicted copy).ledger"))
    assert "A sync program has left a second copy" in app.text()
    assert "Put away on the one in fen.ledger" in words(app.play(copy))
    assert app.client.get(table.url).status_code == 200
    (FOLDER / "fen.ledger").unlink()
    assert app.play(copy).url == table.url


def test_a_broken_file_is_listed_with_its_trouble(start):
    FOLDER.mkdir()
    (FOLDER / "odd.ledger").write_text("not a campaign")
    app = start()
    assert "odd.ledger is not a campaign file. Restore a backup" in app.text()
    assert app.play(FOLDER / "odd.ledger").status_code == 409


def test_a_long_folder_is_cut_short(monkeypatch):
    monkeypatch.setattr(folders, "MOST_FOLDERS_LISTED", 2)
    for name in ("b", "A", "c", ".hidden"):
        Path(name).mkdir()
    contents = folders.contents_of(Path())
    assert ([each.name for each in contents.folders], contents.unlisted_folders) == (["A", "b"], 1)


def test_a_taken_port_is_passed_over_unless_it_was_asked_for():
    from ledger.web.home.running import _listen_on_first_free

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with _listen_on_first_free([port, 0]).socket as other:
            assert other.getsockname()[1] != port
        assert "Leave out --port" in ledger(f"app --folder here --port {port}").said


def test_folders_that_cannot_be_made_are_refused(monkeypatch):
    Path("file").touch()
    assert "Choose another with --folder" in ledger("app --folder file/inside").said
    monkeypatch.setenv("LEDGER_HOME", "file/inside")
    assert "Set LEDGER_HOME" in ledger("app --folder here").said


def test_a_first_start_that_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr(one_instance, "PATIENCE_SECONDS", 0)
    instance = one_instance.Instance(Path("here"))
    with instance.claim(), pytest.raises(Refusal, match="does not answer"), instance.claim():
        pass


@needs_spare_addresses
def test_a_night_with_no_terminal(start, visit):
    from axe_playwright_python.sync_playwright import Axe
    from playwright.sync_api import expect

    Driver().given("new Fen", "add Mira --class ranger --trait agility=1", "backup fen.bak")
    app = start()
    gm = visit(app.link, LAPTOP, live=False)
    gm.get_by_text("Restore a backup").click()
    gm.get_by_label("The backup").set_input_files("opened.txt")
    button(gm, "Restore it").click()
    expect(gm.get_by_role("alert")).to_contain_text("not a campaign")
    gm.get_by_label("The backup").set_input_files("fen.bak")
    button(gm, "Restore it").click()
    expect(gm.get_by_role("status")).to_contain_text("Fen is restored")
    button(gm, "Play Fen").click()
    gm.get_by_role("link", name="Your campaigns").click()
    button(gm, "Open to the room").click()
    gm.get_by_text("Mira", exact=True).click()
    assert Axe().run(gm).violations_count == 0

    phone = visit(gm.locator("details[open] a").get_attribute("href"))
    button(phone, "Agility").click()
    expect(phone.get_by_role("link", name="Your campaigns")).to_have_count(0)
    button(gm, "Quit").click()
    expect(gm.get_by_role("heading")).to_have_text("Campaign Ledger has stopped")
    assert app.process.wait(20) == 0
