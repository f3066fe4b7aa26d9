"""What lack of time cost: in points, in passes, and on the scale that a programme reports."""

from speeddash.review.cost.passes import Cut, passes_lost
from speeddash.review.cost.points import points_lost

__all__ = ["Cut", "passes_lost", "points_lost"]
