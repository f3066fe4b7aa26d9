"""The test of whether the blanks at the end are more than skipping."""

import numpy as np
from scipy.special import bdtrc

from speeddash.responses import Responses

BLANK_TEST_LEVEL = 0.005


def blank_p_value(data: Responses) -> float:
    """Of whether more examinees left the last item blank than skip the most skipped item."""
    omitted, seen = (data.item_sums(cells, data.included) for cells in (data.omitted, data.seen))
    unfinished = (data.reached < data.length)[data.included]
    return float(
        bdtrc(unfinished.sum() - 1, len(unfinished), (omitted / np.maximum(seen, 1)).max())
    )
