"""Item times and the time used, in every form in which exports keep them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from speeddash import InputError
from speeddash.reading import Choices, Question, examine, read, read_files

NAMES = [f"Q{n + 1}" for n in range(20)]
NOON = pd.Timestamp("2026-03-02 12:00")


@pytest.fixture
def seconds(scores, truth):
    """Whole seconds. The first forty examinees run out of time, at different items."""
    times = np.random.default_rng(4).lognormal(3.8, 0.5, truth.shape).round()
    for row in range(40):
        times[row, 12 + row % 8 :] = truth[row, 12 + row % 8 :] = np.nan
    scores.iloc[:, 1:] = truth
    return times


def written(values, write):
    return np.vectorize(lambda v: "" if np.isnan(v) else write(int(v)), [object])(values)


def beside(scores, values, pattern="Q{}_seconds"):
    return scores.join(pd.DataFrame(values, columns=[pattern.format(n + 1) for n in range(20)]))


def long(scores, **columns):
    rows = scores.melt("id", var_name="item", value_name="score")
    rows = rows.assign(**{name: np.ravel(values, "F") for name, values in columns.items()})
    return rows.dropna(subset="score").sort_values("id", kind="stable").reset_index(drop=True)


def stamp(second):
    return str(NOON + pd.Timedelta(seconds=second))


FORMS = {
    "Q{}_seconds": str,
    "Q{}_time": str,
    "RT{}": lambda s: str(1000 * s),
    "T{}": str,
    "Time on Q{} (min)": lambda s: f"{s / 60:.6f}",
    "Q{:02} duration": lambda s: f"{s // 60}:{s % 60:02}",
    "Q{}-duration": lambda s: f"PT{s // 60}M{s % 60}S",
    "time.{}": lambda s: f"0:{s // 60:02}:{s % 60:02}",
    "Q{}_S": lambda s: f"{s},0",
    "Q{}_ms": lambda s: f"{1000 * s:,}",
    "Q{} time spent": lambda s: f"{s // 60} min {s % 60} secs",
}


@pytest.mark.parametrize("pattern", FORMS)
def test_item_times_beside_the_answers(scores, truth, seconds, saved, pattern):
    data = read(saved(beside(scores, written(seconds, FORMS[pattern]), pattern)))
    assert_array_equal(data.scored, truth)
    assert_allclose(data.seconds, seconds, rtol=1e-4)
    assert_allclose(data.time_used, np.nansum(seconds, axis=1), rtol=1e-4)


def test_each_time_next_to_its_answer(scores, truth, seconds, saved):
    table = beside(scores, seconds)[
        ["id", *(f"{name}{end}" for name in NAMES for end in ("", "_seconds"))]
    ]
    data = read(saved(table))
    assert_array_equal(data.scored, truth)
    assert_allclose(data.seconds, seconds)


@pytest.mark.parametrize(("name", "factor"), [("seconds", 1), ("rt", 1000), ("ItemTime", 1)])
def test_item_times_in_one_row_per_answer(scores, truth, seconds, name, factor):
    data = read(long(scores, **{name: seconds * factor}))
    assert_array_equal(data.scored, truth)
    assert_allclose(data.seconds, seconds, rtol=1e-6)


@pytest.mark.parametrize("shape", [beside, long])
def test_a_running_clock_with_a_revisit(scores, seconds, shape):
    order = [0, 2, 3, 1, *range(4, 20)]  # Everyone comes back to the second item.
    clock = np.empty_like(seconds)
    clock[:, order] = seconds[:, order].cumsum(axis=1)
    table = beside(scores, clock, "Q{}_time") if shape is beside else long(scores, elapsed=clock)
    assert_allclose(read(table).seconds, seconds)
    assert_allclose(
        read(table, running_clock=False, item_time_unit="seconds").seconds[-1:], clock[-1:]
    )


@pytest.mark.parametrize(
    "write", [stamp, lambda s: stamp(s)[11:], lambda s: str(1772452800_000 + 1000 * s)]
)
def test_time_stamps(scores, seconds, write):
    ends = written(seconds.cumsum(axis=1), write)
    starts = written(seconds.cumsum(axis=1) - seconds, write)
    assert_allclose(read(long(scores, start=starts, end=ends)).seconds, seconds, rtol=1e-6)
    both = beside(beside(scores, starts, "Q{}_start"), ends, "Q{}_end")
    assert_allclose(read(both).seconds, seconds, rtol=1e-6)
    alone = read(long(scores, timestamp=ends)).seconds.to_numpy()
    assert np.isnan(alone[:, 0]).all()
    assert_allclose(alone[:, 1:], seconds[:, 1:], rtol=1e-6)
    begun = beside(scores.assign(Started=write(0)), ends, "Q{} submitted")
    assert_allclose(read(begun).seconds, seconds, rtol=1e-6)
    opened = read(long(scores, onset=starts)).seconds.to_numpy()
    assert_allclose(opened[40:, :-1], seconds[40:, :-1], rtol=1e-6)


@pytest.mark.parametrize("answers", ["wide", "long"])
@pytest.mark.parametrize("times", ["same headings", "own headings", "long"])
def test_times_in_a_second_file_for_some_examinees(scores, truth, seconds, saved, answers, times):
    table = {
        "same headings": beside(scores[["id"]], seconds, "Q{}"),
        "own headings": beside(scores[["id"]], seconds, "RT{}"),
        "long": long(scores, rt=seconds).drop(columns="score"),
    }[times]
    table = table[table["id"] >= "s030"].sample(frac=1, random_state=0)
    seconds[:30] = np.nan
    files = [saved(table, "b.csv"), saved(scores if answers == "wide" else long(scores), "a.csv")]
    found = examine(files, Choices())
    assert [use.role for use in found.schema.files] == ["times", "responses"]
    assert_array_equal(found.responses.scored, truth)
    assert_allclose(found.responses.seconds, seconds)


def test_times_on_a_second_sheet(scores, seconds, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        scores.to_excel(book, sheet_name="Scores", index=False)
        beside(scores[["id"]], seconds / 60, "Q{}").to_excel(
            book, sheet_name="Minutes", index=False
        )
    assert_allclose(read(tmp_path / "book.xlsx").seconds, seconds, rtol=1e-5)


@pytest.mark.parametrize("running", [False, True])
def test_the_parts_of_a_screen_share_its_time(scores, seconds, running):
    table = scores.rename(columns={"Q3": "Q2b", "Q2": "Q2a"})
    seconds[:, 1] = seconds[:, 2] = seconds[:, 1] / 2
    times = seconds.cumsum(axis=1) if running else seconds * np.where(np.arange(20) == 2, 2, 1)
    data = read(
        beside(table, times).drop(columns="Q2_seconds").rename(columns={"Q3_seconds": "Q2_seconds"})
    )
    assert_allclose(data.seconds, seconds)
    assert data.items["screen"][:4].tolist() == [-1, 0, 0, -1]


def test_the_naming_of_pisa(truth, seconds):
    rng, columns = np.random.default_rng(0), {"CNTSTUID": np.arange(200) + 7000}
    for n in range(20):
        unit = f"M{400 + n // 2}Q0{n % 2 + 1}"
        columns[f"D{unit}C" if n % 7 == 3 else f"C{unit}S"] = truth[:, n]
        columns |= {f"C{unit}T": seconds[:, n] * 900, f"C{unit}TT": seconds[:, n] * 1000}
        columns |= {f"C{unit}A": rng.integers(1, 30, 200), f"C{unit}V": rng.integers(1, 3, 200)}
    data = read(pd.DataFrame(columns))
    assert_array_equal(data.scored, truth)
    assert_allclose(data.seconds, seconds, rtol=1e-6)


def test_bad_item_times_are_counted_and_unknown(scores, seconds):
    values = seconds.astype(object)
    values[50:56, 3], seconds[50:56, 3] = (0, -9, "", "oops", 16 * 86_400, "n/a"), np.nan
    found = examine([beside(scores, values)], Choices())
    assert_allclose(found.responses.seconds, seconds)
    assert dict(found.schema.item_times.set_aside) == {
        "missing beside an answer": 2,
        "not a time": 1,
        "negative": 1,
        "zero": 1,
        "far too long": 1,
    }
    assert any("1 far too long" in note.text for note in found.responses.notes)


def test_an_item_time_in_doubt_is_asked_about(scores, seconds):
    table = beside(scores, seconds / 60, "Q{}_time")
    with pytest.raises(Question, match="option: item_time_unit") as asked:
        read(table)
    (minutes,) = (own for text, own in asked.value.answers.items() if text.startswith("Minutes"))
    assert_allclose(read_files([table], Choices().updated(minutes)).seconds, seconds, rtol=1e-5)
    assert_allclose(read(table.assign(limit=20)).seconds, seconds, rtol=1e-5)


@pytest.fixture
def used():
    return 60 * np.random.default_rng(5).integers(20, 55, 200).astype(float)


USED = {
    "Time taken": lambda s: f"{s // 60} mins" if s < 3000 else f"0 hours {s // 60} mins 0 secs",
    "Duration": str,
    "Duration (min)": lambda s: str(s // 60),
    "time_used": lambda s: str(s // 60),
    "TotalTime": lambda s: str(1000 * s),
    "Elapsed": lambda s: f"{s // 60}:00",
    "Time spent": lambda s: f"0:{s // 60}",
    "Test duration": lambda s: str(pd.Timedelta(seconds=s)),
    "Completion time": lambda s: f"{s // 60}:00",
    "Time (saved again)": lambda s: f"{s // 60}:00" + ":00" * (s >= 24 * 60),
    "Duration (s)": lambda s: f"{s:,}",
    "Minutes": lambda s: str(s // 60),
    "ResultResponseTimeSecond": str,
}


@pytest.mark.parametrize("name", USED)
def test_the_time_used(scores, used, name):
    scores[name] = written(used, USED[name])
    for table in (scores, long(scores.drop(columns=name)).merge(scores[["id", name]])):
        data = read(table)
        assert_allclose(data.time_used, used, rtol=1e-6)
        assert data.seconds is None and data.limit_column is None


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d %H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%d %B %Y %I:%M %p", "%H:%M"],
)
def test_the_time_used_from_start_and_end_across_midnight(scores, used, form):
    start = NOON + pd.to_timedelta(np.arange(200) + 600, "min")
    end = start + pd.to_timedelta(used, "s")
    table = scores.assign(**{"Started on": start.strftime(form), "Completed": end.strftime(form)})
    assert_allclose(read(table).time_used, used)


def test_bad_totals_and_totals_over_the_limit(scores, used):
    texts = written(used, USED["Time taken"])
    texts[:4], used[:4] = (
        ("16 days 14 hours", "-", "0 secs", "1 hour 10 mins"),
        (np.nan, np.nan, np.nan, 4200),
    )
    found = examine([scores.assign(limit="60 min", **{"Time taken": texts})], Choices())
    assert_allclose(found.responses.time_used, used)
    assert dict(found.schema.time_used.set_aside) == {"missing": 1, "zero": 1, "far too long": 1}
    assert any(n.warning and "1 examinee went over" in n.text for n in found.responses.notes)


def test_a_total_in_doubt_is_asked_about_unless_a_limit_settles_it(scores, used):
    scores["Duration"] = used / 60 + 60
    with pytest.raises(Question, match="option: time_used_unit"):
        read(scores)
    assert_allclose(read(scores, time_used_unit="minutes").time_used, used + 3600)
    assert_allclose(read(scores.assign(limit=120)).time_used, used + 3600)


def test_a_duration_that_many_share_is_no_time_used(scores):
    assert read(scores.assign(Duration=[50, 60] * 100)).time_used is None


def test_the_total_time_is_not_that_of_some_of_the_items(scores, used):
    data = read(scores.assign(Duration=used), items=("Q1", "Q10"))
    assert data.time_used is None
    assert "whole test" in data.unused["Duration"]


def test_the_time_used_in_each_section(scores, used):
    table = scores.assign(**{"Verbal time": used, "Maths time": used / 2})
    data = read(table, sections={"Q1": "Verbal", "Q11": "Maths"})
    assert_allclose(data.sections["Maths"].time_used, used / 2)
    assert_allclose(data.time_used, 1.5 * used)
    assert read(table).time_used is None


def test_nothing_but_total_times(scores, used, saved):
    used[3] = np.nan
    data = read(saved(scores[["id"]].assign(site=["a", "b"] * 100, Duration=used)))
    assert not data.item_names and list(data.columns) == ["site"]
    assert_allclose(data.time_used, used)
    assert np.flatnonzero(~data.included).tolist() == [3]


def test_times_without_ids_in_common_are_refused(scores, seconds, saved):
    times = beside(scores[["id"]] + "x", seconds, "Q{}")
    with pytest.raises(InputError, match="cannot be matched"):
        read([saved(scores), saved(times, "b.csv")])


def test_a_clock_that_starts_again_in_each_section(scores, seconds):
    clock = np.hstack([seconds[:, :10].cumsum(axis=1), seconds[:, 10:].cumsum(axis=1)])
    assert_allclose(read(beside(scores, clock, "Q{}_time")).seconds, seconds)


def test_times_in_the_types_of_a_data_frame_or_a_spreadsheet(scores, used):
    spans = pd.to_timedelta(used, "s")
    start = NOON + pd.to_timedelta(np.arange(200), "min")
    days = 46083.5 + np.arange(200) / 1440
    for columns in (
        {"Duration": spans},
        {"start": start, "end": start + spans},
        {"start": days, "end": days + used / 86_400},
        {"Duration": used / 86_400, "limit": 60},
    ):
        assert_allclose(read(scores.assign(**columns)).time_used, used, rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "limits"),
    [
        ("limit", (3600, 5400)),
        ("Time limit (hours)", (1, 1.5)),
        ("Time allowed", ("1:00", "1:30")),
        ("Time allowed", ("60:00", "90:00")),
        ("limit", ("1 hour", "1 hour 30 mins")),
    ],
    ids=str,
)
def test_a_limit_in_other_units(scores, saved, name, limits):
    assert read(saved(scores.assign(**{name: limits[0]}))).columns[name][0] == "60 min"
    data = read(scores.assign(**{name: [*limits] * 100}))
    assert data.columns[data.limit_column][:2].tolist() == ["60 min", "90 min"]


def test_roles_for_columns_under_any_names(scores, truth, seconds, used):
    odd = {"a": used, "b": np.arange(200) % 3 + 1, "c": np.arange(200) // 5, "d": [0, 0, 0, 1] * 50}
    roles = {"a": "time used", "b": "weight", "c": "cluster", "d": "extra time"}
    wide = beside(scores.assign(**odd), seconds, "zeit{}")
    rows = long(scores, e=seconds, f=np.tile(np.arange(20) == 2, (200, 1))).merge(
        scores[["id"]].assign(**odd)
    )
    for data in (
        read(
            wide, roles=roles | {f"zeit{n + 1}": "seconds" for n in range(20)} | {"Q3": "pretest"}
        ),
        read(rows, roles=roles | {"e": "seconds", "f": "pretest"}),
    ):
        assert_array_equal(data.scored, truth)
        assert_allclose(data.seconds, seconds)
        assert_allclose(data.time_used, used)
        assert data.examinees[["weight", "cluster"]].nunique().tolist() == [3, 40]
        assert data.examinees["extra_time"].isna().sum() == 50
        assert np.flatnonzero(data.items["pretest"]).tolist() == [2]
