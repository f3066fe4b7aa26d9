"""Which items each examinee was given, and in what order.

Items that a whole group left blank are off its form, or an ending that nobody reached. Time runs
out at different items for different people, while a form ends at one item for all: so a *cliff*
marks a shorter form, and a *taper* marks lack of time.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Ints
from speeddash.reading.choices import Choices, Question
from speeddash.reading.files import limits
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.shapes.parts import firsts
from speeddash.reading.infer.thresholds import (
    BEYOND_SKIPPING,
    CROWD,
    FEW_LEVELS,
    FINISHERS,
    MOST_KEYS,
    MOST_LETTERS,
    SOME,
)
from speeddash.reading.layout import Design, People
from speeddash.reading.names import about, counted, folded, listed, numbers, span
from speeddash.responses import Note


def form_columns(people: People, choices: Choices) -> list[str]:
    """Those that name the forms: by their role, or by their labels."""

    def names_forms(name: str) -> bool:
        levels = people.columns[name].cat.categories
        by_label = about(name, "pretest") or all(about(level, "form") for level in levels)
        unasked = folded(name) not in map(folded, choices.roles)
        return len(levels) > 1 and (people.roles[name] == "form" or (by_label and unasked))

    return list(filter(names_forms, map(str, people.columns)))


def find_forms(
    draft: Draft,
    design: Design,
    answered: Ints,
    items: Sequence[str],
    people: People,
    recorded: bool,
) -> Design:
    """answered: (items, examinees) as packed bits. recorded: whether positions gave the orders."""
    named = form_columns(people, draft.choices)
    if named or (recorded and len(design.orders) > 1):
        design = _Blanks(draft, design, answered, items, people.columns[named], sure=True).resolve()
    for name in people.columns:
        levels = people.columns[name].cat.categories
        # A column of many numbers can be a count of answers, whose every level is a cliff.
        most = MOST_LETTERS if all(map(str.isdigit, levels[:FEW_LEVELS])) else FEW_LEVELS
        if name not in named and 1 < len(levels) <= most:
            column = people.columns[[name]]
            design = _Blanks(draft, design, answered, items, column, sure=False).resolve()
    return _without_unused_ending(draft, design, answered, items)


def is_shorter(draft: Draft, seen: str) -> bool:
    """Whether a group's blank ending, which could be either, is off its form."""
    if draft.choices.endings:
        return draft.choices.endings == "not presented"
    raise Question(
        f"{seen} Was their form shorter, or did they run out of time?",
        "Set the option endings to 'not presented' or 'not reached'.",
        {
            "Their form was shorter": {"endings": "not presented"},
            "They ran out of time": {"endings": "not reached"},
        },
    )


def _counts(answered: Ints, rows: Bools) -> Ints:
    """(items,) how many of the examinees in `rows` answered."""
    packed = np.packbits(rows)
    own = slice(None) if packed.all() else np.flatnonzero(packed)
    return np.bitwise_count(answered[:, own] & packed[own]).sum(axis=1, dtype=int)


def _without_unused_ending(
    draft: Draft, design: Design, answered: Ints, items: Sequence[str]
) -> Design:
    """Last columns that are empty for everyone, straight after an item that most answered."""
    unused = np.logical_not(answered.any(axis=1))
    if draft.choices.endings == "not reached" or not unused.any():
        return design
    orders = design.forms()
    for index, order in enumerate(design.forms()):
        end = np.flatnonzero(~unused[order]).max(initial=-1) + 1
        counts = _counts(answered, design.form == index)[order[:end]]
        if 0 < end < len(order) and counts[-1] >= max(CROWD, counts.max() / 2):
            orders[index] = order[:end]
            draft.warn(
                f"Nobody answered {span([items[item] for item in order[end:]])}, though most "
                "answered the item before: read as not presented. If time ran out there for "
                "everyone, say so (option: endings)."
            )
    return Design.of(orders, design.form)


def patterns(flags: Bools) -> Ints:
    """(examinees,) equal for those whose columns of `flags` are equal."""
    pattern = np.zeros(flags.shape[1], dtype=np.int64)
    for start in range(0, len(flags), 32):
        for row in np.packbits(flags[start : start + 32], axis=0):
            pattern = pattern << 8 | row
        pattern = pd.factorize(pattern)[0]
    return pattern


class _Blanks:
    """The items that all examinees at one level of some columns left blank."""

    def __init__(
        self,
        draft: Draft,
        design: Design,
        bits: Ints,
        items: Sequence[str],
        columns: pd.DataFrame,
        sure: bool,
    ) -> None:
        self.draft, self.design, self.items = draft, design, items
        self.sure = sure
        """Whether the columns are known to name forms."""
        self.columns = {str(name): values.array for name, values in columns.items()}
        part = design.form.astype(np.int64)
        for values in self.columns.values():
            part = part * (len(values.categories) + 1) + values.codes + 1
        self.part = pd.factorize(part, sort=True)[0]
        self.firsts = firsts(self.part).tolist()
        self.counts = np.array([_counts(bits, self.part == at) for at in range(len(self.firsts))])
        """(parts, items) how many answered."""
        self.sizes = self.counts.max(axis=1)

    def resolve(self) -> Design:
        forms = self.design.forms()
        orders = [forms[self.design.form[row]] for row in self.firsts]
        holes = [
            (self.counts[part, order] == 0) & self.counts[:, order].any(axis=0) & (size > 0)
            for part, (order, size) in enumerate(zip(orders, self.sizes, strict=True))
        ]
        lengths = self._stated_lengths(orders) if self.sure else None
        if not any(hole.any() for hole in holes) and lengths is None:
            return self.design
        ends = [np.flatnonzero(self.counts[p, o]).max(initial=-1) + 1 for p, o in enumerate(orders)]
        parts = range(len(orders))
        self.sure |= any(
            self._is_design(p, orders[p][: ends[p]], holes[p][: ends[p]]) for p in parts
        )
        shorter, least = [], 1 if self._are_planned(orders) else limits.MIN_ITEMS
        for part, order, end in zip(parts, list(orders), ends, strict=True):
            if not end:
                continue
            # Where only one or two got that far, they may simply have skipped the item.
            keep = ~(holes[part] & (self._past(part, order) >= least) & self.sure)
            if lengths is not None:
                keep[end + max(lengths[part] - keep[:end].sum(), 0) :] = False
            elif holes[part][end:].any() and self._is_short(part, order, end):
                keep[end:] = False
            elif holes[part][end:].any() and self.sizes[part] >= CROWD:
                (self.draft.warn if self.sure else self.draft.note)(
                    f"Nobody {self._who(part)} answered {self._span(order[end:])}: read as not "
                    "reached. If their form was shorter, add a column 'form' with each examinee's "
                    "number of items."
                )
            if not keep.all():
                orders[part] = order[keep]
                text = f"The examinees {self._who(part)} had {counted(keep.sum(), 'item')}"
                shorter.append(f"{text}; the other {(~keep).sum()} are not presented.")
        if len(shorter) > MOST_KEYS:
            shorter = [
                f"By {listed(self.columns)}, {len(shorter)} forms each have some of the items."
            ]
        self.draft.notes += map(Note, shorter)
        return Design.of(orders, self.part)

    def _stated_lengths(self, orders: Sequence[Ints]) -> list[int] | None:
        """From labels such as "48 items", where the answers bear them out."""
        answered = np.count_nonzero(self.counts, axis=1)
        for values in self.columns.values():
            stated = [numbers(str(values[row])) for row in self.firsts]
            if all(len(found) == 1 for found in stated):
                lengths = [found[0] for found in stated]
                if max(lengths) == max(map(len, orders)) and (answered <= lengths).all():
                    return lengths
        return None

    def _are_planned(self, orders: Sequence[Ints]) -> bool:
        """Whether, over all forms, items are more often left by all who pass than by some."""
        past = np.concatenate([self._past(part, order) for part, order in enumerate(orders)])
        counts = np.concatenate([self.counts[part, order] for part, order in enumerate(orders)])
        by_all, by_some = (counts[past > 1] == 0).sum(), ((counts > 0) & (counts < past)).sum()
        return bool(by_all > max(CROWD, by_some))

    def _past(self, part: int, order: Ints) -> Ints:
        """For each item, at least how many got that far."""
        return np.maximum.accumulate(self.counts[part, order][::-1])[::-1]

    def _is_design(self, part: int, order: Ints, holes: Bools) -> bool:
        """Whether too many went past a blank item for all to have skipped it by chance."""
        past = self._past(part, order)[holes]
        others = self.counts[:, order[holes]]
        skipped = 1 - others.sum(axis=0) / (self.sizes @ (others > 0) + 2)
        return bool((past * np.log(skipped) < np.log(BEYOND_SKIPPING)).any())

    def _is_short(self, part: int, order: Ints, end: int) -> bool:
        finishers = self.counts[part, order[end - 1]]
        if self.sure and (finishers >= FINISHERS or finishers >= max(self.sizes[part] / 2, 2)):
            return True
        others = self.counts[:, order[end]]
        reached = others.sum() / max(self.sizes[others > 0].sum(), 1)
        if not (self._is_cliff(part, order, end) or (self.sure and reached > SOME)):
            return False
        return is_shorter(
            self.draft,
            f"Nobody {self._who(part)} answered {self._span(order[end:])}, though {finishers:,} of "
            "them answered the item before.",
        )

    def _is_cliff(self, part: int, order: Ints, end: int) -> bool:
        return bool(self.counts[part, order[end - 1]] >= max(CROWD, SOME * self.sizes[part]))

    def _who(self, part: int) -> str:
        row = self.firsts[part]
        levels = [f"{name} '{values[row]}'" for name, values in self.columns.items()]
        return f"with {' and '.join(levels)}" if levels else f"on form {part + 1}"

    def _span(self, order: Ints) -> str:
        return span([self.items[index] for index in order])
