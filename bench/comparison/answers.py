"""Reduces an answer to what stores must agree on: its rows, in any order."""

import hashlib
import json
import re

from pyoxigraph import RdfFormat, parse

RESULTS = "application/sparql-results+json"
GRAPH = "application/n-triples"


def is_graph_query(query: str) -> bool:
    return bool(re.search(r"^(CONSTRUCT|DESCRIBE)\b", query, re.MULTILINE))


def rows_of(query: str, body: bytes) -> list[str]:
    if is_graph_query(query):
        syntax = RdfFormat.RDF_XML if body.startswith(b"<?xml") else RdfFormat.TURTLE  # rdfproc writes only XML
        return list({str(quad) for quad in parse(body, syntax)})
    return [
        repr(
            sorted(
                (name, term["type"] == "uri", term["value"]) for name, term in row.items() if term["value"] is not None
            )
        )
        for row in json.loads(body)["results"]["bindings"]
    ]


def fingerprint(query: str, body: bytes) -> tuple[int, str]:
    """The number of rows, and a digest of them."""
    rows = rows_of(query, body)
    return len(rows), hashlib.sha1("\n".join(sorted(rows)).encode()).hexdigest()[:12]
