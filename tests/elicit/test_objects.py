"""gptkb objects, and the paper's table."""

import pytest

from support.mining import ObjectModel, read_table, select

TABLE = {
    ("Violin",): (
        "body: F\nstrings: F\nmute: T",
        "1. body: wood\n2. strings: gut, nylon, and/or steel\n3. mute: rubber",
    ),
    ("Aglet",): ("-: F", "plastic or metal"),
    ("Spoon",): ("bowl: F\nhandle: F", "steel"),
    ("Chair", "Stool"): ("seat: F\nlegs: F", "1. seat: wood and leather\n2. legs: wood"),
    ("Chair", "Armchair", "Recliner"): ("seat: F\nlever: F", "1. seat: leather\n2. lever: steel"),
    ("Chair", "Armchair", "Stool"): ("seat: F\narms: F", "1. seat: foam\n2. arms: wood"),
}
MATERIALS = """SELECT ?part ?material ?combination { GRAPH gptkbp:objects {
    ?object rdfs:label "%s" ; gptkbp:hasPart? ?node . ?node rdfs:label ?part ; gptkbp:madeOf/rdfs:label ?material
    OPTIONAL { ?node gptkbp:materialCombination ?combination } } }"""


@pytest.fixture
def model():
    with ObjectModel(TABLE) as server:
        yield server


@pytest.fixture
def mine(gptkb, kb, model):
    return lambda *options, **more: gptkb("objects", kb, *model.options, *options, env=model.env, **more)


def dumped(gptkb, kb):
    return read_table(gptkb("dump", kb, "--format", "objects").stdout)


def test_zero_shot_takes_every_branch(gptkb, kb, model, mine):
    done = mine("Violin", "Aglet", "Spoon", "Chair", "--method", "zero-shot")
    assert dumped(gptkb, kb) == TABLE
    assert [model.counts[step] for step in ("whole-materials", "uniform-materials", "part-materials")] == [1, 1, 4]
    assert [line.split()[1] for line in done.stdout.splitlines()] == ["4", "2", "2", "6", "11", "15"]


def test_few_shot_takes_two_stages_and_asks_once(gptkb, kb, model, mine):
    mine("Violin", "Aglet", "Chair", "violin")
    mine("Violin", "aglet", "CHAIR")
    assert dumped(gptkb, kb) == {path: cells for path, cells in TABLE.items() if path != ("Spoon",)}
    assert len(model.bodies) == 3 + 5


def test_asking_anew_replaces_an_item(gptkb, kb, model, mine):
    mine("Chair", "Violin")
    model.overrides["has-subtypes", "Chair"] = lambda _: "no"
    model.table["Chair"] = ("-: F", "cane")
    mine("Chair", "--method", "zero-shot")
    assert dumped(gptkb, kb) == {("Chair",): ("-: F", "cane"), ("Violin",): TABLE["Violin",]}
    assert len(select(gptkb, kb, "SELECT ?part { GRAPH ?g { ?part a gptkbp:Part } }")) == 3
    materials = select(gptkb, kb, "SELECT ?name { GRAPH ?g { [ a gptkbp:Material ; rdfs:label ?name ] } }")
    assert materials == {(name,) for name in ("cane", "wood", "gut", "nylon", "steel", "rubber")}


@pytest.mark.parametrize(
    ("wording", "materials", "combination"),
    [
        ("Gut, synthetic, and/or steel.", {"gut", "synthetic", "steel"}, "and/or"),
        ("wood (maple, or spruce) or PVC", {"wood", "PVC"}, "or"),
        ("copper and rubber or plastic", {"copper", "rubber", "plastic"}, "mixed"),
        ("**metal**, such as steel or brass", {"metal"}, None),
        ("metal, such as steel or tin, and rubber", {"metal", "rubber"}, "and"),
        ("cloth like linen, wool, or silk", {"cloth"}, None),
    ],
)
def test_wordings_become_materials(gptkb, kb, model, mine, wording, materials, combination):
    model.overrides["few-materials", "Violin"] = lambda _: f"Here you are:\n\n- **Strings**: {wording}"
    mine("Violin")
    assert select(gptkb, kb, MATERIALS % "Violin") == {("strings", name, combination) for name in materials}


def test_an_unusable_answer_is_corrected_or_fails_its_item(gptkb, kb, model, mine):
    model.overrides["few-whole", "Aglet"] = lambda body: "brass" if len(body["messages"]) == 3 else "I cannot say."
    model.overrides["few-subtypes", "Violin"] = lambda _: "Violins are lovely."
    assert "failed: Violin (objects-few-subtypes)" in mine("Violin", "Aglet").stderr
    assert dumped(gptkb, kb) == {("Aglet",): ("-: F", "brass")}
    assert model.counts["few-subtypes"] == 1 + 4


@pytest.mark.parametrize(
    ("question", "copied"), [("few-subtypes", "1. Stovetop kettle: body, spout"), ("few-materials", "1. tray: steel")]
)
def test_a_copy_of_an_example_is_no_answer(gptkb, kb, model, mine, question, copied):
    model.overrides[question, "Violin"] = lambda _: copied
    assert f"failed: Violin (objects-{question})" in mine("Violin").stderr
    assert not dumped(gptkb, kb)


def test_the_blank_form_is_no_answer(gptkb, kb, model, mine):
    model.overrides["uniform-materials", "Spoon"] = lambda _: "Parts: a part, another part\nMaterials: steel"
    assert "failed: Spoon" in mine("Spoon", "--method", "zero-shot").stderr
    assert not dumped(gptkb, kb)


def test_each_pass_of_the_filter_drops_nouns(gptkb, kb, model, mine, tmp_path):
    dropped = {"known": "Zarf", "physical": "Law", "countable": "Sand", "standalone": "Rim"}
    model.overrides = {(f"filter-{name}", noun): lambda _: "No" for name, noun in dropped.items()}
    nouns = tmp_path / "nouns.txt"
    nouns.write_text("\ufeff" + "\r\n\r\n".join([*dropped.values(), " Aglet "]))
    assert mine("--list", nouns, "--filter-only").stdout == "Aglet\n"
    mine("--list", nouns, "--filter")
    assert dumped(gptkb, kb).keys() == {("Aglet",)}


@pytest.mark.parametrize(("row", "cause"), [("Mug;-;Tall;-;clay", "no subtype"), ("```", "1 of the header's 5 cells")])
def test_a_bad_row_is_named_and_nothing_is_loaded(gptkb, kb, tmp_path, row, cause):
    path = tmp_path / "objects.csv"
    path.write_text(f"My objects\nItem;Subtype;Subsubtype;Optionality;Response\nCup;;;-;clay\n\n{row}\n")
    assert f"objects.csv:5: the row has {cause}" in gptkb("load", kb, path, status=1).stderr
    assert not kb.exists()


def test_the_published_table_loads_and_dumps(gptkb, kb, test_data, tmp_path):
    path = test_data / "data/objects/few_result.csv"
    gptkb("load", kb, path)
    violin = select(gptkb, kb, MATERIALS % "Violin")
    assert {("body", "wood", None), *(("strings", m, "and/or") for m in ("gut", "synthetic", "steel"))} <= violin
    published, ours = read_table(path.read_text()), dumped(gptkb, kb)
    assert ours.keys() == published.keys()
    # The rest have parts that their two cells name differently.
    assert sum(ours[key] == cells for key, cells in published.items()) >= 6240
    gptkb("dump", kb, "--format", "objects", "-o", tmp_path / "dump.tsv")
    gptkb("load", tmp_path / "copy", tmp_path / "dump.tsv")
    assert dumped(gptkb, tmp_path / "copy") == ours


def test_real_answers_are_understood(gptkb, kb, test_data):
    table = read_table((test_data / "data/objects/few_interm_result.csv").read_text())
    items = sorted({path[0] for path in table})[::10]
    with ObjectModel(table) as model:
        assert "failed" not in gptkb("objects", kb, *items, *model.options, env=model.env).stderr
    assert dumped(gptkb, kb).keys() == {path for path in table if path[0] in items}


def test_recall_is_that_of_the_papers_table_6(gptkb, test_data):
    lines = gptkb("objects", "--recall", test_data / "data/objects/recall.csv").stdout.splitlines()[1:]
    scores = {tuple(cells[:3]): float(cells[4]) for cells in map(str.split, lines)}
    parts = {"ParRoT": (56.14, 87.72), "CSLB": (65.57, 94.34), "McRae": (68, 94), "WordNet": (58.73, 85.71)}
    materials = {"CSLB": (86.43, 97.14), "McRae": (95, 96.67), "WordNet": (82.14, 100), "ConceptNet": (100, 100)}
    assert scores == {
        (reference, method, kind): score
        for kind, table in (("part", parts | {"ConceptNet": (70.83, 94.44)}), ("material", materials))
        for reference, pair in table.items()
        for method, score in zip(("Few", "Zero"), pair, strict=True)
    }
