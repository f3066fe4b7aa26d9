"""What a cell's text can stand for."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

RIGHT_WORDS = {"1", "TRUE", "CORRECT", "RIGHT", "FULL CREDIT", "WAHR", "VRAI", "VERDADERO"}
WRONG_WORDS = {"0", "FALSE", "INCORRECT", "WRONG", "NO CREDIT", "FALSCH", "FAUX", "FALSO"}
YES_WORDS = {"1", "TRUE", "T", "YES", "Y", "X"}
NO_WORDS = {"0", "FALSE", "F", "NO", "N"}
BLANK_WORDS = {
    *("", ".", "-", "--", "*", "_", "NA", "N/A", "N.A.", "#N/A", "<NA>", "NAN", "NULL", "#NULL!"),
    *("\\N", "NONE", "BLANK", "OMIT", "OMITTED", "MISSING", "SKIP", "SKIPPED", "NO ANSWER", "NR"),
    *("NO RESPONSE", "NOT REACHED", "NOT ANSWERED", "UNANSWERED", "NOT ATTEMPTED", "ABS"),
    *("ABSENT", "NO ANSWER GIVEN", "NOT SEEN", "TIMED OUT", "TIMEOUT"),
}
BLANK_WORDS |= {form.format(word) for word in BLANK_WORDS for form in ("<{}>", "({})", "[{}]")}
BLANK_NUMBERS = {"8", "9", "88", "98", "99", "999", "-8", "-9", "-98", "-99", "-999"}
BLANKS = BLANK_WORDS | BLANK_NUMBERS
MARK_WORDS = {"MULT", "MULTI", "MULTIPLE", "DOUBLE"}

_NUMBER = re.compile(r"[+-]?(\d{1,12}([.,]\d*)?|[.,]\d+)(E[+-]?\d\d?)?", re.ASCII)
_SIGNS = str.maketrans("\u2212\u2013\u2014", "---", "\0\x1a\u200b\ufeff")
_BETWEEN_MARKS = re.compile(r"[\s,.;|/+&()\[\]]+|\bOR\b")


def tidy(text: str) -> str:
    """Without stray spaces, and without the quotes that keep a spreadsheet from altering it."""
    if text.isalnum():
        return text
    text = " ".join(unicodedata.normalize("NFC", text).translate(_SIGNS).split())
    quoted = re.fullmatch(r"""=?"(.*)"|'([^']*)'?""", text)
    return (quoted[1] or quoted[2] or "").strip() if quoted else text


@lru_cache(maxsize=4096)
def token(text: str) -> str:
    """One spelling for each answer: `1,00` is `1`, and ` b` is `B`."""
    text = unicodedata.normalize("NFKC", tidy(text)).upper()
    return f"{float(text.replace(',', '.')) + 0.0:.12g}" if _NUMBER.fullmatch(text) else text


def number(word: str) -> float | None:
    return float(word.replace(",", ".")) if _NUMBER.fullmatch(word) else None


def marks(word: str) -> frozenset[str]:
    """The options in a cell such as `AC` or `(1,3)`."""
    return frozenset(_BETWEEN_MARKS.sub("", word))


@lru_cache(maxsize=4096)
def kind(word: str) -> str:
    """Of a token: "blank", "score" (0 or 1), "number" (a small one), "letter" or "text"."""
    if word in BLANKS:
        return "blank"
    if word in RIGHT_WORDS or word in WRONG_WORDS:
        return "score"
    if (value := number(word)) is not None:
        return "number" if abs(value) < 8 else "text"
    is_letter = (len(word) == 1 and word.isalpha()) or word in {"YES", "NO", *MARK_WORDS}
    return "letter" if is_letter or set() < marks(word) <= set("ABCDE") else "text"


def family(tally: Mapping[str, int]) -> str:
    """The kind that a column's tokens are, allowing for a few strays."""
    kinds = dict.fromkeys(("blank", "score", "number", "letter", "text"), 0)
    for word, count in tally.items():
        kinds[kind(word)] += count
    filled = sum(kinds.values()) - kinds["blank"]
    if not filled:
        return "blank"
    if kinds["letter"] >= 0.8 * filled:
        return "letter"
    if kinds["score"] + kinds["number"] >= 0.8 * filled:
        return "score" if kinds["number"] <= 0.02 * filled else "number"
    return "text"


def id_text(text: str) -> str:
    """Tidy, and without the `.0` that a spreadsheet puts after a whole number."""
    return text if text.isalnum() else re.sub(r"^(\d+)\.0$", r"\1", tidy(text))


def shown(word: str) -> str:
    return f"'{word[:40]}'" if word else "a blank"
