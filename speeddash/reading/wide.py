"""Kept until the Data view has moved to the schema."""

from speeddash.reading.infer.shapes.wide import ITEM_ROLES  # noqa: F401
