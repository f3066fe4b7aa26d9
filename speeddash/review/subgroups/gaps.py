"""The share out of time in each stratum, and how far it is above the others'."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtr

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import DRAWS, interval
from speeddash.engine.parallel import serial_blas
from speeddash.errors import InputError
from speeddash.inference.equal_ability import EqualAbility, Stratum
from speeddash.memo import remembered
from speeddash.methods.likelihoods import from_scores
from speeddash.review.members import clusters
from speeddash.review.review import Review
from speeddash.review.subgroups.strata import Strata

ALL_CONDITIONS = "All conditions"
FIGURES = [name + end for name in ("share", "gap", "equal_gap") for end in ("", "_low", "_high")]
MOST_SKIPPED = 5
"""A skipped last item looks unreached. It is taken to be like this many most skipped items."""
MOST_MODELLED = 20_000
"""So many of a stratum, taken evenly, give its share to within a point."""
_TINY = 1e-5


@remembered
def gaps(review: Review, strata: Strata, beyond_blanks: bool) -> pd.DataFrame:
    """A row for each stratum, after one for each subgroup over all conditions if there are several.

    Beside `FIGURES`, `p` is the one-sided p-value of the gap at equal ability, and `skips` is the
    gap in skipping.
    """
    if strata.shown.empty:
        return strata.table.reindex(columns=[*strata.table, *FIGURES, "p", "skips"])
    with serial_blas():
        share, matched = _shares(review, strata, beyond_blanks)
    skips = _skip_rates(review, strata)
    parts = share, share @ strata.others, matched, skips - skips @ strata.others
    compared = _compare(*parts).mask(pd.Series(strata.information == 0), axis=0)
    compared[FIGURES[:3]] = _summary(share)
    table = strata.table.join(compared.set_index(strata.shown.index))
    if table["group"].nunique() == 1:
        return table
    level, names = pd.factorize(strata.shown["subgroup"])
    own = level[:, None] == np.arange(len(names))
    mix, weight = own * strata.information[:, None], own * strata.weight[:, None]
    pooled = _compare(*(part @ mix / np.maximum(mix.sum(axis=0), _TINY) for part in parts))
    pooled = pooled.mask(pd.Series(~mix.any(axis=0)), axis=0)
    pooled[FIGURES[:3]] = _summary(share @ weight / weight.sum(axis=0))
    first = {"group": ALL_CONDITIONS, "subgroup": names, "n": strata.shown["n"].to_numpy() @ own}
    return pd.concat([pd.DataFrame(first).join(pooled), table], ignore_index=True)


@remembered
def _likelihoods(review: Review, beyond_blanks: bool) -> tuple[Floats, Floats]:
    own = review.fit.likelihoods
    return own(beyond_blanks) if own else from_scores(review.data)


def _stratum(review: Review, evidence: Floats, rows: Ints) -> Stratum:
    """Those who gave up count as in time."""
    rows = rows[:: len(rows) // MOST_MODELLED + 1]
    own, gone = evidence[rows].astype(float), review.claim.gave_up[rows]
    own[gone] = own[gone].sum(axis=1, keepdims=True) * [[1], [0]]
    return Stratum(own, review.data.weight[rows], clusters(review.data)[rows])


def _shares(review: Review, strata: Strata, beyond_blanks: bool) -> tuple[Floats, Floats]:
    """(estimate and draws, strata) the share out of time: own, and the others' at its ability."""
    data, (nodes, evidence) = review.data, _likelihoods(review, beyond_blanks)
    each = [_stratum(review, evidence, rows) for rows in strata.members]
    model = EqualAbility(each, strata.condition, nodes)
    if (x := model.fit(DRAWS, np.random.default_rng(review.settings.seed))) is None:
        raise InputError("The comparison of subgroups did not converge. Pool the conditions.")
    ability, late = model.ability(x), expit(model.log_odds(x))
    share, matched = ((ability * each).sum(axis=2) for each in (late, strata.others.T @ late))
    if not beyond_blanks:  # blanks are seen, so their share needs no model
        blank = (data.reached < data.length) & ~review.claim.gave_up
        share[0] = [np.average(blank[rows], weights=data.weight[rows]) for rows in strata.members]
        return share, matched
    # How many ran out of time at all depends on the items too, which only the curves allow for.
    ends = {label: _at_the_end(review, strata, label) for label in strata.shown["group"].unique()}
    level = np.hstack([ends[label] for label in strata.shown["group"]])
    move = _logit(level) - _logit(share @ strata.together / strata.together.sum(axis=0))
    return expit(_logit(share) + move), expit(_logit(matched) + move)


def _at_the_end(review: Review, strata: Strata, label: str) -> Floats:
    curve = review.curves.by_share(strata.pools[label], 1.0)
    return np.r_[[curve.affected], curve.draws]


def _skip_rates(review: Review, strata: Strata) -> Floats:
    omitted, seen = _skips(review)
    return np.array([omitted[rows].sum() / max(seen[rows].sum(), 1) for rows in strata.members])


@remembered
def _skips(review: Review) -> tuple[Floats, Floats]:
    """(examinees,) the weighted counts of the most skipped items that were skipped, and seen."""
    data = review.data
    most = np.argsort(data.item_sums(data.omitted, data.included))[-MOST_SKIPPED:]
    among = data.placed(np.isin(np.arange(len(data.items)), most))
    omitted, seen = ((kind & among).sum(axis=1) for kind in (data.omitted, data.seen))
    return omitted * data.weight, seen * data.weight


def _compare(share: Floats, rest: Floats, matched: Floats, skips: Floats) -> pd.DataFrame:
    figures = np.c_[_summary(share), _summary(share - rest), _summary(share - matched)]
    contrast = _logit(share[1:]) - _logit(matched[1:])
    p = ndtr(-contrast.mean(axis=0) / np.maximum(contrast.std(axis=0), _TINY))
    return pd.DataFrame(figures, columns=FIGURES).assign(p=p, skips=skips)


def _summary(values: Floats) -> Floats:
    """(strata, 3) the estimate in the first row, and the interval from the draws below it."""
    return np.column_stack([values[0], *interval(values[0], values[1:])])


def _logit(share: Floats) -> Floats:
    return logit(np.clip(share, _TINY, 1 - _TINY))
