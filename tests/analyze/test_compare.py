"""gptkb compare."""

import pytest

from support.analyses import by_first, figures
from support.consolidating import Kb
from support.imported import facts_among


@pytest.fixture
def runs(gptkb, tmp_path):
    texts = [
        ':A p:instanceOf :city ; p:river :Old_Nile ; p:site "a_b" ; p:age 7 ; p:king :K .',
        ':A p:instanceOf "city" ; p:river "Old Nile" ; p:site "a_b" ; p:age "7" ; p:king :K .',
        ':A p:instanceOf :town ; p:river "Old Nile" ; p:king "K" .',
    ]
    return [Kb(gptkb, tmp_path / f"run{number}").load(text).path for number, text in enumerate(texts)]


def test_objects_are_compared_by_label_under_any_base(gptkb, runs):
    gptkb("config", runs[1], "base", "https://example.org/")
    report = figures(gptkb, "compare", *runs[:2], "--no-semantic")
    assert list(by_first(report["sizes"]).values()) == [[3, 5, 1, 5], [2, 5, 1, 5]]
    assert [row["mean Jaccard"] for row in report["overlap"]] == pytest.approx([2 / 3, 1, 1, 1])


def test_the_consensus_takes_the_kind_of_the_majority(gptkb, runs, kb):
    gptkb("compare", *runs, "--consensus", 2, "--into", kb)
    assert facts_among(Kb(gptkb, kb).triples()) == {
        (":A", "p:instanceOf", ":city"),
        (":A", "p:river", '"Old Nile"'),
        (":A", "p:site", '"a_b"'),
        (":A", "p:age", '"7"^^xsd:integer'),
        (":A", "p:king", ":K"),
    }
    query = "SELECT ?o { GRAPH gptkbp:support { [] rdf:object ?o ; gptkbp:supportingRuns 3 } } ORDER BY ?o"
    assert gptkb("query", kb, query, "-f", "csv").stdout.splitlines()[1:] == ["https://gptkb.org/entity/K", "Old Nile"]
    assert "already holds" in gptkb("compare", *runs, "--consensus", 1, "--into", runs[0], status=1).stderr
    assert "from 1 to 3" in gptkb("compare", *runs, "--consensus", 4, "--into", kb, status=2).stderr


def test_semantic_overlap_goes_both_ways(gptkb, runs, models):
    models.embed = lambda text: {"A": [1, 0], "K": [0.6, 0.8], "Old Nile": [0, 1]}.get(text, [1, 1])
    report = figures(gptkb, "compare", runs[0], runs[2], "--embeddings", models.url)
    assert by_first(report["semantic"])["entities"] == pytest.approx([23 / 30, 1.6 / 3, 1, 2 / 3], abs=1e-3)


def test_the_dax_runs_give_the_published_figures_and_merger(gptkb, test_data, tmp_path, kb):
    crawls = test_data / "data/crawls"
    runs = [tmp_path / str(number) for number in range(1, 11)]
    for run in runs:
        gptkb("load", run, crawls / f"dax40-runs/{run.name}.db")
    overlap = by_first(figures(gptkb, "compare", *runs, "--no-semantic", "--consensus", 3, "--into", kb)["overlap"])
    assert [round(overlap[name][0], 3) for name in ("entities", "relations", "triples")] == [0.514, 0.428, 0.307]

    def labelled(path):
        query = "SELECT ?s ?p (COALESCE(?label, ?o) AS ?value) { ?s ?p ?o OPTIONAL { ?o rdfs:label ?label } }"
        lines = gptkb("query", path, query, "-f", "tsv").stdout.splitlines()
        return {line for line in lines if "/prop/" in line and "/prop/bfs" not in line}

    gptkb("load", tmp_path / "published", crawls / "dax40.db")
    assert len(labelled(kb)) == 2056
    assert labelled(kb) == labelled(tmp_path / "published")
