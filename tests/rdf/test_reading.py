"""What the readers make of unusual and of broken documents."""

import random

import pyoxigraph as ox
import pytest

from support.documents import parse, read_documents
from support.w3c import assert_same_graph

BASE = "http://example.org/a/b?c"
WINDOW = 128 * 1024


def xml(properties, prolog=""):
    """An RDF/XML document whose properties start at line 3, column 3."""
    return (
        f'{prolog}<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://e/">\n'
        f'<rdf:Description rdf:about="http://e/s">\n  {properties}\n</rdf:Description></rdf:RDF>\n'
    )


@pytest.fixture
def read(gptkb, tmp_path):
    """Gives, for each text or bytes, its quads or the error after the file's name."""

    def read_all(extension, *contents):
        paths = [tmp_path / f"{number}.{extension}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        outcomes = read_documents(gptkb, [(path, BASE) for path in paths])
        return [item.partition(f".{extension}:")[2] if isinstance(item, str) else item for item in outcomes]

    return read_all


LAUGHS = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))

REFUSALS = {
    "ttl": [
        ("<s> <p> <o> .\n<é> <p> x:o .", "2:9: the prefix 'x:' is not declared"),
        ("\ufeff<s> <p> ; .", "1:9: expected an object, not ';'"),
        ("<s> <p> <o>\r\n<s> <p> <o> .", "2:1: expected ',', ';' or '.', not '<s>'"),
        ("<s> <p> <o", "1:11: the IRI has no closing '>'"),
        ("<s> <p> <a b> .", "1:11: an IRI cannot hold a space"),
        ('<s> <p> "a\nb" .', "1:11: the string has no closing quote on its line"),
        ('<s> <p> """a' + "\n" * WINDOW, "1:9: the string has no closing quote"),
        ('<s> <p> "\\ud800" .', "1:10: this escape stands for no character"),
        (b'<s> <p> "caf\xe9" .', "1:13: this is not UTF-8"),
        ("<s> <p> <o> .".encode("utf-16"), "1:1: this is not UTF-8"),
        ("<g> { <s> <p> <o> }", "1:5: Turtle has no graphs in braces; is this TriG?"),
        ("<s> <p> " + "[<p>" * 50_000, "1:4009: brackets are nested more than 1000 deep"),
        ("<s> <p> " + "(" * 50_000, "1:1009: brackets are nested more than 1000 deep"),
        ("<s> <p> <o> .\n" * 30_000 + "<s> <p>", "30001:8: expected an object, but the text ends"),
        ("<é> <p> <o> . " * 30_000 + "!", "1:420001: '!' cannot stand here"),
        ("<s>\u00a0<p> <o> .", "1:4: the character U+00A0 cannot stand here"),
    ],
    "nt": [
        ("<s> <e:p> <e:o> .", "1:1: <s> is a relative IRI, which N-Triples does not allow"),
        ("<e:s> <e:p> <e:o> <e:g> .", "1:19: expected '.', not '<e:g>'"),
    ],
    "rdf": [
        (xml("<e:p>a</e:q>"), "3:9: Opening and ending tag mismatch"),
        (xml("")[:-11], "4:19: the text ends inside an element"),
        ("@prefix e: <http://e/> .", "1:1: this is not XML"),
        ("<html><body>Not found</body></html>", "without a namespace is forbidden"),
        (xml('<e:p rdf:resource="http://a b"/>'), "3:3: <http://a b> is not a valid IRI"),
        (xml('<e:p xml:lang="en GB">a</e:p>'), "'en GB' is not a language tag"),
        (xml(f'<e:p xml:lang="{"a" * 300}">a</e:p>'), "3:3: a language tag is longer than 255"),
        (xml('<e:p rdf:resource="http://e/o">lost</e:p>'), "3:38: text cannot stand beside"),
        (xml("<e:p>lost <e:b/></e:p>"), "3:13: text cannot stand beside"),
        (xml('<e:p rdf:parseType="Resource">' * 50_000), "elements are nested more than 1000 deep"),
        (xml("<e:p>&a9;</e:p>", f'<!DOCTYPE rdf:RDF [<!ENTITY a0 "ha">{LAUGHS}]>'), "entity"),
    ],
}


@pytest.mark.parametrize("extension", REFUSALS)
def test_an_error_has_its_place_and_cause(read, extension):
    contents, messages = zip(*REFUSALS[extension], strict=True)
    for outcome, message in zip(read(extension, *contents), messages, strict=True):
        assert message in outcome


def test_xml_reads_no_other_file(read, tmp_path):
    text, declarations = tmp_path / "secret.txt", tmp_path / "secret.dtd"
    text.write_text("hidden")
    declarations.write_text('<!ENTITY x "hidden">')
    prologs = [
        f'<!DOCTYPE rdf:RDF [<!ENTITY x SYSTEM "{text.as_uri()}">]>',
        f'<!DOCTYPE rdf:RDF [<!ENTITY % p SYSTEM "{declarations.as_uri()}"> %p;]>',
        f'<!DOCTYPE rdf:RDF SYSTEM "{declarations.as_uri()}">',
    ]
    general, parameter, subset = read("rdf", *(xml("<e:p>&x;</e:p>", prolog) for prolog in prologs))
    assert "the external entity 'x' is not read" in general
    assert "the external entity 'p' is not read" in parameter
    assert "Entity 'x' not defined" in subset


def test_xml_in_any_encoding_and_with_its_own_entities(read):
    def document(encoding):
        prolog = f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE rdf:RDF [<!ENTITY e "http://e/">]>'
        return xml('<e:p xml:lang="en-GB">é</e:p><e:p rdf:resource="&e;o"/>', prolog).encode(encoding)

    expected = parse('<http://e/s> <http://e/p> "é"@en-GB .\n<http://e/s> <http://e/p> <http://e/o> .')
    assert read("rdf", *map(document, ["utf-8", "utf-16", "iso-8859-1"])) == [expected] * 3


def test_xml_lang_applies_to_property_attributes(read):
    text = """<e:T xmlns:e="http://e/" xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:lang="fr" e:p="fr>">
        <e:q xml:lang="de" e:p="de"/><e:q e:p="fr"></e:q><e:p xml:lang="">none</e:p>
        <e:q><e:T xml:lang="" e:p="none>"/></e:q><e:p r:datatype="http://www.w3.org/2001/XMLSchema#string">none</e:p>
    </e:T>"""
    for quads in read("rdf", text, text.encode("utf-16")):
        literals = [quad.object for quad in quads if isinstance(quad.object, ox.Literal)]
        assert len(literals) == 6
        assert [term.language or "none" for term in literals] == [term.value.rstrip(">") for term in literals]


def test_named_blank_nodes_are_never_taken_for_unnamed_ones(read):
    [from_xml] = read("rdf", xml('<e:p rdf:nodeID="genid1"/><e:p rdf:parseType="Resource"/>'))
    [from_turtle] = read("ttl", "<s> <p> _:1, _:b1, _:B1, [] .")
    assert len({quad.object for quad in from_xml}) == 2
    assert len({quad.object for quad in from_turtle}) == 4


EVERY_TOKEN = r'''# a comment
@prefix e.é: <http://e/\u00e9/> . PREFIX : <../x#>
GRAPH e.é:g { e.é:a.b..c\,%20 a :, _:b.1, "é\U0001F600\n"@en-GB, 'a'^^:t ; :p -1.5e+10, 1.5, 12, true. }
[ :p ( """a ""b""
c""" :𝒳 ) ] <q> 7.
'''


def test_a_token_may_lie_across_the_end_of_the_window(read):
    paddings = [" " * (WINDOW - offset) for offset in range(len(EVERY_TOKEN.encode()) + 20)]
    expected = list(ox.parse(EVERY_TOKEN, ox.RdfFormat.TRIG, base_iri=BASE, lenient=True))
    for quads in read("trig", *(padding + EVERY_TOKEN for padding in paddings)):
        assert_same_graph(quads, expected)


def test_terms_and_comments_may_be_longer_than_the_window(read):
    long = "é." * WINDOW + "x"
    [[quad]] = read("ttl", f'#{long}\n@prefix : <e:> . <e:{long}> :{long} "{long}" .')
    assert [quad.subject.value, quad.predicate.value, quad.object.value] == [f"e:{long}", f"e:{long}", long]


def test_damaged_documents_are_judged_as_by_another_parser(read):
    def damaged(generator):
        text = list(EVERY_TOKEN)
        for _ in range(generator.randint(1, 2)):
            position = generator.randrange(len(text))
            text[position : position + generator.randint(0, 3)] = generator.choice(["", *" \n.;,[](){}\"'#:_1e"])
        return "".join(text)

    texts = [damaged(random.Random(seed)) for seed in range(400)]
    accepted = 0
    for text, outcome in zip(texts, read("trig", *texts), strict=True):
        try:
            expected = list(ox.parse(text, ox.RdfFormat.TRIG, base_iri=BASE))
        except SyntaxError as error:
            # The other parser checks IRIs and language tags beyond the grammar.
            assert isinstance(outcome, str) or "IRI" in str(error) or "tag" in str(error), text
        else:
            assert not isinstance(outcome, str), text
            assert_same_graph(
                ox.parse(ox.serialize(outcome, format=ox.RdfFormat.N_QUADS), ox.RdfFormat.N_QUADS), expected
            )
            accepted += 1
    assert 40 < accepted < 360
