"""`gptkb query`: where the query comes from, the options, and the Rasqal engine."""

import json

import pytest

NAMES = "SELECT ?name { ?s rdfs:label ?name } ORDER BY DESC(?name)"
NAMES_CSV = "name\nMemex 😀\nBush\n"


@pytest.fixture(scope="module")
def query(gptkb, tmp_path_factory):
    kb = tmp_path_factory.mktemp("query") / "kb"
    gptkb("update", kb, "INSERT DATA { gptkb:Bush rdfs:label 'Bush' . gptkb:Memex rdfs:label 'Memex 😀'@en }")
    return lambda *arguments, **options: gptkb("query", kb, *arguments, **options)


def test_takes_text_a_file_or_standard_input(query, tmp_path):
    saved = tmp_path / "my names.rq"
    saved.write_text(f"# As Notepad saves it\n{NAMES.lower().replace('?s', '$s')}\n", "utf-8-sig", newline="\r\n")
    assert query(NAMES, "--format", "csv").stdout == NAMES_CSV
    assert query(saved, "--format", "CSV").stdout == NAMES_CSV
    assert query("-", "-f", "csv", input=NAMES).stdout == NAMES_CSV


def test_errors_name_the_file(query, tmp_path):
    path = tmp_path / "broken.rq"
    assert "No such file" in query(path, status=1).stderr
    path.write_text("ASK {\n ?s }")
    assert f"{path}: line 2, column 5: expected a predicate" in query(path, status=1).stderr


def test_the_default_formats_are_a_table_and_turtle(query):
    assert "gptkb:Bush" in query("SELECT * { ?s ?p ?o }").stdout
    assert "@prefix" in query("DESCRIBE gptkb:Bush").stdout


def test_relative_iris_and_prefixes_follow_the_base(gptkb, kb):
    gptkb("update", kb, "CREATE GRAPH <g>")
    gptkb("config", kb, "base", "https://kb.example/")
    text = "SELECT (gptkb:A AS ?a) (<b> AS ?b) {}"
    assert gptkb("query", kb, text, "-f", "csv").stdout.split()[1] == "https://kb.example/entity/A,https://kb.example/b"
    assert gptkb("query", kb, text, "-f", "csv", "--base", "http://x.example/").stdout.endswith(",http://x.example/b\n")


def test_explain_prints_the_plan_instead(query):
    plan = query(NAMES, "--explain").stdout
    assert "label" in plan
    assert "Memex" not in plan


def test_the_time_limit_stops_a_query(query):
    tables = " ".join(f"VALUES ?v{i} {{ 0 1 2 3 4 5 6 7 8 9 }}" for i in range(12))
    endless = f"SELECT (SUM(RAND()) AS ?n) {{ {tables} }}"
    assert "time limit" in query(endless, "--timeout", "0.05", status=1).stderr


@pytest.mark.parametrize(
    "options",
    [
        "--format ttl",
        "--engine jena",
        "--timeout soon",
        "--timeout -1",
        "--memory-limit 2X",
        "--base here",
        "--engine rasqal --timeout 1",
    ],
)
def test_wrong_options_are_wrong_usage(query, options):
    assert query(NAMES, *options.split(), status=2).stdout == ""


@pytest.mark.parametrize(
    ("text", "result_format"),
    [
        (NAMES, "json"),
        ("SELECT ?s ?none { ?s rdfs:label 'Bush' OPTIONAL { ?s a ?none } }", "tsv"),
        ("PREFIX rdfs: <urn:other:> ASK { ?s rdfs:label ?name }", "xml"),
        ("BASE <https://gptkb.org/entity/> ASK { <Bush> ?p ?o }", "xml"),
        ("CONSTRUCT { ?s gptkbp:name ?name } { ?s rdfs:label ?name FILTER (LANG(?name) = 'en') }", "nt"),
    ],
)
def test_rasqal_agrees_on_what_it_can_run(query, text, result_format):
    assert query(text, "-f", result_format, "--engine", "rasqal").stdout == query(text, "-f", result_format).stdout


def test_rasqal_refuses_what_it_lacks(query):
    path = "ASK { ?s rdfs:label+ ?name }"
    assert json.loads(query(path, "-f", "json").stdout)["boolean"]
    assert "Rasqal cannot run this query" in query(path, "--engine", "rasqal", status=1).stderr
