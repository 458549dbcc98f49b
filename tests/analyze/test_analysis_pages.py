"""The report, verdicts and other KBs on the site."""

import html
import re
from urllib.parse import unquote

from support.analyses import SearchServices
from support.consolidating import Kb
from support.server import Server


def test_statistics_have_the_report_and_link_to_its_queries(gptkb, kb):
    Kb(gptkb, kb).load(':A p:nationality "<b>Thai" .')
    with Server(gptkb, kb) as server:
        section = server.get("/statistics").text.split('id="nationality"')[1].split("</section>")[0]
        assert "&lt;b&gt;Thai" in section
        query = unquote(html.unescape(re.search(r'href="query\?query=([^"]*)"', section)[1]))
        assert "<b>Thai,1" in server.query(query, "text/csv").text


def test_every_figure_with_data_links_to_a_query(gptkb, kb):
    films = "".join(f":F{i} p:year 2020 .\n" for i in range(10))
    Kb(gptkb, kb).load(films + ":A p:bfsLayer 0 ; p:instanceOf :person ; p:spouse :B .")
    with Server(gptkb, kb) as server:
        sections = server.get("/statistics").text.split("<section")[1:]
    unlinked = [
        re.search("<h2>(.*?)<", text)[1]
        for text in sections
        if "<td" in text or "<svg" in text
        if "?query=" not in text
    ]
    assert len(sections) > 10
    assert unlinked == []


def test_an_entity_shows_its_verdicts_as_a_models_with_evidence(gptkb, kb, models):
    Kb(gptkb, kb).load(':A p:motto "Go on" .')
    services = SearchServices(models)
    services.find = lambda words: [f"<i>{words}"]
    models.answers = {
        "verify-entities": lambda _: {"verdict": "plausible"},
        "verify-triples": lambda _: {"verdict": "false"},
    }
    gptkb("verify", kb, *models.chat_options, *services.options("searxng"))
    with Server(gptkb, kb) as server:
        page = server.get("/entity/A").text
    assert "motto Go on</bdi>: <strong>false</strong> <small>in the judgement of the model only-model" in page
    assert "exists</bdi>: <strong>plausible" in page
    assert "&lt;i&gt;A Go on" in page
    assert 'href="https://example.org/page"' in page


def test_an_entity_side_by_side(gptkb, kb, tmp_path):
    Kb(gptkb, kb).load(':A p:river :Old_Nile ; p:king "K" ; p:age 7 .')
    Kb(gptkb, tmp_path / "two").load(':A p:river "Old Nile" ; p:king :K ; p:age 8 .')
    Kb(gptkb, tmp_path / "three").load(':A p:river "Old Nile" .')
    gptkb("config", tmp_path / "three", "base", "https://example.org/")
    with Server(gptkb, kb, "--compare", tmp_path / "two", tmp_path / "three") as server:
        values = re.findall(r'<span class="(\w+)"><bdi>(.*?)</bdi> <small>\d/3', server.get("/entity/A").text)
    assert values == [*[("all", "Old Nile")] * 3, ("alone", "7"), ("alone", "8"), *[("some", "K")] * 2]
    assert "--compare OTHER" in gptkb("serve", kb, tmp_path / "two", status=2).stderr
