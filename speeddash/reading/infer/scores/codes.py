"""What each code in the items' columns means: an option, a score, or no answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.choices import Choices
from speeddash.reading.files.table import MAX_CODES, Column, evenly, pooled
from speeddash.reading.infer.thresholds import CROWD, FEW, LATE_MARGIN, LATE_RISE, SAMPLE
from speeddash.reading.layout import Design, Item, is_exported
from speeddash.reading.names import natural
from speeddash.reading.schema import MARKS, OPTION, PARTIAL, UNKNOWN, Code, ItemUse
from speeddash.responses import NOT_REACHED, Responses

_UNSHOWN = re.compile(r"not (admin|present|appl|given|assign)|by design|valid skip", re.IGNORECASE)
_UNANSWERED = re.compile(r"not reached|omit|no response|missing", re.IGNORECASE)


def chosen_codes(choices: Choices) -> dict[str, str]:
    return {cells.token(code): meaning for code, meaning in choices.codes.items()}


def raw_items(items: Sequence[Item], choices: Choices) -> tuple[list[Item], set[str]]:
    """The items that hold the options chosen and not scores, and those options."""
    chosen = chosen_codes(choices)
    for item in items:
        if item.points is None and len(item.answers.used) > MAX_CODES < len(item.answers.tally):
            raise InputError(
                f"Column '{item.answers.name}' has {len(item.answers.used):,} different values, so "
                "it is not an item. Change its role (option: roles), or name the first and the "
                "last item (option: items)."
            )
    tally = pooled(item.answers for item in items)
    given = Counter({word: count for word, count in tally.items() if word not in chosen})
    for item in items:
        for word in item.answers.missing:
            given[word] -= item.answers.tally[word]
    family = cells.family(+given)
    if family == "text" and min(given["0"], given.total() - given["0"]) > FEW / 2 * given.total():
        family = "score"  # With a code that is not yet known.
    no_zeros = not given["0"] and (family == "number" or (family == "score" and given["2"] > 0))
    unscored = family in ("letter", "text") or no_zeros

    def is_raw(item: Item) -> bool:
        own = item.answers
        if item.points is not None:
            return True
        is_scores = own.family in ("score", "number") and own.tally["0"]
        if is_scores and family in ("letter", "text"):
            return False
        if item.key is not None:
            return bool(set(item.key.tally) - cells.BLANK_WORDS - {"CR"}) or not is_scores
        return unscored and item.out_of is None and not (choices.scored and family != "letter")

    raw = list(filter(is_raw, items))
    options = _options(raw, family == "text", chosen)
    return raw, options - _late_comers(raw, options)


def declared(column: Column) -> dict[str, str]:
    """What the file itself says that its codes mean."""
    meanings = dict.fromkeys(column.missing, "no answer")
    for pattern, meaning in ((_UNANSWERED, "no answer"), (_UNSHOWN, "not presented")):
        meanings |= {word: meaning for word, text in column.labels.items() if pattern.search(text)}
    return meanings


def _rewarded(item: Item) -> set[str]:
    """The answers that the key names, or that earn points."""
    if item.points is None:
        return set(item.key.tally) if item.key else set()
    earning = {
        w: w in cells.RIGHT_WORDS or 0 < (cells.number(w) or 0) < 8 for w in item.points.tally
    }
    return set(item.answers.take(np.flatnonzero(item.points.translate(earning))).tally)


def _options(raw: Sequence[Item], worded: bool, chosen: Mapping[str, str]) -> set[str]:
    """The keys' own answers, and those that continue the run A, B, C or 1, 2, 3 from them."""
    seen = set(pooled(item.answers for item in raw)) - set(chosen)
    right = set(pooled(item.key for item in raw if item.key)) - {"", "-", ".", "*"}
    if worded:
        return {word for word in seen if word not in cells.BLANK_WORDS and not _is_error(word)} | (
            right & seen
        )
    for item in raw:
        if item.points and item.answers.family == "letter":
            right |= {word for word in _rewarded(item) if len(word) == 1 and word.isalnum()}
    options = {word for word in right & seen if len(word) == 1 or word.isalpha()} - {
        word for word in right if len(word) > 1 and cells.marks(word) <= seen
    }
    options |= seen & {"YES", "NO", "TRUE", "FALSE"}
    for pair in ("TF", "YN"):
        options |= set(pair) if seen.issuperset(pair) and "E" not in seen else set()
    letters = cells.family(Counter(seen)) == "letter" or any(map(str.isalpha, options))
    for run in ("ABCDEFGHJK", "ABCDEFGHI") if letters else ("1234567", "01"):
        keyed = [index for index, word in enumerate(run) if word in right]
        for index, word in enumerate(run):
            follows = (
                index <= max(keyed, default=0 if run != "01" else -1) or run[index - 1] in options
            )
            if word in seen and follows and (word != "0" or word in right):
                options.add(word)
    return options


def _is_error(word: str) -> bool:
    """A spreadsheet's `#REF!` and the like."""
    return bool(re.fullmatch(r"#[A-Z/0]+[!?]", word))


def _late_comers(raw: Sequence[Item], options: set[str]) -> set[str]:
    """An option that is never right and takes over towards the end may be a code for no answer."""
    if len(raw) < CROWD or not (right := set().union(*map(_rewarded, raw))):
        return set()

    def shares(items: Sequence[Item], word: str) -> list[float]:
        tallies = [item.answers.tally for item in items]
        return [t[word] / max(sum(t[o] for o in options & t.keys()), 1) for t in tallies]

    early, last = raw[: len(raw) // 2], raw[-3:]
    never = (options - right) & last[0].answers.tally.keys()
    return {
        w
        for w in never
        if min(shares(last, w)) > LATE_RISE * median(shares(early, w)) + LATE_MARGIN
    }


def raw_meanings(item: Item, options: set[str]) -> dict[str, str]:
    # A letter that is no option stands for "missing" or "omitted", and so does a zero.
    blanks = cells.BLANKS | {"0"} | ({"M", "O"} if any(map(str.isalpha, options)) else set())
    marked = item.points is not None and (
        is_exported(item.answers) or item.answers.family == "text"
    )

    def meaning(word: str) -> str:
        if item.points and is_exported(item.answers):
            return OPTION if word else "no answer"
        if word in options:
            return OPTION
        if word in blanks:
            return "no answer"
        marks = cells.marks(word)
        if word in cells.MARK_WORDS or (len(marks) > 1 and marks <= options):
            return MARKS
        # A written answer that has been marked needs no explaining, unless many gave the same.
        own = marked and item.answers.tally[word] <= max(LATE_MARGIN * len(item.answers.codes), 1)
        return OPTION if (own and not _is_error(word)) or (marked and word in rewarded) else UNKNOWN

    rewarded = _rewarded(item) if marked else set()
    return {word: meaning(word) for word in item.answers.tally}


def list_codes(items: Sequence[Item], uses: Sequence[ItemUse]) -> tuple[Code, ...]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for item, use in zip(items, uses, strict=True):
        for word, count in item.answers.tally.items():
            counts[word][use.meanings[word]] += count
    found = [Code(word, by.total(), by.most_common(1)[0][0]) for word, by in counts.items()]
    rank = {UNKNOWN: 0, PARTIAL: 2, "right": 3, "wrong": 3, OPTION: 4, MARKS: 5}
    found.sort(key=lambda code: (rank.get(code.meaning, 1), natural(code.token)))
    return tuple(found[:MAX_CODES])


def settled_codes(
    codes: Sequence[Code], data: Responses, items: Sequence[Item], design: Design
) -> tuple[Code, ...]:
    """A code for no answer that only ever stands for one thing is shown as that."""
    number = {c.token: at for at, c in enumerate(codes, 1) if c.meaning == "no answer"}
    rows = np.flatnonzero(data.included)
    rows = rows[evenly(len(rows), SAMPLE)]
    held = design.arranged(items, (item.answers.translate(number) for item in items), np.uint8(0))
    held, status = held[:, rows].T, data.status[rows]

    def settled(code: Code) -> Code:
        own = set(status[held == number[code.token]].tolist())
        if not own and len(design.orders) > 1 and code.count > len(data.ids) / SAMPLE * CROWD:
            return replace(code, meaning="not presented")
        return replace(code, meaning="not reached") if own == {NOT_REACHED} else code

    return tuple(settled(code) if code.token in number else code for code in codes)
