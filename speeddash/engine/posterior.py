"""What each examinee's answers say under a fitted model."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from speeddash.arrays import Bools, Floats, Ints
from speeddash.engine.kernels.blocks import Block, tasks
from speeddash.engine.kernels.examinee import abilities, switch_points
from speeddash.engine.kernels.patterns import Patterns
from speeddash.engine.kernels.sweep import Tables, sweep
from speeddash.engine.model import State
from speeddash.engine.parallel import in_threads


def summaries(state: State) -> tuple[Floats, Floats]:
    """(cells, longest form + 1, nodes) each cell's mean posterior, and (4, examinees): the mean
    and SD of ability, the chance of having switched, and the median switch point."""
    design, nodes, tables = state.model.design, state.model.grid.nodes, state.likelihood.tables
    own = np.full((4, len(design.cell)), np.nan)

    def run(blocks: list[Block]) -> Floats:
        joint = np.zeros((len(design.cell_group), design.longest + 1, len(nodes)))
        for block in blocks:
            who, cell, length = block.examinees, block.cell, design.cell_length[block.cell]
            by_node, stayed = abilities(block.patterns, tables[cell])
            mean, median = by_node @ nodes, np.full(len(who), length)
            stayed *= design.reached[who] == length
            # Only the others need the slow kernel: the median of those who stayed is known.
            if (left := stayed < 0.5).any():
                given = design.reached[who[left]], design.cell[who[left]], joint
                by_point = switch_points(_among(block.patterns, left), tables[cell], *given)
                median[left] = (by_point.cumsum(axis=1) <= 0.5).sum(axis=1)
            _add_joint(_among(block.patterns, ~left), tables[cell], joint[cell, : length + 1])
            spread = np.sqrt(np.maximum(by_node @ nodes**2 - mean**2, 0))
            own[:, who] = mean, spread, np.clip(1 - stayed, 0, 1), median
        return joint

    joint = np.sum(in_threads(run, tasks(design)), axis=0)
    return joint / design.cell_weight[:, None, None], own


def each_ability(state: State, summary: Callable[[int, Floats], Floats], width: int) -> Floats:
    """(examinees, width) a summary of each posterior of ability; NaN for those set aside.

    `summary` gets a cell and some of its examinees' posteriors, so they are never all in memory.
    """
    design, tables = state.model.design, state.likelihood.tables
    results = np.full((len(design.cell), width), np.nan, dtype=np.float32)

    def run(blocks: list[Block]) -> None:
        for block in blocks:
            by_node, _ = abilities(block.patterns, tables[block.cell])
            results[block.examinees] = summary(block.cell, by_node)

    in_threads(run, tasks(design))
    return results


def ability_posteriors(state: State) -> Floats:
    """(examinees, nodes); NaN for those set aside."""
    return each_ability(state, lambda _, posterior: posterior, len(state.model.grid.nodes))


def ability_likelihoods(state: State) -> Floats:
    """The same under a flat prior, with every answer given taken as worked on."""
    people = state.population
    flat = replace(people, switch=people.switch[:, :0], finish=people.finish**0, stop=None)
    return ability_posteriors(replace(state, population=flat))


def joint_posteriors(state: State, rows: Ints) -> Floats:
    """(rows, switch points from 0, nodes). Zeros for examinees who were set aside."""
    design = replace(state.model.design.take(rows), weight=np.ones(len(rows)))
    joint = np.zeros((len(rows), design.longest + 1, len(state.model.grid.nodes)))
    tables = state.likelihood.tables

    def run(blocks: list[Block]) -> None:
        for block in blocks:
            who = block.examinees
            switch_points(block.patterns, tables[block.cell], design.reached[who], who, joint)

    in_threads(run, tasks(design))
    return joint


def switch_likelihoods(state: State) -> Floats:
    """(examinees, switch points from 0) in proportion to the likelihood of guessing from there on,
    under a model in which nobody switches. The form's length stands for never."""
    design = state.model.design
    likelihoods = np.zeros((len(design.cell), design.longest + 1))

    def run(blocks: list[Block]) -> None:
        unused = np.zeros((len(design.cell_group), design.longest + 1, len(state.model.grid.nodes)))
        for block in blocks:
            who, length = block.examinees, design.cell_length[block.cell]
            tables, cell = state.likelihood.tables[block.cell], design.cell[who]
            anywhere = tables._replace(switch=np.tile(tables.finish, (length, 2, 1)))
            given = np.full(len(who), length, design.reached.dtype), cell, unused
            likelihoods[who, : length + 1] = switch_points(block.patterns, anywhere, *given)

    in_threads(run, tasks(design))
    return likelihoods


def _among(patterns: Patterns, chosen: Bools) -> Patterns:
    return patterns._replace(member=patterns.member[chosen], weight=patterns.weight[chosen])


def _add_joint(patterns: Patterns, tables: Tables, joint: Floats) -> None:
    switched = np.zeros_like(tables.switch)
    sweep(patterns, tables, np.zeros_like(tables.answer), switched, joint[-1])
    joint[:-1][: len(switched)] += switched[: len(joint) - 1].sum(axis=1)
