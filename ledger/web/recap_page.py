"""Renders the Recap page, on which a night is ended, and the file that it offers.

Both are always read with the players' view, even for the GM, so that they are safe to send.
"""

from ledger.campaign import Campaign, History, Session
from ledger.kit.report import Gap, Heading, Line
from ledger.reports import recap as recap_report
from ledger.reports.chat_text import chat_text
from ledger.web import recap, templating
from ledger.web.downloads import file_name
from ledger.web.links import Seat
from ledger.web.render import draw
from projections.occasions import session_titles
from projections.recap import recaps
from projections.replay import entry_range_of


def page(view: Campaign, seat: Seat, number: int | None) -> str:
    history = view.for_players().history()
    session = _chosen(history, number)
    name = history.table().campaign
    receipt = history.newest.receipt
    told = list(recaps(history, entry_range_of(history, session)))
    message = (Heading(name), *recap_report.report(told), Gap(), Line(f"Receipt: {receipt}"))
    return templating.render(
        "recap_page.html",
        seat=seat,
        name=name,
        session=session.number if session else None,
        session_titles=session_titles(history),
        is_under_way=bool(session and session.number == history.table().session),
        recaps=[(each.title, recap_report.recap_lines(each, fit=False)) for each in told],
        draw=draw,
        message=chat_text(message),
        is_shortened=any(recap_report.recap_lines(each).left_out for each in told),
        receipt=receipt,
    )


def file(view: Campaign, seat: Seat, number: int | None) -> str:
    """Return the recap as one HTML file that works offline."""
    history = view.for_players().history()
    return "".join(recap.render(history, _chosen(history, number)))


def name_of_file(view: Campaign, seat: Seat, number: int | None) -> str:
    history = view.for_players().history()
    session = _chosen(history, number)
    ending = f"session-{session.number}.html" if session else "recap.html"
    return file_name(history.table().campaign, ending)


def _chosen(history: History, number: int | None) -> Session | None:
    """Return the session asked for, or the latest with play. None means the whole campaign."""
    return history.latest_played() if number is None else history.session(number)
