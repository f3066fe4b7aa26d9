import io

import pytest

from speeddash.jobs.config import Config
from speeddash.jobs.pool import Pool
from speeddash.storage.store import Store
from speeddash.web.app import create_app
from tests.servers import responses_csv


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """The data folder of the module's servers, as another process sees it."""
    return Store(tmp_path_factory.mktemp("data"))


@pytest.fixture
def small(store):
    """A study that nobody has fitted."""
    return store.create({"small.csv": io.BytesIO(responses_csv())}).id


@pytest.fixture
def app(tmp_path):
    """Makes apps that answer in this process, with no socket, and start no worker unasked."""

    def make(**more):
        config = Config(**{"data_dir": tmp_path} | more)
        return create_app(config, Pool(config))

    return make
