import json

import numpy as np
import pytest

from tests.pinned.studies import PINS, STUDIES, said


@pytest.mark.parametrize("name", STUDIES)
def test_a_review_says_what_it_said(name):
    pinned, now = json.loads(PINS.read_text())[name], said(name)
    numbers = now.pop("numbers")
    for key, values in pinned.pop("numbers").items():
        np.testing.assert_allclose(numbers[key], values, atol=2e-3, rtol=1e-3, err_msg=key)
    assert now == pinned
