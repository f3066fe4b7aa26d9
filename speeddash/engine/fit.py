"""Fit a model, and read the estimates from it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from speeddash.arrays import Floats
from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Design
from speeddash.engine.grid import grid
from speeddash.engine.model import Model, Spec, State
from speeddash.engine.optimise import Minimum, Point, minimise
from speeddash.engine.posterior import summaries
from speeddash.engine.switching.hazard import Hazard

_PILOT, _PILOT_A_CELL, _GROWTH = 1800, 200, 4
"""A large study starts from rough fits to this many examinees, and to ever more."""
_TOLERANCE_EACH, _TOLERANCES = 5e-7, (1e-3, 1e-2)
"""In log-likelihood: for each examinee, and the least and most in all."""


def calibrate(
    design: Design,
    spec: Spec,
    start: Calibration | None = None,
    watch: Callable[[float], None] = lambda done: None,
) -> Calibration:
    """Maximise the posterior, from the items and abilities of `start` if it is given."""
    model = _model(design, spec, len(start.nodes) if start else len(grid().nodes))
    x = model.start(start.parameters if start else None)
    model, evaluations = _refined(model, x), 0
    pilot = _PILOT + _PILOT_A_CELL * len(design.cell_group)
    while spec.floors and len(design.examinees) > _GROWTH * pilot:
        few = model.design.sample(pilot, np.random.default_rng(0))
        x = minimise(replace(model, design=few).objective, x, 0.3).point.x
        pilot *= _GROWTH
    while True:
        state, found = climb(model, x, watch)
        x, evaluations = state.x, evaluations + found.evaluations
        finer = _refined(model, x)
        if len(finer.grid.nodes) <= 1.25 * len(model.grid.nodes):
            return _estimates(state, found.converged, evaluations).rescaled(*common_scale(model, x))
        model = finer


def restore(design: Design, fit: Calibration) -> State:
    """The model as it was fitted."""
    return _model(design, fit.spec, len(fit.nodes)).at(fit.parameters)


def common_scale(model: Model, x: Floats) -> tuple[float, float]:
    """Mean and SD of all the groups together, on the reference group's scale."""
    (mean, log_sd), weight = model.ability(x), model.design.group_weight
    centre = float(np.average(mean, weights=weight))
    return centre, np.sqrt(np.average(np.exp(2 * log_sd) + (mean - centre) ** 2, weights=weight))


def climb(model: Model, x: Floats, watch: Callable[[float], None]) -> tuple[State, Minimum]:
    """The best state near `x`. The last one tried is nearly always it, and has its counts."""
    last: State
    tolerance = float(np.clip(_TOLERANCE_EACH * len(model.design.examinees), *_TOLERANCES))

    def objective(x: Floats) -> Point:
        nonlocal last
        last = model.at(x)
        return last.objective()

    found = minimise(objective, x, tolerance, watch=lambda step: watch(step / (step + 30)))
    return last if last.x is found.point.x else model.at(found.point.x), found


def _model(design: Design, spec: Spec, nodes: int) -> Model:
    if isinstance(spec.switching, Hazard) and design.skipped_ending.any():
        design = design.with_open_ending_omitted()
    return Model(design, spec, grid(nodes), reference=int(design.group_weight.argmax()))


def _refined(model: Model, x: Floats) -> Model:
    """With a grid as fine as the most precise form needs, of a few hundred."""
    design = model.design
    information = model.curves(x).test_information() * design.scored[:, None]
    orders = design.orders[:: len(design.orders) // 200 + 1]
    best = np.pad(information, ((0, 1), (0, 0)))[orders].sum(axis=1).max(axis=0)
    return replace(model, grid=grid(model.grid.size_for(best)))


def _estimates(state: State, converged: bool, evaluations: int) -> Calibration:
    """On the reference group's scale."""
    model, design, people = state.model, state.model.design, state.population
    (mean, log_sd), ways = model.ability(state.x), people.switch.sum(axis=2)
    joint, (theta, theta_se, p_switched, switch_point) = summaries(state)
    prior = np.zeros_like(joint)
    prior[:, : ways.shape[1]] = ways
    prior[np.arange(len(prior)), design.cell_length] = people.finish

    loglik, worked, _, counts = state.likelihood.expected
    own = model.switching.n_parameters(people.information(counts))
    shared = state.curves.n_parameters(worked, guesses=ways.size > 0) + 2 * model.others.sum()
    return Calibration(
        model.spec,
        state.curves.items,
        design.scored,
        mean=mean,
        sd=np.exp(log_sd),
        nodes=model.grid.nodes,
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
