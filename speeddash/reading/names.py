"""What a column's name says about it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

_VOCABULARY = {
    "id": "id ids identifier studentid personid userid subjectid candidateid idstud sid pid uid "
    "student examinee candidate subject person participant respondent pupil user username roll "
    "case barcode",
    "name": "name surname firstname lastname email mail",
    "form": "form forms booklet version length variant testform formid nitems",
    "limit": "limit timelimit minutes min mins allowed allotted",
    "time": "time times rt latency duration sec secs seconds ms elapsed taken spent used date "
    "started completed timestamp confidence visits clicks",
    "total": "total totals tot sum subtotal score scores raw percent pct percentage percentile "
    "rank theta points pts mark marks pass passed fail failed result answered attempted reached "
    "weight comment comments note notes",
    "trait": "group condition cond arm treatment treated control gender sex female male girl boy "
    "age grade year class school site centre center district region state country language lang "
    "race ethnicity ethnic hispanic minority ell el esl lep iep sped sen frl frpl lunch ses "
    "disability accommodation accommodations accommodated accom extended flag flagged attempt "
    "retake repeater cohort session mode status absent present native urban rural gifted is has",
    "item": "item items itemid question questionid task problem q",
    "position": "position pos order trial seq sequence slot",
    "answer": "answer answers response responses resp choice chosen option selected",
    "points": "score scored scores points pts correct iscorrect accuracy acc credit mark right",
    "key": "key keys prikey correct solution right clave",
}
_WORDS = {topic: frozenset(words.split()) for topic, words in _VOCABULARY.items()}
DESCRIBING = ("id", "name", "form", "limit", "time", "total", "trait")


@lru_cache(maxsize=4096)
def words(name: str) -> frozenset[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return frozenset(re.findall(r"[^\W\d_]+", spaced.casefold()))


@lru_cache(maxsize=4096)
def about(name: str, *topics: str) -> bool:
    return any(words(name) & _WORDS[topic] for topic in topics)


def folded(name: str) -> str:
    """Equal for names that differ only in case and spaces."""
    return "".join(name.casefold().split())


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """What the names of a numbered series share: `q#` for `Q12`."""
    return re.sub(r"\d+", "#", folded(name))


@lru_cache(maxsize=4096)
def numbers(name: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,18}", name)))


def natural(name: str) -> list[tuple[float, str]]:
    """A sort key that puts 9 before 10."""
    parts = re.findall(r"(\d{1,18}(?:\.\d+$)?)|(\D+)", name.casefold())
    return [(float(digits), "") if digits else (float("inf"), text) for digits, text in parts]


def listed(names: Iterable[str], most: int = 5) -> str:
    quoted = [f"'{name[:40]}'" for name in names]
    if len(quoted) > most:
        return f"{', '.join(quoted[:most])} and {len(quoted) - most:,} more"
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def span(names: Sequence[str]) -> str:
    return f"'{names[0]}' to '{names[-1]}'" if len(names) > 2 else listed(names)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
