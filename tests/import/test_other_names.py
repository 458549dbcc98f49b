"""--namespace and --class-relation."""

import pytest

from support.imported import facts_among, load_text, stored_triples

TURTLE = """
@prefix x: <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<http://example.org/Du'uzu_(month)> x:is_a x:Q5, "lunar month" ; a x:Thing ; x:seeAlso <urn:other> .
x:Q5 rdfs:label "month" .
"""
MONTH = "e:Du%27uzu_%28month%29"


def test_namespace_becomes_entities_and_relations_with_labels(gptkb, kb):
    load_text(gptkb, kb, "a.ttl", TURTLE, "--namespace", "http://example.org/", "--class-relation", "is a")
    assert stored_triples(gptkb, kb) == {
        (MONTH, "p:instanceOf", "e:Q5"),
        (MONTH, "p:instanceOf", "e:lunar_month"),
        (MONTH, "http://www.w3.org/1999/02/22-rdf-syntax-ns#type", "e:Thing"),
        (MONTH, "p:seeAlso", "urn:other"),
        (MONTH, "rdfs:label", '"Du\'uzu (month)"'),
        ("e:Q5", "rdfs:label", '"month"'),
        ("e:lunar_month", "rdfs:label", '"lunar month"'),
        ("e:Thing", "rdfs:label", '"Thing"'),
    }


@pytest.mark.parametrize("name", ["rdf:type", "type", "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"])
def test_class_relation_in_rdf(gptkb, kb, name):
    load_text(gptkb, kb, "a.ttl", TURTLE, "--class-relation", name)
    month = "http://example.org/Du'uzu_(month)"
    assert facts_among(stored_triples(gptkb, kb)) == {(month, "p:instanceOf", "http://example.org/Thing")}


def test_class_relation_in_a_table(gptkb, kb):
    load_text(gptkb, kb, "a.csv", "s,p,o\nBabil,türü,kent\n", "--class-relation", "türü")
    assert facts_among(stored_triples(gptkb, kb)) == {("e:Babil", "p:instanceOf", "e:kent")}


@pytest.mark.parametrize(
    "options",
    [["--namespace", "urn:kb/"], ["--namespace", "urn:kb/entity/", "--namespace", "urn:kb/prop/"]],
)
def test_dump_of_a_kb_with_another_base(gptkb, kb, options):
    load_text(gptkb, kb, "a.nt", "<urn:kb/entity/A> <urn:kb/prop/b> <urn:kb/entity/C%2B%2B> .", *options)
    assert facts_among(stored_triples(gptkb, kb)) == {("e:A", "p:b", "e:C%2B%2B")}


def test_options_that_match_nothing_are_pointed_out(gptkb, kb):
    done = load_text(gptkb, kb, "a.ttl", TURTLE, "--namespace", "https://example.org/", "--class-relation", "kind")
    assert "no IRI starts with https://example.org/" in done.stderr
    assert "no relation is called 'kind'" in done.stderr
