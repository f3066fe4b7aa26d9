"""Tell omitted, not reached and not presented apart, and doubt blanks that look planned."""

from collections.abc import Sequence

import numpy as np

from speeddash.arrays import Ints
from speeddash.reading import cells
from speeddash.reading.choices import Choices, Question
from speeddash.reading.files.table import evenly
from speeddash.reading.forms import Forms, patterns
from speeddash.reading.grid import NOT_PRESENTED, NOT_REACHED, OMITTED, RIGHT, Grid
from speeddash.reading.layout import Item
from speeddash.reading.names import listed
from speeddash.responses import Note

PARTS_OF_A_QUESTION = 5
"""So many items in a row can be skipped as one."""


def settle(states: Ints, forms: Forms) -> Ints:
    """(examinees, items) the codes of `Responses`. Overwrites `states`."""
    places = np.zeros((len(states), len(forms.orders)), dtype=np.int16)
    for index, order in enumerate(forms.orders):
        places[order, index] = np.arange(1, len(order) + 1)

    def position(place: Ints) -> Ints:
        return place[0] if (place == place[0]).all() else place.take(forms.member)

    last = np.zeros(states.shape[1], dtype=np.int16)
    for state, place in zip(states, places, strict=True):
        np.maximum(last, (state <= OMITTED) * position(place), out=last)
    last *= states.min(axis=0) <= RIGHT
    for state, place in zip(states, places, strict=True):
        at = position(place)
        np.minimum(state, OMITTED, out=state)
        np.maximum(state, (at > last) * np.uint8(NOT_REACHED), out=state)
        if not place.all():
            np.maximum(state, (at == 0) * np.uint8(NOT_PRESENTED), out=state)
    return np.ascontiguousarray(states.T)


def ask_about_shared_gaps(data: Grid, items: Sequence[Item], choices: Choices) -> None:
    """People do not skip the very same items in numbers: that is a form without a name."""
    rows = np.flatnonzero(data.included)
    rows = rows[evenly(len(rows), 1000)]
    omitted = data.codes[rows] == OMITTED
    omitted &= ~omitted.all(axis=0) & (omitted.mean(axis=0) > 0.05)
    several = omitted.sum(axis=1) >= 3
    if several.sum() < 10:
        return
    pattern = patterns(omitted[several].T)
    sizes = np.bincount(pattern)
    gap = omitted[several][(pattern == sizes.argmax()).argmax()]
    # Hard items are skipped together too, but then many skip only some of them.
    skipped, shared = omitted[:, gap].sum(axis=1), patterns(omitted[:, gap].T)
    whole = skipped == gap.sum()
    some = (skipped > 1) & (np.bincount(shared)[shared] < 0.1 * len(rows))
    some &= ~(data.codes[rows][:, gap] == NOT_REACHED).any(axis=1)
    if np.ptp(np.flatnonzero(gap)) < PARTS_OF_A_QUESTION:
        return
    word = cells.token(items[int(gap.argmax())].answers.text(rows[whole.argmax()]))
    decided = word in map(cells.token, choices.codes)
    if decided or whole.sum() < max(10, 0.1 * len(rows), 5 * some.sum()):
        return
    raise Question(
        f"About {whole.mean():.0%} of the examinees have {cells.shown(word)} for the very same "
        f"items ({listed(np.array(data.items)[gap])}). Did they skip these, or were the items not "
        "on their form?",
        "Add a column that names each examinee's form, or give the code its meaning "
        "(option: codes).",
        {
            "They skipped them": {"codes": {word: "no answer"}},
            "The items were not on their form": {"codes": {word: "not presented"}},
        },
    )


def doubt_shared_ending(data: Grid) -> list[Note]:
    rows = np.flatnonzero(data.included)
    codes = data.codes[rows[evenly(len(rows), 2000)]]
    left = np.bincount((codes == NOT_REACHED).sum(axis=1), minlength=3)
    size = int(left[1:].argmax()) + 1
    beside = np.delete(left[max(size - 2, 1) : size + 3], min(size - 1, 2))
    if (size == 1 and left[0]) or left[size] < max(10, 0.1 * len(codes), 5 * beside.max(initial=0)):
        return []
    text = (
        f"About {left[size] / len(codes):.0%} of the examinees left exactly the last {size} of "
        "their items blank, which is read as not reached. If they had a shorter form, add a column "
        "'form' to the file; if those columns are not items, change their role."
    )
    return [Note(text, warning=True)]
