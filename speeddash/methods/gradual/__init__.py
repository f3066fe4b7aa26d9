"""A model in which accuracy declines by degrees as time runs short."""

from speeddash.methods.gradual.stages import estimate, fit, quantify, warm_up
from speeddash.methods.method import Method

METHOD = Method(
    name="gradual",
    label="Gradual decline",
    hint="Also finds those who hurried, or passed over items and filled them in at the end.",
    title="Gradual-decline model",
    description=(
        "Responses were analysed with a mixture model in which the time that examinees need is "
        "lognormal and related to ability. Those who need more than the limit guess the last "
        "items, hurry from half time and lose accuracy in proportion, or pass over hard items and "
        "fill in those that they cannot return to; the share with each habit is estimated. While "
        "they work, answers follow a logistic model with a floor for each multiple-choice item. "
        "Groups share the items, and each has its own pressure of time and distribution of "
        "ability. Estimates maximise the marginal likelihood under weak priors; 95% bands are "
        "normal in the parameters, and are widened for habits that differ from these three and "
        "for other explanations that the answers support."
    ),
    estimate=estimate,
    quantify=quantify,
    fit=fit,
    uses=("options", "passages"),
    sees_guessing=True,
    clears=True,
    warm_up=warm_up,
)
