"""Date against Node, on seeded random times, fields and texts, in several time zones."""

from pathlib import Path

import pytest
from harness import report_unavailable, require_tool, run_command, run_jsvm

PROGRAM = Path(__file__).with_name("random-dates.js")

# Between them: negative daylight saving, a saving of 30 minutes, a skipped day, transitions at midnight, and no name.
ZONES = [
    "UTC",
    "America/New_York",
    "America/Sao_Paulo",
    "Asia/Kathmandu",
    "Australia/Lord_Howe",
    "Europe/Dublin",
    "Pacific/Apia",
    "Etc/GMT+5",
]


@pytest.fixture(scope="module")
def executable(tmp_path_factory):
    require_tool("cc")
    path = tmp_path_factory.mktemp("dates") / "program"
    run_jsvm(PROGRAM, "--emit", "exe", "-o", path)
    return path


@pytest.mark.parametrize("zone", ZONES)
def test_dates_agree_with_node(executable, zone):
    if not Path("/usr/share/zoneinfo", zone).exists():
        report_unavailable("needs tzdata")
    expected = run_command(require_tool("node"), PROGRAM, env={"TZ": zone}).stdout
    assert run_command(executable, env={"TZ": zone}).stdout.splitlines() == expected.splitlines()
