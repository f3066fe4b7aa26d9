"""The items' parameters: their names, priors and starting values, gradient and curvature.

A floor's odds are those of one-over-options, times a factor common to the test, times one of the
item's own. The chance of a right guess is a share of one-over-options: one share for the items that
are right or wrong, and one for those with partial credit.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, ndtri

from speeddash.arrays import Bools, Floats, Ints, sums
from speeddash.engine.design import Design
from speeddash.engine.items.curve import (
    BY_COMMON_FLOOR,
    BY_FLOOR,
    BY_INTERCEPT,
    BY_PASSAGE,
    BY_SLOPE,
    D,
    Items,
)
from speeddash.engine.layout import Layout
from speeddash.engine.optimise import Solver

LEAST_CHANCE = 0.003
"""Even a guess at a constructed response can be right, or one lucky answer would rule it out."""
FLOOR_SD = 0.35
"""Of an item's own factor, about 1. It is near that of floors spread evenly from 0.1 to 0.3."""
_KNEE = 0.15
"""Under this the factor bends, to stay above 0. On a log scale, the floors of late items could
leap to explain guessing, and a large study took over twice the passes."""


@dataclass(frozen=True, eq=False)
class ItemFamily:
    design: Design
    floors: bool
    """With floors, an estimated chance of a right guess, and priors that steady a small sample."""

    @cached_property
    def layout(self) -> Layout:
        items, steps = len(self.design.scored), int(self.design.categories.top.sum())
        own = {"slope": items, "intercept": steps, "floor": items}
        return Layout(own | {"common_floor": 1, "passage_sd": 1, "chance": 2})

    @cached_property
    def free(self) -> Bools:
        """The parameters that the likelihood depends on."""
        design = self.design
        choice = self.floors & design.scored & (design.chance > 0)
        return self.layout.join(
            slope=design.scored,
            intercept=design.scored[design.categories.item[self._steps]],
            floor=choice & ~self.partial,
            common_floor=(choice & ~self.partial).any(),
            passage_sd=(design.passage >= 0).any(),
            chance=np.bincount(self.partial, choice, 2),
        ).astype(bool)

    @cached_property
    def prior(self) -> tuple[Floats, Floats]:
        """Means and SDs. Without floors, they do no more than keep a separated item finite."""
        slope, intercept = (D, 5.0) if self.floors else (50.0, 100.0)
        mean = self.layout.join(slope=D, common_floor=-0.5, passage_sd=np.log(0.4), chance=2.0)
        return mean, self.layout.join(
            slope=slope,
            intercept=intercept * self.design.categories.rank[self._steps],
            floor=FLOOR_SD,
            common_floor=2.0,
            passage_sd=1.0,
            chance=2.0,
        )

    @cached_property
    def partial(self) -> Bools:
        """(items,) those with more than two categories."""
        return self.design.categories.top > 1

    @cached_property
    def columns(self) -> Ints:
        """(items, derivatives) the parameter of each of an item's derivatives. `layout.size`
        stands for an intercept that the item does not have."""
        index, categories = self.layout.index, self.design.categories
        shape = len(categories.top), BY_INTERCEPT + categories.top.max()
        columns, step = np.full(shape, self.layout.size), self._steps
        columns[:, BY_SLOPE], columns[:, BY_FLOOR] = index("slope"), index("floor")
        columns[:, BY_PASSAGE], columns[:, BY_COMMON_FLOOR] = (
            index("passage_sd"),
            index("common_floor"),
        )
        columns[categories.item[step], BY_INTERCEPT + categories.rank[step] - 1] = index(
            "intercept"
        )
        return columns

    @cached_property
    def own(self) -> Bools:
        """Which of `columns` belong to one item alone."""
        return ~np.isin(self.columns[0], self.layout.index("passage_sd", "common_floor"))

    @cached_property
    def chance_columns(self) -> Ints:
        """(categories,) the parameter of the chance of guessing each."""
        return self.layout.index("chance")[self.partial.astype(int)][self.design.categories.item]

    def start(self) -> Floats:
        """From each item's share of the credit and biserial correlation."""
        stats, categories, x = self.design.classical, self.design.categories, self.prior[0].copy()
        right = np.nan_to_num(stats.p_correct) * stats.answered
        floor = np.minimum(self.items(x).floor, right / (2 * stats.answered + 1))
        p = ((right + 0.5) / (stats.answered + 1) - floor) / (1 - floor)
        z = ndtri(p)
        biserial = np.nan_to_num(stats.item_rest) * np.sqrt(2 * np.pi * p * (1 - p) * np.exp(z**2))
        loading = np.clip(1.05 * biserial / (1 - floor), 0.15, 0.85)
        slope, intercept = D * np.stack([loading, z]) / np.sqrt(1 - loading**2)
        counts, item = np.log(self.design.answers + 0.5), categories.item
        odds = counts - counts[categories.first[item]]
        own = self.layout.split(x)
        own["slope"][:] = slope / categories.top
        own["intercept"][:] = np.where(self.partial[item], odds, intercept[item])[self._steps]
        return np.where(self.free, x, self.prior[0])

    def items(self, x: Floats) -> Items:
        own, design = self.layout.split(x), self.design
        cap, in_passage = design.chance, design.passage >= 0
        odds = (
            cap
            * np.exp(own["common_floor"])
            * _factor(own["floor"])[0]
            * (self.floors & ~self.partial)
        )
        share = expit(own["chance"])[self.partial.astype(int)] if self.floors else 1.0
        intercept = np.zeros(len(design.categories.item))
        intercept[self._steps] = own["intercept"]
        return Items(
            design.categories,
            own["slope"],
            intercept,
            floor=odds / (odds + 1 - cap),
            chance=LEAST_CHANCE + np.maximum(cap - LEAST_CHANCE, 0) * share,
            in_passage=in_passage,
            passage_sd=float(np.exp(own["passage_sd"][0]) * in_passage.any()),
        )

    def at(self, x: Floats, nodes: Floats) -> "ItemCurves":
        items = self.items(x)
        working, derivatives = items.curves(nodes)
        rate = _factor(self.layout.split(x)["floor"])[1]
        derivatives[:, :, BY_FLOOR] *= rate[items.categories.item, None]
        return ItemCurves(self, items, working, derivatives)

    def scale_moves(self, items: Items) -> Floats:
        """(2, parameters) how they change when every ability is shifted, and is stretched."""
        slope, categories = items.slope * self.design.scored, items.categories
        shift = (categories.rank * slope[categories.item])[self._steps]
        return np.array([self.layout.join(intercept=shift), self.layout.join(slope=slope)])

    @cached_property
    def _steps(self) -> Ints:
        """The categories that have an intercept."""
        return np.flatnonzero(self.design.categories.rank)


def _factor(deviation: Floats) -> tuple[Floats, Floats]:
    """Each item's own factor on its floor's odds, and the derivative of its log."""
    factor = _KNEE * np.logaddexp(0, (1 + deviation) / _KNEE)
    return factor, expit((1 + deviation) / _KNEE) / (factor + 1e-300)


@dataclass(frozen=True, eq=False)
class ItemCurves:
    """The items at one value of their parameters, on the nodes.

    Its methods take the expected counts of answers `worked` and `guessed`, which are shaped like
    `working` and `guessing`.
    """

    family: ItemFamily
    items: Items
    working: Floats
    """(passage effects, categories, nodes) the chance of each."""
    derivatives: Floats
    """(passage effects, categories, derivatives, nodes) of its log."""

    @property
    def guessing(self) -> Floats:
        return self.items.guessing

    @cached_property
    def by_chance(self) -> Floats:
        """(categories,) the derivative of the log of `guessing`."""
        categories, chance = self.items.categories, self.items.chance
        share = (chance - LEAST_CHANCE) / np.maximum(self.family.design.chance - LEAST_CHANCE, 1e-9)
        rate = (chance - LEAST_CHANCE) * (1 - share) / (chance * (1 - chance))
        return (categories.rank - (categories.top * chance)[categories.item]) * rate[
            categories.item
        ]

    def gradient(self, worked: Floats, guessed: Floats) -> Floats:
        """Of the log-likelihood."""
        family, size = self.family, self.family.layout.size
        by = self.items.categories.by_item(np.einsum("ucwq,ucq->cw", self.derivatives, worked))
        by_own = sums(family.columns.ravel(), by.ravel(), size + 1)[:size]
        return by_own + sums(family.chance_columns, guessed * self.by_chance, size)

    def information(self, worked: Floats) -> Floats:
        """(items, columns, columns) what the answers would hold if abilities were known."""
        categories = self.items.categories
        return self.squares(categories.by_item(worked, axis=1)[:, categories.item] * self.working)

    def squares(self, worked: Floats) -> Floats:
        """Like `information`: the sum of the products of each answer's derivatives."""
        by = self.derivatives
        blocks = ((by * worked[:, :, None]) @ by.transpose(0, 1, 3, 2)).sum(axis=0)
        return self.items.categories.by_item(blocks)

    def own_covariance(self, information: Floats) -> Floats:
        """Like `information`: its inverse with the prior's, and 0 for the common parameters."""
        own = self.family.own
        precision = np.append(self.family.prior[1] ** -2, 1)[self.family.columns]
        mask = np.outer(own, own)
        return np.linalg.inv(information * mask + precision[:, :, None] * np.eye(len(own))) * mask

    def solver(self, worked: Floats, guessed: Floats) -> Solver:
        """Inverts the information with the prior's. Items meet only in the common parameters."""
        family, size, shared = self.family, self.family.layout.size, ~self.family.own
        columns, common, precision = (
            family.columns,
            family.columns[0, shared],
            family.prior[1] ** -2,
        )
        blocks = self.information(worked)
        inverse = self.own_covariance(blocks)
        response = inverse @ blocks[:, :, shared]
        left = (blocks[:, shared][:, :, shared] - blocks[:, shared] @ response).sum(axis=0)
        covariance = np.linalg.inv(left + np.diag(precision[common]))
        chance = sums(family.chance_columns, np.abs(guessed) * self.by_chance**2, size) + precision

        def solve(v: Floats) -> Floats:
            own, solved = np.append(v, 0)[columns], np.append(v / chance, 0)
            moved = covariance @ (v[common] - np.einsum("iw,iwc->c", own, response))
            solved[columns] = np.einsum("ivw,iw->iv", inverse, own) - response @ moved
            solved[common] = moved
            return solved[:size]

        return solve

    def n_parameters(self, worked: Floats, guesses: bool) -> float:
        """An item's own floor counts as far as its answers, and not its prior, decide it."""
        free = self.family.layout.split(self.family.free)
        left = self.own_covariance(self.information(worked))[:, BY_FLOOR, BY_FLOOR] / FLOOR_SD**2
        return self.family.free.sum() - left @ free["floor"] - free["chance"].sum() * (not guesses)

    def test_information(self) -> Floats:
        """(items, nodes) what each item tells about ability."""
        categories, middle = self.items.categories, len(self.working) // 2
        ranks = np.arange(1, self.derivatives.shape[2] - BY_INTERCEPT + 1)
        by_ability = ranks @ self.derivatives[middle, :, BY_INTERCEPT:]
        return self.items.slope[:, None] ** 2 * categories.by_item(
            self.working[middle] * by_ability**2
        )
