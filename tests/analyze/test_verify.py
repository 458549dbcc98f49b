"""gptkb verify, against mocks of the search services and of the judge."""

import itertools
import json

import pytest

from support.analyses import SearchServices, by_first, figures
from support.consolidating import Kb
from support.model_server import Response


@pytest.fixture
def services(models, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", SearchServices.BRAVE_KEY)
    models.answers["verify-entities"] = lambda q: {"verdict": "verifiable" if "is real & k" in q else "unverifiable"}
    models.answers["verify-triples"] = lambda q: {"verdict": "true" if json.loads(q)["snippets"] else "plausible"}
    return SearchServices(models)


@pytest.fixture
def verify(gptkb, kb, models):
    """Verifies a KB of 4 kings in layer 1 and 36 robots in layer 2."""
    Kb(gptkb, kb).load(
        "".join(f":King_{i} p:bfsLayer 1 ; p:instanceOf :king .\n" for i in range(4))
        + "".join(f":Robot_{i} p:bfsLayer 2 ; p:instanceOf :robot .\n" for i in range(36))
    )

    def run(*arguments, status=0):
        arguments = ("verify", kb, *models.chat_options, *arguments)
        return gptkb(*arguments, status=status).stderr if status else figures(gptkb, *arguments)

    return run


def stored(gptkb, kb, pattern):
    query = f"SELECT DISTINCT ?x {{ GRAPH gptkbp:verdicts {{ {pattern} }} }} ORDER BY ?x"
    return gptkb("query", kb, query, "-f", "csv").stdout.splitlines()[1:]


@pytest.mark.parametrize("service", ["searxng", "brave", "mediawiki"])
def test_shares_are_weighted_by_layer(gptkb, kb, verify, services, models, service):
    services.find = lambda words: [f"{words} is real & known"] * 9 if "King" in words else []
    report = verify(*services.options(service), "--sample", 12)
    assert [(row["layer"], row["checked"], row["verifiable"]) for row in report["entities-by-layer"]] == [
        ("1", 4, 1),
        ("2", 8, 0),
    ]
    # Wilson's intervals for 4 of 4, and for a tenth of an effective 1600 / 166.
    assert report["entities-by-layer"][0]["low"] == pytest.approx(0.5101, abs=1e-4)
    assert by_first(report["entities"])["verifiable"] == pytest.approx([4, 0.1, 0.0175, 0.4104], abs=5e-4)
    assert by_first(report["triples"])["plausible"][:2] == pytest.approx([8, 0.9])
    assert [row["class"] for row in report["triples-by-class"]] == ["robot", "king"]
    assert {len(json.loads(question)["snippets"]) for question in models.subjects("verify-triples")} == {0, 5}
    assert all("gptkb/" in agent and "me@example.org" in agent for agent in services.agents)
    assert stored(gptkb, kb, "[] a gptkbp:ModelJudgement ; gptkbp:judgedBy ?x") == ["only-model"]
    assert "King 0 king is real & known" in stored(gptkb, kb, "[] gptkbp:evidence/gptkbp:snippetText ?x")
    assert not any(services.BRAVE_KEY.encode() in path.read_bytes() for path in kb.iterdir() if path.is_file())


def test_a_seed_gives_one_sample_and_nothing_is_asked_twice(gptkb, kb, verify, services, models):
    options = ("entities", *services.options("searxng"), "--sample", 10)
    first = verify(*options)
    drawn = stored(gptkb, kb, "[] rdf:subject ?x")
    assert verify(*options) == first
    assert len(services.searches) == len(models.bodies) == 10
    assert figures(gptkb, "report", kb)["entities"] == first["entities"]
    compared = figures(gptkb, "compare", kb, kb, "--no-semantic")["precision"][0]
    assert (compared["checked"], compared["judge"]) == (10, "only-model")
    verify(*options, "--seed", 2)
    again = stored(gptkb, kb, "[] rdf:subject ?x")
    assert len(again) == len(stored(gptkb, kb, "[] gptkbp:snippetText ?x")) == 10
    assert again != drawn
    assert verify(*options, "--max-depth", 1)["entities"][0]["checked"] == 4


@pytest.mark.parametrize(
    ("service", "failure"),
    [
        ("searxng", Response(200, {"results": [], "unresponsive_engines": [["google", "timeout"]]})),
        ("searxng", Response(200, b"<html>")),
        ("brave", Response(429, {}, {"X-RateLimit-Reset": "0, 1419704"})),
        ("mediawiki", Response(200, {"error": {"code": "maxlag"}}, {"Retry-After": 0})),
        ("mediawiki", Response(0)),
    ],
)
def test_a_failed_search_is_not_checked_and_is_tried_again(verify, services, service, failure):
    found = services.find
    services.find = lambda words: failure if words == "King 0" else found(words)
    options = ("entities", *services.options(service), "--sample", 8)
    report = verify(*options)
    assert by_first(report["entities-by-layer"])["1"][:3] == [3, 1, 1]
    assert by_first(report["entities"])["unverifiable"][0] == 0
    services.find = found
    assert by_first(verify(*options)["entities-by-layer"])["1"][:2] == [4, 0]


@pytest.mark.parametrize(
    ("service", "body"),
    [
        ("mediawiki", {"error": {"code": "cirrussearch-too-busy-error"}}),
        ("mediawiki", {"error": {"code": "ratelimited"}}),
        ("searxng", {"results": [], "unresponsive_engines": [["google", "timeout"]]}),
    ],
)
def test_a_service_that_says_it_is_busy_with_status_200_is_waited_for(verify, services, service, body):
    replies = [["found"], Response(200, body)]
    services.find = lambda _: replies.pop()
    report = verify("entities", *services.options(service), "--sample", 1, "--max-depth", 1)
    assert sum(row["checked"] for row in report["entities"]) == 1


def test_an_outage_midway_costs_every_layer_alike(verify, services):
    found = services.find
    services.find = lambda words: found(words) if len(services.searches) <= 4 else Response(404)
    report = verify("entities", *services.options("searxng"), "--sample", 20)
    assert [row["checked"] for row in report["entities-by-layer"]] == [2, 2]


def test_no_layer_is_left_out_silently(gptkb, kb, verify, services):
    options = ("entities", *services.options("searxng"))
    assert "at least 2" in verify(*options, "--sample", 1, status=2)
    assert "--max-depth" in verify(*options, "--max-depth", -1, status=2)
    services.find = lambda words: Response(404) if "Robot" in words else []
    verify(*options, "--sample", 4)
    report = json.loads(gptkb("report", kb, "-f", "json").stdout)["figures"]
    assert "leave out layer 2" in report["entities"]["note"]
    assert report["entities-by-layer"]["queries"] == report["entities"]["queries"] != {}


def test_a_wrong_brave_key_stops_at_once(verify, services):
    services.find = lambda _: Response(422, {"type": "ErrorResponse", "error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}})
    assert "check BRAVE_API_KEY" in verify(*services.options("brave"), status=1)
    assert len(services.searches) == 1


def test_a_service_that_is_down_or_refuses_changes_nothing(gptkb, kb, verify, services):
    services.find = lambda _: Response(404)
    assert "not checked" in verify(*services.options("searxng"), status=1)
    assert len(services.searches) == 10
    services.find = lambda _: Response(403)
    assert "search.formats" in verify(*services.options("searxng"), status=1)
    assert stored(gptkb, kb, "?x ?p ?o") == []


def test_long_labels_and_operators_are_kept_within_the_rules(gptkb, kb, models, services):
    Kb(gptkb, kb).load(f':A p:motto "!go -not x-ray :fr {"wörd " * 200}" .')
    for service in ("searxng", "brave", "mediawiki"):
        gptkb("verify", kb, "triples", *models.chat_options, *services.options(service))
    assert [words[:21] for words in services.searches] == ["A go not x-ray fr wör"] * 3


def test_a_folder_of_texts_gives_evidence(gptkb, kb, verify, models, tmp_path):
    (tmp_path / "texts/old").mkdir(parents=True)
    assert "no .txt" in verify("--texts", tmp_path / "texts", status=1)
    (tmp_path / "texts/old/list.TXT").write_text("Nothing here.\r\n\r\nA king ruled.\r\n")
    models.answers["verify-entities"] = lambda q: {"verdict": "plausible" if "ruled" in q else "unverifiable"}
    report = verify("entities", "--texts", tmp_path / "texts", "--sample", 8)
    assert [row["checked"] for row in report["entities"]] == [0, 4, 4]
    assert stored(gptkb, kb, "[] gptkbp:snippetText|gptkbp:snippetTitle ?x") == ["A king ruled.", "old/list.TXT"]


def test_wikidata_by_label_and_by_search(gptkb, kb, verify, services):
    services.find = lambda words: {"King 0": ["King Zero", "King 0"], "King 1": ["King One"]}.get(words, [])
    options = ("wikidata", "--wikidata-url", services.url, "--rate", 5000, "--max-depth", 1)
    assert "--contact" in verify(*options, status=2)
    assert "'wikidata'" in verify(*services.options("searxng"), "--links", status=2)
    options += ("--contact", "me@example.org")
    assert [row["share"] for row in verify(*options)["wikidata"]] == [0.25, 0.25, 0.5]
    assert stored(gptkb, kb, "[] skos:closeMatch ?x") == []
    verify(*options, "--links")
    assert stored(gptkb, kb, "gptkb:King_0 skos:closeMatch ?x") == ["http://www.wikidata.org/entity/Q2"]


def test_the_taxonomy_is_judged_by_edge_and_by_best_parent(gptkb, kb, verify, models):
    Kb(gptkb, kb).load(
        ":person rdfs:subClassOf :Thing . :machine rdfs:subClassOf :Thing ."
        ":king rdfs:subClassOf :person . :robot rdfs:subClassOf :person ."
    )
    models.answers["verify-edges"] = lambda q: {"verdict": "incorrect" if "robot" in q else "correct"}
    models.answers["verify-parents"] = lambda q: {"verdict": "machine" if "robot" in q else "Person"}
    report = verify("edges", "parents")
    assert [report["edges"][0]["share"], report["parents"][0]["share"]] == [0.75, 0.5]
    assert json.loads(models.subjects("verify-parents")[0])["candidates"] == ["machine", "person"]


def test_the_crawled_model_judges_only_if_it_is_named(gptkb, kb, verify, services, models):
    gptkb("config", kb, "model", "only-model")
    options = ("verify", kb, "--llm", models.url, *services.options("searxng"), "--sample", 2)
    assert "its own facts" in gptkb(*options, status=2).stderr
    gptkb(*options, "--judge", "only-model")
    assert "--budget" in gptkb(*options, "--judge", "other", "--price", "1,1", "--budget", "0.00001").stderr


def test_repeated_answers_overlap(verify, models):
    numbers = itertools.count()
    models.answers["repeated-facts"] = lambda _: {"facts": [{"p": "child", "o": ["A", "B", f"C{next(numbers)}"]}]}
    [row] = verify("--repeat", "King 0", "--times", 4)["repeats"]
    assert list(row.values()) == [4, 0, 3, 0, 6, 2, 0.5]
