"""A model that knows a given world, and the KB that a crawl of it should give."""

import json
import random
import re
import threading
from collections import Counter
from urllib.parse import quote

import pyoxigraph

BASE = "https://gptkb.org/"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"


def random_world(seed, size):
    """Facts by subject. Most entities are named by several others, and a fifth are unknown."""
    dice = random.Random(seed)
    names = ["Root", *("".join(dice.choices("abcdefgh", k=9)).title() for _ in range(size))]
    return {
        name: [("instanceOf", dice.choice(["person", "city", "Root"]))]
        + [(dice.choice(["knows", "rival"]), other) for other in dice.sample(names, 4)]
        + [("note", f"note {dice.randrange(size * 4)}") for _ in range(5)]
        for name in names
        if name == "Root" or dice.random() < 0.8
    }


class World:
    """Answers both questions in both shapes. `facts` gives a subject's pairs of relation and object."""

    def __init__(self, facts, is_entity=lambda phrase: phrase[0].isupper()):
        self.facts = facts if callable(facts) else lambda subject: facts.get(subject, [])
        self.is_entity = is_entity
        self.subjects, self.phrases = Counter(), Counter()
        self.requests = []
        self.lock = threading.Lock()

    def grouped(self, subject):
        groups = {}
        for relation, value in self.facts(subject):
            groups.setdefault(relation, []).append(value)
        return groups

    def pairs(self, subject):
        return [(relation, value) for relation, values in self.grouped(subject).items() for value in values]

    def answer_facts(self, subject, as_triples):
        if as_triples:
            facts = [{"subject": subject, "predicate": p, "object": o} for p, o in self.pairs(subject)]
        else:
            facts = [{"p": relation, "o": values} for relation, values in self.grouped(subject).items()]
        return json.dumps({"facts": facts})

    def answer_phrases(self, phrases, numbered):
        if numbered:
            return json.dumps({"entities": [n for n, phrase in enumerate(phrases, 1) if self.is_entity(phrase)]})
        return json.dumps({"phrases": [{"phrase": phrase, "is_ne": self.is_entity(phrase)} for phrase in phrases]})

    def __call__(self, request):
        fields = request["response_format"]["json_schema"]["schema"]["properties"]
        message = request["messages"][-1]["content"]
        lines = re.findall(r"^\d+\. (.*)$", message, re.MULTILINE) if "entities" in fields else message.split("\n")
        with self.lock:
            self.requests.append(request)
            (self.subjects if "facts" in fields else self.phrases).update(lines)
        if "facts" in fields:
            return self.answer_facts(message, "subject" in fields["facts"]["items"]["properties"])
        return self.answer_phrases(lines, "entities" in fields)

    def expected(self, seeds=("Root",), max_entities=10**9, max_depth=10**9):
        """The triples of a plain breadth-first search, one question at a time."""
        layers = dict.fromkeys(seeds, 0)
        queue = list(seeds)
        triples = set()
        for position, subject in enumerate(queue):
            triples |= {(entity(subject), LABEL, subject), (entity(subject), prop("bfsLayer"), str(layers[subject]))}
            if position >= max_entities or layers[subject] > max_depth:
                continue
            for relation, value in self.pairs(subject):
                is_entity = value in layers or self.is_entity(value)
                is_iri = is_entity or relation == "instanceOf"
                triples.add((entity(subject), prop(relation), entity(value) if is_iri else value))
                if is_iri:
                    triples.add((entity(value), LABEL, value))
                if is_entity and value not in layers:
                    layers[value] = layers[subject] + 1
                    queue.append(value)
                    triples.add((entity(value), prop("bfsParent"), entity(subject)))
        return triples


def entity(label):
    return f"{BASE}entity/{quote(label.replace(' ', '_'), safe='')}"


def prop(label):
    return f"{BASE}prop/{quote(label.replace(' ', '_'), safe='')}"


def triples_of(gptkb, kb):
    """Each term as its IRI or its text."""
    quads = pyoxigraph.parse(gptkb("dump", kb, "--format", "nt", text=False).stdout, pyoxigraph.RdfFormat.N_TRIPLES)
    return {(quad.subject.value, quad.predicate.value, quad.object.value) for quad in quads}


def facts_of(gptkb, kb):
    return {triple for triple in triples_of(gptkb, kb) if triple[1] not in (LABEL, prop("bfsLayer"), prop("bfsParent"))}


def status_of(gptkb, kb):
    """The counts that `gptkb status` shows, by their titles."""
    rows = re.findall(r"^ *([A-Za-z][A-Za-z ]+?)  +([\d,]+)$", gptkb("status", kb).stdout, re.MULTILINE)
    return {title: int(count.replace(",", "")) for title, count in rows}
