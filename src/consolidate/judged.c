/* A record is a note of little-endian 64-bit numbers:
 *
 *   | digest of the settings | 1 if a model took part | key, limit | key, limit | ...
 *
 * A key is the hash of a name, and they ascend. The name counts as new once it has more facts than its limit.
 */
#include "consolidate/judged.h"

#include "rdf/iri.h"

#include <stdlib.h>
#include <xxhash.h>

/* One fact can make two entities duplicates. Relations and classes go mostly by their wording, and it takes
 * this many times the facts to change the picture. */
enum { REOPENING_GROWTH = 2 };

typedef struct {
    uint64_t key, limit;
} Entry;

typedef struct {
    uint64_t settings, had_model;
    Entry entries[];
} Record;

/* Without the base address, which may change. */
static uint64_t key_of(const Name *name)
{
    Text local = iri_local_name(name->iri.text);
    return GUINT64_TO_LE(XXH3_64bits(local.data, local.length));
}

static int by_key(const void *left, const void *right)
{
    uint64_t a = GUINT64_FROM_LE(((const Entry *)left)->key);
    uint64_t b = GUINT64_FROM_LE(((const Entry *)right)->key);
    return (a > b) - (a < b);
}

/* A model's verdicts stand without it, but the guards' do not stand in for a model's. */
static bool still_holds(const Record *record, const StepRun *run)
{
    return GUINT64_FROM_LE(record->settings) == step_run_digest(run) &&
           (!step_run_has_model(run) || (record->had_model && !run->options->model->retry_failed));
}

typedef struct {
    const Entry *entries;
    size_t count;
} Known;

static Known read_known(const StepRun *run)
{
    size_t size = 0;
    const Record *record = g_bytes_get_data(run->judged_before, &size);
    if (size < sizeof *record || !still_holds(record, run))
        return (Known){0};
    return (Known){record->entries, (size - sizeof *record) / sizeof(Entry)};
}

/* NULL if the name is new, or counts as new with that many facts. */
static const Entry *find_known(Known known, const Name *name, uint64_t facts)
{
    if (!known.count)
        return NULL;
    const Entry *entry =
        bsearch(&(Entry){.key = key_of(name)}, known.entries, known.count, sizeof *entry, by_key);
    return entry && facts <= GUINT64_FROM_LE(entry->limit) ? entry : NULL;
}

void judged_withdraw(const StepRun *run, Merges *merges)
{
    Known known = read_known(run);
    for (size_t i = 0; i < merges->count; i++) {
        if (merges->items[i].into == NOT_MERGED)
            continue;
        const Name *old = &merges->names[i];
        const Name *new = &merges->names[merges->items[i].into];
        if (find_known(known, old, old->frequency) && find_known(known, new, new->frequency))
            merges->items[i] = NO_MERGE;
    }
}

void judged_record(StepRun *run, const Merges *merges)
{
    g_autofree uint64_t *facts = g_new0(uint64_t, merges->count);
    for (size_t i = 0; i < merges->count; i++)
        facts[merges_leader(merges, i)] += merges->names[i].frequency;

    uint64_t growth = merges->kind == MERGED_ENTITY ? 1 : REOPENING_GROWTH;
    Record *record = g_malloc(sizeof *record + merges->count * sizeof(Entry));
    record->settings = GUINT64_TO_LE(step_run_digest(run));
    record->had_model = GUINT64_TO_LE(step_run_has_model(run));
    Known known = read_known(run);
    size_t count = 0;
    for (size_t i = 0; i < merges->count; i++) {
        if (merges_leader(merges, i) != i)
            continue;
        /* A limit stays, or a name that grows slowly would never reach it. */
        const Entry *kept = find_known(known, &merges->names[i], facts[i]);
        record->entries[count++] =
            kept ? *kept : (Entry){key_of(&merges->names[i]), GUINT64_TO_LE(growth * facts[i])};
    }
    qsort(record->entries, count, sizeof(Entry), by_key);
    run->judged = g_bytes_new_take(record, sizeof *record + count * sizeof(Entry));
}

static char *name_note(Step step)
{
    return g_strconcat("judged ", step_name(step), NULL);
}

GBytes *judged_read(Txn *txn, Step step)
{
    g_autofree char *name = name_note(step);
    Text note = txn_note(txn, name);
    return g_bytes_new(note.data, note.length);
}

bool judged_write(Txn *txn, Step step, GBytes *record, GError **error)
{
    g_autofree char *name = name_note(step);
    Text note = TEXT("");
    if (record)
        note = (Text){g_bytes_get_data(record, NULL), g_bytes_get_size(record)};
    return txn_set_note(txn, name, note, error);
}

bool judged_forget(Txn *txn, Step first, GError **error)
{
    for (Step step = first; step < STEP_COUNT; step++)
        if (!judged_write(txn, step, NULL, error))
            return false;
    return true;
}
