"""However a study is written down, the same responses come back."""

import numpy as np
import pytest

from speeddash.reading import read
from tests.reading import studies
from tests.reading.codes import codes_of
from tests.reading.studies import random_study

SEEDS = range(6)
WITH_FORMS = ("scored", "typed_key", "key_file", "key_row", "strings", "scanned", "data_frame")
CASES = [(layout, {}) for layout in (*WITH_FORMS, "headerless", "lined_up", "long")]
CASES += [(layout, {"forms": True}) for layout in (*WITH_FORMS, "long", "file_per_form")]
CASES += [(layout, {"shuffled": True}) for layout in ("long", "file_per_form")]


def assert_reads_as(study, source, options):
    data = read(source, **options)
    assert sorted(data.ids) == sorted(study.ids)
    rows = data.ids.get_indexer(study.ids)
    named = set(data.item_names) == set(study.names)
    items = [data.item_names.index(name) for name in study.names] if named else slice(None)
    np.testing.assert_array_equal(codes_of(data)[rows][:, items], study.codes)
    index = np.argsort(items) if named else np.arange(len(study.names))
    for row, form in zip(rows, study.form, strict=True):
        np.testing.assert_array_equal(index[data.item[row, : data.length[row]]], study.orders[form])
    if data.limit_column:
        assert list(data.columns[data.limit_column].iloc[rows]) == list(study.limit)


@pytest.mark.parametrize(("layout", "design"), CASES, ids=str)
def test_every_layout_gives_the_same_responses(layout, design, tmp_path):
    for seed in SEEDS:
        study = random_study(seed + 100 * CASES.index((layout, design)), **design)
        assert_reads_as(study, *getattr(studies, layout)(study, tmp_path))


@pytest.mark.parametrize("kind", ["xls", "ods", "xlsx"])
def test_workbooks_are_read_wherever_the_data_lies(kind, tmp_path):
    study = random_study(5)
    rows = [[]] * 4 + [["", "", *row] for row in studies.rows_of(study.wide(study.scores()))]
    assert_reads_as(study, studies.save(study, rows, tmp_path, kind=kind), {})
