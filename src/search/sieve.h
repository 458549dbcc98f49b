/* A list of names that quickly rules out those which cannot match a query. It keeps no text. */
#pragma once

#include "store/ids.h"

#include <glib.h>

typedef struct Sieve Sieve;

Sieve *sieve_new(void);
void sieve_free(Sieve *sieve);

size_t sieve_count(const Sieve *sieve);

/* Appends a name, with its words as words_fold() gives them. */
void sieve_add(Sieve *sieve, TermId name, const GString *words);

typedef enum {
    SIEVE_WHOLE,    /* the names that are the query */
    SIEVE_PREFIXES, /* those for which words_match() holds */
} SieveTest;

/* Takes some names. False stops the sifting. */
typedef bool (*SieveVisit)(void *context, const TermId *names, size_t count);

enum { SIEVE_MAX_VISITED = 64 };

/* Visits the names that pass the test, and a few that do not, in the order in which they were added.
 * None passes an empty query. */
void sieve_sift(const Sieve *sieve, const GString *query, SieveTest test, SieveVisit visit, void *context);
