"""The grammar, our additions to it, its messages and its limits."""

import json
import random

import pytest

from support.server import TOKEN, Server

PREFIX = "PREFIX : <http://example.org/> "


@pytest.fixture(scope="module")
def server(gptkb, tmp_path_factory):
    kb = tmp_path_factory.mktemp("syntax") / "kb"
    gptkb("update", kb, PREFIX + "INSERT DATA { :a :p :b, :c . :b :p :d . :c :p :d . :d :p :e }")
    with Server(gptkb, kb, "--token", TOKEN, "--max-body", 32) as running:
        yield running


def column(server, query):
    rows = server.query(PREFIX + query).rows
    return sorted(row.get("x", "-").removeprefix("http://example.org/") for row in rows)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"\u0022) AS ?y"', '") AS ?y'),
        (r'"\\u0041"', r"\u0041"),
        (r'"\U0001F600\t"', "😀\t"),
        ('"a\0b"', "a\0b"),
        ("'''it's \"so\"\n'''", 'it\'s "so"\n'),
        (r":Pink_\(singer\)", "Pink_(singer)"),
        (":Pok%C3%A9mon", "Pok%C3%A9mon"),
        (r":\u0041.b", "A.b"),
        (":東京", "東京"),
        ("gptkb:Memex", "https://gptkb.org/entity/Memex"),
        ("<entity/../prop/x>", "https://gptkb.org/prop/x"),
        ("skos:broader", "http://www.w3.org/2004/02/skos/core#broader"),
        ("TRUE", "true"),
        ("+01.50", "+01.50"),
        ("7 -2*3", "1"),
        ("7-2-3", "2"),
    ],
)
def test_terms_mean_what_was_written(server, written, meant):
    assert column(server, f"SELECT ({written} AS ?x) {{}}") == [meant]


def test_a_declared_prefix_replaces_a_predeclared_one(server):
    assert column(server, "PREFIX rdf: <urn:x:> SELECT (rdf:y AS ?x) {}") == ["urn:x:y"]


@pytest.mark.parametrize(
    ("repeat", "reached"),
    [
        ("{0}", "a"),
        ("{1}", "bc"),
        ("{2}", "dd"),
        ("{1,2}", "bcdd"),
        ("{2,3}", "ddee"),
        ("{0,1}", "abc"),
        ("{,2}", "abcdd"),
        ("{0,}", "abcde"),
        ("{1,}", "bcde"),
        ("{3,}", "ee"),
        ("{1,100}", "bcddee"),
    ],
)
def test_counted_paths_match_each_walk_once(server, repeat, reached):
    assert column(server, f"SELECT ?x {{ :a :p{repeat} ?x }}") == list(reached)


@pytest.mark.parametrize(
    ("query", "values"),
    [
        ("SELECT ?x { ?x :p ?o { SELECT ?s { ?s :p ?o FILTER (?o = :e) } } }", "aabcd"),
        ("SELECT ?x { { SELECT (?y AS ?x) ?y { ?y :p :e } } ?y :p ?o }", "d"),
        ("SELECT ?x { ?x :p ?o } GROUP BY ?x HAVING (COUNT(?o) > 1)", "a"),
        ("SELECT ?x (COUNT(?o) AS ?n) { ?x :p ?o } GROUP BY ?x HAVING (?n > 1)", "a"),
        ("SELECT ?x { ?x :p ?o } GROUP BY ?x HAVING (?o = :e)", "d"),
        ("SELECT ?x { ?x :p ?o } GROUP BY ?x ?x ORDER BY DESC(COUNT(*)) LIMIT 1", "a"),
        ("SELECT ?x { ?s :p :e MINUS { ?x :p :a } BIND (?s AS ?x) }", "d"),
        ("SELECT ?x { ?x :p ?o OPTIONAL { { ?o :p ?z FILTER (BOUND(?x)) } } FILTER (BOUND(?z)) }", ""),
        ("SELECT ?x { ?x :p :e } LIMIT 99999999999999999999999", "d"),
    ],
)
def test_scoping(server, query, values):
    assert column(server, query) == list(values)


def test_star_lists_visible_variables_in_the_order_of_the_text(server):
    reply = server.query(PREFIX + "SELECT * { ?b :p/:p [ :p ?a ] FILTER (?no) MINUS { ?b :q ?nor } } VALUES ?c { 1 }")
    assert json.loads(reply.body)["head"]["vars"] == ["b", "a", "c"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("", "line 1, column 1: expected SELECT, ASK, CONSTRUCT or DESCRIBE, but the text ends"),
        ("SELECT * {\r\n  ?é ?p }", "line 2, column 9: expected a variable, an IRI or a literal, but found '}'"),
        ("ASK { ?s wd:P31 ?o }", "column 10: no PREFIX declares 'wd:'"),
        ("ASK { ?s ?p ?o ?s ?p ?o }", "column 16: expected '.', ';' or ','"),
        ("ASK { ?s ?p 'x }", "column 13: this string is not closed"),
        (r"ASK { ?s ?p 'C:\data' }", "column 16: this escape names no character"),
        ("ASK { ?s ?p <a b> }", "cannot hold a space"),
        ("ASK { ?s ?p “x” }", "column 13: "),
        ("ASK { FILTER STRLEN(1, 2) }", "column 14: STRLEN takes 1 argument, not 2"),
        ("ASK { FILTER (COUNT(*) > 1) }", "COUNT can stand only in SELECT, HAVING or ORDER BY"),
        ("ASK { ?s ?p ?o BIND (1 AS ?o) }", "column 27: ?o is in use already"),
        ("ASK { ?s a{3,2} ?o }", "n cannot be greater than m"),
        ("SELECT COUNT(*) { }", "(expression AS ?name)"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "column 8: ?s has no single value in a group"),
        (b"ASK { ?s ?p 'caf\xe9' }", "column 17: the text is not UTF-8"),
    ],
)
def test_errors_name_cause_and_place(gptkb, kb, query, message):
    gptkb("update", kb, "CREATE GRAPH <g>")
    done = gptkb("query", kb, "-", input=query if isinstance(query, bytes) else query.encode(), text=False, status=1)
    assert message in done.stderr.decode()


def test_an_error_points_at_its_place(server):
    reply = server.query("SELECT *\nWHERE { ?s ?p ?o ] }\nLIMIT 1")
    assert reply.status == 400
    assert "\n  WHERE { ?s ?p ?o ] }\n                   ^" in reply.text


SHAPES = {  # a query of size n; the largest n that must run, and one that must be refused
    "groups": (lambda n: "ASK " + "{" * n + "}" * n, 128, 100_000),
    "brackets": (lambda n: "ASK { FILTER " + "(" * n + "1" + ")" * n + "}", 127, 100_000),
    "exists": (lambda n: "ASK { " + "FILTER EXISTS { " * n + "}" * n + "}", 127, 10_000),
    "subqueries": (lambda n: "SELECT ?s {" * n + "?s ?p ?o" + "}" * n, 128, 10_000),
    "lists": (lambda n: "ASK { ?s ?p " + "(" * n + ")" * n + "}", 100, 100_000),
    "sums": (lambda n: "ASK { FILTER (1" + "+1" * n + ") }", 990, 100_000),
    "nested sums": (lambda n: "ASK { FILTER " + "(" * n + "1" + ("+1" * 100 + ")") * n + "}", 9, 100),
    "optionals": (lambda n: "ASK { " + "OPTIONAL { ?s :p :e } " * n + "}", 990, 10_000),
    "unions": (lambda n: "ASK { {}" + " UNION { ?s :p :e }" * n + "}", 5_000, 100_000),
    "binds": (lambda n: "ASK { " + "".join(f"BIND (1 AS ?v{i}) " for i in range(n)) + "}", 1_500, 20_000),
    "repeats": (lambda n: "ASK { :a " + "(" * n + ":p" + "{1,100})" * n + " ?o }", 1, 20),
    "long prefix": (lambda n: f"PREFIX x: <urn:{'x' * n}> ASK {{ VALUES ?x {{ {'x:a ' * n} }} }}", 1_000, 20_000),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_large_queries_run_and_larger_ones_are_refused(server, shape):
    make, large, too_large = SHAPES[shape]
    direct = {"Content-Type": "application/sparql-query"}
    reply = server.request("POST", "/sparql", PREFIX + make(large), direct)
    assert reply.status == 200, reply.text
    reply = server.request("POST", "/sparql", PREFIX + make(too_large), direct)
    assert 400 <= reply.status < 500
    assert "more than" in reply.text or "too large" in reply.text


def test_lists_have_no_limit_of_their_own(server):
    numbers = [str(number) for number in range(20_000)]
    pattern = f"VALUES ?n {{ {' '.join(numbers)} }} FILTER (?n < 3 && ?n IN ({','.join(numbers)}))"
    query = f"SELECT (COUNT(*) AS ?x) {{ {pattern} }}"
    assert column(server, query) == ["3"]


def test_mistyped_requests_get_an_answer_or_a_clear_refusal(server):
    """Drops, repeats and swaps the tokens of texts that use most of the grammar."""
    texts = [
        "SELECT DISTINCT ?s ( GROUP_CONCAT ( DISTINCT ?o ; SEPARATOR = ',' ) AS ?n ) FROM :g { ?s ^ :p / ! ( a | ^ :q )"
        " * [ :p ( 1 ?o ) ] , _:b OPTIONAL { ?s :p { 1 , 2 } 'x' @en FILTER NOT EXISTS { GRAPH ?g { } } } { SELECT ?s"
        " { } LIMIT 1 } UNION { BIND ( - ?a * 2 IN ( 1 ) AS ?b ) } SERVICE SILENT :e { ?s ?p 1 } } GROUP BY ?s"
        " ( STR ( ?o ) AS ?k ) HAVING ( ?n ) ORDER BY DESC ( ?o ) VALUES ( ?x ?y ) { ( 1 UNDEF ) }",
        "WITH :g DELETE { GRAPH ?g { ?s :q ?o } } INSERT { ?s :q [ ] } USING NAMED :g WHERE { ?s :q ?o } ;"
        " DELETE WHERE { ?s :q ?o } ; INSERT DATA { _:b :q ( 'x' ^^ :t ) } ; COPY SILENT :g TO :h",
    ]
    chance = random.Random(7)
    statuses = set()
    for _ in range(400):
        text = chance.choice(texts)
        tokens = text.split()
        for _ in range(chance.randint(1, 2)):
            start = chance.randrange(len(tokens))
            tokens[start : start + chance.randint(0, 2)] = chance.sample(tokens, chance.randint(0, 1))
        typed = PREFIX + " ".join(tokens)
        reply = server.query(typed) if text is texts[0] else server.update(typed)
        assert reply.status < 500, typed
        statuses.add(reply.status)
    assert {200, 400} <= statuses
