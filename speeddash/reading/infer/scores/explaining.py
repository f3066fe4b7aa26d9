"""How each item is scored, and the questions that its codes raise."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from speeddash.reading import cells
from speeddash.reading.apply import BLANKS
from speeddash.reading.choices import KeyNeeded, Question
from speeddash.reading.files.table import MAX_CODES, Column, Table
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.scores.codes import chosen_codes, declared, raw_items, raw_meanings
from speeddash.reading.infer.scores.keys import REMEDY
from speeddash.reading.infer.scores.points import (
    credits_of,
    look_like_options,
    point_values,
    score_meanings,
)
from speeddash.reading.infer.thresholds import (
    CROWD,
    ENOUGH_TO_SHOW_OPTIONS,
    FEW_CODES,
    LONG_SERIES,
    MOST_LETTERS,
    NEARLY_ALL,
)
from speeddash.reading.layout import Item
from speeddash.reading.names import listed, natural, numbers, span
from speeddash.reading.schema import MARKS, OPTION, UNKNOWN, ItemUse
from speeddash.responses import CONSTRUCTED, UNKNOWN_OPTIONS


def explain_items(
    draft: Draft, items: Sequence[Item], excluded: Collection[str]
) -> tuple[ItemUse, ...]:
    """Codes that are not understood are marked `UNKNOWN`, for `ask_about_codes`."""
    choices, chosen = draft.choices, chosen_codes(draft.choices)
    raw, options = raw_items(items, choices)
    is_raw, shared = set(raw), tuple(sorted(options, key=natural))
    marked = {
        item: item.points or item.answers for item in items if item.points or item not in is_raw
    }
    marked = {
        item: replace(c, missing=c.missing.union(chosen)) if chosen else c
        for item, c in marked.items()
    }
    # Once several items have partial credit, a rare high score is no stray.
    several = sum(len(point_values(column, None, False)) > 1 for column in marked.values()) > 1
    trusting = several or choices.scored or choices.partial is not None
    in_points = any(
        max(point_values(c, None, False).values(), default=0) > 1 for c in marked.values()
    )

    def explained(item: Item) -> ItemUse:
        use = ItemUse(
            item.name,
            section=item.section,
            passage=item.passage,
            pretest=item.pretest,
            included=item.name not in excluded,
        )
        if column := marked.get(item):
            # The map's points are the top of the scale, or else the weight of a right answer.
            most = item.out_of or (item.worth if in_points else None)
            values = point_values(column, most or (np.inf if choices.scored else None), trusting)
            credits, steps, points = credits_of(values, most, choices.partial)
            credits |= {word: steps for word, meaning in chosen.items() if meaning == "right"}
            use = replace(use, credits=credits, steps=steps, points=points)
        if item in is_raw:
            meanings = raw_meanings(item, options)
        else:
            meanings = score_meanings(item.answers, use.credits, use.steps)
        stated = declared(item.answers) | chosen
        use = replace(use, meanings={word: stated.get(word, own) for word, own in meanings.items()})
        if own := use.codes(OPTION):
            listed = (
                shared
                if len(shared) <= CROWD and options.issuperset(own)
                else sorted(own, key=natural)
            )
            use = replace(use, choices=tuple(listed[:MAX_CODES]))
        if item.key is not None and item.points is None and item in is_raw:
            use = replace(use, accepted=_accepted(item, item.key, use, shared))
        whole = choices.partial in (None, "points")
        return replace(use, points=(whole and (item.worth or item.out_of)) or use.points)

    return _with_options(draft, items, list(map(explained, items)))


def _accepted(
    item: Item, key: Column, use: ItemUse, options: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    given = use.codes(OPTION, MARKS)
    accepted: dict[str, tuple[str, ...]] = {}
    for word in key.tally:
        marks = cells.marks(word)
        near = (
            len(word) == 1
            and word.isalnum()
            and {chr(ord(word) + d) for d in (-1, 1)} & set(options)
        )
        if word in options or near:
            accepted[word] = (word,)
        elif marks and marks <= set(options):
            # "A|C" accepts either option; "AC" asks for both.
            either = any(sign in word for sign in ("|", "/", " OR ")) or all(
                len(w) < 2 for w in given
            )
            both = [answer for answer in given if cells.marks(answer) == marks]
            accepted[word] = tuple(sorted(marks) if either else both)
        elif (
            use.included
            and (item.answers.translate(dict.fromkeys(given, 1)) & key.translate({word: 1})).any()
        ):
            raise KeyNeeded(
                f"The key has {cells.shown(word)} for item '{item.name}', but the options are "
                f"{listed(options, 8)}. What is the right answer?",
                "Correct the key (option: key), or exclude the item (option: exclude_items).",
                {f"Exclude '{item.name}'": {"exclude_items": [item.name]}},
            )
    return accepted


def _with_options(
    draft: Draft, items: Sequence[Item], uses: Sequence[ItemUse]
) -> tuple[ItemUse, ...]:
    """With each item's number of options: as stated, or as its answers show."""

    def shown(use: ItemUse) -> int:
        places = [at for at, word in enumerate(use.choices, 1) if use.meanings.get(word) == OPTION]
        # Where items alternate between A-D and F-J, the last letter is no count.
        return max(places, default=0) if len(use.choices) <= MOST_LETTERS else len(places)

    counts = np.array(list(map(shown, uses)), dtype=int)
    usable = counts[(counts > 1) & (counts <= FEW_CODES)]
    # A stray mark adds no option, so a tenth of the items must show as many.
    usual = int(np.quantile(usable, NEARLY_ALL, method="lower")) if len(usable) else UNKNOWN_OPTIONS

    def options(item: Item, use: ItemUse, count: int) -> int:
        answers = sum(
            n for word, n in item.answers.tally.items() if use.meanings[word] not in BLANKS
        )
        if item.options is not None:
            return item.options
        if count > FEW_CODES or (answers and not count and counts.any()):
            return CONSTRUCTED
        return count if answers >= ENOUGH_TO_SHOW_OPTIONS and count > 1 else usual

    return tuple(
        replace(use, options=options(item, use, int(count)))
        for item, use, count in zip(items, uses, counts, strict=True)
    )


def ask_about_codes(draft: Draft, items: Sequence[Item], table: Table) -> None:
    uses, choices = draft.schema.items, draft.choices
    unkeyed = [
        use
        for item, use in zip(items, uses, strict=True)
        if use.choices and not (item.key or item.points)
    ]
    several = any(use.steps > 1 for use in uses) and not (choices.scored or choices.partial)
    if len(items) < LONG_SERIES and (several or (unkeyed and unkeyed[0].choices[0].isdigit())):
        raise KeyNeeded(
            f"'{table.name}' looks like a list of examinees, not their responses: only "
            f"{listed(use.name for use in uses)} could be items. Add the file of responses.",
            "If they are items, give their key (option: key), or say that they hold points "
            "(option: scored).",
            {"They are items, and these are points": {"scored": True}},
        )
    if unkeyed:
        raise _ask_for_key(items, table, unkeyed[0].choices)
    if (
        several
        and not any(item.points for item in items)
        and look_like_options(items, uses, len(table))
    ):
        raise _ask_for_key(
            items, table, sorted(set().union(*(use.credits for use in uses)), key=natural)
        )
    chosen = chosen_codes(choices)
    for item, use in zip(items, uses, strict=True):
        own = [(item.answers, use.meanings)]
        if item.points:
            known = declared(item.points) | chosen
            own.append((item.points, score_meanings(item.points, use.credits, use.steps) | known))
        for column, meanings in own:
            if unknown := {word: 1 for word, meaning in meanings.items() if meaning == UNKNOWN}:
                at = column.translate(unknown) > 0
                word = cells.token(column.text(int(at.argmax())))
                count = sum(c.tally[word] for i in items for c in (i.answers, i.points) if c)
                raise _ask_what(
                    column,
                    int(at.argmax()),
                    table.place(item.examinees(at)[0]),
                    count,
                    not use.choices,
                )


def _ask_for_key(items: Sequence[Item], table: Table, options: Sequence[str]) -> KeyNeeded:
    answers: dict[str, dict] = {}
    digits = all(map(str.isdigit, options))
    if len(options) == 2:
        for right, wrong in (options[::-1], options):
            answers[f"They are scores: {right} is right and {wrong} is wrong"] = {
                "codes": {right: "right", wrong: "wrong"}
            }
    elif digits:
        answers["They are the points earned"] = {"scored": True}
    # A row with an id like the others' is an examinee, and nobody is scored against one.
    label = [cells.token(c.text(0)) for c in table.columns[:1] if c is not items[0].answers]
    unnamed = (
        not label or label[0] in ("", "0") or not numbers(label[0]) or not label[0].strip("09")
    )
    if (
        unnamed
        and not (table.parts or table.gathered)
        and not (digits and len(options) == 2 and not label)
    ):
        answers["The first row is the key"] = {"key_row": int(table.rows[0])}
    remedy = (
        " If they are scores, say what each means (option: codes)." if len(options) == 2 else ""
    )
    remedy = remedy or " If they are points, say so (option: scored)." * digits
    return KeyNeeded(
        f"The items {span([item.name for item in items])} hold the options chosen "
        f"({', '.join(option[:20] for option in options[:8])}), not scores. What is the "
        "answer key?",
        REMEDY + remedy,
        answers,
    )


def _ask_what(column: Column, row: int, place: str, count: int, scores: bool) -> Question:
    text = cells.tidy(column.text(row))
    word = cells.token(text)
    meanings = {
        "No answer": "no answer",
        "A wrong answer": "wrong",
        "A right answer": "right",
        "The item was not presented": "not presented",
    }
    answers: dict[str, dict] = {label: {"codes": {word: own}} for label, own in meanings.items()}
    if scores and (cells.number(word) or 0) > 0:
        answers["That many points"] = {"scored": True}
    return Question(
        f"Column '{column.name}' has {cells.shown(text)} in {place}, which is not a known answer "
        f"or score ({count:,} in all). What does it mean?",
        "Correct the cell, list it among the codes for no answer (option: omit), or give its "
        "meaning (option: codes).",
        answers,
    )
