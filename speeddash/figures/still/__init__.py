"""A chart as a picture, without a browser.

Matplotlib draws the same plotly figure that the page shows, so no chart is specified twice. It
knows the part of plotly that this package's flat charts use.
"""

from speeddash.figures.still.canvas import picture

__all__ = ["picture"]
