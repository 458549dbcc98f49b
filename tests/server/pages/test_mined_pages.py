"""The pages of concepts, objects and materials, on the demo's recordings."""

import re

import pytest

from support.pages import Page
from support.server import Server


@pytest.fixture(scope="module")
def site(gptkb, pytestconfig, tmp_path_factory):
    kb, demo = tmp_path_factory.mktemp("mined") / "kb", pytestconfig.rootpath / "demo"
    gptkb("concepts", kb, "Goats", "--replay", demo / "goats.jsonl")
    gptkb("concepts", kb, "Goats", "--rename", "Kiko -> <b>Kiko</b> (NZ)")
    gptkb("objects", kb, "Guitar", "Umbrella", "Thimble", "--replay", demo / "objects.jsonl")
    with Server(gptkb, kb) as server:
        yield server


def follow(site, path, *labels):
    """The page that clicking on these links in turn leads to."""
    page = Page(site, path)
    for label in labels:
        page = page.follow(label)
    return page.markup


def test_the_navigation_leads_to_both(site):
    assert {"concepts", "objects"} <= set(re.findall(r'<a href="./(\w+)"', site.get("/").text))


def test_a_hierarchy_is_drawn_with_every_edge(site):
    page = follow(site, "/concepts", "Goats")
    assert page.count('class="edge"') == 17
    places = re.findall(r"translate\((.*?)\)", page)
    assert len(set(places)) == len(places) == 15


def test_a_concept_has_its_description_synonyms_and_neighbours(site):
    page = follow(site, "/concepts", "Goats", "Dairy Goats")
    assert "kept mainly for their milk" in page
    assert "Also called <bdi>Milk Goats" in page
    assert "A large white Swiss breed" in page


def test_a_name_stays_text(site):
    page = follow(site, "/concepts", "Goats", "Meat Goats", "<b>Kiko</b> (NZ)")
    assert "New Zealand" in page
    assert "<b>" not in page


def test_an_object_leads_to_subtypes_parts_and_materials(site):
    page = follow(site, "/objects", "Guitar", "Electric guitar")
    assert re.search(r"strap</bdi> <small>optional.*leather or nylon", page)
    uses = follow(site, "/objects", "Guitar", "Electric guitar", "leather")
    assert re.search(r"Stick umbrella.*handle", uses)
    assert re.search(r"Thimble.*the whole", uses)


@pytest.mark.parametrize(
    ("query", "label", "shown"),
    [("saan", "Saanen", "Superconcepts"), ("alnico", "alnico", "pickups"), ("pickups", "pickups", "Electric guitar")],
)
def test_search_finds_them(site, query, label, shown):
    assert shown in follow(site, f"/search?q={query}", label)


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("concepts-several-parents", "Nigerian Dwarf"),
        ("objects-made-of-leather", "Stick_umbrella"),
        ("objects-common-materials", "material/steel"),
    ],
)
def test_the_examples_answer(site, pytestconfig, example, expected):
    assert expected in site.query((pytestconfig.rootpath / f"sparql-examples/{example}.rq").read_text()).text
