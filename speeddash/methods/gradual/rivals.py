"""The rivals that need a model: a gradual decline, and a final block with an ability of its own.

They are fitted to a sample. With more examinees they would find misfit too slight to matter, and
their bands would be narrower than their assumptions deserve.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import chdtrc

from speeddash.arrays import Floats
from speeddash.conditions.rivals import Rival
from speeddash.conditions.sample import Sample
from speeddash.engine.model import State
from speeddash.methods.gradual.draws import Consequences, covariance, design_effect, drawn
from speeddash.methods.gradual.model import Answers, Decline, Gradual
from speeddash.responses import OMITTED

FEW, MANY = 60_000, 200_000
"""The answers that are sampled where a decline is plain, and where a slight one is sought."""
A_CELL = 500
"""The fewest examinees that are sampled from a cell."""
DECLINE_LEVEL = 0.1
"""Lenient, since a decline that is found only has to be allowed for."""
ENOUGH_ANSWERS = 25_000
"""In each cell, for a decline that matters to be found. With fewer it is allowed for regardless."""
BLOCK_LEVEL = 0.01
BEYOND_BLOCK_LEVEL = 0.005
"""Beside a final block, a decline must be this clear to be claimed."""
SHORTEST_BLOCK = 3
_DRAWS, _TOLERANCE, _TINY = 300, 0.1, 1e-9

_DECLINE, _TOPIC = "A gradual decline", "A final block on its own topic"
_GROUPS = "Late items that differ between groups"


@dataclass(frozen=True, eq=False)
class Rivals:
    sample: Sample
    ordinary: State
    """The sample's fit with nobody switching."""
    watch: Callable[[float], None]
    sampled: int = MANY

    def decline(self) -> Rival:
        """What "meets" has to survive."""
        groups, unseen = self.sample.groups, self.decline_test[1] > DECLINE_LEVEL
        answers = (groups.cell_size * groups.cell_length).min() / self._design_effect
        if unseen and answers >= ENOUGH_ANSWERS:
            return Rival(_DECLINE, "Accuracy does not fall by degrees toward the end.")
        affected, draws, points = self._curves(self._pressed, covariance(self._pressed))
        return Rival(
            _DECLINE,
            "No fall in accuracy is seen, but there are too few answers to rule out hurrying."
            if unseen
            else "Some examinees grow less accurate toward the end, as when people hurry, so more "
            "may lack time than blanks and guesses show.",
            high=np.quantile(draws, 0.975, axis=0),
            affected=affected,
            points=np.quantile(points, 0.975, axis=0),
            unseen=unseen,
        )

    def final_block(self) -> Iterator[Rival]:
        """What guessing and hurrying have to survive. A shuffled topic can still come last."""
        design = self._answers.model.design
        topic = Rival(_TOPIC, "The last items call on the same ability as the others.")
        groups = Rival(_GROUPS, "The last items are as hard for one group as for another.")
        share = _block_start(self._answers)
        alone = self._fit(self._nobody, pressed=False, block=share)
        # Each account has a peak of its own, so the two together start from the higher.
        better = min(alone, self._pressed, key=lambda fit: fit.misfit)
        both = self._fit(better, pressed=True, block=share)
        if self._test(self._pressed, both)[1] <= BLOCK_LEVEL:
            topic, groups = self._found_block(alone, both, share, topic, groups)
        yield from (topic, groups) if design.n_groups > 1 else (topic,)

    @cached_property
    def decline_test(self) -> tuple[float, float]:
        """The likelihood ratio's statistic and its p-value."""
        return self._test(self._nobody, self._pressed)

    def _found_block(
        self, alone: Decline, both: Decline, share: float, topic: Rival, groups: Rival
    ) -> tuple[Rival, Rival]:
        spread, blanks = covariance(both), self.sample.not_reached
        affected, low = blanks, 0 * blanks
        if self._test(alone, both)[1] <= BEYOND_BLOCK_LEVEL:
            affected, draws, _ = self._curves(both, spread)
            low = np.quantile(draws, 0.025, axis=0)
        items = round((1 - share) * self._answers.model.design.longest)
        if _means_differ(both, spread):
            result = (
                f"The last {items} items or so are harder for some groups than for others at equal "
                "ability, which can pass for a lack of time."
            )
            remedy = "Analyse each group on its own."
            return topic, Rival(_GROUPS, result, remedy, low=low, affected=affected)
        result = (
            f"The last {items} items or so call on an ability of their own, as a separate topic "
            "does, which can pass for a lack of time."
        )
        remedy = "If they are one topic, mark them as a passage."
        return Rival(_TOPIC, result, remedy, low=low, affected=affected), groups

    @cached_property
    def _rng(self) -> np.random.Generator:
        return np.random.default_rng(self.sample.settings.seed)

    @cached_property
    def _answers(self) -> Answers:
        model = self.ordinary.model
        size = max(self.sampled // model.design.longest, A_CELL * len(model.design.cell_group))
        return Answers(
            replace(model, design=model.design.sample(size, self._rng)).at(self.ordinary.x)
        )

    @cached_property
    def _design_effect(self) -> float:
        return design_effect(self._answers.model.design)

    @cached_property
    def _nobody(self) -> Decline:
        return self._fit(None, pressed=False)

    @cached_property
    def _pressed(self) -> Decline:
        return self._fit(self._nobody, pressed=True)

    def _fit(self, start: Decline | None, pressed: bool, block: float | None = None) -> Decline:
        return Gradual(self._answers, pressed, block).fit(start, self.watch, _TOLERANCE)[0]

    def _test(self, simpler: Decline, fuller: Decline) -> tuple[float, float]:
        """Each cell adds a parameter, which half the time rests at its boundary."""
        design = self._answers.model.design
        statistic = max(2 * float(simpler.misfit - fuller.misfit) / self._design_effect, 0)
        return statistic, float(chdtrc((len(design.cell_group) + 1) / 2, statistic))

    def _curves(self, fit: Decline, spread: Floats) -> tuple[Floats, Floats, Floats]:
        """The share affected, its draws, and draws of the points lost beyond the blanks."""
        lost, blanks = Consequences.of(fit, self.sample.data), self.sample.not_reached
        draws = drawn(fit, spread, _DRAWS, self._rng)
        return (
            lost.affected(fit.shares, blanks),
            lost.affected(draws, blanks),
            lost.points_lost(draws, blanks),
        )


def _means_differ(fit: Decline, spread: Floats) -> bool:
    """Wald's test of the cells' mean abilities on the final block."""
    means, index = fit.shares.own["late_mean"], fit.gradual.population.layout.index("late_mean")
    if fit.state.model.design.n_groups == 1:
        return False
    contrast = np.diff(np.eye(len(means)), axis=0)
    gaps, variance = contrast @ means, contrast @ spread[np.ix_(index, index)] @ contrast.T
    return bool(chdtrc(len(gaps), gaps @ np.linalg.solve(variance, gaps)) <= BLOCK_LEVEL)


def _block_start(answers: Answers) -> float:
    """The share of the test after which examinees' scores differ most from those before."""
    design = answers.model.design
    rows = design.examinees[design.cell_length[design.cell[design.examinees]] == design.longest]
    item = design.orders[design.form[rows], : design.longest]
    seen = (design.status[rows, : design.longest] <= OMITTED) & design.scored[item]
    share = design.credit[rows, : design.longest] / design.categories.steps[item]
    centred = np.where(seen, share - design.classical.p_correct[item], 0)
    first = min(design.longest // 2, design.longest - SHORTEST_BLOCK)
    starts = np.arange(first, design.longest - SHORTEST_BLOCK + 1)
    early, total = centred.cumsum(axis=1)[:, starts - 1], centred.sum(axis=1)
    beyond = early - np.outer(total, total @ early) / (total @ total + _TINY)
    part = (centred**2).sum(axis=0).cumsum()[starts - 1] / ((centred**2).sum() + _TINY)
    variance = (beyond**2).mean(axis=0) + _TINY
    ratio = variance / (part * (1 - part) + _TINY)
    # Both are chi-squares: for a variance above the least, and for means that differ by cell.
    topic = len(rows) / 2 * np.log(ratio / ratio.min()) ** 2
    member = design.cell[rows] == np.unique(design.cell[rows])[:, None]
    means = ((member @ beyond) ** 2 / member.sum(axis=1, keepdims=True)).sum(axis=0) / variance
    return starts[(topic + means).argmax()] / design.longest
