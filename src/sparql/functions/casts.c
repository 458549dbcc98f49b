/* XPath's constructor functions (SPARQL 1.1, section 17.5), for every datatype whose values we know. */
#include "sparql/functions/call.h"

#include "base/trim.h"
#include "rdf/moment.h"
#include "rdf/number.h"

/* The result has the canonical form. `kind` is VALUE_BOOLEAN or later. */
static Value convert(const Value *value, ValueKind kind, Arena *arena)
{
    bool to_number = kind >= VALUE_INTEGER && kind <= VALUE_DOUBLE;
    if (kind == VALUE_BOOLEAN && (value_is_number(value) || value->kind == VALUE_BOOLEAN))
        return value_boolean(value_is_true(value));
    if (to_number && value_is_number(value))
        return number_convert(value, kind, arena);
    if (to_number && value->kind == VALUE_BOOLEAN) {
        Value bit = value_integer(value->boolean);
        return number_convert(&bit, kind, arena);
    }
    if (kind >= VALUE_DATE_TIME && kind <= VALUE_TIME && value_is_moment(value))
        return moment_convert(value, kind);
    if (kind == VALUE_DURATION && value->kind == VALUE_DURATION)
        return (Value){.kind = kind, .nanoseconds = value->nanoseconds};
    return TYPE_ERROR;
}

static Value cast_to(const Value *value, ValueKind kind, Arena *arena)
{
    if (value->kind != VALUE_STRING)
        return convert(value, kind, arena);
    Value parsed = {.text = text_trim(value->text)};
    return value_parse_as(&parsed, kind) ? convert(&parsed, kind, arena) : TYPE_ERROR;
}

static Value cast(Call *call)
{
    return cast_to(call->arguments[0], (ValueKind)call->function->variant, call->scratch);
}

static Value cast_to_subtype(Call *call)
{
    Value general = cast(call);
    if (!general.kind)
        return TYPE_ERROR;
    Term term = term_typed(value_text(&general, call->scratch), text_of(call->function->name));
    Value special;
    value_from_term(&term, &special);
    return special.kind == general.kind ? special : TYPE_ERROR;
}

static Value cast_to_string(Call *call)
{
    const Value *value = call->arguments[0];
    if (value->kind <= VALUE_OPAQUE)
        return value->kind == VALUE_BLANK ? TYPE_ERROR : value_string(value->text);
    Value canonical = convert(value, value->kind, call->scratch);
    return value_string(value_text(&canonical, call->scratch));
}

const Function cast_functions[] = {
    {XSD_NS "string", 1, 1, .apply = cast_to_string},
    {XSD_NS "boolean", 1, 1, cast, .variant = VALUE_BOOLEAN},
    {XSD_NS "integer", 1, 1, cast, .variant = VALUE_INTEGER},
    {XSD_NS "decimal", 1, 1, cast, .variant = VALUE_DECIMAL},
    {XSD_NS "float", 1, 1, cast, .variant = VALUE_FLOAT},
    {XSD_NS "double", 1, 1, cast, .variant = VALUE_DOUBLE},
    {XSD_NS "dateTime", 1, 1, cast, .variant = VALUE_DATE_TIME},
    {XSD_NS "date", 1, 1, cast, .variant = VALUE_DATE},
    {XSD_NS "gYearMonth", 1, 1, cast, .variant = VALUE_YEAR_MONTH},
    {XSD_NS "gYear", 1, 1, cast, .variant = VALUE_YEAR},
    {XSD_NS "time", 1, 1, cast, .variant = VALUE_TIME},
    {XSD_NS "dayTimeDuration", 1, 1, cast, .variant = VALUE_DURATION},
    {XSD_NS "int", 1, 1, cast_to_subtype, .variant = VALUE_INTEGER},
    {XSD_NS "long", 1, 1, cast_to_subtype, .variant = VALUE_INTEGER},
    {XSD_NS "nonNegativeInteger", 1, 1, cast_to_subtype, .variant = VALUE_INTEGER},
    {0},
};
