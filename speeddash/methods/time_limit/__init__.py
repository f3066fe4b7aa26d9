"""Verhelst, Verstralen and Jansen's logistic model for time-limit tests."""

from speeddash.methods.method import BLANKS_ONLY, Method, Setting
from speeddash.methods.time_limit.stages import estimate, quantify, refusal, warm_up
from speeddash.methods.time_limit.tables import fit

ALPHA = Setting(
    "alpha",
    "Scale parameter alpha",
    "Sets the unit of fluidity and difficulty. The paper uses 1.",
    default=1.0,
)
ESTIMATOR = Setting(
    "estimator",
    "Estimator of precision",
    "Weighted likelihood is finite for perfect scores too.",
    default="warm",
    choices={"warm": "Weighted likelihood", "ml": "Maximum likelihood"},
)

METHOD = Method(
    name="time-limit",
    label="Time-limit",
    hint="Measures speed by how far each examinee got. It does not see guessing.",
    title="Time-limit model",
    description=(
        "Responses were analysed with the logistic model for time-limit tests (Verhelst, "
        "Verstralen and Jansen, 1992). Speed comes from the number of items finished in the time "
        "allowed, difficulties from conditional maximum likelihood on the items that each "
        "examinee finished, and precision from the answers to those items. Fluidity combines "
        "speed and precision. The model cannot see guessing: its curves are the observed shares "
        "that left the rest of the test blank."
    ),
    estimate=estimate,
    quantify=quantify,
    fit=fit,
    own=(ALPHA, ESTIMATOR),
    uses=("minutes",),
    refusal=refusal,
    caveat=BLANKS_ONLY,
    warm_up=warm_up,
)
