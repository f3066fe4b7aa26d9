import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def scores():
    """200 examinees on 20 scored items, with ids and no blanks."""
    rng = np.random.default_rng(1)
    right = rng.logistic(size=(200, 20)) < rng.normal(size=(200, 1))
    frame = pd.DataFrame(right.astype(float), columns=[f"Q{n + 1}" for n in range(20)])
    return frame.set_axis([f"s{n:03}" for n in range(200)]).rename_axis("id").reset_index()


@pytest.fixture
def truth(scores):
    return scores.iloc[:, 1:].to_numpy(copy=True)


@pytest.fixture
def key():
    return list("ABCDBADCCADBBDACABCD")


@pytest.fixture
def letters(scores, truth, key):
    """The same examinees' raw answers."""
    shift = np.where(truth == 1, 0, np.random.default_rng(2).integers(1, 4, truth.shape))
    chosen = (np.array(["ABCD".index(answer) for answer in key]) + shift) % 4
    frame = pd.DataFrame(np.array(list("ABCD"))[chosen], columns=scores.columns[1:])
    return pd.concat([scores["id"], frame], axis=1)


@pytest.fixture
def saved(tmp_path):
    """Writes a frame or a text to a file."""

    def save(contents, name="responses.csv"):
        if isinstance(contents, pd.DataFrame):
            contents = contents.to_csv(index=False, float_format="%g", lineterminator="\n")
        path = tmp_path / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    return save
