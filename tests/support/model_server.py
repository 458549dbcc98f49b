"""Strict mocks of OpenAI's and Anthropic's chat APIs, on one loopback port.

A request that the real service would refuse gets a 400, and is listed in `violations`.
"""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

KEY = "sk-test-0123456789"
OPENAI_FIELDS = {
    *("model", "messages", "max_tokens", "max_completion_tokens", "temperature", "top_p", "response_format"),
    *("logprobs", "top_logprobs", "reasoning_effort", "seed"),
}
ANTHROPIC_FIELDS = {"model", "messages", "max_tokens", "system", "temperature", "top_p", "output_config"}


class Violation(Exception):
    pass


def require(condition, message):
    if not condition:
        raise Violation(message)


@dataclass
class Response:
    """Status 0 drops the connection. A body that is not bytes is sent as JSON."""

    status: int
    body: object = None
    headers: dict = field(default_factory=dict)


@dataclass
class Said:
    """What the model says, in place of the world's answer."""

    text: str | None
    truncated: bool = False
    input_tokens: int | None = None


def error(status, message, code=None, **headers):
    """OpenAI's shape of an error. It asks for no wait unless told to, so that tests are quick."""
    body = {"error": {"message": message, "type": code or "error", "param": None, "code": code}}
    return Response(status, body, {name.replace("_", "-"): v for name, v in (headers or {"retry_after_ms": 1}).items()})


def anthropic_error(status, kind, message):
    return Response(status, {"type": "error", "error": {"type": kind, "message": message}}, {"retry-after": 0})


def subject_of(body):
    return body["messages"][-1]["content"]


def check_schema(schema):
    require(not {"allOf", "not", "if", "minimum", "maxLength"} & schema.keys(), "unsupported keyword in the schema")
    if schema["type"] == "object":
        require(schema.get("additionalProperties") is False, "additionalProperties must be false")
        require(set(schema["required"]) == set(schema["properties"]), "every property must be required")
    for part in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        check_schema(part)


def check_turns(messages):
    roles = [message["role"] for message in messages]
    require(roles == ["user", "assistant"] * (len(roles) // 2) + ["user"], f"roles out of turn: {roles}")
    require(all(message["content"] for message in messages), "empty message")


def check_openai(body):
    require(body.keys() <= OPENAI_FIELDS, f"unrecognized arguments: {body.keys() - OPENAI_FIELDS}")
    require(("max_tokens" in body) != ("max_completion_tokens" in body), "exactly one cap on the output is needed")
    require(0 <= body.get("temperature", 1) <= 2, "temperature out of range")
    require(body.get("logprobs") or "top_logprobs" not in body, "top_logprobs needs logprobs")
    check_turns(body["messages"][body["messages"][0]["role"] == "system" :])
    shape = body.get("response_format", {"type": "text"})
    if shape["type"] == "json_schema":
        require(re.fullmatch(r"[\w-]{1,64}", shape["json_schema"]["name"]), "bad schema name")
        require(shape["json_schema"]["schema"]["type"] == "object", "the root must be an object")
        check_schema(shape["json_schema"]["schema"])
    require(shape["type"] != "json_object" or "JSON" in json.dumps(body["messages"]), "the prompt must say JSON")


def check_anthropic(body):
    require({"model", "max_tokens"} <= body.keys() <= ANTHROPIC_FIELDS, f"wrong fields: {body.keys()}")
    require(0 <= body.get("temperature", 1) <= 1, "temperature out of range")
    check_turns(body["messages"])
    if "output_config" in body:
        require(body["output_config"]["format"]["type"] == "json_schema", "unknown format")
        check_schema(body["output_config"]["format"]["schema"])


def openai_completion(body, said, tokens_in, tokens_out):
    message = {"role": "assistant", "content": said.text, "refusal": None}
    choice = {"index": 0, "message": message, "finish_reason": "length" if said.truncated else "stop"}
    if body.get("logprobs"):
        choice["logprobs"] = {"content": [{"token": said.text, "logprob": -0.5, "top_logprobs": []}]}
    usage = {"prompt_tokens": tokens_in, "completion_tokens": tokens_out, "total_tokens": tokens_in + tokens_out}
    return {"object": "chat.completion", "model": body["model"], "choices": [choice], "usage": usage}


def anthropic_message(body, said, tokens_in, tokens_out):
    return {
        "type": "message",
        "model": body["model"],
        "content": [{"type": "thinking", "thinking": "Let me see."}, {"type": "text", "text": said.text}],
        "stop_reason": "max_tokens" if said.truncated else "end_turn",
        "usage": {"input_tokens": tokens_in - 10, "cache_read_input_tokens": 10, "output_tokens": tokens_out},
    }


DIALECTS = {"openai": (check_openai, openai_completion), "anthropic": (check_anthropic, anthropic_message)}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        address = urlsplit(self.path)
        self.route, self.query = address.path, dict(parse_qsl(address.query))
        self.data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        response = self.server.respond(self)
        if not response.status:
            self.close_connection = True
            return
        data = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {"Content-Length": len(data), **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_DELETE = serve

    def json(self):
        require(self.headers["Content-Type"] == "application/json", "the body is not declared as JSON")
        return json.loads(self.data)

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    """Answers from a crawl_world.World.

    `intercept(body)` may give a Response or a Said for a question, and `intercept_call(request)` a Response for
    any HTTP request. `routes` holds a method, a pattern of paths and a function for each operation.
    """

    request_queue_size = 256

    def __init__(self, world):
        super().__init__(("127.0.0.1", 0), Handler)
        self.world = world
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.intercept = self.intercept_call = lambda _: None
        self.bodies, self.violations, self.billed = [], [], []
        self.routes = [
            ("GET", "/v1/models", lambda _: Response(200, {"data": [{"id": "only-model"}]})),
            ("POST", "/v1/chat/completions", lambda request: self.complete("openai", request.json())),
            ("POST", "/openai/deployments/d/chat/completions", lambda r: self.complete("openai", r.json())),
            ("POST", "/v1/messages", lambda request: self.complete("anthropic", request.json())),
        ]
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""

    def asked(self, subject):
        """The requests about a subject, whatever came of them."""
        return [body for body in self.bodies if subject_of(body) == subject]

    def say(self, body):
        numbered = re.findall(r"^\d+\. (.*)$", subject_of(body), re.MULTILINE)
        fields = {"entities": {}} if numbered else {"facts": {"items": {"properties": {}}}}
        return Said(self.world({**body, "response_format": {"json_schema": {"schema": {"properties": fields}}}}))

    def complete(self, dialect, body):
        check, wrap = DIALECTS[dialect]
        check(body)
        self.bodies.append(body)
        said = self.intercept(body) or self.say(body)
        if isinstance(said, Response):
            return said
        tokens = (said.input_tokens or len(json.dumps(body)) // 4, len(said.text or "") // 4 + 1)
        self.billed.append(tokens)
        return Response(200, wrap(body, said, *tokens))

    def check_key(self, request):
        if request.route.startswith("/v1/messages"):
            require(request.headers["anthropic-version"] == "2023-06-01", "anthropic-version is missing")
            if request.headers["x-api-key"] != KEY:
                return anthropic_error(401, "authentication_error", "invalid x-api-key")
        elif request.route.startswith("/openai/"):
            require("api-version" in request.query and request.headers["api-key"] == KEY, "not a request for Azure")
        elif request.headers["Authorization"] != f"Bearer {KEY}":
            return error(401, f"Incorrect API key provided: {request.headers['Authorization']}", "invalid_api_key")
        return None

    def dispatch(self, request):
        for method, pattern, serve in self.routes:
            match = re.fullmatch(pattern, request.route)
            if match and method == request.command:
                return serve(request, *match.groups())
        return error(404, f"Unknown request URL: {request.command} {request.route}")

    def respond(self, request):
        try:
            return self.check_key(request) or self.intercept_call(request) or self.dispatch(request)
        except (Violation, KeyError, TypeError, ValueError) as violation:
            self.violations.append(repr(violation))
            return error(400, repr(violation))
