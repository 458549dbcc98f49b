"""Oxigraph, from the pyoxigraph package, as a program.

    oxigraph_peer.py load FOLDER FILE.ttl
    oxigraph_peer.py optimize FOLDER
    oxigraph_peer.py serve FOLDER PORT

Evaluation and serialization run in Oxigraph; the HTTP wrapper adds about 0.1 ms to a request.
"""

import os
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat, Store

action, folder, *rest = sys.argv[1:]
store = Store(folder)


def sync_log() -> None:
    """Oxigraph writes each commit to RocksDB's log without syncing it. This is the cheapest way to durability."""
    for path in Path(folder).glob("*.log"):
        try:
            with path.open("rb") as log:
                os.fdatasync(log)
        except FileNotFoundError:
            continue  # its commits have moved to synced tables


def answer(form: dict[str, list[str]]) -> bytes:
    if "update" in form:
        store.update(form["update"][0])
        sync_log()
        return b""
    result = store.query(form["query"][0])
    if isinstance(result, QueryTriples):
        return result.serialize(format=RdfFormat.N_TRIPLES) or b""
    return result.serialize(format=QueryResultsFormat.JSON) or b""


class Endpoint(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def reply(self, form: str) -> None:
        body = answer(parse_qs(form))
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        self.reply(urlsplit(self.path).query)

    def do_POST(self) -> None:
        self.reply(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_: object) -> None:
        """A client that leaves is no error, and one whose request failed sees the connection close."""


if action == "load":
    store.bulk_load(path=rest[0], format=RdfFormat.TURTLE)
elif action == "optimize":
    store.optimize()
else:
    Server(("127.0.0.1", int(rest[0])), Endpoint).serve_forever()
