import pytest

from support.server import Server


@pytest.fixture(scope="session")
def demo_kb(gptkb, tmp_path_factory, pytestconfig):
    """The demo's crawl, after the steps of consolidation that need no embeddings."""
    kb = tmp_path_factory.mktemp("demo") / "kb"
    gptkb("crawl", kb, "Vannevar Bush", "--replay", pytestconfig.rootpath / "demo/vannevar-bush.jsonl")
    gptkb("consolidate", kb, "literals", "types")
    return kb


@pytest.fixture(scope="session")
def demo(gptkb, demo_kb):
    with Server(gptkb, demo_kb) as server:
        yield server
