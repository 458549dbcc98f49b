"""Small KBs to consolidate, and stand-ins for the models that consolidation uses."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pyoxigraph as ox

from support.imported import load_text
from support.model_server import KEY, ModelServer, Response, Said, subject_of

PREFIXES = {
    "": "https://gptkb.org/entity/",
    "p": "https://gptkb.org/prop/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


def short(term):
    """An IRI as :Name or p:name; a literal as its text in quotes, with ^^ and its type if it has one."""
    if isinstance(term, ox.Literal):
        datatype = short(term.datatype)
        return f'"{term.value}"' + ("" if datatype == "xsd:string" else f"^^{datatype}")
    for prefix, namespace in PREFIXES.items():
        if term.value.startswith(namespace):
            return f"{prefix}:{term.value.removeprefix(namespace)}"
    return term.value


class Kb:
    def __init__(self, gptkb, path, *options):
        self.gptkb, self.path, self.options = gptkb, path, options

    def load(self, turtle):
        header = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())
        load_text(self.gptkb, self.path, "data.ttl", header + turtle)
        return self

    def consolidate(self, *arguments, **expected):
        return self.gptkb("consolidate", self.path, *self.options, *arguments, **expected)

    def quads(self):
        return set(ox.parse(self.gptkb("dump", self.path, "--format", "nq", text=False).stdout, ox.RdfFormat.N_QUADS))

    def triples(self, predicate=None, in_default_graph=True):
        triples = {
            (short(quad.subject), short(quad.predicate), short(quad.object))
            for quad in self.quads()
            if isinstance(quad.graph_name, ox.DefaultGraph) == in_default_graph
        }
        return {(s, o) for s, p, o in triples if p == predicate} if predicate else triples

    def merges(self, kind):
        return dict(self.triples(f"p:{kind}MergedInto", in_default_graph=False))

    def vectors(self):
        """What the cache holds, by text."""
        with closing(sqlite3.connect(self.path / "embeddings.sqlite")) as cache:
            rows = cache.execute("SELECT text, value FROM vector").fetchall()
        return {text: np.frombuffer(value, np.int16) / 32767 for text, value in rows}


class Models(ModelServer):
    """Embeds with `embed(text)`, by default making all texts alike, and answers a task by `answers[task]`."""

    def __init__(self):
        super().__init__(None)
        self.embed = lambda _: [1.0, 0.0]
        self.embedded = []
        self.answers = {}
        self.routes.append(("POST", "/v1/embeddings", self.embeddings))
        self.embedding_options = ("--embeddings", self.url, "--thresholds", "0.75,0.95")
        self.chat_options = ("--llm", self.url, "--model", "only-model", "--price", "1,1")
        self.key = KEY

    def embeddings(self, request):
        texts = request.json()["input"]
        self.embedded += texts
        items = [{"index": index, "embedding": list(map(float, self.embed(text)))} for index, text in enumerate(texts)]
        return Response(200, {"data": items[::-1]})

    def say(self, body):
        return Said(json.dumps(self.answers[task_of(body)](subject_of(body))))

    def subjects(self, task):
        return [subject_of(body) for body in self.bodies if task_of(body) == task]


def task_of(body):
    return body["response_format"]["json_schema"]["name"]


def taxonomist(parents):
    """Answers the four questions of the taxonomy for a world in which each class has the given parent."""

    def ancestors(name):
        while name in parents:
            name = parents[name]
            yield name

    def branch(subject):
        view = json.loads(subject)
        return {"branch": next((name for name in ancestors(view["class"]) if name in view["branches"]), None)}

    def update(subject):
        view = json.loads(subject)
        edges = {}
        for name in view["add"]:
            while name in parents and name != view["node"] and name not in view["branches"]:
                edges[name] = parents[name] if view["node"] in ancestors(name) else view["node"]
                name = edges[name]
        return {"classes": [{"name": name, "parent": parent} for name, parent in edges.items()]}

    return {
        "taxonomy-seed": lambda root: {"classes": [{"name": n, "parent": p} for n, p in parents.items() if p == root]},
        "taxonomy-score": lambda name: {"score": min(10, 2 * len(list(ancestors(name))))},
        "taxonomy-branch": branch,
        "taxonomy-update": update,
    }
