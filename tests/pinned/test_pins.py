import json

import numpy as np
import pytest

from tests.pinned.studies import PINS, STUDIES, numbers_of


@pytest.mark.parametrize("name", STUDIES)
def test_a_review_gives_the_numbers_that_it_gave(name):
    now = numbers_of(name)
    for key, values in json.loads(PINS.read_text())[name].items():
        np.testing.assert_allclose(now[key], values, atol=2e-3, rtol=1e-3, err_msg=key)
