"""Makes random graphs, queries and updates from a grammar, and makes them smaller."""

import re
from dataclasses import dataclass, replace

PREFIXES = "PREFIX : <http://example.org/>\nPREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n"

# For each kind of part, its rules as (weight, template); $kind stands for a part. The first is the simplest, and
# rules with a third item cannot be used with odd terms, where the standard leaves the order of ties open.
ORDERS = "needs a total order"
GRAMMAR = {
    "variable": [(4, "?a"), (4, "?b"), (3, "?c"), (2, "?d"), (1, "?x")],
    "target": [(3, "?x"), (1, "?y"), (1, "?d"), (1, "?c")],
    "node": [(1, ":n0"), (1, ":n1"), (1, ":n2"), (1, ":n3"), (0.3, ":p"), (0.2, ":g1")],
    "link": [(3, ":p"), (3, ":q"), (1, ":r"), (0.1, ":absent")],
    "integer": [(1, "1"), (1, "2"), (1, "0"), (1, "3"), (1, "12"), (0.3, "-4"), (0.2, "5000000000")],
    "string": [(2, '"a"'), (1, '"ab"'), (1, '"b"'), (1, '"Abé"'), (1, '"c"@en')],
    "date": [(1, '"9001-01-01"^^xsd:date'), (1, '"9001-12-31"^^xsd:date'), (1, '"9500-02-03"^^xsd:date')],
    "constant": [(6, "$node"), (3, "$integer"), (2, "$string"), (1, "$date"), (0.2, ":absent"), (3, "$odd")],
    "odd": [
        (1, term)
        for term in (
            '1 1.0 2.5 1e0 "01"^^xsd:integer "2"^^xsd:int "NaN"^^xsd:double 99999999999999999999 true false "" "1" '
            '"x"^^xsd:integer "a"^^:type "a"@de "9001-01-01Z"^^xsd:date "9001-06-01T00:00:00"^^xsd:dateTime'
        ).split()
    ],
    "graph": [(2, ":g1"), (2, ":g2"), (0.3, ":g3")],
    "subject": [(8, "$variable"), (1, "$node"), (0.3, "[]")],
    "predicate": [(8, "$link"), (1, "$variable"), (1, "?p")],
    "object": [(7, "$variable"), (1, "$constant"), (0.3, "[]")],
    "end": [(4, "$variable"), (1, "$node")],
    "cell": [(3, "$constant"), (1, "UNDEF")],
    "path": [
        (8, "$link"),
        (1, "^($path)"),
        (2, "($path/$path)"),
        (2, "($path|$path)"),
        (2, "($path)+"),
        (2, "($path)*"),
        (1, "($path)?"),
        (0.5, "!$link"),
        (0.5, "!($link|^$link)"),
    ],
    "literal": [(3, "$integer"), (2, "$string"), (1, "$date"), (3, "$odd")],
    "equality": [(2, "="), (1, "!=")],
    "comparison": [(2, "$equality"), (1, "<"), (1, "<="), (1, ">"), (1, ">=")],
    "value": [
        (10, "$variable"),
        (2, "$constant"),
        (1, "($value + $integer)"),
        (0.5, "($value * $integer - $value)"),
        (0.5, "STRLEN(STR($value))"),
        (0.5, 'CONCAT("k", LCASE(STR($value)))'),
        (0.3, "YEAR($variable) - 9000"),
        (1, "IF($condition, $value, $value)"),
        (1, "COALESCE($value, $value)"),
    ],
    "condition": [
        (3, "BOUND($variable)"),
        (2, "($variable $equality $constant)"),
        (2, "($value $equality $value)"),
        (3, "($value $comparison $literal)"),
        (1, "($literal $comparison $variable)"),
        (1, "(?b != ?c && ?b $comparison ?c)"),  # Oxigraph takes any term to be <= itself, an IRI too
        (1, "($variable >= $integer && ?b < $integer)"),
        (0.5, "(?b > $date && ?b <= $date)"),
        (1, "sameTerm($variable, $value)"),
        (1, "isIRI($variable)"),
        (1, "isLiteral($variable)"),
        (0.5, "isNumeric($variable)"),
        (0.5, '(LANG($variable) = "en")'),
        (0.5, 'REGEX(STR($variable), "[a1]$")'),
        (0.5, "STRSTARTS($variable, $string)"),
        (0.5, "CONTAINS(LCASE($variable), $string)"),
        (1, "($variable IN ($constant, $value))"),
        (0.5, "($variable NOT IN ($constant, $constant))"),
        (2, "(!$condition)"),
        (2, "($condition && $condition)"),
        (2, "($condition || $condition)"),
        (2, "(EXISTS $group)"),
        (2, "(NOT EXISTS $group)"),
    ],
    "triple": [
        (3, "?a $predicate ?b ."),
        (2, "?a $predicate ?c ."),
        (2, "?b $predicate ?c ."),
        (1, "?c $predicate ?d ."),
        (1, "?c $predicate ?a ."),
        (1, "?a $predicate $constant ."),
        (4, "$subject $predicate $object ."),
    ],
    "element": [
        (0, ""),
        (10, "$triple"),
        (2, "?a $link ?b ; $link $object ."),
        (1, "$end $path $end ."),
        (1, "?a $path ?b ."),
        (4, "OPTIONAL $group"),
        (3, "$group UNION $group"),
        (2, "MINUS $group"),
        (4, "FILTER ($condition)"),
        (2, "BIND ($value AS $target)"),
        (1, "VALUES $variable { $cell $cell $cell }"),
        (1, "VALUES ($variable $variable) { ($cell $cell) ($node $cell) }"),
        (1, "GRAPH $graph $group"),
        (1, "GRAPH ?g $group"),
        (0.3, "GRAPH $variable $group"),
        (1, "$group"),
        (2, "{ $select }"),
    ],
    "group": [
        (4, "{ $triple }"),
        (4, "{ $triple $element }"),
        (2, "{ $triple $element $element }"),
        (1, "{ $element }"),
        (2, "{ $element $element }"),
    ],
    "distinct": [(3, ""), (1, "DISTINCT ")],
    "direction": [(1, "ASC"), (1, "DESC")],
    "slice": [(1, ""), (2, "LIMIT 1"), (3, "LIMIT 3"), (1, "OFFSET 2"), (2, "LIMIT 4 OFFSET 1"), (0.2, "LIMIT 0")],
    "aggregate": [
        (4, "COUNT($distinct*)"),
        (4, "COUNT($distinct$value)"),
        (2, "SUM($distinct$value)", ORDERS),
        (1, "MIN($value)", ORDERS),
        (1, "MAX($value)", ORDERS),
        (0.5, "STRLEN(GROUP_CONCAT($distinct(STR($variable))))"),
    ],
    "having": [(4, ""), (1, "HAVING ($aggregate $comparison $integer)")],
    "select": [
        (5, "SELECT $distinct* $group"),
        (2, "SELECT $distinct$variable $group"),
        (2, "SELECT $distinct$variable $variable $group"),
        (1, "SELECT $variable ($value AS ?y) $group"),
        (2, "SELECT ($aggregate AS $target) $group $having"),
        (2, "SELECT ?a ($aggregate AS ?x) $group GROUP BY ?a $having"),
        (1, "SELECT ?b ($aggregate AS ?x) ($aggregate AS ?y) $group GROUP BY ?b $having"),
        (0.5, "SELECT ?p ($aggregate AS ?x) $group GROUP BY ?p"),
        (1, "SELECT $distinct?b ($aggregate AS ?x) $group GROUP BY ?a ?b"),
        (0.5, "SELECT ?y ($aggregate AS ?x) $group GROUP BY ($value AS ?y)"),
        (0.5, "SELECT * $group VALUES $variable { $cell $cell }"),
        (2, "$ordered", ORDERS),
    ],
    "ordered": [
        (1, "SELECT $distinct?b $group ORDER BY $direction(?b) $slice"),
        (1, "SELECT $distinct?a ?b $group ORDER BY $direction(?b) $direction(?a) $slice"),
        (1, "SELECT ?a ?c $group ORDER BY $direction($value) ?a ?c $slice"),
        (1, "SELECT ?b ($aggregate AS ?x) $group GROUP BY ?b ORDER BY $direction(?x) ?b $slice"),
    ],
    "dataset": [(1, "FROM $graph"), (2, "FROM :g1 FROM :g2"), (1, "FROM NAMED $graph"), (1, "FROM :g2 FROM NAMED :g1")],
    "made": [(2, "$end $link $end ."), (1, "$variable $predicate $constant ."), (1, "$end $link $end , $variable .")],
    "query": [
        (12, "$select"),
        (1, "SELECT * $dataset $group"),
        (0.5, "SELECT (COUNT(*) AS ?x) { SELECT * $group $slice }"),
        (0.5, "SELECT ?a (AVG($variable) AS ?x) $group GROUP BY ?a", ORDERS),
        (1, "ASK $group"),
        (1, "CONSTRUCT { $made $made } WHERE $group"),
        (0.5, "DESCRIBE $variable ?a WHERE $group"),
        (0.1, "DESCRIBE $node $node"),
    ],
    "fact": [(3, "$node $link $node ."), (2, "$node $link $constant .")],
    "facts": [(1, "$fact"), (2, "$fact $fact $fact"), (2, "$fact GRAPH $graph { $fact $fact }")],
    "quads": [(3, "$made"), (1, "GRAPH $graph { $made }"), (1, "$made GRAPH ?g { $made }")],
    "place": [(1, "DEFAULT"), (1, "GRAPH :g1"), (1, "GRAPH :g2")],
    "operation": [
        (1, "INSERT DATA { $facts }"),
        (1, "DELETE DATA { $facts }"),
        (2, "DELETE WHERE { $quads }"),
        (3, "INSERT { $quads } WHERE $group"),
        (3, "DELETE { $quads } WHERE $group"),
        (3, "DELETE { $quads } INSERT { $quads } WHERE $group"),
        (1, "WITH $graph DELETE { $quads } INSERT { $quads } WHERE $group"),
        (1, "INSERT { $quads } USING $graph USING NAMED $graph WHERE $group"),
        (0.5, "CLEAR SILENT $place"),
        (0.2, "CLEAR NAMED"),
        (0.5, "ADD $place TO $place"),
        (0.5, "COPY $place TO $place"),
    ],
    "update": [(2, "$operation"), (2, "$operation ; $operation"), (0.5, "$operation ; MOVE $place TO $place")],
}
NESTING = {"group", "path", "value", "condition", "select"}
PLACEHOLDER = re.compile(r"\$([a-z]+)")


@dataclass(frozen=True)
class Part:
    kind: str
    template: str
    children: tuple

    def __str__(self):
        children = iter(self.children)
        return PLACEHOLDER.sub(lambda _: str(next(children)), self.template)

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def smaller(self):
        """Parts that may do instead: the simplest of its kind, one from within it, or itself with a smaller child."""
        candidates = [simplest(self.kind), *(part for part in self.walk() if part.kind == self.kind)]
        yield from (part for part in candidates if len(str(part)) < len(str(self)))
        for i, child in enumerate(self.children):
            for other in child.smaller():
                yield replace(self, children=(*self.children[:i], other, *self.children[i + 1 :]))


def simplest(kind):
    template = GRAMMAR[kind][0][1]
    return Part(kind, template, tuple(map(simplest, PLACEHOLDER.findall(template))))


class Generator:
    """Odd terms are those that are equal in value, ill-formed or hard to compare."""

    def __init__(self, chance, with_odd_terms):
        self.chance = chance
        self.with_odd_terms = with_odd_terms

    def allows(self, rule, depth):
        if depth <= 0 and NESTING & set(PLACEHOLDER.findall(rule[1])):
            return False
        return ORDERS not in rule if self.with_odd_terms else rule[1] != "$odd"

    def part(self, kind, depth=3):
        rules = [rule for rule in GRAMMAR[kind] if self.allows(rule, depth)] or GRAMMAR[kind][:1]
        template = self.chance.choices(rules, [rule[0] for rule in rules])[0][1]
        below = depth - (kind in NESTING)
        return Part(kind, template, tuple(self.part(child, below) for child in PLACEHOLDER.findall(template)))

    def quads(self, count):
        """In TriG. Larger graphs get more nodes and numbers than queries name."""

        def spread(fact):
            return re.sub(r"(?<=:n)\d|(?<= )\d(?= )", lambda _: str(self.chance.randrange(max(4, count // 12))), fact)

        places = self.chance.choices(["{}", "GRAPH :g1 {{ {} }}", "GRAPH :g2 {{ {} }}"], [3, 1, 1], k=count)
        return [place.format(spread(str(self.part("fact")))) for place in places]
