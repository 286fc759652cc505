"""Opens a page in the user's browser."""

import threading
import webbrowser

# Long enough to hand the address over, for a program that is about to end.
HANDOVER_SECONDS = 5


def open_in_browser(url: str, *, wait: bool = False) -> None:
    # With some browsers, this call does not return until the browser is closed.
    thread = threading.Thread(target=webbrowser.open, args=(url,), daemon=True)
    thread.start()
    if wait:
        thread.join(HANDOVER_SECONDS)
