"""From bands to draws of whole curves, on which pooled curves, differences and costs are found."""

import numpy as np

from speeddash.arrays import Floats
from speeddash.inference.profile import Bands


def curve_draws(band: Bands, blanks: Floats, blank_draws: Floats) -> Floats:
    """(draws, cells, longest form) of the share affected, given the observed share of blanks."""
    if not band.holds_blanks:
        return blank_draws + (1 - blank_draws) * _two_piece(
            band.scores, band.low, band.share, band.high
        )
    least, most = np.quantile(blank_draws, [0.025, 0.975], axis=0)
    return _two_piece(
        band.scores, *np.maximum([band.low, band.share, band.high], [least, blanks, most])
    )


def _two_piece(scores: Floats, low: Floats, share: Floats, high: Floats) -> Floats:
    """Normal on each side of the estimate, so that the middle 95% at every position is the band.

    The draw at the edge of that 95% is the limit itself, so a band that reaches zero gives an
    interval that does.
    """
    reach = np.abs(scores) / np.quantile(np.abs(scores), 0.95, axis=0, method="lower").clip(1e-30)
    limit = np.where(scores > 0, high, low)
    return np.clip((1 - reach) * share + reach * limit, 0, 1).astype(np.float32)
