import pytest
from helpers import exporting


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return exporting.build(tmp_path_factory.mktemp("exports"))
