"""The ordinary item response model, with nobody switching."""

from functools import partial

from speeddash.engine.model import Spec
from speeddash.methods.chain.estimates import estimate
from speeddash.methods.chain.fit import fit
from speeddash.methods.chain.uncertainty import quantify
from speeddash.methods.method import BLANKS_ONLY, Method

METHOD = Method(
    name="irt",
    label="Plain IRT",
    hint="Counts blanks only, and takes every answer for a considered one.",
    title="Ordinary item response model",
    description=(
        "Responses were analysed with the two-parameter logistic model by marginal maximum "
        "likelihood, with items that were not reached treated as not presented. This is the "
        "ordinary calibration with which Yamamoto (1995) compares his HYBRID model. It cannot see "
        "guessing: its curves are the observed shares that left the rest of the test blank."
    ),
    estimate=partial(estimate, Spec(floors=False)),
    quantify=quantify,
    fit=fit,
    uses=("options", "passages"),
    caveat=BLANKS_ONLY,
)
