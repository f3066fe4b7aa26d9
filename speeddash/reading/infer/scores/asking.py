"""The questions that the codes raise: a missing key, or a code that is not understood."""

from collections.abc import Sequence
from itertools import takewhile

from speeddash.reading import cells
from speeddash.reading.choices import Choices, KeyNeeded, Question
from speeddash.reading.files.table import Column, Table
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.scores.codes import chosen_codes, declared
from speeddash.reading.infer.scores.keys import REMEDY
from speeddash.reading.infer.scores.points import look_like_options, score_meanings
from speeddash.reading.infer.scores.unanswered import closing_code
from speeddash.reading.infer.shapes.runs import ask_whether_items
from speeddash.reading.infer.thresholds import LONG_SERIES
from speeddash.reading.layout import Item
from speeddash.reading.names import listed, natural, numbers, span
from speeddash.reading.schema import UNKNOWN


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
    # Ratings have no zero, and are given after the clock has stopped.
    tail = list(takewhile(lambda i: _is_rating(i, choices), items[::-1]))[::-1]
    if several and len(tail) < len(items) / 2:
        ask_whether_items([item.answers for item in tail], set())
    if several and not items[-1].points and (word := closing_code(items, uses, len(table))):
        at = items[-1].holding([word])
        count, place = (
            sum(i.answers.tally[word] for i in items),
            table.place(items[-1].examinees(at)[0]),
        )
        raise _ask_what(items[-1].answers, int(at.argmax()), place, count, True)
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


def _is_rating(item: Item, choices: Choices) -> bool:
    own = item.answers
    stated = own.role or item.points or item.key or item.rows is not None or item.worth
    return (
        not (stated or choices.items)
        and own.family == "number"
        and own.tally["1"] > 0 == own.tally["0"]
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
