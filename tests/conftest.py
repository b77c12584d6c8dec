import os
from pathlib import Path

import pytest

from rlike.session import Session, using_session


@pytest.fixture(autouse=True)
def own_session_and_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with using_session(Session()):
        yield


@pytest.fixture
def outside():
    """The folder of data that the project may not ship."""
    if "RLIKE_OUTSIDE_DATA" not in os.environ:
        pytest.skip("RLIKE_OUTSIDE_DATA is not set")
    return Path(os.environ["RLIKE_OUTSIDE_DATA"])
