"""Yamamoto's HYBRID model exactly as he published it."""

from dataclasses import replace

import numpy as np

from speeddash.arrays import Ints
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.engine.model import Spec
from speeddash.engine.switching.published import Published
from speeddash.methods.chain.estimates import Estimates, estimate
from speeddash.methods.chain.fit import fit
from speeddash.methods.chain.uncertainty import quantify
from speeddash.methods.method import Method, Setting
from speeddash.progress import Progress

CONSTRAINTS = Setting(
    "constraints",
    "Constraints",
    "The paper's two proposals: a beta curve for switching, and mean ability linear in it.",
    default=(),
    choices={"beta": "Smooth switch points", "linear-mean": "Ability on a line"},
)
WINDOW = Setting(
    "window",
    "Late switch points",
    "How many there are, never switching included.",
    default=20,
    above=1,
)


def _estimate(sample: Sample, progress: Progress) -> Estimates:
    constraints, window = sample.settings["constraints"], sample.settings["window"]
    switching = Published(window, "beta" in constraints, "linear-mean" in constraints)
    found = estimate(Spec(floors=False, switching=switching), sample, progress)
    return replace(found, ordinary=_linked(found.ordinary, found.fit, sample.data.positions))


def _linked(ordinary: Calibration, fit: Calibration, positions: Ints) -> Calibration:
    """On the fit's scale, which is that of the examinees who never switch. The link is through the
    earlier half of the items, which time hardly touches."""
    early = fit.scored & (positions <= np.median(positions[fit.scored]))
    spread = np.median((fit.a / ordinary.a)[early])
    return ordinary.rescaled(np.median((ordinary.b - spread * fit.b)[early]), spread)


def refusal(sample: Sample) -> str | None:
    if (sample.data.items["steps"] > 1).any():
        return "The 1995 model takes right or wrong only, not partial credit. Use the HYBRID model."
    return None


METHOD = Method(
    name="hybrid-1995",
    label="HYBRID as in 1995",
    hint="For comparison with the literature. It can report guessing that is not there.",
    title="HYBRID model as published in 1995",
    description=(
        "Responses were analysed with the HYBRID model as published (Yamamoto, 1995), in which an "
        "examinee answers by a two-parameter logistic model up to a switch point and guesses at a "
        "fixed rate after it. Each late switch point has its own share of examinees and its own "
        "distribution of ability. Estimates maximise the marginal likelihood. The model has no "
        "floor, so it reads lucky answers to hard items as switching: its curves are shown with "
        "what it reports when nobody guesses, and only blanks decide the verdict."
    ),
    estimate=_estimate,
    quantify=quantify,
    fit=fit,
    own=(CONSTRAINTS, WINDOW),
    uses=("options", "passages"),
    refusal=refusal,
    sees_guessing=True,
    caveat=(
        "The 1995 model reports guessing even where there is none, so only blanks can decide. "
        "Choose the default HYBRID model to count guessing."
    ),
)
