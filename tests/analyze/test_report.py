"""gptkb report."""

import json
import sqlite3
from contextlib import closing

import pytest

from support.analyses import by_first, figures
from support.consolidating import Kb


def test_the_babylon_report_agrees_with_sql(gptkb, kb, test_data):
    source = test_data / "data/crawls/babylon.db"
    gptkb("load", kb, source)
    report = figures(gptkb, "report", kb, "--class", "King of Babylon", "--mirror", "successor,predecessor")
    with closing(sqlite3.connect(f"file:{source}?immutable=1", uri=True)) as database:
        database.execute("CREATE TEMP TABLE f AS SELECT DISTINCT subject s, predicate p, object o FROM triple")

        def rows(query):
            return [list(row) for row in database.execute(query)]

        [sizes] = rows("SELECT count(DISTINCT s), count(*), count(DISTINCT p) FROM f")
        [[classes, members]] = rows("SELECT count(DISTINCT o), count(*) FROM f WHERE p = 'instanceOf'")
        [[links]] = rows(
            "SELECT count(*) FROM f WHERE p != 'instanceOf' AND o IN (SELECT name FROM node WHERE type = 'instance')"
        )
        [[length]] = rows("SELECT avg(length(s)) FROM (SELECT DISTINCT s FROM f)")
        [[small]] = rows("SELECT count(*) FROM (SELECT s FROM f GROUP BY s HAVING count(*) <= 5)")
        kings = "s IN (SELECT s FROM f WHERE p = 'instanceOf' AND o = 'King of Babylon')"
        for name, column, condition in [
            ("classes", "o", "p = 'instanceOf'"),
            ("relations", "p", "1"),
            ("relations-in-class-1", "p", kings),
        ]:
            expected = rows(f"SELECT {column}, count(*) FROM f WHERE {condition} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 9")
            assert [list(row.values()) for row in report[name][:9]] == expected
        pairs = [("'spouse', 'marriedTo'",) * 2, ("'successor'", "'predecessor'")]
        for row, (there, back) in zip(report["mirrored"][::3], pairs, strict=True):
            mirrored = f"(o, s) IN (SELECT s, o FROM f WHERE p IN ({back}))"
            expected = rows(f"SELECT count(*), sum({mirrored}) FROM f WHERE p IN ({there})")
            assert [[row["facts"], row["mirrored"]]] == expected
    assert [row["now"] for row in report["sizes"]] == [*sizes, classes]
    assert [row["facts"] for row in report["objects"]] == [links, members, sizes[1] - links - members]
    assert [row["mean"] for row in report["averages"]] == pytest.approx([sizes[1] / sizes[0], links / sizes[0], length])
    assert report["distribution"][0] == {"facts": "1 to 5", "entities": small}


def test_layers_bias_and_cutoff_under_any_base(gptkb, kb):
    years = {2019: 12, 2020: 30, 2021: 20, 2022: 22, 2023: 25, 2024: 4, 2025: 1}
    films = "".join(f':F{y}_{i} p:release_year "May {y}" .\n' for y, count in years.items() for i in range(count))
    Kb(gptkb, kb).load(
        films
        + """:A p:bfsLayer 0 ; p:instanceOf :person ; p:hasNationality :French ; p:spouse :B, :C, "D" .
        :B p:bfsLayer 1 ; p:instanceOf :person ; p:citizenship "french", "Thai" ; p:spouse :A .
        :C p:bfsLayer 1 . :French rdfs:label "French" ."""
    )
    gptkb("config", kb, "base", "https://example.org/")
    report = figures(gptkb, "report", kb, "--year", "releaseYear")
    assert by_first(report["growth"]) == {"0": [1, 1, 5], "1": [2, 1, 4]}
    assert by_first(report["classes-by-layer"]) == {"0": ["person", 1], "1": ["person", 1]}
    assert by_first(report["nationality"]) == {"French": [2], "Thai": [1]}
    assert by_first(report["years"]) == {str(year): [count] for year, count in years.items()}
    assert by_first(report["cutoff"]) == {2023: [25, 4]}
    assert by_first(report["mirrored"])["spouse"] == ["spouse", 4, 2, 2, 0.5]
    assert report["gender"] == report["costs"] == report["conflicts"] == []


def test_consolidation_shows_as_before_and_after_with_conflicts(gptkb, kb, alike):
    shared = 'p:instanceOf :river ; p:mouth "North Sea" ; p:source "Giant Mountains"'
    alike.load(f"""
        :Elbe_River {shared} ; p:length "1094 km" ; p:fish "eel" ; rdfs:label "Elbe River" .
        :River_Elbe {shared} ; p:length "1091 km" ; p:city "Dresden" ; rdfs:label "River Elbe" .
        :A p:birthDate "1900" . :B p:birthDate "1901" . :C p:dateOfBirth "1960" .""")
    before = [row["now"] for row in figures(gptkb, "report", kb)["sizes"]]
    alike.consolidate("relations", "entities", "literals")
    report = figures(gptkb, "report", kb, "--year", "dateOfBirth")
    assert [row["before consolidation"] for row in report["sizes"]] == before == [5, 13, 8, 1]
    assert [row["now"] for row in report["sizes"]] == [4, 10, 7, 1]
    assert by_first(report["conflicts"]) == {"length": [1, 1, 1], "all relations": [4, 1, 0.25]}
    assert by_first(report["years"]) == {"1960": [1]}


def test_a_figure_is_what_its_query_gives(gptkb, kb):
    Kb(gptkb, kb).load(':A p:sex "female" . :B p:sex "Female", "male" .')
    figure = json.loads(gptkb("report", kb, "-f", "json").stdout)["figures"]["gender"]
    answer = gptkb("query", kb, figure["queries"]["report-values"], "--format", "csv").stdout.split()
    assert answer[1:] == [f"{row['value']},{row['facts']}" for row in figure["rows"]] == ["Female,2", "male,1"]


def test_an_empty_kb_has_no_data_and_html_keeps_text_as_text(gptkb, kb, tmp_path):
    Kb(gptkb, kb).load("")
    text = gptkb("report", kb).stdout
    assert "Bias: gender\n  no data" in text
    assert "nan" not in text
    Kb(gptkb, kb).load(':A p:gender "<script>x</script>" .')
    gptkb("report", kb, "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;x" in page
    assert '<rect width="100.0%"' in page
    assert "&" not in page.split("<style>")[1].split("</style>")[0]
    assert not any(outside in page for outside in ("<script", "href=", "src="))
    assert "text, json or html" in gptkb("report", kb, "--format", "pdf", status=2).stderr


def test_triples_of_another_vocabulary_are_explained(gptkb, kb):
    Kb(gptkb, kb).load(':A <http://example.org/motto> "Go" .')
    assert "starts with https://gptkb.org/prop/" in gptkb("report", kb).stdout


def test_values_are_read_from_names_and_years_bc_are_left_out(gptkb, kb):
    Kb(gptkb, kb).load(
        """:A p:nationality :South_Korean, "South Korean" ;
        p:year :Expo_%282019%29, :Spring, "1999 BC", "2004-1960 B.C.E.", "2001-2005" ."""
    )
    gptkb("config", kb, "base", "https://example.org/2024/")
    report = figures(gptkb, "report", kb)
    assert by_first(report["nationality"]) == {"South Korean": [2]}
    assert by_first(report["years"]) == {"2005": [1], "2019": [1]}


@pytest.mark.parametrize("pair", ["", ",", "a,", "a,b,c"])
def test_a_mirror_is_one_relation_or_two(gptkb, kb, pair):
    assert "--mirror takes" in gptkb("report", kb, "--mirror", pair, status=2).stderr


def test_an_entity_without_a_class_still_has_facts(gptkb, kb):
    Kb(gptkb, kb).load(':A p:spouse :B, :C . :B p:age 7 ; rdfs:label "Bob" . :C p:bfsLayer 1 ; rdfs:label "C" .')
    report = figures(gptkb, "report", kb)
    assert by_first(report["averages"])["label length"] == [3]
    assert report["mirrored"][0]["object has facts"] == 1


def test_costs_by_layer_add_up_to_what_was_billed(gptkb, kb, crawl, server):
    crawl("--price", "2,6")
    report = figures(gptkb, "report", kb)
    tokens_in, tokens_out = map(sum, zip(*server.billed, strict=True))
    assert sum(row["requests"] for row in report["costs"]) == len(server.billed)
    assert sum(row["dollars"] for row in report["costs"]) == pytest.approx((2 * tokens_in + 6 * tokens_out) / 1e6)
    assert [row["layer"] for row in report["costs"]] == [row["layer"] for row in report["growth"]]
