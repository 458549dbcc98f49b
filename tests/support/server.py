"""Starts `gptkb serve` on a free port, and talks to it over real sockets."""

import http.client
import json
import signal
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

import pyoxigraph as ox

FORM = "application/x-www-form-urlencoded"
TOKEN = "let-me-write"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def load(gptkb, folder, trig):
    """Makes a KB in `folder` from TriG, in which `:` is http://example.org/."""
    data = folder / "data.trig"
    data.write_text("@prefix : <http://example.org/> .\n" + trig)
    gptkb("load", folder / "kb", data)
    return folder / "kb"


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def media_type(self):
        return self.headers.get_content_type()

    @property
    def quads(self):
        assert self.status == 200, self.text
        return list(ox.parse(self.body, ox.RdfFormat.from_media_type(self.media_type)))

    @property
    def rows(self):
        """The solutions of a JSON result, with each term as its value."""
        assert self.status == 200, self.text
        bindings = json.loads(self.body)["results"]["bindings"]
        return [{name: term["value"] for name, term in row.items()} for row in bindings]


class Server:
    """Use it as `with Server(gptkb, kb, "--token", "x") as server:`. It must end with status 0."""

    def __init__(self, gptkb, kb, *options, env=None):
        self.log = tempfile.TemporaryFile("w+")
        command = [gptkb.path, "serve", kb, "--port", "0", *map(str, options)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=self.log, text=True, env=env)
        line = self.process.stdout.readline()
        if not line:
            self.stop()
        self.url = line.split()[-1]
        self.port = urlsplit(self.url).port
        self.endpoint = self.url + "sparql"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        self.wait()

    def wait(self):
        if self.log.closed:
            return
        try:
            status = self.process.wait(60)
        finally:
            self.process.kill()
            self.process.stdout.close()
        with self.log:
            self.log.seek(0)
            assert status == 0, self.log.read()

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def socket(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)

    def request(self, method, target, body=None, headers=None):
        connection = self.connect()
        try:
            connection.request(method, target, body.encode() if isinstance(body, str) else body, headers or {})
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())
        finally:
            connection.close()

    def get(self, path, headers=None, **parameters):
        return self.request("GET", f"{path}?{urlencode(parameters, True)}" if parameters else path, None, headers)

    def post_form(self, headers=None, **parameters):
        return self.request("POST", "/sparql", urlencode(parameters, True), {"Content-Type": FORM, **(headers or {})})

    def query(self, text, accept=None, **parameters):
        return self.post_form({"Accept": accept} if accept else None, query=text, **parameters)

    def update(self, text, **parameters):
        return self.post_form(BEARER, update=text, **parameters)
