"""Large replies, slow queries, slow readers, clients that leave, and stopping."""

import http.client
import json
import re
import select
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import quote

import pytest

from support.server import Server, load

COUNT = 3000
ALL = "SELECT * { ?s ?p ?o }"
ENDLESS_STREAM = "SELECT * { ?a ?p ?b . ?c ?q ?d . ?e ?r ?f }"
ENDLESS_COUNT = """SELECT (COUNT(*) AS ?n) { ?a ?p ?b . ?c ?q ?d . ?e ?r ?f . ?g ?s ?h
    FILTER(STRLEN(CONCAT(?b, ?d, ?f, ?h)) < RAND()) }"""


@pytest.fixture(scope="module")
def large(gptkb, tmp_path_factory):
    triples = "".join(f':s{n} :p "{n} {"text " * 60}" .\n' for n in range(COUNT))
    return load(gptkb, tmp_path_factory.mktemp("large"), triples)


@pytest.fixture(scope="module")
def server(gptkb, large):
    with Server(gptkb, large) as server:
        yield server


def send(server, query):
    """A connection whose reply has not been read."""
    connection = server.connect()
    connection.request("GET", f"/sparql?query={quote(query)}&format=csv")
    return connection


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def can_stream(server):
    return server.query(ALL).status == 200


def test_large_replies_stream_on_one_connection(server):
    with closing(server.connect()) as connection:
        for _ in range(3):
            connection.request("GET", f"/sparql?query={quote(ALL)}&format=tsv")
            reply = connection.getresponse()
            assert reply.headers["Transfer-Encoding"] == "chunked"
            assert reply.read().count(b"\n") == COUNT + 1


def test_head_does_not_make_the_whole_body(server):
    reply = server.request("HEAD", f"/sparql?query={quote(ENDLESS_STREAM)}")
    assert (reply.status, reply.media_type) == (200, "application/sparql-results+json")


def test_old_client_gets_the_whole_stream(server):
    with server.socket() as connection:
        connection.sendall(f"GET /sparql?query={quote(ALL)} HTTP/1.0\r\nConnection: keep-alive\r\n\r\n".encode())
        head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    assert b"Content-Length" not in head and len(json.loads(body)["results"]["bindings"]) == COUNT


def test_client_that_closes_its_half_gets_its_reply(server):
    with server.socket() as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\n\r\n")
        connection.shutdown(socket.SHUT_WR)
        assert connection.makefile("rb").read().endswith(b"ok\n")


def test_time_limit_before_any_output_is_an_error_status(gptkb, large, server):
    with Server(gptkb, large, "--timeout", "0.1") as strict:
        replies = [strict.query(ENDLESS_COUNT, timeout=1000), server.query(ENDLESS_COUNT, timeout="0.1s")]
    for reply in replies:
        assert reply.status == 503 and "time limit" in reply.text


def test_memory_limit(gptkb, large):
    with Server(gptkb, large, "--memory-limit", "8M") as server:
        reply = server.query(ENDLESS_STREAM + " ORDER BY ?f")
        assert reply.status == 503 and "memory" in reply.text
        assert can_stream(server)


# Its last row has a character that XML cannot hold.
FAILS_LATE = r"""SELECT ?o { { ?s ?p ?o } UNION { BIND("z\u0007" AS ?o) } } ORDER BY ?o"""


def test_cut_off_stream_has_no_last_chunk(server):
    with pytest.raises(http.client.IncompleteRead):
        server.query(FAILS_LATE.replace("?s ?p ?o", "?s ?p ?o VALUES ?n { 1 2 3 }"), format="xml")


def test_cut_off_stream_resets_an_old_client(server):
    with server.socket() as connection, pytest.raises(ConnectionResetError):
        connection.sendall(f"GET /sparql?query={quote(FAILS_LATE)}&format=xml HTTP/1.0\r\n\r\n".encode())
        connection.makefile("rb").read()


@pytest.mark.parametrize(
    "target", ["/store?default", "/sparql?query=" + quote("CONSTRUCT WHERE { ?s ?p ?o } ORDER BY ?s")]
)
def test_what_rdf_xml_cannot_hold_is_known_before_the_reply_starts(gptkb, tmp_path, target):
    triples = "".join(f':s{n} :p "{"text " * 60}" .\n' for n in range(COUNT))
    with Server(gptkb, load(gptkb, tmp_path, triples + ":z :area_%28km%29 5 .")) as server:
        refusal = server.get(target, {"Accept": "application/rdf+xml"})
        assert refusal.status == 406 and "area_%28km%29" in refusal.text
        other = server.get(target, {"Accept": "application/rdf+xml, application/n-triples;q=0.5"})
        assert (other.media_type, len(other.quads)) == ("application/n-triples", COUNT + 1)


def test_unfinished_bodies_have_a_limit_together(gptkb, large):
    large_query = "ASK {} #" + "x" * 1_000_000
    with Server(gptkb, large, "--max-body", 1) as server:
        with ExitStack() as stack:

            def is_full_with_one_more():
                connection = stack.enter_context(server.socket())
                connection.sendall(b"POST /sparql HTTP/1.1\r\nContent-Length: 1000001\r\n\r\n" + b"x" * 1_000_000)
                return server.query(large_query).status == 413

            assert any(is_full_with_one_more() for _ in range(40))
            assert server.query("ASK {}").status == 200
        wait_until(lambda: server.query(large_query).status == 200)
        with closing(server.connect()) as connection:
            for _ in range(20):
                connection.request("POST", "/sparql", large_query, {"Content-Type": "application/sparql-query"})
                assert b"true" in connection.getresponse().read()


def test_size_limits(gptkb, large):
    with Server(gptkb, large, "--max-body", 1) as server:
        assert server.query("ASK {} #" + "x" * 1_000_000).status == 200
        assert server.query("ASK {} #" + "x" * 3_000_000).status == 413
        assert server.get("/sparql", {"X-Long": "x" * 132_000}).status == 400


@pytest.mark.parametrize("query", [ENDLESS_COUNT, ENDLESS_STREAM], ids=["computing", "streaming"])
def test_overload_is_refused_until_the_slow_client_leaves(gptkb, large, query):
    with Server(gptkb, large, "--max-slow", 1, "--timeout", 0) as server:
        with closing(send(server, query)) as first, closing(send(server, query)) as second:
            # Once either has a reply, one of them holds the only place.
            assert select.select([first.sock, second.sock], [], [], 60)[0]
            assert not can_stream(server)
            refusal = server.query(ENDLESS_COUNT)
            assert (refusal.status, refusal.headers["Retry-After"]) == (503, "5")
            wait_until(lambda: server.query("ASK {}").status == 200)
        wait_until(lambda: can_stream(server))


def test_short_memory_leaves_one_slow_query_running(gptkb, large):
    with Server(gptkb, large, "--total-memory", 1) as server, closing(send(server, ENDLESS_STREAM)) as oldest:
        stream = oldest.getresponse()
        refusal = server.query(ENDLESS_COUNT)
        assert (refusal.status, refusal.headers["Retry-After"]) == (503, "5")
        assert len(stream.read(10_000_000)) == 10_000_000


def test_slow_queries_and_stalled_readers_block_nobody(server):
    with ExitStack() as stack:
        for query in [ENDLESS_COUNT] * 4:
            stack.enter_context(closing(send(server, query)))
        for _ in range(20):
            assert stack.enter_context(closing(send(server, ENDLESS_STREAM))).getresponse().status == 200
        with ThreadPoolExecutor(40) as pool:
            replies = pool.map(lambda n: server.query(f"SELECT ?o {{ <http://example.org/s{n}> ?p ?o }}"), range(80))
        assert [int(reply.rows[0]["o"].split()[0]) for reply in replies] == list(range(80))


def test_stalled_reader_stalls_its_query(gptkb, large):
    with Server(gptkb, large) as server, closing(send(server, ENDLESS_STREAM)) as connection:
        reply = connection.getresponse()

        def is_idle():
            def ticks():
                return Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]

            before = ticks()
            time.sleep(0.1)
            return ticks() == before

        wait_until(is_idle)
        assert len(reply.read(20_000_000)) == 20_000_000


def is_refusing(server):
    try:
        server.socket().close()
    except ConnectionError:
        return True
    return False


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_stopping_lets_a_download_finish(gptkb, large, number):
    with Server(gptkb, large) as server, closing(send(server, ENDLESS_STREAM + " LIMIT 15000")) as connection:
        reply = connection.getresponse()
        server.process.send_signal(number)
        wait_until(lambda: is_refusing(server))
        assert reply.read().count(b"\n") == 15001
        server.wait()


def test_stopping_cancels_what_does_not_finish(gptkb, large):
    with Server(gptkb, large) as server, closing(send(server, ENDLESS_STREAM)) as connection:
        reply = connection.getresponse()
        server.stop()
        with pytest.raises(http.client.IncompleteRead):
            reply.read()


@pytest.mark.parametrize(
    "request_bytes",
    [
        b"\x00\xff\r\n\r\n",
        b"GET\r\n\r\n",
        b"OPTIONS * HTTP/1.1\r\n\r\n",
        b"CONNECT x:1 HTTP/1.1\r\n\r\n",
        b"BREW /sparql HTTP/1.1\r\n\r\n",
        b"GET /entity/\xff%00%ff HTTP/1.1\r\n\r\n",
        b"GET /static/../../etc/passwd HTTP/1.1\r\n\r\n",
        b"GET /store/\xff HTTP/1.1\r\nHost: <\xff>\r\n\r\n",
        b"POST /sparql HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
        b"POST /sparql HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
    ],
)
def test_malformed_requests_are_refused(server, request_bytes):
    with server.socket() as connection:
        connection.sendall(request_bytes)
        assert re.match(rb"HTTP/1.. (4..|501) ", connection.makefile("rb").readline())
    assert server.get("/health").text == "ok\n"


def test_another_process_s_writes_show_at_once(gptkb, tmp_path):
    with Server(gptkb, load(gptkb, tmp_path, ":a :p 1 .")) as server:
        assert len(server.query(ALL).rows) == 1
        load(gptkb, tmp_path, ":a :p 2 .")
        assert len(server.query(ALL).rows) == 2
