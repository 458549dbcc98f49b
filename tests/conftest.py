"""What the tests share: the program under test, and the outside test data."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


class Program:
    """The gptkb that was built. GPTKB_BUILD names its folder."""

    def __init__(self):
        self.build = Path(os.environ.get("GPTKB_BUILD", ROOT / "build")).resolve()
        self.path = self.build / "gptkb"

    def __call__(self, *arguments, status=0, timeout=120, text=True, **options):
        """Runs a command to its end, and checks its exit status unless that is None."""
        command = [self.path, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=text, timeout=timeout, check=False, **options)
        assert status is None or done.returncode == status, done.stderr
        return done


@pytest.fixture(scope="session")
def gptkb():
    return Program()


@pytest.fixture
def kb(tmp_path):
    """Where a new KB can go."""
    return tmp_path / "kb"


@pytest.fixture(scope="session")
def test_data():
    """The folder with the W3C suites (w3c/) and the published crawls (data/)."""
    if not os.environ.get("GPTKB_TEST_DATA"):
        pytest.skip("GPTKB_TEST_DATA does not name the folder of outside test data")
    return Path(os.environ["GPTKB_TEST_DATA"]).resolve()
