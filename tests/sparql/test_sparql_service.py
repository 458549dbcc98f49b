"""SERVICE: what we send, what we make of the reply, and where a server lets it go."""

import json
import os
import re
import threading
from pathlib import Path

import pyoxigraph as ox
import pytest

from support.endpoint import Answer, Call, Remote
from support.server import Server

PREFIX = "PREFIX : <urn:x:> "
NO_QUARANTINE = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
ONE_ROW = json.dumps({"head": {"vars": ["x"]}, "results": {"bindings": [{"x": {"type": "bnode", "value": "b"}}]}})


@pytest.fixture(scope="module")
def local(gptkb, tmp_path_factory):
    kb = tmp_path_factory.mktemp("service") / "kb"
    many = " ".join(f":n{number} :in :many ." for number in range(1000))
    gptkb("update", kb, PREFIX + rf'INSERT DATA {{ :a :name "A \"}} \n é"@en . :b :name "B" . {many} }}')
    return kb


@pytest.fixture
def remote():
    with Remote() as running:
        yield running


@pytest.fixture
def select(gptkb, local):
    def run(query, *options, status=0):
        done = gptkb("query", local, PREFIX + query, "--format", "csv", *options, status=status)
        return done.stderr if status else sorted(done.stdout.replace("urn:x:", "").splitlines()[1:])

    return run


def oxigraph(data, results_format=ox.QueryResultsFormat.JSON):
    """An endpoint that is not ours, so that it judges the queries that we write."""
    store = ox.Store()
    store.update(f"{PREFIX} INSERT DATA {{ {data} }}")
    return lambda call: Answer(store.query(call.query).serialize(format=results_format), results_format.media_type)


@pytest.mark.parametrize("results_format", [ox.QueryResultsFormat.JSON, ox.QueryResultsFormat.XML], ids=str)
def test_a_join_sends_its_bindings(select, remote, results_format):
    url = remote.serve("/sparql", oxigraph(r':c :label "A \"} \n é"@en . :d :label "other"', results_format))
    assert select(f"SELECT ?s ?t {{ ?s :name ?name SERVICE <{url}> {{ ?t :label ?name # }}\n }} }}") == ["a,c"]
    assert [call.method for call in remote.calls] == ["GET"]
    assert "VALUES" in remote.calls[0].query


def test_many_bindings_are_posted_in_few_requests(select, remote):
    url = remote.serve("/sparql", oxigraph(":n7 :p 1 . :n999 :p 2 . :other :p 3"))
    assert select(f"SELECT ?o {{ ?s :in :many SERVICE <{url}?key=k> {{ ?s :p ?o }} }}") == ["1", "2"]
    assert len(remote.calls) <= 10
    assert all(call.parameters["key"] == ["k"] for call in remote.calls)


def test_an_endpoint_that_ignores_the_bindings_gives_no_duplicates(select, remote):
    answer = oxigraph(":n7 :p 1 . :n999 :p 2")(Call("GET", "", {"query": ["SELECT ?s ?o { ?s ?p ?o }"]}))
    url = remote.serve("/sparql", answer)
    assert select(f"SELECT ?o {{ ?s :in :many SERVICE <{url}> {{ ?s :p ?o }} }}") == ["1", "2"]
    assert len(remote.calls) > 1


def test_bindings_stay_out_of_the_remote_scope(select, remote):
    url = remote.serve("/sparql", oxigraph(":z :p 1"))
    pattern = "?z :p ?o OPTIONAL { ?s :q ?o } FILTER (!BOUND(?s))"
    assert select(f"SELECT ?s ?o {{ ?s :name ?name SERVICE <{url}> {{ {pattern} }} }}") == ["a,1", "b,1"]


def test_the_remote_gets_the_prefixes_and_base_it_needs(select, remote):
    url = remote.serve("/sparql", oxigraph("<https://gptkb.org/entity/A> :p <urn:x:y>, <http://base.example/z>"))
    assert select(f"BASE <http://base.example/> SELECT (1 AS ?x) {{ SERVICE <{url}> {{ gptkb:A :p <z> }} }}") == ["1"]
    assert select(f"SELECT (1 AS ?x) {{ SERVICE <{url}> {{ gptkb:A :p :y }} }}") == ["1"]
    assert "BASE" not in remote.calls[1].query


def test_json_of_any_layout_is_read(select, remote):
    bindings = [{"x": {"type": "literal", "value": "]}"}}, {}]
    results = {"distinct": False, "n": 1, "bindings": bindings, "link": None}
    document = json.dumps({"bindings": [1], "results": results, "head": {"bindings": [2]}, "n": 2.5}, indent=1)
    query = "SELECT ?x {{ SERVICE <{}> {{ ?x ?p ?o }} }}".format
    assert select(query(remote.serve("/whole", Answer(document + "\n")))) == ["", "]}"]
    for end in range(0, len(document), 11):
        assert "cut off" in select(query(remote.serve("/part", Answer(document[:end]))), status=1)


def test_a_large_reply_is_not_held_as_a_tree(gptkb, local, remote):
    def peak_bytes(row_count):
        url = remote.serve("/sparql", Answer(json.dumps({"results": {"bindings": [{}] * row_count}})))
        with Server(gptkb, local, "--allow-service", url, env={**os.environ, "ASAN_OPTIONS": NO_QUARANTINE}) as server:
            reply = server.query(f"SELECT (COUNT(*) AS ?n) {{ SERVICE <{url}> {{ ?x ?p ?o }} }}")
            assert reply.rows == [{"n": str(row_count)}]
            return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) * 1024

    assert peak_bytes(200_000) - peak_bytes(1) < 200_000 * 300


def test_blank_nodes_of_two_replies_differ(select, remote):
    service = f"SERVICE <{remote.serve('/sparql', Answer(ONE_ROW))}> {{ ?x ?p ?o }}"
    assert select(f"SELECT (COUNT(DISTINCT ?x) AS ?n) {{ {{ {service} }} UNION {{ {service} }} }}") == ["2"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer("private", "text/plain", 500), "status 500"),
        (Answer("<html>private</html>", "text/html"), "/sparql"),
        (Answer(ONE_ROW[:-2]), "/sparql"),
        (Answer(ONE_ROW, headers={"Content-Length": 9999}), "/sparql"),
        (Answer(ONE_ROW, status=206), "cut its answer off"),
        (Answer(ONE_ROW, headers={"X-SPARQL-MaxRows": 1}), "cut its answer off"),
        (Answer(ONE_ROW, headers={"X-SQL-State": "S1TAT"}), "cut its answer off"),
    ],
)
def test_a_bad_reply_fails_the_query_unless_silent(select, remote, answer, message):
    url = remote.serve("/sparql", answer)
    failure = select(f"SELECT * {{ SERVICE <{url}> {{ ?x ?p ?o }} }}", status=1)
    assert message in failure
    assert "private" not in failure
    assert select(f"SELECT (BOUND(?x) AS ?b) {{ SERVICE SILENT <{url}> {{ ?x ?p ?o }} }}") == ["false"]


def test_the_limits_cover_a_call(select, remote):
    released = threading.Event()
    slow = remote.serve("/slow", lambda _: released.wait(60) and Answer(ONE_ROW))
    large = remote.serve("/large", Answer(ONE_ROW + " " * (3 << 20)))
    assert "time limit" in select(f"ASK {{ SERVICE <{slow}> {{}} }}", "--timeout", "50ms", status=1)
    released.set()
    assert "memory limit" in select(f"ASK {{ SERVICE <{large}> {{}} }}", "--memory-limit", "2M", status=1)


def test_no_service_is_a_file(select, tmp_path):
    (tmp_path / "results.srj").write_text(ONE_ROW)
    assert "not an http" in select(f"ASK {{ SERVICE <{(tmp_path / 'results.srj').as_uri()}> {{}} }}", status=1)


def test_a_server_reaches_only_what_is_allowed(gptkb, local, remote):
    def status(server, url):
        return server.query(f"ASK {{ SERVICE <{url}> {{}} }}").status

    allowed = remote.serve("/open", Answer(ONE_ROW))
    with Server(gptkb, local) as server:
        assert status(server, allowed) == 403
    assert not remote.calls

    with Remote() as other, Server(gptkb, local, "--allow-service", allowed) as server:
        for path in ("/closed", "/opener", "/open/../closed", "/open/%2e%2E/closed", "/open/..%2Fclosed"):
            assert status(server, remote.url + path) == 403, path
        assert status(server, other.url + "/open") == 403
        assert status(server, other.url.replace("//", f"//127.0.0.1:{remote.server_port}@") + "/open") == 403
        assert not remote.calls

        for target, expected in ((allowed, 200), (remote.url + "/closed", 403), (other.url + "/open", 403)):
            assert (
                status(server, remote.serve("/open/moved", Answer(status=307, headers={"Location": target})))
                == expected
            )
        assert {call.path for call in remote.calls} == {"/open", "/open/moved"}
        assert not other.calls
