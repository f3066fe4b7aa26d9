"""The Dash app: the page, its fits, its files, and the guard in front of them."""

import mimetypes
import secrets
from pathlib import Path
from typing import NoReturn

from dash import Dash
from flask import Flask

from speeddash.errors import InputError
from speeddash.jobs.config import Config
from speeddash.jobs.managers import FitManager, PoolManager
from speeddash.storage.disk import kept_text, private_folder
from speeddash.storage.store import Store
from speeddash.web.frame import layout
from speeddash.web.server import access, upload
from speeddash.web.state import fits

_HERE = Path(__file__).parent
ASSETS = _HERE / "assets" if (_HERE / "assets").is_dir() else _HERE.parents[1] / "assets"
"""A wheel holds them inside the package, and a checkout at its root."""


def create_manager(config: Config) -> FitManager:
    """The store, and what runs its fits."""
    store = Store(config.data_dir, config.cache_mb)
    if not config.redis_url:
        return PoolManager(config, store)
    try:
        from speeddash.jobs.redis_queue import RedisManager
    except ImportError as error:
        raise InputError(
            'SPEEDDASH_REDIS_URL needs the "celery" extra. In the folder of speeddash, run: '
            'pip install ".[celery]"'
        ) from error
    return RedisManager(config, store)


def create_app(manager: FitManager) -> Dash:
    config = manager.config
    # The Windows registry may call these plain text, which a browser would refuse to use.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    server = Flask(__name__, static_folder=None, template_folder="server/templates")
    key = private_folder(config.data_dir / "secrets") / "key"
    server.secret_key = kept_text(key, secrets.token_hex)
    server.extensions["store"] = manager.store
    server.config.update(MAX_CONTENT_LENGTH=upload.MAX_REQUEST, COMPRESS_LEVEL=3)
    server.register_blueprint(upload.routes)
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
        on_error=_log_without_printing,
    )
    access.install(app, config)
    layout.install(app, manager.store)
    fits.install(app, manager)
    return app


def _log_without_printing(error: Exception) -> NoReturn:
    """With no handler, Dash prints the error's message, which may quote examinee data."""
    raise error
