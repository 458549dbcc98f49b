/* The store's names in a sieve, best known first. A name is a literal that labels something, or an IRI that
 * has no label. */
#pragma once

#include "search/sieve.h"
#include "store/store.h"

/* A set of ids of one range, as bits. */
typedef struct {
    TermId first;
    GArray *words;
} IdBits;

/* A zeroed one is empty. */
typedef struct {
    Sieve *sieve;
    IdBits iris, literals;        /* those in the sieve */
    uint64_t version;             /* of the snapshot that it last caught up with */
    TermId iri_end, last_literal; /* that snapshot has no later names, and may not know their ids */
    uint64_t ranked_triples;      /* how many the store had when the names were put in order */
} NameList;

/* Adds the names of the snapshot that it lacks. Those that are gone stay, so a match must be confirmed. */
void name_list_catch_up(NameList *names, Txn *txn);

static inline bool name_list_may_have(const NameList *names, TermId id)
{
    return id < FIRST_LITERAL_ID ? id < names->iri_end : id <= names->last_literal;
}

void name_list_clear(NameList *names);
