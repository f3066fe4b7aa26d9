"""What the scored responses show about the reading itself, and the notes that sum it up."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from speeddash.arrays import Ints
from speeddash.reading import cells
from speeddash.reading.choices import Question
from speeddash.reading.files import limits
from speeddash.reading.files.table import evenly
from speeddash.reading.infer.design.apart import ask_about_items
from speeddash.reading.infer.design.forms import patterns
from speeddash.reading.infer.design.sections import propose_sections
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.scores.codes import chosen_codes
from speeddash.reading.infer.shapes.beside import whole_name
from speeddash.reading.infer.steps import Inferred
from speeddash.reading.infer.thresholds import (
    ABOVE_CHANCE,
    CROWD,
    EDGE,
    FAR_MORE,
    FEW,
    MOST_FORMS,
    PARTS_OF_A_QUESTION,
    SAMPLE,
    SOME,
    STRAY,
)
from speeddash.reading.layout import Item
from speeddash.reading.names import counted, listed, span
from speeddash.reading.schema import MARKS, OPTION, Code
from speeddash.responses import ANSWERED, NOT_PRESENTED, NOT_REACHED, OMITTED, Note, Responses


def doubt(draft: Draft, data: Responses, found: Inferred) -> None:
    """Ask what only the scored responses can raise, and warn of the rest."""
    if not found.items:
        return
    rows = np.flatnonzero(data.included)
    rows = rows[evenly(len(rows), SAMPLE)]
    if len(data.orders) <= MOST_FORMS and data.order != "lost":
        _ask_about_shared_gaps(draft, data, found.items, rows)
    _doubt_shared_ending(draft, data, rows)
    ask_about_items(draft, data, found.people, found.keyed_by)
    propose_sections(draft, data)
    _doubt_keys(draft, found.items)
    _doubt_scores(draft, data, rows)


def _ask_about_shared_gaps(
    draft: Draft, data: Responses, items: Sequence[Item], rows: Ints
) -> None:
    """People do not skip the very same items in numbers: that is a form without a name."""
    status = np.full((len(rows), len(items) + 1), NOT_PRESENTED)
    np.put_along_axis(status, data.orders[data.form[rows]], data.status[rows], axis=1)
    omitted = status[:, :-1] == OMITTED
    omitted &= ~omitted.all(axis=0) & (omitted.mean(axis=0) > FEW / 2)
    several = omitted.sum(axis=1) >= limits.MIN_ITEMS
    if several.sum() < CROWD:
        return
    pattern = patterns(omitted[several].T)
    gap = omitted[several][(pattern == np.bincount(pattern).argmax()).argmax()]
    # Hard items are skipped together too, but then many skip only some of them.
    skipped, shared = omitted[:, gap].sum(axis=1), patterns(omitted[:, gap].T)
    whole = skipped == gap.sum()
    some = (skipped > 1) & (np.bincount(shared)[shared] < FEW * len(rows))
    some &= ~(status[:, :-1][:, gap] == NOT_REACHED).any(axis=1)
    questions = set(map(whole_name, np.array(data.item_names)[gap]))
    if np.ptp(np.flatnonzero(gap)) < PARTS_OF_A_QUESTION or len(questions) == 2:
        return
    item = items[int(gap.argmax())]
    held = np.flatnonzero(item.own(np.arange(len(data.ids))) == rows[whole.argmax()])
    word = cells.token(item.answers.text(held[0])) if len(held) else ""
    if word in chosen_codes(draft.choices) or whole.sum() < max(
        CROWD, FEW * len(rows), FAR_MORE * some.sum()
    ):
        return
    raise Question(
        f"About {whole.mean():.0%} of the examinees have {cells.shown(word)} for the very same "
        f"items ({listed(np.array(data.item_names)[gap])}). Did they skip these, or were the items "
        "not on their form?",
        "Add a column that names each examinee's form, or give the code its meaning "
        "(option: codes).",
        {
            "They skipped them": {"codes": {word: "no answer"}},
            "The items were not on their form": {"codes": {word: "not presented"}},
        },
    )


def _doubt_shared_ending(draft: Draft, data: Responses, rows: Ints) -> None:
    left = np.bincount((data.status[rows] == NOT_REACHED).sum(axis=1), minlength=3)
    size = int(left[1:].argmax()) + 1
    near = np.delete(left[max(size - 2, 1) : size + 3], min(size - 1, 2)).max(initial=0)
    if not (size == 1 and left[0]) and left[size] >= max(CROWD, FEW * len(rows), FAR_MORE * near):
        draft.warn(
            f"About {left[size] / len(rows):.0%} of the examinees left exactly the last {size} of "
            "their items blank, which is read as not reached. If they had a shorter form, add a "
            "column 'form' to the file; if those columns are not items, change their role."
        )


def _doubt_keys(draft: Draft, items: Sequence[Item]) -> None:
    unchosen, double = [], []
    for item, use in zip(items, draft.schema.items, strict=True):
        tally = item.answers.tally
        enough = sum(n for word, n in tally.items() if use.meanings[word] == OPTION) >= CROWD
        if use.included and enough and any(not tally.keys() & own for own in use.accepted.values()):
            unchosen.append(use.name)
        if any(len(own) > 1 and max(map(len, own)) == 1 for own in use.accepted.values()):
            double.append(use.name)
    if unchosen:
        draft.warn(
            f"Nobody chose the keyed answer to {listed(unchosen)}. Check the key (option: key)."
        )
    if double:
        draft.warn(f"The key has two answers for {listed(double)}, and either counts as right.")


def _doubt_scores(draft: Draft, data: Responses, rows: Ints) -> None:
    item, status, credit = data.orders[data.form[rows]], data.status[rows], data.credit[rows]
    answered, seen, size = status == ANSWERED, status <= OMITTED, len(data.items)
    given, met = (np.bincount(item[own], minlength=size) for own in (answered, seen))
    if (skipped := (met >= EDGE) & (given == 0) & data.included_items).any():
        draft.warn(
            f"Nobody answered {listed(np.array(data.item_names)[skipped])}, so it counts as "
            "omitted. If it was withdrawn or not scored, exclude it (option: exclude_items)."
        )
    options = data.items["options"].to_numpy()
    if (keyed := (options > 1) & [bool(use.accepted) for use in draft.schema.items]).any():
        chance = (given[keyed] / options[keyed]).sum()
        at_chance = np.count_nonzero(credit[keyed[item]]) < ABOVE_CHANCE * chance
        if at_chance and chance > FAR_MORE * CROWD and not draft.choices.trust_key:
            raise Question(
                "The scores are no better than guessing would give. Is the key for this form, and "
                "does it start at the first item?",
                "Correct the key (option: key), or say that it is right (option: trust_key).",
                {"Yes, the key is right": {"trust_key": True}},
            )
    earned = np.count_nonzero(credit, axis=1)
    zeros = (earned == 0) & answered.all(axis=1)
    if size >= 2 * CROWD and zeros.mean() > STRAY / 2 and (earned == 1).sum() < SOME * zeros.sum():
        draft.warn(
            f"About {zeros.mean():.0%} of the examinees have every item wrong. If they were "
            "absent, exclude them (option: exclude_ids), or leave their rows blank."
        )
    if credit[answered].all() and data.items["steps"].max() == 1:
        draft.warn("No answer is wrong. If a blank means wrong, say so (option: codes).")


def sum_up(draft: Draft, data: Responses) -> tuple[Note, ...]:
    """Every note, from what was read to what was not."""
    schema, names = draft.schema, data.item_names
    items = f" and {counted(len(names), 'item')} ({span(names)})" if names else ""
    first = f"Read {counted(len(data.ids), 'examinee')}{items}, laid out with {schema.shape}."

    def having(*meanings: str) -> list[Code]:
        return [code for code in schema.codes if code.meaning in meanings]

    texts = []
    if blanks := having("no answer", "not reached"):
        codes = ", ".join(f"{cells.shown(c.token)} ({counted(c.count, 'cell')})" for c in blanks)
        texts.append(
            f"Read as no answer: {codes}. These are omitted before an examinee's last answer, and "
            "not reached after it."
        )
    elif names and not (data.omitted.any() or data.not_reached.any()):
        texts.append(
            "No answer is missing anywhere. If the vendor scored blanks as wrong, ask for a file "
            "that keeps them."
        )
    if marks := sum(code.count for code in having(MARKS)):
        texts.append(
            f"Answers with several marks: {marks:,}. They are wrong unless the key has them."
        )
    for text, own in (
        ("With partial credit", [use for use in schema.items if use.steps > 1]),
        ("Pretest items, which take time and earn nothing", [u for u in schema.items if u.pretest]),
        ("Excluded, but keeping its position", [use for use in schema.items if not use.included]),
    ):
        texts += [f"{text}: {listed(use.name for use in own)}."] * bool(own)
    unused: dict[str, list[str]] = defaultdict(list)
    for name, reason in data.unused.items():
        unused[reason].append(name)
    texts += [f"Not used: {listed(own, EDGE)}. {reason}" for reason, own in unused.items()]
    return tuple(dict.fromkeys([Note(first), *draft.notes, *map(Note, (*texts, *schema.lapsed))]))
