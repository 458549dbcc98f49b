/* The functions on dates and times (SPARQL 1.1, section 17.4.5). Each takes any datatype with its part. */
#include "sparql/functions/call.h"

#include "rdf/moment.h"

typedef enum { PART_YEAR, PART_MONTH, PART_DAY, PART_HOURS, PART_MINUTES, PART_SECONDS } Part;

static Value now(Call *call)
{
    return moment_at(call->context->now);
}

static Value part_of(Call *call)
{
    static const ValueKind least_kind_with[] = {VALUE_YEAR, VALUE_YEAR_MONTH, VALUE_DATE,
                                                VALUE_TIME, VALUE_TIME,       VALUE_TIME};
    const Value *value = call->arguments[0];
    const Moment *moment = &value->moment;
    Part part = (Part)call->function->variant;
    if (!value_is_moment(value) || !moment_has_parts(value->kind, least_kind_with[part]))
        return TYPE_ERROR;
    switch (part) {
    case PART_YEAR: return value_integer(moment->year);
    case PART_MONTH: return value_integer(moment->month);
    case PART_DAY: return value_integer(moment->day);
    case PART_HOURS: return value_integer(moment->hour);
    case PART_MINUTES: return value_integer(moment->minute);
    default:
        return (Value){.kind = VALUE_DECIMAL,
                       .scale = NANOSECOND_DIGITS,
                       .coefficient = (Int128)moment->second * NANOSECONDS_PER_SECOND + moment->nanosecond};
    }
}

static Value zone_duration(Call *call)
{
    const Value *value = call->arguments[0];
    if (!value_is_moment(value) || !value->moment.has_zone)
        return TYPE_ERROR;
    return (Value){.kind = VALUE_DURATION,
                   .nanoseconds = (Int128)value->moment.zone_minutes * 60 * NANOSECONDS_PER_SECOND};
}

static Value zone_text(Call *call)
{
    const Value *value = call->arguments[0];
    return value_is_moment(value) ? value_string(moment_write_zone(&value->moment, call->scratch))
                                  : TYPE_ERROR;
}

const Function date_functions[] = {
    {"NOW", 0, 0, .apply = now},
    {"YEAR", 1, 1, part_of, .variant = PART_YEAR},
    {"MONTH", 1, 1, part_of, .variant = PART_MONTH},
    {"DAY", 1, 1, part_of, .variant = PART_DAY},
    {"HOURS", 1, 1, part_of, .variant = PART_HOURS},
    {"MINUTES", 1, 1, part_of, .variant = PART_MINUTES},
    {"SECONDS", 1, 1, part_of, .variant = PART_SECONDS},
    {"TIMEZONE", 1, 1, .apply = zone_duration},
    {"TZ", 1, 1, .apply = zone_text},
    {0},
};
