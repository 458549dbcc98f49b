#include "sparql/engine/run.h"

#include "rdf/blank.h"

#include <assert.h>

bool run_options_check(const RunOptions *options, GError **error)
{
    if (options->cancelled && *options->cancelled)
        return fail(error, ERROR_CANCELLED, "the query was cancelled");
    if (options->deadline && g_get_monotonic_time() > options->deadline)
        return fail(error, ERROR_TIMEOUT,
                    "this takes longer than the time limit; narrow it, or raise --timeout");
    return true;
}

void run_init(Run *run, const Query *query, Txn *txn, const RunOptions *options)
{
    *run = (Run){.txn = txn,
                 .options = options,
                 .query = query,
                 .memory.max_bytes = options->memory_limit,
                 .evaluation = {query->base, g_get_real_time(), blank_scope_new(), &run->memory, options},
                 .variable_count = query->variable_count,
                 .local_terms.arena.limit = &run->memory};
    g_mutex_init(&run->mutex);
}

bool run_finish(Run *run, GError **error)
{
    term_table_clear(&run->local_terms);
    g_mutex_clear(&run->mutex);
    if (!run_failed(run))
        return txn_check(run->txn, error);
    g_propagate_error(error, run->error);
    return false;
}

bool run_fail(Run *run, GError *error)
{
    GError *none = NULL;
    if (!atomic_compare_exchange_strong(&run->error, &none, error))
        g_error_free(error);
    return false;
}

bool run_allows(Run *run, size_t more_bytes)
{
    GError *error = NULL;
    if (run_failed(run))
        return false;
    return (txn_check(run->txn, &error) && run_options_check(run->options, &error) &&
            memory_check(&run->memory, more_bytes, &error)) ||
           run_fail(run, error);
}

/* Gives local ids to the terms that have none yet. */
static void add_local_terms(Run *run, const Term *terms, size_t count, TermId *ids)
{
    Term missing[CHUNK_ROWS];
    uint32_t places[CHUNK_ROWS];
    uint32_t numbers[CHUNK_ROWS];
    size_t missing_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!ids[i] && terms[i].kind != TERM_NONE) {
            places[missing_count] = i;
            missing[missing_count++] = terms[i];
        }
    if (!missing_count)
        return;
    g_mutex_lock(&run->mutex);
    term_table_add(&run->local_terms, missing, missing_count, numbers);
    g_mutex_unlock(&run->mutex);
    for (size_t i = 0; i < missing_count; i++)
        ids[places[i]] = FIRST_LOCAL_ID + numbers[i];
}

void run_ids(Run *run, const Term *terms, size_t count, IdKind kind, TermId *ids)
{
    if (kind == IDS_EXACT)
        txn_ids(run->txn, terms, count, ids);
    else
        for (size_t i = 0; i < count; i++)
            ids[i] = id_of_inline_term(&terms[i]);
    for (size_t done = 0; done < count; done += CHUNK_ROWS)
        add_local_terms(run, terms + done, MIN(count - done, CHUNK_ROWS), ids + done);
}

static TermId inline_id(const Value *value)
{
    int64_t integer = 0;
    bool boolean = false;
    if (value->kind == VALUE_INTEGER && value_as_integer(value, &integer))
        return id_of_integer(integer);
    if (value->kind == VALUE_BOOLEAN && value_as_boolean(value, &boolean))
        return boolean ? TRUE_ID : FALSE_ID;
    return NO_ID;
}

void run_value_ids(Run *run, const Value *values, size_t count, IdKind kind, Arena *arena, TermId *ids)
{
    assert(count <= CHUNK_ROWS);
    Term terms[CHUNK_ROWS];
    uint32_t places[CHUNK_ROWS];
    TermId term_ids[CHUNK_ROWS];
    size_t term_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = inline_id(&values[i]);
        if (!ids[i] && values[i].kind != VALUE_NONE) {
            places[term_count] = i;
            value_to_term(&values[i], arena, &terms[term_count++]);
        }
    }
    if (term_count)
        run_ids(run, terms, term_count, kind, term_ids);
    for (size_t i = 0; i < term_count; i++)
        ids[places[i]] = term_ids[i];
}

void run_terms(Run *run, const TermId *ids, size_t count, Arena *arena, Term *terms)
{
    txn_terms(run->txn, ids, count, arena, terms);
    size_t first_local = 0;
    while (first_local < count && ids[first_local] < FIRST_LOCAL_ID)
        first_local++;
    if (first_local == count)
        return;
    g_mutex_lock(&run->mutex);
    for (size_t i = first_local; i < count; i++)
        if (ids[i] >= FIRST_LOCAL_ID)
            terms[i] = term_table_get(&run->local_terms, ids[i] - FIRST_LOCAL_ID);
    g_mutex_unlock(&run->mutex);
}

static inline void set_inline_value(TermId id, Value *value)
{
    InlineDate date = id_date(id);
    if (id_is_integer(id))
        *value = value_integer(id_integer(id));
    else if (id_is_date(id))
        *value = value_date((int32_t)date.year, date.month, date.day);
    else
        *value = value_boolean(id == TRUE_ID);
}

void run_values(Run *run, const TermId *ids, size_t count, Arena *arena, Value *values)
{
    assert(count <= CHUNK_ROWS);
    TermId term_ids[CHUNK_ROWS];
    Term terms[CHUNK_ROWS];
    size_t term_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!id_is_inline(ids[i]))
            term_ids[term_count++] = ids[i];
    if (term_count)
        run_terms(run, term_ids, term_count, arena, terms);
    const Term *term = terms;
    for (size_t i = 0; i < count; i++)
        if (id_is_inline(ids[i]))
            set_inline_value(ids[i], &values[i]);
        else
            value_from_term(term++, &values[i]);
}
