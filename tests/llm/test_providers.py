"""Each kind of service is asked in the way that it needs."""

import json

import pytest

from support.model_server import KEY, ModelServer, Response, Said, anthropic_error, error, subject_of


def test_openai(crawl, server):
    crawl("--temperature", "0.5", "--extra", '{"seed": 7}')
    crawl.assert_complete()
    (body,) = server.asked("Root")
    assert (body["temperature"], body["seed"], body["response_format"]["json_schema"]["strict"]) == (0.5, 7, True)
    assert crawl.ledger("SELECT count(*) FROM prompt") == [(2,)]


def test_anthropic(crawl, server):
    faults = [anthropic_error(529, "overloaded_error", "Overloaded"), anthropic_error(429, "rate_limit_error", "Slow")]
    server.intercept = lambda _: faults.pop() if faults else None
    crawl.model = ["--model", "claude-haiku-4-5"]
    crawl.env["ANTHROPIC_BASE_URL"] = server.url.removesuffix("/v1")
    crawl("--temperature", "2")
    crawl.assert_complete()
    assert all("system" in body for body in server.bodies)
    # Ten tokens of each prompt were cached, at a tenth of the price.
    assert crawl.dollars() == pytest.approx(sum(i - 9 + 5 * o for i, o in server.billed) / 1e6)


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/chat/completions", "/openai/deployments/d?api-version=2024-10-21"])
def test_addresses_as_people_give_them(crawl, server, path):
    crawl.model[1] = server.url.removesuffix("/v1") + path
    crawl("--max-entities", 1)
    crawl.model = []
    crawl("--max-entities", 100)
    crawl.assert_complete()


def test_the_servers_only_model_is_the_default(crawl, server):
    crawl.model = []
    crawl.env["OPENAI_BASE_URL"] = server.url
    crawl()
    assert {body["model"] for body in server.bodies} == {"only-model"}


def test_a_reasoning_model_refuses_parameters(crawl, server):
    def refuse(body):
        if "max_tokens" in body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return "temperature" in body and error(400, "Unsupported value: 'temperature' does not support 0.")

    server.intercept = refuse
    assert crawl("--temperature", "0").stderr.count("refuses the temperature") == 1
    crawl.assert_complete()
    assert len(server.bodies) == len(server.billed) + 2


@pytest.mark.parametrize("refused", [["json_schema"], ["json_schema", "json_object"]])
def test_a_server_without_schemas_is_told_the_shape(crawl, server, refused):
    gemini_error = Response(400, [{"error": {"code": 400, "message": "Unknown name response_format"}}])
    server.intercept = lambda body: body.get("response_format", {}).get("type") in refused and gemini_error
    crawl()
    crawl.assert_complete()
    assert len(server.asked("Root")) == len(refused) + 1
    assert "additionalProperties" in server.bodies[-1]["messages"][0]["content"]


def test_a_server_that_ignores_the_schema_is_told_the_shape(crawl, server):
    server.intercept = lambda body: "additionalProperties" not in body["messages"][0]["content"] and Said("Gladly!")
    crawl()
    crawl.assert_complete()


def test_a_model_without_a_system_role(crawl, server):
    server.intercept = lambda body: body["messages"][0]["role"] == "system" and error(400, "System role not supported")
    crawl()
    crawl.assert_complete()


def test_room_shrinks_to_what_the_model_allows(crawl, server):
    server.intercept = lambda body: body["max_tokens"] > 1000 and error(400, "max_tokens is too large: at most 1000")
    crawl("--max-tokens", 4000)
    crawl.assert_complete()
    assert [body["max_tokens"] for body in server.asked("Root") + server.asked("Ada")] == [4000, 2000, 1000, 1000]


@pytest.mark.parametrize(
    "wrapping",
    [
        "```json\n{}\n```",
        '<think>Perhaps {{"facts": []}}</think>{}',
        "No opening [1].</think>\n{}",
        "See [1]: {} Enjoy!",
    ],
)
def test_json_is_found_at_the_first_attempt(crawl, server, wrapping):
    server.intercept = lambda body: Said(wrapping.format(server.say(body).text))
    crawl()
    crawl.assert_complete()


def test_a_nul_in_an_answer_loses_nothing(crawl, server):
    text = json.dumps({"facts": [{"p": "instanceOf", "o": ["a\0b", "thing"]}]}) + "\0"
    server.intercept = lambda body: subject_of(body) == "Root" and Said(text)
    crawl()
    assert crawl.ledger("SELECT CAST(text AS BLOB) FROM answer WHERE id = 1") == [(text.encode(),)]
    assert any(value.endswith("/thing") for *_, value in crawl.triples())


def test_several_addresses_share_the_load_and_outlive_one_that_is_dead(crawl, server):
    second, dead = ModelServer(server.world), ModelServer(server.world)
    dead.close()
    crawl("--llm", second.url, "--llm", dead.url)
    second.close()
    crawl.assert_complete()
    assert min(len(server.billed), len(second.billed)) >= 2


def test_keys_are_neither_shown_nor_stored(crawl, server):
    secrets = [KEY, "query-secret"]
    crawl.model[1] += "?key=query-secret"
    server.intercept = lambda body: subject_of(body) == "Ada" and error(500, f"Failed for {' and '.join(secrets)}")
    done = crawl()
    crawl.env["OPENAI_API_KEY"] = "sk-wrong-secret"
    refused = crawl("--retry-failed", status=1)
    assert "Incorrect API key" in refused.stderr
    written = b"".join(path.read_bytes() for path in crawl.kb.iterdir()) + (done.stderr + refused.stderr).encode()
    assert b"Failed for [hidden]" in written
    assert not [secret for secret in [*secrets, "sk-wrong-secret"] if secret.encode() in written]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--llm", "localhost:8000"], "http://"),
        (["--api", "gemini"], "openai or anthropic"),
        (["--extra", "[1]"], "JSON object"),
        (["--extra", '{"n": 5}'], 'cannot set "n"'),
        (["--parallel", "-1"], "parallel"),
        (["--budget", "lots"], "budget"),
        (["--price", "1"], "price"),
    ],
)
def test_wrong_options(crawl, server, options, message):
    assert message in crawl(*options, status=2).stderr
    assert not server.bodies
