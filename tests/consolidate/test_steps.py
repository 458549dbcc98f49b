"""What all steps share: plans, undoing, running again, and facts that come later."""

import contextlib
import random
import subprocess
import time

import pyoxigraph as ox
import pytest

from support.consolidating import Kb
from support.crawl_world import World
from support.model_server import ModelServer, error

STEPS = ["relations", "classes", "entities", "literals", "types"]
DATA = """
:Elbe_River p:instanceOf :river ; p:length "1094" ; p:mouth :North_Sea ; p:city :Dresden ; rdfs:label "Elbe River" .
:River_Elbe p:instanceOf :Rivers ; p:length "1094" ; p:Mouth :North_Sea ; rdfs:label "River Elbe" .
:Main p:instanceOf :river .
:Rhine p:instanceOf :river ; p:mouth :North_Sea ; p:Mouth :North_Sea ; p:length "1233" .
:Hamburg p:river :River_Elbe ; p:mouth :none ;
    p:instanceOf "Rivers", "a \\"town\\" } ; DROP ALL #", "A \\"TOWN\\" } ; DROP ALL #" .
"""


def test_undo_restores_the_quads_step_by_step(alike, gptkb):
    states = [alike.load(DATA).quads()]
    for step in STEPS:
        alike.consolidate(step)
        states.append(alike.quads())
        assert states[-1] != states[-2]
    for step in reversed(STEPS):
        assert gptkb("undo", alike.path).stdout.startswith(f"{step}: undone")
        states.pop()
        assert alike.quads() == states[-1]
    assert "no consolidation step" in gptkb("undo", alike.path, status=1).stderr
    gptkb("check", alike.path)


def test_undo_keeps_later_facts_and_the_steps_can_run_again(alike, gptkb):
    before = alike.load(DATA).triples()
    alike.consolidate()
    alike.load(":Oder p:mouth :Baltic .")
    gptkb("undo", alike.path, "--all")
    assert alike.triples() == before | {(":Oder", "p:mouth", ":Baltic")}
    alike.consolidate()
    assert alike.merges("entity") == {":River_Elbe": ":Elbe_River"}


def test_undo_waits_for_the_base_that_the_step_ran_under(alike, gptkb):
    before = alike.load(DATA).quads()
    alike.consolidate("relations")
    gptkb("config", alike.path, "base", "https://example.org/")
    assert "set the base back" in gptkb("undo", alike.path, status=1).stderr
    gptkb("config", alike.path, "base", "https://gptkb.org/")
    gptkb("undo", alike.path)
    assert alike.quads() == before


def test_a_second_run_changes_nothing(alike, gptkb):
    alike.load(DATA).consolidate()
    after = alike.quads()
    assert alike.consolidate().stdout.count("nothing is new") == len(STEPS)
    gptkb("config", alike.path, "title", "Rivers")
    assert alike.consolidate().stdout.count("0 triples removed, 0 added") == len(STEPS)
    assert alike.quads() == after
    assert gptkb("undo", alike.path).stdout.startswith("types")


def test_names_that_were_kept_apart_stay_apart_after_other_writes(alike):
    alike.load(":A p:mainTemple :T, :U, :V . :B p:temple :W, :X . :C p:temples :Y, :Z .").consolidate()
    assert alike.merges("relation") == {"p:temples": "p:temple"}
    before = alike.load(":Oder p:mouth :Baltic . :D p:temple :S .").quads()
    alike.consolidate()
    assert alike.quads() == before
    alike.load(":E p:temple :K, :L, :M, :N .").consolidate()
    assert alike.merges("relation") == {"p:temples": "p:temple", "p:mainTemple": "p:temple"}


def test_a_model_is_not_asked_again_and_its_objections_stand_without_it(alike, models):
    models.answers["merge-relations"] = lambda _: {"yes": []}
    alike.load(":A p:temple :T, :U . :B p:mainTemple :V .").consolidate("relations", *models.chat_options)
    alike.load(":C p:famousTemple :W .").consolidate("relations", *models.chat_options)
    assert models.subjects("merge-relations") == ["1. mainTemple -> temple", "1. famousTemple -> temple"]
    alike.consolidate("relations", "--no-model")
    assert not alike.merges("relation")


def test_a_class_and_an_entity_that_merge_opposite_ways_come_to_rest(alike):
    alike.load(""":A p:instanceOf :pharaoh . :B p:instanceOf :pharaoh . :C p:instanceOf :Pharaoh .
                  :pharaoh p:instanceOf :title ; p:country :Egypt .
                  :Pharaoh p:instanceOf :title ; p:country :Egypt ; p:symbol :Crook .""").consolidate()
    before = alike.load(":Oder p:mouth :Baltic .").quads()
    assert (":A", ":Pharaoh") in alike.triples("p:instanceOf")
    alike.consolidate("classes")
    assert alike.quads() == before


def test_an_entity_keeps_its_other_labels_though_its_name_is_a_merged_class(alike):
    alike.load(""":A p:instanceOf :god . :B p:instanceOf :god . :C p:instanceOf :Moon_God .
                  :Moon_God p:instanceOf :title ; p:city :Ur ; p:symbol :Crescent .
                  :Moon_god p:instanceOf :title ; p:city :Ur .""").consolidate()
    alike.load(":Oder p:mouth :Baltic .").consolidate("classes")
    assert (":Moon_God", '"Moon god"') in alike.triples("skos:altLabel")


def test_a_step_runs_again_after_an_earlier_one(alike):
    alike.load(DATA.replace('p:length "1094" ; p:Mouth', "p:Mouth")).consolidate("entities")
    assert not alike.merges("entity")
    alike.consolidate("relations", "entities")
    assert alike.merges("entity")


def test_a_dry_run_shows_scores_and_counts_and_changes_nothing(alike):
    before = alike.load(DATA).quads()
    assert "1.000  Mouth (2) -> mouth (3)" in alike.consolidate("--dry-run").stdout
    assert alike.quads() == before


@pytest.mark.parametrize("step", STEPS)
def test_a_plan_does_the_same_in_another_store(alike, step):
    other = ox.Store()
    other.extend(alike.load(DATA).quads())
    other.update(alike.consolidate(step, "--dry-run", "-o", "-").stdout)
    alike.consolidate(step)
    assert alike.quads() == set(other)


def test_an_edited_plan_can_be_applied(alike, gptkb, tmp_path):
    plan = tmp_path / "plan.ru"
    alike.load(DATA).consolidate("relations", "classes", "--dry-run", "-o", plan)
    plan.write_text("".join(line for line in plan.read_text().splitlines(True) if "gptkbp:Mouth" not in line))
    gptkb("update", alike.path, plan)
    assert alike.triples("p:Mouth") and (":River_Elbe", ":river") in alike.triples("p:instanceOf")


def test_a_plan_that_is_applied_as_its_step_can_be_undone(alike, gptkb, tmp_path):
    plan = tmp_path / "plan.ru"
    before = alike.load(DATA).quads()
    alike.consolidate("relations", "--dry-run", "-o", plan)
    alike.consolidate("relations", "--apply", plan)
    assert alike.merges("relation") and not alike.triples("p:Mouth")
    gptkb("undo", alike.path)
    assert alike.quads() == before
    plan.write_text("\nDELETE mistake")
    assert "plan.ru: line 2" in alike.consolidate("relations", "--apply", plan, status=1).stderr


@contextlib.contextmanager
def crawled_model(facts):
    server = ModelServer(World(facts))
    yield server
    server.close()


def test_facts_crawled_later_follow_the_merges(alike, gptkb):
    alike.load(DATA).consolidate()
    facts = {"Oder": [("instanceOf", "Rivers"), ("Mouth", "the sea"), ("near", "River Elbe")]}
    with crawled_model(facts) as server:
        gptkb("crawl", alike.path, "Oder", "--llm", server.url, "--max-depth", 0)
    later = {(":Oder", "p:instanceOf", ":river"), (":Oder", "p:mouth", '"the sea"'), (":Oder", "p:near", ":Elbe_River")}
    triples = alike.triples()
    assert later <= triples
    assert not [triple for triple in triples if ":River_Elbe" in triple]


def test_a_remembered_model_that_is_out_of_reach_is_done_without(alike, gptkb, models):
    with crawled_model(
        {"Oder": [("instanceOf", "river"), ("cities", "many"), ("city", "one"), ("city", "two")]}
    ) as server:
        gptkb("crawl", alike.path, "Oder", "--llm", server.url)
        server.intercept = lambda _: error(401, "this key has expired")
        assert "cannot ask the model that the KB remembers" in alike.consolidate().stderr
        assert alike.merges("relation") == {"p:cities": "p:city"}
        gptkb("undo", alike.path, "--all")
        alike.consolidate("relations", "--llm", server.url, status=1)


def test_a_kill_leaves_the_kb_as_before_or_as_after(gptkb, kb):
    facts = Kb(gptkb, kb).load("".join(f':e{n} p:size "{n}" .\n' for n in range(10000)))
    command = [gptkb.path, "consolidate", kb, "literals"]
    before = facts.quads()
    start = time.monotonic()
    facts.consolidate("literals")
    seconds = time.monotonic() - start
    after = facts.quads()
    for share in random.Random(6).sample(range(30, 110), 5):
        gptkb("undo", kb, "--all")
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            time.sleep(seconds * share / 100)
            process.kill()
        assert facts.quads() in (before, after)
    gptkb("undo", kb, "--all")
    assert facts.quads() == before


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["relation"], 2, "the steps are relations, classes"),
        (["--thresholds", "0.9,0.5"], 2, "--thresholds takes"),
        (["--apply", "plan.ru"], 2, "--apply takes one step"),
        (["--thresholds", "high"], 2, "--thresholds takes"),
        (["--embeddings", "http://127.0.0.1/v1"], 2, "give --thresholds"),
        ([], 1, "kb"),
    ],
)
def test_mistakes_are_named(gptkb, kb, arguments, status, message):
    assert message in gptkb("consolidate", kb, *arguments, status=status).stderr
    assert not kb.exists()
