/* What all threads of one run of a query share: its limits, its first error, and its own terms. */
#pragma once

#include "sparql/evaluator.h"
#include "sparql/execute.h"
#include "store/index.h"
#include "store/term_table.h"

/* Terms and values are made this many at a time: enough to overlap cache misses, few enough to stay cached.
 */
enum { CHUNK_ROWS = 256 };

typedef struct {
    Txn *txn;
    const RunOptions *options;
    const Query *query;
    MemoryLimit memory;
    EvaluationContext evaluation;
    size_t variable_count; /* the query's, and those that the planner adds */
    atomic_uint worker_count;
    _Atomic(GError *) error;
    GMutex mutex;
    TermTable local_terms;
} Run;

void run_init(Run *run, const Query *query, Txn *txn, const RunOptions *options);

/* Frees what the run holds. False, with its error, if it failed. */
bool run_finish(Run *run, GError **error);

/* Takes `error`, and gives false. */
bool run_fail(Run *run, GError *error);

static inline bool run_failed(Run *run)
{
    return atomic_load_explicit(&run->error, memory_order_relaxed) != NULL;
}

/* False once the run has failed, or must: it is cancelled, the store is damaged, or it is past its time or
 * would be past its memory with `more_bytes`. */
bool run_allows(Run *run, size_t more_bytes);

static inline bool run_continues(Run *run)
{
    return run_allows(run, 0);
}

typedef enum {
    IDS_EXACT, /* a stored term gets its stored id */
    IDS_LOOSE, /* it gets a local id, which saves a search; only for a variable that nothing else binds */
} IdKind;

void run_ids(Run *run, const Term *terms, size_t count, IdKind kind, TermId *ids);

/* Texts that these make are in `arena`. The two for values take at most CHUNK_ROWS. */
void run_terms(Run *run, const TermId *ids, size_t count, Arena *arena, Term *terms);
void run_value_ids(Run *run, const Value *values, size_t count, IdKind kind, Arena *arena, TermId *ids);
void run_values(Run *run, const TermId *ids, size_t count, Arena *arena, Value *values);

/* Whether both are inline and of one type, so that the ids compare as their values do. */
static inline bool ids_are_ordered(TermId a, TermId b)
{
    return (id_is_integer(a) && id_is_integer(b)) || (id_is_date(a) && id_is_date(b));
}
