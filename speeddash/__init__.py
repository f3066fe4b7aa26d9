"""Decide whether a test's time limit is fair."""

from importlib.metadata import version

from speeddash.errors import InputError
from speeddash.reading import read
from speeddash.review.analysis import analyze

__all__ = ["InputError", "__version__", "analyze", "read"]
__version__ = version("speeddash")
