"""A loopback HTTP server that stands in for other endpoints and for published documents."""

import contextlib
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

RESULTS_JSON = "application/sparql-results+json"


@dataclass
class Call:
    method: str
    path: str
    parameters: dict

    @property
    def query(self):
        return self.parameters["query"][0]


@dataclass
class Answer:
    body: str | bytes = ""
    media_type: str = RESULTS_JSON
    status: int = 200
    headers: dict = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        call = Call(self.command, url.path, parse_qs(f"{url.query}&{form}"))
        self.server.calls.append(call)
        answer = self.server.routes.get(url.path, Answer(status=404))
        if callable(answer):
            answer = answer(call)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        with contextlib.suppress(ConnectionError):
            self.send_response(answer.status)
            for name, value in {
                "Content-Type": answer.media_type,
                "Content-Length": len(body),
                **answer.headers,
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


class Remote(ThreadingHTTPServer):
    """`routes` maps a path to an Answer, or to a function from a Call to one. `calls` records them."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes = {}
        self.calls = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def serve(self, path, answer):
        """Gives the address."""
        self.routes[path] = answer
        return self.url + path
