"""Measures in Chromium the time from a tap on one screen until another screen shows the result.

python -m benchmarks.taps
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

from ledger.campaign import Campaign
from ledger.importers import library

TAPS = 40
PARTY = ("Mira", "Bram", "Odo", "Ilse", "Pim")
# These scripts record the times. Both pages read the same machine's clock, and a change counts as
# shown at the next frame.
TAPPED = "addEventListener('click', () => (window.tapped = Date.now()), true)"
DRAWN = """new MutationObserver(() => requestAnimationFrame(() => {
    (window.drawn ??= {})[document.body.dataset.entry] ??= Date.now();
})).observe(document.body, { attributeFilter: ["data-entry"] })"""


def _set_up(path: Path) -> int:
    """Create a campaign in the middle of a fight, and return its newest entry's number."""
    with Campaign.create(path, "Taps") as campaign:
        library.add(campaign, sample=True)
        for name in PARTY:
            campaign.run(f"add {name} --class ferryman")
            campaign.run(f"equip {name} Ferry Sabre")
        campaign.run("foe add Toll Troll --count 6")
        for _ in range(40):
            campaign.run("roll bram agility")
        return campaign.entry().n


def _keep_open(link: str) -> None:
    """Follow a seat's stream until the server stops, so that it has to draw that seat too."""
    stream = httpx.stream("GET", link + "stream", trust_env=False, timeout=None)
    with suppress(httpx.TransportError), stream as response:
        for _ in response.iter_raw():
            pass


def _measure(gm_link: str, player_link: str, newest: int) -> list[float]:
    program = os.environ.get("LEDGER_TEST_BROWSER") or shutil.which("chromium")
    with sync_playwright() as playwright:
        gm = playwright.chromium.launch(executable_path=program).new_page()
        phone = playwright.chromium.launch(executable_path=program).new_page()
        for page, link, script in ((gm, gm_link, DRAWN), (phone, player_link, TAPPED)):
            page.goto(link)
            page.wait_for_selector("body[data-entry]")
            page.evaluate(f"() => {{ {script} }}")
        delays = []
        for count in range(1, TAPS + 1):
            # A tap moves the track to the box that it lands on, so always tap the first box.
            track = phone.get_by_label("Mark Stress" if count % 2 else "Clear Stress")
            track.locator("i").first.click()
            gm.wait_for_selector(f"body[data-entry='{newest + count}']")
            phone.wait_for_timeout(750)  # A quicker tap would be taken for a double tap.
            delays.append(gm.evaluate(f"drawn[{newest + count}]") - phone.evaluate("tapped"))
    return sorted(delays)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "taps.ledger")
        newest = _set_up(path)
        command = [sys.executable, "-m", "ledger", "-c", str(path), "serve", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                printed = "".join(server.stdout.readline() for _ in range(2 + len(PARTY)))
                links = re.findall(r"http\S+", printed)
                for link in (links[1], *links[3:]):
                    threading.Thread(target=_keep_open, args=(link,), daemon=True).start()
                delays = _measure(links[0], links[2], newest)
            finally:
                server.terminate()
    print(
        f"{TAPS} taps: median {statistics.median(delays):.0f} ms, "
        f"95th percentile {delays[round(0.95 * TAPS) - 1]:.0f} ms, slowest {delays[-1]:.0f} ms"
    )


if __name__ == "__main__":
    main()
