"""The engine on enough data to fill batches, use threads and read several levels of the store."""

import itertools
import re
import subprocess
from pathlib import Path

import pyoxigraph as ox
import pytest

ROOT = Path(__file__).resolve().parents[2]
PREFIXES = """PREFIX gptkb: <https://gptkb.org/entity/> PREFIX p: <https://gptkb.org/prop/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
"""

QUERIES = [
    "SELECT (COUNT(*) AS ?n) (COUNT(DISTINCT ?o) AS ?m) { ?s ?p ?o }",
    "SELECT (COUNT(*) AS ?n) { ?a p:bfsLayer ?l . ?b p:bfsLayer ?l . ?a p:instanceOf gptkb:film }",
    "SELECT ?c (COUNT(*) AS ?n) { ?s p:instanceOf ?c ; ?p ?o OPTIONAL { ?x p:bfsParent ?s } } GROUP BY ?c",
    "SELECT ?p (COUNT(DISTINCT ?s) AS ?n) (MAX(STR(?o)) AS ?m) { ?s ?p ?o } GROUP BY ?p HAVING (COUNT(*) > 9)",
    "SELECT ?s ?l { ?s ?p ?o OPTIONAL { ?o rdfs:label ?l } FILTER (isIRI(?o) && ?p != p:instanceOf) }",
    "SELECT (COUNT(*) AS ?n) { ?s ?p ?o FILTER NOT EXISTS { ?o ?q ?s } }",
    "SELECT (COUNT(*) AS ?n) { ?s p:features ?o . ?s ?p ?o }",
    "SELECT (COUNT(*) AS ?n) { ?s p:bfsLayer ?l OPTIONAL { ?s p:spouse ?x } OPTIONAL { ?s p:director ?x } "
    "FILTER (BOUND(?x) || ?l < 3) ?x p:instanceOf gptkb:person }",
    "SELECT DISTINCT ?o { ?s ?p ?o FILTER isIRI(?o) } ORDER BY DESC(?o) LIMIT 300 OFFSET 700",
    "SELECT ?o ?s { ?s ?p ?o FILTER (DATATYPE(?o) = xsd:string) } ORDER BY ?o DESC(?s) LIMIT 2000",
    "SELECT ?l ?s { ?s p:bfsLayer ?n ; rdfs:label ?l } ORDER BY DESC(?n) ?l",
    "SELECT ?n (COUNT(*) AS ?c) { ?s ?p ?n FILTER (?n >= 7 && ?n < 2000) } GROUP BY ?n",
    "SELECT ?s ?n { ?s p:instanceOf gptkb:film ; p:genre ?g { SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?s } }",
    "SELECT ?s ?n { ?s p:bfsLayer 3 OPTIONAL { SELECT ?s (COUNT(?x) AS ?n) { ?x ?p ?s } GROUP BY ?s ?p } }",
    "SELECT ?n ?l { ?s p:bfsLayer ?n ; rdfs:label ?l ; p:instanceOf ?c } ORDER BY ?n DESC(?l) LIMIT 40",
    "SELECT ?a ?b { ?a p:birthPlace ?x ; p:gender ?g . ?b p:headquarters ?y FILTER (?x = ?y && ?a != ?b) }",
    "SELECT ?a ?b { ?a p:releaseYear ?x OPTIONAL { ?b p:birthDate ?y FILTER (YEAR(?y) + 20.0 = ?x) } }",
    "SELECT ?a { ?a p:birthDate ?x FILTER NOT EXISTS { ?b p:year ?y FILTER (SUBSTR(STR(?x), 1, 4) = ?y) } }",
    "SELECT (COUNT(*) AS ?n) { ?a p:bfsParent+ ?b }",
    "SELECT ?k (COUNT(?s) AS ?n) { ?s p:instanceOf/rdfs:subClassOf* ?k } GROUP BY ?k",
    "SELECT (COUNT(*) AS ?n) { ?s p:instanceOf ?c . ?c rdfs:subClassOf+ gptkb:thing }",
    "SELECT ?s ?n { { SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?s } { SELECT DISTINCT ?s { ?x ?q ?s } } }",
    "SELECT (COUNT(*) AS ?n) { { ?s p:type ?o } UNION { ?s p:awards ?o } UNION { ?o ?p ?s } MINUS { ?s p:spouse [] } }",
    "SELECT ?u (COUNT(*) AS ?n) { ?s ?p ?o BIND (UCASE(SUBSTR(STR(?o), 1, 2)) AS ?u) } GROUP BY ?u",
]


@pytest.fixture(scope="module")
def stores(gptkb, tmp_path_factory):
    """Ours and Oxigraph, after a load and then small insertions and deletions."""
    folder = tmp_path_factory.mktemp("large")
    lines = subprocess.check_output([gptkb.build / "bench/genkb", "1.2e5", "7", "nt"], text=True).splitlines(True)
    late, removed = lines[::40], lines[1::50]
    (folder / "early.nt").write_text("".join(line for number, line in enumerate(lines) if number % 40))
    gptkb("load", folder / "kb", folder / "early.nt")
    update = f"INSERT DATA {{ {''.join(late)} }} ; DELETE DATA {{ {''.join(removed)} }}"
    gptkb("update", folder / "kb", "-", input=update)
    peer = ox.Store()
    peer.load(path=folder / "early.nt")
    peer.update(update)
    return folder / "kb", peer


def rows_of(tsv, is_ordered):
    rows = [tuple(row) for row in ox.parse_query_results(tsv, ox.QueryResultsFormat.TSV)]
    return rows if is_ordered else sorted(rows, key=str)


def test_answers_agree_with_oxigraph(gptkb, stores):
    kb, peer = stores
    benchmarks = itertools.chain(ROOT.glob("bench/queries/[fj]*.rq"), ROOT.glob("bench/more-queries/[bhmos]*.rq"))
    for query in [*(PREFIXES + query for query in QUERIES), *(path.read_text() for path in benchmarks)]:
        ours = gptkb("query", kb, query, "--format", "tsv").stdout
        theirs = peer.query(query).serialize(format=ox.QueryResultsFormat.TSV)
        is_ordered = "ORDER BY" in query.rpartition("}")[2]
        assert rows_of(ours, is_ordered) == rows_of(theirs, is_ordered), query


def test_counts_past_32_bits_are_exact(gptkb, stores):
    kb, peer = stores
    query = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g p:instanceOf gptkb:film }"
    films = len(list(peer.query(PREFIXES + "SELECT * { ?g p:instanceOf gptkb:film }")))
    assert gptkb("query", kb, PREFIXES + query, "--format", "csv").stdout.split()[1] == str(len(peer) ** 2 * films)


def test_an_equation_between_unconnected_patterns_is_no_product(gptkb, stores):
    query = "SELECT ?a ?b { ?a rdfs:label ?x . ?b rdfs:label ?y FILTER (LCASE(?x) = LCASE(?y)) }"
    plan = gptkb("query", stores[0], query, "--explain").stdout
    assert max(int(line.split()[1]) for line in plan.splitlines()[1:]) < 20000


def test_pages_without_order_do_not_overlap(gptkb, stores):
    query = PREFIXES + "SELECT * { ?s p:instanceOf ?c ; p:bfsLayer ?l }"
    whole, *pages = (
        gptkb("query", stores[0], query + limit, "--format", "tsv").stdout.splitlines()[1:]
        for limit in ("", " LIMIT 1500", " LIMIT 1500 OFFSET 1500", " OFFSET 3000")
    )
    assert sorted(itertools.chain(*pages)) == sorted(whole)


def test_limit_stops_work_early_and_explain_shows_it(gptkb, stores):
    done = gptkb("query", stores[0], "SELECT * { ?s ?p ?o . ?a ?b ?c } LIMIT 5", "--explain")
    scans = re.findall(r"^ *(\d+) +(\d+) +[\d.]+ +scan", done.stdout + done.stderr, re.MULTILINE)
    assert int(scans[0][0]) == len(stores[1])
    assert all(int(rows) < 5000 for _, rows in scans)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { ?s ?p ?o . ?a ?b ?c } ORDER BY ?o",
        "SELECT DISTINCT ?s ?c { ?s ?p ?o . ?a ?b ?c }",
        "SELECT (COUNT(DISTINCT ?x) AS ?n) { ?s ?p ?o . ?a ?b ?c BIND (CONCAT(STR(?s), STR(?c)) AS ?x) }",
        "SELECT (COUNT(*) AS ?n) { ?a (!<urn:none>|!^<urn:none>)+ ?b }",
        "CONSTRUCT { ?s <urn:p> ?c } { ?s ?p ?o . ?a ?b ?c }",
    ],
)
def test_a_query_past_its_memory_limit_fails(gptkb, stores, query):
    assert "memory limit" in gptkb("query", stores[0], query, "--memory-limit", "8M", status=1).stderr


def test_a_pipeline_too_long_for_the_stack_is_refused(gptkb, stores):
    def chain(length):
        return "ASK { " + " ".join(f"?s gptkbp:bfsLayer ?v{number} ." for number in range(length)) + " }"

    assert "true" in gptkb("query", stores[0], "-", "--plain", input=chain(1990)).stdout
    assert "2000 steps" in gptkb("query", stores[0], "-", "--plain", input=chain(2100), status=1).stderr
