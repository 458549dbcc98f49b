/* What the crawl knows of each phrase that it has met. Phrases with one IRI are one phrase.
 * Threads may read it while one writes. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <sqlite3.h>

/* The ledger stores these numbers. */
typedef enum {
    VERDICT_NONE,    /* never met */
    VERDICT_PENDING, /* the model is yet to say */
    VERDICT_LITERAL,
    VERDICT_NAMED,  /* the model called it a named entity, and it is yet to enter the frontier */
    VERDICT_ENTITY, /* it has entered */
} Verdict;

typedef struct Verdicts Verdicts;

Verdicts *verdicts_new(void);
void verdicts_free(Verdicts *verdicts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdicts, verdicts_free)

Verdict verdicts_get(Verdicts *verdicts, Text phrase);

/* Sets it for this run only. */
void verdicts_set(Verdicts *verdicts, Text phrase, Verdict verdict);

/* Sets it, and has the next verdicts_save() store it. */
void verdicts_settle(Verdicts *verdicts, Text phrase, Verdict verdict);

/* `database` has the tables of tables.c. */
bool verdicts_load(Verdicts *verdicts, sqlite3 *database, GError **error);
bool verdicts_save(Verdicts *verdicts, sqlite3 *database, GError **error);
