"""The ledger's file, and recordings."""

import json

import pytest

from support.crawl_world import World, random_world
from support.model_server import Said, error, subject_of


def test_a_replay_rebuilds_the_kb_at_no_cost(crawl, server, tmp_path):
    cut = [Said('{"facts": [{"p": "likes", "o": ["tea"]}, {"p', truncated=True)]
    faults = {"Ada": lambda: cut and cut.pop(), "Bo": lambda: error(400, "Filtered", "content_filter")}
    server.intercept = lambda body: faults.get(subject_of(body), list)()
    crawl()
    original, asked = crawl.triples(), len(server.bodies)
    crawl.gptkb("status", crawl.kb, "--export", tmp_path / "recording.jsonl")
    crawl.kb = tmp_path / "replayed"
    crawl("--replay", tmp_path / "recording.jsonl", "--topic", "another prompt")
    assert crawl.triples() == original and any(value == "tea" for *_, value in original)
    assert (crawl.failed(), crawl.dollars(), len(server.bodies)) == (1, 0, asked)


@pytest.mark.parametrize("answers", [4, 45, 90])
def test_a_replay_stops_where_an_unfinished_crawl_did(crawl, server, tmp_path, answers):
    server.world = World(random_world(1, 200))
    crawl("--max-entities", 3)
    limit = len(server.billed) + answers
    server.intercept = lambda _: len(server.billed) >= limit and error(402, "Pay up")
    crawl("--max-entities", 999, status=1)
    original = crawl.triples()
    crawl.gptkb("status", crawl.kb, "--export", tmp_path / "recording.jsonl")
    assert '"unused"' in (tmp_path / "recording.jsonl").read_text()
    crawl.kb = tmp_path / "replayed"
    assert "failed. To try" not in crawl("--replay", tmp_path / "recording.jsonl").stderr
    assert crawl.triples() == original


def test_a_model_goes_on_where_a_hand_written_recording_ends(crawl, server, tmp_path):
    facts = json.loads(server.world.answer_facts("Root", as_triples=False))
    lines = [{"note": "A comment."}, {"task": "facts", "subject": "Root", "answer": "outdated"}]
    lines.append({"task": "facts", "subject": "Root", "answer": facts})
    phrases = "Ada\nBo\nCy\nDi\nEd\nFlo\nthing"
    lines.append({"task": "entities", "subject": phrases, "answer": {"entities": [1, 2, 3, 4, 5, 6]}})
    (tmp_path / "recording.jsonl").write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, lines)))
    crawl("--replay", tmp_path / "recording.jsonl")
    crawl()
    crawl.assert_complete()
    assert not server.asked("Root")


@pytest.mark.parametrize("line", ["not JSON", "[]", '{"task": "facts", "subject": "Root"}', '{"task": "facts"} x'])
def test_a_bad_line_of_a_recording_is_named(crawl, tmp_path, line):
    (tmp_path / "recording.jsonl").write_text(f'{{"note": "fine"}}\n\n{line}\n')
    assert "recording.jsonl:3:" in crawl("--replay", tmp_path / "recording.jsonl", status=1).stderr


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("UPDATE answer SET text = replace(text, 'Ada', 'Eve')", "answer 1 has a wrong checksum"),
        ("DELETE FROM answer WHERE id = 3", "answers are missing"),
        ("UPDATE account SET dollars = 0.5", "accounts do not match"),
        ("PRAGMA user_version = 99", "format 99"),
    ],
)
def test_check_finds_damage(crawl, damage, finding):
    crawl()
    crawl.gptkb("check", crawl.kb)
    crawl.ledger(damage)
    assert finding in crawl.gptkb("check", crawl.kb, status=1).stderr
