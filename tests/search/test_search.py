"""The label search, through the site and through SPARQL."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.pages import PREFIXES
from support.server import TOKEN, Server, load

LONG = " ".join(f"word{i}" for i in range(1000))
DATA = f"""{PREFIXES}
:ur rdfs:label "Ur" . :uruk rdfs:label "Uruk" . :urartu rdfs:label "Urartu" .
:a :near :uruk, :urartu . :b :near :uruk ; p:birthDate 1 .
:ea rdfs:label "Éa-nāṣir" ; skos:altLabel "The copper merchant" .
:lodz rdfs:label "Łódź Straße" . :moscow rdfs:label "Москва"@ru . :tokyo rdfs:label "東京都"@ja .
:Hanging_Gardens_%28Babylon%29 :near :a . :long rdfs:label "{LONG} zebra" .
:sharp rdfs:label "F#" . :plus rdfs:label "F++" . :f rdfs:label "F" . :band rdfs:label "!!!" .
:paris1 rdfs:label "Paris" . :paris2 rdfs:label "Paris" . :a :near :paris2 .
"""


@pytest.fixture(scope="module")
def kb(gptkb, tmp_path_factory):
    return load(gptkb, tmp_path_factory.mktemp("search"), DATA)


@pytest.fixture(scope="module")
def server(gptkb, kb):
    with Server(gptkb, kb) as server:
        yield server


def suggest(server, text, **parameters):
    return [hit["iri"].rpartition("/")[2] for hit in json.loads(server.get("/suggest", q=text, **parameters).body)]


def service(pattern):
    return f"SERVICE <urn:gptkb:search> {{ {pattern} }}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ur", ["ur", "uruk", "urartu"]),
        ("paris", ["paris2", "paris1"]),
        ("NASIR ea", ["ea"]),
        ("!!!", ["band"]),
        ("merch", ["ea"]),
        ("asir", []),
        ("lodz strasse", ["lodz"]),
        ("МОСК", ["moscow"]),
        ("京都", ["tokyo"]),
        ("babylon gard", ["Hanging_Gardens_%28Babylon%29"]),
        ("zebra word999", ["long"]),
        ("moscow", []),
        ("", []),
        ('"*', []),
        (b"\xff\x00uruk", ["uruk"]),
    ],
)
def test_names(server, text, expected):
    assert suggest(server, text) == expected


@pytest.mark.parametrize(("text", "first"), [("f", "f"), ("f#", "sharp"), ("F++", "plus")])
def test_final_signs_tell_names_apart(server, text, first):
    found = suggest(server, text)
    assert found[0] == first and sorted(found) == ["f", "plus", "sharp"]


def test_relations_are_found_by_their_words(server):
    assert suggest(server, "date", kind="relation") == suggest(server, "birthd", kind="relation") == ["birthDate"]


def test_many_names_agree_with_a_plain_reading_while_the_store_changes(gptkb, tmp_path):
    """So many that changes are added to the index, which is not built anew."""
    chance = random.Random(7)

    def words(most):
        return ["".join(chance.choices("abcdef", k=chance.randint(2, 9))) for _ in range(chance.randint(1, most))]

    labels = {f"e{i}": words(4) for i in range(22000)}
    data = PREFIXES + "".join(f':{name} rdfs:label "{" ".join(label)}" .\n' for name, label in labels.items())

    def check(query):
        pattern = service(f'?e gptkbp:searchText "{" ".join(query)}" ; gptkbp:searchLimit 10000')
        found = sorted(row["e"].rpartition("/")[2] for row in server.query(f"SELECT ?e {{ {pattern} }}").rows)
        texts = ((name, " " + " ".join(label)) for name, label in labels.items())
        assert found == sorted(name for name, text in texts if all(f" {word}" in text for word in query))

    with Server(gptkb, load(gptkb, tmp_path, data + ':x :says "old text" .'), "--token", TOKEN) as server:
        with ThreadPoolExecutor() as pool:
            list(pool.map(check, [[word[:4] for word in words(2)] for _ in range(8)]))
        gone = labels.pop("e5")
        labels |= {"fresh": ["brand", "new"], "reused": ["old", "text"]}
        server.update(
            """PREFIX : <http://example.org/> DELETE WHERE { :e5 ?p ?o } ;
               INSERT DATA { :fresh rdfs:label "brand new" . :reused skos:altLabel "old text" . :x :sees :Zed }"""
        )
        for query in gone, ["bran"], ["text"]:
            check(query)
        assert suggest(server, "zed") == ["Zed"]


def test_sparql_gives_rank_and_name(gptkb, kb):
    pattern = service('?e gptkbp:searchText "ur" ; gptkbp:searchRank ?r ; gptkbp:searchName ?n ; gptkbp:searchLimit 2')
    table = gptkb("query", kb, f"SELECT ?r ?n {{ {pattern} }} ORDER BY ?r", "--format", "csv").stdout
    assert table.split() == ["r,n", "1,Ur", "2,Uruk"]


def test_sparql_joins_on_either_side(server):
    search, near = service("?e gptkbp:searchText ?text"), "?s <http://example.org/near> ?e ."
    texts = 'VALUES ?text { "ur" "paris" "nothing" }'
    for pattern in f"{texts} {search} {near}", f"{near} {texts} {search}", f"{search} {near} {texts}":
        assert (
            sorted(row["text"] for row in server.query(f"SELECT ?text {{ {pattern} }}").rows) == ["paris"] + ["ur"] * 3
        )


def test_an_update_searches_what_it_wrote(gptkb, tmp_path):
    with Server(gptkb, load(gptkb, tmp_path, ""), "--token", TOKEN) as server:
        search = service('?e gptkbp:searchText "new"')
        server.update(
            f'INSERT DATA {{ <urn:a> rdfs:label "new" }} ; INSERT {{ ?e <urn:found> 1 }} WHERE {{ {search} }}'
        )
        assert server.query("SELECT ?e { ?e <urn:found> 1 }").rows == [{"e": "urn:a"}]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("?e ?p ?o", "takes"),
        ("?e gptkbp:searchText ?unbound", "needs a literal"),
        ('?e gptkbp:searchText "a" ; gptkbp:searchLimit -1', "needs an integer"),
    ],
)
def test_sparql_mistakes(server, pattern, cause):
    reply = server.query(f"SELECT * {{ {service(pattern)} }}")
    assert reply.status == 400 and cause in reply.text
