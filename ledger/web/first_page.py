"""The first page, in a folder with no campaign. It makes one, and hands over to the table."""

import asyncio
import hmac
from collections.abc import Callable
from urllib.parse import parse_qs

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from ledger import games
from ledger.core.refusals import Refusal
from ledger.web import templating
from ledger.web.routes import NO_LINK, static

# Makes a campaign of a name and a game, and returns the token of its GM's link.
Create = Callable[[str, str], str]


def first_page(token: str, create: Create, made: Callable[[], None]) -> Starlette:
    titles = {name: games.load(name).title for name in games.GAMES}
    one_at_a_time, gm = asyncio.Lock(), ""

    def require_token(request: Request) -> None:
        given = request.path_params["token"].encode(errors="replace")
        if not hmac.compare_digest(given, token.encode()):
            raise HTTPException(404, NO_LINK)

    def page(name: str = "", game: str = games.DEFAULT, refused: str = "") -> Response:
        text = templating.render(
            "first_page.html", titles=titles, name=name, game=game, refused=refused
        )
        return HTMLResponse(text, 409 if refused else 200)

    async def start(request: Request) -> Response:
        nonlocal gm
        require_token(request)
        if request.method != "POST":
            return page()
        form = parse_qs((await request.body()).decode(errors="replace"))
        name, game = (form.get(field, [""])[0] for field in ("name", "game"))
        async with one_at_a_time:
            try:
                gm = gm or await asyncio.to_thread(create, name, game)
                made()
            except Refusal as refusal:
                return page(name, game, templating.sentence(refusal.cause))
        return RedirectResponse(f"../{gm}/", 303)

    async def style(request: Request) -> Response:
        require_token(request)
        return static(request.path_params["name"])

    return Starlette(
        routes=[
            Route("/t/{token}/", start, methods=["GET", "POST"]),
            Route("/t/{token}/static/{name}", style),
        ]
    )
