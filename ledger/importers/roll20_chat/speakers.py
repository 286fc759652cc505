"""Who is speaking in Roll20's chat, and when. It says so only when either changes."""

import re
from contextlib import suppress

from dateutil import parser

from ledger.importers.chat_logs import Nights
from ledger.importers.model import Roll

STAMP = re.compile(r"(?P<day>[A-Z][a-z]+ \d{1,2}, \d{4})? ?\d{1,2}:\d\d ?[AP]M ?")
WHISPER = re.compile(r"\((To|From) ([^)]*\)?)\)", re.IGNORECASE)


class Talk:
    def __init__(self) -> None:
        self._nights, self._who, self._whispered = Nights(), "", False
        self.when = ""

    def stamped(self, line: str) -> str:
        """Take the time from the start of a line, and give back the rest."""
        if not (stamp := STAMP.match(line)):
            return line
        with suppress(ValueError, OverflowError):
            when = parser.parse(stamp[0])
            if stamp["day"]:
                self._nights.at(when)
            else:
                self._nights.at_time(when.time())
            self.when = f"{when:%Y-%m-%d %H:%M}" if stamp["day"] else ""
        return line[stamp.end() :]

    def speaks(self, name: str) -> None:
        """A whisper names the other end, so the sender of one "To" someone is not known."""
        whisper = WHISPER.fullmatch(name)
        self._whispered = whisper is not None
        self._who = name if whisper is None else whisper[2] * (whisper[1].lower() == "from")

    def roll(self, line: int) -> Roll:
        return Roll(line, self._nights.night, self._who, secret=self._whispered)


def settle(roll: Roll, totals: list[float]) -> None:
    """A sheet may always roll twice, and not say which counted. Initiative has a tie-breaker."""
    is_initiative = "init" in roll.label.lower()
    numbers = [int(each // 1) if is_initiative or each % 1 == 0 else each for each in totals]
    if len(numbers) == 1 and isinstance(numbers[0], int):
        roll.total = numbers[0]
    elif numbers:
        roll.remark = f"(total{'s' * bool(numbers[1:])}: {' and '.join(map(str, numbers))})"


def sheet_label(text: str) -> str:
    return text.title() if text.isupper() else text
