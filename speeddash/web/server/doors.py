"""The pages shown to someone who has not been let in."""

from pathlib import Path

from dash import Dash
from flask import render_template, request


def wants_page() -> bool:
    """Whether the request is a browser's, for a page to show."""
    return request.method == "GET" and "text/html" in request.headers.get("Accept", "")


def door(app: Dash, template: str, **values: str) -> str:
    """The style goes inside the page, since the assets are behind the door too."""
    assets = Path(app.config.assets_folder)
    style = [(assets / name).read_text("utf-8") for name in ("theme.css", "components.css")]
    return render_template(template, style="\n".join(style), **values)
