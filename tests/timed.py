"""Small timed studies with every cell under the test's control."""

import numpy as np
import pandas as pd

from speeddash.reading.layout import Design
from speeddash.responses import Responses, examinee_table, item_table
from speeddash.simulation.time_limit import simulate
from tests.reading.codes import NOT_PRESENTED, NOT_REACHED, RIGHT


def responses(scores, forms=None, form=None, answers=None, **columns):
    """From (examinees, items) codes, with NaN for not reached. Other keywords are columns."""
    codes = np.nan_to_num(np.asarray(scores, dtype=float), nan=NOT_REACHED).astype(np.uint8)
    examinees, items = codes.shape
    forms = tuple(map(np.asarray, forms or [range(items)]))
    form = np.zeros(examinees, dtype=int) if form is None else np.asarray(form)
    orders = Design.of(forms, form).orders

    def placed(values, past_end):
        own = np.take_along_axis(values, orders[form], axis=1)
        return np.where(orders[form] < 0, np.uint8(past_end), own)

    codes = placed(codes, NOT_PRESENTED)
    ids = pd.Index([f"S{row}" for row in range(examinees)])
    return Responses(
        orders=orders,
        form=form,
        status=np.maximum(codes, RIGHT) - np.uint8(RIGHT),
        credit=(codes == RIGHT).view(np.uint8),
        items=item_table([f"Q{item + 1}" for item in range(items)]),
        examinees=examinee_table(ids, included=(codes < NOT_REACHED).any(axis=1)),
        columns=pd.DataFrame(columns, index=range(examinees)).astype("category"),
        answer=None if answers is None else placed(answers, 0),
    )


def timed_scores(rng, examinees, difficulty, minutes=30.0, pace=0.7):
    """Scores from the time-limit model at `pace` items a minute, and the true fluidities."""
    fluidity = rng.normal(np.log(pace) + 0.4, 0.8, examinees)
    finished = rng.poisson(pace * minutes * np.exp(rng.normal(0, 0.2, examinees)))
    return simulate(fluidity, np.maximum(finished, 1), difficulty, minutes, rng), fluidity


def stopping(rng, reached, items):
    """Coin-flip scores up to each examinee's last answer."""
    scores = rng.integers(0, 2, (len(reached), items)).astype(float)
    return np.where(np.arange(items) < np.asarray(reached)[:, None], scores, np.nan)
