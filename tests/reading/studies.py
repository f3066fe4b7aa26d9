"""Random studies with a known reading, and every way of writing one down."""

import csv
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pandas as pd

from tests.reading.codes import NOT_PRESENTED, NOT_REACHED, OMITTED

NAMES = ["Q{}", "i{:02}", "Item {}", "item_{}", "{}", "Q. {} /1.00", "V{}", "MA{}x"]
BLANKS = ["", "", "NA", ".", "-", "*", "9", "99"]
SITES = ["North", "Sur de España", "Île-de-France", "East, upper"]


@dataclass
class Study:
    rng: np.random.Generator
    ids: list
    limit: np.ndarray
    form: np.ndarray
    orders: list
    names: list
    key: np.ndarray
    """(items,) options from 0."""
    answers: np.ndarray
    """(examinees, items) options from 0, and -1 for none."""
    codes: np.ndarray

    def pick(self, *options):
        return options[self.rng.integers(len(options))]

    def people(self):
        columns = {self.pick("id", "Student ID", "candidate"): self.ids, "limit": self.limit}
        if len(self.orders) > 1:
            label = self.pick(lambda f: "ABC"[f], lambda f: f"{len(self.orders[f])} items")
            columns[self.pick("form", "length", "Booklet")] = [label(f) for f in self.form]
        if self.pick(True, False):
            columns["site"] = self.rng.choice(SITES, len(self.ids))
        if self.pick(True, False):
            columns[self.pick("ell", "female", "flagged")] = self.rng.integers(0, 2, len(self.ids))
        return pd.DataFrame(columns).astype(str)

    def scores(self, blank=None, signs=None):
        signs = signs or self.pick(("0", "1"), ("0.00", "1.00"), ("FALSE", "TRUE"), ("0,0", "1,0"))
        blank = self.pick(*BLANKS) if blank is None else blank
        return np.array([*signs, blank, blank, blank])[self.codes]

    def raw(self, blank=None):
        """The answers and the key, in letters of either case or in digits."""
        signs = list(self.pick("ABCDE", "abcde", "12345"))
        cells = np.array([*signs, self.pick(*BLANKS) if blank is None else blank])[self.answers]
        return cells, [signs[option].upper() for option in self.key]

    def wide(self, cells):
        frame = pd.concat([self.people(), pd.DataFrame(cells, columns=self.names)], axis=1)
        if self.pick(True, False):
            frame["Total"] = (self.codes == 1).sum(axis=1).astype(str)
            frame["passed"] = ((self.codes == 1).mean(axis=1) > 0.5).astype(int).astype(str)
        return frame


def random_study(seed, forms=False, shuffled=False):
    rng = np.random.default_rng(seed)
    n, items, options = rng.integers(90, 160), rng.integers(14, 45), rng.integers(4, 6)
    orders = [np.arange(items)]
    if shuffled:
        orders += [rng.permutation(items)]
    elif forms:
        short = rng.permutation(items - 1)[: items - 6] if seed % 2 else np.arange(items - 6)
        orders += [np.sort(short), np.arange(items - 3)]
    form = rng.integers(len(orders), size=n)
    key = rng.integers(options, size=items)
    knows = rng.logistic(size=(n, items)) < rng.normal(size=(n, 1)) - rng.normal(size=items)
    answers = np.where(knows, key, rng.integers(options, size=(n, items)))
    answers[:, rng.integers(items)] = (key[0] + 1) % options  # Everyone picks one option.
    answers[rng.random((n, items)) < 0.03] = -1
    codes = np.full((n, items), NOT_PRESENTED, dtype=np.uint8)
    for row in range(n):
        order = orders[form[row]]
        stop = rng.integers(len(order) // 2, len(order)) if rng.random() < 0.3 else len(order)
        given = np.full(items, -1)
        given[order[:stop]] = answers[row, order[:stop]]
        answers[row] = given
        last = np.flatnonzero(given[order] >= 0)[-1]
        codes[row, order] = np.where(given < 0, OMITTED, given == key)[order]
        codes[row, order[last + 1 :]] = NOT_REACHED
    pattern = NAMES[rng.integers(len(NAMES))]
    ids = [("{:05}", "S{}", "{}")[seed % 3].format(i) for i in rng.permutation(2000)[:n] + 11]
    limit = rng.choice(["50 min", "60 min"], n)
    names = [pattern.format(j + 1) for j in range(items)]
    return Study(rng, ids, limit, form, orders, names, key, answers, codes)


def rows_of(frame):
    return [list(frame.columns), *frame.to_numpy().tolist()]


def dressed(study, rows):
    """With titles above, averages below, and empty rows and columns, each by chance."""
    width = len(rows[0])
    if study.pick(True, False):
        rows = [*rows, ["Average", *(f"0.{study.rng.integers(11, 99)}" for _ in range(width - 1))]]
    if study.pick(True, False):
        rows = [*rows[:9], [""] * width, *rows[9:], [], ["Printed by the scoring service"]]
    if study.pick(True, False):
        rows = [["Field test, spring"], ["Exported:", "2026-03-01"], [], *rows]
    if study.pick(True, False):
        rows = [[], *(["", *row[:1], "", *row[1:]] for row in rows)]
    return rows


def save(study, rows, folder, name="responses", kind=None):
    kind = kind or study.pick("csv", "csv", "csv", "txt", "xlsx")
    path = folder / f"{name}.{kind}"
    if kind == "xls":
        import xlwt

        book = xlwt.Workbook()
        sheet = book.add_sheet("data")
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                sheet.write(r, c, _typed(cell))
        book.save(path)
    elif kind in ("xlsx", "ods"):
        cells = zip_longest(*([_typed(cell) for cell in row] for row in rows))
        frame = pd.DataFrame(np.array(list(cells), dtype=object).T)
        with pd.ExcelWriter(path) as book:
            if study.pick(True, False):
                pd.DataFrame(["About this file", "Confidential"]).to_excel(book, sheet_name="About")
            frame.to_excel(book, sheet_name="Data", header=False, index=False)
    else:
        encoding = study.pick("utf-8", "utf-8-sig", "utf-16", "cp1252")
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(
                file,
                delimiter=study.pick(*",,;\t|"),
                lineterminator=study.pick("\n", "\r\n", "\r"),
                quoting=study.pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
            ).writerows(rows)
    return path


def _typed(cell):
    if cell in ("TRUE", "FALSE"):
        return cell == "TRUE"
    return int(cell) if cell.isdigit() and len(cell) < 3 and cell[:-1] != "0" else cell or None


def scored(study, folder):
    return save(study, dressed(study, rows_of(study.wide(study.scores()))), folder), {}


def typed_key(study, folder):
    cells, key = study.raw()
    lines = "\n".join(f"{n + 1}. {answer}" for n, answer in enumerate(key))
    key = study.pick(key, "".join(key), " ".join(key).lower(), ", ".join(key), lines)
    return save(study, dressed(study, rows_of(study.wide(cells))), folder), {"key": key}


def key_file(study, folder):
    cells, key = study.raw()
    pairs = [[name, answer] for name, answer in zip(study.names, key, strict=True)]
    grid = study.pick(
        [study.names, key],
        [["item", *study.names], ["key", *key]],
        [key],
        [[answer] for answer in key],
        [["Answer"], *([answer] for answer in key)],
        pairs,
        [["item", "key"], *pairs[::-1]],
        [["Answer key"], [], ["No", "Correct", "Points"], *([*pair, "1"] for pair in pairs)],
    )
    responses = save(study, rows_of(study.wide(cells)), folder)
    path = save(study, grid, folder, study.pick("key", "solution"))
    return study.pick((responses, {"key": path}), ([path, responses], {}))


def key_row(study, folder):
    cells, key = study.raw()
    frame = study.wide(cells)
    rows, right = rows_of(frame), dict(zip(study.names, key, strict=True))
    row = [study.pick("KEY", "Key", "Answer key"), *(right.get(c, "") for c in frame.columns[1:])]
    rows.insert(study.pick(0, 1, len(rows)), row)
    return save(study, dressed(study, rows), folder), {}


def headerless(study, folder):
    rows = rows_of(pd.concat([study.people().iloc[:, :2], pd.DataFrame(study.scores())], axis=1))
    return save(study, rows[1:], folder), {}


def strings(study, folder):
    blank = study.pick(" ", ".", "-", "*", "9")
    cells, key = study.pick(study.raw(blank), (study.scores(blank, "01"), None))
    frame = study.people().assign(responses=["".join(row).rstrip() for row in cells])
    return save(study, rows_of(frame), folder), {"key": key}


def lined_up(study, folder):
    blank = study.pick(" ", ".", "9")
    cells, key = study.pick(study.raw(blank), (study.scores(blank, "01"), None))
    between, start = study.pick("", "", " "), study.pick("{:<8}", "{:>7} ")
    lines = [start.format(i) + between.join(row) for i, row in zip(study.ids, cells, strict=True)]
    (folder / "responses.dat").write_text("\n".join(lines))
    return folder / "responses.dat", {"key": key}


def scanned(study, folder):
    cells, key = study.raw()
    parts = {"Stu{}": cells, "PriKey{}": np.tile(key, (len(cells), 1))}
    parts["Points{}"] = (study.codes == 1).astype(int).astype(str)
    parts.pop(study.pick("PriKey{}", "Points{}", None), None)
    places = [(part, j) for j in range(len(key)) for part in parts]
    places = study.pick(places, sorted(places))
    columns = pd.DataFrame({part.format(j + 1): parts[part][:, j] for part, j in places})
    return save(study, rows_of(pd.concat([study.people(), columns], axis=1)), folder), {}


def long(study, folder):
    people, (cells, key), scores = study.people(), study.raw(), study.scores()
    kept = study.pick(["score"], ["response", "key"], ["response", "score"], ["response"])
    rows = [
        [*who, study.names[j], str(place + 1), cells[row, j], key[j], scores[row, j]]
        for row, who in enumerate(people.to_numpy())
        for place, j in enumerate(study.orders[study.form[row]])
        if study.codes[row, j] < OMITTED
    ]
    frame = pd.DataFrame(rows, columns=[*people, "item", "position", "response", "key", "score"])
    frame = frame[[*people, "item", "position", *kept]]
    frame["rt"] = study.rng.lognormal(2, 1, len(frame)).round(2).astype(str)
    key = pd.DataFrame({"item": study.names, "key": key}) if kept == ["response"] else None
    return save(study, rows_of(frame), folder, kind="csv"), {"key": key}


def file_per_form(study, folder):
    frame = study.wide(study.scores())
    others = [name for name in frame if name not in study.names]
    return [
        save(
            study,
            rows_of(frame.loc[study.form == index, others + [study.names[j] for j in order]]),
            folder,
            f"part {index}",
        )
        for index, order in enumerate(study.orders)
    ], {}


def data_frame(study, folder):
    points = np.array([0, 1, np.nan, np.nan, np.nan])[study.codes]
    items = pd.DataFrame(points, columns=study.names).astype(study.pick(float, "Int64", "boolean"))
    frame = pd.concat([study.people(), items], axis=1)
    return study.pick(frame, frame.set_index(frame.columns[0])), {}
