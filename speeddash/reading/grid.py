"""Kept until the Data view has moved to the schema."""

from speeddash.reading.preview import cell_states as codes_of  # noqa: F401
