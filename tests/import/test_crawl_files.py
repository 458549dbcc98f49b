"""The GPTKB authors' files, and going on with a crawl that they left unfinished."""

import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from support.imported import facts_among, stored_triples

SCHEMA = """
CREATE TABLE triple (subject, predicate, object);
CREATE TABLE node (name, type, batch_id, first_parent, bfs_level);
CREATE TABLE batch (id, status);
CREATE TABLE failedsubject (name);
INSERT INTO batch VALUES ('good', 'completed'), ('bad', 'parsing_failed');
INSERT INTO failedsubject VALUES ('Failed');
"""
NODES = {
    "Unknown": ("instance", "good"),
    "Waiting": ("instance", None),
    "Lost": ("instance", "bad"),
    "Failed": ("instance", "good"),
    "Undecided": ("undefined", None),
    "plain": ("literal", None),
}


@pytest.fixture
def unfinished(tmp_path):
    path = tmp_path / "run.db"
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(SCHEMA)
        database.execute("INSERT INTO node VALUES ('Seed', 'instance', 'good', NULL, 0)")
        for name, (kind, batch) in NODES.items():
            database.execute("INSERT INTO node VALUES (?, ?, ?, 'Seed', 1)", (name, kind, batch))
            database.execute("INSERT INTO triple VALUES ('Seed', 'has', ?)", (name,))
        database.execute("INSERT INTO triple VALUES ('Seed', NULL, 'plain')")
    return path


@pytest.fixture
def crawls(test_data):
    return test_data / "data/crawls"


def test_nodes_give_entities_and_positions(gptkb, kb, unfinished):
    assert "run.db:7: skipped a row with an empty cell (1 in all)" in gptkb("load", kb, unfinished).stderr
    triples = stored_triples(gptkb, kb)
    objects = {o for _, _, o in facts_among(triples)}
    assert objects == {"e:Unknown", "e:Waiting", "e:Lost", "e:Failed", '"Undecided"', '"plain"'}
    positions = {("e:Seed", "p:bfsLayer", '"0"'), ("e:Lost", "p:bfsLayer", '"1"'), ("e:Lost", "p:bfsParent", "e:Seed")}
    assert positions <= triples
    assert "new: 0" in gptkb("load", kb, unfinished).stdout


def test_crawl_goes_on_from_the_frontier(gptkb, kb, unfinished, tmp_path):
    answer = {"facts": [{"p": "asked", "o": ["plain"]}]}
    lines = [{"task": "facts", "subject": name, "answer": answer, "model": "m"} for name in ["Seed", *NODES]]
    lines.append({"task": "entities", "subject": "Undecided\nplain", "answer": {"entities": [1, 2]}})
    recording = tmp_path / "answers.jsonl"
    recording.write_text("\n".join(map(json.dumps, lines)))
    gptkb("load", kb, unfinished)
    gptkb("crawl", kb, "--replay", recording)
    triples = stored_triples(gptkb, kb)
    asked = {(s, o) for s, p, o in triples if p == "p:asked"}
    assert asked == {(f"e:{name}", '"plain"') for name in ["Waiting", "Lost", "Failed", "Undecided"]}
    assert {("e:Seed", "p:has", "e:Undecided"), ("e:Undecided", "p:bfsLayer", '"1"')} <= triples


@pytest.mark.parametrize(
    ("name", "options", "count"),
    [
        ("babylon.db", [], 12_738),
        ("babylon.csv", [], 12_738),
        ("babylon.ttl", ["--namespace", "http://minigptkb/"], 12_738),
        ("babylon-gpt-oss.jsonl", [], 7_343),
        ("babylon-llama.jsonl", [], 4_302),
        ("dax40.db", [], 2_056),
    ],
)
def test_published_crawl_gives_all_its_facts(gptkb, kb, crawls, name, options, count):
    gptkb("load", kb, crawls / name, *options)
    triples = stored_triples(gptkb, kb)
    facts = facts_among(triples)
    assert len(facts) == count
    names = {term for s, _, o in facts for term in (s, o) if term.startswith("e:")}
    assert names == {s for s, p, _ in triples if p == "rdfs:label"}


def test_turkish_crawl_gets_its_classes(gptkb, kb, crawls):
    gptkb("load", kb, crawls / "babylon-turkish.db", "--class-relation", "nedir")
    facts = facts_among(stored_triples(gptkb, kb))
    assert len(facts) == 1_793
    assert ("e:Hammurabi", "p:instanceOf", "e:Eski_Babil_kral%C4%B1") in facts
    assert "p:nedir" not in {p for _, p, _ in facts}


def test_runs_loaded_together_give_each_entity_one_position(gptkb, kb, crawls):
    first, *others = sorted(crawls.glob("dax40-runs/*.db"))
    gptkb("load", kb, first)
    gptkb("load", kb, *others)
    positions = Counter((s, p) for s, p, _ in stored_triples(gptkb, kb) if p in ("p:bfsLayer", "p:bfsParent"))
    assert set(positions.values()) == {1}
