"""Each examinee's form, from whatever the file, the item map and the user say about it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Ints
from speeddash.errors import InputError
from speeddash.reading.apply import BLANKS
from speeddash.reading.files.table import evenly
from speeddash.reading.infer.design.forms import find_forms, form_columns, patterns
from speeddash.reading.infer.design.mapping import Mapped
from speeddash.reading.infer.design.own_orders import (
    by_length,
    completed,
    drawn,
    fixed_forms,
    is_drawn,
)
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.matching import form_members
from speeddash.reading.infer.shapes.parts import cross, firsts
from speeddash.reading.infer.thresholds import MOST_FORMS, MOST_KEYS, SAMPLE
from speeddash.reading.layout import CHOSEN, Design, Item, People, is_exported
from speeddash.reading.names import about, counted, listed
from speeddash.reading.schema import LONG


def find_design(draft: Draft, mapped: Mapped, items: Sequence[Item], people: People) -> Design:
    """Of the wanted `items`, whose codes the schema already explains."""
    layout, names = mapped.layout, [item.name for item in items]
    new = pd.Index(names).get_indexer([item.name for item in layout.items])
    level: Ints = np.zeros(len(people.ids), dtype=np.intp)
    design = layout.shown or Design.of([range(len(layout.items))], level)
    if naming := form_columns(people, draft.choices):
        level = people.columns.groupby(naming, dropna=False).ngroup().to_numpy()
    if not layout.recorded:
        _assume_order(draft, mapped, items)
    else:
        draft.decide(order="known", order_reason="The file gives each answer's position.")
        if (fixed := fixed_forms(design, level)) is None:
            draft.note("Each examinee saw the items in their own order.")
            level = by_length(draft, design, people, level)
            return completed(draft, design, layout.items, level).renumbered(new)
        design = _open_ended(fixed)

    answered = _packed(items, _other_than(draft, items, BLANKS), len(level))
    design = _declared(draft, design.renumbered(new), mapped, names, people, answered)
    meanings = {code.meaning for code in draft.schema.codes}
    if "not presented" in meanings:
        shown = list(_other_than(draft, items, ["not presented"]))
        unshown = _packed(items, (~own for own in shown), len(level))
        if (parted := _without(design, unshown, answered)) is None:
            design = _unordered(draft, items, shown, len(level))
            return design if "no answer" in meanings else completed(draft, design, items, level)
        design = parted
    elif not (layout.recorded or mapped.orders) and is_drawn(_sample(answered)):
        design = _unordered(draft, items, _other_than(draft, items, BLANKS), len(level))
        return completed(draft, design, items, level)
    if not any(mapped.orders):  # A map of named forms leaves nothing for the blanks to show.
        design = find_forms(draft, design, answered, names, people, layout.recorded)
    return _merged(design)


def _assume_order(draft: Draft, mapped: Mapped, items: Sequence[Item]) -> None:
    draft.decide(order_reason="The items are taken in the order of the file.")
    vouched = mapped.placed or draft.choices.order or is_exported(items[0].answers)
    if mapped.layout.shape == LONG and not vouched:
        draft.warn(
            "No column gives each answer's position, so the items are taken in the order "
            f"{listed((item.name for item in items), 3)}. If the test ran in another order, add a "
            "position column."
        )


def _other_than(draft: Draft, items: Sequence[Item], meanings: Iterable[str]) -> Iterator[Bools]:
    """For each item, its cells whose codes have none of these meanings."""
    for item, use in zip(items, draft.schema.items, strict=True):
        yield ~item.holding(use.codes(*meanings))


def _packed(items: Sequence[Item], marked: Iterable[Bools], examinees: int) -> Ints:
    """(items, examinees) as packed bits."""
    pairs = zip(items, marked, strict=True)
    return np.array([np.packbits(item.spread(own, examinees)) for item, own in pairs])


def _sample(bits: np.ndarray) -> Bools:
    """(examinees, items) for some of those with any answer."""
    some = np.unpackbits(bits[:, evenly(bits.shape[1], SAMPLE // 8)], axis=1).T.astype(bool)
    return some[some.any(axis=1)] if some.any() else some


def _unordered(draft: Draft, items: Sequence[Item], given: Iterable[Bools], count: int) -> Design:
    reason = "Each examinee had their own items from a bank, in an order that is not recorded."
    draft.decide(order="lost", order_reason=reason)
    draft.warn(f"{reason} If it can be had, export one row for each answer, with its position.")
    return drawn(items, given, count)


def _open_ended(design: Design) -> Design:
    """An order ends at the last item that anyone answered, and may have gone on as another does."""
    longest = max(design.forms(), key=len)
    orders = [np.append(order, longest[~np.isin(longest, order)]) for order in design.forms()]
    return Design.of([order[: len(longest)] for order in orders], design.form)


def _declared(
    draft: Draft,
    design: Design,
    mapped: Mapped,
    names: Sequence[str],
    people: People,
    answered: Ints,
) -> Design:
    """With the orders that the item map and the user give."""
    orders, member = design.forms(), design.form.astype(np.intp)
    found, place = draft.schema.items_found, {name: at for at, name in enumerate(names)}
    for given, whole in ((mapped.orders, True), (draft.choices.orders, False)):
        try:
            taking = (
                form_members(people, list(given), mapped.layout.table, whole) if given else None
            )
        except InputError:
            if whole or draft.strict:
                raise
            taking = None
            draft.known(given, [], "form", "orders")
        for index, (form, own) in enumerate(given.items() if taking is not None else ()):
            order = [
                place[found[at]]
                for at in draft.known(own, found, "item", "orders").values()
                if found[at] in place
            ]
            order = list(dict.fromkeys(order))
            rows = taking == index
            strays = np.setdiff1d(np.flatnonzero((answered & np.packbits(rows)).any(axis=1)), order)
            if strays.size:
                raise InputError(
                    f"Examinees on form '{form}' answered {listed(names[i] for i in strays)}, "
                    "which its order leaves out. List every item of the form"
                    + (" in the item map." if whole else " (option: orders).")
                )
            member[rows] = len(orders)
            orders.append(np.array(order, dtype=int))
            if mapped.placed or not whole:
                reason = "The item map gives the positions." if whole else CHOSEN
                draft.decide(order="known", order_reason=reason)
    return Design.of(orders, member)


def _without(design: Design, unshown: Ints, answered: Ints) -> Design | None:
    """Without the items marked as not presented; None if that leaves too many forms."""
    sat = np.bitwise_or.reduce(answered, axis=0)
    gone = np.unpackbits(unshown & sat, axis=1, count=len(design.form)).astype(bool)
    part = pd.factorize(cross(patterns(gone), design.form))[0]
    if part.max() >= min(MOST_FORMS, max(len(part) / 4, MOST_KEYS)):
        return None
    orders = design.forms()
    own = [(orders[design.form[row]], gone[:, row]) for row in firsts(part)]
    return Design.of([order[~left[order]] for order, left in own], part)


def _merged(design: Design) -> Design:
    """Equal orders are one form, and an order that nobody has is none."""
    used, orders = np.flatnonzero(np.bincount(design.form)).tolist(), design.forms()
    own = [tuple(orders[index].tolist()) for index in used]
    rank = {o: at for at, o in enumerate(sorted(set(own), key=lambda order: (len(order), order)))}
    lookup = np.zeros(len(orders), dtype=np.intp)
    lookup[used] = [rank[order] for order in own]
    return Design.of(list(rank), lookup.take(design.form))


def describe_forms(draft: Draft, design: Design, people: People) -> None:
    """List each named form's order, and mark the pretest items that only some forms have."""
    uses = list(draft.schema.items)
    forms: dict[str, tuple[str, ...]] = {}
    if len(design.orders) > MOST_FORMS or len(design.orders) == len(design.form):
        return
    orders = design.forms()
    for name in form_columns(people, draft.choices):
        usual = pd.Series(design.form).groupby(people.columns[name]).agg(lambda own: own.mode()[0])
        forms |= {
            str(level): tuple(uses[at].name for at in orders[form]) for level, form in usual.items()
        }
        held = Counter(at for form in usual for at in orders[form])
        if about(name, "pretest") and (own := [at for at in held if held[at] < len(usual)]):
            for at in own:
                uses[at] = replace(uses[at], pretest=True)
            draft.note(f"The {counted(len(own), 'item')} that vary with '{name}' count as pretest.")
    draft.decide(forms=forms, items=tuple(uses))
