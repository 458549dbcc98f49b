#include "rdf/value.h"

#include "rdf/moment.h"
#include "rdf/number.h"

#include <glib.h>
#include <math.h>

#define XSD(name) TEXT_INIT(XSD_NS name)

/* The datatype that each kind has unless it says otherwise. */
static const Text datatypes[] = {
    [VALUE_STRING] = XSD("string"),
    [VALUE_LANG_STRING] = TEXT_INIT(RDF_NS "langString"),
    [VALUE_BOOLEAN] = XSD("boolean"),
    [VALUE_INTEGER] = XSD("integer"),
    [VALUE_DECIMAL] = XSD("decimal"),
    [VALUE_FLOAT] = XSD("float"),
    [VALUE_DOUBLE] = XSD("double"),
    [VALUE_DATE_TIME] = XSD("dateTime"),
    [VALUE_DATE] = XSD("date"),
    [VALUE_YEAR_MONTH] = XSD("gYearMonth"),
    [VALUE_YEAR] = XSD("gYear"),
    [VALUE_TIME] = XSD("time"),
    [VALUE_DURATION] = XSD("dayTimeDuration"),
};

/* Beyond every small integer. */
#define UNBOUNDED ((Int128)1 << 126)

typedef struct {
    Text iri;
    Int128 low, high;
} IntegerSubtype;

static const IntegerSubtype integer_subtypes[] = {
    {XSD("int"), INT32_MIN, INT32_MAX},         {XSD("long"), INT64_MIN, INT64_MAX},
    {XSD("short"), INT16_MIN, INT16_MAX},       {XSD("byte"), INT8_MIN, INT8_MAX},
    {XSD("nonNegativeInteger"), 0, UNBOUNDED},  {XSD("positiveInteger"), 1, UNBOUNDED},
    {XSD("nonPositiveInteger"), -UNBOUNDED, 0}, {XSD("negativeInteger"), -UNBOUNDED, -1},
    {XSD("unsignedLong"), 0, UINT64_MAX},       {XSD("unsignedInt"), 0, UINT32_MAX},
    {XSD("unsignedShort"), 0, UINT16_MAX},      {XSD("unsignedByte"), 0, UINT8_MAX},
};

/* VALUE_OPAQUE unless it is the very datatype of a kind. */
static ValueKind kind_of_datatype(Text iri)
{
    for (ValueKind kind = VALUE_BOOLEAN; kind <= VALUE_DURATION; kind++) {
        Text known = datatypes[kind];
        if (iri.length == known.length && iri.data[iri.length - 1] == known.data[iri.length - 1] &&
            text_equal(iri, known))
            return kind;
    }
    return VALUE_OPAQUE;
}

static const IntegerSubtype *find_integer_subtype(Text iri)
{
    for (size_t i = 0; i < G_N_ELEMENTS(integer_subtypes); i++)
        if (text_equal(iri, integer_subtypes[i].iri))
            return &integer_subtypes[i];
    return NULL;
}

static Text boolean_text(bool boolean)
{
    return boolean ? TEXT("true") : TEXT("false");
}

static bool boolean_parse(Value *value)
{
    bool boolean = text_equal(value->text, boolean_text(true)) || text_equal(value->text, TEXT("1"));
    if (!boolean && !text_equal(value->text, boolean_text(false)) && !text_equal(value->text, TEXT("0")))
        return false;
    value->kind = VALUE_BOOLEAN;
    value->boolean = boolean;
    return true;
}

bool value_parse_as(Value *value, ValueKind kind)
{
    if (kind == VALUE_BOOLEAN)
        return boolean_parse(value);
    if (kind <= VALUE_DOUBLE)
        return number_parse(value, kind);
    return kind == VALUE_DURATION ? duration_parse(value) : moment_parse(value, kind);
}

static bool is_in_range(const Value *integer, const IntegerSubtype *subtype)
{
    if (integer->is_big)
        return integer->text.data[0] == '-' ? subtype->low == -UNBOUNDED : subtype->high == UNBOUNDED;
    return integer->coefficient >= subtype->low && integer->coefficient <= subtype->high;
}

static void parse_subtype(Value *value)
{
    const IntegerSubtype *subtype = find_integer_subtype(value->qualifier);
    Value parsed = *value;
    if (subtype ? number_parse(&parsed, VALUE_INTEGER) && is_in_range(&parsed, subtype)
                : text_equal(value->qualifier, TEXT(XSD_NS "dateTimeStamp")) &&
                      moment_parse(&parsed, VALUE_DATE_TIME) && parsed.moment.has_zone)
        *value = parsed;
}

void value_parse(Value *value)
{
    ValueKind kind = kind_of_datatype(value->qualifier);
    if (kind == VALUE_OPAQUE)
        parse_subtype(value);
    else if (value_parse_as(value, kind))
        value->qualifier = (Text){0};
}

Text value_text(const Value *value, Arena *arena)
{
    if (value->text.data || value->kind <= VALUE_OPAQUE)
        return value->text;
    if (value->kind == VALUE_BOOLEAN)
        return boolean_text(value->boolean);
    if (value_is_number(value))
        return number_write(value, arena_bytes(arena, NUMBER_TEXT_BYTES));
    return value->kind == VALUE_DURATION ? duration_write(value, arena) : moment_write(value, arena);
}

Text value_datatype(const Value *value)
{
    return value->kind >= VALUE_OPAQUE && value->qualifier.length ? value->qualifier : datatypes[value->kind];
}

void value_to_term(const Value *value, Arena *arena, Term *term)
{
    if (value->kind <= VALUE_OPAQUE)
        *term = (Term){(TermKind)value->kind, value->text, value->qualifier};
    else
        *term = (Term){TERM_TYPED, value_text(value, arena), value_datatype(value)};
}

static bool is_canonical_integer(Text text)
{
    char first = text.data[text.data[0] == '-'];
    return first != '+' && (first != '0' || text.length == 1);
}

bool value_as_integer(const Value *value, int64_t *integer)
{
    if (value->kind != VALUE_INTEGER || value->is_big || value->qualifier.length ||
        (value->text.data && !is_canonical_integer(value->text)))
        return false;
    *integer = (int64_t)value->coefficient;
    return *integer == value->coefficient;
}

bool value_as_boolean(const Value *value, bool *boolean)
{
    if (value->kind != VALUE_BOOLEAN || value->text.length == 1)
        return false;
    *boolean = value->boolean;
    return true;
}

static bool is_boolean_or_numeric(Text datatype)
{
    ValueKind kind = kind_of_datatype(datatype);
    return (kind >= VALUE_BOOLEAN && kind <= VALUE_DOUBLE) || find_integer_subtype(datatype);
}

Truth value_truth(const Value *value)
{
    switch (value->kind) {
    case VALUE_BOOLEAN: return truth_of(value->boolean);
    case VALUE_STRING:
    case VALUE_LANG_STRING: return truth_of(value->text.length > 0);
    case VALUE_INTEGER:
    case VALUE_DECIMAL: return truth_of(value->is_big || value->coefficient);
    case VALUE_FLOAT:
    case VALUE_DOUBLE: return truth_of(value->real != 0 && !isnan(value->real));
    case VALUE_OPAQUE: return is_boolean_or_numeric(value->qualifier) ? TRUTH_FALSE : TRUTH_ERROR;
    default: return TRUTH_ERROR;
    }
}
