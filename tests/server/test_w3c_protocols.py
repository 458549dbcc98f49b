"""The W3C suites of the protocol, the graph store protocol and the service description."""

import json
import re
from http import HTTPStatus
from urllib.parse import quote

import pyoxigraph as ox
import pytest

from support.server import BEARER
from support.w3c import MF, RDF, RDFS, assert_same_graph, suite

HT = "http://www.w3.org/2011/http#"
CNT = "http://www.w3.org/2011/content#"
UT = "http://www.w3.org/2009/sparql/tests/test-update#"
SD = "http://www.w3.org/ns/sparql-service-description#"


def headers_of(message):
    fields = message.items(HT + "headers")
    return {field.one(HT + "fieldName").value.lower(): field.one(HT + "fieldValue").value for field in fields}


def body_of(message):
    body = message.one(HT + "body")
    return body and body.one(CNT + "chars").value.encode(body.one(CNT + "characterEncoding").value)


def check_reply(reply, expected):
    statuses = {status.value.rpartition("#")[2].lower() for status in expected.all(MF + "expectedStatus")}
    assert statuses & {f"statuscode{reply.status // 100}xx", HTTPStatus(reply.status).name.replace("_", "").lower()}
    for name, value in headers_of(expected).items():
        assert reply.headers[name] == value
    if body := body_of(expected):
        assert_same_graph(reply.quads, ox.parse(body, ox.RdfFormat.TURTLE))
    if boolean := expected.one(MF + "expectedBoolean"):
        assert json.dumps(json.loads(reply.body)["boolean"]) == boolean.value
    if kind := expected.one(MF + "expectedFormat"):
        if kind.value == "RDF":
            assert ox.RdfFormat.from_media_type(reply.media_type)
        else:
            assert {"boolean": "boolean", "tabular": "results"}[kind.value] in json.loads(reply.body)


@pytest.mark.parametrize(
    "test", suite("sparql/sparql11/protocol/manifest.ttl", "sparql/sparql11/graph-store-protocol/manifest.ttl")
)
def test_exchanges(empty, test):
    for data in test.all(UT + "graphData"):
        target = "/store?graph=" + quote(data.one(RDFS + "label").value)
        triples = data.one(UT + "graph").path.read_bytes()
        assert empty.request("PUT", target, triples, {"Content-Type": "application/n-triples", **BEARER}).status == 201
    requests = list(test.one(MF + "action").items(HT + "requests"))
    assert requests
    location = ""
    for request in requests:
        target = re.sub("^/gsp", "/store", request.one(HT + "absolutePath").value).replace("$LOCATION$", location)
        headers = {"Host": "www.example", **BEARER, **headers_of(request)}
        reply = empty.request(request.one(HT + "methodName").value, target, body_of(request), headers)
        check_reply(reply, request.one(HT + "resp"))
        location = reply.headers.get("Location", location)


def returns_rdf(quads, _):
    return len(quads) > 0


def has_endpoint_triple(quads, endpoint):
    return any((quad.predicate.value, quad.object.value) == (SD + "endpoint", endpoint) for quad in quads)


def conforms_to_schema(quads, _):
    service = "endpoint feature supportedLanguage resultFormat inputFormat defaultDataset".split()
    domains = {SD + name: SD + "Service" for name in service} | {SD + "defaultGraph": SD + "Dataset"}
    classes = {quad.subject: quad.object.value for quad in quads if quad.predicate.value == RDF + "type"}
    others = [quad for quad in quads if quad.predicate.value != RDF + "type"]
    return others and all(classes[quad.subject] == domains[quad.predicate.value] for quad in others)


@pytest.mark.parametrize("test", suite("sparql/sparql11/service-description/manifest.ttl"))
def test_service_description(empty, test):
    """The manifest has only the names of these tests."""
    checks = {check.__name__: check for check in (returns_rdf, has_endpoint_triple, conforms_to_schema)}
    assert checks[test.value.rpartition("#")[2].replace("-", "_")](empty.get("/sparql").quads, empty.endpoint)
