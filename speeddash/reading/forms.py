"""Which items each examinee was given, and in what order.

Items that a whole group left blank are off its form, or an ending that nobody reached. Time runs
out at different items for different people, while a form ends at one item for all: so a *cliff*
marks a shorter form, and a *taper* marks lack of time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Ints
from speeddash.errors import InputError
from speeddash.reading.choices import Choices, Question
from speeddash.reading.files import limits
from speeddash.reading.grid import NOT_PRESENTED, RIGHT
from speeddash.reading.keys import form_label
from speeddash.reading.layout import Orders
from speeddash.reading.names import about, counted, folded, listed, numbers, span
from speeddash.reading.people import FEW_LEVELS, People
from speeddash.responses import Note


@dataclass(frozen=True, eq=False)
class Forms:
    orders: Sequence[Ints]
    member: Ints
    """(examinees,) index into `orders`."""
    notes: tuple[Note, ...] = ()


def find_forms(
    states: Ints, items: Sequence[str], people: People, shown: Orders | None, choices: Choices
) -> Forms:
    answered = states <= RIGHT
    forms = _declared(items, people, shown, choices.orders, answered)
    if (unshown := states == NOT_PRESENTED).any():
        forms = _without(forms, unshown, states.min(axis=0) <= RIGHT)
    bits = np.packbits(answered, axis=1)

    named = [name for name in map(str, people.columns) if _names_forms(people, name, choices)]
    open_ended = shown is not None and not shown.whole and len(shown.items) > 1
    if named or open_ended:
        forms = _Blanks(forms, bits, items, people.columns[named], choices, sure=True).resolve()
    for name in people.columns:
        levels = people.columns[name].cat.categories
        # A column of many numbers can be a count of answers, whose every level is a cliff.
        most = 6 if all(map(str.isdigit, levels[:FEW_LEVELS])) else FEW_LEVELS
        if name not in named and 1 < len(levels) <= most:
            column = people.columns[[name]]
            forms = _Blanks(forms, bits, items, column, choices, sure=False).resolve()
    return _merged(_without_unused_ending(forms, answered, items, choices))


def _without_unused_ending(
    forms: Forms, answered: Bools, items: Sequence[str], choices: Choices
) -> Forms:
    """Last columns that are empty for everyone, straight after an item that most answered."""
    unused = np.logical_not(answered.any(axis=1))
    if choices.endings == "not reached" or not unused.any():
        return forms
    orders, notes = list(forms.orders), list(forms.notes)
    for index, order in enumerate(forms.orders):
        end = np.flatnonzero(~unused[order]).max(initial=-1) + 1
        counts = answered[order[:end]][:, forms.member == index].sum(axis=1)
        if 0 < end < len(order) and counts[-1] >= max(10, counts.max() / 2):
            orders[index] = order[:end]
            text = (
                f"Nobody answered {span([items[item] for item in order[end:]])}, though most "
                "answered the item before: read as not presented. If time ran out there for "
                "everyone, say so (option: endings)."
            )
            notes.append(Note(text, warning=True))
    return Forms(orders, forms.member, tuple(notes))


def _names_forms(people: People, name: str, choices: Choices) -> bool:
    levels = people.columns[name].cat.categories
    by_label = name not in choices.roles and all(about(level, "form") for level in levels)
    return len(levels) > 1 and (people.roles[name] == "form" or by_label)


def _declared(
    items: Sequence[str],
    people: People,
    shown: Orders | None,
    chosen: Mapping[str, Sequence[str]],
    answered: Bools,
) -> Forms:
    index = {folded(name): place for place, name in enumerate(items)}
    orders = [np.arange(len(items))]
    member = np.zeros(len(people.ids), dtype=np.intp)
    if shown is not None:
        known = ([index[folded(n)] for n in order if folded(n) in index] for order in shown.items)
        rest = [] if shown.whole else range(len(items))
        orders = [np.array([*dict.fromkeys([*order, *rest])], dtype=np.intp) for order in known]
        member = shown.member.astype(np.intp)
    for form, names in chosen.items():
        if unknown := [name for name in names if folded(name) not in index]:
            raise InputError(
                f"The order of form '{form}' has {listed(unknown)}: not among the items."
            )
        order = np.array([*dict.fromkeys(index[folded(name)] for name in names)], dtype=np.intp)
        rows = _taking(form, people)
        if (stray := np.setdiff1d(np.flatnonzero(answered[:, rows].any(axis=1)), order)).size:
            raise InputError(
                f"Examinees on form '{form}' answered {listed(items[i] for i in stray)}, which "
                "its order leaves out. List every item of the form (option: orders)."
            )
        member[rows] = len(orders)
        orders.append(order)
    return Forms(orders, member)


def _taking(form: str, people: People) -> Bools:
    if not form:
        return np.ones(len(people.ids), dtype=bool)
    for name in (*people.having("form"), *people.columns):
        for level in people.columns[name].cat.categories:
            if form_label(level) == form_label(form):
                return (people.columns[name] == level).to_numpy()
    raise InputError(f"An order is given for form '{form}', but no column has that value.")


def patterns(flags: Bools) -> Ints:
    """(examinees,) equal for those whose columns of `flags` are equal."""
    pattern = np.zeros(flags.shape[1], dtype=np.int64)
    for start in range(0, len(flags), 32):
        for row in np.packbits(flags[start : start + 32], axis=0):
            pattern = pattern << 8 | row
        pattern = pd.factorize(pattern)[0]
    return pattern


def _without(forms: Forms, unshown: Bools, present: Bools) -> Forms:
    unshown[:, ~present] = False
    part = pd.factorize(patterns(unshown) * len(forms.orders) + forms.member)[0]
    if (count := int(part.max()) + 1) > limits.MAX_FORMS:
        raise InputError(
            f"The cells marked as not presented make {count:,} different forms, and the limit is "
            f"{limits.MAX_FORMS}. If the code also marks skipped items, read it as no answer "
            "(option: codes), and add a column that names each examinee's form."
        )
    firsts = np.unique(part, return_index=True)[1]
    orders = [forms.orders[forms.member[row]] for row in firsts]
    return Forms([o[~unshown[o, row]] for o, row in zip(orders, firsts, strict=True)], part)


class _Blanks:
    """The items that all examinees at one level of some columns left blank."""

    def __init__(
        self,
        forms: Forms,
        bits: Ints,
        items: Sequence[str],
        columns: pd.DataFrame,
        choices: Choices,
        sure: bool,
    ) -> None:
        self.forms, self.items, self.endings = forms, items, choices.endings
        self.sure = sure
        """Whether the columns are known to name forms."""
        self.columns = {str(name): values.array for name, values in columns.items()}
        part = forms.member
        for values in self.columns.values():
            part = part * (len(values.categories) + 1) + values.codes + 1
        self.part = pd.factorize(part, sort=True)[0]
        masks = [self.part == index for index in range(self.part.max() + 1)]
        self.firsts = [int(mask.argmax()) for mask in masks]
        packed = [np.packbits(mask) for mask in masks]
        self.counts = np.array([np.bitwise_count(bits & p).sum(axis=1, dtype=int) for p in packed])
        """(parts, items) how many answered."""
        self.sizes = self.counts.max(axis=1)

    def resolve(self) -> Forms:
        orders = [self.forms.orders[self.forms.member[row]] for row in self.firsts]
        holes = [
            (self.counts[part, order] == 0) & self.counts[:, order].any(axis=0) & (size > 0)
            for part, (order, size) in enumerate(zip(orders, self.sizes, strict=True))
        ]
        lengths = self._stated_lengths(orders) if self.sure else None
        if not any(hole.any() for hole in holes) and lengths is None:
            return self.forms
        ends = [np.flatnonzero(self.counts[p, o]).max(initial=-1) + 1 for p, o in enumerate(orders)]
        parts = range(len(orders))
        self.sure |= any(
            self._is_design(p, orders[p][: ends[p]], holes[p][: ends[p]]) for p in parts
        )
        notes = list(self.forms.notes)
        for part, order, end in zip(parts, list(orders), ends, strict=True):
            if not end:
                continue
            # Where only one or two got that far, they may simply have skipped the item.
            keep = ~(holes[part] & (self._past(part, order) >= 3) & self.sure)
            if lengths is not None:
                keep[end + max(lengths[part] - keep[:end].sum(), 0) :] = False
            elif holes[part][end:].any() and self._is_short(part, order, end):
                keep[end:] = False
            elif holes[part][end:].any() and self.sizes[part] >= 10:
                notes.append(
                    Note(
                        f"Nobody {self._who(part)} answered {self._span(order[end:])}: read as not "
                        "reached. If their form was shorter, add a column 'form' with each "
                        "examinee's number of items.",
                        warning=self.sure,
                    )
                )
            if not keep.all():
                orders[part] = order[keep]
                text = f"The examinees {self._who(part)} had {counted(keep.sum(), 'item')}"
                notes.append(Note(f"{text}; the other {(~keep).sum()} are not presented."))
        return Forms(orders, self.part, tuple(notes))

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

    def _past(self, part: int, order: Ints) -> Ints:
        """For each item, at least how many got that far."""
        return np.maximum.accumulate(self.counts[part, order][::-1])[::-1]

    def _is_design(self, part: int, order: Ints, holes: Bools) -> bool:
        """Whether too many went past a blank item for all to have skipped it by chance."""
        past = self._past(part, order)[holes]
        others = self.counts[:, order[holes]]
        skipped = 1 - others.sum(axis=0) / (self.sizes @ (others > 0) + 2)
        return bool((past * np.log10(skipped) < -8).any())

    def _is_short(self, part: int, order: Ints, end: int) -> bool:
        finishers = self.counts[part, order[end - 1]]
        if self.sure and (finishers >= 5 or finishers >= max(self.sizes[part] / 2, 2)):
            return True
        others = self.counts[:, order[end]]
        reached = others.sum() / max(self.sizes[others > 0].sum(), 1)
        if not (self._is_cliff(part, order, end) or (self.sure and reached > 0.25)):
            return False
        if self.endings:
            return self.endings == "not presented"
        raise Question(
            f"Nobody {self._who(part)} answered {self._span(order[end:])}, though {finishers:,} of "
            "them answered the item before. Was their form shorter, or did they run out of time?",
            "Set the option endings to 'not presented' or 'not reached'.",
            {
                "Their form was shorter": {"endings": "not presented"},
                "They ran out of time": {"endings": "not reached"},
            },
        )

    def _is_cliff(self, part: int, order: Ints, end: int) -> bool:
        return bool(self.counts[part, order[end - 1]] >= max(10, 0.3 * self.sizes[part]))

    def _who(self, part: int) -> str:
        row = self.firsts[part]
        levels = [f"{name} '{values[row]}'" for name, values in self.columns.items()]
        return f"with {' and '.join(levels)}" if levels else f"on form {part + 1}"

    def _span(self, order: Ints) -> str:
        return span([self.items[index] for index in order])


def _merged(forms: Forms) -> Forms:
    """Equal orders are one form, and an order that nobody has is none."""
    used = np.flatnonzero(np.bincount(forms.member)).tolist()
    orders = [tuple(forms.orders[index].tolist()) for index in used]
    distinct = sorted(set(orders), key=lambda order: (len(order), order))
    lookup = np.zeros(len(forms.orders), dtype=np.intp)
    lookup[used] = [distinct.index(order) for order in orders]
    arrays = [np.array(order, dtype=np.intp) for order in distinct]
    return Forms(arrays, lookup.take(forms.member), tuple(dict.fromkeys(forms.notes)))
