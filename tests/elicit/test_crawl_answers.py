"""What the crawl makes of answers that are odd, broken or endless."""

import json
import re

import pytest

from support.crawl_world import World, entity, facts_of, prop, status_of
from support.model_server import Said, error, subject_of

# An answer about Root, and its facts as relation and literal.
ANSWERS = {
    "trailing comma": ('[{"s":"Root","p":"a","o":"x"},]', {("a", "x")}),
    "missing quote": ('[{"p":"a","o":"x},\n{"p":"b","o":"y"}]', {("b", "y")}),
    "missing quote in one line": ('[{"p":"a","o":"x},{"p":"b","o":"y"}]', {("b", "y")}),
    "inner quotes": ('[{"p":"a","o":"the "x" one"},{"p":"b","o":"y"}]', {("b", "y")}),
    "repeated key": ('[{"p":"a","o":"x","p":"b","o":"y"},{"p":"c","o":"z"}]', {("c", "z")}),
    "bad escape": (r'[{"p":"a","o":"\u12 x"},{"p":"b","o":"\u00e9\ud83d\ude00\""}]', {("b", 'é😀"')}),
    "cut in a list": ('{"facts":[{"p":"a","o":["x"]},{"p":"b","o":["y","z', {("a", "x"), ("b", "y")}),
    "cut in a number": ('{"facts":[{"p":"a","o":[1,19', {("a", "1")}),
    "scalars": ('{"facts":[{"o":[1.50,true,null,""," "],"p":"a","sure":1}]}', {("a", "1.50"), ("a", "true")}),
    "thinking": ('<think>{"p":"a","o":"x"}</think>```json\n[{"p":"b","o":"y"}]```', {("b", "y")}),
    "sample": ('As {"p":"relation","o":["value"]}: [{"p":"relation","o":"y"}]', {("relation", "y")}),
    "paper's sample": ('[{"s":"...","p":"...","o":"..."},{"s":"The Root","p":"b","o":"y"}]', {("b", "y")}),
    "another subject": ('[{"s":"Ada","p":"a","o":"x"},{"s":"root","p":"b","o":"y"}]', {("b", "y")}),
    "another name": ('[{"s":"The Root","p":"a","o":"x"},{"s":"Ada","p":"b","o":"y"}]', {("a", "x")}),
    "line breaks": (r'[{"p":" a ","o":" x\r\n2. y\u0000z "}]', {("a", "x 2. y z")}),
    "decomposed": ('[{"p":"a","o":["e\u0301","\u00e9"]}]', {("a", "é")}),
    "crawl position": ('[{"p":"bfsLayer","o":"7"},{"p":"a","o":"x"}]', {("a", "x")}),
    "prose": (json.dumps([{"p": "a", "o": "X" * 9999}]), {("a", "X" * 9999)}),
}


def say_about(server, answers):
    server.intercept = lambda body: Said(answers[subject_of(body)]) if subject_of(body) in answers else None


@pytest.mark.parametrize("name", ANSWERS)
def test_well_formed_facts_are_kept_and_none_is_invented(crawl, server, gptkb, kb, name):
    text, facts = ANSWERS[name]
    say_about(server, {"Root": text})
    crawl()
    assert facts_of(gptkb, kb) == {(entity("Root"), prop(relation), value) for relation, value in facts}
    assert len(crawl.triples()) == len(facts) + 2
    assert len(server.asked("Root")) == 1


def test_knowing_nothing_is_not_failing(crawl, server, gptkb, kb):
    answers = {
        "Ada": "[]\nNot my topic.",
        "Bo": '{"facts":[{"p":"a","o":[]}]}',
        "Cy": "None",
        "Di": '{"facts":[{"x":[]}]}',
    }
    say_about(server, answers)
    assert "--retry-failed" in crawl().stderr
    for subject, state in zip(answers, ["knows nothing"] * 2 + ["question failed"] * 2, strict=True):
        assert state in gptkb("status", kb, subject).stdout.splitlines()[1]
    assert re.search(r"the question failed +2\n +Cy\n +Di\n", gptkb("status", kb).stdout)


def test_a_truncated_answer_keeps_facts_that_the_next_one_lacks(crawl, server, gptkb, kb):
    cut = [Said('{"facts":[{"p":"likes","o":["tea","cof', truncated=True)]
    server.intercept = lambda body: cut.pop() if cut and subject_of(body) == "Ada" else None
    crawl()
    assert crawl.triples() == server.world.expected() | {(entity("Ada"), prop("likes"), "tea")}


def test_classes_are_iris_however_the_relation_is_spelled(crawl, server, gptkb, kb):
    server.world = World({"Root": [("instance_of", "old town"), ("Instance Of", "Capital"), ("was", "old town")]})
    crawl()
    assert {fact[1:] for fact in facts_of(gptkb, kb)} == {
        (prop("instanceOf"), entity("old town")),
        (prop("instanceOf"), entity("Capital")),
        (prop("was"), "old town"),
    }
    assert set(server.world.subjects) == {"Root", "Capital"}


def test_names_with_one_iri_are_asked_about_once(crawl, server):
    server.world = World({"Root": [("in", "New York"), ("near", "New_York"), ("by", "New\u00a0York")]})
    crawl()
    assert server.world.subjects == {"Root": 1, "New York": 1}


def test_a_bad_phrase_fails_alone_and_can_be_tried_again(crawl, server, gptkb, kb):
    names = [f"Name {number}" for number in range(60)]
    server.world = World({"Root": [("knows", name) for name in ["Poison", *names]], "Poison": [("is", "fine")]})
    server.intercept = lambda body: error(400, "No.", "content_filter") if ". Poison" in subject_of(body) else None
    crawl()
    assert set(server.world.subjects) == {"Root", *names}
    assert sum("Poison" in subject_of(body) for body in server.bodies) <= 9
    assert (entity("Root"), prop("knows"), "Poison") in crawl.triples()
    assert status_of(gptkb, kb)["Phrases that failed to classify"] == 1
    server.intercept = lambda _: None
    crawl("--retry-failed")
    crawl.assert_complete()


def test_the_papers_shapes_with_a_model_that_skips_and_respells(crawl, server):
    def careless(body):
        answer = server.world(body)
        return Said(
            answer.replace('"phrase": "Bo"', '"phrase": "Bob"').replace('{"phrase": "Ada", "is_ne": true}, ', "")
        )

    server.intercept = careless
    crawl("--prompts", "paper")
    assert crawl.triples() == server.world.expected()
    assert {phrase for phrase, count in server.world.phrases.items() if count > 1} == {"Ada", "Bo"}


def agents(subject):
    return [("next", f"Agent {int(subject[6:]) + 1}")] if subject != "Root" else [("knows", "Agent 71")]


def test_a_runaway_series_is_held_back_until_it_is_wanted(crawl, server, gptkb, kb):
    server.world = World(agents)
    assert "runaway series" in crawl().stderr
    assert set(server.world.subjects) == {"Root", *(f"Agent {number}" for number in range(71, 91))}
    assert re.search(r"runaway series +1\n +Agent 91\n", gptkb("status", kb).stdout)
    assert "held back" in gptkb("status", kb, "Agent 91").stdout
    crawl("--series", "follow", "--max-entities", 45)
    assert crawl.triples() == server.world.expected(max_entities=45)


def test_numbered_names_from_elsewhere_are_no_series(crawl, server):
    years = [f"Year {number}" for number in range(40)]
    server.world = World({"Root": [("has", year) for year in years]} | {year: [("next", f"{year}5")] for year in years})
    crawl()
    crawl.assert_complete()


def well_formed_pairs(answer):
    for candidate in re.findall(r"\{[^{}]*\}", answer):
        try:
            members = json.loads(re.sub(r",\s*\}", "}", candidate), object_pairs_hook=list)
        except ValueError:
            continue
        if sorted(key for key, _ in members if len(key) == 1) == ["o", "p", "s"] and isinstance(
            dict(members)["o"], str
        ):
            yield dict(members)


def test_real_malformed_answers(crawl, server, gptkb, kb, test_data):
    lines = (test_data / "data/answers/malformed.jsonl").read_text().splitlines()
    answers = {f"Case {number}": json.loads(line)["line"] for number, line in enumerate(lines)}
    server.world = World({}, lambda _: False)
    say_about(server, answers)
    crawl(*answers)
    stored = facts_of(gptkb, kb)
    for subject, answer in answers.items():
        records = list(well_formed_pairs(answer))
        pairs = {
            (prop(r["p"].strip()), r["o"].strip())
            for r in records
            if r["s"] == records[0]["s"] and r["p"].strip() and r["o"].strip()
        }
        pairs = {(p, entity(o) if p == prop("instanceOf") else o) for p, o in pairs}
        assert pairs == {fact[1:] for fact in stored if fact[0] == entity(subject)}, subject
