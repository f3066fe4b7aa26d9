"""Who runs out of time: each subgroup against the others in its condition, at equal ability."""

from speeddash.review.subgroups.fairness import fairness, subgroups
from speeddash.review.subgroups.strata import SMALLEST_CELL, subgroup_columns

__all__ = ["SMALLEST_CELL", "fairness", "subgroup_columns", "subgroups"]
