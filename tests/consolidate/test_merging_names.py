"""The steps "relations" and "classes"."""

import collections
import csv
import math
import re

import numpy as np
import pytest

from support.consolidating import Kb
from support.crawl_world import entity

SAME_RELATIONS = [
    ("dateOfBirth", "birthDate"),
    ("birth_place", "birthplace"),
    ("hasFeatures", "feature"),
    ("wasConqueredBy", "conqueredBy"),
    ("constructedBy", "builtBy"),
    ("languageUsed", "usedLanguage"),
    ("locatedAt", "locatedIn"),
    ("famousTemple", "temple"),
    ("culture", "associatedCulture"),
]
OTHER_RELATIONS = [
    ("fatherOf", "father"),
    ("capitalOf", "capital"),
    ("ruled", "ruledBy"),
    ("reignEnd", "reignStart"),
    ("predecessor", "successor"),
    ("employee", "employer"),
    ("sponsored", "sponsor"),
    ("wasDefeated", "defeated"),
    ("notMemberOf", "memberOf"),
    ("population2010", "population2020"),
    ("formerSpouse", "spouse"),
    ("partOf", "hasPart"),
    ("importsFrom", "importsTo"),
    ("cityCapital", "capitalCity"),
    ("workedOn", "workedIn"),
    ("episodeNumber", "numberOfEpisodes"),
    ("prospectiveBuyer", "buyer"),
]
SAME_CLASSES = [
    ("Rivers", "river"),
    ("King of Assyria", "Assyrian king"),
    ("ancient Babylonian temple", "ancient temple"),
    ("sea god", "deity"),
    ("American jazz singer", "American singer"),
]
OTHER_CLASSES = [
    ("Queen of Babylon", "King of Babylon"),
    ("German archaeologist", "French archaeologist"),
    ("fictional planet", "planet"),
    ("vice president", "president"),
    ("non-profit company", "company"),
    ("World War I battle", "World War II battle"),
    ("C++ library", "C library"),
    ("school", "primary school"),
    ("group of islands", "island"),
    ("pre-Islamic deity", "Islamic deity"),
    ("12th-century BC king", "12th-century king"),
    ("car insurance company", "car company"),
    ("table tennis player", "tennis player"),
    ("African American writer", "African writer"),
    ("English-French dictionary", "French-English dictionary"),
    ("city near London", "London city"),
]


def embed_in_pairs(models, pairs):
    """The names of a pair get the same vector, and other names are far from it."""
    spaced = lambda name: re.sub(r"(?<=[a-z])(?=[A-Z\d])|_", " ", name).lower()  # noqa: E731
    axes = {spaced(name): axis for axis, pair in enumerate(pairs) for name in pair}
    models.embed = lambda text: np.eye(len(pairs) + 1)[axes.get(text, len(pairs))]


def facts_with(relation, count):
    return "".join(f':{relation}{n} p:{relation} "value {relation} {n}" .\n' for n in range(count))


def instances_of(name, count):
    return "".join(f"<{entity(f'{name} {n}')}> p:instanceOf <{entity(name)}> .\n" for n in range(count))


def class_name(label):
    return ":" + entity(label).rsplit("/", 1)[1]


def test_relations_merge_only_if_their_facts_stay_true(alike, models):
    pairs = SAME_RELATIONS + OTHER_RELATIONS
    embed_in_pairs(models, pairs)
    alike.load("".join(facts_with(old, 1) + facts_with(new, 2) for old, new in pairs)).consolidate("relations")
    assert alike.merges("relation") == {f"p:{old}": f"p:{new}" for old, new in SAME_RELATIONS}
    assert (":dateOfBirth0", '"value dateOfBirth 0"') in alike.triples("p:birthDate")
    assert not alike.triples("p:dateOfBirth")
    assert ("p:birthDate", '"dateOfBirth"') in alike.triples("skos:altLabel")


def test_classes_merge_only_if_their_facts_stay_true(alike, models):
    pairs = SAME_CLASSES + OTHER_CLASSES
    embed_in_pairs(models, pairs)
    alike.load("".join(instances_of(old, 1) + instances_of(new, 2) for old, new in pairs)).consolidate("classes")
    assert alike.merges("class") == {class_name(old): class_name(new) for old, new in SAME_CLASSES}
    assert (":Rivers_0", ":river") in alike.triples("p:instanceOf")


def test_paper_mode_has_no_guards(alike):
    alike.load(facts_with("father", 2) + facts_with("fatherOf", 1)).consolidate("relations", "--paper")
    assert alike.merges("relation") == {"p:fatherOf": "p:father"}


@pytest.mark.parametrize(
    ("turtle", "merges"),
    [
        (":Cup p:sponsor :Bank, :Mill . :Bank p:sponsors :Cup .", {}),
        (
            ":Ann p:sibling :Bo . :Bo p:sibling :Ann . :Cy p:sibling :Di . :Di p:siblings :Cy .",
            {"p:siblings": "p:sibling"},
        ),
        (':A p:award "x" ; p:awards "z" . :B p:award "x" ; p:awards "w" .', {}),
        (':A p:award "x", "y" ; p:awards "z" . :B p:award "x", "y" ; p:awards "w" .', {"p:awards": "p:award"}),
        (':A p:employees "12", "15" . :B p:numberOfEmployees "30" .', {"p:numberOfEmployees": "p:employees"}),
        (':A p:employees :Ann, :Bo . :B p:numberOfEmployees "30" .', {}),
        (':A p:foundIn "1901", "1920" . :B p:foundAt "Nineveh" .', {}),
        ("".join(f":A{n} p:spouse :B{n} ; p:wedded :B{n} ." for n in range(3)), {"p:wedded": "p:spouse"}),
    ],
    ids=["inverse", "symmetric", "conflicting", "lists", "counts", "count and list", "other kind of value", "agreeing"],
)
def test_the_data_overrules_the_wording(alike, turtle, merges):
    alike.load(turtle).consolidate("relations")
    assert alike.merges("relation") == merges


def test_a_model_settles_doubts_and_can_object_but_cannot_turn_a_relation_round(alike, models):
    pairs = [("wife", "spouse"), ("mainTemple", "temple"), ("fatherOf", "father"), ("Capital", "capital")]
    embed_in_pairs(models, pairs)
    models.answers["merge-relations"] = lambda lines: {
        "yes": [n for n, line in enumerate(lines.split("\n"), 1) if "temple" not in line]
    }
    alike.load("".join(facts_with(old, 1) + facts_with(new, 2) for old, new in pairs))
    alike.consolidate("relations", *models.chat_options)
    assert alike.merges("relation") == {"p:wife": "p:spouse", "p:Capital": "p:capital"}
    assert models.subjects("merge-relations") == ["1. mainTemple -> temple\n2. wife -> spouse"]


@pytest.mark.parametrize("mode", [(), ("--paper",)])
def test_instance_of_keeps_its_name(alike, mode):
    alike.load(facts_with("instance_of", 3) + facts_with("instanceOf", 2) + facts_with("InstanceOf", 1))
    alike.consolidate("relations", *mode)
    assert alike.merges("relation") == {"p:instance_of": "p:instanceOf", "p:InstanceOf": "p:instanceOf"}


def test_the_crawl_position_and_other_vocabularies_are_not_relations(alike):
    before = alike.load(facts_with("knows", 3) + ":A p:bfsLayer 1 ; p:bfsParent :B ; rdfs:label 'A' .").quads()
    alike.consolidate("relations", "--paper")
    assert alike.quads() == before


def test_literal_classes_count_and_the_frequent_spelling_stays(alike, models):
    embed_in_pairs(models, [("city", "cities"), ("king", "kings")])
    alike.load(""":A p:instanceOf "city" . :B p:instanceOf "city" . :C p:instanceOf "cities" . :D p:instanceOf :City .
                  :E p:instanceOf :king . :F p:instanceOf "king" . :G p:instanceOf "Kings" .""")
    alike.consolidate("classes")
    assert dict(alike.triples("p:instanceOf")) == {
        **dict.fromkeys([":A", ":B", ":C", ":D"], '"city"'),
        **dict.fromkeys([":E", ":F", ":G"], ":king"),
    }
    assert alike.triples("skos:altLabel") == {(":city", '"cities"'), (":city", '"City"'), (":king", '"Kings"')}


def test_a_merged_class_stays_an_entity(alike):
    alike.load(""":A p:instanceOf :pharaoh . :B p:instanceOf :pharaoh . :C p:instanceOf :Pharaoh, :pharaohs .
                  :C p:title :Pharaoh . :Pharaoh rdfs:label "Pharaoh" . :pharaohs rdfs:label "pharaohs" .""")
    alike.consolidate("classes")
    assert alike.triples("p:title") == {(":C", ":Pharaoh")}
    assert alike.triples("rdfs:label") == {(":Pharaoh", '"Pharaoh"')}


def test_later_merges_leave_no_chains_and_old_names_that_come_back_follow(alike):
    alike.load(facts_with("awards", 2) + facts_with("Awards", 1)).consolidate("relations")
    alike.load(facts_with("award", 4) + facts_with("Awards", 9)).consolidate("relations")
    assert alike.merges("relation") == {"p:Awards": "p:award", "p:awards": "p:award"}
    assert len(alike.triples("p:award")) == 15
    assert alike.triples("skos:altLabel") == {("p:award", '"Awards"'), ("p:award", '"awards"')}


def algorithm_1(frequencies, vectors):
    """The paper's listing, line by line."""
    names = sorted(frequencies, key=lambda name: (-frequencies[name], name))
    matrix = np.array([vectors[name] for name in names])
    clusters = {}
    for place, name in enumerate(names):
        similarities = matrix[:place] @ matrix[place]
        threshold = np.clip(1.4 * math.log(frequencies[name]) / math.log(frequencies[names[0]]), 0.75, 0.95)
        is_similar = place and similarities.max() > threshold
        clusters[name] = clusters[names[similarities.argmax()]] if is_similar else name
    return {f"p:{name}": f"p:{first}" for name, first in clusters.items() if name != first}


# 2,100 names are enough for the search to go by sketches, which are wider than 48 and narrower than 160.
@pytest.mark.parametrize(("count", "width"), [(300, 16), (2100, 48), (2100, 160)])
def test_paper_mode_is_algorithm_1(alike, models, count, width):
    dice = np.random.default_rng(count + width)
    names = ["".join(letters) for letters in dice.choice(list("abcdefgh"), (count, 12))]
    frequencies = dict(zip(names, np.minimum(dice.zipf(2.0, count), 60).tolist(), strict=True))
    points = dice.normal(size=(40, width))[dice.integers(40, size=count)]
    points += dice.normal(size=(count, width)) * dice.uniform(0.15, 0.9, (count, 1))
    models.embed = dict(zip(names, points.round(3), strict=True)).get
    alike.load("".join(facts_with(name, frequency) for name, frequency in frequencies.items()))
    alike.consolidate("relations", "--paper")
    expected = algorithm_1(frequencies, alike.vectors())
    assert count / 5 < len(expected) < count * 0.95
    assert alike.merges("relation") == expected


def test_a_tenth_of_babylons_relations_merge_and_its_opposites_do_not(gptkb, kb, test_data, minilm):
    source = test_data / "data/crawls/babylon.csv"
    gptkb("load", kb, source)
    babylon = Kb(gptkb, kb, "--embeddings", minilm)
    babylon.consolidate("relations")
    merges = babylon.merges("relation")
    with source.open() as file:
        relations = collections.Counter(row["predicate"] for row in csv.DictReader(file))
    assert len(merges) >= len(relations) / 10
    for old, new in OTHER_RELATIONS[:5]:
        assert old in relations and new in relations
        assert merges.get(f"p:{old}", old) != f"p:{new}" and merges.get(f"p:{new}", new) != f"p:{old}"
