"""Prices, and the budget."""

import json

import pytest

from support.batch_services import OpenAIBatches
from support.crawl_world import World, facts_of
from support.model_server import Response, Said, openai_completion


def cost(server, input_price, output_price):
    return sum(i * input_price + o * output_price for i, o in server.billed) / 1e6


def test_a_dated_model_has_its_familys_price(crawl, server):
    crawl.model[3] = "openai/gpt-4o-mini-2024-07-18"
    crawl()
    assert crawl.dollars() == pytest.approx(cost(server, 0.15, 0.60))


def test_the_users_table_goes_first_and_its_price_is_remembered(crawl, server, tmp_path):
    (tmp_path / "prices.json").write_text("\ufeff" + json.dumps({"GPT-4.1-mini": {"Input": 7, "output": "$11"}}))
    crawl("--price", "1,1", "--max-entities", 0)
    crawl("--prices", tmp_path / "prices.json", "--max-entities", 1)
    crawl("--max-entities", 99)
    assert crawl.dollars() == pytest.approx(cost(server, 7, 11))


@pytest.mark.parametrize("mode", [[], ["--batch"]])
def test_what_a_budget_paid_for_reaches_the_store(crawl, server, mode):
    OpenAIBatches(server)
    names = [f"Name {number}" for number in range(200)]
    server.world = World({"Root": [("knows", name) for name in names]} | {n: [("motto", f"be {n}")] for n in names})
    assert "budget" in crawl(*mode, "--price", "1,1", "--budget", 0.01 if mode else 0.02).stderr
    stored = {subject for subject, _, _ in facts_of(crawl.gptkb, crawl.kb)}
    assert 10 < len(stored) == len(server.world.subjects) < 200


def test_a_budget_asks_for_an_unknown_price(crawl, server):
    crawl.model[3] = "gpt-4.1-mini-but-dearer"
    assert "--price" in crawl("--budget", 5, status=2).stderr
    assert not server.bodies


@pytest.mark.parametrize("mode", [[], ["--batch"]])
def test_the_budget_holds_when_every_answer_takes_all_its_room(crawl, server, mode):
    OpenAIBatches(server)
    share = 0.5 if mode else 1
    server.intercept = lambda body: Said(server.say(body).text.ljust(4 * body["max_tokens"] - 1))
    options = [*mode, "--price", "1,1000", "--max-tokens", 1000, "--parallel", 50]
    for budget in (0, 3.3, 3.3, 5.5):
        assert "budget" in crawl(*options, "--budget", budget).stderr
        assert budget - 1.01 < cost(server, 1, 1000) * share <= budget
        assert crawl.dollars() == pytest.approx(cost(server, 1, 1000) * share)
    crawl(*options, "--budget", 100)
    crawl.assert_complete()


def test_a_server_that_reports_no_usage_is_not_free(crawl, server):
    server.intercept = lambda body: Response(200, {**openai_completion(body, server.say(body), 0, 0), "usage": None})
    crawl()
    assert crawl.ledger("SELECT count(*) FROM answer WHERE dollars = 0") == [(0,)]


def test_an_estimate_asks_nothing_and_halves_for_batches(crawl, server):
    crawl("--max-entities", 1, "--price", "1000,1000")
    asked = len(server.bodies)
    live, batched = (
        float(crawl("--estimate", *mode).stdout.split("$")[1].split(".\n")[0]) for mode in ([], ["--batch"])
    )
    assert len(server.bodies) == asked
    assert batched == pytest.approx(live / 2, abs=0.01) and live > 1
