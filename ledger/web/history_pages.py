"""Renders the pages that look back over a campaign: an entry's audit, Log and Luck."""

from itertools import groupby

from ledger.campaign import Campaign, History
from ledger.queries.stats import Statistics
from ledger.reports.audit import details
from ledger.reports.disputes import ruling
from ledger.reports.verdict import verdict_sentence
from ledger.web import templating
from ledger.web.audit_buttons import audit_buttons, related_entries
from ledger.web.links import Seat
from ledger.web.render import draw
from projections.audit import Altered, audit_or_altered
from projections.feed import FeedItem, feed
from projections.occasions import Occasions, occasion_in_words, session_titles
from projections.search import people

LOG_PAGE_SIZE = 50


def audit(view: Campaign, seat: Seat, number: int) -> str:
    result = audit_or_altered(view, number)
    context = {"seat": seat, "audit": result, "explanation": verdict_sentence(result)}
    if isinstance(result, Altered):
        # Where entries are altered, even the campaign's name may be unreadable.
        return templating.render("audit.html", name="Altered", **context)
    return templating.render(
        "audit.html",
        name=view.history().table().campaign,
        related=related_entries(view.history(), number),
        buttons=list(audit_buttons(view, seat, result)),
        ruling=ruling,
        details=draw([details(result)], seat),
        **context,
    )


def log(view: Campaign, seat: Seat, before: int | None, find: str, who: str) -> str:
    history = view.history()
    table = history.table()
    # Read one entry too many, to learn whether there is an older page.
    items = feed(history, LOG_PAGE_SIZE + 1, before=before, find=find, who=who)
    names = people(history)
    return templating.render(
        "log.html",
        seat=seat,
        name=table.campaign,
        runs=_by_occasion(history, items[:LOG_PAGE_SIZE]),
        oldest=items[:LOG_PAGE_SIZE][-1].told.entry if items else None,
        has_older=len(items) > LOG_PAGE_SIZE,
        has_newer=bool(before),
        find=find,
        who=who,
        people=names if not who or who in names else [*names, who],
    )


def _by_occasion(history: History, items: list[FeedItem]) -> list[tuple[str, list[FeedItem]]]:
    """Divide entries into runs from one session and day, each with its heading."""
    occasions = Occasions(history)
    runs = groupby(items, lambda item: occasions.of(history.entry(item.told.entry)))
    return [(occasion_in_words(occasion), list(run)) for occasion, run in runs]


def luck(view: Campaign, seat: Seat, session: int | None) -> str:
    query = Statistics(session=session)
    return templating.render(
        "luck.html",
        seat=seat,
        name=view.history().table().campaign,
        session_titles=session_titles(view.history()),
        session=session,
        report=draw(query.report(query.read(view)), seat),
    )
