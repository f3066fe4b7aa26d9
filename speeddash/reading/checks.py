"""Who and what is set aside, and the warnings that reading can give."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from speeddash.arrays import Bools, Ints
from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.choices import Choices, KeyNeeded
from speeddash.reading.codes import MARKS, Codebook
from speeddash.reading.files import limits
from speeddash.reading.files.table import evenly
from speeddash.reading.grid import OMITTED, RIGHT, Grid
from speeddash.reading.layout import Item
from speeddash.reading.names import counted, folded, listed, natural, stem
from speeddash.reading.people import People, level_key
from speeddash.responses import Note


def known(given: Iterable[str], names: Sequence[str], what: str, option: str) -> list[int]:
    """The places of `given` among `names`, all of which must be there."""
    index = {folded(name): place for place, name in enumerate(names)}
    if unknown := [name for name in given if folded(name) not in index]:
        raise InputError(
            f"There is no {what} {listed(unknown)} (option: {option}). Choose from "
            f"{listed(names, 8)}."
        )
    return [index[folded(name)] for name in given]


def included(states: Ints, people: People, choices: Choices) -> tuple[Bools, list[Note]]:
    absent = states.min(axis=0) > RIGHT
    excluded = np.zeros_like(absent)
    if choices.exclude_ids:
        if unknown := set(choices.exclude_ids) - set(people.ids):
            raise InputError(f"No examinee has the id {listed(unknown)} (option: exclude_ids).")
        excluded |= people.ids.isin(choices.exclude_ids)
    names = list(map(str, people.columns))
    for place, unwanted in zip(
        known(choices.exclude_groups, names, "group column", "exclude_groups"),
        choices.exclude_groups.values(),
        strict=True,
    ):
        values = people.columns.iloc[:, place].array
        keys = list(map(level_key, values.categories))
        levels = known(list(map(level_key, unwanted)), keys, "group", "exclude_groups")
        excluded |= np.isin(values.codes, levels)
    for _, column in people.columns.items():
        # Some vendors mark the absent in a column, and fill their rows with zeros.
        for level in column.cat.categories:
            if level.upper() in ("ABSENT", "ABS", "NO SHOW"):
                absent |= (column == level).to_numpy() & ~(states == RIGHT).any(axis=0)
    kept = ~(absent | excluded)
    if kept.sum() < limits.MIN_EXAMINEES:
        raise InputError(
            f"Only {kept.sum()} of the {counted(len(kept), 'examinee')} can be used, and at least "
            f"{limits.MIN_EXAMINEES} are needed. Add examinees who have answers."
        )
    reasons = {"absent, with no answer at all": absent, "excluded": excluded & ~absent}
    return kept, [
        Note(f"Set aside as {reason}: {counted(rows.sum(), 'examinee')}.")
        for reason, rows in reasons.items()
        if rows.any()
    ]


def code_notes(items: Sequence[Item], book: Codebook) -> list[Note]:
    counts: Counter[tuple[str, str]] = Counter()
    for item, meanings in zip(items, book.answers, strict=True):
        for word, count in item.answers.tally.items():
            counts[meanings[word], word] += count

    def having(*wanted: str) -> str:
        return ", ".join(
            f"{cells.shown(word)} ({counted(count, 'cell')})"
            for (meaning, word), count in counts.most_common()
            if meaning in wanted
        )

    notes = []
    if blank := having("no answer", "not reached"):
        text = "omitted before an examinee's last answer, and not reached after it"
        notes.append(Note(f"Read as no answer: {blank}. These are {text}."))
    elif not having("omitted"):
        text = "If the vendor scored blanks as wrong, ask for a file that keeps them."
        notes.append(Note(f"No answer is missing anywhere. {text}"))
    if marks := sum(count for (meaning, _), count in counts.items() if meaning == MARKS):
        text = "They are wrong unless the key asks for those marks."
        notes.append(Note(f"Answers with several marks: {marks:,}. {text}"))
    return notes


def same_items(data: Grid, people: People, versions: Ints | None) -> list[Note]:
    """Forms that shuffle their items over the same columns cannot be calibrated as they are."""
    if versions is not None and _differ(data, versions):
        raise KeyNeeded(
            "The forms have different keys, and the columns that are hard on one form are not "
            "hard on another. Does each column hold the same item on every form? If not, give a "
            "key with the columns form, position, item and key.",
            "If it does, say so (option: same_items).",
            {"Each column is the same item on every form": {"same_items": True}},
        )
    return [
        Note(
            f"The columns that are hard at one value of '{name}' are not hard at another, yet each "
            "is taken for one item. If the forms order their items differently, give each item "
            "its own column, and each form its order (option: orders).",
            warning=True,
        )
        for name in people.having("form")
        if _differ(data, people.columns[name].cat.codes.to_numpy())
    ]


def _differ(data: Grid, version: Ints) -> bool:
    """Whether two versions' shares right disagree by far more than chance."""
    rows = evenly(len(version), 2000)
    codes, version = data.codes[rows], version[rows]
    given = np.array([(codes[version == v] <= RIGHT).sum(axis=0) for v in np.unique(version)])
    right = np.array([(codes[version == v] == RIGHT).sum(axis=0) for v in np.unique(version)])
    shares = right / np.maximum(given, 1)
    for other in range(1, len(given)):
        both = (given[[0, other]] >= 20).all(axis=0)
        if both.sum() >= 10:
            one, two = shares[[0, other]][:, both]
            noise = (0.25 / given[[0, other]][:, both]).sum(axis=0).mean()
            if np.var(one - two) > max(4 * noise, 0.6 * (np.var(one) + np.var(two))):
                return True
    return False


def warnings(data: Grid, positions_given: bool) -> list[Note]:
    texts = []
    names = list(data.items)
    by_number = sorted(names, key=natural)
    stems = len(set(map(stem, names)))
    as_text = names in (sorted(names), sorted(names, key=str.casefold)) and stems < len(names) / 2
    if names != by_number and (as_text or (stems == 1 and not positions_given)):
        first = next(i for i, name in enumerate(names) if name != by_number[i])
        texts.append(
            f"The items {'look sorted as text' if as_text else 'are not in number order'} "
            f"({listed(names[max(first - 1, 0) :][:3])} come in that order), and every finding "
            "depends on the order. If the test ran by item number, order them so "
            "(option: sort_items)."
        )
    rows = np.flatnonzero(data.included)
    rows = rows[evenly(len(rows), 2000)]
    codes = data.codes[rows]
    right, taken = codes == RIGHT, codes <= OMITTED
    if len(rows) >= 30 and (skipped := taken.any(axis=0) & (codes > RIGHT).all(axis=0)).any():
        texts.append(
            f"Nobody answered {listed(np.array(names)[skipped])}, so it counts as omitted. If it "
            "was withdrawn or not scored, exclude it (option: exclude_items)."
        )
    if data.answers is not None and (choice := data.options > 1).any():
        chance = (taken[:, choice] / data.options[choice]).sum()
        if chance > 50 and right[:, choice].sum() < 1.15 * chance:
            texts.append(
                "The scores are no better than guessing would give. Check that the key is for "
                "this form, and that it starts at the first item."
            )
    zeros = ~right.any(axis=1) & ((codes < RIGHT).sum(axis=1) == len(names))
    if (
        len(names) >= 20
        and zeros.mean() > 0.01
        and (right.sum(axis=1) == 1).sum() < zeros.sum() / 3
    ):
        texts.append(
            f"About {zeros.mean():.0%} of the examinees have every item wrong. If they were "
            "absent, exclude them (option: exclude_ids), or leave their rows blank."
        )
    if not (codes < RIGHT).any():
        texts.append("No answer is wrong. If a blank means wrong, say so (option: codes).")
    return [Note(text, warning=True) for text in texts]
