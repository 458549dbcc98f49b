"""SPARQL's operators, functions, casts and aggregates, through `gptkb query`."""

import math
import random
import struct
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from pathlib import Path

import pyoxigraph as ox
import pytest

XSD = "http://www.w3.org/2001/XMLSchema#"
PREFIXES = f"@prefix xsd: <{XSD}> . @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> ."
TOPICS = {
    lines[0].removeprefix("# "): dict(line.split(" => ") for line in lines[1:])
    for lines in map(str.splitlines, Path(__file__).with_name("expressions.txt").read_text().split("\n\n")[1:])
}


def term(turtle):
    if turtle == "error":
        return None
    return next(ox.parse(f"{PREFIXES} <a:s> <a:p> {turtle} .", ox.RdfFormat.TURTLE)).object


@pytest.fixture(scope="module")
def ask(gptkb, tmp_path_factory):
    kb = tmp_path_factory.mktemp("functions") / "kb"
    gptkb("update", kb, "INSERT DATA { <a:s> <a:p> <a:o> }")
    return lambda query, *options, status=0: gptkb(
        "query", kb, "-", "--format", "json", *options, input=query, status=status
    )


@pytest.fixture(scope="module")
def select(ask):
    return lambda query: [tuple(row) for row in ox.parse_query_results(ask(query).stdout, ox.QueryResultsFormat.JSON)]


def compute(select, expressions, rows):
    """The texts of the expressions' results, for each row of values for ?a and ?b."""
    columns = " ".join(f"({expression} AS ?v{i})" for i, expression in enumerate(expressions))
    values = " ".join(f"({i} {a} {b})" for i, (a, b) in enumerate(rows))
    results = select(f"SELECT {columns} {{ VALUES (?i ?a ?b) {{ {values} }} }} ORDER BY ?i")
    return [[result and result.value for result in row] for row in results]


@pytest.mark.parametrize("topic", TOPICS)
def test_expressions_have_their_standard_results(select, topic):
    cases = TOPICS[topic]
    [results] = select("SELECT " + " ".join(f"({case} AS ?v{i})" for i, case in enumerate(cases)) + " {}")
    assert dict(zip(cases, results, strict=True)) == {case: term(result) for case, result in cases.items()}


def random_decimal(chance):
    """Its length is near that of a machine word or of the fast path."""

    def digits():
        return "".join(
            chance.choices(chance.choice(["0123456789", "9", "05"]), k=chance.choice([1, 2, 9, 18, 19, 36, 40]))
        )

    return chance.choice(["", "-"]) + digits() + chance.choice(["", "." + digits()])


def test_decimals_are_exact_at_any_length(select):
    chance = random.Random(1)
    rows = [(random_decimal(chance), random_decimal(chance)) for _ in range(2000)]
    exact = [
        "?a + ?b",
        "?a - ?b",
        "?a * ?b",
        "FLOOR(?a)",
        "CEIL(?a)",
        "ROUND(?a)",
        "xsd:integer(?a)",
        "IF(?a < ?b, 1, 0)",
    ]
    results = compute(select, [*exact, "?a / ?b", "xsd:double(?a)"], rows)
    for row, (*texts, quotient, real) in zip(rows, results, strict=True):
        a, b = map(Fraction, row)
        rounded = [math.floor(a), math.ceil(a), math.floor(a + Fraction(1, 2)), int(a)]
        assert list(map(Fraction, texts)) == [a + b, a - b, a * b, *rounded, a < b], row
        assert float(real) == float(a), row
        if b:
            assert abs(Fraction(quotient) - a / b) <= min(Fraction(1, 10**18), abs(a / b) / 10**11), row


def test_doubles_read_back_from_their_text(select):
    chance = random.Random(2)
    reals = [real for real in struct.unpack("500d", chance.randbytes(4000)) if math.isfinite(real)]
    reals += [chance.random() * 10.0 ** chance.randint(-9, 9) for _ in range(500)]
    results = compute(select, ["?a * ?b", "xsd:decimal(?a)"], [(f"{real:.17e}", 1) for real in reals])
    assert [list(map(float, row)) for row in results] == [[real, real] for real in reals]


def test_moments_compare_across_time_zones(select):
    chance = random.Random(3)

    def somewhere(instant):
        return instant.astimezone(timezone(timedelta(minutes=30 * chance.randint(-28, 28))))

    pairs = []
    for _ in range(1000):
        instant = datetime(chance.randint(1, 90) * 100, chance.choice([1, 3]), 1, tzinfo=timezone.utc)
        pairs.append((somewhere(instant), somewhere(instant + timedelta(seconds=chance.randint(-1, 1)))))
    rows = [[f'"{moment.isoformat()}"^^xsd:dateTime' for moment in pair] for pair in pairs]
    assert compute(select, ["?a < ?b", "?a = ?b"], rows) == [
        [str(a < b).lower(), str(a == b).lower()] for a, b in pairs
    ]


ASCENDING = """
    <a:a> <a:b> false true "NaN"^^xsd:double "-INF"^^xsd:float -1e300 -100000000000000000000000000000000000000001
    -1 0.1 0.1e0 "0.1"^^xsd:float "02"^^xsd:int 10 9007199254740992e0 9007199254740993 9007199254740994e0
    "INF"^^xsd:double "-0044"^^xsd:gYear "2001-01-01T03:00:00+05:00"^^xsd:dateTime "2001-01-01"^^xsd:date
    "2001-01-01T00:00:00.5Z"^^xsd:dateTime "01:00:00"^^xsd:time "PT1S"^^xsd:dayTimeDuration
    "" "10" "9" "a" "a"@de "a"@en "abcdefgh1" "abcdefgh2" "é" "a"^^<a:t> "many"^^xsd:integer
""".split()


@pytest.mark.parametrize("seed", range(3))
def test_all_kinds_of_term_have_one_order(select, seed):
    shuffled = " ".join(random.Random(seed).sample(ASCENDING, len(ASCENDING)))
    rows = select(f"SELECT ?x {{ VALUES ?x {{ {shuffled} UNDEF }} }} ORDER BY ?x")
    assert [x for (x,) in rows] == [None, *map(term, ASCENDING)]


BIG = "9" * 40


@pytest.mark.parametrize(
    ("aggregate", "values", "result"),
    [
        ("SUM(?x)", "", "0"),
        ("AVG(?x)", "", "0"),
        ("MIN(?x)", "", "error"),
        ("GROUP_CONCAT(?x)", "", '""'),
        ("SUM(?x)", "9223372036854775807 1", "9223372036854775808"),
        ("SUM(?x)", f"{BIG} {BIG} 1 -{BIG}", "1" + "0" * 40),
        ("SUM(?x)", "0.1 0.2 1", "1.3"),
        ("SUM(?x)", "1 1.5e0", '"2.5"^^xsd:double'),
        ("SUM(?x)", '1 "2"', "error"),
        ("SUM(?x)", "1 UNDEF", "error"),
        ("SUM(DISTINCT ?x)", "1 1 2", "3"),
        ("AVG(?x)", "1 2", "1.5"),
        ("MIN(?x)", '10 "02"^^xsd:int 9.5', '"02"^^xsd:int'),
        ("MAX(?x)", '"a" "a much longer text"@en 3', '"a much longer text"@en'),
        ("SAMPLE(?x)", "UNDEF 4 UNDEF", "4"),
        ("GROUP_CONCAT(?x)", '"" ""', '" "'),
        ('GROUP_CONCAT(?x; SEPARATOR="é")', '"1"@en 1', '"1é1"'),
    ],
)
def test_aggregates(select, aggregate, values, result):
    assert select(f"SELECT ({aggregate} AS ?y) {{ VALUES ?x {{ {values} }} }}") == [(term(result),)]


def test_a_long_list_is_searched_by_value(select):
    members = ", ".join([*map(str, range(20, 0, -2)), '"a"@en', '"b"', "<a:b>", "2.5"])
    sought = {"4": "true", "5": "false", "04.0": "true", "25e-1": "true", '"a"@EN': "true", '"a"': "false"}
    sought |= {"<a:b>": "true", '"a:b"': "false", "true": "false", '"b"^^<a:t>': None, "UNDEF": None}
    results = compute(select, [f"?a IN ({members})"], [(a, 0) for a in sought])
    assert [result for (result,) in results] == list(sought.values())


def test_a_pattern_may_change_from_row_to_row(select):
    rows = [('"^a"', '""'), ('"^A"', '""'), ('"^A"', '"i"'), ('"("', '""'), ('"("', '"q"'), ('"^a"', '""')]
    assert compute(select, ['REGEX("a", ?a, ?b)'], rows) == [["true"], ["false"], ["true"], [None], ["false"], ["true"]]


def test_regular_expressions_work_on_long_texts(select):
    text = '"' + "ab" * 100_000 + 'c"'
    expressions = ['REGEX(?a, "^(a|b)*c$")', 'REGEX(?a, "d")', 'REPLACE(?a, "a(b)", "")']
    assert compute(select, expressions, [(text, 0)]) == [["true", "false", "c"]]


@pytest.mark.parametrize(
    ("text", "pattern"),
    [("a" * 60 + "!", "^(a+)+$"), ("a" * 300_000, "(a|b)*[cd]"), ("a" * 300_000, "(?=a*[cd])")],
    ids=["exponential", "quadratic", "scanning"],
)
def test_a_runaway_regular_expression_fails_the_query(ask, text, pattern):
    assert "takes too many steps" in ask(f'ASK {{ FILTER REGEX("{text}", "{pattern}") }}', status=1).stderr


def repeatedly(first, step):
    steps = (f"BIND ({step.replace('?x', f'?x{i}')} AS ?x{i + 1})" for i in range(40))
    return f"SELECT ?x40 {{ BIND ({first} AS ?x0) {' '.join(steps)} }}"


@pytest.mark.parametrize("text", ["?x", f'"{"a" * 20}!"'], ids=["variable", "constant"])
def test_the_time_limit_holds_within_one_expression(ask, text):
    calls = " || ".join([rf'REGEX({text}, "^(a+)+\\1$")'] * 50_000)
    query = f'SELECT * {{ VALUES ?x {{ "{"a" * 20}!" }} FILTER ({calls}) }}'
    assert "time limit" in ask(query, "--timeout", "0.5", status=1).stderr


def test_compiled_regular_expressions_count_as_memory(ask):
    calls = " || ".join(['REGEX(?x, "(b|cd){900}")'] * 2000)
    query = f'SELECT * {{ VALUES ?x {{ "a" }} FILTER ({calls}) }}'
    assert "memory" in ask(query, "--memory-limit", "8", status=1).stderr


def test_a_number_past_the_limit_fails_the_query(ask):
    assert "more than 10000 digits" in ask(repeatedly("99", "?x * ?x"), status=1).stderr


@pytest.mark.parametrize("step", ["CONCAT(?x, ?x)", 'REPLACE(?x, "a+", "$0$0")'])
def test_a_text_past_the_memory_limit_fails_the_query(ask, step):
    assert "memory" in ask(repeatedly('"a"', step), "--memory-limit", "16", status=1).stderr
