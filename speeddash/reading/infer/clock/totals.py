"""The totals that a reading of the times gives, for the user to check."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from speeddash.arrays import Floats
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.thresholds import STRAY
from speeddash.reading.names import counted
from speeddash.reading.schema import Clock


def with_totals(
    draft: Draft,
    what: str,
    clock: Clock,
    totals: Floats,
    set_aside: Mapping[str, int],
    limit: Floats | None,
) -> Clock:
    """With the totals that result, which are also put in the notes."""
    set_aside = {reason: count for reason, count in set_aside.items() if count}
    known = totals[totals > 0] / 60
    minutes = (
        tuple(round(float(v), 2) for v in np.quantile(known, [0, 0.5, 1])) if len(known) else ()
    )
    how = f"{clock.unit}{' on a running clock' * clock.running}"
    text = f"Read the {what} from {clock.source}, in {how}."
    if minutes:
        took = f"from {minutes[0]:,.1f} to {minutes[2]:,.1f} minutes"
        text += f" {counted(len(known), 'examinee')} took {took}."
    if set_aside:
        text += f" Taken as unknown: {', '.join(f'{n:,} {why}' for why, n in set_aside.items())}."
    draft.note(text)
    if limit is not None and (over := int((totals > (1 + STRAY) * limit).sum())):
        draft.warn(
            f"By the {what}, {counted(over, 'examinee')} went over their limit. If they had extra "
            "time, add a column that says so."
        )
    return replace(clock, minutes=minutes, set_aside=set_aside)
