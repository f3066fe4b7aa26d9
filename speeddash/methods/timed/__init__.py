"""Answers, times and the clock together: who lacked time, and who gave up with some in hand."""

from speeddash.methods.method import Method
from speeddash.methods.timed.fit import fit
from speeddash.methods.timed.stages import estimate, quantify, refusal, warm_up

METHOD = Method(
    name="timed",
    label="Timed",
    hint="Weighs answers, times and the limit, and tells lack of time from giving up.",
    title="Timed model",
    description=(
        "Answers and times were analysed together. Working times are lognormal with heavy tails, "
        "with a usual time for each item and a speed for each examinee (van der Linden, 2006); "
        "rapid guesses have short times of their own and chance accuracy (Schnipke and Scrams, "
        "1997). An item is lost when, for lack of time, it was left blank, guessed, or given under "
        "half the time needed. Those who stopped or guessed with time in hand gave up, and do not "
        "count. Skipping and speeding up count only as far as they are more common near the limit "
        "than with time in hand. Where only the time used is known, the times of those who "
        "finished early bound the share from above, and the answers of the rest from below. Items "
        "and abilities come from the answers that time did not spoil. The 95% bands hold sampling "
        "error and the doubt about each cause."
    ),
    estimate=estimate,
    quantify=quantify,
    fit=fit,
    uses=("options", "passages", "minutes"),
    refusal=refusal,
    sees_guessing=True,
    reads_clock=True,
    clears=True,
    warm_up=warm_up,
)
