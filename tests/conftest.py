"""What the tests share: the program under test, and the outside test data."""

import os
import subprocess
from pathlib import Path

import pytest

from support.consolidating import Kb, Models
from support.crawler import Crawler

ROOT = Path(__file__).resolve().parent.parent

# Not an address, so that no test reaches the model hub.
os.environ["HF_ENDPOINT"] = "offline:"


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


@pytest.fixture(scope="session")
def minilm():
    """The folder with the embedding model, where scripts/fetch-model has put it."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gptkb" / "all-MiniLM-L6-v2"
    if not (folder / "model.safetensors").exists():
        pytest.skip("the embedding model is missing; scripts/fetch-model gets it")
    return folder


@pytest.fixture
def crawl(gptkb, kb):
    crawler = Crawler(gptkb, kb)
    yield crawler
    crawler.server.close()
    assert crawler.server.violations == []


@pytest.fixture
def server(crawl):
    """The mock model that `crawl` asks."""
    return crawl.server


@pytest.fixture
def models(monkeypatch):
    """A server of embeddings and answers for consolidation."""
    server = Models()
    monkeypatch.setenv("OPENAI_API_KEY", server.key)
    yield server
    server.close()
    assert not server.violations


@pytest.fixture
def alike(gptkb, kb, models):
    """A KB in which all names have the same embedding, so that only the guards keep them apart."""
    return Kb(gptkb, kb, *models.embedding_options)
