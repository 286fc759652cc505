"""Keeps track of who is speaking in Roll20's chat, and when. The chat shows only the changes."""

import re
from contextlib import suppress

from dateutil import parser

from ledger.importers.chat_logs import SessionSplitter
from ledger.importers.model import Roll

# "May 2, 2025 7:10PM", or only "7:10PM".
TIMESTAMP = re.compile(r"(?P<date>[A-Z][a-z]+ \d{1,2}, \d{4})? ?\d{1,2}:\d\d ?[AP]M ?")
# "(To Pell)" or "(From Wren (GM))", in the place of a speaker's name.
WHISPER = re.compile(r"\((?P<direction>To|From) (?P<name>[^)]*\)?)\)", re.IGNORECASE)


class Conversation:
    """The current speaker, time and session, as a chat is read from the top."""

    def __init__(self) -> None:
        self.when = ""  # the latest timestamp, or "" if that had no date
        self._sessions = SessionSplitter()
        self._speaker = ""
        self._is_whisper = False

    def take_timestamp(self, line: str) -> str:
        """Note the timestamp at the start of a line, if any, and return the rest of the line."""
        timestamp = TIMESTAMP.match(line)
        if timestamp is None:
            return line
        with suppress(ValueError, OverflowError):
            when = parser.parse(timestamp[0])
            if timestamp["date"]:
                self._sessions.at(when)
                self.when = f"{when:%Y-%m-%d %H:%M}"
            else:
                self._sessions.at_time(when.time())
                self.when = ""
        return line[timestamp.end() :]

    def set_speaker(self, name: str) -> None:
        whisper = WHISPER.fullmatch(name)
        self._is_whisper = whisper is not None
        if whisper is None:
            self._speaker = name
        elif whisper["direction"].lower() == "from":
            self._speaker = whisper["name"]
        else:
            # A whisper "To" someone names only the listener, so the speaker is unknown.
            self._speaker = ""

    def new_roll(self, line: int) -> Roll:
        """Return a roll by the current speaker in the current session, with no result yet."""
        return Roll(line, self._sessions.current, self._speaker, secret=self._is_whisper)
