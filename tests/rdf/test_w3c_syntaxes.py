"""The W3C suites of the five syntaxes that gptkb reads."""

import re

import pytest

from support.documents import parse, read_documents
from support.w3c import MF, canonical, manifest_entries

PUBLISHED = "https://w3c.github.io/rdf-tests/rdf/rdf11"


def fault(entry, outcome):
    """What is wrong with the outcome of a test, or None."""
    if "Negative" in entry.kind:
        has_place = isinstance(outcome, str) and re.search(r":\d+:\d+: \S", outcome)
        return None if has_place else f"not refused with a place: {outcome}"
    if isinstance(outcome, str):
        return outcome
    result = entry.one(MF + "result")
    if result and canonical(outcome) != canonical(parse(result.path.read_bytes())):
        return f"other triples: {canonical(outcome)}"
    return None


@pytest.mark.parametrize(
    ("folder", "count"),
    [("rdf-turtle", 313), ("rdf-trig", 356), ("rdf-n-triples", 70), ("rdf-n-quads", 87), ("rdf-xml", 166)],
)
def test_the_whole_suite_passes(gptkb, test_data, folder, count):
    root = test_data / "w3c/rdf/rdf11"
    entries = list(manifest_entries(root / folder / "manifest.ttl"))
    paths = [entry.one(MF + "action").path for entry in entries]
    outcomes = read_documents(gptkb, [(path, f"{PUBLISHED}/{path.relative_to(root)}") for path in paths])
    faults = {entry.value: fault(entry, outcome) for entry, outcome in zip(entries, outcomes, strict=True)}
    assert {name: text for name, text in faults.items() if text} == {}
    assert len(entries) == count
