"""Awkward terms survive every writer, as judged by other parsers and by our own."""

import json
import subprocess

import pyoxigraph as ox
import pytest

from support.documents import parse, read_documents
from support.w3c import assert_same_graph

PROLOG = """@prefix g: <https://gptkb.org/entity/> . @prefix p: <https://gptkb.org/prop/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
"""
AWKWARD = r"""
g:Pink_%28singer%29 a g:, g:1, g:Jr\., g:\-a, g:\.a, g:a.b, g:a\~b, g:é, g:a\/b, g:a:b, <rdf:x>, <http://e/?a&b='c'> ;
    p:text "", " a\tb\r\n ", "\"\"\" ''' \\ \\u0041", "<a href=\"x\">&amp;]]>", "é😀\u2028\u007F\uFFFD", "@id", "_:b" ;
    p:tagged "a"@en-GB, ""@de, "a"^^g:type, ""^^<http://e/t?a&b>, "<b>x"^^rdf:XMLLiteral ;
    p:number 1, +01, -.50, 1.0E0, true, "1"^^xsd:boolean, "TRUE"^^xsd:boolean, "1."^^xsd:decimal, "1"^^xsd:decimal,
        "1.5"^^xsd:integer, " 1"^^xsd:integer, ""^^xsd:integer, "1.5"^^xsd:double, "INF"^^xsd:double, "1"^^xsd:int ;
    p:Pok%C3%A9mon 1 ; p:2nd 2 ; <http://e/é/é> 3 ; <http://e/?a&b> 4 ; rdf:_1 5 ; <urn:x:y> _:1, _:a.b, _:a-b, _:é .
_:1 p:next [ p:next _:1 ], ( 1 2 ) .
"""
NOT_FOR_XML = r'g:s p:controls "\u0000\u0001\b\f\u001F\uFFFE" ; p:2020 1 ; rdf:li 2 .'
GRAPHS = "g:graph { g:s p:p 1, 2 ; p:q 3 . g:t p:p 1 } _:1 { g:s p:p 1 }"

SYNTAXES = {
    "ttl": (ox.RdfFormat.TURTLE, AWKWARD + NOT_FOR_XML),
    "nt": (ox.RdfFormat.N_TRIPLES, AWKWARD + NOT_FOR_XML),
    "trig": (ox.RdfFormat.TRIG, AWKWARD + NOT_FOR_XML + GRAPHS),
    "nq": (ox.RdfFormat.N_QUADS, AWKWARD + NOT_FOR_XML + GRAPHS),
    "jsonld": (ox.RdfFormat.JSON_LD, AWKWARD + NOT_FOR_XML + GRAPHS),
    "rdf": (ox.RdfFormat.RDF_XML, AWKWARD),
}


def strictly(quads):
    """With language tags in lower case, as the other parser gives them."""
    return ox.parse(ox.serialize(quads, format=ox.RdfFormat.N_QUADS), ox.RdfFormat.N_QUADS)


@pytest.mark.parametrize("name", SYNTAXES)
def test_awkward_terms_come_back(gptkb, kb, tmp_path, name):
    syntax, text = SYNTAXES[name]
    path = tmp_path / f"dump.{name}"
    gptkb("load", kb, "-", input=PROLOG + text)
    gptkb("dump", kb, "-o", path)
    expected = parse(PROLOG + text, ox.RdfFormat.TRIG)
    assert_same_graph(ox.parse(path=path, format=syntax), strictly(expected))
    if name != "jsonld":
        assert_same_graph(read_documents(gptkb, [(path, "http://e/")])[0], expected)


def test_rapper_reads_our_dumps(gptkb, kb):
    gptkb("load", kb, "-", input=PROLOG + AWKWARD)
    count = len(parse(PROLOG + AWKWARD, ox.RdfFormat.TRIG))
    for name in ["turtle", "ntriples", "rdfxml"]:
        dump = gptkb("dump", kb, "--format", name, text=False).stdout
        done = subprocess.run(
            ["rapper", "-c", "-i", name, "-", "http://e/"], input=dump, capture_output=True, check=True
        )
        assert f"returned {count} triples" in done.stderr.decode()


@pytest.mark.parametrize(
    ("triple", "cause"),
    [(r'g:s p:p "\u0001" .', "control character"), ("g:s p:2020 1 .", "prop/2020>"), ("g:s rdf:li 1 .", "#li>")],
)
def test_rdfxml_refuses_what_it_cannot_hold(gptkb, kb, triple, cause):
    gptkb("load", kb, "-", input=PROLOG + triple)
    assert cause in gptkb("dump", kb, "--format", "rdf", status=1).stderr


def test_turtle_is_grouped_and_short(gptkb, kb):
    gptkb("load", kb, "-", input=PROLOG + "g:a p:p g:b . g:b a g:c . g:a p:q 1 . g:a p:p g:Pink_%28singer%29 .")
    groups = gptkb("dump", kb).stdout.split("\n\n")[1:]
    assert sorted(" ".join(group.split()) for group in groups) == [
        "gptkb:a gptkbp:p gptkb:b, gptkb:Pink_%28singer%29 ; gptkbp:q 1 .",
        "gptkb:b a gptkb:c .",
    ]


def test_an_empty_kb_gives_empty_documents(gptkb, kb):
    gptkb("load", kb, "-", input="")
    for name, (syntax, _) in SYNTAXES.items():
        assert parse(gptkb("dump", kb, "--format", name).stdout, syntax) == []


def test_json_ld_repeats_no_key_when_a_predicate_comes_back(gptkb, kb):
    def with_distinct_keys(pairs):
        assert len(dict(pairs)) == len(pairs)
        return dict(pairs)

    gptkb("load", kb, "-", input="")
    query = "CONSTRUCT { <e:s> <e:p> ?n ; <e:q> ?n } { VALUES ?n { 1 2 } }"
    text = gptkb("query", kb, query, "--format", "jsonld").stdout
    json.loads(text, object_pairs_hook=with_distinct_keys)
    assert len(parse(text, ox.RdfFormat.JSON_LD)) == 4
