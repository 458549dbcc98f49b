"""The pages, as HTML."""

import re
from urllib.parse import quote

import pytest

from support.pages import PREFIXES, Page
from support.server import TOKEN, Server, load

ODD_NAMES = [
    "Pink_%28singer%29",
    "Pok%C3%A9mon",
    "Boys'_Choir",
    "AC/DC?#é",
    "AC%2FDC",
    "C++",
    "100%25",
    "5%",
    ".",
    "..",
]
ODD_NAMES += ["%2E%2E", "é", "%C3%A9", "%28é", "St._Louis", "東京", "a/../b", ""]
DATA = f"""{PREFIXES}
e:Austria p:bfsLayer 0 ; p:instanceOf e:country ; p:capital e:Vienna .
e:Vienna rdfs:label "Wien"@de, "Vienna <script>"@en ; skos:altLabel "Vindobona" ; p:bfsLayer 1 ; p:bfsParent e:Austria ;
    p:currency "\\"><img src=x>", <javascript:alert(1)>, "javascript:alert(2)" ; p:instanceOf e:city, e:capital ;
    p:river e:Danube ; p:website "https://www.wien.gv.at/" ; p:area 415 .
e:Graz p:instanceOf e:city, "university town" ; p:area 127 .
e:capital rdfs:subClassOf e:city . e:city rdfs:subClassOf e:place . e:country rdfs:subClassOf e:place .
e:hen rdfs:subClassOf e:egg ; p:bfsParent e:egg . e:egg rdfs:subClassOf e:hen ; p:bfsParent e:hen .
{
    " ".join(
        f'e:Odd p:has <https://gptkb.org/entity/{name}> . <https://gptkb.org/entity/{name}> rdfs:label "odd {i}" .'
        for i, name in enumerate(ODD_NAMES)
    )
}
{" ".join(f"e:Fan{i} p:likes e:Graz ; p:instanceOf e:fan ." for i in range(250))}
p:merges {{
    e:Wien p:entityMergedInto e:Vienna ; rdfs:label "Wien" .
    e:town p:classMergedInto e:city ; rdfs:label "town" .
    p:surface p:relationMergedInto p:area ; rdfs:label "surface" .
}}
p:concepts {{ e:Goat rdfs:label "Goat" ; rdfs:comment "A horned animal." }}
"""


@pytest.fixture(scope="module")
def server(gptkb, tmp_path_factory):
    with Server(gptkb, load(gptkb, tmp_path_factory.mktemp("pages"), DATA)) as server:
        yield server


def walk(server):
    """Visits every page that links lead to, but for most of the fans."""
    seen, waiting = {}, ["/", "/taxonomy", "/statistics"]
    while waiting:
        target = waiting.pop()
        if target in seen or not target.startswith("/") or re.search(r"Fan\d\d|example=", target):
            continue
        if re.search(r"format=|^/(dump|sparql)", target):
            seen[target] = None
            assert server.request("GET", target).status == 200, target
        else:
            seen[target] = Page(server, target)
            waiting += [address for _, address in seen[target].links]
    return [page for page in seen.values() if page]


def test_every_link_leads_somewhere_and_text_stays_text(server):
    pages = walk(server)
    assert {"Vienna <script>", "city", "area", "university town"} <= {page.heading for page in pages}
    for page in pages:
        assert not re.search('<script|<img|href="javascript', page.markup), page.target


def test_entity(server):
    page = Page(server, "/entity/Vienna")
    assert re.search("Statements 13 instanceOf city capital area 415 .* currency .* river Danube", page.text)
    assert "Incoming links 1 capital 1 Austria" in page.text
    assert "Path from the seed layer 1 Austria Vienna" in page.text
    assert "Merged names Vindobona" in page.text
    assert ("https://www.wien.gv.at/", "https://www.wien.gv.at/") in page.links
    assert re.search('Danube" class="unexplored"', page.markup) and not re.search('Austria" class', page.markup)
    assert "not been explored" in page.follow("Danube").text


def test_each_name_has_its_own_page(server):
    page = Page(server, "/entity/Odd")
    for i in range(len(ODD_NAMES)):
        assert page.follow(f"odd {i}").heading == f"odd {i}", ODD_NAMES[i]


@pytest.mark.parametrize("name", ["Pink_(singer)", "Pink%20(singer)", "Pok%c3%a9mon", "Boys%27_Choir", "AC/DC", "C++"])
def test_names_resolve_however_they_are_escaped(server, name):
    assert Page(server, "/entity/" + name).heading.startswith("odd")


def test_long_lists_page(server):
    for page in Page(server, "/entity/Graz").follow("all 250"), Page(server, "/class/fan"):
        fans = []
        for _ in range(2):
            fans += re.findall(r"Fan\d+", page.text)
            page = page.follow("Next")
        assert sorted(fans + re.findall(r"Fan\d+", page.text)) == sorted(f"Fan{i}" for i in range(250))
        assert "Page 3 of 3" in page.text and "Next" not in page.text


@pytest.mark.parametrize("number", ["0", "-1", "x", "99", "9" * 30])
def test_odd_page_numbers(server, number):
    for path in "/class/fan?", "/prop/?", "/statements?", "/search?q=fan&":
        Page(server, f"{path}page={number}")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/entity/Wien", "/entity/Vienna"),
        ("/class/town", "/class/city"),
        ("/entity/town", "/class/city"),
        ("/prop/surface", "/prop/area"),
        ("/entity/?term=https://gptkb.org/entity/Graz", "/entity/Graz"),
        ("/entity/?term=https://gptkb.org/prop/area", "/prop/area"),
    ],
)
def test_redirects(server, old, new):
    assert Page(server, old).target == new


def test_unknown_names_get_suggestions(server):
    assert Page(server, "/entity/Austrai", 404).follow("Austria")
    assert Page(server, "/prop/curr", 404).follow("currency")
    assert Page(server, "/entity/%3Cb%3E%FF", 404).heading == "%3Cb%3E%FF"
    assert "<b>" not in Page(server, "/class/%3Cb%3E", 404).markup


def test_class(server):
    page = Page(server, "/class/city")
    assert "Instances 2 Vienna <script> Graz" in page.text
    assert "Most used relations area 2" in page.text
    assert "In the taxonomy place city capital 1" in page.text
    assert "Merged names town" in page.text
    assert "Instances 0 3 with those of subclasses" in page.follow("place").text


def test_taxonomy_counts_an_instance_once(server):
    assert "place 3 city 2 capital 1 country 1" in Page(server, "/taxonomy").text


def test_cycles_end(server):
    assert "egg" in Page(server, "/class/hen").text
    assert "Path from the seed … egg hen" in Page(server, "/entity/hen").text


def test_relation(server):
    page = Page(server, "/prop/instanceOf")
    assert "255 statements 253 subjects 5 distinct values Most frequent values fan 250 city 2" in page.text
    assert "Merged names surface" in Page(server, "/prop/area").text
    assert "Statements 1" in Page(server, "/prop/area").follow("415").text


def test_statistics(server):
    text = Page(server, "/statistics").text
    assert "254 entities with facts" in text and "5 classes" in text
    assert "Layer 0 1 Layer 1 1" in text and "2 to 3 252" in text


def test_own_named_graphs_are_found_but_not_counted(server):
    assert "A horned animal." in Page(server, "/search?q=goat").follow("Goat").text
    assert "comment" not in Page(server, "/prop/").text


def test_foreign_rdf_in_a_named_graph(gptkb, tmp_path):
    data = """:g { :ada a :Person ; <http://xmlns.com/foaf/0.1/name> "Ada" ; :knows :Charles_Babbage ;
                        :address [ :city "London" ] }"""
    with Server(gptkb, load(gptkb, tmp_path, data)) as server:
        ada = Page(server, "/").follow("Person").follow("Ada")
        assert "London" in ada.follow(next(text for text, _ in ada.links if text.startswith("_:"))).text
        assert Page(server, "/search?q=babb").follow("Charles Babbage").follow("Ada")
        assert len(walk(server)) > 10


def test_empty_kb(empty):
    assert "0 triples" in Page(empty, "/").text
    assert len(walk(empty)) > 5


def test_large_lists_and_counts(gptkb, tmp_path):
    """So many that counts are remembered, and far pages are reached in leaps."""
    data = "\n".join(f":s{i} a :A ; :p {', '.join(map(str, range(50)))} ." for i in range(2000))
    with Server(gptkb, load(gptkb, tmp_path, data), "--token", TOKEN) as server:
        assert "102,000 triples" in Page(server, "/").text == Page(server, "/").text
        last = Page(server, "/statements?relation=http://example.org/p").follow("Last").text
        assert re.findall(r"s(\d+) p (\d+)", last) == [(s, str(o)) for s in ("1998", "1999") for o in range(50)]
        server.update("CLEAR ALL")
        assert " 0 triples" in Page(server, "/").text


def test_settings_and_base_show(gptkb, tmp_path):
    kb = load(gptkb, tmp_path, PREFIXES + "e:Vannevar_Bush p:invented e:Memex .")
    settings = {"title": "My <KB>", "creator": "A lab", "licence": "https://example.org/terms"}
    with Server(gptkb, kb) as server:
        assert Page(server, "/search?q=memex").follow("Memex")
        for name, value in {**settings, "base": "https://kb.example.org/"}.items():
            gptkb("config", kb, name, value)
        assert all(value in Page(server, "/").text for value in settings.values())
        assert "https://kb.example.org/entity/Memex" in Page(server, "/search?q=memex").follow("Memex").text
        assert "PREFIX gptkb: <https://kb.example.org/entity/>" in Page(server, "/query?example=basics-facts").text
        assert Page(server, "/query?example=basics-facts&run=1").follow("Memex")
        assert "gptkb.org" not in server.get("/ontology").text + server.get("/.well-known/void").text


def test_crawl_and_provenance(demo):
    home = Page(demo, "/")
    assert "166 asked about 0 waiting 5 unknown to it" in home.text
    answer = home.follow("Vannevar Bush").follow("The prompt and the raw answer")
    assert "Instructions" in answer.text and "Question Vannevar Bush Answer {" in answer.text
    unknown = demo.query("SELECT ?e { ?e gptkbp:bfsLayer ?l MINUS { ?e gptkbp:instanceOf ?c } }").rows[0]["e"]
    assert "the model knows nothing" in Page(demo, f"/entity/?term={quote(unknown)}").text


def test_editor_without_scripts(server):
    def run(query):
        return Page(server, f"/query?run=yes&query={quote(query)}")

    assert run("SELECT ?s ?none { ?s gptkbp:capital [] }").follow("Austria")
    assert run("DESCRIBE gptkb:Austria").follow("instanceOf")
    assert "answer yes" in run("ASK {}").text
    assert "line 1" in run("SELECT </textarea><script>").text
    assert "first 1000 rows" in run("SELECT * { ?a ?b ?c . ?d ?e ?f }").text


def test_static_files_are_cached(server):
    tag = server.get("/static/style.css").headers["ETag"]
    assert server.get("/static/style.css", {"If-None-Match": tag}).status == 304
    assert server.get("/static/../header.html").status == 404


def test_blank_labels_and_nul_still_give_links(gptkb, tmp_path):
    data = PREFIXES + r'e:Ur rdfs:label " ", "Urim"@sux ; p:near e:Uruk ; p:sign "a\u0000b" . e:Uruk rdfs:label "\t" .'
    with Server(gptkb, load(gptkb, tmp_path, data)) as server:
        assert Page(server, "/entity/Uruk").follow("Urim").follow("Uruk").heading == "Uruk"
        [value] = {address for _, address in Page(server, "/prop/sign").links if "object=" in address}
        assert "Urim" in Page(server, value).text
        assert Page(server, "/entity/?term=U%FFr", 404).heading == "U\ufffdr"


def test_relations_are_in_alphabetical_order_whatever_their_case(gptkb, tmp_path):
    with Server(gptkb, load(gptkb, tmp_path, PREFIXES + "e:Ur p:Named 3 ; p:name 1 ; p:nameA 2 .")) as server:
        assert re.findall(r"(\w+) \d xsd", Page(server, "/entity/Ur").text) == ["name", "nameA", "Named"]
