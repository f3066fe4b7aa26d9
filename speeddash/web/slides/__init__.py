"""Presenting: the deck's slides one at a time, and the panel that arranges them."""

from speeddash.web.slides.slide import render

__all__ = ["render"]
