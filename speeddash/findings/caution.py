"""What must be said beside any figure that rests on the model's account of who ran out of time."""

import re

from speeddash.review.review import Review
from speeddash.review.rivals.claim import NO_ORDER
from speeddash.review.verdict import guessing_doubt

NO_SIGN = "There is no clear sign that anyone ran out of time."


def switching(review: Review) -> bool:
    """Whether the review's model has switch points, and so corrects the ordinary estimates."""
    return review.fit.scale is not None and review.method.sees_guessing


def no_guessing(review: Review) -> bool:
    """Whether the test is in and finds no guessing, so that what the model shows may be noise."""
    test = review.switching_test if review.method.sees_guessing and review.converged else None
    return test is not None and not test.found


def hidden_design(review: Review) -> str | None:
    """The sign of sections or of another order, if any. No upper limit holds while it stands."""
    if review.data.order == "lost" and not any(fit.needs for fit in review.fits.values()):
        return NO_ORDER
    rivals = (one for section in review.sections.values() for one in section.claim.rivals)
    return next((one.result for one in rivals if one.forbids), None)


def bounded(review: Review) -> bool:
    """Whether an upper limit can be stated as the most that is possible."""
    return review.method.clears and not hidden_design(review)


def no_sign(review: Review) -> bool:
    """Whether neither guesses nor blanks show that anyone ran out of time."""
    return no_guessing(review) and not (review.speeded or hidden_design(review))


def trusted(review: Review) -> bool:
    """Whether the curves' intervals are in, and can carry a claim about what they count."""
    doubtful = review.method.sees_guessing and guessing_doubt(review)
    return review.has_intervals and review.converged and not doubtful


def cautions(review: Review) -> tuple[str, ...]:
    """A finding's warnings; none when its figures can be trusted."""
    if not review.converged:
        return ("The fit did not converge, so these figures cannot be relied on.",)
    if not review.method.sees_guessing:
        return ("This model sees blanks only, not guessing.",)
    doubts = hidden_design(review), *map(guessing_doubt, review.sections.values())
    if doubt := next(filter(None, doubts), None):
        return (re.split(r"(?<=\.) ", doubt)[0],)  # the remedy is for the verdict to give
    return () if review.has_intervals else ("These are first estimates, without intervals.",)
