"""What a column's name says about it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

_VOCABULARY = {
    "id": "id ids identifier studentid personid userid subjectid candidateid idstud sid pid uid "
    "student examinee candidate subject person participant respondent pupil user username roll "
    "case barcode",
    "name": "name surname firstname lastname email mail",
    "form": "form forms booklet book idbook bookid version length variant testform formid nitems",
    "limit": "limit timelimit minutes min mins allowed allotted",
    "time": "time times rt latency duration sec secs seconds ms elapsed taken spent used date "
    "started completed timestamp confidence visits clicks",
    "total": "total totals tot sum subtotal score scores raw percent pct percentage percentile "
    "rank theta points pts mark marks pass passed fail failed result answered attempted reached "
    "weight weighted incorrect wrong comment comments note notes",
    "trait": "group condition cond arm treatment treated control gender sex female male girl boy "
    "age grade year class school site centre center district region state country language lang "
    "race ethnicity ethnic hispanic minority ell el esl lep iep sped sen frl frpl lunch ses "
    "disability accommodation accommodations accommodated accom extended flag flagged attempt "
    "retake repeater cohort session mode status absent present native urban rural gifted is has "
    "sch type itsex",
    "item": "item items itemid question questionid task problem q",
    "position": "position pos order trial seq sequence slot",
    "answer": "answer answers response responses resp choice chosen option selected",
    "points": "score scored scores points pts correct iscorrect accuracy acc credit mark right",
    "key": "key keys prikey correct solution right clave",
    "most": "max maximum possible out worth available value",
    "section": "section sections sect subtest segment segmentid part module",
    "passage": "passage testlet stimulus text case set unit cluster",
    "pretest": "pretest pilot field fieldtest ft unscored experimental tryout seeded",
    "counted": "scored operational op counts counted live",
    "extra": "extra extratime extended extendedtime extension additional ext et",
    "accommodation": "accommodation accommodations accommodated accom arrangement arrangements",
    "weight": "weight weights wgt wt totwgt houwgt senwgt fstuwt sampleweight pweight sampwt",
    "cluster": "school schoolid idschool cntschid schid cluster psu",
    "occasion": "year cohort session wave administration admin sitting term",
    "spent": "taken spent used elapsed duration dur timetaken timespent timeused totaltime "
    "testtime",
    "start": "start started starttime begin began opened onset shown",
    "end": "end ended endtime finish finished completed completion submitted stop at "
    "timestamp stamp",
}
_WORDS = {topic: frozenset(words.split()) for topic, words in _VOCABULARY.items()}
DESCRIBING = ("id", "name", "form", "limit", "time", "total", "trait")


@lru_cache(maxsize=4096)
def pieces(name: str) -> tuple[str, ...]:
    """The words and the numbers in a name, in lower case: `item`, `time`, `7` for `ItemTime_07`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return tuple(piece.lstrip("0") or "0" for piece in re.findall(r"[^\W\d_]+|\d+", spaced))


@lru_cache(maxsize=4096)
def words(name: str) -> frozenset[str]:
    return frozenset(piece for piece in pieces(name) if not piece.isdigit())


@lru_cache(maxsize=4096)
def about(name: str, *topics: str) -> bool:
    return any(words(name) & _WORDS[topic] for topic in topics)


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """Equal for names that differ only in case and spaces."""
    return "".join(name.casefold().split())


@lru_cache(maxsize=4096)
def spelling(name: str) -> str:
    """Equal for `Q1`, `q 01` and `Q_1`."""
    return " ".join(pieces(name.lower())) or name


def alike(names: Sequence[str]) -> list[str]:
    """Each name's `spelling`, unless that would make two of them one."""
    plain = list(map(spelling, names))
    return plain if len(set(plain)) == len(set(map(folded, names))) else list(map(folded, names))


def matched(names: Sequence[str], items: Sequence[str]) -> dict[str, int]:
    """The place among `items` of each name that has one: by spelling, or else by its numbers."""
    index = dict(zip(alike(items), range(len(items)), strict=True))
    index |= {folded(item): place for place, item in enumerate(items)}
    spellings = zip(names, map(folded, names), alike(names), strict=True)
    found = {name: index.get(own, index.get(plain, -1)) for name, own, plain in spellings}
    by_number = {numbers(item): place for place, item in enumerate(items)}
    # "Item 3" and a bare 3 are both Q3, but IT0003 may be any item.
    generic = all(words(name) <= _WORDS["item"] for name in names)
    if max(found.values(), default=0) < 0 and generic and len(by_number) == len(items):
        found = {name: by_number.get(numbers(name), -1) for name in names}
    return {name: place for name, place in found.items() if place >= 0}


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
