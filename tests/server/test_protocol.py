"""The SPARQL protocol, as real clients speak it."""

import csv
import gzip
import io
import json
from urllib.parse import quote, quote_plus
from xml.etree import ElementTree

import pyoxigraph as ox
import pytest

from support.server import BEARER, FORM, TOKEN, Server, load

JSON, XML = "application/sparql-results+json", "application/sparql-results+xml"
HEAT = "SELECT ?h { ?w <http://example.org/heat> ?h }"
HEAT_GRAPH = "CONSTRUCT WHERE { ?w <http://example.org/heat> ?h }"
SD = "http://www.w3.org/ns/sparql-service-description#"
DATA = r"""
:kiln :heat 900 .
:north { :forge :heat 1200 }
:odd :value "a \"quoted\", <b>&amp;</b>\ttab\r\nline\\ é 🙂", "", "chat"@fr, "01"^^:code, 1.50, [], :iri .
:bell :rings "\u0007\u0000!" .
"""


@pytest.fixture(scope="module")
def kiln(gptkb, tmp_path_factory):
    return load(gptkb, tmp_path_factory.mktemp("kiln"), DATA)


@pytest.fixture(scope="module")
def server(gptkb, kiln):
    with Server(gptkb, kiln) as server:
        yield server


@pytest.mark.parametrize(
    ("method", "target", "content_type", "body"),
    [
        ("GET", f"/sparql?query={quote(HEAT)}", None, None),
        ("GET", f"/sparql/?query={quote_plus(HEAT)}", None, None),
        ("GET", f"/sparql?&&flag&query={quote(HEAT)}&default-graph-uri=&timeout=0&x=%00&x=%zz", None, None),
        ("GET", f"/sparql?query={quote(HEAT + ' #' + 'x' * 60000)}", None, None),
        ("POST", f"/sparql?query={quote(HEAT)}&queryId=1", None, None),
        ("POST", f"/sparql?query={quote(HEAT)}", "application/sparql-query", None),
        ("POST", "/sparql", FORM + "; charset=utf-8", f"query={quote_plus(HEAT)}&maxrows=1"),
        ("POST", "/sparql", 'Application/SPARQL-Query;charset="UTF-8"', HEAT),
    ],
    ids=lambda value: str(value)[:20],
)
def test_every_way_of_sending_a_query(server, method, target, content_type, body):
    reply = server.request(method, target, body, {"Content-Type": content_type} if content_type else {})
    assert reply.headers["Content-Type"] == JSON
    assert int(reply.headers["Content-Length"]) == len(reply.body)
    nine_hundred = {"type": "literal", "datatype": "http://www.w3.org/2001/XMLSchema#integer", "value": "900"}
    assert json.loads(reply.body) == {"head": {"vars": ["h"]}, "results": {"bindings": [{"h": nine_hundred}]}}


@pytest.mark.parametrize(
    ("query", "accept", "format_name", "expected"),
    [
        (HEAT, "*/*", "", JSON),
        (HEAT, f"text/csv, {XML}, {JSON}", "", JSON),
        (HEAT, f"{JSON};q=0.5, {XML} ; charset=utf-8; q=0.8", "", XML),
        (HEAT, f"{JSON};q=0, */*", "", XML),
        (HEAT, "text/csv, */*", "", "text/csv"),
        (HEAT, "text/*", "", "text/tab-separated-values"),
        (HEAT, "application/json", "", JSON),
        (HEAT, "text/html, image/gif, *; q=.2", "", JSON),
        (HEAT, f"application/x-binary-rdf-results-table, text/csv;q=0.8, {XML};q=0.8", "", XML),
        (HEAT, f"{XML}, text/rdf+n3, text/turtle, application/rdf+xml, application/xml", "", XML),
        (HEAT, "*/*", "xml", XML),
        (HEAT, "*/*", "text/csv", "text/csv"),
        (HEAT, "*/*", "table", JSON),
        (HEAT, JSON, "xml", JSON),
        (HEAT, "text/html, application/xml;q=0.9", "csv", "text/csv"),
        ("ASK {}", "text/boolean", "", XML),
        (HEAT_GRAPH, "*/*", "", "text/turtle"),
        (HEAT_GRAPH, "*/*", "xml", "application/rdf+xml"),
        (HEAT_GRAPH, f"{XML}, application/rdf+xml", "", "application/rdf+xml"),
        (HEAT_GRAPH, "application/n-triples, */*;q=0.9", "", "application/n-triples"),
    ],
)
def test_format_is_negotiated(server, query, accept, format_name, expected):
    reply = server.query(query, accept, format=format_name, output="xml", results=["xml", "json"])
    assert (reply.status, reply.media_type) == (200, expected)


@pytest.mark.parametrize("media_type", [JSON, XML, "text/tab-separated-values"])
def test_terms_come_back_exactly(server, media_type):
    reply = server.query("SELECT ?none ?o { <http://example.org/odd> ?p ?o }", media_type)
    rows = list(ox.parse_query_results(reply.body, ox.QueryResultsFormat.from_media_type(media_type)))
    stored = ox.parse("PREFIX : <http://example.org/>" + DATA, ox.RdfFormat.TRIG)
    expected = [quad.object for quad in stored if quad.subject.value.endswith("odd")]

    def shown(term):
        return "_" if isinstance(term, ox.BlankNode) else str(term)

    assert sorted(shown(row["o"]) for row in rows) == sorted(map(shown, expected))
    assert {row["none"] for row in rows} == {None}


def test_xml_keeps_padding(server):
    """Oxigraph's reader trims values, so another one reads this."""
    document = ElementTree.fromstring(server.query('SELECT (" a " AS ?x) {}', XML).body)
    assert document.findtext(".//{*}literal") == " a "


def test_csv_quotes_text_and_defuses_formulas(server):
    kept = ['a "b", c\r\nd', "-5", "+44 20 7946", "@name", "="]
    defused = ["=1+1", "@SUM(A1)", "-2+3+cmd|x!A0", "\t=1"]
    reply = server.query(f"SELECT ?v ?u {{ VALUES ?v {{ {' '.join(map(json.dumps, kept + defused))} }} }}", "text/csv")
    header, *rows = csv.reader(io.StringIO(reply.text, newline=""))
    assert header == ["v", "u"]
    assert sorted(rows) == sorted([text, ""] for text in kept + ["'" + text for text in defused])


def test_control_characters_are_kept_in_json_and_refused_in_xml(server):
    query = "SELECT ?o { <http://example.org/bell> ?p ?o }"
    assert server.query(query).rows == [{"o": "\a\0!"}]
    reply = server.query(query, XML)
    assert reply.status == 400 and "ask for JSON" in reply.text


@pytest.mark.parametrize(
    "media_type", ["text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json"]
)
def test_graph_formats(server, media_type):
    reply = server.query(HEAT_GRAPH, media_type)
    assert reply.media_type == media_type
    assert [quad.object for quad in reply.quads] == [ox.Literal(900)]


def test_packed_body_is_refused_by_name(server):
    headers = {"Content-Type": "application/sparql-query", "Content-Encoding": "gzip"}
    reply = server.request("POST", "/sparql", gzip.compress(HEAT.encode()), headers)
    assert reply.status == 415 and "Content-Encoding" in reply.text


def test_dataset_comes_from_the_url_of_a_post(server):
    reply = server.request(
        "POST", "/sparql?default-graph-uri=http://example.org/north", f"query={quote(HEAT)}", {"Content-Type": FORM}
    )
    assert reply.rows == [{"h": "1200"}]


def test_relative_iris_are_resolved(server):
    assert server.query("SELECT ?i { BIND(<entity/A> AS ?i) }").rows == [{"i": "https://gptkb.org/entity/A"}]


def test_ten_thousand_values(server):
    rows = " ".join(f"(<http://example.org/w{n}> UNDEF)" for n in range(9999))
    assert server.query(f"{HEAT} VALUES (?w ?h) {{ {rows} (<http://example.org/kiln> UNDEF) }}").rows == [{"h": "900"}]


@pytest.mark.parametrize(
    ("method", "target", "headers", "status", "cause"),
    [
        ("GET", "/sparql?query=" + quote("SELECT *\n{ ?s ?p }"), {}, 400, "line 2, column 9"),
        ("GET", "/sparql?query=" + quote("ASK { ?s ?p ?o OPTION (score ?x) }"), {}, 400, "line 1"),
        ("GET", "/sparql?query=ASK%7B%7D%00", {}, 400, "line 1"),
        ("GET", "/sparql?query=ASK%7B%22%FF%22%7D", {}, 400, "UTF-8"),
        ("GET", "/sparql?query=ASK" + "%7B" * 5000, {}, 400, "128"),
        ("GET", "/sparql?query=ASK%7B%7D&named-graph-uri=a%20b", {}, 400, "named-graph-uri"),
        ("GET", "/sparql?" + "a&" * 1001, {}, 400, "1000 parameters"),
        ("POST", "/sparql?cancelQuery&queryId=1", {}, 400, "one query"),
        ("GET", "/sparql?query=ASK%7B%7D", {"Accept": "image/png"}, 406, JSON),
        ("PATCH", "/sparql", {}, 405, "method"),
        ("GET", "/nowhere", {}, 404, "/sparql"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_their_cause_to_any_origin(server, method, target, headers, status, cause):
    reply = server.request(method, target, None, headers)
    assert (reply.status, reply.media_type) == (status, "text/plain")
    assert cause in reply.text
    assert reply.headers.get_all("Access-Control-Allow-Origin") == ["*"]


def test_preflight(server):
    reply = server.request("OPTIONS", "/sparql")
    assert reply.status == 204
    assert reply.headers["Access-Control-Allow-Methods"] == "GET, HEAD, POST, OPTIONS"
    assert "Content-Type, Accept, Authorization" in reply.headers["Access-Control-Allow-Headers"]


def test_gzip_only_when_asked_and_worthwhile(server):
    long = f'SELECT ("{"x" * 5000}" AS ?x) {{}}'
    packed = server.post_form({"Accept-Encoding": "br, gzip"}, query=long)
    assert packed.headers["Content-Encoding"] == "gzip"
    assert gzip.decompress(packed.body) == server.query(long).body
    assert "Content-Encoding" not in server.post_form({"Accept-Encoding": "gzip;q=0"}, query=long).headers
    assert "Content-Encoding" not in server.post_form({"Accept-Encoding": "gzip"}, query=HEAT).headers


def test_pipelined_requests_and_head(server):
    target = f"/sparql?query={quote(HEAT)} HTTP/1.1\r\nHost: x\r\n"
    with server.socket() as connection:
        connection.sendall(f"HEAD {target}\r\nGET {target}Upgrade: h2c\r\nConnection: close\r\n\r\n".encode())
        head, get, body = connection.makefile("rb").read().split(b"\r\n\r\n")
    assert f"Content-Length: {len(body)}".encode() in head
    assert get.startswith(b"HTTP/1.1 200") and b'"900"' in body


def test_description_names_the_public_endpoint(server):
    proxy = {"Host": "kb.example", "X-Forwarded-Proto": "https", "X-Forwarded-Prefix": "/a"}
    stated = {(quad.predicate.value, quad.object.value) for quad in server.get("/sparql", proxy).quads}
    assert (SD + "endpoint", "https://kb.example/a/sparql") in stated
    assert (SD + "supportedLanguage", SD + "SPARQL11Query") in stated
    assert (SD + "supportedLanguage", SD + "SPARQL11Update") not in stated


WRITES = [
    ("POST", "/sparql", "update=DROP+ALL", FORM),
    ("POST", "/sparql", "DROP ALL", "application/sparql-update"),
    ("POST", "/sparql?update=DROP+ALL", None, FORM),
    ("PUT", "/store?default", "", "text/turtle"),
    ("POST", "/store", "<a:a> <a:a> 1 .", "text/turtle"),
    ("DELETE", "/store?default", None, "text/turtle"),
]


@pytest.mark.parametrize(("method", "target", "body", "content_type"), WRITES)
def test_writing_needs_the_token(server, empty, method, target, body, content_type):
    assert server.request(method, target, body, {"Content-Type": content_type, **BEARER}).status == 403
    empty.update("INSERT DATA { <a:kiln> <http://example.org/heat> 900 }")
    for wrong in ["", "Bearer", "Bearer ", f"Bearer {TOKEN}x", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}"]:
        reply = empty.request(method, target, body, {"Content-Type": content_type, "Authorization": wrong})
        assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert server.query(HEAT).rows == empty.query(HEAT).rows == [{"h": "900"}]
    assert empty.request(method, target, body, {"Content-Type": content_type, **BEARER}).status in (201, 204)


def test_failed_writes_change_nothing(empty):
    empty.update("INSERT DATA { <a:kiln> <http://example.org/heat> 900 }")
    assert empty.update("CLEAR DEFAULT; DROP GRAPH <a:missing>").status == 400
    for content_type, body, status in [
        ("text/turtle", "<a:a> <a:a> 1 .\n<a:a> <a:a> .", 400),
        ("application/trig", "<a:g> { <a:a> <a:a> 1 }", 415),
        ("multipart/form-data; boundary=b", "--b\r\nContent-Type: text/turtle\r\n\r\n<a:a> <a:a> 1 .", 400),
    ]:
        assert empty.request("PUT", "/store?default", body, {"Content-Type": content_type, **BEARER}).status == status
    assert empty.query("SELECT ?o { ?s ?p ?o }").rows == [{"o": "900"}]


def test_load_and_service_reach_nothing_by_default(empty, server, tmp_path):
    secret = tmp_path / "secret.ttl"
    secret.write_text("<a:a> <a:a> 1 .")
    assert empty.update(f"LOAD <{secret.as_uri()}>").status == 403
    assert empty.update(f"LOAD <{server.url}dump.ttl>").status == 403
    assert empty.query(f"ASK {{ SERVICE <{server.endpoint}> {{ ?s ?p ?o }} }}").status == 403
    assert empty.query(f"SELECT * FROM <{secret.as_uri()}> {{ ?s ?p ?o }}").rows == []


def test_allowed_service_is_reached(gptkb, kiln, server, empty):
    with Server(gptkb, kiln, "--allow-service", server.endpoint) as federating:
        assert federating.query(f"SELECT ?h {{ SERVICE <{server.endpoint}> {{ {HEAT} }} }}").rows == [{"h": "900"}]
        assert federating.query(f"SELECT ?h {{ SERVICE <{empty.endpoint}> {{ {HEAT} }} }}").status == 403


def test_token_from_a_file_or_the_environment(gptkb, tmp_path, monkeypatch):
    kb = load(gptkb, tmp_path, "")
    (tmp_path / "token").write_text(TOKEN + "\r\n")
    with Server(gptkb, kb, "--token-file", tmp_path / "token") as server:
        assert server.update("").status == 204
    monkeypatch.setenv("GPTKB_TOKEN", TOKEN)
    with Server(gptkb, kb) as server:
        assert server.update("").status == 204
    assert "not empty" in gptkb("serve", kb, "--token", " ", status=2).stderr


def test_start_up_errors(gptkb, kiln, server, tmp_path):
    assert "--port" in gptkb("serve", kiln, "--port", server.port, status=1).stderr
    assert "65535" in gptkb("serve", kiln, "--port", 70000, status=2).stderr
    assert "missing" in gptkb("serve", tmp_path / "missing", "--port", 0, status=1).stderr
