"""A crawl gives the KB of a plain breadth-first search, whatever the timing and however often it is stopped."""

import random
import signal
import sqlite3
import subprocess
import threading
import time
from urllib.request import urlopen

import pytest

from support.crawl_world import World, entity, facts_of, prop, random_world, status_of
from support.model_server import Said, subject_of


def shuffle_answers(server, seed):
    dice = random.Random(seed)
    server.intercept = lambda _: time.sleep(dice.choice([0, 0, 0.002, 0.02]))


@pytest.mark.parametrize("limits", [{}, {"max_entities": 70}, {"max_depth": 3}, {"max_entities": 0}])
def test_answers_in_any_order_give_the_same_kb(crawl, server, limits):
    server.world = World(random_world(1, 200))
    shuffle_answers(server, 2)
    crawl("--parallel", 32, *(f"--{name.replace('_', '-')}={value}" for name, value in limits.items()))
    assert crawl.triples() == server.world.expected(**limits)
    assert set(server.world.subjects.values()) | set(server.world.phrases.values()) <= {1}


def test_a_slow_answer_still_names_its_children_first_and_holds_up_no_request(crawl, server):
    others = [f"Other {letter}" for letter in "abcdefgh"]
    server.world = World(
        {"Root": [("knows", n) for n in ["Slow", *others]]} | {n: [("knows", "Child")] for n in ["Slow", *others]}
    )
    last_was_asked = threading.Event()
    waits = []

    def hold(body):
        if subject_of(body) == others[-1]:
            last_was_asked.set()
        elif subject_of(body) == "Slow":
            waits.append(last_was_asked.wait(30))

    server.intercept = hold
    crawl("--parallel", 2)
    assert waits == [True]
    assert (entity("Child"), prop("bfsParent"), entity("Slow")) in crawl.triples()


def test_raising_the_limits_step_by_step_gives_the_kb_of_one_run(crawl, server):
    server.world = World(random_world(3, 120))
    assert "--max-depth 2" in crawl("--max-depth", 1).stderr
    assert "--max-entities 60" in crawl("--max-depth", 99, "--max-entities", 30).stderr
    assert crawl("--max-entities", 999).stderr == ""
    crawl.assert_complete()


def test_with_no_limit_it_stops_at_a_thousand(crawl, server, gptkb, kb):
    server.world = World({"Root": [("knows", f"Name {number}") for number in range(1010)]})
    assert "--max-entities 2000" in crawl().stderr
    assert len(server.world.subjects) == 1000
    assert status_of(gptkb, kb)["Frontier"] == 11


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_stops_at_random_moments_change_nothing(crawl, server, gptkb, kb, stop):
    server.world = World(random_world(4, 400))
    dice = random.Random(5)
    parallel, stops = 4, 8
    shuffle_answers(server, 6)
    for _ in range(stops):
        goal = len(server.bodies) + dice.randrange(stop == signal.SIGINT, 60)
        with crawl.start("--parallel", parallel) as process:
            while len(server.bodies) < goal and process.poll() is None:
                time.sleep(0.001)
            time.sleep(dice.random() / 100)
            process.send_signal(stop)
            assert process.wait() in (0, -signal.SIGKILL)
    crawl()
    world = server.world
    assert crawl.triples() == world.expected()
    questions = [subject_of(body) for body in server.bodies]
    assert len(questions) - len(set(questions)) <= (parallel * stops if stop == signal.SIGKILL else 0)
    assert sum(question.count("\n") + 1 for question in set(questions) if question[0] == "1") == len(world.phrases)
    gptkb("check", kb)


def test_a_lost_store_is_rebuilt_from_the_ledger(crawl, kb):
    crawl()
    (kb / "store.mdb").unlink()
    crawl("--mix")  # the settings went with the store
    crawl.assert_complete()


def test_a_lost_ledger_is_noticed(crawl, gptkb, kb):
    crawl()
    for file in kb.glob("ledger*"):
        file.unlink()
    assert "put back the ledger" in crawl(status=1).stderr
    assert "put back the ledger" in gptkb("check", kb, status=1).stderr


def test_a_deleted_triple_stays_deleted(crawl, server, gptkb, kb):
    crawl("--max-depth", 1)
    gptkb("update", kb, "DELETE WHERE { gptkb:Ada ?p ?o }")
    crawl("--max-depth", 9)
    assert crawl.triples() == {triple for triple in server.world.expected() if triple[0] != entity("Ada")}


def test_later_seeds_go_first(crawl, server):
    server.world = World(
        {
            "Root": [("knows", "Ada"), ("knows", "Bo"), ("likes", "jazz")],
            "Bo": [("knows", "Cy")],
            "jazz": [("from", "Storyville")],
        }
    )
    crawl("--max-entities", 1)
    crawl("Bo", "jazz", "--max-entities", 3)
    assert crawl.triples() == server.world.expected(seeds=["Root", "Bo", "jazz"], max_entities=3)


@pytest.mark.parametrize("depth", [4, 99])
def test_a_retry_gives_the_layers_and_parents_of_an_undisturbed_crawl(crawl, server, depth):
    world = random_world(7, 200)
    server.world = World(world)
    late = {value for _, value in world["Root"][2:4]}
    server.intercept = lambda body: Said("No.") if subject_of(body) in late else None
    crawl("--max-depth", depth)
    server.intercept = lambda _: None
    crawl("--retry-failed")
    assert crawl.triples() == server.world.expected(max_depth=depth)


def test_an_explored_entity_can_become_a_seed(crawl, server):
    crawl()
    crawl("Ada")
    assert crawl.triples() == server.world.expected(seeds=["Root", "Ada"])


def test_seeds_from_a_file_as_people_save_it(crawl, server, tmp_path):
    seeds = tmp_path / "seeds.txt"
    seeds.write_bytes("\ufeffAda \r\n\r\n  Bo\rAda\r\nRoot\n".encode() + b'"Ed, ""Jr"""')
    crawl("--seeds", seeds)
    assert crawl.triples() == server.world.expected(seeds=["Root", "Ada", "Bo", 'Ed, "Jr"'])
    seeds.write_text("Ada\nBo\tperson")
    assert "seeds.txt:2: the line has several columns" in crawl("--seeds", seeds, status=1).stderr
    seeds.write_text("Ada", encoding="utf-16")
    assert "not UTF-8" in crawl("--seeds", seeds, status=1).stderr


def test_seeds_from_a_spreadsheet(crawl, server, tmp_path):
    seeds = tmp_path / "seeds.CSV"
    seeds.write_text('sep=,\n# Exported today\n"Washington, D.C.",\n,\n#MeToo,,\nAda;\n')
    crawl("--seeds", seeds)
    assert crawl.triples() == server.world.expected(seeds=["Root", "Washington, D.C.", "#MeToo", "Ada"])
    seeds.write_text("Ada,person")
    assert "several columns" in crawl("--seeds", seeds, status=1).stderr


def test_one_crawl_at_a_time_and_status_meanwhile(crawl, server, gptkb, kb):
    seen = []

    def look(body):
        if subject_of(body) == "Ada":
            seen.extend([crawl(status=None).stderr, status_of(gptkb, kb)["with facts"]])

    server.intercept = look
    crawl()
    assert "already asking" in seen[0]
    assert seen[1] == 1


def test_run_serves_the_crawl_as_it_grows(crawl, server, gptkb, kb):
    def dump_with(name):
        while name not in (text := urlopen(address + "dump.ttl").read().decode()):
            time.sleep(0.05)
        return text

    go_on = threading.Event()
    server.intercept = lambda body: subject_of(body) == "Ada" and go_on.wait(60) and None
    command = [gptkb.path, "run", kb, "Root", *crawl.model, "--port", "0"]
    with subprocess.Popen(command, env=crawl.env, text=True, stdout=subprocess.PIPE) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert "Adaville" not in dump_with("Flo")
            go_on.set()
            assert "13 entities" in process.stdout.readline()
            assert "Adaville" in urlopen(address + "dump.ttl").read().decode()
        finally:
            process.terminate()
    assert process.returncode == 0


def test_the_published_babylon_crawl(crawl, server, gptkb, kb, test_data):
    database = sqlite3.connect(f"file:{test_data}/data/crawls/babylon.db?immutable=1", uri=True)
    facts = {}
    for subject, *pair in database.execute("SELECT subject, predicate, object FROM triple"):
        facts.setdefault(subject, []).append(pair)
    names = {name for (name,) in database.execute("SELECT name FROM node WHERE type = 'instance'")}
    server.world = World(facts, names.__contains__)
    gptkb("crawl", kb, "Hammurabi", *crawl.model, "--max-entities", 100_000, env=crawl.env)
    assert (len(server.world.subjects), server.world.subjects.total()) == (1804, 1804)
    stored = facts_of(gptkb, kb)
    assert (len(stored), len({subject for subject, _, _ in stored})) == (9616, 828)
