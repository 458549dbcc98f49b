/* Equality and order of values: SPARQL's operators, and the total order of ORDER BY. */
#include "rdf/moment.h"
#include "rdf/number.h"

#include <glib.h>
#include <math.h>
#include <xxhash.h>

/* Values of different ranks order by rank. */
typedef enum {
    RANK_NONE,
    RANK_BLANK,
    RANK_IRI,
    RANK_BOOLEAN,
    RANK_NUMBER,
    RANK_DATE,
    RANK_TIME,
    RANK_DURATION,
    RANK_STRING,
    RANK_OPAQUE,
} Rank;

enum { RANK_BITS = 4 };

static const Rank ranks[] = {
    [VALUE_NONE] = RANK_NONE,       [VALUE_BLANK] = RANK_BLANK,        [VALUE_IRI] = RANK_IRI,
    [VALUE_STRING] = RANK_STRING,   [VALUE_LANG_STRING] = RANK_STRING, [VALUE_OPAQUE] = RANK_OPAQUE,
    [VALUE_BOOLEAN] = RANK_BOOLEAN, [VALUE_INTEGER] = RANK_NUMBER,     [VALUE_DECIMAL] = RANK_NUMBER,
    [VALUE_FLOAT] = RANK_NUMBER,    [VALUE_DOUBLE] = RANK_NUMBER,      [VALUE_DATE_TIME] = RANK_DATE,
    [VALUE_DATE] = RANK_DATE,       [VALUE_YEAR_MONTH] = RANK_DATE,    [VALUE_YEAR] = RANK_DATE,
    [VALUE_TIME] = RANK_TIME,       [VALUE_DURATION] = RANK_DURATION,
};

static int compare_languages(Text a, Text b)
{
    size_t shared = MIN(a.length, b.length);
    int order = shared ? g_ascii_strncasecmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

bool value_same_language(const Value *a, const Value *b)
{
    return compare_languages(a->qualifier, b->qualifier) == 0;
}

int value_order(const Value *a, const Value *b)
{
    Rank rank = ranks[a->kind];
    if (rank != ranks[b->kind])
        return (int)rank - (int)ranks[b->kind];
    switch (rank) {
    case RANK_BOOLEAN: return a->boolean - b->boolean;
    case RANK_NUMBER: return number_order(a, b);
    case RANK_DATE:
    case RANK_TIME: return moment_order(&a->moment, &b->moment);
    case RANK_DURATION: return (a->nanoseconds > b->nanoseconds) - (a->nanoseconds < b->nanoseconds);
    default: break;
    }
    int order = text_compare(a->text, b->text);
    if (order)
        return order;
    return rank == RANK_STRING ? compare_languages(a->qualifier, b->qualifier)
                               : text_compare(a->qualifier, b->qualifier);
}

/* Bits that order as the double does, with NaN first. */
static uint64_t real_key(double real)
{
    const uint64_t sign = UINT64_C(1) << 63;
    if (isnan(real))
        return 0;
    if (real == 0)
        return sign;
    uint64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}

static uint64_t text_key(Text text)
{
    uint64_t bytes = 0;
    if (text.length >= sizeof bytes)
        memcpy(&bytes, text.data, sizeof bytes);
    else if (text.length)
        memcpy(&bytes, text.data, text.length);
    return GUINT64_FROM_BE(bytes);
}

static uint64_t key_within_rank(const Value *value)
{
    switch (ranks[value->kind]) {
    case RANK_BOOLEAN: return value->boolean ? UINT64_MAX : 0;
    case RANK_NUMBER: return real_key(number_to_double(value));
    case RANK_DATE:
    case RANK_TIME: return real_key((double)moment_seconds(&value->moment));
    case RANK_DURATION: return real_key((double)value->nanoseconds);
    default: return text_key(value->text);
    }
}

uint64_t value_order_key(const Value *value)
{
    return (uint64_t)ranks[value->kind] << (64 - RANK_BITS) | key_within_rank(value) >> RANK_BITS;
}

Comparison value_compare(const Value *a, const Value *b)
{
    if (value_is_number(a) && value_is_number(b))
        return number_compare(a, b);
    if (a->kind != b->kind || !value_is_literal(a) || a->kind == VALUE_OPAQUE ||
        (a->kind == VALUE_LANG_STRING && !value_same_language(a, b)))
        return COMPARISON_ERROR;
    if (value_is_moment(a))
        return moment_compare(&a->moment, &b->moment);
    int order = value_order(a, b);
    return (Comparison)((order > 0) - (order < 0));
}

/* Whether a literal of unknown value could be equal to this. */
static bool may_equal_opaque(const Value *value)
{
    return value_is_literal(value) && value->kind != VALUE_LANG_STRING;
}

Truth value_equal(const Value *a, const Value *b)
{
    if (!a->kind || !b->kind)
        return TRUTH_ERROR;
    if (a->kind == VALUE_OPAQUE || b->kind == VALUE_OPAQUE) {
        if (value_order(a, b) == 0)
            return TRUTH_TRUE;
        return may_equal_opaque(a) && may_equal_opaque(b) ? TRUTH_ERROR : TRUTH_FALSE;
    }
    if (a->kind != b->kind && !(value_is_number(a) && value_is_number(b)))
        return TRUTH_FALSE;
    if (a->kind <= VALUE_LANG_STRING)
        return truth_of(text_equal(a->text, b->text) && value_same_language(a, b));
    Comparison comparison = value_compare(a, b);
    return comparison == COMPARISON_ERROR ? TRUTH_ERROR : truth_of(comparison == COMPARISON_EQUAL);
}

uint64_t value_hash(const Value *value)
{
    if (value->kind <= VALUE_OPAQUE)
        return XXH3_64bits(value->text.data, value->text.length);
    if (!value_is_number(value))
        return XXH3_64bits(&(uint64_t){value_order_key(value)}, sizeof(uint64_t));
    /* A number may be compared as a float. Adding zero makes -0 into 0. */
    return XXH3_64bits(&(float){(float)number_to_double(value) + 0.0F}, sizeof(float));
}
