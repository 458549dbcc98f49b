/* XSD's dates, times and durations, in the proleptic Gregorian calendar with a year 0.
 * Years have up to nine digits. Digits of a second after the ninth stay in the text, but have no value. */
#pragma once

#include "rdf/value.h"

enum { NANOSECONDS_PER_SECOND = 1000000000, NANOSECOND_DIGITS = 9 };

/* Read value->text as a moment of `kind`, or as a duration. False leaves the value as it was. */
bool moment_parse(Value *value, ValueKind kind);
bool duration_parse(Value *value);

/* The canonical forms. */
Text moment_write(const Value *value, Arena *arena);
Text moment_write_zone(const Moment *moment, Arena *arena);
Text duration_write(const Value *value, Arena *arena);

/* The xsd:dateTime in UTC at so many microseconds since 1970. */
Value moment_at(int64_t microseconds);

/* Whether one kind of moment has all the parts of another, as a date has those of a year. */
bool moment_has_parts(ValueKind kind, ValueKind other);

/* XPath's cast to a kind of moment; VALUE_NONE where the value lacks the parts for it. */
Value moment_convert(const Value *value, ValueKind kind);

/* Whole seconds since 1970, taking UTC where there is no zone. */
int64_t moment_seconds(const Moment *moment);

/* On the time line, taking UTC where there is no zone. */
int moment_order(const Moment *a, const Moment *b);

/* XSD's order: where only one has a zone, it is an error unless every zone gives the same answer. */
Comparison moment_compare(const Moment *a, const Moment *b);
