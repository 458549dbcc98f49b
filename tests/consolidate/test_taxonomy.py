"""The step "taxonomy"."""

import json
import random

import pytest

from support.consolidating import Kb, task_of, taxonomist
from support.model_server import Said, subject_of

PARENTS = {
    **dict.fromkeys(["Agent", "Place", "Work"], "Thing"),
    **{"person": "Agent", "ruler": "person", "king": "ruler", "queen": "ruler", "company": "Agent"},
    **{"water": "Place", "river": "water", "lake": "water", "city": "Place", "book": "Work", "novel": "book"},
}
CLASSES = ["king", "queen", "person", "company", "river", "lake", "city", "novel", "book"]


def kb_of(gptkb, path, models, classes):
    turtle = "".join(f":an_{name} p:instanceOf :{name} .\n" for name in classes)
    return Kb(gptkb, path, *models.chat_options).load(turtle)


def checked_tree(kb, classes):
    """Each class's parent, once it is clear that all classes hang from one root."""
    edges = kb.triples("rdfs:subClassOf")
    parents = {child[1:]: parent[1:] for child, parent in edges}
    assert len(parents) == len(edges) and parents.keys() >= set(classes)
    for name in parents:
        for _ in parents:
            name = parents.get(name, name)
        assert name == "Thing"
    return parents


@pytest.mark.parametrize("mode", [(), ("--paper",)])
def test_a_model_that_knows_the_tree_gets_it_built(gptkb, kb, models, tmp_path, mode):
    models.answers = taxonomist(PARENTS)
    classes = kb_of(gptkb, kb, models, CLASSES)
    classes.consolidate("taxonomy", "--taxonomy-json", tmp_path / "taxonomy.json", *mode)
    assert checked_tree(classes, CLASSES) == PARENTS
    assert classes.triples("rdfs:label") == {(f":{name}", f'"{name}"') for name in [*PARENTS, "Thing"]}
    nested = json.loads((tmp_path / "taxonomy.json").read_text())
    assert nested.keys() == {"Agent", "Place", "Work"}
    assert nested["Agent"] == {"company": {}, "person": {"ruler": {"king": {}, "queen": {}}}}


def test_later_classes_join_the_tree_and_may_take_branches_under_them(gptkb, kb, models):
    models.answers = taxonomist({**PARENTS, "king": "person"})
    kb_of(gptkb, kb, models, ["king"]).consolidate("taxonomy")
    moved = [{"name": "Ruler", "parent": "person"}, {"name": "king", "parent": "Ruler"}]
    models.answers["taxonomy-update"] = lambda _: {"classes": moved}
    classes = kb_of(gptkb, kb, models, ["ruler"])
    classes.consolidate("taxonomy")
    assert checked_tree(classes, ["king", "ruler"]).items() >= {"king": "ruler", "ruler": "person"}.items()
    assert len(models.subjects("taxonomy-seed")) == 1 and models.subjects("taxonomy-score") == ["king", "ruler"]


@pytest.mark.parametrize(
    "spoiled",
    [[], [("kings", "Agent")], [("king", "nowhere")], [("king", "a"), ("a", "king")], [("king", "Agent")] * 2],
    ids=["lost", "renamed", "second root", "cycle", "twice"],
)
def test_an_unsound_update_is_asked_for_again(gptkb, kb, models, spoiled):
    models.answers = taxonomist(PARENTS)
    first = [Said(json.dumps({"classes": [{"name": name, "parent": parent} for name, parent in spoiled]}))]
    models.intercept = lambda body: first.pop() if first and task_of(body) == "taxonomy-update" else None
    classes = kb_of(gptkb, kb, models, ["king"])
    classes.consolidate("taxonomy")
    assert checked_tree(classes, ["king"]).items() <= PARENTS.items()
    assert len(models.subjects("taxonomy-update")) == 2


def test_a_model_that_answers_at_random_still_gives_one_tree(gptkb, kb, models):
    names = [f"c{n}" for n in range(60)]

    def update(subject):
        dice, view = random.Random(subject), json.loads(subject)
        listed = [*view["add"], *dice.sample([*view["branches"], *names, "Thing", "new", "newer"], 3)]
        edges = [
            (name, dice.choice([view["node"], *view["branches"][:2], *listed[n + 1 :]]))
            for n, name in enumerate(listed)
        ]
        return {"classes": [{"name": name, "parent": parent} for name, parent in edges]}

    models.answers = {
        **taxonomist(PARENTS),
        "taxonomy-branch": lambda s: {"branch": random.Random(s).choice([None, "?", *json.loads(s)["branches"]])},
        "taxonomy-update": update,
    }
    classes = kb_of(gptkb, kb, models, names)
    assert "no usable answer" in classes.consolidate("taxonomy").stderr
    checked_tree(classes, names)


def test_questions_stay_short_under_a_node_with_many_children(gptkb, kb, models):
    names = [f"c{n}" for n in range(200)]
    models.answers = taxonomist({**PARENTS, **dict.fromkeys(names, "Work")})
    classes = kb_of(gptkb, kb, models, names)
    classes.consolidate("taxonomy")
    assert checked_tree(classes, names)["c199"] == "Work"
    views = [
        json.loads(subject) for task in ("taxonomy-branch", "taxonomy-update") for subject in models.subjects(task)
    ]
    assert max(len(view["branches"]) for view in views) == 80
    assert len(models.bodies) < 5 * len(names)


def test_a_stopped_run_changes_nothing_and_goes_on_without_asking_twice(gptkb, kb, models):
    models.answers = taxonomist(PARENTS)
    classes = kb_of(gptkb, kb, models, CLASSES)
    assert "the budget is spent" in classes.consolidate("taxonomy", "--budget", "0.005").stderr
    assert models.bodies and not classes.triples("rdfs:subClassOf")
    classes.consolidate("taxonomy", "--budget", "1")
    assert checked_tree(classes, CLASSES) == PARENTS
    questions = [(task_of(body), subject_of(body)) for body in models.bodies]
    assert len(questions) == len(set(questions))


def test_without_a_model_it_fails_if_named_and_is_skipped_otherwise(alike):
    alike.load(":A p:instanceOf :king .")
    assert "--model" in alike.consolidate("taxonomy", status=1).stderr
    assert "taxonomy: skipped" in alike.consolidate().stderr
    assert alike.triples("rdf:type")
