"""What the gradual model says of each examinee, and of all of them together."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.engine.calibration import Calibration
from speeddash.engine.fit import common_scale
from speeddash.engine.kernels.vector import LANES
from speeddash.engine.optimise import Minimum
from speeddash.engine.parallel import in_threads
from speeddash.methods.gradual.draws import Consequences
from speeddash.methods.gradual.habits import CLASSES
from speeddash.methods.gradual.kernel import add_posteriors
from speeddash.methods.gradual.model import Task
from speeddash.methods.losses import Losses


@dataclass(frozen=True, eq=False)
class Posteriors:
    """Of the examinees of one task."""

    task: Task
    joint: Floats
    """(examinees, CLASSES, LANES)."""
    cell: Ints
    reached: Ints

    @property
    def node(self) -> Ints:
        """(examinees, LANES) the nodes of `joint`."""
        return self.task.window[:, None] + np.arange(LANES)

    def on_nodes(self, values: Floats, nodes: int) -> Floats:
        """From (examinees, rows, LANES) to (examinees, rows, nodes)."""
        spread = np.zeros((*values.shape[:2], nodes))
        np.put_along_axis(spread, self.node[:, None], values, axis=2)
        return spread


@dataclass(frozen=True, eq=False)
class Persons:
    """A switch point stands here for the number of items not lost, wherever they lay."""

    lost: Consequences

    def calibration(self, found: Minimum) -> Calibration:
        decline = self.lost.decline
        model, (expected, _) = decline.state.model, decline.expected
        (mean, log_sd), nodes = model.ability(decline.state.x), model.grid.nodes

        def summaries(own: Posteriors) -> Floats:
            ability, by_point = own.joint.sum(axis=1), self._by_point(own, own.joint.sum(axis=2))
            theta, square = ((ability * nodes[own.node] ** power).sum(axis=1) for power in (1, 2))
            finished = by_point[:, own.task.rows.shape[1]]
            median = (by_point.cumsum(axis=1) < 0.5).sum(axis=1)
            return np.c_[
                theta, np.sqrt((square - theta**2).clip(0)), 1 - finished.clip(0, 1), median
            ]

        theta, theta_se, p_switched, switch_point = self._each(summaries, (4,), np.nan).T
        items = decline.state.curves.n_parameters(expected.worked, guesses=True)
        return Calibration(
            model.spec,
            decline.state.curves.items,
            model.design.scored,
            mean,
            np.exp(log_sd),
            nodes,
            np.einsum("ckq,ckp->cpq", decline.prior, self.lost.kept),
            self._joint(),
            theta,
            theta_se,
            p_switched,
            switch_point,
            expected.loglik,
            round(items + 2 * model.others.sum() + decline.gradual.population.layout.size - 1),
            found.converged,
            found.evaluations,
            decline.state.x,
        ).rescaled(*common_scale(model, decline.state.x))

    def posterior(self, rows: Ints) -> Floats:
        """(rows, switch points from 0, nodes); zeros for those set aside."""
        decline = self.lost.decline
        design, nodes = decline.state.model.design, len(decline.shares.nodes)
        joint = np.zeros((len(rows), design.longest + 1, nodes))
        for cell in np.unique(design.cell[rows][design.cell[rows] >= 0]):
            inside = design.cell[rows] == cell
            own = self._of(decline.gradual.answers.task(rows[inside]))
            joint[inside] = own.on_nodes(self._by_point(own, own.joint), nodes)
        return joint

    def losses(self) -> Losses:
        """An item lost earns what a guess does, and one that was not reached earns nothing."""
        by_class, by_blank = self.lost.by_position
        before = np.pad(by_class.cumsum(axis=2), ((0, 0), (0, 0), (1, 0), (0, 0)))
        after = np.pad(by_blank[:, ::-1].cumsum(axis=1)[:, ::-1], ((0, 0), (0, 1), (0, 0)))

        def moments(own: Posteriors) -> Floats:
            cell, reached, node = own.cell[:, None], own.reached[:, None], own.node
            points = before[cell, :, reached, node] + after[cell, reached, node][..., None]
            mean, square = (np.einsum("ncq,nqc->n", own.joint, points**power) for power in (1, 2))
            length, by_class = own.task.rows.shape[1], own.joint.sum(axis=2)
            items = self._by_point(own, by_class) @ (length - np.arange(before.shape[2]))
            chance = 1 - by_class[:, 0] * (own.reached == length)
            # Points come one at a time, and so vary about as much as a count does.
            return np.c_[chance.clip(0), items, mean, square - mean**2 + mean.clip(0)]

        return Losses(*self._each(moments, (4,), 0).T)

    def likelihoods(self) -> Floats:
        """(examinees, in time or out of time, nodes): each part of the posterior over its prior."""
        decline = self.lost.decline
        length, nodes = decline.state.model.design.cell_length, len(decline.shares.nodes)
        whole = self.lost.kept[np.arange(len(length)), :, length]
        parts = np.stack([whole, 1 - whole], axis=1)
        prior = parts @ decline.prior + 1e-20

        def likelihood(own: Posteriors) -> Floats:
            stopped = (own.reached < own.task.rows.shape[1])[:, None, None]
            as_if_working = own.on_nodes(own.joint.sum(axis=1, keepdims=True), nodes)
            as_if_working = as_if_working / prior.sum(axis=1, keepdims=True)[own.cell] * [[0], [1]]
            split = own.on_nodes(parts[own.cell] @ own.joint, nodes) / prior[own.cell]
            return np.where(stopped, as_if_working, split)

        return self._each(likelihood, (2, nodes), np.nan).astype(np.float32)

    def _joint(self) -> Floats:
        """(cells, switch points from 0, nodes). Nobody keeps more items than they reached."""
        decline, kept = self.lost.decline, self.lost.kept
        design, (cells, _, points) = decline.state.model.design, kept.shape
        sums = np.zeros((cells * points, CLASSES, len(decline.shares.nodes)))
        for own in map(self._of, decline.gradual.answers.tasks):
            weight = design.weight[own.task.examinees] / design.cell_weight[own.cell]
            add_posteriors(
                own.joint, own.task.window, weight, own.cell * points + own.reached, sums
            )
        stopped = sums.reshape(cells, points, CLASSES, -1)
        later = stopped[:, ::-1].cumsum(axis=1)[:, ::-1] - stopped
        at_least = kept[..., ::-1].cumsum(axis=2)[..., ::-1]
        return np.einsum("cpkq,ckp->cpq", later, kept) + np.einsum(
            "cpkq,ckp->cpq", stopped, at_least
        )

    def _by_point(self, own: Posteriors, by_class: Floats) -> Floats:
        """From (examinees, CLASSES, ...) to (examinees, switch points from 0, ...)."""
        by_point = np.einsum("nk...,kp->np...", by_class, self.lost.kept[own.cell[0]])
        point = np.arange(by_point.shape[1])
        beyond = np.expand_dims(point > own.reached[:, None], tuple(range(2, by_point.ndim)))
        by_point[np.arange(len(by_point)), own.reached] += (by_point * beyond).sum(axis=1)
        return by_point * ~beyond

    def _of(self, task: Task) -> Posteriors:
        design, who = self.lost.decline.state.model.design, task.examinees
        return Posteriors(
            task, self.lost.decline.sweep(task)[1], design.cell[who], design.reached[who]
        )

    def _each(
        self, summary: Callable[[Posteriors], Floats], shape: tuple[int, ...], absent: float
    ) -> Floats:
        """(examinees, *shape), with `absent` for those set aside."""
        answers = self.lost.decline.gradual.answers
        table = np.full((len(answers.model.design.cell), *shape), absent, float)

        def run(task: Task) -> None:
            table[task.examinees] = summary(self._of(task))

        in_threads(run, answers.tasks)
        return table
