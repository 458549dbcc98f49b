/* The facts that a model gave about one subject, as labels. */
#pragma once

#include "elicit/crawl/records.h"
#include "llm/ledger.h"

#define FACTS_TASK "facts"

/* It is made to be filled again and again. */
typedef struct {
    GArray *items; /* of Fact; none has an empty relation or object */
    Arena arena;
    GString *scratch;
} Facts;

Facts *facts_new(void);
void facts_free(Facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)

/* Whether the answer has a fact, or says in full that there are none. It overwrites `facts`. */
bool facts_are_in(Facts *facts, const Answer *answer);

/* Fills `facts` from the ledger's entry `number` and the truncated attempts before it. */
bool facts_read(Facts *facts, Ledger *ledger, const char *subject, int64_t number, GError **error);
