"""The step "entities"."""

import pytest

from support.consolidating import Kb
from support.crawl_world import entity


def person(name, born, more=""):
    facts = f'p:instanceOf :person ; p:birthDate "{born}" ; p:party :Democrats ; p:job "senator"'
    return f'<{entity(name)}> rdfs:label "{name}" ; {facts} ; {more} .\n'


def river(name, more=""):
    return f'<{entity(name)}> rdfs:label "{name}" ; p:instanceOf :river ; p:mouth :North_Sea ; {more} .\n'


@pytest.mark.parametrize("mode", [(), ("--paper",)])
def test_the_papers_example_with_the_real_model(gptkb, kb, minilm, mode):
    people = Kb(gptkb, kb, "--embeddings", minilm).load(
        person("John F. Kennedy", "1917-05-29", "p:spouse :Jackie")
        + person("John Fitzgerald Kennedy", "1917-05-29")
        + person("Margaret Smith", "1917-05-29")
        + person("John Kennedy", "1951-11-21")
    )
    people.consolidate("entities", *mode)
    assert people.merges("entity") == {":John_Fitzgerald_Kennedy": ":John_F._Kennedy"}


@pytest.mark.parametrize("born", ["May 4, 1917", "4th of May 1917", "04/05/1917", "5/4/1917", "4 may 1917"])
def test_birth_dates_match_in_any_spelling(alike, born):
    alike.load(person("Ann B. Lee", "1917-05-04", "p:spouse :Bo") + person("Ann Beth Lee", born))
    alike.consolidate("entities", "--paper")
    assert not alike.merges("entity")
    alike.consolidate("entities")
    assert alike.merges("entity") == {":Ann_Beth_Lee": ":Ann_B._Lee"}


@pytest.mark.parametrize(
    "turtle",
    [
        person("Nebuchadnezzar I", "unknown") + person("Nebuchadnezzar II", "unknown"),
        person("Al Gore", "1948") + person("Al Gore Jr.", "1948"),
        person("Mark Kelly", "1964-02-21") + person("Scott Kelly", "1964-02-21"),
        person("Henry James", "1843-04-15") + person("James Henry", "1798-12-13"),
        person("Henry James", "1843-04-15") + person("James Henry", "1798"),
        river("The Thing", "p:releaseYear 1982") + river("Thing", "p:releaseYear 2011"),
        person("Ann Lee", "1917", "p:mother :Ann_B._Lee") + person("Ann B. Lee", "1917"),
        ":Elbe_River p:instanceOf :river ; p:a 1 . :River_Elbe p:instanceOf :river ; p:b 2 .",
        river("Elbe River", "p:a 1, 2, 3, 4, 5") + river("River Elbe", "p:b 1, 2, 3, 4, 5"),
        river("Miami University") + river("University of Miami"),
        river("Elbe River", "rdfs:subClassOf :River_Elbe") + river("River Elbe", "rdfs:subClassOf :Thing"),
    ],
    ids=[
        "numerals",
        "junior",
        "twins",
        "born apart",
        "born in other years",
        "made in other years",
        "linked",
        "only a class",
        "under 30%",
        "other words",
        "classes",
    ],
)
def test_lookalikes_stay_apart(alike, turtle):
    before = alike.load(turtle).quads()
    alike.consolidate("entities")
    assert alike.quads() == before


def test_facts_links_labels_and_the_earliest_position_move_to_the_best_described(alike, models):
    alike.load(
        river("Elbe River", 'p:length "1094 km" ; p:source :Giant_Mountains ; p:bfsLayer 3 ; p:bfsParent :Dresden')
        + river("The Elbe River", "p:alsoKnownAs :Elbe_River ; p:bfsLayer 1 ; p:bfsParent :Hamburg")
        + river("River Elbe", "p:city :Dresden ; p:bfsLayer 2 ; p:bfsParent :Saxony")
        + ":Hamburg p:river :The_Elbe_River . :Dresden p:bfsParent :The_Elbe_River ."
    ).consolidate("entities")
    assert alike.triples() == {
        *(
            (":Elbe_River", p, o)
            for p, o in [
                ("rdfs:label", '"Elbe River"'),
                ("skos:altLabel", '"The Elbe River"'),
                ("skos:altLabel", '"River Elbe"'),
                ("p:instanceOf", ":river"),
                ("p:mouth", ":North_Sea"),
                ("p:length", '"1094 km"'),
                ("p:source", ":Giant_Mountains"),
                ("p:city", ":Dresden"),
                ("p:alsoKnownAs", ":Elbe_River"),
                ("p:bfsLayer", '"1"^^xsd:integer'),
                ("p:bfsParent", ":Hamburg"),
            ]
        ),
        (":Hamburg", "p:river", ":Elbe_River"),
        (":Dresden", "p:bfsParent", ":Elbe_River"),
    }
    assert not models.embedded
