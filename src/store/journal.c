/* A journal is a list of steps. The rows of each are a tree of their own, packed like any other. */
#include "store/write.h"

typedef struct {
    uint32_t kind; /* a StepKind */
    TermId graph;
    uint32_t tree;
} Step;

/* With the NUL, no name's keys begin with another's. */
static Key journal_prefix(const char *name)
{
    Key key = key_named(KEY_JOURNAL, name);
    key_add_byte(&key, 0);
    return key;
}

void txn_journal(Txn *txn, const char *name)
{
    g_free(txn->journal);
    txn->journal = g_strdup(name);
}

void journal_record(Txn *txn, StepKind kind, TermId graph, const RowList *rows)
{
    if (!txn->journal)
        return;
    Step step = {kind, graph, (uint32_t)txn->header.journal_steps++};
    Key key = journal_prefix(txn->journal);
    key_add_number(&key, step.tree);
    record_write(txn, &key, &step, sizeof step);
    if (rows)
        tree_toggle(txn, (Tree){TABLE_JOURNAL, step.tree}, rows->rows, rows->count);
}

/* The last step whose tree is below `end`, and its key. */
static bool find_step(Txn *txn, const char *name, uint32_t end, Step *step, Key *key)
{
    Key prefix = *key = journal_prefix(name);
    key_add_number(key, end);
    g_auto(Walker) walker = {.txn = txn};
    Entry entry;
    if (!walker_seek_before(&walker, key, &entry) || entry.key.length != key->length ||
        !text_has_prefix(entry.key, key_text(&prefix)))
        return false;
    memcpy(key->bytes, entry.key.data, key->length);
    return record_read(txn, key, step, sizeof *step) && step->tree < end;
}

/* Takes the last step out of the journal. */
static bool pop_step(Txn *txn, const char *name, Step *step)
{
    Key key;
    bool found = find_step(txn, name, UINT32_MAX, step, &key);
    if (found)
        txn_delete(txn, &key);
    return found;
}

void txn_journal_each(Txn *txn, const char *name, JournalVisit visit, void *context)
{
    Key key;
    for (Step step = {.tree = UINT32_MAX}; find_step(txn, name, step.tree, &step, &key);) {
        if (step.graph != NO_ID || (step.kind != STEP_INSERT && step.kind != STEP_REMOVE))
            continue;
        g_autoptr(Cursor) cursor = cursor_new(txn, TABLE_JOURNAL, &step.tree, 1);
        cursor_seek(cursor, (Row){0});
        for (Window window; cursor_window(cursor, ROW_END, &window); cursor_advance(cursor, window.count))
            for (size_t i = 0; i < window.count; i++)
                visit(context, window_row(&window, i), step.kind == STEP_INSERT);
    }
}

bool txn_revert(Txn *txn, const char *name, uint64_t *added, uint64_t *removed, GError **error)
{
    char *running_journal = g_steal_pointer(&txn->journal);
    *added = *removed = 0;
    for (Step step; pop_step(txn, name, &step);) {
        Tree rows = {TABLE_JOURNAL, step.tree};
        if (step.kind == STEP_INSERT)
            *removed += write_tree_rows(txn, STEP_REMOVE, step.graph, rows);
        else if (step.kind == STEP_REMOVE)
            *added += write_tree_rows(txn, STEP_INSERT, step.graph, rows);
        else if (step.kind == STEP_DROP_GRAPH)
            graph_set_size(txn, step.graph, graph_size(txn, step.graph));
        else if (!graph_size(txn, step.graph))
            graph_drop(txn, step.graph);
        tree_clear(txn, rows);
    }
    txn->journal = running_journal;
    return txn_check(txn, error);
}
