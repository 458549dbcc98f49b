"""The pages, as HTML."""

import html
import re
from urllib.parse import urljoin, urlsplit

import pytest

from support.server import Server, load

DATA = """
@prefix e: <https://gptkb.org/entity/> . @prefix p: <https://gptkb.org/prop/> .
e:Vienna p:bfsLayer 0 ; <http://www.w3.org/2000/01/rdf-schema#label> "Vienna <script>" ;
    p:currency "\\"><img src=x>", <javascript:alert(1)> ; p:instanceOf e:City ;
    p:famousFor e:Pink_%28singer%29, e:Pok%C3%A9mon, <https://gptkb.org/entity/Boys'_Choir>,
        <https://gptkb.org/entity/AC/DC?#é> .
"""


@pytest.fixture(scope="module")
def server(gptkb, tmp_path_factory):
    with Server(gptkb, load(gptkb, tmp_path_factory.mktemp("pages"), DATA)) as server:
        yield server


def links(server, path):
    addresses = re.findall('href="([^"]*)"', server.get(path).text)
    return [urlsplit(urljoin(path, html.unescape(address))).path for address in addresses]


def test_every_link_leads_somewhere(server):
    assert "/entity/Vienna" in links(server, "/")
    onward = links(server, "/entity/Vienna")
    assert len([path for path in onward if path.startswith("/entity/")]) == 5
    for path in links(server, "/") + onward:
        assert server.get(path).status == 200, path


def test_classes_come_first_and_text_stays_text(server):
    page = server.get("/entity/Vienna").text
    assert page.index("instanceOf") < min(page.index("currency"), page.index("famousFor"))
    assert "Vienna &lt;script&gt;" in page
    assert not re.search('<script>|<img|href="javascript', page)


@pytest.mark.parametrize("name", ["Pink_(singer)", "Pink%20(singer)", "Pok%c3%a9mon", "Boys%27_Choir"])
def test_names_resolve_however_they_are_escaped(server, name):
    assert server.get("/entity/" + name).status == 200


def test_unknown_entity(server):
    reply = server.get("/entity/%3Cb%3E")
    assert (reply.status, reply.media_type) == (404, "text/html")
    assert "<b>" not in reply.text


def test_ontology(server):
    assert "https://gptkb.org/prop/bfsLayer" in {quad.subject.value for quad in server.get("/ontology").quads}
