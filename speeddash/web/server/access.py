"""Who may reach the server, and what a browser may do with its pages."""

import re
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from dash import Dash
from flask import Response, current_app, request

from speeddash.jobs.config import Config, is_loopback
from speeddash.web.server import login, token

HEALTH = "health"
"""The one route that is open to all."""

_FOREIGN = (
    "This request came from another site, or under another name. To serve speeddash through a "
    "proxy, set SPEEDDASH_URL to the address that people type."
)


def has_login() -> bool:
    """Whether the page should offer to sign out."""
    return "logout" in current_app.view_functions


def install(app: Dash, config: Config) -> None:
    server = app.server
    server.add_url_rule(f"/{HEALTH}", HEALTH, lambda: Response("ok", mimetype="text/plain"))
    # Behind the guard, so that assets/connection.js learns of a sign-in that has ended too.
    server.add_url_rule("/connection", "connection", lambda: ("", 204))
    guard = (login if config.needs_login else token).install(app, config)

    @server.before_request
    def admit() -> Any:
        if request.endpoint == HEALTH:
            return None
        if _own_origin(config) and (config.needs_login or _from_this_computer()):
            return guard()
        return Response(_FOREIGN, 403, mimetype="text/plain")

    @cache
    def policy() -> str:
        return (
            f"default-src 'self'; script-src 'self' {' '.join(app.csp_hashes())}; "
            "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; "
            "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
        )

    @server.after_request
    def protect(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", policy())
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        if not request.path.startswith(("/assets/", "/_dash-component-suites/")):
            response.headers["Cache-Control"] = "no-store"
        elif response.status_code == 200 and "m" in request.args:
            # Dash puts an asset's date in its address, so what an address holds never changes.
            response.headers["Cache-Control"] = "private, max-age=31536000, immutable"
        return response


def _own_origin(config: Config) -> bool:
    """A page of another site cannot act in the user's name."""
    if request.origin is None:
        return True
    public = urlsplit(config.url)
    if request.origin == f"{public.scheme}://{public.netloc}".lower():
        return True
    return request.origin.partition("://")[2] == request.host


def _from_this_computer() -> bool:
    """Neither another site's name pointed at this address, nor a proxy, gets in unasked."""
    proxied = any(name in request.headers for name in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
    name = re.sub(r":\d+$", "", request.host).strip("[]")
    return not proxied and is_loopback(name.lower())
