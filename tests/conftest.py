"""The environment that every test, and every process that a test starts, runs in."""

import os
import signal
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from systems import MUSL, start_wine, stop_wine  # noqa: E402

# A background job ignores SIGINT, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

os.environ["JSVM_VERIFY"] = "1"
os.environ["JSVM_TRACEBACK"] = "1"
os.environ["PATH"] = os.pathsep.join([str(Path(__file__).parent / "node_modules" / ".bin"), os.environ["PATH"]])


def pytest_configure():
    # The tests keep every CPU busy, so a build starts workers only with -j. Set on import, this would limit `-n auto`.
    os.environ["PYTHON_CPU_COUNT"] = "1"


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    system = start_wine(tmp_path_factory.mktemp("wine"))
    yield system
    stop_wine(system)


@pytest.fixture(params=["musl", "wine"])
def system(request, working_directory):
    """Each of the other systems, with an empty working directory."""
    return MUSL if request.param == "musl" else request.getfixturevalue("wine")
