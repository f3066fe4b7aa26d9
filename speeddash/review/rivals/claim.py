"""The one set of curves that may be claimed, and the one place where a method is trusted.

Blanks are seen, so they count under any method. More than blanks counts only under a method that
is validated to clear a limit, when its test finds it. The band holds every rival that was found.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from speeddash.arrays import Bools, Floats
from speeddash.conditions.curves import DRAWS, Curves, interval, share_losing
from speeddash.conditions.rivals import Rival
from speeddash.conditions.sample import Sample
from speeddash.inference.binomial import not_reached_draws
from speeddash.memo import remembered
from speeddash.methods.fit import Fit
from speeddash.methods.method import Method
from speeddash.review.rivals import design, leaving, options, skipping
from speeddash.review.rivals.counts import usual_points

EXTREME_DRAWS = round(0.03 * DRAWS)
"""So many draws take the rivals' limits on each side: just over what an interval leaves out. They
do so in all cells at once, since a rival that is true is true of a pool, a cost and a plan too."""
CHANCE = "Chance"
NO_ORDER = "The order of the items was not recorded, so guessing at the end cannot be seen."


@dataclass(frozen=True, eq=False)
class Claim:
    curves: Curves
    """What every sentence, chart, cost and plan goes by."""
    unopposed: Curves
    """The method's own, less those who gave up."""
    rivals: tuple[Rival, ...]
    """All that were tried, found or not. There are none until the intervals are in."""
    doubt: str | None
    """Why the method can neither clear the limit nor count more than blanks, if so."""
    gave_up: Bools
    """(examinees,) those who walked out early. A method that has times finds its own."""

    @property
    def beyond_blanks(self) -> bool:
        """Whether guessing or hurrying was found, by a trusted method, and stood."""
        more = (self.curves.affected > self.curves.not_reached).any()
        return self.doubt is None and self.curves.draws is not None and bool(more)


@remembered
def claim(fit: Fit, method: Method) -> Claim:
    """Weigh a method's fit against its rivals."""
    sample, curves = fit.sample, fit.curves
    doubt = next(iter(fit.doubts), None) if method.clears else method.caveat
    nobody = np.zeros(len(sample.data.ids), bool)
    if fit.needs is None and sample.data.order == "lost":
        return _without_order(fit, nobody)
    if fit.needs is not None:
        # The clock tells giving up, skipping and hurrying apart directly, whatever the order.
        rivals = [design.hidden_sections(sample), *fit.rivals]
        return _claim(curves, rivals, doubt, nobody)

    gone = leaving.walked_out(sample)
    gave_up = share_losing(
        sample.data, sample.groups, (sample.data.length - sample.data.reached) * gone
    )
    own = _less(curves, gave_up)
    if own.draws is None:
        return _claim(own, [], doubt, gone)
    rivals = [
        *_of_design(fit, own, method),
        *_of_guessing(fit, own, doubt, method),
        *(_over_blanks(fit, own, _rival_less(sample, rival, gave_up)) for rival in fit.rivals),
    ]
    rivals += _of_answers(fit, own, _estimate(own, rivals), gave_up)
    return _claim(own, rivals, doubt, gone)


def _claim(own: Curves, rivals: list[Rival], doubt: str | None, gave_up: Bools) -> Claim:
    if own.draws is None:
        return Claim(own, own, (), doubt, gave_up)
    affected, draws = _estimate(own, rivals), own.draws.copy()
    lowest, highest = draws[:EXTREME_DRAWS], draws[-EXTREME_DRAWS:]
    for rival in rivals:
        if rival.high is not None:
            np.maximum(highest, rival.high, out=highest)
        if rival.low is not None:
            np.minimum(lowest, rival.low, out=lowest)
    hurrying = own.hurrying
    if hurrying is not None:
        hurrying = np.minimum(hurrying, affected - own.not_reached)
    curves = replace(own, affected=affected, draws=draws, hurrying=hurrying)
    doubt = doubt or next((rival.result for rival in rivals if rival.forbids), None)
    return Claim(curves, own, tuple(rivals), doubt, gave_up)


def _estimate(own: Curves, rivals: list[Rival]) -> Floats:
    """The least that any account gives, but never under the blanks."""
    lower = [one.affected for one in rivals if one.low is not None and one.affected is not None]
    return np.maximum(np.min([own.affected, *lower], axis=0), own.not_reached)


def _without_order(fit: Fit, nobody: Bools) -> Claim:
    own = design.counted(fit.sample)
    low, _ = interval(own.affected, own.draws)
    rival = design.skipped_anywhere(fit.sample, own.affected, low)
    own = replace(own, draws=None) if fit.curves.draws is None else own
    return _claim(own, [rival], NO_ORDER, nobody)


def _of_design(fit: Fit, own: Curves, method: Method) -> Iterator[Rival]:
    """Guessing is found by position, so under a hidden design only the blanks are claimed."""
    rivals = [design.hidden_sections(fit.sample)]
    if fit.sample.data.order == "assumed":
        rivals.append(design.lost_order(fit.sample))
    for rival in rivals:
        yield _blanks_only(rival, fit, own, method) if rival.forbids else rival


def _of_guessing(fit: Fit, own: Curves, doubt: str | None, method: Method) -> Iterator[Rival]:
    """The account in which nobody lost more than their blanks."""
    if not method.sees_guessing or not (doubt or fit.guessing):
        return
    if not doubt and fit.guessing and fit.guessing.found:
        yield Rival(CHANCE, "Late answers fall off by more than chance would explain.")
        return
    chance = Rival(CHANCE, "What looks like guessing is no more than chance would produce.")
    yield _blanks_only(Rival("Misfit", doubt) if doubt else chance, fit, own, method)


def _blanks_only(rival: Rival, fit: Fit, own: Curves, method: Method) -> Rival:
    """A method that is shown only for comparison keeps its own estimate."""
    affected = own.not_reached if method.clears else None
    return replace(rival, low=_fewest_blanks(fit, own), affected=affected)


def _over_blanks(fit: Fit, own: Curves, rival: Rival) -> Rival:
    """Another model can explain the answers that were given, but not the blanks at the end."""
    if rival.low is None:
        return rival
    return replace(rival, low=np.maximum(rival.low, _fewest_blanks(fit, own)))


def _fewest_blanks(fit: Fit, own: Curves) -> Floats:
    """The lower limit of the share not reached, less those who gave up."""
    sample = fit.sample
    draws = not_reached_draws(sample.data, sample.groups, sample.settings.seed)
    return (interval(sample.not_reached, draws)[0] - sample.not_reached + own.not_reached).clip(0)


def _of_answers(fit: Fit, own: Curves, claimed: Floats, gave_up: Floats) -> Iterator[Rival]:
    sample, (low, _) = fit.sample, interval(own.affected, own.draws)
    yield skipping.skipped_open_questions(sample, own.affected, low)
    yield skipping.skipped_ending(sample, low)
    yield leaving.giving_up(sample, claimed + gave_up, np.minimum(low, claimed), gave_up)
    yield _rival_less(sample, skipping.rising_blanks(sample), gave_up)
    if runs := options.one_option(sample):
        yield _rival_less(sample, runs, gave_up)


def _less(curves: Curves, gave_up: Floats) -> Curves:
    if not gave_up.any():
        return curves
    blanks, affected = ((v - gave_up).clip(0) for v in (curves.not_reached, curves.affected))
    draws = None if curves.draws is None else (curves.draws - gave_up.astype(np.float32)).clip(0)
    return replace(curves, not_reached=blanks, affected=affected, draws=draws, gave_up=gave_up)


def _rival_less(sample: Sample, rival: Rival, gave_up: Floats) -> Rival:
    """Less those who gave up, and with the cost of the other blanks at the end."""
    low, high, affected = (
        None if share is None else (share - gave_up).clip(0)
        for share in (rival.low, rival.high, rival.affected)
    )
    if (points := rival.points) is not None:
        inside = np.arange(gave_up.shape[1]) < sample.groups.cell_length[:, None]
        points = points + ((sample.not_reached - gave_up) * inside).sum(1) * usual_points(sample)
    return replace(rival, low=low, high=high, affected=affected, points=points)
