"""The token in front of a server on loopback, which every account on the computer can reach."""

import hashlib
import hmac
import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from dash import Dash
from flask import Response, after_this_request, redirect, request

from speeddash.jobs.config import Config
from speeddash.storage.disk import kept_text
from speeddash.web.server.doors import door, wants_page

LASTING = timedelta(days=400)
"""The longest that browsers keep a cookie."""
LOCKED = "Open speeddash by the whole address that it printed when it started."


class Tokens:
    """The lasting token of a data folder, and those that work once."""

    def __init__(self, config: Config) -> None:
        self.lasting = kept_text(config.data_dir / "secrets" / "token", secrets.token_hex)
        self._unused: list[str] = []

    def for_one_use(self) -> str:
        """For starting a browser, since every account can read a program's command line."""
        self._unused.append(token := secrets.token_hex())
        return token

    def admit(self, given: str) -> bool:
        """Whether the token is right. One for one use is then spent."""
        for token in self._unused:
            if _same(given, token):
                self._unused.remove(token)
                return True
        return _same(given, self.lasting)


def install(app: Dash, config: Config) -> Callable[[], Any]:
    """Returns the guard, which answers in place of any route unless the token is shown."""
    tokens = app.server.extensions["tokens"] = Tokens(config)
    # A host's ports share their cookies, so each data folder has a name of its own.
    cookie = f"speeddash-{hashlib.sha256(tokens.lasting.encode()).hexdigest()[:8]}"

    def remember(response: Response) -> Response:
        response.set_cookie(cookie, tokens.lasting, LASTING, httponly=True, samesite="Lax")
        return response

    def guard() -> Any:
        if tokens.admit(request.args.get("token", "")):
            after_this_request(remember)
        elif not _same(request.cookies.get(cookie, ""), tokens.lasting):
            return (door(app, "locked.html") if wants_page() else {"error": LOCKED}), 401
        if "token" not in request.args or not wants_page():
            return None
        # The address bar must not show it, or it would travel with every link that is copied.
        rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
        return redirect(f"/?{rest}" if rest else "/")

    return guard


def _same(given: str, token: str) -> bool:
    return hmac.compare_digest(given.encode(), token.encode())
