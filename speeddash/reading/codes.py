"""Kept until the Data view has moved to the schema."""

from speeddash.reading.schema import MARKS, OPTION, PARTIAL, UNKNOWN  # noqa: F401
