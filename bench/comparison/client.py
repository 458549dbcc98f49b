"""A SPARQL client on one kept-alive connection."""

import http.client
import socket
import time
from urllib.parse import urlencode

TOKEN = "token-of-the-benchmark"


class Refused(Exception):
    """The store gave an error in place of an answer."""


def encode(**fields: str) -> bytes:
    return urlencode(fields).encode()


class Client:
    def __init__(self, port: int, limit: float) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=limit)

    def __enter__(self) -> "Client":
        self.connection.connect()
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def post(self, form: bytes, accept: str = "*/*") -> tuple[float, bytes]:
        """The seconds until the whole reply had come, and its body."""
        headers = {
            "Accept": accept,
            "Authorization": f"Bearer {TOKEN}",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        start = time.perf_counter()
        try:
            self.connection.request("POST", "/sparql", form, headers)
            # Without this, a server that leaves Nagle's algorithm on is charged 40 ms for our delayed ACK.
            self.connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
            reply = self.connection.getresponse()
            body = reply.read()
        except (ConnectionError, http.client.HTTPException) as error:
            raise Refused(repr(error)) from error
        if reply.status >= 300:
            raise Refused(f"{reply.status} {body[:200].decode(errors='replace')}")
        return time.perf_counter() - start, body
