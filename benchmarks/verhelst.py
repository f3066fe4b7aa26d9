"""The bias study of Verhelst, Verstralen and Jansen (1992), and checks of the time-limit model.

    python -m benchmarks.verhelst [--out verhelst.html] [--replications 3000] [--studies 200]

Figures 1 and 2 show fluidity less its mean estimate, by fluidity and items finished, with speed
taken as n, n + 1/2 and n + 1 items over the time allowed.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from plotly.subplots import make_subplots
from scipy.special import ndtri

import speeddash
from speeddash.figures.theme import config
from speeddash.methods.time_limit.design import Design
from speeddash.methods.time_limit.persons import fluidity, precision
from speeddash.simulation.time_limit import simulate

MINUTES = 30
CYCLED = np.tile([-2.0, -1, 0, 1, 2], 10)
ORDERS = {"Figure 1: difficulties in cycles": CYCLED, "Figure 2: easy to hard": np.sort(CYCLED)}
FLUIDITIES, FINISHED = np.linspace(-2, 2, 21), np.arange(5, 51, 5)
ADDED = {"n": 0, "n + 1/2": 0.5, "n + 1": 1}


def bias(difficulty, replications, rng):
    """For each of `ADDED`, (finished, fluidities) the paper's equation 16."""
    true = np.repeat(FLUIDITIES, replications)
    theta = []
    for n in FINISHED:
        finished = np.full(len(true), n)
        right = simulate(true, finished, difficulty, MINUTES, rng) == 1
        design = Design(right, np.arange(len(difficulty))[None], 0 * finished, finished)
        theta.append(precision(design, difficulty)[0].reshape(-1, replications).mean(axis=1))
    return {
        name: FLUIDITIES - fluidity(np.array(theta), (FINISHED[:, None] + added) / MINUTES)
        for name, added in ADDED.items()
    }


def figure(title, surfaces):
    """As in the paper, the second row leaves out the smallest n to enlarge the rest."""
    start = 15 if title.startswith("Figure 1") else 25
    titles = [*surfaces, *(f"{name}, for n from {start}" for name in surfaces)]
    specs = [[{"type": kind}] * len(surfaces) for kind in ("scene", "xy")]
    chart = make_subplots(2, 3, specs=specs, subplot_titles=titles, vertical_spacing=0.08)
    for row, (add, first) in enumerate([(chart.add_surface, 5), (chart.add_heatmap, start)], 1):
        kept = first <= FINISHED
        top = max(abs(surface[kept]).max() for surface in surfaces.values())
        bar = {"len": 0.4, "y": 1.3 - 0.54 * row, "title": "Bias"}
        shade = {"colorscale": "RdBu_r", "cmin": -top, "cmax": top, "colorbar": bar}
        chart.update_layout({f"coloraxis{row}": shade})
        for column, surface in enumerate(surfaces.values(), 1):
            place = {"row": row, "col": column, "coloraxis": f"coloraxis{row}"}
            add(x=FLUIDITIES, y=FINISHED[kept], z=surface[kept], **place)
    axes = {"xaxis_title": "Fluidity", "yaxis_title": "Items finished", "zaxis_title": ""}
    heights = [np.min(list(surfaces.values())), np.max(list(surfaces.values()))]
    eye = {"x": -1.6, "y": 1.9, "z": 0.9}
    chart.update_scenes(**axes, zaxis_range=heights, aspectmode="cube", camera_eye=eye)
    chart.update_xaxes(title="Fluidity").update_yaxes(title="Items finished", col=1)
    return chart.update_layout(title=title, height=860)


def study(rng, examinees, items=60):
    """25 or 40 minutes at random, through `analyze`: errors against the truth, and false alarms."""
    minutes = rng.choice([25, 40], examinees)
    true, difficulty = rng.normal(0.3, 0.8, examinees), rng.normal(0, 0.7, items)
    difficulty -= difficulty.mean()
    finished = rng.poisson(minutes * np.exp(rng.normal(0, 0.2, examinees)))
    frame = pd.DataFrame(simulate(true, finished, difficulty, minutes, rng)).add_prefix("Q")
    frame.insert(0, "limit", [f"{limit} min" for limit in minutes])
    review = speeddash.analyze(speeddash.read(frame), "time-limit", by="limit")
    persons, fitted, z = review.persons, review.items, ndtri(0.975)
    error = persons["fluidity"] - true
    return {
        "difficulty RMSE": np.sqrt(np.mean((fitted["difficulty"] - difficulty) ** 2)),
        "difficulty coverage": np.mean(
            abs(fitted["difficulty"] - difficulty) < z * fitted["difficulty_se"]
        ),
        "fluidity coverage": np.mean(abs(error) < z * persons["fluidity_se"]),
        "mean fluidity error, 25 less 40 minutes": error[minutes == 25].mean()
        - error[minutes == 40].mean(),
        "finishers": persons["lower_bound"].mean(),
        "any item flagged": fitted["misfit"].any(),
        **{f"Andersen by {test.split}, p < .05": test.p_value < 0.05 for test in review.andersen},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=Path("verhelst.html"))
    parser.add_argument("--replications", type=int, default=3000)
    parser.add_argument("--studies", type=int, default=200)
    parser.add_argument("--examinees", type=int, default=2000, help="in each study")
    args = parser.parse_args()
    rng, pages = np.random.default_rng(0), []
    for title, difficulty in ORDERS.items():
        surfaces = bias(difficulty, args.replications, rng)
        table = {
            (f"n from {start}", statistic): [how(z[start <= FINISHED]) for z in surfaces.values()]
            for start in (5, 15, 25)
            for statistic, how in (("mean", np.mean), ("largest", lambda z: abs(z).max()))
        }
        print(title, pd.DataFrame(table, index=list(surfaces)).round(3).to_string(), "", sep="\n")
        chart = figure(title, surfaces)
        pages.append(chart.to_html(config(), include_plotlyjs=not pages, full_html=False))
    args.out.write_text('<!doctype html><meta charset="utf-8">' + "".join(pages), encoding="utf-8")
    print(f"The figures are in {args.out}.\n")
    results = pd.DataFrame(study(rng, args.examinees) for _ in range(args.studies)).astype(float)
    print(results.agg(["mean", "std"]).T.round(3).to_string())


if __name__ == "__main__":
    main()
