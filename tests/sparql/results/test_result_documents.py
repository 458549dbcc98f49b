"""The terminal table, and reading other endpoints' results. tests/server/ covers the other writers."""

import json

import pytest

from support.endpoint import Answer, Remote
from support.server import load

JSON, XML = "application/sparql-results+json", "application/sparql-results+xml"
INTEGER = "http://www.w3.org/2001/XMLSchema#integer"


@pytest.fixture(scope="module")
def query(gptkb, tmp_path_factory):
    kb = load(gptkb, tmp_path_factory.mktemp("results"), "")
    return lambda text, format_name, status=0: gptkb("query", kb, text, "--format", format_name, status=status)


def test_table_aligns_wide_characters_and_shows_control_characters(query):
    text = r'SELECT ?n ?name ?last { VALUES (?n ?name ?last) { (1 "東京" gptkb:A) (22 "\u009B2J" UNDEF) } } ORDER BY ?n'
    assert query(text, "table").stdout.splitlines() == [
        "n   name        last",
        "--  ----------  -------",
        '1   "東京"      gptkb:A',
        r'22  "\u009B2J"',
    ]


@pytest.mark.parametrize("count", [0, 1000, 1001, 1500])
def test_table_has_every_row(query, count):
    numbers = [str(n) for n in range(count)]
    lines = query(f"SELECT ?n {{ VALUES ?n {{ {' '.join(numbers)} }} }} ORDER BY ?n", "table").stdout.splitlines()
    assert lines[2:] == numbers


def in_json(*terms):
    return json.dumps({"results": {"bindings": [{"x": term, "other": {}} for term in terms]}})


def in_xml(*terms, doctype=""):
    rows = "".join(f'<r:result><r:binding name="x"> {term} </r:binding></r:result>' for term in terms)
    return (
        f'{doctype}<r:sparql xmlns:r="http://www.w3.org/2005/sparql-results#"><r:results>{rows}</r:results></r:sparql>'
    )


def call(query, document, media_type, status=0):
    with Remote() as remote:
        address = remote.serve("/sparql", Answer(document, media_type))
        done = query(f"SELECT ?x {{ SERVICE <{address}> {{ ?x ?x ?x }} }}", "tsv", status)
        assert [each.path for each in remote.calls] == ["/sparql"]
    return done


def test_json_results_are_read(query):
    document = in_json(
        {"type": "typed-literal", "datatype": INTEGER, "value": "900"},
        {"type": "literal", "xml:lang": "en-GB", "value": "🙂\0"},
        {"type": "uri", "value": "a:b"},
    )
    rows = call(query, document, JSON + "; charset=UTF-8").stdout.splitlines()[1:]
    assert sorted(rows) == [r'"🙂\u0000"@en-GB', "900", "<a:b>"]


def test_xml_results_are_read(query):
    document = in_xml(
        f'<r:literal datatype="{INTEGER}">900</r:literal>',
        '<r:literal xml:lang="de"> &lt;<![CDATA[&]]>é</r:literal>',
        "<r:literal/>",
        "<r:uri>a:b</r:uri>",
    )
    declared = ('<?xml version="1.0" encoding="ISO-8859-1"?>' + document).encode("latin-1")
    assert sorted(call(query, declared, XML).stdout.splitlines()[1:]) == ['" <&é"@de', '""', "900", "<a:b>"]


@pytest.mark.parametrize(
    ("document", "media_type", "cause"),
    [
        ("", JSON, "malformed JSON"),
        (in_json()[:-1], JSON, "malformed JSON"),
        (in_json() + "\n## Query cancelled", JSON, "malformed JSON"),
        ('{"boolean": true}', JSON, "no results.bindings"),
        (in_json("text"), JSON, "without a type"),
        (in_json({"type": "triple", "value": ""}), JSON, "unknown type"),
        (in_json({"type": "uri", "value": "a:b> } #"}), JSON, "malformed IRI"),
        (in_json({"type": "literal", "value": "", "xml:lang": "e n"}), JSON, "language tag"),
        (in_json({"type": "literal", "value": "é"}).encode().replace(rb"\u00e9", b"\xe9"), JSON, "UTF-8"),
        ("", XML, "malformed XML"),
        (in_xml("<r:uri>a:b</r:uri>")[:-5], XML, "malformed XML"),
        (in_xml() + "Query timed out", XML, "malformed XML"),
        ("<html/>", XML, "no <results>"),
        (in_json(), "text/html", "not SPARQL results"),
    ],
    ids=lambda value: str(value)[-16:],
)
def test_faulty_results_fail_the_query(query, document, media_type, cause):
    assert cause in call(query, document, media_type, status=1).stderr


def test_entities_are_never_fetched(query):
    with Remote() as other:
        address = other.serve("/entity", Answer("secret", "text/plain"))
        doctype = f'<!DOCTYPE x SYSTEM "{address}" [<!ENTITY e SYSTEM "{address}"><!ENTITY % p SYSTEM "{address}">%p;]>'
        assert "DOCTYPE" in call(query, in_xml("<r:literal>&e;</r:literal>", doctype=doctype), XML, status=1).stderr
        assert other.calls == []
