"""Different items under the same headings, as in this year's test and last year's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Ints, sums
from speeddash.reading.choices import Question
from speeddash.reading.files import limits
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.scores.explaining import explain_items
from speeddash.reading.infer.shapes.parts import cross, firsts
from speeddash.reading.infer.thresholds import (
    CROWD,
    FAR_MORE,
    LEAST_SHIFT,
    MAJORITY,
    MOST_FORMS,
    MOST_KEYS,
    OTHER_ITEMS,
    SAMPLE,
    STRAY,
)
from speeddash.reading.layout import Design, Item, People
from speeddash.reading.names import about
from speeddash.responses import ANSWERED, Responses


def kept_apart(
    draft: Draft, items: Sequence[Item], people: People, design: Design
) -> tuple[Sequence[Item], Design]:
    """With an item for each heading at each level of the column that the user named."""
    names, chosen = list(map(str, people.columns)), draft.choices.different_items
    found = draft.known(
        filter(None, [chosen]), names, "group column", "different_items", people.roles
    )
    if not found:
        return items, design
    column = people.columns.iloc[:, found.popitem()[1]]
    level, labels = pd.factorize(column, sort=True, use_na_sentinel=False)
    limits.check_items(len(items) * len(labels))
    part = pd.factorize(cross(level, design.form), sort=True)[0]
    first = firsts(part)
    orders = design.orders[design.form[first]]
    orders = np.where(orders < 0, -1, orders + len(items) * level[first, None])
    used = np.unique(orders[orders >= 0])
    new = np.full(len(items) * len(labels), -1)
    new[used] = np.arange(len(used))
    apart, excluded = [], set()
    for index, at in zip(*np.divmod(used, len(items)), strict=True):
        item, label = items[at], labels[index]
        own = item.only(item.own(level) == index)
        passage = item.passage and f"{item.passage} ({label})"
        apart.append(replace(item, name=f"{item.name} ({label})", passage=passage, **own))
        excluded |= set() if draft.schema.items[at].included else {apart[-1].name}
    # An item's points and options can differ too.
    draft.decide(items=explain_items(draft, apart, excluded))
    draft.note(f"Each level of '{column.name}' had its own items, which are calibrated apart.")
    return apart, Design(orders, part).renumbered(new)


def ask_about_items(draft: Draft, data: Responses, people: People, keys: str | None) -> None:
    """Where the columns that are hard for one group are not hard for another, ask why.

    keys: the column by which the forms have different keys, if they do.
    """
    if draft.choices.same_items or draft.choices.different_items or len(data.orders) > MOST_FORMS:
        return
    occasions = [str(name) for name in data.columns if about(str(name), "occasion")]
    files = [draft.table.columns[-1].name] if draft.table and draft.table.parts else []
    for name in dict.fromkeys(
        [keys or "", *occasions, *people.having("form"), *files, *people.having("minutes")]
    ):
        if name in data.columns and _differ(
            data, data.columns[name].cat.codes.to_numpy(), people.roles[name] != "form"
        ):
            raise Question(
                f"The items that are hard at one value of '{name}' are not hard at another. Does "
                "each column hold the same item for all? If the forms only order the same items "
                "differently, add an item map with the columns form, position and item.",
                f"Say that '{name}' parts different items (option: different_items), or that they "
                "are the same (option: same_items).",
                {
                    f"No, each '{name}' had different items": {"different_items": name},
                    "Yes, each column is the same item": {"same_items": True},
                },
            )


def _differ(data: Responses, level: Ints, hurried: bool) -> bool:
    """Whether two levels' shares of credit disagree by far more than chance.

    hurried: whether a gap that grows evenly through the test may come of lack of time.
    """
    sizes = np.bincount(level[data.included] + 1)[1:]
    shares, counts = [], []
    for index in np.argsort(-sizes)[:MOST_KEYS]:
        rows = np.flatnonzero(data.included & (level == index))[:SAMPLE]
        # Lack of time changes the end of a test, so only the items before it are compared.
        early = slice(0, max(round(MAJORITY * data.orders.shape[1]), CROWD))
        given = data.status[rows, early] == ANSWERED
        item = data.orders[data.form[rows], early][given]
        counts.append(np.bincount(item, minlength=len(data.items)))
        credit = sums(item, data.credit[rows, early][given], len(data.items))
        shares.append(credit / data.items["steps"].to_numpy() / np.maximum(counts[-1], 1))
    for share, count in zip(shares[1:], counts[1:], strict=True):
        both = np.flatnonzero(np.minimum(count, counts[0]) >= 2 * CROWD)
        if len(both) >= CROWD:
            pair = np.array([shares[0][both], share[both]]).clip(STRAY, 1 - STRAY)
            noise = (1 / (pair * (1 - pair) * [counts[0][both], count[both]])).sum(axis=0).mean()
            one, two = np.log(pair / (1 - pair))
            gap = one - two - np.polyval(np.polyfit(both, one - two, int(hurried)), both)
            if gap.var() > max(
                FAR_MORE * noise, noise + OTHER_ITEMS * (one.var() + two.var()), LEAST_SHIFT**2
            ):
                return True
    return False
