"""Corners of the semantics that other stores have got wrong."""

import json

import pytest

PREFIX = "PREFIX : <http://example.org/> "
KILN = ":kiln :fuel :peat"
BROOK = ":brook :feeds :lake"

CASES = {  # data, query, rows
    "an aggregate of nothing has one row": (KILN, "SELECT (COUNT(?w) AS ?n) { ?w :fuel :neverSeen }", ["0"]),
    "a zero-length path between variables stays in the graph": (
        BROOK,
        "SELECT ?a ?b { VALUES ?a { :ghost } ?a :feeds* ?b }",
        [],
    ),
    "a zero-length path from a constant leaves the graph": (BROOK, "SELECT ?b { :ghost :feeds* ?b }", ["ghost"]),
    "MINUS without a shared variable removes nothing": (
        KILN + ". :mill :closed true",
        "SELECT ?w { ?w :fuel ?f MINUS { ?x :closed ?c } }",
        ["kiln"],
    ),
    "a join fills an unbound variable": (
        KILN,
        "SELECT ?w ?f { VALUES (?w ?f) { (:kiln UNDEF) } { VALUES ?f { :coal } } }",
        ["kiln coal"],
    ),
    "a closing VALUES binds new variables": (
        KILN,
        "SELECT ?w ?day { ?w :fuel :peat } VALUES ?day { :mon :tue }",
        ["kiln mon", "kiln tue"],
    ),
    "the GRAPH variable is unbound in its block": (
        f"GRAPH :ledger {{ {KILN} }}",
        "SELECT ?w { GRAPH ?g { ?w :fuel ?f FILTER(BOUND(?g)) } }",
        [],
    ),
    "GRAPH repeats a block without triples": (
        f"GRAPH :north {{ {KILN} }} GRAPH :south {{ :forge :fuel :coal }}",
        "SELECT ?g ?k { GRAPH ?g { VALUES ?k { :tag } } }",
        ["north tag", "south tag"],
    ),
}


@pytest.mark.parametrize("options", [[], ["--plain"]], ids=["optimized", "plain"])
@pytest.mark.parametrize("case", CASES)
def test_corner(gptkb, kb, case, options):
    data, query, rows = CASES[case]
    gptkb("update", kb, f"{PREFIX} INSERT DATA {{ {data} }}")
    result = json.loads(gptkb("query", kb, PREFIX + query, "--format", "json", *options).stdout)
    names = result["head"]["vars"]
    found = [
        " ".join(row[name]["value"] if name in row else "-" for name in names) for row in result["results"]["bindings"]
    ]
    assert sorted(row.replace("http://example.org/", "") for row in found) == rows
