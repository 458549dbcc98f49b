"""Things, the data set and the vocabulary, in RDF."""

import re

import pytest

from support.pages import PREFIXES
from support.server import Server, load

ENTITY = "/entity/Vannevar_Bush"
FORMATS = {
    "ttl": "text/turtle",
    "nt": "application/n-triples",
    "rdf": "application/rdf+xml",
    "jsonld": "application/ld+json",
}


@pytest.mark.parametrize(("name", "media_type"), FORMATS.items())
def test_one_address_gives_each_syntax(demo, name, media_type):
    expected = set(demo.query("CONSTRUCT WHERE { gptkb:Vannevar_Bush ?p ?o }").quads)
    for reply in demo.get(ENTITY, {"Accept": f"{media_type}, */*"}), demo.get(ENTITY, format=name):
        assert reply.media_type == media_type and "Accept" in reply.headers["Vary"]
        assert set(reply.quads) == expected


@pytest.mark.parametrize("accept", ["*/*", "text/html,application/xml;q=0.9,*/*;q=0.8", "text/turtle;q=0.5, text/*"])
def test_others_get_the_page(demo, accept):
    assert demo.get(ENTITY, {"Accept": accept}).media_type == "text/html"


def test_unknown_format(demo):
    assert demo.get(ENTITY, format="pdf").status == 400


def test_what_rdf_xml_cannot_hold_comes_in_the_next_syntax(gptkb, tmp_path):
    with Server(gptkb, load(gptkb, tmp_path, PREFIXES + "e:Ur p:size_%282020%29 1 .")) as server:
        reply = server.get("/entity/Ur", {"Accept": "application/rdf+xml, application/n-triples;q=0.5"})
        assert reply.media_type == "application/n-triples" and len(reply.quads) == 1
        for reply in server.get("/entity/Ur", {"Accept": FORMATS["rdf"]}), server.get("/entity/Ur", format="rdf"):
            assert reply.status == 406 and "size_%282020%29" in reply.text


def test_relations_resolve(demo):
    assert demo.get("/prop/spouse", format="nt").quads[0].object.value.endswith("#Property")
    assert demo.get("/prop/searchText").headers["Location"] == "../ontology"


def test_void_behind_a_proxy(demo):
    proxy = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "example.org", "X-Forwarded-Prefix": "/kb"}
    quads = demo.get("/.well-known/void", proxy).quads
    values = {(re.split("[#/]", quad.predicate.value)[-1], quad.object.value) for quad in quads}
    triples = demo.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }").rows[0]["n"]
    assert {
        ("triples", triples),
        ("entities", "161"),
        ("sparqlEndpoint", "https://example.org/kb/sparql"),
        ("dataDump", "https://example.org/kb/dump.nq.gz"),
    } <= values


def test_ontology_has_every_file(demo):
    names = {quad.subject.value.rpartition("/")[2] for quad in demo.get("/ontology").quads}
    assert {"bfsLayer", "entityMergedInto", "searchText"} <= names
