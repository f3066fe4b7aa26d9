"""How each item is scored."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from speeddash.reading import cells
from speeddash.reading.apply import BLANKS
from speeddash.reading.choices import KeyNeeded
from speeddash.reading.files.table import MAX_CODES, Column
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.scores.codes import chosen_codes, declared, raw_items, raw_meanings
from speeddash.reading.infer.scores.points import scales_of, score_meanings
from speeddash.reading.infer.thresholds import (
    CROWD,
    ENOUGH_TO_SHOW_OPTIONS,
    FEW_CODES,
    MOST_LETTERS,
    NEARLY_ALL,
)
from speeddash.reading.layout import Item
from speeddash.reading.names import listed, natural
from speeddash.reading.schema import MARKS, OPTION, ItemUse
from speeddash.responses import CONSTRUCTED, UNKNOWN_OPTIONS


def explain_items(
    draft: Draft, items: Sequence[Item], excluded: Collection[str]
) -> tuple[ItemUse, ...]:
    """Codes that are not understood are marked `UNKNOWN`, for `ask_about_codes`."""
    choices, chosen = draft.choices, chosen_codes(draft.choices)
    raw, options = raw_items(items, choices)
    is_raw, shared = set(raw), tuple(sorted(options, key=natural))
    scales = scales_of([item for item in items if item.points or item not in is_raw], choices)

    def explained(item: Item) -> ItemUse:
        credits, steps, points = scales.get(item, ({}, 1, 1.0))
        if choices.partial in (None, "points"):
            points = item.worth or item.out_of or points
        use = ItemUse(
            item.name,
            credits=credits,
            points=points,
            steps=steps,
            section=item.section,
            passage=item.passage,
            pretest=item.pretest,
            included=item.name not in excluded,
        )
        if item in is_raw:
            meanings = raw_meanings(item, options)
        else:
            meanings = score_meanings(item.answers, use.credits, use.steps)
        stated = declared(item.answers) | chosen
        use = replace(use, meanings={word: stated.get(word, own) for word, own in meanings.items()})
        if own := use.codes(OPTION):
            alike = len(shared) <= CROWD and options.issuperset(own)
            use = replace(
                use, choices=shared if alike else tuple(sorted(own, key=natural)[:MAX_CODES])
            )
        if item.key is not None and item.points is None and item in is_raw:
            use = replace(use, accepted=_accepted(item, item.key, use, shared))
        return use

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
        if item.options is not None:
            return item.options
        tally = item.answers.tally
        answers = tally.total() - sum(tally[word] for word in use.codes(*BLANKS))
        if count > FEW_CODES or (answers and not count and len(usable)):
            return CONSTRUCTED
        return count if answers >= ENOUGH_TO_SHOW_OPTIONS and count > 1 else usual

    return tuple(
        replace(use, options=options(item, use, int(count)))
        for item, use, count in zip(items, uses, counts, strict=True)
    )
