"""python peer.py TOOL FILE: prints the seconds that a warm fit takes, and its log-likelihood.

It imports only the tool asked for, so that each can run in an environment of its own.
"""

import sys
import time

import numpy as np


def mirt(study):
    import mirt

    scores = study["scores"].astype(int)
    return mirt.fit_mirt(scores, "2PL", compute_standard_errors=False).log_likelihood


def girth(study):
    import girth

    girth.twopl_mml(study["scores"].astype(int).T)
    return np.nan


def ours(model, verdict=False):
    def fit(study):
        import pandas as pd

        import speeddash
        from speeddash.review.verdict import verdicts

        table = pd.DataFrame(study["scores"]).add_prefix("Q")
        if model == "timed":
            table = table.join(pd.DataFrame(study["seconds"], columns=table.columns + "_seconds"))
        given = {"options": 4, "minutes": float(study["minutes"]), "intervals": verdict}
        review = speeddash.analyze(speeddash.read(table), model, **given)
        assert review.converged
        assert len(verdicts(review) if verdict else review.curve)
        return review.summary["loglik"]

    return fit


TOOLS = {"mirt": mirt, "girth": girth}
TOOLS |= {model: ours(model) for model in ("irt", "hybrid", "time-limit")}
TOOLS |= {f"{model}+verdict": ours(model, verdict=True) for model in ("hybrid", "timed")}

if __name__ == "__main__":
    tool, study = TOOLS[sys.argv[1]], dict(np.load(sys.argv[2]))
    tool({name: values[:1000] if values.ndim else values for name, values in study.items()})
    times = []
    while sum(times) < 2 and len(times) < 5:
        begin = time.perf_counter()
        loglik = tool(study)
        times.append(time.perf_counter() - begin)
    print(np.median(times), loglik)
