"""Reads the manifests of the W3C suites, and compares RDF graphs. Terms are pyoxigraph's."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pyoxigraph as ox
import pytest

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
MF = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#"


@dataclass(frozen=True)
class Node:
    """A term, and what its document says about it."""

    term: object
    document: dict = field(repr=False, compare=False)

    def all(self, predicate):
        return [Node(term, self.document) for term in self.document[self.term, predicate]]

    def one(self, predicate):
        """The first value, or None."""
        return next(iter(self.all(predicate)), None)

    def items(self, predicate):
        """The members of the RDF lists that are its values."""
        for cell in self.all(predicate):
            while cell.value != RDF + "nil":
                yield cell.one(RDF + "first")
                cell = cell.one(RDF + "rest")

    def instances(self, class_iri):
        """All nodes of a class in the same document."""
        typed = [(subject, terms) for (subject, predicate), terms in self.document.items() if predicate == RDF + "type"]
        return [Node(subject, self.document) for subject, terms in typed if ox.NamedNode(class_iri) in terms]

    @property
    def value(self):
        return self.term.value

    @property
    def kind(self):
        """The local name of its class, such as "QueryEvaluationTest"."""
        return self.one(RDF + "type").value.rpartition("#")[2]

    @property
    def path(self):
        return Path(url2pathname(urlsplit(self.value).path))


def read_quads(path, base=None):
    """The quads of a file. By default, relative IRIs resolve against the file's own."""
    return list(ox.parse(path=path, base_iri=base or path.as_uri(), rename_blank_nodes=True))


def read_document(path):
    """The Node for a file's own IRI."""
    document = defaultdict(list)
    for quad in read_quads(path):
        document[quad.subject, quad.predicate.value].append(quad.object)
    return Node(ox.NamedNode(path.as_uri()), document)


def manifest_entries(path):
    """The tests of a manifest, and of those it includes."""
    for manifest in read_document(path).instances(MF + "Manifest"):
        yield from manifest.items(MF + "entries")
        for included in manifest.items(MF + "include"):
            yield from manifest_entries(included.path)


def suite(*manifests, kinds=None):
    """Values for pytest.mark.parametrize: a Node for each test of the manifests, which are paths under w3c/."""
    if not os.environ.get("GPTKB_TEST_DATA"):
        return [pytest.param(None, marks=pytest.mark.skip("GPTKB_TEST_DATA does not name the outside test data"))]
    root = Path(os.environ["GPTKB_TEST_DATA"]).resolve() / "w3c"
    entries = [entry for manifest in manifests for entry in manifest_entries(root / manifest)]
    return [pytest.param(entry, id=short_name(entry)) for entry in entries if not kinds or entry.kind in kinds]


def short_name(entry):
    """The test's folder and its own name, such as "bind/bind01"."""
    folder, _, name = re.sub(r"/[\w-]*manifest(\.ttl)?#", "/", entry.value).rpartition("/")
    return f"{folder.rpartition('/')[2]}/{name.lstrip('#')}"


def canonical(quads):
    """Sorted lines that are equal for datasets that differ only in the labels of their blank nodes."""
    dataset = ox.Dataset(quads)
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return sorted(map(str, dataset))


def assert_same_graph(actual, expected):
    """Both are iterables of quads."""
    actual, expected = canonical(actual), canonical(expected)
    assert actual == expected, "\n".join(["got:", *actual, "expected:", *expected])
