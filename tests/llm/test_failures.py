"""What is tried again, what fails one question, and what stops the run."""

import itertools
import signal
import threading
import time

import pytest

from support.crawl_world import World
from support.model_server import ModelServer, Response, Said, error, subject_of


def about(subject, *replies):
    """Gives these replies in turn to the requests about a subject, and then leaves them to the world."""
    queue = list(replies)
    return lambda body: subject_of(body) == subject and queue and queue.pop(0)


def test_passing_faults_are_tried_again(crawl, server):
    faults = {
        "Root": [error(429, "Slow down", "rate_limit_exceeded"), error(503, "Loading model"), error(500, "Oops")],
        "Ada": [Response(0), error(408, "Timeout"), error(409, "Conflict")],
        "Bo": [Response(200, {"error": {"code": 502, "message": "The provider failed"}})],
        "Cy": [Response(200, b"<html>"), error(400, "Odd", x_should_retry="true", retry_after=0)],
        "Di": [
            Response(429, [{"error": {"message": "You exceeded your current quota", "status": "RESOURCE_EXHAUSTED"}}])
        ],
    }
    server.intercept = lambda body: faults.get(subject_of(body)) and faults[subject_of(body)].pop()
    crawl()
    crawl.assert_complete()
    assert not any(faults.values())


def test_retry_after_is_obeyed(crawl, server):
    times = []
    limited = about("Root", error(429, "Slow down", retry_after="0.5"))
    server.intercept = lambda body: times.append(time.monotonic()) or limited(body)
    crawl()
    assert times[1] - times[0] >= 0.49


def test_a_request_that_is_never_answered_is_asked_again(crawl, server):
    is_first, release = iter([True]), threading.Event()
    server.intercept = lambda _: next(is_first, False) and release.wait() and Response(0)
    crawl("--request-timeout", 1, "--max-entities", 1)
    release.set()
    assert len(server.asked("Root")) >= 2 and crawl.failed() == 0


def test_concurrency_shrinks_to_the_rate_limit(crawl, server):
    places = threading.Semaphore(3)

    def admit(_):
        if not places.acquire(blocking=False):
            return error(429, "Too many at once")
        time.sleep(0.01)
        return places.release()

    server.intercept = admit
    crawl(
        "--parallel", 60, "--max-depth", 0, *(f"Seed {letter}{other}" for letter in "ABCDEFGHIJ" for other in "abcdef")
    )
    assert crawl.failed() == 0
    assert len(server.bodies) - len(server.billed) < 200


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(401, "Incorrect API key provided"), "check the API key"),
        (Response(400, [{"error": {"message": "API key not valid."}}]), "check the API key"),
        (error(404, "The model does not exist", "model_not_found"), "check --model"),
        (error(429, "You exceeded your current quota", "insufficient_quota"), "no credit"),
        (error(429, "Over the limit", "project_spend_limit_exceeded"), "spending limit"),
        (Response(402, {"error": {"code": 402, "message": "Pay up"}}), "no credit"),
        (error(429, "Limit for the day", retry_after=86400), "try again later"),
        (error(400, "Something new"), "answers no question"),
        (error(500, "Everything is broken"), "answers no question"),
    ],
)
def test_a_common_cause_stops_the_run_and_fails_nobody(crawl, server, reply, cause):
    server.intercept = lambda _: len(server.billed) >= 2 and reply
    assert cause in crawl(status=1).stderr
    assert crawl.ledger("SELECT count(*) FROM answer WHERE outcome = 1") == [(0,)]
    server.intercept = lambda _: None
    crawl()
    crawl.assert_complete()


def test_a_dead_server_stops_the_run(crawl, server):
    server.close()
    assert f"cannot reach {server.url}" in crawl(status=1).stderr
    assert crawl.ledger("SELECT count(*) FROM answer") == [(0,)]


def test_a_redirect_is_not_followed_with_the_key(crawl, server):
    other = ModelServer(server.world)
    server.intercept = lambda _: Response(307, b"", {"Location": f"{other.url}/chat/completions"})
    assert "redirects" in crawl(status=1).stderr
    other.close()
    assert not other.bodies


@pytest.mark.parametrize(
    ("subject", "reply", "attempts"),
    [
        ("Ada", error(500, "Not this one"), 7),
        ("Floville", error(500, "Not the last one either"), 7),
        ("Ada", error(400, "Bad request"), 1),
        ("Ada", error(400, "Filtered", "content_filter"), 1),
        ("Ada", Said("I would rather not."), 3),
        ("Ada", Said(None, truncated=True), 3),
        ("Ada", Said('{"facts": [' + " " * 500, truncated=True), 3),
    ],
)
def test_one_question_fails_after_bounded_attempts(crawl, server, subject, reply, attempts):
    server.intercept = lambda body: subject_of(body) == subject and reply
    crawl()
    crawl()
    assert crawl.failed() == 1
    # A question that broke the service gets one more attempt if a later one is answered meanwhile.
    assert len(server.asked(subject)) in (attempts, attempts + (attempts == 7))
    server.intercept = lambda _: None
    crawl("--retry-failed")
    crawl.assert_complete()


@pytest.mark.parametrize(("status", "count"), [(400, 5), (400, 40), (500, 5), (503, 1)])
def test_bad_questions_that_end_a_layer_hold_up_one_run_only(crawl, server, status, count):
    bad = [f"Bad {number}" for number in range(count)]
    server.world = World({"Root": [("knows", name) for name in ["Ada", *bad]], "Ada": [("knows", "Bo")]})
    server.intercept = lambda body: subject_of(body) in bad and error(status, "Not this one")
    assert "run the command again" in crawl("--parallel", 64, status=1).stderr
    assert crawl.failed() == 0
    crawl()
    assert crawl.failed() == count and server.asked("Bo")


def test_a_long_outage_fails_nobody_however_often_the_run_starts(crawl, server):
    server.world = World({"Root": [("knows", f"Name {number}") for number in range(200)]})
    crawl("--max-depth", 0)
    server.intercept = lambda _: error(400, "Something new")
    for _ in range(8):
        assert "answers no question" in crawl("--max-depth", 1, status=1).stderr
    assert crawl.failed() == 0


def test_many_failures_fail_again(crawl, server):
    seeds = [f"Bad {number}" for number in range(100)]
    server.intercept = lambda body: subject_of(body) in seeds and error(400, "Filtered", "content_filter")
    crawl("--parallel", 1, *seeds)
    server.intercept = lambda body: error(400, "Still bad")
    crawl("--retry-failed")
    assert crawl.failed() == 100 and len(server.asked("Bad 99")) == 2


def test_a_truncated_answer_is_asked_again_with_more_room(crawl, server):
    server.intercept = about("Root", Said("", truncated=True), Said('{"facts": [{"p": "kn', truncated=True))
    crawl("--max-tokens", 100)
    crawl.assert_complete()
    assert [body["max_tokens"] for body in server.asked("Root")] == [100, 400, 800]


def test_a_truncated_answer_stands_if_nothing_better_comes(crawl, server):
    cut = Said('{"facts": [{"p": "knows", "o": ["Ada"]}, {"p": "kn', truncated=True)
    server.intercept = about("Root", cut, Said("No."), Said("No."))
    crawl()
    assert crawl.failed() == 0 and server.asked("Ada")


def test_a_prompt_that_the_server_cut_is_not_believed(crawl, server, tmp_path):
    (tmp_path / "facts.txt").write_text("Give the facts in JSON. " * 2000)
    server.intercept = lambda _: Said('{"facts": []}', input_tokens=4096)
    assert "cut the prompt" in crawl("--prompt-dir", tmp_path, status=1).stderr
    assert crawl.failed() == 0 and crawl.dollars() > 0


def start_and_hold(crawl, *options):
    """Starts a crawl, and waits until the server holds three requests of its second layer."""
    count, held, release = itertools.count(), threading.Semaphore(0), threading.Event()

    def hold(_):
        if next(count) >= 2:
            held.release()
            release.wait()

    crawl.server.intercept = hold
    process = crawl.start("--parallel", 3, *options)
    assert all(held.acquire(timeout=60) for _ in range(3))
    return process, release


def test_ctrl_c_keeps_the_answers_in_flight(crawl, server):
    process, release = start_and_hold(crawl)
    assert "already" in crawl(status=1).stderr
    process.send_signal(signal.SIGINT)
    assert any("answers in flight" in line for line in process.stderr)
    release.set()
    assert "Interrupted" in process.communicate()[1]
    assert len(server.bodies) == 5
    crawl()
    crawl.assert_complete()


def test_a_second_ctrl_c_stops_at_once(crawl, server):
    process, release = start_and_hold(crawl)
    process.send_signal(signal.SIGINT)
    assert any("answers in flight" in line for line in process.stderr)
    process.send_signal(signal.SIGINT)
    assert "Interrupted" in process.communicate(timeout=25)[1]
    release.set()
    crawl()
    crawl.assert_complete(repeats=3)
