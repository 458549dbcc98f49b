"""The federated queries of sparql-examples/, with a server of our own in place of each address."""

import json
import re
from pathlib import Path

import pytest

from support.server import Server, load

EXAMPLES = Path(__file__).parents[2] / "sparql-examples"
ADA = """
@prefix gptkbp: <https://gptkb.org/prop/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Ada gptkbp:bfsLayer 0 ; rdfs:label "Ada" ; gptkbp:instanceOf :Person ; gptkbp:birthDate
"""


@pytest.mark.parametrize(
    ("name", "expected"),
    [("two-models", {"theirs": "1816"}), ("from-another-store", {"class": "http://example.org/Person"})],
)
def test_example(gptkb, tmp_path_factory, name, expected):
    here, there = (load(gptkb, tmp_path_factory.mktemp("kb"), f'{ADA} "{year}" .') for year in (1815, 1816))
    with Server(gptkb, there) as server:
        query = re.sub("SERVICE <.*?>", f"SERVICE <{server.endpoint}>", (EXAMPLES / f"federated-{name}.rq").read_text())
        [row] = json.loads(gptkb("query", here, query, "--format", "json").stdout)["results"]["bindings"]
    assert {variable: row[variable]["value"] for variable in expected} == expected
