"""Simulated models for `gptkb concepts` and `gptkb objects`. They recognize a question by its built-in prompt."""

import csv
import io
import json
import math
import os
import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

from support.model_server import KEY, ModelServer, Response, Said, error, openai_completion

PROMPTS = Path(__file__).resolve().parents[2] / "prompts"


@cache
def patterns(family):
    def pattern(path):
        pieces, seen = re.split(r"\{(\w+)\}", path.read_text().strip().removeprefix("{descriptions}\n")), set()
        for i, piece in enumerate(pieces):
            pieces[i] = re.escape(piece) if i % 2 == 0 else ".*?" if piece in seen else f"(?P<{piece}>.*?)"
            seen.add(piece)
        return re.compile("".join(pieces) + r"\Z", re.DOTALL)

    return {path.stem.removeprefix(f"{family}-"): pattern(path) for path in sorted(PROMPTS.glob(f"{family}-*.txt"))}


class SimulatedModel(ModelServer):
    """Answers with the method that is named after the prompt. `overrides` go first, by prompt and subject."""

    family = ""

    def __init__(self):
        super().__init__(None)
        self.counts, self.overrides = Counter(), {}
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI")}
        self.env["OPENAI_API_KEY"] = KEY
        self.options = ["--llm", self.url, "--model", "gpt-4.1-mini"]

    def __exit__(self, *_):
        self.close()
        assert not self.violations

    def say(self, body):
        for name, pattern in patterns(self.family).items():
            if match := pattern.search(body["messages"][0]["content"]):
                self.counts[name] += 1
                values = match.groupdict()
                override = self.overrides.get((name, values.get("concept") or values.get("path") or values["object"]))
                said = override(body) if override else getattr(self, name.replace("-", "_"))(body=body, **values)
                return Said(said) if isinstance(said, str) else said
        raise ValueError(body["messages"][0]["content"])


def random_dag(size, seed=1):
    """Each concept's parents: two to eight children for an inner concept, and a second parent for one in ten."""
    rng = random.Random(seed)
    names = ["Things", *(f"{rng.choice('ABCDEFGHKLMNPRST')}{rng.choice('aeiou')}kind {n}" for n in range(1, size))]
    parents, inner, room = {"Things": set()}, 0, 6
    for name in names[1:]:
        if not room:
            inner, room = inner + 1, rng.randint(2, 8)
        parents[name] = {names[inner]} | ({rng.choice(names[: inner + 1])} if rng.random() < 0.1 else set())
        room -= 1
    return parents


def ancestors_of(parents):
    """Each concept's ancestors, itself included. A cycle overflows the stack."""

    @cache
    def ancestors(name):
        return frozenset({name}.union(*map(ancestors, parents.get(name, ()))))

    return {name: ancestors(name) for name in {*parents}.union(*parents.values())}


def reduced_edges(parents):
    above = ancestors_of(parents)
    return {(c, p) for c in parents for p in parents[c] if not any(p in above[q] for q in parents[c] - {p})}


class ConceptModel(SimulatedModel):
    """Knows a DAG. `noise` is the chance that a choice, or the verdict on one entry of a list, is wrong."""

    family = "concepts"

    def __init__(self, parents, noise=0.0, logprobs=True):
        super().__init__()
        self.above, self.noise, self.logprobs_given = ancestors_of(parents), noise, logprobs
        self.children = {name: [] for name in parents}
        for child, parent in sorted(reduced_edges(parents)):
            self.children[parent].append(child)
        self.meanings, self.instances, self.parts = {}, set(), set()

    def blur(self, truth, *question):
        return bool(truth) != (random.Random(repr(question)).random() < self.noise)

    def choose(self, truth, *question, words=("No.", "Yes")):
        return words[self.blur(truth, *question)]

    def is_within(self, sub, other):
        return self.meanings.get(other, other) in self.above.get(self.meanings.get(sub, sub), ())

    def existence(self, concept, **_):
        return self.choose(self.children.get(concept), "existence", concept)

    def listing(self, concept, body, **_):
        """The first tokens are up to three initials, equally likely."""
        children = self.children.get(concept) or ["None"]
        starts = sorted({child[0] for child in children})[:3]
        if body["max_tokens"] > 1:
            return ", ".join(children)
        if not body.get("logprobs"):
            return Said(starts[self.counts["listing"] % len(starts)], truncated=True)
        if not self.logprobs_given:
            return error(400, "logprobs are not supported")
        reply = openai_completion(body, Said(starts[0], truncated=True), 50, 1)
        top = [{"token": token, "logprob": -math.log(len(starts))} for token in starts]
        reply["choices"][0]["logprobs"]["content"][0]["top_logprobs"] = [*top, {"token": "Zz", "logprob": -9}]
        return Response(200, reply)

    def continuation(self, concept, extra, **_):
        """No one list has all the children."""
        children = self.children.get(concept, [])
        starts = sorted({child[0] for child in children})[:3]
        return ", ".join(child for child in children if child[0] == extra or child[0] not in starts) or "None"

    def description(self, extra, **_):
        return "\n".join(f"{name}: What counts as {name}." for name in extra.split(", "))

    def instance(self, concept, **_):
        return self.choose(concept in self.instances, "instance", concept, words=("Subcategory", "Instance"))

    def part(self, concept, **_):
        return self.choose(concept in self.parts, "part", concept, words=("**Subcategory**", "It is a part of it."))

    def domain(self, concept, seed, **_):
        return self.choose(self.is_within(concept, seed), "domain", concept)

    def subconcept(self, concept, other, **_):
        return self.choose(self.is_within(concept, other), "subconcept", concept, other)

    def kinds(self, concept, **_):
        return self.choose(self.children.get(concept), "kinds", concept)

    def narrowest(self, concept, **_):
        return self.choose(not self.children.get(concept), "narrowest", concept)

    def is_kind(self, concept, other):
        return self.is_within(concept, other) and concept not in self.instances | self.parts

    def kind_of(self, concept, other, **_):
        return self.choose(self.is_kind(concept, other), "kind-of", concept, other)

    def misfit(self, concept, other, **_):
        return self.choose(not self.is_kind(concept, other), "misfit", concept, other)

    def renaming(self, extra, **_):
        return extra.removeprefix("What counts as ")

    def synonym(self, concept, other, **_):
        return self.choose(self.meanings.get(concept, concept) == other, "synonym", concept, other)

    def direction(self, concept, other, **_):
        pair = (concept, other) if self.blur(not self.is_within(other, concept), concept, other) else (other, concept)
        return "[[{}]] is within [[{}]]".format(*pair)

    def pick(self, extra, pair):
        entries = re.findall(r"^(\d+)\. ([^:\n]*)", extra, re.MULTILINE)
        return ", ".join(n for n, name in entries if self.blur(self.is_within(*pair(name)), *pair(name))) or "none"

    def broader(self, concept, extra, **_):
        return self.pick(extra, lambda name: (concept, name))

    def narrower(self, concept, extra, **_):
        return self.pick(extra, lambda name: (name, concept))


def read_table(text):
    """The paper's table: each path's optionality and response."""
    rows = list(csv.reader(io.StringIO(text), delimiter="\t"))[1:]
    return {tuple(name for name in row[:3] if name != "-"): (row[3], row[4]) for row in rows}


def parts_in(optionality):
    pairs = [line.rsplit(": ", 1) for line in optionality.split("\n") if not line.startswith("-")]
    return ", ".join(name + " (optional)" * (flag == "T") for name, flag in pairs) or "none"


class ObjectModel(SimulatedModel):
    """Knows what read_table() gives, and answers both methods from it."""

    family = "objects"

    def __init__(self, table):
        super().__init__()
        self.table = {" > ".join(path): cells for path, cells in table.items()}
        self.kinds = {}
        for path in table:
            for level in range(1, len(path)):
                self.kinds.setdefault(" > ".join(path[:level]), {})[path[level]] = None

    def few_subtypes(self, object, **_):
        def lines(path, number):
            for n, name in enumerate(self.kinds.get(path, ()), 1):
                cells = self.table.get(f"{path} > {name}")
                yield f"{number}{n}. {name}" + (f": {parts_in(cells[0])}" if cells else "")
                yield from lines(f"{path} > {name}", f"{n}.")

        return "\n".join(lines(object, "")) or f"No subtypes: {parts_in(self.table[object][0])}"

    def few_materials(self, path, **_):
        return self.table[path][1]

    few_whole = whole_materials = few_materials

    def has_subtypes(self, path, **_):
        return "yes" if path in self.kinds else "no"

    def subtypes(self, path, **_):
        return ", ".join([*self.kinds[path], "Obscure kind"])

    def common_subtypes(self, path, **_):
        return ", ".join(self.kinds[path])

    def has_parts(self, path, **_):
        return "no" if parts_in(self.table[path][0]) == "none" else "yes"

    def is_uniform(self, path, **_):
        return "no" if ":" in self.table[path][1] else "yes"

    def uniform_materials(self, path, **_):
        return f"Parts: {parts_in(self.table[path][0])}\nMaterials: {self.table[path][1]}"

    def part_materials(self, path, **_):
        optionality, response = self.table[path]
        for name in re.findall(r"^(.*): T$", optionality, re.MULTILINE):
            response = response.replace(f". {name}:", f". {name} (optional):")
        return response

    def filter_known(self, **_):
        return "Yes."

    filter_physical = filter_countable = filter_standalone = filter_known


def select(gptkb, kb, query):
    """The solutions, as a set of tuples of text."""
    result = json.loads(gptkb("query", kb, query, "--format", "json").stdout)
    names = result["head"]["vars"]
    return {tuple(row.get(name, {}).get("value") for name in names) for row in result["results"]["bindings"]}


def edges_of(gptkb, kb):
    return select(gptkb, kb, "SELECT ?a ?b { GRAPH ?g { [ rdfs:label ?a ; rdfs:subClassOf/rdfs:label ?b ] } }")
