"""Yamamoto's HYBRID model, guarded against what passes for guessing."""

from functools import partial

from speeddash.engine.model import Spec
from speeddash.engine.switching.hazard import Hazard
from speeddash.methods.chain.estimates import estimate
from speeddash.methods.hybrid.stages import fit, quantify, warm_up
from speeddash.methods.method import Method

SPEC = Spec(floors=True, switching=Hazard())

METHOD = Method(
    name="hybrid",
    label="HYBRID",
    hint="Finds those who ran out of time, whether they left blanks or guessed.",
    title="HYBRID model",
    description=(
        "Responses were analysed with an extension of the HYBRID model (Yamamoto, 1995), in which "
        "an examinee works through the test in order and may at any point switch to guessing or "
        "to leaving the rest blank. While they work, answers follow a two-parameter logistic "
        "model with a floor for each multiple-choice item, and items of one passage share an "
        "effect. The chance of switching is a smoothed function of position and ability. Groups "
        "share the items, and each has its own switching curve and distribution of ability. "
        "Estimates maximise the marginal likelihood under weak priors; 95% bands come from the "
        "profile likelihood; and the test for guessing is calibrated by simulation. The bands "
        "also allow for other explanations that the answers support, such as a gradual decline "
        "or a final block on its own topic."
    ),
    estimate=partial(estimate, SPEC),
    quantify=quantify,
    fit=fit,
    uses=("options", "passages"),
    sees_guessing=True,
    clears=True,
    warm_up=warm_up,
)
