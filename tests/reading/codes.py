"""One code for each examinee and item, which is the handiest form for a test to compare."""

import numpy as np

WRONG, RIGHT, OMITTED, NOT_REACHED, NOT_PRESENTED = range(5)


def codes_of(data):
    codes = np.where(data.answered, data.right, data.status + np.uint8(RIGHT))
    return data.by_item(codes, NOT_PRESENTED)
