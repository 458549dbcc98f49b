"""Questions of other forms than the crawl's, through converse.c."""

import json
import subprocess

import pytest

from support.batch_services import OpenAIBatches
from support.model_server import Said, error


@pytest.fixture
def converse(crawl, server, tmp_path):
    """Gives the answer and the logprobs of each sample."""
    server.say = lambda _: Said(f"goat {len(server.billed)}")
    OpenAIBatches(server)

    def run(*options):
        command = [crawl.gptkb.build / "tests/llm/converse", tmp_path / "ledger", *crawl.model, *options]
        output = subprocess.run(command, env=crawl.env, capture_output=True, text=True, check=True).stdout
        rows = sorted(line.split("\t") for line in output.splitlines())
        return [(text, json.loads(logprobs)) for _, text, logprobs in rows]

    return run


@pytest.mark.parametrize("mode", [["--parallel=1"], ["--batch"]])
def test_each_sample_is_asked_once(converse, server, mode):
    samples = converse(*mode)
    assert [(text, logprobs[0]["token"]) for text, logprobs in samples] == [(f"goat {n}",) * 2 for n in range(3)]
    assert converse(*mode) == samples and len(server.bodies) == 3
    body = server.bodies[0]
    assert [message["content"] for message in body["messages"]] == ["Name a goat.", "Boer", "Another."]
    assert (body["temperature"], body["top_p"], body["top_logprobs"]) == (2, 0.99, 5)


def test_a_server_that_refuses_logprobs(converse, server):
    server.intercept = lambda body: "logprobs" in body and error(400, "Logprobs is not enabled for this model")
    assert [logprobs for _, logprobs in converse()] == [None] * 3


def test_claude_takes_temperature_or_top_p(converse, server):
    server.intercept = lambda body: "top_p" in body and error(400, "`temperature` and `top_p` cannot both be specified")
    assert len(converse("--api=anthropic")) == 3
    assert server.bodies[-1]["temperature"] == 1
