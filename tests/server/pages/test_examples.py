"""Each query in sparql-examples/ answers on the demo. Those about other tasks' results have their own tests."""

from pathlib import Path

import pytest

from support.pages import Page
from support.server import Server, load

FOLDER = Path(__file__).resolve().parents[3] / "sparql-examples"
TOPICS = ("basics", "counts", "crawl", "people", "quality", "search")
EXAMPLES = sorted(path for path in FOLDER.glob("*.rq") if path.name.startswith(TOPICS))

# What a reader of the demo should find in the answer.
EXPECTED = {
    "basics-ask": "true",
    "basics-construct": "alumniOf",
    "basics-describe": "Vannevar_Bush",
    "basics-facts": "Memex",
    "basics-incoming": "Raytheon",
    "basics-instances": "Niels Bohr",
    "counts-best-described": "Vannevar_Bush",
    "counts-classes": "physicist",
    "counts-person-relations": "nationality",
    "counts-relations": "knownFor",
    "crawl-layers": '"4"',
    "crawl-path": "Vannevar_Bush",
    "crawl-without-facts": "Profile_Tracer",
    "people-alumni": "Harvard_University",
    "people-colleagues": "General_Electric",
    "people-decades": '"1890"',
    "people-influence": "Douglas_Engelbart",
    "people-nationalities": "American",
    "quality-mutual": "spouse",
    "quality-one-sided": "entity/",
    "quality-rare-relations": "prop/",
    "search-lookup": "John_von_Neumann",
    "search-names": "Harvard University",
    "search-values": "theory",
}


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example_answers(demo, path):
    reply = demo.query(path.read_text())
    assert reply.status == 200 and EXPECTED[path.stem] in reply.text


def test_gallery_has_every_example_by_its_title(demo):
    titles = {path.read_text().splitlines()[0].removeprefix("# ") for path in FOLDER.glob("*.rq")}
    assert titles == {text for text, address in Page(demo, "/query").links if "example=" in address}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("federated-*.rq")), ids=lambda path: path.stem)
def test_gallery_says_what_a_federated_example_needs_and_does_not_run_it(demo, path):
    page = Page(demo, f"/query?example={path.stem}")
    title = path.read_text().splitlines()[0].removeprefix("# ")
    assert f"{title} Needs " in page.text and "data-run" not in page.markup


def test_declared_prefixes_follow_the_base(gptkb, tmp_path):
    kb = load(gptkb, tmp_path, ":a :b :c .")
    gptkb("config", kb, "base", "https://kb.example.org/")
    with Server(gptkb, kb) as server:
        text = Page(server, "/query?example=federated-from-another-store").text
    assert "PREFIX gptkbp: <https://kb.example.org/prop/>" in text and "gptkb.org" not in text
