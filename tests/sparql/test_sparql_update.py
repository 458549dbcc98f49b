"""`gptkb update`, beyond what the W3C suite checks."""

import gzip

import pytest

from support.endpoint import Answer, Remote
from support.server import TOKEN, Server

PREFIX = "PREFIX : <urn:x:> "
TURTLE = "@prefix : <urn:x:> . :a :p 1, 2 ."


@pytest.fixture
def update(gptkb, kb):
    def run(text, *options, status=0):
        done = gptkb("update", kb, PREFIX + text, *options, status=status)
        return done.stderr if status else done.stdout.strip()

    return run


@pytest.fixture
def quads(gptkb, kb):
    def read():
        query = "SELECT ?s ?p ?o ?g { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"
        lines = gptkb("query", kb, query, "--format", "csv").stdout.splitlines()[1:]
        return sorted(line.replace("urn:x:", "").replace(",", " ").strip() for line in lines)

    return read


@pytest.fixture
def remote():
    with Remote() as running:
        yield running


def test_counts_only_what_really_changed(update):
    assert update("INSERT DATA { :a :p 1, 2, 2 GRAPH :g { :a :p 1 } }") == "3 inserted, 0 removed"
    assert update("INSERT DATA { :a :p 2, 3 }; DELETE DATA { :a :p 1, 9 }") == "1 inserted, 1 removed"
    assert update("MOVE DEFAULT TO :g") == "2 inserted, 3 removed"
    assert update("DROP ALL") == "0 inserted, 2 removed"


def test_a_failing_operation_undoes_the_whole_request(update, quads):
    update("INSERT DATA { :a :p 1 }")
    message = update("CLEAR DEFAULT; INSERT DATA { :b :p 2 }; DROP GRAPH :missing", status=1)
    assert "operation 3 of 3: there is no graph <urn:x:missing>" in message
    assert quads() == ["a p 1"]


def test_solutions_are_found_before_anything_changes(update, quads):
    update("INSERT DATA { :a :p 1, 2 }")
    update("DELETE { ?s :p ?n } INSERT { ?s :p ?next } WHERE { ?s :p ?n BIND (?n + 1 AS ?next) }")
    assert quads() == ["a p 2", "a p 3"]


def test_what_is_not_rdf_is_left_out(update, quads):
    update(
        "INSERT { ?x :p 1 . :a ?x 2 . :a :p ?none . :a :p ?x GRAPH ?x { :a :p 3 } GRAPH ?none { :a :p 4 } }"
        " WHERE { BIND ('x' AS ?x) }"
    )
    assert quads() == ["a p x"]


def test_blank_nodes_are_new_for_each_solution_and_request(update, quads):
    for _ in range(2):
        update("INSERT { _:b :p ?n ; :q ?n } WHERE { VALUES ?n { 1 2 } }")
    assert len(quads()) == 8
    assert len({quad.split()[0] for quad in quads()}) == 4


def test_the_memory_limit_covers_the_changes(update, quads):
    update("INSERT DATA { :a :p 1 }")
    numbers = " ".join(map(str, range(500)))
    text = f"INSERT {{ [] ?p ?a, ?b }} WHERE {{ ?s ?p ?o VALUES ?a {{ {numbers} }} VALUES ?b {{ {numbers} }} }}"
    assert "memory limit" in update(text, "--memory-limit", "2M", status=1)
    assert quads() == ["a p 1"]


def test_only_an_update_that_adds_data_makes_a_kb(update, kb):
    assert str(kb) in update("DELETE WHERE { ?s ?p ?o }", status=1)
    assert "DATA cannot have variables" in update("INSERT DATA { ?s :p 1 }", status=1)
    assert not kb.exists()


def test_load_finds_a_file_beside_the_request(gptkb, kb, quads, tmp_path):
    (tmp_path / "my data.ttl").write_text(TURTLE)
    (tmp_path / "load.ru").write_text("LOAD <my%20data.ttl> INTO GRAPH <urn:x:g>")
    gptkb("update", kb, tmp_path / "load.ru")
    assert quads() == ["a p 1 g", "a p 2 g"]


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("/data", Answer(TURTLE, "text/turtle; charset=utf-8")),
        ("/data.ttl", Answer(TURTLE, "text/plain")),
        ("/data.ttl.gz", Answer(gzip.compress(TURTLE.encode()), "application/gzip")),
    ],
)
def test_load_downloads(update, quads, remote, path, answer):
    moved = remote.serve("/old", Answer(status=302, headers={"Location": remote.serve(path, answer)}))
    assert update(f"LOAD <{moved}>") == "2 inserted, 0 removed"
    assert quads() == ["a p 1", "a p 2"]


def test_a_broken_document_adds_nothing_even_silently(update, quads, remote):
    url = remote.serve("/broken.ttl", Answer(TURTLE + "\n:a :p", "text/turtle"))
    assert f"{url}:2:" in update(f"LOAD <{url}>", status=1)
    update(f"LOAD SILENT <{url}>; LOAD SILENT <{remote.url}/missing>; INSERT DATA {{ :b :p 3 }}")
    assert quads() == ["b p 3"]


def test_the_server_loads_only_allowed_addresses_and_no_file(gptkb, kb, update, quads, remote, tmp_path):
    update("CREATE GRAPH :g")
    file = tmp_path / "private.ttl"
    file.write_text("<urn:x:private> <urn:x:p> 1 .")
    refused = [
        file.as_uri(),
        remote.serve("/closed/data.ttl", Answer(file.read_text(), "text/turtle")),
        remote.serve("/open/to-file", Answer(status=302, headers={"Location": file.as_uri()})),
    ]
    allowed = remote.serve("/open/data.ttl", Answer(TURTLE, "text/turtle"))
    with Server(gptkb, kb, "--token", TOKEN, "--allow-service", remote.url + "/open") as server:
        for url in refused:
            assert server.update(f"LOAD <{url}>").status >= 400
        assert server.update(f"LOAD <{allowed}>").status < 300
    assert quads() == ["a p 1", "a p 2"]
