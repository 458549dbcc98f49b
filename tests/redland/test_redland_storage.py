"""The storage module, under rdfproc and python3-librdf."""

import os
import subprocess
import textwrap

import pytest

DATA = """@prefix : <http://e/> .
:a :p :b, "é"@en-GB ; :q "1"^^<http://www.w3.org/2001/XMLSchema#boolean> .
:g { :b :p :c }
"""

PRELUDE = """
import RDF, Redland, subprocess, sys
program, path = sys.argv[1:]
def open_model(options="", folder=path):
    return RDF.Model(RDF.Storage(storage_name="gptkb", name=folder, options_string=options))
def node(name):
    return RDF.Node(uri_string="http://e/" + name) if isinstance(name, str) else name
def triple(*names):
    return RDF.Statement(*map(node, names))
def names(nodes):
    return sorted(str(node).removeprefix("http://e/") for node in nodes)
def transaction(step):
    assert getattr(Redland, "librdf_model_transaction_" + step)(model._model) == 0
def committed():
    return subprocess.run([program, "dump", path, "--format", "nq"], capture_output=True, text=True).stdout
def refusal(call, *arguments):
    try:
        call(*arguments)
    except RDF.RedlandError as error:
        return str(error)
    raise AssertionError("it was not refused")
model = open_model()
"""


@pytest.fixture(scope="module")
def environment(gptkb):
    """A module that was built with ASan needs its runtime loaded first. The hosts' own leaks are not ours."""
    libraries = subprocess.run(
        ["ldd", gptkb.build / "librdf_storage_gptkb.so"], capture_output=True, text=True, check=True
    )
    runtimes = [line.split()[2] for line in libraries.stdout.splitlines() if "libasan" in line]
    return os.environ | {
        "REDLAND_MODULE_PATH": str(gptkb.build),
        "LD_PRELOAD": " ".join(runtimes),
        "LSAN_OPTIONS": "detect_leaks=0",
    }


@pytest.fixture
def filled(gptkb, kb):
    gptkb("load", kb, "-", input=DATA)
    return kb


@pytest.fixture
def rdfproc(environment):
    def run(*arguments, succeeds=True):
        done = subprocess.run(
            ["rdfproc", "-s", "gptkb", *arguments], env=environment, capture_output=True, text=True, check=False
        )
        assert (done.returncode == 0) == succeeds, done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def python(gptkb, filled, environment):
    """Runs a script under the system's Python, for which python3-librdf is built."""

    def run(script):
        command = ["/usr/bin/python3", "-c", PRELUDE + textwrap.dedent(script), gptkb.path, filled]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60, check=False)
        assert done.returncode == 0, done.stderr

    return run


def test_rdfproc_reads(rdfproc, filled):
    assert "has 4 triples" in rdfproc(filled, "size")
    assert "matching triples: 3" in rdfproc(filled, "find", "-", "http://e/p", "-")
    assert "<http://e/g>" in rdfproc("-c", filled, "contexts")
    assert '"1"^^<http://www.w3.org/2001/XMLSchema#boolean>' in rdfproc(filled, "serialize", "ntriples")
    assert "z=<http://e/c>" in rdfproc(filled, "query", "sparql", "-", "SELECT ?z { ?x ?p ?y . ?y ?p ?z }")


def test_rdfproc_writes(gptkb, rdfproc, kb, tmp_path):
    path = tmp_path / "a.ttl"
    path.write_text("<e:a> <e:p> <e:b>, <e:c> .")
    rdfproc("-n", "-T", kb, "parse", path, "turtle")
    rdfproc("-c", kb, "add", "http://e/a", "http://e/p", "text", "http://e/g")
    rdfproc(kb, "parse-stream", path, "turtle", "e:", "e:h")
    rdfproc("-c", kb, "remove-context", "e:h")
    assert sorted(gptkb("dump", kb, "--format", "nq").stdout.splitlines()) == [
        "<e:a> <e:p> <e:b> .",
        "<e:a> <e:p> <e:c> .",
        '<http://e/a> <http://e/p> "text" <http://e/g> .',
    ]


def test_opening_neither_makes_nor_erases_a_kb(rdfproc, filled, tmp_path):
    assert "no knowledge base" in rdfproc(tmp_path / "typo", "size", succeeds=False)
    assert "will not erase" in rdfproc("-n", filled, "add", "e:a", "e:p", "e:b", succeeds=False)
    assert "has 4 triples" in rdfproc(filled, "size")
    assert not (tmp_path / "typo").exists()


def test_every_way_to_search(python):
    python("""
        assert len(model) == len(list(model)) == 4
        assert triple("b", "p", "c") in model and triple("a", "p", "c") not in model
        assert model.contains_statement_context(triple("b", "p", "c"), node("g"))
        assert not model.contains_statement_context(triple("a", "p", "b"), node("g"))
        assert names(model.get_targets(node("a"), node("p"))) == ["b", "é"]
        assert names(model.get_sources(node("p"), node("c"))) == ["b"]
        assert names(model.get_predicates(node("a"), RDF.Node(literal="é", language="en-GB"))) == ["p"]
        assert [names(pair) for pair in model.get_targets_context(node("b"), node("p"))] == [["c", "g"]]
        assert names(model.get_contexts()) == ["g"]
        found = list(model.find_statements_context(triple(None, "p", None)))
        assert [(*names([s.subject]), c and str(c)) for s, c in found] == [("a", None), ("a", None), ("b", "http://e/g")]
        assert names(s.object for s in model.as_stream(node("g"))) == ["c"]
        assert list(model.find_statements(triple("unknown", None, None))) == list(model.as_stream(node("h"))) == []
    """)


def test_each_write_is_committed_at_once(python):
    python("""
        model.append(triple(RDF.Node(blank="1 x"), "p", RDF.Node(literal="new")), node("h"))
        assert '_:__1_20x <http://e/p> "new" <http://e/h> .' in committed()
        model.add_statements(model.as_stream(node("g")))
        assert committed().count("<http://e/c>") == 2
        model.remove_statement(triple("b", "p", "c"), node("g"))
        model.remove_statements_with_context(node("h"))
        assert list(model.get_contexts()) == [] and len(committed().splitlines()) == 4
    """)


def test_a_transaction_sees_its_changes_and_hides_them_until_the_commit(python):
    python("""
        before = committed()
        for end in ["rollback", "commit"]:
            assert committed() == before and len(model) == 4
            transaction("start")
            model.append(triple("x", "p", "gone"))
            model.append(triple("x", "p", "kept"))
            model.remove_statement(triple("x", "p", "gone"))
            model.remove_statement(triple("a", "p", "b"))
            model.append(triple("a", "p", "b"))
            assert names(model.get_targets(node("x"), node("p"))) == ["kept"]
            assert committed() == before and len(open_model()) == 4
            transaction(end)
        assert "kept" in committed() and len(model) == 5
    """)


def test_a_stream_is_a_snapshot_and_outlives_its_model(python):
    python("""
        stream = model.as_stream()
        for statement in model.find_statements(triple("a", None, None)):
            model.remove_statement(statement)
        assert len(model) == 1
        transaction("start")
        model.append(triple("x", "p", "y"))
        del model
        assert len(list(stream)) == 4 and len(committed().splitlines()) == 1
    """)


def test_a_stream_does_not_end_in_silence_with_its_transaction(python):
    python("""
        transaction("start")
        stream = model.as_stream()
        transaction("commit")
        assert "after the transaction" in refusal(list, stream)
    """)


def test_what_is_refused_changes_nothing(python):
    python("""
        before = committed()
        assert "not a valid IRI" in refusal(model.append, triple("a b", "p", "c"))
        assert "language tag" in refusal(model.append, triple("a", "p", RDF.Node(literal="x", language="a b")))
        assert "context" in refusal(model.append, triple("a", "p", "c"), RDF.Node(literal="g"))
        assert "write='no'" in refusal(open_model("write='no'").append, triple("a", "p", "c"))
        source = RDF.Model()
        for name in ["good", "b a d"]:
            source.append(triple(name, "p", "c"))
        assert "not a valid IRI" in refusal(model.add_statements, source.as_stream())
        assert committed() == before
    """)
