"""Strict mocks of OpenAI's and Anthropic's batch services, as more routes of a ModelServer."""

import email
import json
import re
import threading
from dataclasses import dataclass, field
from datetime import datetime, timezone

from support.model_server import Response, error, require

PAGE = 3  # far fewer than was asked for, so that clients have to page


@dataclass
class Batch:
    id: str
    requests: dict  # bodies by custom_id
    extra: dict = field(default_factory=dict)
    polls: int = 0
    ending: str | None = None
    outputs: list = field(default_factory=list)
    errors: list = field(default_factory=list)


def json_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values).encode()


def read_openai_requests(data):
    lines = [json.loads(line) for line in data.splitlines()]
    for line in lines:
        require(line.keys() == {"custom_id", "method", "url", "body"}, f"wrong fields: {line.keys()}")
        require((line["method"], line["url"]) == ("POST", "/v1/chat/completions"), "wrong method or url")
    require(len({line["body"]["model"] for line in lines}) == 1, "one model a file")
    requests = {line["custom_id"]: line["body"] for line in lines}
    require(len(requests) == len(lines) <= 50_000, "too many requests, or a custom_id twice")
    return requests


def openai_result(custom_id, response):
    """None stands for a request that expired."""
    if response is None:
        return {"custom_id": custom_id, "response": None, "error": {"code": "batch_expired", "message": "Too late."}}
    return {"custom_id": custom_id, "response": {"status_code": response.status, "body": response.body}, "error": None}


class BatchService:
    """A batch ends at its second poll, unless `is_held`.

    `finishes(batch)` says how many requests are done before it expires, and `created(batch)` may give a Response
    that replaces the reply to its creation.
    """

    def __init__(self, server):
        self.server = server
        self.batches = {}
        self.lock = threading.RLock()
        self.is_held = False
        self.finishes = lambda batch: len(batch.requests)
        self.created = lambda batch: None
        self.most_running = 0

    def running(self):
        return [batch for batch in self.batches.values() if not batch.ending]

    def add(self, requests, **extra):
        with self.lock:
            batch = Batch(f"batch_{len(self.batches)}", requests, extra)
            self.batches[batch.id] = batch
            self.admit(batch)
            self.most_running = max(self.most_running, len(self.running()))
        return self.created(batch) or Response(200, self.describe(batch))

    def admit(self, batch):
        pass

    def work(self, batch):
        done = self.finishes(batch)
        for number, (custom_id, body) in enumerate(batch.requests.items()):
            response = self.server.complete(self.dialect, body) if number < done else None
            results = batch.outputs if response and response.status == 200 else batch.errors
            results.insert(0, self.result(custom_id, response))
        batch.ending = "completed" if done >= len(batch.requests) else "expired"

    def poll(self, _, batch_id):
        if batch_id not in self.batches:
            return error(404, "No such batch.")
        with self.lock:
            batch = self.batches[batch_id]
            batch.polls += 1
            if batch.polls >= 2 and not batch.ending and not self.is_held:
                self.work(batch)
            return Response(200, self.describe(batch))

    def list(self, request):
        require(1 <= int(request.query["limit"]) <= 100, "limit out of range")
        require(request.query.keys() <= {"limit", self.cursor}, "unknown parameter")
        ids = list(reversed(self.batches))
        rest = ids[ids.index(request.query[self.cursor]) + 1 :] if self.cursor in request.query else ids
        return Response(
            200, {"data": [self.describe(self.batches[i]) for i in rest[:PAGE]], "has_more": rest[PAGE:] != []}
        )


class OpenAIBatches(BatchService):
    """`queue_limit` is in requests, where the real one is in tokens."""

    dialect, cursor, result = "openai", "after", staticmethod(openai_result)

    def __init__(self, server):
        super().__init__(server)
        self.files = {}
        self.uploads = 0
        self.queue_limit = 10**9
        server.routes += [
            ("POST", "/v1/files", self.upload),
            ("GET", r"/v1/files/(outputs|errors)-(\w+)/content", self.download),
            (
                "DELETE",
                r"/v1/files/([\w-]+)",
                lambda _, name: Response(200, {"deleted": bool(self.files.pop(name, 0))}),
            ),
            ("POST", "/v1/batches", self.create),
            ("GET", "/v1/batches", self.list),
            ("GET", r"/v1/batches/(\w+)", self.poll),
        ]

    def upload(self, request):
        form = email.message_from_bytes(f"Content-Type: {request.headers['Content-Type']}\n\n".encode() + request.data)
        parts = {part.get_param("name", header="content-disposition"): part for part in form.get_payload()}
        require(parts["purpose"].get_payload() == "batch", "wrong purpose")
        require(parts["file"].get_filename().endswith(".jsonl"), "wrong file name")
        self.uploads += 1
        self.files[f"file-{self.uploads}"] = parts["file"].get_payload(decode=True)
        return Response(200, {"id": f"file-{self.uploads}", "object": "file"})

    def download(self, _, kind, batch_id):
        return Response(200, json_lines(getattr(self.batches[batch_id], kind)))

    def create(self, request):
        order = request.json()
        require((order["endpoint"], order["completion_window"]) == ("/v1/chat/completions", "24h"), "wrong order")
        metadata = order.get("metadata", {})
        require(all(len(key) <= 64 and len(value) <= 512 for key, value in metadata.items()), "metadata too long")
        file_id = order["input_file_id"]
        return self.add(read_openai_requests(self.files[file_id]), metadata=metadata, input_file_id=file_id)

    def admit(self, batch):
        if sum(len(other.requests) for other in self.running()) > self.queue_limit:
            self.turn_down(batch, "token_limit_exceeded", "Enqueued token limit reached.")

    def turn_down(self, batch, code, message):
        batch.ending = "failed"
        batch.extra["errors"] = {"data": [{"code": code, "message": message, "line": None}]}

    def describe(self, batch):
        return {
            "id": batch.id,
            "status": (batch.ending or "in_progress") if batch.polls else "validating",
            "output_file_id": f"outputs-{batch.id}" if batch.outputs else "",
            "error_file_id": f"errors-{batch.id}" if batch.errors else None,
            **batch.extra,
        }


class AnthropicBatches(BatchService):
    dialect, cursor = "anthropic", "after_id"

    def __init__(self, server):
        super().__init__(server)
        server.routes += [
            ("POST", "/v1/messages/batches", self.create),
            ("GET", "/v1/messages/batches", self.list),
            ("GET", r"/v1/messages/batches/(\w+)", self.poll),
            ("GET", r"/v1/messages/batches/(\w+)/results", self.download),
        ]

    def create(self, request):
        order = request.json()
        require(order.keys() == {"requests"}, "a batch has nothing but requests")
        requests = {item["custom_id"]: item["params"] for item in order["requests"]}
        require(0 < len(requests) == len(order["requests"]) <= 100_000, "too many requests, or a custom_id twice")
        require(all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name) for name in requests), "bad custom_id")
        return self.add(requests)

    def download(self, _, batch_id):
        batch = self.batches[batch_id]
        require(batch.ending, "the batch has not ended")
        return Response(200, json_lines(batch.errors + batch.outputs))

    @staticmethod
    def result(custom_id, response):
        if response is None:
            return {"custom_id": custom_id, "result": {"type": "expired"}}
        kind, name = ("succeeded", "message") if response.status == 200 else ("errored", "error")
        return {"custom_id": custom_id, "result": {"type": kind, name: response.body}}

    def describe(self, batch):
        waiting = 0 if batch.ending else len(batch.requests)
        return {
            "id": batch.id,
            "processing_status": "ended" if batch.ending else "in_progress",
            "request_counts": {"processing": waiting, "succeeded": len(batch.outputs), "errored": len(batch.errors)},
            "created_at": batch.extra.setdefault("created_at", datetime.now(timezone.utc).isoformat()),
            "results_url": f"{self.server.url}/messages/batches/{batch.id}/results" if batch.ending else None,
        }
