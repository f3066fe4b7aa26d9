"""The time that examinees need, and from that who would run out under any other limit.

Someone who needs x times the limit cannot work the last 1 - 1/x of the test. How many items that
costs depends on habit: the whole stretch if they stop, and few if they hurry. So under another
limit, each examinee is taken to fare like those who were as short of time under the tested one.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.curves import DRAWS, Share, position_at
from speeddash.conditions.sample import Sample
from speeddash.inference.profile import Z
from speeddash.inference.sampling import units
from speeddash.responses import Responses

MOST_DRAWS = 16000
"""A projection looks at no more draws than this; its own error is then under half a point."""
DRIFT = 0.15
"""People adapt to a limit. This is the allowance for that, as a part of the change in it."""
STOPPERS = 1, 0.02
"""Among those whose habits are copied, so many are counted who simply stop, and one more for this
share of those to whom the habits are lent."""


@dataclass(frozen=True, eq=False)
class Needs:
    """Arrays are (examinees, draws). For someone who gave up, the need is the time used."""

    sample: Sample
    limit: Floats
    """(examinees,) seconds."""
    likely: Floats
    """Seconds to work every item in full."""
    most: Floats
    """The same if all time used was needed, and none of it went on reviewing."""
    lost: Ints
    """The items lost under the tested limit."""
    overran: Bools
    """(examinees,) those who were let run over, and so show nothing of what a limit does."""
    item_seconds: Floats | None
    """(items,) the mean time that each takes to work; None without item times."""
    error: float
    """The relative standard error of the time that was needed beyond the limit."""

    @cached_property
    def seconds(self) -> Floats:
        """(examinees,) the best estimate of each one's need; NaN for those set aside."""
        return np.where(self.sample.data.included, self.likely.mean(axis=1), np.nan)

    def saved(self, dropped: Bools) -> Floats:
        """(examinees,) the share of each one's need that the `dropped` items take."""
        data = self.sample.data
        seconds = np.ones(len(dropped)) if self.item_seconds is None else self.item_seconds
        gone, whole = (
            np.append(v, 0)[data.orders].sum(axis=1) for v in (seconds * dropped, seconds)
        )
        return (gone / np.maximum(whole, 1e-9))[data.form]

    def limit_for(self, share: float, rows: Bools, kept: Floats | float = 1.0) -> Floats:
        """The minutes in which `share` of the examinees in `rows` can finish, with 95% limits.

        `kept` is the part of the need that remains, such as 1 - `saved`.
        """
        who, weight, size = self._chosen(rows)
        margin = Z * np.sqrt(share * (1 - share) / size)
        levels = np.clip([share, share - margin, share + margin], 0, 1)
        pairs = zip(self._scenarios(who, kept), levels, strict=True)
        quantiles = [np.quantile(n, p, weights=weight, method="inverted_cdf") for n, p in pairs]
        return np.array(quantiles) / 60

    def at(self, minutes: Floats, shares: Floats, rows: Bools, kept: Floats | float = 1.0) -> Share:
        """(minutes, shares of the test) those in `rows` who would be affected under each limit.

        `kept` is the part of the need that remains with fewer items, or above 1 with more.
        """
        who, weight, size = self._chosen(rows)
        length = np.maximum(self.sample.groups.cell_length[self.sample.groups.cell[who[0]]], 1)
        after = length - position_at(np.asarray(shares)[:, None], length)
        tested, scenarios = self.limit[who[0]], self._scenarios(who, kept)
        change = np.broadcast_to(kept, len(self.limit))[who[0]] * tested

        def affected(need: Floats, limit: float, drift: int) -> Floats:
            pressure = need / limit * np.exp(drift * DRIFT * abs(np.log(change / limit)))
            return (self._share_lost(pressure, who, drift) * length > after) @ weight

        each = zip(scenarios, (0, -1, 1), strict=True)
        likely, least, most = np.array(
            [[affected(need, 60 * limit, drift) for limit in minutes] for need, drift in each]
        )
        draws = _draws(likely, least, most, size, self.sample.settings.seed)
        return Share(np.nan * likely, likely, draws, 0 * likely, 0 * likely)

    def _chosen(self, rows: Bools) -> tuple[tuple[Ints, Ints], Floats, float]:
        """Draws spread evenly over `rows`, their weights, and the effective number of examinees."""
        data, each = self.sample.data, self.likely.shape[1]
        row = np.flatnonzero(rows & data.included)
        size = _effective_size(data, row, self.seconds[row])
        index = np.linspace(0, len(row) * each - 1, min(len(row) * each, MOST_DRAWS)).astype(int)
        who = row[index // each], index % each
        return who, data.weight[who[0]] / data.weight[who[0]].sum(), size

    def _scenarios(self, who: tuple[Ints, Ints], kept: Floats | float) -> Floats:
        """(likely, least and most, draws) the need."""
        likely, most, limit = self.likely[who], self.most[who], self.limit[who[0]]
        doubt = Z * self.error * np.maximum(likely - limit, 0)
        kept = np.broadcast_to(kept, len(self.limit))[who[0]]
        return np.array([likely, likely - doubt, most + doubt]) * kept

    def _share_lost(self, pressure: Floats, who: tuple[Ints, Ints], lean: int) -> Floats:
        """The share of the test lost at each need over limit. The fewer were seen under as much
        pressure, and the higher `lean`, the more are taken to stop."""
        seen, toll = self._habits
        stretch = np.maximum(1 - 1 / pressure, 0)
        if not len(seen):
            return stretch
        near = np.minimum(np.searchsorted(seen, pressure), len(seen) - 1)
        peers = (len(seen) - near) / self.likely.shape[1]
        spread = (who[0] * 0.618034 + who[1] * 0.414214) % 1
        lent = (pressure > 1).mean() * self.sample.data.included.sum()
        stoppers = (STOPPERS[0] + STOPPERS[1] * lent) * 10.0**lean
        stops = spread < stoppers / (stoppers + peers)
        return stretch * np.where(stops, 1, toll[near])

    @cached_property
    def _habits(self) -> tuple[Floats, Floats]:
        """Of those who were short of time: the pressure, in order, and the part of the stretch
        beyond the limit that they lost."""
        who, _, _ = self._chosen(self.sample.data.included)
        groups, pressure = self.sample.groups, self.likely[who] / self.limit[who[0]]
        short = np.flatnonzero((pressure > 1) & ~self.overran[who[0]])
        short = short[np.argsort(pressure[short])]
        length = np.maximum(groups.cell_length[groups.cell[who[0][short]]], 1)
        # Half an item less, since the item under way counts as a whole one.
        lost = np.maximum(self.lost[who][short] - 0.5, 0) / length
        stretch = 1 - 1 / pressure[short]
        return pressure[short], np.minimum(lost / stretch, 2)


def _effective_size(data: Responses, row: Ints, need: Floats) -> float:
    """The number of examinees, sampled singly, who would give the mean log need as precisely."""
    weight, cluster = (
        data.weight[row] / data.weight[row].sum(),
        data.examinees["cluster"].to_numpy()[row],
    )
    size, deviation = 1 / (weight**2).sum(), np.log(need) - weight @ np.log(need)
    between = (np.bincount(units(cluster), weight * deviation) ** 2).sum()
    return float(min(size, weight @ deviation**2 / between) if between > 0 else size)


def _draws(likely: Floats, least: Floats, most: Floats, size: float, seed: int) -> Floats:
    """Sampling error, on the scale where it is the same for any share, and the model's."""
    even = ndtri((np.arange(DRAWS) + 0.5) / DRAWS)
    sampling, model = (
        np.random.default_rng(seed + n).permutation(even)[:, None, None] for n in (0, 1)
    )
    reach = np.where(model > 0, most - likely, likely - least).clip(0) / Z
    angle = np.arcsin(np.sqrt(np.clip(likely + model * reach, 0.25 / size, 1)))
    return np.sin(np.clip(angle + sampling / np.sqrt(4 * size), 0, np.pi / 2)) ** 2
