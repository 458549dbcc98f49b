"""CSV, TSV and JSON Lines of labels."""

import csv
import gzip
import io
import random

import pytest

from support.imported import facts_among, load_text, stored_quads, stored_triples

CLEAN = """subject,predicate,object
Pokémon,instanceOf,media franchise
Pokémon,creator,Satoshi Tajiri
Satoshi Tajiri,born in,"Tokyo, Japan"
"""
TRIPLES = {
    ("e:Pok%C3%A9mon", "p:instanceOf", "e:media_franchise"),
    ("e:Pok%C3%A9mon", "p:creator", "e:Satoshi_Tajiri"),
    ("e:Satoshi_Tajiri", "p:born_in", '"Tokyo, Japan"'),
    ("e:Pok%C3%A9mon", "rdfs:label", '"Pokémon"'),
    ("e:media_franchise", "rdfs:label", '"media franchise"'),
    ("e:Satoshi_Tajiri", "rdfs:label", '"Satoshi Tajiri"'),
}
ROWS = list(csv.reader(io.StringIO(CLEAN)))


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


SPELLINGS = {
    "clean.csv": CLEAN,
    "capitals.CSV": CLEAN.replace("subject,predicate,object", " S , Predicate,OBJECT"),
    "windows.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old-mac.csv": CLEAN.replace("\n", "\r").rstrip(),
    "semicolons.csv": "sep=;\n" + written(ROWS, delimiter=";"),
    "tabs.tsv": written(ROWS, delimiter="\t"),
    "all-quoted.csv": written(ROWS, quoting=csv.QUOTE_ALL),
    "title.csv": '"My facts, by subject\n\n' + CLEAN,
    "empty-rows.csv": CLEAN.replace("franchise\n", "franchise\n\n  \n,,\n") + ",,,,\n",
    "other-columns.csv": written([n, o, s, p] for n, (s, p, o) in enumerate(ROWS)),
    "spaces.csv": CLEAN.replace("in,", "in , ").replace("creator,", "creator,  "),
    "joined.csv": CLEAN + CLEAN,
    "decomposed.csv": CLEAN.replace("é", "e\u0301", 1),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "facts.jsonl": '{"s": "Pok\\u00e9mon", "p": "instanceOf", "o": ["media franchise"], "n": 1}\r\n\n'
    '{"Subject": "Pokémon", "Predicate": "creator", "Object": "Satoshi Tajiri"}\n'
    '{"o": "Tokyo, Japan", "p": "born in", "s": "Satoshi Tajiri"}',
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_same_triples(gptkb, kb, name):
    load_text(gptkb, kb, name, SPELLINGS[name])
    assert stored_triples(gptkb, kb) == TRIPLES


def test_table_from_a_pipe_leaves_no_copy(gptkb, kb):
    gptkb("load", kb, "-", "--format", "csv", input=CLEAN + "\n" * 200_000 + CLEAN)
    assert stored_triples(gptkb, kb) == TRIPLES
    assert not list(kb.glob("import*"))


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('12" single', '12" single'),
        ('"Weird Al" Yankovic', '"Weird Al" Yankovic'),
        ('"say ""hi"""', 'say "hi"'),
        ('"two\r\nlines"', "two lines"),
        ("'=1", "'=1"),
        ("<http://example.org/>", "<http://example.org/>"),
    ],
)
def test_cell_is_read_as_typed(gptkb, kb, cell, text):
    load_text(gptkb, kb, "a.csv", f"s,p,o\nA,b,{cell}\n")
    assert facts_among(stored_triples(gptkb, kb)) == {("e:A", "p:b", f'"{text}"')}


def test_json_numbers_keep_their_spelling(gptkb, kb):
    load_text(gptkb, kb, "a.jsonl", '{"s": 1984, "p": "b", "o": [1.50, -7, true]}')
    objects = {o for _, _, o in facts_among(stored_triples(gptkb, kb))}
    assert objects == {'"1.50"', '"-7"', '"true"'}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "a.csv is empty"),
        ("a.csv", "A,b,C\n", "a.csv has no header"),
        ("a.csv", "s,p,o,object\n", "a.csv:1: two columns are the object"),
        ("a.csv", "s,p,o\nA,b,C\nA,b,Tokyo, Japan\n", "a.csv:3: the row has 4 cells and the header 3"),
        ("a.csv", "s,p,o\r\nA,b\r\n", "a.csv:2: the row has no object"),
        ("a.csv", 's,p,o\nA,b,"1\n2"\n,b,C\n', "a.csv:4: the subject is empty"),
        ("a.csv", 's,p,o\nA,b,"C\nA,b,D\n', "a.csv:2: a cell opens a quote"),
        ("a.csv", 's,p,o\nA,b,"C\nA,b,"D"\n', "a.csv:2: a cell opens a quote"),
        ("a.csv", CLEAN.encode("cp1252"), "a.csv:2: this is not UTF-8"),
        ("a.csv", CLEAN.encode("utf-16"), "a.csv:1: this is not UTF-8"),
        ("a.csv", "s,p,o,object_kind\nA,b,C,colour\n", "a.csv:2: the object_kind must be"),
        ("a.jsonl", '\n{"s": "A", "p": "b"}', "a.jsonl:2: there is no object"),
        ("a.jsonl", '{"s": "A", "p": "b", "o": {}}', "a.jsonl:1: the object must be text or a number"),
        ("a.jsonl", '{"s": "A", "p": "b", "o": "C"} {}', "a.jsonl:1: malformed JSON"),
        ("a.jsonl", '{"s": "A",\n', "a.jsonl:1: each line must be one whole JSON object"),
        ("a.jsonl", '{"s": "A", "p": "b", "o": 123456789012345678901}', "a.jsonl:1: the object is too large"),
        ("a.db", CLEAN, "a.db is not a crawl in SQLite"),
    ],
)
def test_bad_file_is_refused_with_cause_and_place(gptkb, kb, name, content, message):
    assert message in load_text(gptkb, kb, name, content, status=1).stderr
    assert not kb.exists()


def test_endless_line_is_refused(gptkb, kb):
    content = gzip.compress(b"s,p,o\nA,b," + b"x" * (65 << 20), 1)
    assert "a.csv.gz:2: the line is over the limit" in load_text(gptkb, kb, "a.csv.gz", content, status=1).stderr


def test_workbook_is_refused_with_advice(gptkb, kb):
    assert "CSV UTF-8" in load_text(gptkb, kb, "a.xlsx", "PK", status=2).stderr


@pytest.mark.parametrize("name", ["a.nt.bz2", "a.ttl.XZ", "a.zip", "a.tar.gz"])
def test_other_archives_are_refused_with_advice(gptkb, kb, name):
    assert "unpacks only" in load_text(gptkb, kb, name, "x", status=2).stderr


def test_failed_load_changes_nothing(gptkb, kb):
    load_text(gptkb, kb, "a.csv", CLEAN)
    load_text(gptkb, kb, "b.csv", "s,p,o\nA,b,C\n,b,C\n", status=1)
    assert stored_triples(gptkb, kb) == TRIPLES


def test_rows_without_an_object_are_counted_in_a_warning(gptkb, kb):
    done = load_text(gptkb, kb, "a.csv", CLEAN + "Pokémon,height,\nPokémon,weight, \n")
    assert "a.csv:5: skipped a row with an empty cell (2 in all)" in done.stderr
    assert stored_triples(gptkb, kb) == TRIPLES


def test_subjects_of_a_later_file_are_entities_too(gptkb, kb, tmp_path):
    (tmp_path / "b.jsonl").write_text('{"s": "Tokyo, Japan", "p": "river", "o": "Sumida"}')
    load_text(gptkb, kb, "a.csv", CLEAN, tmp_path / "b.jsonl")
    assert ("e:Satoshi_Tajiri", "p:born_in", "e:Tokyo%2C_Japan") in stored_triples(gptkb, kb)


def test_entity_keeps_the_label_that_it_has(gptkb, kb):
    load_text(gptkb, kb, "a.csv", "s,p,o\nsnake_case,b,C\n")
    load_text(gptkb, kb, "b.csv", "s,p,o\nsnake case,b,D\n")
    assert {o for _, p, o in stored_triples(gptkb, kb) if p == "rdfs:label"} == {'"snake_case"'}


def test_table_goes_under_the_base_and_into_the_graph(gptkb, kb):
    load_text(gptkb, kb, "empty.csv", "s,p,o\n")
    gptkb("config", kb, "base", "https://example.org/")
    load_text(gptkb, kb, "a.csv", CLEAN, "--graph", "urn:graph")
    quads = stored_quads(gptkb, kb)
    assert len(quads) == len(TRIPLES)
    assert {(q.graph_name.value, q.subject.value[:27]) for q in quads} == {("urn:graph", "https://example.org/entity/")}


def test_many_names_across_many_reads(gptkb, kb):
    dice = random.Random(1)
    rows = [(f"n{n}", "links", f"n{dice.randrange(40_000)}") for n in range(20_000)]
    load_text(gptkb, kb, "a.csv", written([("s", "p", "o"), *rows]))
    expected = {(f"e:{s}", "p:links", f"e:{o}" if int(o[1:]) < len(rows) else f'"{o}"') for s, _, o in rows}
    assert facts_among(stored_triples(gptkb, kb)) == expected
