"""Fitted reviews that the tests of findings, reports and the command share."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

import speeddash
from speeddash.methods.chain.estimates import Estimates
from speeddash.methods.chain.fit import Chain
from speeddash.simulation.hybrid import draw_items, gradual, simulate

SHORT, LONG = "20 min a<b & c>d", "30 min </script>%{x}"
"""Labels that would break a page, a chart or a hover if they were not kept as text."""
FORMULAS = ["=1+1", "+2", "@SUM(A1)", "{=A1}", "-1+2", "007", "<r>x</r>"]


def altered(review, **changes):
    """The review with other values in its fit."""
    return replace(review, fits={review.section: replace(review.fit, **changes)})


def state_of(review):
    """The engine's fitted model."""
    estimates = Estimates(review.scale.corrected, review.scale.ordinary, review.settings.passages)
    return Chain(review.sample, estimates).state


@cache
def frame():
    """Half of the first group run out of time on 30 items, and a tenth of the second."""
    rng = np.random.default_rng(3)
    items = draw_items(rng, 30)
    parts = [
        simulate(rng, 300, items, gradual(30, share), blank=0.4).frame().assign(limit=label)
        for label, share in ((SHORT, 0.5), (LONG, 0.1))
    ]
    table = pd.concat(parts, ignore_index=True)
    ids = [*FORMULAS, *(f"secret{row}" for row in range(len(FORMULAS), len(table)))]
    return table.assign(id=ids, site=rng.choice(["=North", "South"], len(table)))


@cache
def speeded(model="hybrid", by=("limit",), intervals=True):
    minutes = 20 if model == "time-limit" else None
    data = speeddash.read(frame())
    return speeddash.analyze(data, model, by, options=5, minutes=minutes, intervals=intervals)


@cache
def unhurried(model="hybrid"):
    rng = np.random.default_rng(4)
    table = simulate(rng, 400, draw_items(rng, 30, ordered=True), floor=0.2).frame()
    data = speeddash.read(table.assign(site=np.repeat(["A", "B"], 200)))
    return speeddash.analyze(data, model, "site", options=5)
