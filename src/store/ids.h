/* A term's id says what kind of term it is, and common values are ids outright.
 *
 *   0x00000001  IRIs            0x80000000  blank nodes        0xA0000000  integers, in order
 *   0x38000000  predicate IRIs  0x90000000  dates, in order    0xC0000000  never stored: a query's own terms
 *   0x40000000  literals        0x9F000000  false, true
 *
 * The first four ranges are dense, and filled in the order of arrival. Predicates have a range of their
 * own because close numbers pack into few bits. Only canonical spellings are inline, so an id gives back
 * the exact text.
 */
#pragma once

#include "rdf/term.h"

#include <stdint.h>

typedef uint32_t TermId;

#define NO_ID 0u /* unbound, unknown, or the default graph */
#define FIRST_IRI_ID 1u
#define FIRST_PREDICATE_ID 0x38000000u
#define FIRST_LITERAL_ID 0x40000000u
#define FIRST_BLANK_ID 0x80000000u
#define FIRST_DATE_ID 0x90000000u
#define FALSE_ID 0x9F000000u
#define TRUE_ID 0x9F000001u
#define FIRST_INTEGER_ID 0xA0000000u
#define ZERO_ID 0xB0000000u
#define FIRST_LOCAL_ID 0xC0000000u

typedef struct {
    unsigned year, month, day;
} InlineDate;

static inline bool id_in(TermId id, TermId first, TermId end)
{
    return id - first < end - first;
}

static inline bool id_is_inline(TermId id)
{
    return id_in(id, FIRST_DATE_ID, FIRST_LOCAL_ID);
}

static inline bool id_is_integer(TermId id)
{
    return id_in(id, FIRST_INTEGER_ID, FIRST_LOCAL_ID);
}

static inline bool id_is_date(TermId id)
{
    return id_in(id, FIRST_DATE_ID, FALSE_ID);
}

static inline int32_t id_integer(TermId id)
{
    return (int32_t)(id - ZERO_ID);
}

static inline InlineDate id_date(TermId id)
{
    return (InlineDate){(id - FIRST_DATE_ID) >> 9, id >> 5 & 15, id & 31};
}

/* NO_ID if it is too large. */
static inline TermId id_of_integer(int64_t value)
{
    const int64_t bound = ZERO_ID - FIRST_INTEGER_ID;
    return value >= -bound && value < bound ? ZERO_ID + (TermId)value : NO_ID;
}

/* NO_ID unless the term is inline. */
TermId id_of_inline_term(const Term *term);

/* The term of an inline id, with its text in `arena`. */
Term id_inline_term(TermId id, Arena *arena);
