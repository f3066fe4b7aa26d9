"""Kept until the Data view has moved to the schema."""

from speeddash.reading.infer.thresholds import FEW_LEVELS  # noqa: F401
