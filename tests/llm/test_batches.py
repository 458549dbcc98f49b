"""Batch services and batch files: nothing that is paid for is lost or asked again."""

import itertools
import random
import threading

import pytest

from support.batch_services import AnthropicBatches, OpenAIBatches, json_lines, openai_result, read_openai_requests
from support.crawl_world import World, random_world
from support.model_server import KEY, ModelServer, Response, anthropic_error, error, subject_of


@pytest.fixture
def openai(server):
    return OpenAIBatches(server)


@pytest.fixture(params=[OpenAIBatches, AnthropicBatches])
def service(request, crawl):
    crawl.model += ["--api", request.param.dialect]
    return request.param(crawl.server)


def kill_at(crawl, is_moment, *options):
    """Kills a crawl while the server holds the first call that `is_moment`, which it then carries out."""
    server, reached, killed, served = crawl.server, threading.Event(), threading.Event(), threading.Event()

    def intercept(request):
        if reached.is_set() or not is_moment(request):
            return None
        reached.set()
        killed.wait()
        server.dispatch(request)
        served.set()
        return Response(0)

    server.intercept_call = intercept
    with crawl.start("--batch", *options) as process:
        while not reached.wait(0.01) and process.poll() is None:
            pass
        process.kill()
    killed.set()
    assert not reached.is_set() or served.wait(60)
    server.intercept_call = lambda _: None
    return reached.is_set()


def test_batches_keep_to_their_size_and_number(crawl, service):
    crawl("--batch", "--batch-size", 2, "--parallel", 2)
    crawl.assert_complete()
    assert max(len(batch.requests) for batch in service.batches.values()) == 2
    assert service.most_running <= 2
    assert crawl.ledger("SELECT count(*) FROM batch_question") == [(0,)]


def test_an_expired_batch_keeps_its_answers(crawl, service):
    service.finishes = lambda batch: (len(batch.requests) + 1) // 2
    crawl("--batch")
    crawl.assert_complete()


def test_a_batch_with_nothing_but_errors_is_read(crawl, server, openai):
    server.intercept = lambda body: "temperature" in body and error(400, "Unsupported value: 'temperature'")
    crawl("--batch", "--temperature", 0)
    crawl.assert_complete()
    assert not openai.batches["batch_0"].outputs and len(server.bodies) == len(server.billed) + 1
    assert not openai.files


def test_one_line_that_always_fails(crawl, server, service):
    server.intercept = lambda body: subject_of(body) == "Ada" and anthropic_error(500, "api_error", "Oops")
    crawl("--batch")
    assert (crawl.failed(), len(server.asked("Ada"))) == (1, 7)


def test_credit_runs_out_within_a_batch(crawl, server, service):
    empty = {
        "openai": error(429, "No quota", "insufficient_quota"),
        "anthropic": anthropic_error(400, "invalid_request_error", "Your credit balance is too low"),
    }
    server.intercept = lambda _: len(server.billed) >= 5 and empty[service.dialect]
    assert "no credit" in crawl("--batch", status=1).stderr
    assert crawl.ledger("SELECT outcome, count(*) FROM answer GROUP BY 1") == [(0, 5)]
    server.intercept = lambda _: None
    crawl("--batch")
    crawl.assert_complete()


def test_the_queue_limit_is_learnt(crawl, server, openai):
    openai.queue_limit = 2
    assert "queue is full" in crawl("--batch").stderr
    crawl.assert_complete()
    assert sum(batch.ending == "failed" for batch in openai.batches.values()) <= 6


def test_a_batch_that_is_turned_down_stops_the_run(crawl, openai):
    openai.created = lambda batch: openai.turn_down(batch, "model_not_found", "No batches for this model.")
    assert "No batches for this model" in crawl("--batch", status=1).stderr
    assert crawl.failed() == 0


def test_a_server_without_batches_can_still_be_asked_live(crawl):
    assert "404" in crawl("--batch", status=1).stderr
    assert crawl.ledger("SELECT count(*) FROM batch WHERE is_open") == [(0,)]


def test_the_key_does_not_follow_a_download_elsewhere(crawl, server, openai):
    storage = ModelServer(server.world)
    headers = []
    storage.respond = lambda call: headers.extend(call.headers.values()) or server.dispatch(call)
    elsewhere = storage.url.removesuffix("/v1")
    server.intercept_call = lambda call: (
        "content" in call.route and Response(302, b"", {"Location": elsewhere + call.route})
    )
    crawl("--batch")
    storage.close()
    crawl.assert_complete()
    assert headers and KEY not in str(headers)


def test_a_fresh_upload_is_not_yet_visible(crawl, server, openai):
    faults = [error(400, "Cannot find file file-1")]
    server.intercept_call = lambda call: (
        (call.command, call.route) == ("POST", "/v1/batches") and faults and faults.pop()
    )
    crawl("--batch")
    crawl.assert_complete()
    assert not faults and openai.uploads == len(openai.batches)


def test_a_batch_whose_creation_seemed_to_fail_is_adopted(crawl, service):
    service.created = lambda batch: batch.id == "batch_1" and error(500, "Oops")
    crawl("--batch")
    crawl.assert_complete()
    assert all(batch.ending for batch in service.batches.values())


def test_a_batch_created_just_before_a_crash_is_adopted_among_others(crawl, server, service):
    assert kill_at(crawl, lambda call: call.command == "POST" and call.route.endswith("/batches"))
    (body,) = service.batches["batch_0"].requests.values()
    stranger = {**body, "messages": [{"role": "user", "content": "Stranger"}]}
    for size in (1, 2, 2, 2):
        service.add({f"other-{size}-{number}": stranger for number in range(size)})
    crawl("--batch")
    crawl.assert_complete()
    assert sum(body in batch.requests.values() for batch in service.batches.values()) == 1


def test_kills_at_random_moments_pay_for_nothing_twice(crawl, server, service):
    server.world = World(random_world(5, 30))
    dice = random.Random(service.dialect)
    kills = 0
    for _ in range(10):
        countdown = itertools.count(dice.randrange(12), -1)
        kills += kill_at(crawl, lambda _, left=countdown: next(left) == 0, "--batch-size", 5)
    crawl("--batch", "--batch-size", 5)
    crawl.assert_complete()
    assert kills >= 5 and all(batch.ending for batch in service.batches.values())


def test_results_that_nobody_waits_for_are_kept(crawl, server, openai):
    assert kill_at(crawl, lambda call: call.route == "/v1/batches/batch_2")
    crawl("--batch", "--max-entities", 3)
    crawl("--batch", "--max-entities", 100)
    crawl.assert_complete()
    assert crawl.dollars() == pytest.approx(sum(i * 0.4 + o * 1.6 for i, o in server.billed) / 2e6)


def test_a_batch_that_is_gone_is_asked_again_only_when_told(crawl, openai):
    assert kill_at(crawl, lambda call: call.route == "/v1/batches/batch_0")
    openai.batches.clear()
    assert "--retry-failed" in crawl("--batch", status=1).stderr
    crawl("--batch", "--retry-failed")
    crawl.assert_complete()


def test_batch_files_go_to_a_cluster_and_back(crawl, server, tmp_path):
    folder = tmp_path / "batches"
    crawl.model = ["--model", "local", "--batch-dir", folder, "--batch-size", 4]
    crawl()
    first = list(folder.iterdir())
    for trip in range(20):
        if "Waiting" not in crawl().stderr:
            break
        files = sorted(folder.glob("*.requests.jsonl"))
        assert trip or files == first
        requests = [item for file in files for item in read_openai_requests(file.read_bytes()).items()]
        # All results come back in one file, which ends in the middle of the last one where there are many.
        kept = requests[:-1] if len(requests) > 4 else requests
        results = json_lines(openai_result(name, server.complete("openai", body)) for name, body in kept)
        (folder / f"output-{trip}.jsonl").write_bytes(results + f'{{"custom_id": "{requests[-1][0]}", "resp'.encode())
    crawl.assert_complete()
    assert not list(folder.glob("*.requests.jsonl"))
