"""gptkb concepts, against a simulated model that knows a hierarchy."""

import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.mining import ConceptModel, edges_of, random_dag, reduced_edges, select
from support.model_server import Said

GOATS = {
    "Goats": set(),
    "Dairy Goats": {"Goats"},
    "Meat Goats": {"Goats"},
    "Show Goats": {"Goats"},
    "Saanen": {"Dairy Goats"},
    "Boer": {"Meat Goats", "Show Goats"},
    "Red Boer": {"Boer"},
    "Pygmy": {"Show Goats"},
}
EDGES = reduced_edges(GOATS)
OWL_API = Path("/usr/share/java/owlapi-api.jar")
OWL_JARS = """owlapi-api owlapi-apibinding owlapi-impl owlapi-parsers atinject-jsr330-api caffeine commons-io
    commons-rdf-api guava hppcrt slf4j-api slf4j-nop xz"""


@pytest.fixture
def model():
    with ConceptModel(GOATS) as server:
        yield server


@pytest.fixture
def grow(gptkb, kb, model):
    return lambda *options, **more: gptkb("concepts", kb, "Goats", *model.options, *options, env=model.env, **more)


def statistics(done):
    return {line[:22].strip(): float(line[22:]) for line in done.stdout.splitlines()}


def test_a_dag_of_500_is_recovered_exactly(gptkb, kb):
    dag = random_dag(500)
    with ConceptModel(dag) as model:
        done = gptkb("concepts", kb, "Things", *model.options, "--max-depth", 99, env=model.env, timeout=600)
    assert edges_of(gptkb, kb) == reduced_edges(dag)
    assert statistics(done)["questions per concept"] == pytest.approx(len(model.bodies) / 500, abs=0.05)


@pytest.mark.parametrize(("noise", "options"), [(0.05, []), (0.05, ["--pairwise"])])
def test_contradictions_leave_a_reduced_rooted_dag(gptkb, kb, noise, options):
    with ConceptModel(random_dag(40), noise) as model:
        gptkb("concepts", kb, "Things", *model.options, "--max-depth", 99, *options, env=model.env)
    edges = edges_of(gptkb, kb)
    parents = {child: {p for c, p in edges if c == child} for child, _ in edges}
    assert len(edges) > 5
    assert reduced_edges(parents) == edges
    assert {parent for _, parent in edges} - parents.keys() == {"Things"}


def test_pairwise_insertion_asks_only_the_papers_questions(gptkb, kb, model, grow):
    figures = statistics(grow("--pairwise"))
    assert edges_of(gptkb, kb) == EDGES
    assert model.counts["broader"] == model.counts["narrower"] == model.counts["kinds"] == 0
    assert (figures["concepts"], figures["direct subsumptions"], figures["found by insertion"]) == (8, 8, 1)


def test_without_logprobs_it_takes_100_samples(gptkb, kb, model, grow):
    model.logprobs_given = False
    assert "100 one-token samples" in grow("--max-depth", 1).stderr
    assert [body["top_p"] for body in model.bodies if body["temperature"] == 2] == [0.99] * 100
    assert len(edges_of(gptkb, kb)) == 3


def test_with_neither_it_says_so_and_takes_one_list(gptkb, kb, model, grow):
    model.intercept = lambda body: Said("") if body["max_tokens"] == 1 else None
    assert "one plain list" in grow().stderr
    assert edges_of(gptkb, kb) == EDGES


@pytest.mark.parametrize(("threshold", "continued"), [(33, 3), (34, 0)])
def test_the_threshold_decides_which_tokens_are_continued(model, grow, threshold, continued):
    grow("--max-depth", 1, "--threshold", threshold)
    assert model.counts["continuation"] == continued


def test_first_tokens_come_from_the_users_listing_prompt(model, grow, tmp_path):
    (tmp_path / "concepts-listing.txt").write_text("Kinds of {concept}?")
    model.intercept = lambda body: Said("D", truncated=True) if body["max_tokens"] == 1 else None
    grow("--max-depth", 1, "--prompt-dir", tmp_path)
    assert {body["messages"][0]["content"] for body in model.bodies if body["max_tokens"] == 1} == {"Kinds of Goats?"}


def test_a_listing_of_none_is_an_answer(gptkb, kb, model, grow):
    model.overrides["existence", "Saanen"] = lambda _: "Yes"
    assert "failed" not in grow().stderr
    assert edges_of(gptkb, kb) == EDGES


def test_a_list_that_loops_is_used_without_its_last_name(gptkb, kb, model, grow):
    model.overrides["continuation", "Dairy Goats"] = lambda _: Said("Saanen, " * 50 + "Saa", truncated=True)
    assert statistics(grow())["dismissed"] == 0
    assert edges_of(gptkb, kb) == EDGES
    assert len({str(body["messages"]) for body in model.bodies}) == len(model.bodies)


def test_verification_dismisses_and_renames(gptkb, kb, model, grow):
    model.children["Dairy Goats"] = ["Billy", "Udder", "Swiss", "Cheese"]
    model.instances, model.parts = {"Billy"}, {"Udder"}
    model.renaming = lambda extra, **_: '"Saanen".' if "Swiss" in extra else "Goat Cheese"
    assert statistics(grow())["dismissed"] == 3
    assert edges_of(gptkb, kb) == EDGES


@pytest.mark.parametrize(("question", "answer"), [("existence", "No"), ("part", "Part"), ("domain", "No")])
def test_one_wrong_check_loses_no_subtree(gptkb, kb, model, grow, question, answer):
    model.overrides[question, "Dairy Goats"] = lambda _: answer
    grow()
    assert edges_of(gptkb, kb) == EDGES


@pytest.mark.parametrize("answer", ["Yes", "No", "Perhaps"])
def test_a_model_that_always_says_the_same_overturns_no_check(gptkb, kb, model, grow, answer):
    model.children["Dairy Goats"].append("Udder")
    model.parts = {"Udder"}
    model.kinds = model.narrowest = model.kind_of = model.misfit = lambda **_: answer
    figures = statistics(grow())
    assert (figures["dismissed"], figures["still to explore"]) == (1, 0)
    assert edges_of(gptkb, kb) == EDGES


def test_a_synonym_joins_its_concept(gptkb, kb, model, grow):
    model.children["Show Goats"].append("Milk Goats")
    model.meanings["Milk Goats"] = "Dairy Goats"
    model.children["Goats"].append("Milk Goats")
    grow()
    assert edges_of(gptkb, kb) == EDGES
    query = "SELECT ?a ?b { GRAPH ?g { [ rdfs:label ?a ; skos:altLabel ?b ] } }"
    assert select(gptkb, kb, query) == {("Dairy Goats", "Milk Goats")}


def test_the_direction_question_settles_a_false_synonym(gptkb, kb, model, grow):
    model.children |= {"Meat Goats": ["Red Boer"], "Show Goats": ["Pygmy"], "Red Boer": ["Boer"]}
    truthful = model.subconcept
    model.subconcept = lambda concept, other, **_: "yes" if other == "Red Boer" else truthful(concept, other)
    grow()
    assert model.counts["direction"] == 1
    assert edges_of(gptkb, kb) == EDGES


@pytest.mark.parametrize("steering", [("--close", "Meat Goats"), ("--move", "Red Boer -> Meat Goats")])
def test_the_direction_question_respects_steering(gptkb, kb, model, grow, steering):
    model.children |= {"Meat Goats": ["Red Boer"], "Show Goats": ["Pygmy"], "Red Boer": ["Boer"]}
    truthful = model.subconcept
    model.subconcept = lambda concept, other, **_: "yes" if other == "Red Boer" else truthful(concept, other)
    grow("--max-depth", 2)
    grow("--max-depth", 3, *steering)
    assert {child for child, parent in edges_of(gptkb, kb) if parent == "Meat Goats"} == {"Red Boer"}


def test_a_stopped_run_goes_on_without_asking_twice(gptkb, kb, model, grow):
    assert "higher --budget" in grow("--budget", "0.004").stderr
    assert model.bodies
    grow("--budget", "1")
    assert edges_of(gptkb, kb) == EDGES
    assert len({str(body) for body in model.bodies}) == len(model.bodies)


def test_a_model_from_the_environment_is_asked_unless_told_not_to(gptkb, kb, model):
    env = model.env | {"OPENAI_BASE_URL": model.url}
    gptkb("concepts", kb, "Goats", "--max-depth", 1, env=env)
    assert statistics(gptkb("concepts", kb, "Goats", "--max-depth", 3, "--no-model", env=env))["still to explore"] == 3
    gptkb("concepts", kb, "Goats", env=env)
    assert edges_of(gptkb, kb) == EDGES


def test_a_replay_gives_the_same_hierarchy(gptkb, kb, grow, tmp_path):
    grow()
    gptkb("status", kb, "--export", tmp_path / "recording.jsonl")
    gptkb("concepts", tmp_path / "copy", "Goats", "--replay", tmp_path / "recording.jsonl")
    assert edges_of(gptkb, tmp_path / "copy") == EDGES


def test_an_unusable_answer_fails_one_concept_until_it_is_retried(gptkb, kb, model, grow):
    model.overrides["domain", "Saanen"] = lambda _: "Perhaps"
    assert "failed: Goats | Saanen (concepts-domain)" in grow().stderr
    assert edges_of(gptkb, kb) == EDGES - {("Saanen", "Dairy Goats")}
    model.overrides.clear()
    grow("--retry-failed")
    assert edges_of(gptkb, kb) == EDGES


def test_a_run_goes_on_from_steering_and_respects_it(gptkb, kb, model, grow, tmp_path):
    grow("--max-depth", 1)
    steering = tmp_path / "steering.txt"
    steering.write_text("\ufeff# mine\r\nReject show goats\r\n\r\nclose Dairy Goats\r\n")
    model.children["Boer"].append("Show Goats")
    for _ in range(2):
        grow("--steer", steering, "--max-depth", 4)
    assert edges_of(gptkb, kb) == {e for e in EDGES if e[0] != "Saanen" and "Show Goats" not in e}


@pytest.mark.parametrize(
    ("option", "value", "gone", "new"),
    [
        ("--reject", "Show Goats", "Show Goats<Goats,Boer<Show Goats,Pygmy<Show Goats", ""),
        ("--rename", "Saanen -> Swiss", "Saanen<Dairy Goats", "Swiss<Dairy Goats"),
        ("--move", "Boer->Dairy Goats", "Boer<Show Goats,Boer<Meat Goats", "Boer<Dairy Goats"),
        ("--merge", "Show Goats -> Boer", "Show Goats<Goats,Boer<Show Goats,Pygmy<Show Goats", "Pygmy<Boer"),
    ],
)
def test_steering_needs_no_model(gptkb, kb, grow, option, value, gone, new):
    def edges(text):
        return {tuple(edge.split("<")) for edge in text.split(",") if edge}

    grow()
    gptkb("concepts", kb, "goats", option, value, option, value)
    assert edges_of(gptkb, kb) == EDGES - edges(gone) | edges(new)


def test_a_later_listing_leaves_a_moved_concept_where_it_is(gptkb, kb, model, grow):
    model.overrides["existence", "Show Goats"] = lambda _: "Perhaps"
    grow()
    model.overrides.clear()
    grow("--move", "Boer -> Dairy Goats", "--retry-failed")
    edges = edges_of(gptkb, kb)
    assert ("Pygmy", "Show Goats") in edges
    assert {parent for child, parent in edges if child == "Boer"} == {"Dairy Goats"}


def test_instructions_that_build_on_each_other_can_be_given_again(gptkb, kb, grow):
    grow()
    for _ in range(2):
        grow("--rename", "Red Boer -> Red", "--merge", "Red -> Boer")
    assert edges_of(gptkb, kb) == EDGES - {("Red Boer", "Boer")}


def test_each_line_of_a_steering_file_takes_effect_once(gptkb, kb, grow, tmp_path):
    grow()
    steering = tmp_path / "steering.txt"
    lines = "move Pygmy -> Boer\nmerge Pygmy -> Boer\nmove Saanen -> Boer\nmove Saanen -> Dairy Goats\n"
    for text in (lines, lines, lines + "move Saanen -> Boer\n"):
        steering.write_text(text)
        grow("--steer", steering)
    assert edges_of(gptkb, kb) == {e for e in EDGES if e[0] not in ("Pygmy", "Saanen")} | {("Saanen", "Boer")}


def test_without_a_model_a_mistyped_kb_or_seed_is_named(gptkb, kb, grow, tmp_path):
    gptkb("concepts", tmp_path / "typo", "Goats", "--no-model", status=1)
    assert not (tmp_path / "typo").exists()
    grow("--max-depth", 1)
    done = gptkb("concepts", kb, "Gaots", "--no-model", "--close", "Dairy Goats", status=1)
    assert "no hierarchy below Gaots" in done.stderr


def test_wrong_steering_changes_nothing(gptkb, kb, grow):
    grow()
    for options, cause in [
        (["--move", "Boer -> Red Boer"], "which is within it"),
        (["--move", "Boer"], "NAME -> NAME"),
        (["--close", "Yak"], "no concept 'Yak'"),
        (["--reject", "Goats"], "is the seed"),
        (["--rename", "Boer -> Saanen"], "merge them instead"),
    ]:
        assert cause in grow("--reject", "Pygmy", *options, status=2).stderr
    assert edges_of(gptkb, kb) == EDGES


@pytest.mark.parametrize("name", ["goats.owl", "goats.ttl"])
def test_the_owl_export_loads_again(gptkb, grow, tmp_path, name):
    grow()
    grow("--rename", 'Pygmy -> "Tiny" <&>', "-o", tmp_path / name)
    gptkb("load", tmp_path / "copy", tmp_path / name)
    query = "SELECT ?a ?b { [ a owl:Class ; rdfs:label ?a ; rdfs:comment ?b ] }"
    assert ('"Tiny" <&>', "What counts as Pygmy") in select(gptkb, tmp_path / "copy", query)


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_names_and_synonyms(grow, tmp_path):
    odd = '"Tiny" <&> \\N'
    grow()
    grow("--rename", f"Pygmy -> {odd}", "--merge", "Red Boer -> Boer", "-o", tmp_path / "goats.dot")
    drawing = ElementTree.fromstring(subprocess.check_output(["dot", "-Tsvg", tmp_path / "goats.dot"]))
    labels = {text.text for text in drawing.iterfind(".//{*}text")}
    assert labels == GOATS.keys() - {"Pygmy", "Boer", "Red Boer"} | {odd, "Boer = Red Boer"}
    assert len(drawing.findall(".//{*}g[@class='edge']")) == len(EDGES) - 1


@pytest.mark.peers
@pytest.mark.skipif(not OWL_API.exists(), reason="the OWL API is not installed; run scripts/install-peers")
def test_the_owl_api_loads_the_exports_as_owl_2_dl(grow, tmp_path):
    files = [tmp_path / "goats.owl", tmp_path / "goats.ttl"]
    grow()
    grow("--merge", "Red Boer -> Boer", "-o", files[0], "-o", files[1])
    jars = ":".join(str(OWL_API.with_name(f"{name}.jar")) for name in OWL_JARS.split())
    java = ["java", "-XX:TieredStopAtLevel=1", "-classpath", jars, Path(__file__).with_name("OwlCounts.java")]
    lines = subprocess.check_output([*java, *files], text=True, timeout=120).splitlines()
    # Seven labels, six descriptions and a synonym.
    assert lines == ["7 classes, 7 subclass axioms, 14 annotations, OWL 2 DL: true"] * 2
