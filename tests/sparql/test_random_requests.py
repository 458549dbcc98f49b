"""Random queries and updates must give the same with optimizations, without them, and in Oxigraph.

For a longer search: PYTHONPATH=tests python3 tests/sparql/test_random_requests.py FIRST_SEED END_SEED [QUADS]
"""

import random
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import pyoxigraph as ox
import pytest

from support.random_sparql import PREFIXES, Generator, Part

EVERYTHING = "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"
REQUESTS_PER_SEED = 25
MOST_ROWS = 50_000


def holds(part, pattern):
    return bool(re.search(pattern, str(part)))


def paths_of(part):
    return [child for child in part.children if part.kind == "element" and child.kind == "path"]


# Where Oxigraph is no oracle, as tests of each part of a request.
OXIGRAPH_DEPARTS = {
    "an error in COUNT's argument makes the count an error": lambda part: (
        part.template == "COUNT($distinct$value)" and part.children[1].template != "$variable"
    ),
    "COUNT(DISTINCT *) sees blank nodes of the pattern": lambda part: (
        part.kind == "select" and holds(part, r"DISTINCT \*\).*\[\]")
    ),
    "a triple that is in two FROM graphs comes twice": lambda part: part.template == "FROM :g1 FROM :g2",
    "alternative and negated paths drop duplicates": lambda part: any(
        holds(path, "[|!]") and not holds(path, "[+*?]$") for path in paths_of(part)
    ),
    "a path of no steps misses a constant outside the graph": lambda part: (
        any(holds(path, "[*?]") for path in paths_of(part)) and any(end.template == "$node" for end in part.children)
    ),
    "the graph is pushed into triple patterns, past all other operators": lambda part: (
        part.template.startswith("GRAPH")
        and part.kind == "element"
        and part.children[0].template not in (":g1", ":g2")
        and part.children[-1].template != "{ $triple }"
    ),
}


def is_oxigraph_right(request):
    return not any(departs(part) for part in request.walk() for departs in OXIGRAPH_DEPARTS.values())


def rows_of(result, is_ordered=False):
    if isinstance(result, ox.QueryBoolean):
        return [str(bool(result))]
    if not isinstance(result, ox.QuerySolutions):
        return sorted(map(str, result))
    names = sorted(result.variables, key=str)
    rows = [" ".join(f"{name}={row[name]}" for name in names if row[name] is not None) for row in result]
    return rows if is_ordered else sorted(rows)


@dataclass(frozen=True)
class Data:
    """Quads arrive in two transactions, and a third removes some, so that queries meet a store that has changed."""

    first: tuple
    second: tuple
    removed: tuple

    def updates(self):
        yield f"CREATE GRAPH :g1 ; CREATE GRAPH :g2 ; INSERT DATA {{ {' '.join(self.first)} }}"
        if self.second:
            yield f"INSERT DATA {{ {' '.join(self.second)} }}"
        if self.removed:
            yield f"DELETE DATA {{ {' '.join(self.removed)} }}"

    def smaller(self):
        for name, quads in reversed(vars(self).items()):
            size = len(quads)
            while size and len(quads) // size <= 32:
                for start in range(0, len(quads), size):
                    yield replace(self, **{name: quads[:start] + quads[start + size :]})
                size //= 2


class Trial:
    """Asks all three on one seed's data."""

    def __init__(self, gptkb, folder, has_odd_terms):
        self.gptkb = gptkb
        self.kb, self.copy = folder / "kb", folder / "copy"
        self.has_odd_terms = has_odd_terms  # Oxigraph rewrites such literals
        self.data = None

    def fill(self, data):
        if data != self.data:
            shutil.rmtree(self.kb, ignore_errors=True)
            for update in data.updates():
                self.gptkb("update", self.kb, "-", input=PREFIXES + update)
            self.data = data

    def ask_ours(self, request, *options):
        text, kb = str(request), self.kb
        if request.kind == "update":
            shutil.rmtree(self.copy, ignore_errors=True)
            kb = shutil.copytree(self.kb, self.copy)
            done = self.gptkb("update", kb, "-", *options, input=PREFIXES + text, status=None)
            if done.returncode:
                return f"status {done.returncode}: {done.stderr}"
            text = EVERYTHING
        is_graph = text.startswith(("CONSTRUCT", "DESCRIBE"))
        form = ["--format", "nt" if is_graph else "json"]
        done = self.gptkb("query", kb, "-", *form, *options, input=PREFIXES + text, status=None)
        if done.returncode:
            return f"status {done.returncode}: {done.stderr}"
        if is_graph:
            return rows_of(quad.triple for quad in ox.parse(done.stdout, ox.RdfFormat.N_TRIPLES))
        return rows_of(ox.parse_query_results(done.stdout, ox.QueryResultsFormat.JSON), is_ordered(request))

    def ask_oxigraph(self, request):
        store = ox.Store()
        for update in self.data.updates():
            store.update(PREFIXES + update)
        if request.kind == "update":
            store.update(PREFIXES + str(request))
            return rows_of(store.query(EVERYTHING))
        return rows_of(store.query(PREFIXES + str(request)), is_ordered(request))

    def disagreement(self, data, request):
        """The two answers that differ, by who gave them; or None."""
        self.fill(data)
        plain = self.ask_ours(request, "--plain", "--timeout", "2", "--memory-limit", "200")
        if len(plain) > MOST_ROWS or (isinstance(plain, str) and re.match(r"status 1: .*limit", plain)):
            return None
        optimized = self.ask_ours(request)
        if optimized != plain or isinstance(plain, str):
            return {"optimized": optimized, "plain": plain}
        if not self.has_odd_terms and is_oxigraph_right(request) and (theirs := self.ask_oxigraph(request)) != plain:
            return {"ours": plain, "Oxigraph": theirs}
        return None

    def shrunk(self, data, request, answers):
        def differs(*case):
            found = is_valid(case[1]) and self.disagreement(*case)
            return found if found and found.keys() == answers.keys() else None

        def smaller_cases():
            yield from ((data, other) for other in request.smaller())
            yield from ((other, request) for other in data.smaller())

        while step := next(((*case, found) for case in smaller_cases() if (found := differs(*case))), None):
            data, request, answers = step
        shown = (f"{who}: {answer if isinstance(answer, str) else answer[:12]}" for who, answer in answers.items())
        return "\n".join([*data.updates(), str(request), *shown])


def is_ordered(request: Part):
    return request.template == "$select" and request.children[0].template == "$ordered"


def is_valid(request):
    """The grammar knows nothing of scopes, so some of its requests bind a variable twice."""
    store = ox.Store()
    try:
        (store.update if request.kind == "update" else store.query)(PREFIXES + str(request))
    except SyntaxError:
        return False
    except RuntimeError:
        pass  # an update missed a graph in the empty store
    return True


def faults(gptkb, folder, seed, quad_count=40):
    chance = random.Random(seed)
    generator = Generator(chance, with_odd_terms=seed % 4 == 3)
    quads = generator.quads(quad_count)
    cut = chance.randint(quad_count // 2, quad_count)
    data = Data(tuple(quads[:cut]), tuple(quads[cut:]), tuple(chance.sample(quads, quad_count // 10)))
    trial = Trial(gptkb, folder, generator.with_odd_terms)
    for number in range(REQUESTS_PER_SEED):
        candidates = (generator.part("query" if number % 8 else "update", chance.randint(2, 5)) for _ in count())
        request = next(filter(is_valid, candidates))
        if answers := trial.disagreement(data, request):
            yield f"seed {seed}, request {number}:\n{trial.shrunk(data, request, answers)}\n"


@pytest.mark.parametrize("seed", range(8))
def test_answers_agree(gptkb, tmp_path, seed):
    fault = next(faults(gptkb, tmp_path, seed), None)
    assert fault is None, fault


if __name__ == "__main__":
    from conftest import Program

    first_seed, end_seed, *size = map(int, sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        for each_seed in range(first_seed, end_seed):
            for report in faults(Program(), Path(scratch), each_seed, *size):
                print(report, flush=True)
