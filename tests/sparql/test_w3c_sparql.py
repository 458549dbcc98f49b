"""The W3C suites for SPARQL 1.0 and 1.1: syntax, queries, updates, result formats and federation.

One server runs them all. It may reach nothing but our stand-in for the addresses that the suites name.
"""

import csv
import io
import re
from collections import Counter
from decimal import Decimal, InvalidOperation

import pyoxigraph as ox
import pytest

from support.endpoint import Answer, Remote
from support.server import TOKEN, Server
from support.w3c import MF, RDFS, assert_same_graph, read_document, read_quads, suite

QT = "http://www.w3.org/2001/sw/DataAccess/tests/test-query#"
UT = "http://www.w3.org/2009/sparql/tests/test-update#"
RS = "http://www.w3.org/2001/sw/DataAccess/tests/result-set#"
XSD = "http://www.w3.org/2001/XMLSchema#"
NUMBERS = {XSD + name for name in ("integer", "decimal", "float", "double")}

TESTS = suite(
    "sparql/sparql10/manifest.ttl",
    "sparql/sparql10/extended-manifest-evaluation.ttl",
    "sparql/sparql11/manifest-sparql11-query.ttl",
    "sparql/sparql11/manifest-sparql11-update.ttl",
    "sparql/sparql11/manifest-sparql11-results.ttl",
    "sparql/sparql11/manifest-sparql11-fed.ttl",
)

# docs/sparql.md gives the reasons.
EXCEPTIONS = {"sort/dawg-sort-11"}
RESPELLED = "csvtsv03.tsv"  # it has 1.0e6 where its data has 1.0E6


class Suite:
    def __init__(self, gptkb, server, remote, folder):
        self.gptkb, self.server, self.remote, self.folder = gptkb, server, remote, folder
        self.stored = None

    def localize(self, text):
        """Points the endpoints of the federation tests at the stand-in."""
        return re.sub(r"http://(example\d?\.org|invalid\.endpoint\.org)/sparql", self.remote.url + r"/\1", text)

    def text_of(self, node):
        return f"BASE <{node.value}> " + self.localize(node.path.read_bytes().decode())

    def update(self, text):
        self.stored = None
        return self.server.update(text)

    def store(self, graphs):
        """Makes `graphs`, pairs of a name (None for the default graph) and a file, the server's only data."""
        if self.stored != graphs:
            reply = self.update(self.localize(f"DROP ALL; {insertion(graphs)}"))
            assert reply.status < 300, reply.text
            self.stored = graphs

    def add_endpoint(self, address, path):
        kb = self.folder / path.stem
        self.gptkb("update", kb, insertion([(None, path)]))
        route = self.localize(address).removeprefix(self.remote.url)
        self.remote.serve(route, lambda call: Answer(self.gptkb("query", kb, call.query, "--format", "json").stdout))

    def ask(self, query, media_type):
        reply = self.server.query(query, media_type)
        assert reply.status == 200, reply.text
        return reply.body


@pytest.fixture(scope="module")
def w3c(gptkb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("w3c")
    gptkb("update", folder / "kb", "CREATE GRAPH <urn:example:first>")
    with Remote() as remote, Server(gptkb, folder / "kb", "--token", TOKEN, "--allow-service", remote.url) as server:
        yield Suite(gptkb, server, remote, folder)


def insertion(graphs):
    operations = []
    for name, path in graphs:
        triples = "".join(f"{quad} .\n" for quad in read_quads(path))
        if name:
            operations.append(f"CREATE SILENT GRAPH <{name}>; INSERT DATA {{ GRAPH <{name}> {{ {triples} }} }}")
        else:
            operations.append(f"INSERT DATA {{ {triples} }}")
    return ";\n".join(operations)


# ---- Results: a bool, or the variables and a list of dicts ----


def parse_results(document, results_format):
    results = ox.parse_query_results(document, format=results_format)
    if isinstance(results, ox.QueryBoolean):
        return bool(results)
    names = [variable.value for variable in results.variables]
    return names, [{name: row[name] for name in names if row[name] is not None} for row in results]


def parse_csv(document):
    names, *rows = csv.reader(io.StringIO(document.decode(), newline=""))
    return names, [
        {
            name: ox.BlankNode(cell[2:]) if cell[:2] == "_:" else ox.Literal(cell)
            for name, cell in zip(names, row, strict=True)
        }
        for row in rows
    ]


def parse_result_set(result_set):
    if boolean := result_set.one(RS + "boolean"):
        return boolean.value == "true"
    rows = sorted(
        result_set.all(RS + "solution"), key=lambda row: int(index.value) if (index := row.one(RS + "index")) else 0
    )
    return [name.value for name in result_set.all(RS + "resultVariable")], [
        {cell.one(RS + "variable").value: cell.one(RS + "value").term for cell in row.all(RS + "binding")}
        for row in rows
    ]


def by_value(term):
    if not isinstance(term, ox.Literal) or term.datatype.value not in NUMBERS:
        return term
    try:
        return ox.Literal(str(Decimal(term.value).normalize()), datatype=term.datatype)
    except InvalidOperation:
        return term


def as_graph(rows, ordered):
    """A graph that is the same for the same rows, whatever their blank nodes are called."""
    seen = Counter()
    for index, row in enumerate(rows):
        shape = str(sorted((name, "" if isinstance(term, ox.BlankNode) else str(term)) for name, term in row.items()))
        seen[shape] += 1
        node = ox.BlankNode()
        has_blanks = any(isinstance(term, ox.BlankNode) for term in row.values())
        yield ox.Quad(node, ox.NamedNode("urn:row"), ox.Literal(index if ordered else 0 if has_blanks else seen[shape]))
        yield from (ox.Quad(node, ox.NamedNode(f"urn:variable:{name}"), term) for name, term in row.items())


def assert_same_results(actual, expected, query, lax, respelled):
    if isinstance(expected, bool):
        assert actual == expected
        return
    assert sorted(actual[0]) == sorted(expected[0])
    tables = [actual[1], expected[1]]
    if lax:  # REDUCED may drop any duplicates
        assert len(actual[1]) <= len(expected[1])
        tables = [[dict(cells) for cells in {frozenset(row.items()) for row in rows}] for rows in tables]
    # The standard does not fix how a computed number is spelled.
    if respelled or re.search(r"\bAS\s+\?", query, re.IGNORECASE):
        tables = [[{name: by_value(term) for name, term in row.items()} for row in rows] for rows in tables]
    ordered = re.search(r"ORDER\s+BY[^}]*$", query, re.IGNORECASE)
    assert_same_graph(*(as_graph(rows, ordered) for rows in tables))


# ---- The kinds of test ----


def check_syntax(w3c, test):
    action = test.one(MF + "action")
    w3c.store([])
    text = w3c.text_of(action)
    reply = w3c.update(text) if action.path.suffix == ".ru" else w3c.server.query(text)
    refused = reply.status == 400 and bool(re.search(r"line \d+, column \d+: ", reply.text))
    assert refused == test.kind.startswith("Negative"), reply.text
    assert reply.status < 500, reply.text


def prepare_query(w3c, action):
    node = action.one(QT + "query")
    query = w3c.text_of(node)
    named = {graph.path for graph in action.all(QT + "graphData")}
    named |= {node.path.parent / name for name in re.findall(r"(?i)FROM\s+(?:NAMED\s+)?<([^:>]+)>", query)}
    w3c.store(
        [(None, data.path) for data in action.all(QT + "data")] + [(path.as_uri(), path) for path in sorted(named)]
    )
    w3c.remote.routes.clear()
    for service in action.all(QT + "serviceData"):
        w3c.add_endpoint(service.one(QT + "endpoint").value, service.one(QT + "data").path)
    return query


def check_query(w3c, test):
    query = prepare_query(w3c, test.one(MF + "action"))
    path = test.one(MF + "result").path
    if path.suffix == ".csv":
        actual, expected = parse_csv(w3c.ask(query, "text/csv")), parse_csv(path.read_bytes())
    elif results_format := path.suffix in (".srx", ".srj", ".tsv") and ox.QueryResultsFormat.from_extension(
        path.suffix[1:]
    ):
        actual = parse_results(w3c.ask(query, results_format.media_type), results_format)
        expected = parse_results(w3c.localize(path.read_bytes().decode()), results_format)
    elif result_sets := read_document(path).instances(RS + "ResultSet"):
        actual = parse_results(w3c.ask(query, "application/sparql-results+json"), ox.QueryResultsFormat.JSON)
        expected = parse_result_set(result_sets[0])
    else:
        assert_same_graph(ox.parse(w3c.ask(query, "text/turtle"), ox.RdfFormat.TURTLE), read_quads(path))
        return
    assert_same_results(actual, expected, query, test.one(MF + "resultCardinality"), path.name == RESPELLED)


def graphs_of(state):
    return [(None, data.path) for data in state.all(UT + "data")] + [
        (graph.one(RDFS + "label").value, graph.one(UT + "graph").path) for graph in state.all(UT + "graphData")
    ]


def check_update(w3c, test):
    action = test.one(MF + "action")
    w3c.store(graphs_of(action))
    reply = w3c.update(w3c.text_of(action.one(UT + "request")))
    assert reply.status < 300, reply.text
    everything = w3c.ask("SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }", "application/sparql-results+json")
    actual = [ox.Quad(*map(row.get, "spog")) for row in parse_results(everything, ox.QueryResultsFormat.JSON)[1]]
    expected = [
        ox.Quad(quad.subject, quad.predicate, quad.object, name and ox.NamedNode(name))
        for name, path in graphs_of(test.one(MF + "result"))
        for quad in read_quads(path)
    ]
    assert_same_graph(actual, expected)


CHECKS = {"QueryEvaluationTest": check_query, "CSVResultFormatTest": check_query, "UpdateEvaluationTest": check_update}


@pytest.mark.parametrize("test", TESTS)
def test_w3c(w3c, test, request):
    if request.node.callspec.id in EXCEPTIONS:
        request.applymarker(pytest.mark.xfail(strict=True, reason="an exception in docs/sparql.md"))
    (check_syntax if "Syntax" in test.kind else CHECKS[test.kind])(w3c, test)
