"""Dumps, and resuming them."""

import gzip
import random
from contextlib import closing

import pyoxigraph as ox
import pytest

from support.server import TOKEN, Server, load

COUNT = 3000


@pytest.fixture(scope="module")
def kb(gptkb, tmp_path_factory):
    """Its dump is larger than what the sockets buffer."""
    noise = random.Random(1)
    triples = "".join(f':s{i} :p "{noise.randbytes(1500).hex()}" .\n' for i in range(COUNT))
    return load(gptkb, tmp_path_factory.mktemp("downloads"), triples + ":g { :a :b :c }")


@pytest.fixture(scope="module")
def server(gptkb, kb):
    with Server(gptkb, kb, "--token", TOKEN) as server:
        yield server


def change(server, number):
    assert server.update(f"INSERT DATA {{ GRAPH <urn:changes> {{ <urn:a> <urn:b> {number} }} }}").status == 204


@pytest.mark.parametrize("syntax", ["ttl", "nt", "trig", "nq"])
def test_packed_dumps(empty, syntax):
    empty.update("INSERT DATA { <urn:a> <urn:b> 1 GRAPH <urn:g> { <urn:a> <urn:b> 2 } }")
    reply = empty.get(f"/dump.{syntax}.gz", {"Accept-Encoding": "gzip"})
    assert (reply.media_type, reply.headers["Content-Encoding"]) == ("application/gzip", None)
    quads = ox.parse(gzip.decompress(reply.body), ox.RdfFormat.from_extension(syntax))
    assert {quad.object.value for quad in quads} == ({"1", "2"} if syntax in ("trig", "nq") else {"1"})


def test_unknown_dump(server):
    assert server.get("/dump.zip").status == 404


def test_ranges(server):
    whole = server.get("/dump.ttl")
    size = len(whole.body)
    assert len(whole.quads) == COUNT
    ranges = {"0-9": (0, 10), "100-": (100, size), "-7": (size - 7, size), f"5-{size * 2}": (5, size)}
    for text, (start, end) in ranges.items():
        part = server.get("/dump.ttl", {"Range": f"bytes={text}", "Accept-Encoding": "gzip"})
        assert (part.status, part.headers["Content-Range"]) == (206, f"bytes {start}-{end - 1}/{size}")
        assert part.body == whole.body[start:end]
    for text in f"{size}-", "-0":
        beyond = server.get("/dump.ttl", {"Range": f"bytes={text}"})
        assert (beyond.status, beyond.headers["Content-Range"]) == (416, f"bytes */{size}")
    for text in "9-0", "-", "0-1,5-6", "x":
        assert server.get("/dump.ttl", {"Range": f"bytes={text}"}).body == whole.body
    assert server.request("HEAD", "/dump.ttl").headers.get_all("Content-Length") == [str(size)]


def test_streams_of_known_length_share_a_connection(server):
    with closing(server.connect()) as connection:
        for size in range(300_000, 3_000_000, 100_000):
            connection.request("GET", "/dump.ttl", headers={"Range": f"bytes=-{size}"})
            assert len(connection.getresponse().read()) == size


def test_a_download_resumes_after_the_store_changed(empty):
    first = empty.get("/dump.nq.gz")
    tag = first.headers["ETag"]
    assert empty.get("/dump.nq.gz", {"If-None-Match": tag}).status == 304
    change(empty, 1)
    assert empty.get("/dump.nq.gz", {"Range": "bytes=9-"}).body == first.body[9:]
    assert empty.get("/dump.nq.gz", {"If-None-Match": tag}).status == 200
    assert empty.get("/dump.nq.gz", {"Range": "bytes=9-", "If-Range": tag}).body == first.body[9:]

    change(empty, 2)
    latest = empty.get("/dump.nq.gz")
    restarted = empty.get("/dump.nq.gz", {"Range": "bytes=9-", "If-Range": tag})
    assert (restarted.status, restarted.body) == (200, latest.body)
    assert empty.get("/dump.nq.gz", {"Range": "bytes=9-", "If-Match": tag}).status == 412


def test_a_download_resumes_after_a_restart(gptkb, tmp_path):
    kb = load(gptkb, tmp_path, ":a :b :c .")
    with Server(gptkb, kb) as server:
        first = server.get("/dump.ttl.gz")
    with Server(gptkb, kb) as server:
        rest = server.get("/dump.ttl.gz", {"Range": "bytes=9-", "If-Range": first.headers["ETag"]})
    assert (rest.status, rest.body) == (206, first.body[9:])
    assert sorted(path.name for path in kb.iterdir()) == ["store.mdb", "store.mdb-lock"]


def test_a_stalled_download_does_not_make_the_store_grow(server, kb):
    def growth(numbers):
        before = (kb / "store.mdb").stat().st_size
        for number in numbers:
            change(server, number)
        return (kb / "store.mdb").stat().st_size - before

    growth(range(10))
    with server.socket() as connection:
        connection.sendall(b"GET /dump.ttl HTTP/1.1\r\n\r\n")
        connection.recv(1)
        assert server.get("/dump.ttl", {"Range": "bytes=1-1"}).status == 206  # so it is whole
        # With a snapshot open, each of these would take some new pages.
        assert growth(range(10, 50)) < 40 * 4096
