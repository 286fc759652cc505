"""Builds the HTTP responses that several routes share: a refusal, and a static file."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response

from ledger.campaign import DrawTaken
from ledger.core.hints import for_a_page
from ledger.core.refusals import BadUsage, Damaged, Fault, Refusal
from ledger.web import submit, templating
from ledger.web.links import Seat
from ledger.web.live_updates import LINK_CLOSED

NO_LINK = "There is nothing here. Ask the GM for your link."
HOW_TO_FIND_A_COMMAND = (
    "Type a word or two, and pick from the list. Or type help and the name of a command."
)

MEDIA_TYPES = {"css": "text/css", "js": "text/javascript"}


def static_file(name: str) -> Response:
    if name not in templating.static_names():
        raise HTTPException(404, NO_LINK)
    return Response(templating.static_text(name), media_type=MEDIA_TYPES[name.rpartition(".")[2]])


def is_shown_as_a_page(request: Request) -> bool:
    """Return whether a browser will show the answer itself, and not hand it to a script."""
    return "text/html" in request.headers.get("accept", "")


def refused(request: Request, seat: Seat, name: str, error: Refusal | HTTPException) -> Response:
    """Return a whole page for a browser to show, or else what the page's scripts can read."""
    if isinstance(error, HTTPException):
        message, status = error.detail, error.status_code
    elif request.method == "POST" and not is_shown_as_a_page(request):
        return _refusal_as_json(error, seat)
    else:
        message, status = refusal_message(error, seat), 404
    # An invitation may see nothing of the table, and a closed link could not load the styles.
    if seat.is_invitation or message == LINK_CLOSED or not is_shown_as_a_page(request):
        return PlainTextResponse(message, status)
    damaged_entry = error.entry if isinstance(error, Damaged) else 0
    context = {"seat": seat, "name": name, "message": message, "damaged_entry": damaged_entry}
    return HTMLResponse(templating.render("refused_page.html", **context), status)


def _refusal_as_json(refusal: Refusal, seat: Seat) -> Response:
    """Return the response to a refused command. `static/acting.js` reads it."""
    message = refusal_message(refusal, seat)
    body = {
        "error": message,
        "html": submit.refused(message, refusal, seat),
        "stale": isinstance(refusal, DrawTaken),
        "bad_usage": isinstance(refusal, BadUsage),
    }
    return JSONResponse(body, 409)


def refusal_message(refusal: Refusal, seat: Seat) -> str:
    if isinstance(refusal, Fault) and not seat.is_gm:
        # A fault's own text may quote a secret entry, or name a file on the host.
        if isinstance(refusal, Damaged):
            return f"Entry #{refusal.entry} was altered or damaged. Tell the GM."
        return "The campaign cannot be reached just now. Tell the GM."
    return f"{templating.sentence(refusal.cause)} {_hint(refusal)}".strip()


def _hint(refusal: Refusal) -> str:
    if isinstance(refusal, Fault):
        # The GM needs a terminal to mend a fault, so the terminal's advice is kept.
        return refusal.hint
    hint = for_a_page(refusal.advice)
    is_only_for_a_terminal = refusal.advice and not (hint or refusal.next)
    if isinstance(refusal, BadUsage) and is_only_for_a_terminal:
        return HOW_TO_FIND_A_COMMAND
    return hint
