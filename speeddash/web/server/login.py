"""The password in front of a server that others can reach."""

import hmac
import secrets
from datetime import timedelta
from pathlib import Path
from typing import Any

import flask_login
from dash import Dash
from flask import redirect, render_template, request, session, url_for
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.security import check_password_hash, generate_password_hash

from speeddash.jobs.config import Config
from speeddash.storage.disk import kept_text

ATTEMPTS = "5 per minute; 30 per hour"
"""Wrong passwords from one address."""
ALL_ATTEMPTS = "300 per hour"


class _Staff(flask_login.UserMixin):
    def __init__(self, id: str) -> None:
        self.id = id


def install(app: Dash, config: Config, open_routes: tuple[str, ...]) -> None:
    server = app.server
    server.config.update(
        SESSION_COOKIE_NAME="speeddash",
        SESSION_COOKIE_PATH=config.prefix or "/",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=config.tls,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(hours=12),
    )
    if config.url:
        server.wsgi_app = ProxyFix(server.wsgi_app, x_for=1, x_proto=0)

    hashed = generate_password_hash(config.password) if config.password else _generated(config)
    # The id follows the password, so that changing it signs everyone out.
    secret = (config.password or hashed).encode()
    staff = _Staff(hmac.new(server.secret_key.encode(), secret, "sha256").hexdigest())
    flask_login.LoginManager(server).user_loader(lambda id: staff if id == staff.id else None)

    limiter = Limiter(get_remote_address, app=server, storage_uri="memory://")
    failures: dict[str, Any] = {
        "methods": ["POST"],
        "deduct_when": lambda response: response.status_code == 401,
    }

    def form(error: str = "", status: int = 200) -> tuple[str, int]:
        # The style goes inside the page, since the assets are behind the password too.
        assets = Path(app.config.assets_folder)
        style = [(assets / name).read_text("utf-8") for name in ("theme.css", "components.css")]
        return render_template("login.html", error=error, style="\n".join(style)), status

    @server.route("/login", methods=["GET", "POST"])
    @limiter.limit(ATTEMPTS, **failures)
    @limiter.limit(ALL_ATTEMPTS, key_func=lambda: "everyone", **failures)
    def login() -> Any:
        request.max_content_length = 10_000
        if request.method != "POST":
            return form()
        if not check_password_hash(hashed, request.form.get("password", "")):
            return form("That is not the password.", 401)
        flask_login.login_user(staff)
        session.permanent = True
        return redirect(_keeping_query(app.get_relative_path("/")), 303)

    @server.route("/logout")
    def logout() -> Any:
        flask_login.logout_user()
        return redirect(url_for("login"))

    @server.errorhandler(429)
    def too_many(_: Exception) -> tuple[str, int]:
        return form("There have been too many wrong passwords. Try again later.", 429)

    def require_login() -> Any:
        if request.endpoint in ("login", *open_routes) or flask_login.current_user == staff:
            return None
        if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
            return redirect(_keeping_query(url_for("login")))
        return {"error": "You are signed out. Reload the page to sign in."}, 401

    server.before_request(require_login)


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
