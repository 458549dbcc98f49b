"""The steps "literals" and "types"."""

from support.consolidating import Kb

INTEGERS = ["10", "20", "30", "40", "50", "60", "70", "80"]
DATES = [f"2001-02-{day}" for day in range(11, 25)]

# For each relation: the values that make it of a kind, and what becomes of the others.
CASES = {
    "height": (
        INTEGERS,
        {"-5": "-5 integer", "0": "0 integer", "1,234,567": "1234567 integer", "2.50": "2.50 decimal"},
    ),
    "agent": (INTEGERS, {"007": None, "+49": None, "12 km": None, "1e5": None, "1234567890123456": None, "3,5": None}),
    "population": (INTEGERS, {"12,000": None, "1.500": None}),
    "visitors": (["1,000,000"], {"12,000": "12000 integer"}),
    "ziyaret": ([*INTEGERS, "0.5"], {"1.500": None, "1.000.000": None}),
    **{name: ([], {"10115": None, "90210": None}) for name in ["postalCode", "postcodes", "pincode", "ZIP5", "zips"]},
    "sector": ([], {"10115": None, "90210": None, "02139": None}),
    "motto": ([], {"42": None, "Veritas": None, "Lux": None}),
    "born": (
        DATES,
        {
            "March 14, 1879": "1879-03-14 date",
            "14th of Sept. 1879": "1879-09-14 date",
            "4 JULY 776": "0776-07-04 date",
            "25/12/1990": "1990-12-25 date",
            "12/25/1990": "1990-12-25 date",
            "1990/3/4": "1990-03-04 date",
            "May 1990": "1990-05 gYearMonth",
            **dict.fromkeys(["03/04/1990", "c. 1750 BC", "1990-02-30", "February 29, 1900", "1880", "2010-11"]),
            **dict.fromkeys(["Apollo 11, 1969", "March 15, 44 BC", "Mayor 1990"]),
        },
    ),
}


def test_values_are_typed_only_where_their_reading_is_certain(gptkb, kb):
    turtle = "".join(
        f':{relation}_{n} p:{relation} "{text}" .\n'
        for relation, (usual, others) in CASES.items()
        for n, text in enumerate([*others, *usual])
    )
    typed = Kb(gptkb, kb).load(turtle)
    typed.consolidate("literals")
    values = {subject: value for subject, _, value in typed.triples()}
    for relation, (_, others) in CASES.items():
        for n, (text, expected) in enumerate(others.items()):
            assert values[f":{relation}_{n}"] == ('"{}"^^xsd:{}'.format(*expected.split()) if expected else f'"{text}"')


def test_values_that_are_typed_already_count_towards_the_kind(gptkb, kb):
    typed = Kb(gptkb, kb).load(':A p:size 1, 2, "3", "big" .')
    typed.consolidate("literals")
    assert (":A", '"3"^^xsd:integer') in typed.triples("p:size")


def test_types_mirror_classes_however_they_are_written(gptkb, kb):
    typed = Kb(gptkb, kb).load(':A p:instanceOf :Person . :B p:instanceOf "Person", "rock band (UK)" .')
    typed.consolidate("types")
    assert typed.triples("rdf:type") == {(":A", ":Person"), (":B", ":Person"), (":B", ":rock_band_%28UK%29")}


def test_types_follow_a_later_merge_of_classes(alike):
    alike.load(":A p:instanceOf :person . :B p:instanceOf :person . :C p:instanceOf :Person .").consolidate("types")
    alike.consolidate("classes")
    assert alike.triples("rdf:type") == alike.triples("p:instanceOf") == {(f":{s}", ":person") for s in "ABC"}
