import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """Real public data sets, which are not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        give_up = pytest.fail if os.environ.get("SPEEDDASH_REQUIRE_DATA") else pytest.skip
        give_up("the real data sets are not beside this checkout")
    return folder
