"""Fit a model, and read the estimates from it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numba import njit

from speeddash.arrays import Floats, Ints
from speeddash.engine.calibration import Calibration, D
from speeddash.engine.design import Block, Design
from speeddash.engine.grid import grid
from speeddash.engine.hazard import ROUGH, Hazard
from speeddash.engine.kernel import posteriors
from speeddash.engine.model import Model, Spec, State
from speeddash.engine.optimise import Minimum, Point, minimise
from speeddash.engine.parallel import in_threads

_PILOT, _PILOT_A_CELL = 1800, 200
"""A large study starts from a rough fit to this many examinees, which halves its passes."""


def calibrate(
    design: Design,
    spec: Spec,
    start: Calibration | None = None,
    watch: Callable[[float], None] = lambda done: None,
) -> Calibration:
    """Maximise the posterior, from the shared parameters of `start` if it is given."""
    model = _model(design, spec, len(start.nodes) if start else len(grid().nodes))
    x = model.start(start.parameters if start else None)
    model, evaluations = _refined(model, x), 0
    pilot = _PILOT + _PILOT_A_CELL * len(design.cell_group)
    if isinstance(model.switching, Hazard) and len(design.examinees) > 4 * pilot:
        x = minimise(replace(model, design=design.sample(pilot)).objective, x, 0.3).point.x
    while True:
        state, found = _climb(model, x, watch)
        x, evaluations = state.x, evaluations + found.evaluations
        finer = _refined(model, x)
        if len(finer.grid.nodes) <= 1.25 * len(model.grid.nodes):
            return _estimates(state, found.converged, evaluations)
        model = finer


def restore(design: Design, spec: Spec, fit: Calibration) -> State:
    """The model as it was fitted."""
    return _model(design, spec, len(fit.nodes)).at(fit.parameters)


def roughened(state: State, watch: Callable[[float], None]) -> State:
    """The fit that intervals are found around: for `hybrid`, with far less smoothing."""
    if not isinstance(state.model.switching, Hazard):
        return state
    model = replace(state.model, spec=replace(state.model.spec, deviation_sd=ROUGH))
    return model.at(minimise(model.objective, state.x, 1e-5, watch=lambda step: watch(0)).point.x)


def common_scale(model: Model, x: Floats) -> tuple[float, float]:
    """Mean and SD of all the groups together, on the reference group's scale."""
    (mean, log_sd), size = model.ability(x), model.design.group_size
    centre = np.average(mean, weights=size)
    return centre, np.sqrt(np.average(np.exp(2 * log_sd) + (mean - centre) ** 2, weights=size))


def item_parameters(model: Model, x: Floats) -> Floats:
    """(a and b, items) on the common scale."""
    (centre, spread), n = common_scale(model, x), len(model.design.scored)
    slope, intercept = x[:n], x[n : 2 * n]
    both = np.stack([slope * spread / D, (-intercept / slope - centre) / spread])
    return np.where(model.design.scored, both, np.nan)


def group_means(model: Model, x: Floats) -> Floats:
    centre, spread = common_scale(model, x)
    return (model.ability(x)[0] - centre) / spread


def examinee_posteriors(state: State, examinees: Ints, joint: bool) -> tuple[Floats, ...]:
    """Of the switch point, of ability and, if asked, of both. Zeros for examinees left out."""
    design = state.model.design.take(examinees)
    points, nodes = design.longest + 1, len(state.model.grid.nodes)
    by_point, by_node = np.zeros((len(examinees), points)), np.zeros((len(examinees), nodes))
    both = np.zeros((len(examinees) if joint else 1, points, nodes))
    for block in design.blocks:
        who, tables = block.examinees, state.tables[block.cell]
        own, by_node[who] = posteriors(
            block.patterns, tables, design.reached[who], who * joint, both
        )
        by_point[who, : own.shape[1]] = own
    return by_point, by_node, both


def _climb(model: Model, x: Floats, watch: Callable[[float], None]) -> tuple[State, Minimum]:
    """The last state tried is nearly always the best, and has its counts already."""
    last = model.at(x)

    def objective(x: Floats) -> Point:
        nonlocal last
        last = model.at(x)
        return last.objective()

    found = minimise(objective, x, watch=lambda step: watch(step / (step + 30)))
    return last if last.x is found.point.x else model.at(found.point.x), found


def _model(design: Design, spec: Spec, nodes: int) -> Model:
    return Model(design, spec, grid(nodes), reference=int(design.group_size.argmax()))


def _refined(model: Model, x: Floats) -> Model:
    """With a grid as fine as the most precise form needs."""
    design = model.design
    information = model.curves(x).test_information() * design.scored[:, None]
    best = np.max([information[order].sum(axis=0) for order in design.forms], axis=0)
    return replace(model, grid=grid(model.grid.size_for(best)))


def _estimates(state: State, converged: bool, evaluations: int) -> Calibration:
    model, design, people = state.model, state.model.design, state.population
    centre, spread = common_scale(model, state.x)
    nodes = (model.grid.nodes - centre) / spread
    log_sd, (a, b) = model.ability(state.x)[1], item_parameters(model, state.x)

    prior = np.zeros((len(design.cell_group), design.longest + 1, len(nodes)))
    ways = people.switch.sum(axis=2)
    prior[:, : ways.shape[1]] = ways
    prior[np.arange(len(prior)), design.cell_length] = people.finish
    joint, (theta, theta_se, p_switched, switch_point) = _examinees(state, nodes)

    loglik, _, _, counts = state.likelihood.expected
    own = model.switching.n_parameters(people.information(counts))
    unused_chance = model.items.free[-2] and not ways.size
    shared = model.items.free.sum() - unused_chance + 2 * model.others.sum()
    return Calibration(
        model=model.spec.name,
        a=a,
        b=b,
        floor=np.where(design.scored, state.curves.floor, np.nan),
        chance=np.where(design.scored, state.curves.chance, np.nan),
        passage_sd=float(np.exp(state.x[model.items.size - 1]) / spread * model.items.has_passages),
        mean=group_means(model, state.x),
        sd=np.exp(log_sd) / spread,
        nodes=nodes,
        prior=prior,
        joint=joint,
        theta=theta,
        theta_se=theta_se,
        p_switched=p_switched,
        switch_point=switch_point,
        loglik=loglik,
        n_parameters=round(shared + own),
        converged=converged,
        evaluations=evaluations,
        parameters=state.x,
    )


def _examinees(state: State, nodes: Floats) -> tuple[Floats, Floats]:
    """Each cell's mean posterior, and four summaries of each examinee's."""
    design, tables = state.model.design, state.tables
    summaries = np.full((4, len(design.cell)), np.nan)

    def run(blocks: list[Block]) -> Floats:
        joint = np.zeros((len(design.cell_group), design.longest + 1, len(nodes)))
        for block in blocks:
            who = block.examinees
            by_point, by_node = posteriors(
                block.patterns, tables[block.cell], design.reached[who], design.cell[who], joint
            )
            theta = by_node @ nodes
            summaries[:, who] = (
                theta,
                np.sqrt(np.maximum(by_node @ nodes**2 - theta**2, 0)),
                np.clip(1 - by_point[:, -1], 0, 1),
                _medians(by_point),
            )
        return joint

    joint = np.sum(in_threads(run, design.tasks), axis=0)
    return joint / design.cell_size[:, None, None], summaries


@njit(nogil=True, cache=True)
def _medians(by_point: Floats) -> Ints:
    medians = np.empty(len(by_point), np.int64)
    for j in range(len(by_point)):
        k, later = by_point.shape[1] - 1, by_point[j, -1]
        while later < 0.5 and k > 0:
            k -= 1
            later += by_point[j, k]
        medians[j] = k
    return medians
