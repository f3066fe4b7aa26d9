"""The password in front of a server that others can reach."""

import hmac
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from dash import Dash
from flask import redirect, request, url_for
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.security import check_password_hash, generate_password_hash

from speeddash.jobs.config import Config
from speeddash.storage.disk import kept_text, private_folder
from speeddash.web.server.doors import door, wants_page

COOKIE = "speeddash"
LIFETIME = 12 * 3600
"""Seconds for which a sign-in lasts."""
ATTEMPTS = "5 per minute; 30 per hour"
"""Wrong passwords from one address."""
ALL_ATTEMPTS = "300 per hour"
SIGNED_OUT = "You are signed out. Reload the page to sign in."


class SignIns:
    """Each is an empty file, so every web process sees at once that it has ended.

    The file's name depends on `secret`, so a new password ends them all, and it does not give away
    the cookie.
    """

    def __init__(self, folder: Path, secret: str) -> None:
        self._folder, self._secret = private_folder(folder), secret.encode()

    def begin(self) -> str:
        """Returns the cookie's value."""
        for file in self._folder.iterdir():
            if not _fresh(file):
                file.unlink(missing_ok=True)
        cookie = secrets.token_urlsafe()
        self._file(cookie).touch()
        return cookie

    def holds(self, cookie: str) -> bool:
        return _fresh(self._file(cookie))

    def end(self, cookie: str) -> None:
        self._file(cookie).unlink(missing_ok=True)

    def _file(self, cookie: str) -> Path:
        return self._folder / hmac.new(self._secret, cookie.encode(), "sha256").hexdigest()


def install(app: Dash, config: Config) -> Callable[[], Any]:
    """Returns the guard, which answers in place of any route unless the user is signed in."""
    server, path = app.server, config.prefix or "/"
    if config.url:
        server.wsgi_app = ProxyFix(server.wsgi_app, x_for=1, x_proto=0)
    hashed = generate_password_hash(config.password) if config.password else _generated(config)
    secret = server.secret_key + (config.password or hashed)
    sign_ins = SignIns(config.data_dir / "secrets" / "sign-ins", secret)
    limiter = Limiter(get_remote_address, app=server, storage_uri="memory://")
    failures: dict[str, Any] = {
        "methods": ["POST"],
        "deduct_when": lambda response: response.status_code == 401,
    }

    def form(error: str = "", status: int = 200) -> tuple[str, int]:
        return door(app, "login.html", error=error), status

    @server.route("/login", methods=["GET", "POST"])
    @limiter.limit(ATTEMPTS, **failures)
    @limiter.limit(ALL_ATTEMPTS, key_func=lambda: "everyone", **failures)
    def login() -> Any:
        request.max_content_length = 10_000
        if request.method != "POST":
            return form()
        if not check_password_hash(hashed, request.form.get("password", "")):
            return form("That is not the password.", 401)
        sign_ins.end(_cookie())  # Once replaced, it could never be signed out.
        onward = redirect(_keeping_query(app.get_relative_path("/")), 303)
        flags: dict[str, Any] = {"secure": config.tls, "httponly": True, "samesite": "Lax"}
        onward.set_cookie(COOKIE, sign_ins.begin(), LIFETIME, path=path, **flags)
        return onward

    @server.route("/logout")
    def logout() -> Any:
        sign_ins.end(_cookie())
        onward = redirect(url_for("login"))
        onward.delete_cookie(COOKIE, path)
        return onward

    @server.errorhandler(429)
    def too_many(_: Exception) -> tuple[str, int]:
        return form("There have been too many wrong passwords. Try again later.", 429)

    def guard() -> Any:
        if request.endpoint == "login" or sign_ins.holds(_cookie()):
            return None
        if wants_page():
            return redirect(_keeping_query(url_for("login")))
        return {"error": SIGNED_OUT}, 401

    return guard


def _cookie() -> str:
    return request.cookies.get(COOKIE, "")


def _fresh(sign_in: Path) -> bool:
    with suppress(FileNotFoundError):
        return time.time() - sign_in.stat().st_mtime < LIFETIME
    return False


def _keeping_query(path: str) -> str:
    """The query holds the study and the view, so a shared link survives signing in."""
    query = request.query_string.decode(errors="replace")
    return f"{path}?{query}" if query else path


def _generated(config: Config) -> str:
    """The hash of the password that the first start made up."""
    path = config.data_dir / "secrets" / "password"
    password = secrets.token_urlsafe(12)
    fresh = generate_password_hash(password)
    kept = kept_text(path, lambda: fresh)
    if kept == fresh:
        print(f"The password is {password} (shown only this once).", flush=True)
    else:
        print(f"Sign in with the password shown at the first start, or delete {path}.", flush=True)
    return kept
