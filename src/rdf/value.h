/* RDF terms with their XSD values: what expressions compute with.
 *
 * A value made from a term keeps that term exactly, as a view of its text. A computed number, boolean or
 * date has no text until value_to_term() writes its canonical form.
 */
#pragma once

#include "rdf/term.h"

#include <stdint.h>

typedef enum {
    VALUE_NONE = TERM_NONE, /* unbound, or an error */
    VALUE_BLANK = TERM_BLANK,
    VALUE_IRI = TERM_IRI,
    VALUE_STRING = TERM_STRING,
    VALUE_LANG_STRING = TERM_LANG_STRING,
    VALUE_OPAQUE = TERM_TYPED, /* an unknown datatype, or text that its datatype does not allow */
    VALUE_BOOLEAN,
    VALUE_INTEGER, /* and its subtypes; the four kinds of number are in order of promotion */
    VALUE_DECIMAL,
    VALUE_FLOAT,
    VALUE_DOUBLE,
    VALUE_DATE_TIME, /* from here to VALUE_TIME, a Moment */
    VALUE_DATE,
    VALUE_YEAR_MONTH,
    VALUE_YEAR,
    VALUE_TIME,
    VALUE_DURATION, /* xsd:dayTimeDuration */
} ValueKind;

__extension__ typedef __int128 Int128;

/* A local date and time. What its kind does not have is as in 1972-01-01T00:00:00. */
typedef struct {
    int32_t year;
    uint8_t month, day, hour, minute, second;
    bool has_zone;
    int16_t zone_minutes;
    uint32_t nanosecond;
} Moment;

typedef struct {
    ValueKind kind;
    uint8_t scale;  /* an integer or decimal is coefficient / 10^scale, */
    bool is_big;    /* unless it has too many digits for that; then only its text holds it */
    Text text;      /* as in Term; the data is NULL where it is yet to be written */
    Text qualifier; /* as in Term; empty where the kind implies the datatype */
    union {
        bool boolean;
        Int128 coefficient;
        double real; /* floats too */
        Moment moment;
        Int128 nanoseconds; /* of a duration */
    };
} Value;

/* ---- Making values ---- */

/* Finds the value of a VALUE_OPAQUE, if it has one. Only value_from_term() needs it. */
void value_parse(Value *value);

/* Reads value->text as a kind from VALUE_BOOLEAN on. False leaves the value as it was. */
bool value_parse_as(Value *value, ValueKind kind);

/* The value borrows the term's text. */
static inline void value_from_term(const Term *term, Value *value)
{
    *value = (Value){.kind = (ValueKind)term->kind, .text = term->text, .qualifier = term->qualifier};
    if (term->kind == TERM_TYPED)
        value_parse(value);
}

static inline Value value_string(Text text)
{
    return (Value){.kind = VALUE_STRING, .text = text};
}

static inline Value value_boolean(bool boolean)
{
    return (Value){.kind = VALUE_BOOLEAN, .boolean = boolean};
}

static inline Value value_integer(int64_t integer)
{
    return (Value){.kind = VALUE_INTEGER, .coefficient = integer};
}

/* An xsd:date without a time zone. The day must exist. */
static inline Value value_date(int32_t year, unsigned month, unsigned day)
{
    return (Value){.kind = VALUE_DATE,
                   .moment = {.year = year, .month = (uint8_t)month, .day = (uint8_t)day}};
}

/* ---- Reading them ---- */

static inline bool value_is_literal(const Value *value)
{
    return value->kind >= VALUE_STRING;
}

static inline bool value_is_string(const Value *value)
{
    return value->kind == VALUE_STRING || value->kind == VALUE_LANG_STRING;
}

static inline bool value_is_number(const Value *value)
{
    return value->kind >= VALUE_INTEGER && value->kind <= VALUE_DOUBLE;
}

static inline bool value_is_moment(const Value *value)
{
    return value->kind >= VALUE_DATE_TIME && value->kind <= VALUE_TIME;
}

/* The IRI, label or lexical form: the value's own text, or else written in `arena`. */
Text value_text(const Value *value, Arena *arena);

/* The datatype IRI of a literal. */
Text value_datatype(const Value *value);

/* The term's text is the value's own, or static, or in `arena`. VALUE_NONE gives TERM_NONE. */
void value_to_term(const Value *value, Arena *arena, Term *term);

/* Whether its term is exactly that of value_integer(*integer), or of value_boolean(*boolean).
 * Neither makes text. */
bool value_as_integer(const Value *value, int64_t *integer);
bool value_as_boolean(const Value *value, bool *boolean);

typedef enum { TRUTH_FALSE, TRUTH_TRUE, TRUTH_ERROR } Truth;

static inline Truth truth_of(bool boolean)
{
    return boolean ? TRUTH_TRUE : TRUTH_FALSE;
}

/* The effective boolean value. */
Truth value_truth(const Value *value);

/* Whether a FILTER keeps a solution whose condition has this value. */
static inline bool value_is_true(const Value *value)
{
    return value->kind == VALUE_BOOLEAN ? value->boolean : value_truth(value) == TRUTH_TRUE;
}

/* ---- Comparing them ---- */

/* Whether two strings have the same language tag, in any letter case, or both have none. */
bool value_same_language(const Value *a, const Value *b);

/* SPARQL's `=`. */
Truth value_equal(const Value *a, const Value *b);

typedef enum {
    COMPARISON_LESS = -1,
    COMPARISON_EQUAL,
    COMPARISON_GREATER,
    COMPARISON_UNORDERED, /* one is NaN, so each of `<`, `<=`, `>` and `>=` is false */
    COMPARISON_ERROR,
} Comparison;

/* For SPARQL's `<`, `<=`, `>` and `>=`. */
Comparison value_compare(const Value *a, const Value *b);

/* Negative, zero or positive: a total preorder for ORDER BY, MIN and MAX that agrees with `<`.
 *
 *   none, blank nodes, IRIs, booleans, numbers, dates, times, durations, strings, other literals
 *
 * Different terms can tie, as 1 and 1.0 do. IRIs and strings are in code point order. */
int value_order(const Value *a, const Value *b);

/* If a's key is less than b's, a orders before b. Equal keys say nothing. */
uint64_t value_order_key(const Value *value);

/* The same for values that are equal. */
uint64_t value_hash(const Value *value);
