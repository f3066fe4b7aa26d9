"""The Dash app: the page, its fits, its files, and the guard in front of them."""

import logging
import mimetypes
import secrets
from pathlib import Path

from dash import Dash
from flask import Flask

from speeddash.errors import InputError
from speeddash.jobs.config import Config
from speeddash.jobs.ledger import Ledger
from speeddash.jobs.manager import Manager, Workers
from speeddash.storage.disk import kept_text, private_folder
from speeddash.storage.store import Store
from speeddash.web.frame import layout
from speeddash.web.server import access, downloads, upload
from speeddash.web.state import jobs
from speeddash.web.state.editing import say

log = logging.getLogger(__name__)

FAULT = "The server could not do that, and nothing was changed. Its log has the cause."

_HERE = Path(__file__).parent
ASSETS = _HERE / "assets" if (_HERE / "assets").is_dir() else _HERE.parents[1] / "assets"
"""A wheel holds them inside the package, and a checkout at its root."""


def create_app(config: Config, workers: Workers) -> Dash:
    store, manager = Store(config.data_dir, config.cache_mb), Manager(Ledger(config), workers)
    # The Windows registry may call these plain text, which a browser would refuse to use.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    server = Flask(__name__, static_folder=None, template_folder="server/templates")
    key = private_folder(config.data_dir / "secrets") / "key"
    server.secret_key = kept_text(key, secrets.token_hex)
    server.extensions.update(store=store, manager=manager)
    server.config.update(MAX_CONTENT_LENGTH=upload.MAX_REQUEST, COMPRESS_LEVEL=3)
    server.register_blueprint(upload.routes)
    server.register_blueprint(downloads.routes)
    server.register_error_handler(InputError, lambda error: ({"error": str(error)}, 400))
    app = Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        assets_folder=str(ASSETS),
        routes_pathname_prefix="/",
        requests_pathname_prefix=f"{config.prefix}/",
        compress=True,
        update_title=None,
        suppress_callback_exceptions=True,
        add_log_handler=False,
        on_error=_report_fault,
    )
    access.install(app, config)
    layout.install(app, store)
    jobs.register(app, manager)
    manager.make_job_fn(downloads.write_download)
    return app


def _report_fault(error: Exception) -> None:
    """With no handler, Dash prints the error's message, which may quote examinee data."""
    if not isinstance(error, InputError):
        log.error("A callback failed.", exc_info=error)
    say(str(error) if isinstance(error, InputError) else FAULT)
