"""SPSS, SAS and Stata."""

import numpy as np
import pyreadstat
import pytest
from numpy.testing import assert_array_equal

from speeddash import InputError, read
from speeddash.responses import OMITTED


def test_spss_missing_codes_and_labels(scores, tmp_path):
    scores["limit"] = [1, 2] * 100
    scores.loc[0, "Q2"] = 5
    scores.loc[1::2, "Q20"] = 7
    pyreadstat.write_sav(
        scores,
        tmp_path / "study.sav",
        missing_ranges={"Q2": [{"lo": 4, "hi": 6}], "Q20": [7]},
        variable_value_labels={"limit": {1: "50 min", 2: "60 min"}, "Q20": {7: "Not administered"}},
    )
    data = read(tmp_path / "study.sav")
    assert (data.status[0, 1], *data.length[:2]) == (OMITTED, 20, 19)
    assert list(data.columns[data.limit_column][:2]) == ["50 min", "60 min"]


@pytest.mark.parametrize(("ending", "writer"), [("dta", "write_dta"), ("xpt", "write_xport")])
def test_stata_and_sas(scores, truth, tmp_path, ending, writer):
    scores.iloc[0, -2:] = truth[0, -2:] = np.nan
    getattr(pyreadstat, writer)(scores, tmp_path / f"study.{ending}")
    assert_array_equal(read(tmp_path / f"study.{ending}").scored, truth)


def test_stata_extended_missing_values(scores, tmp_path):
    scores["Q2"] = scores["Q2"].astype(object)
    scores.loc[0, "Q2"] = "a"
    pyreadstat.write_dta(scores, tmp_path / "study.dta", missing_user_values={"Q2": ["a"]})
    assert read(tmp_path / "study.dta").status[0, 1] == OMITTED


@pytest.mark.parametrize(
    ("ending", "writer", "options"),
    [("dta", "write_dta", {"version": 12}), ("xpt", "write_xport", {}), ("sav", "write_sav", {})],
)
def test_the_encoding_can_be_named(scores, tmp_path, ending, writer, options):
    path = tmp_path / f"study.{ending}"
    getattr(pyreadstat, writer)(scores.assign(site=["Lodz", "Brno"] * 100), path, **options)
    path.write_bytes(path.read_bytes().replace(b"Lodz", "Łódź".encode("cp1250")))
    assert read(path, encoding="cp1250").columns["site"][0] == "Łódź"
    with pytest.raises(InputError, match="does not fit the encoding"):
        read(path, encoding="utf-8")
