"""The CSV dump is safe in a spreadsheet, and loads back the same."""

import csv
import io
import json
import random

import pyoxigraph as ox

from support.imported import load_text, stored_quads

PREFIXES = """
@prefix e: <https://gptkb.org/entity/> .
@prefix p: <https://gptkb.org/prop/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
AWKWARD = r"""
e:A rdfs:label "A" ; p:bfsLayer 0 ; p:instanceOf "text class" ; p:name "B", e:B, "B"@de-AT, "", 1.50, _:x .
e:A <urn:p> <urn:o>, "<urn:o>", "_:x", e:not%2dcanonical, e:%3Curn%3Ao%3E, e:_, p:name .
e:%3Curn%3Ao%3E rdfs:label "<urn:o>" .
e:B rdfs:label "B", "Be"@en .
e:snake_case rdfs:label "snake_case" ; p:%3Dp e:%3D1%2B1 .
e:%3D1%2B1 rdfs:label "=1+1" .
e:alone rdfs:label "alone" .
_:x p:next [ p:next _:x ] .
"""


def canonical(gptkb, kb):
    dataset = ox.Dataset(stored_quads(gptkb, kb))
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)


def check_round_trip(gptkb, kb):
    path, copy = kb.parent / "dump.csv", kb.parent / "copy"
    gptkb("dump", kb, "-o", path)
    gptkb("load", copy, path)
    assert canonical(gptkb, copy) == canonical(gptkb, kb)
    text = path.read_bytes().decode("utf-8-sig").replace("\0", "?")
    cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_facts_read_as_labels(gptkb, kb, tmp_path):
    load_text(gptkb, kb, "a.csv", 's,p,o\nPokémon,instanceOf,media franchise\nPokémon,sold,"=1,000"\n')
    text = gptkb("dump", kb, "--format", "csv").stdout
    header, *rows = text.splitlines()
    assert header == "subject,predicate,object,object_kind"
    assert sorted(rows) == ["Pokémon,instanceOf,media franchise,entity", 'Pokémon,sold,"\'=1,000",text']
    gptkb("dump", kb, "-o", tmp_path / "kb.csv")
    assert (tmp_path / "kb.csv").read_text() == "\ufeff" + text


def test_every_kind_of_term_loads_back(gptkb, kb):
    load_text(gptkb, kb, "a.ttl", PREFIXES + AWKWARD)
    check_round_trip(gptkb, kb)


def test_any_text_loads_back(gptkb, kb):
    dice = random.Random(1)
    texts = ["".join(dice.choices("=+-@'\",;|<>_: \t\r\n\0aé\u00a0\ufeff", k=dice.randrange(5))) for _ in range(2000)]
    literals = "".join(f'e:A rdfs:label "A" ; p:b {json.dumps(text)} .\n' for text in texts)
    load_text(gptkb, kb, "a.ttl", PREFIXES + literals)
    names = [text for text in texts if any(letter in text for letter in "=+-@'\",;|<>aé")]
    load_text(gptkb, kb, "a.jsonl", "\n".join(json.dumps({"s": name, "p": name, "o": name}) for name in names))
    check_round_trip(gptkb, kb)


def test_published_crawl_loads_back(gptkb, kb, test_data):
    gptkb("load", kb, test_data / "data/crawls/babylon-turkish.db", "--class-relation", "nedir")
    check_round_trip(gptkb, kb)
