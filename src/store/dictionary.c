/* The tree of hashes has a row of hash and id for each term. A hash has only 32 bits, so every hit is
 * compared with the stored term. */
#include "store/dictionary.h"

#include "store/tree.h"

enum { STRIDE = 256 };

static const Tree hash_tree = {TABLE_TERM_HASHES, NO_ID};

/* The terms that are sought, by number. */
typedef struct {
    const Term *array;
    const TermTable *table;
} Sought;

/* Gives a row of id and number for each stored term that has the hash of a sought one. */
static void find_candidates(Txn *txn, const RowList *hashes, RowList *candidates)
{
    g_autoptr(Cursor) cursor = cursor_new(txn, hash_tree.table, &hash_tree.graph, 1);
    for (size_t i = 0; i < hashes->count; i++) {
        Range range = range_of_prefix((Row){{hashes->rows[i].at[0]}}, 1);
        cursor_seek(cursor, range.low);
        for (Window window; cursor_window(cursor, range.high, &window); cursor_advance(cursor, 1))
            row_list_add(candidates, (Row){{window.column[1][0], hashes->rows[i].at[1]}});
    }
}

static void confirm_candidates(Txn *txn, const Row *candidates, size_t count, Sought sought, TermId *ids)
{
    g_auto(Arena) arena = {0};
    TermId candidate_ids[STRIDE] = {0};
    Term stored[STRIDE];
    for (size_t i = 0; i < count; i++)
        candidate_ids[i] = candidates[i].at[0];
    txn_terms(txn, candidate_ids, count, &arena, stored);
    for (size_t i = 0; i < count; i++) {
        size_t number = candidates[i].at[1];
        Term term = sought.array ? sought.array[number] : term_table_get(sought.table, number);
        if (term_same(&term, &stored[i]))
            ids[number] = candidate_ids[i];
    }
}

/* `hashes` has rows of hash and number. Sets the ids of the terms that are stored. */
static void find(Txn *txn, RowList *hashes, Sought sought, TermId *ids)
{
    g_auto(RowList) scratch = {0};
    g_auto(RowList) candidates = {0};
    row_list_sort(hashes, 1, &scratch);
    find_candidates(txn, hashes, &candidates);
    row_list_sort(&candidates, 1, &scratch);
    for (size_t done = 0; done < candidates.count; done += STRIDE)
        confirm_candidates(txn, candidates.rows + done, MIN(candidates.count - done, STRIDE), sought, ids);
}

void txn_ids(Txn *txn, const Term *terms, size_t count, TermId *ids)
{
    g_auto(RowList) hashes = {0};
    for (size_t i = 0; i < count; i++) {
        ids[i] = id_of_inline_term(&terms[i]);
        if (!ids[i] && terms[i].kind != TERM_NONE)
            row_list_add(&hashes, (Row){{term_hash(&terms[i]), (uint32_t)i}});
    }
    if (hashes.count)
        find(txn, &hashes, (Sought){.array = terms}, ids);
}

TermId txn_id(Txn *txn, const Term *term)
{
    TermId id = NO_ID;
    txn_ids(txn, term, 1, &id);
    return id;
}

void dictionary_find(Txn *txn, TermTable *table, TermId *ids)
{
    g_auto(RowList) hashes = {0};
    term_table_take_hashes(table, &hashes);
    find(txn, &hashes, (Sought){.table = table}, ids);
}

static Section section_for(const Term *term, bool is_predicate)
{
    if (term->kind == TERM_IRI)
        return is_predicate ? SECTION_PREDICATES : SECTION_IRIS;
    return term->kind == TERM_BLANK ? SECTION_BLANKS : SECTION_LITERALS;
}

static void append_unknown(Txn *txn, const TermTable *table, const bool *is_predicate, TermId *ids)
{
    PageWriter writers[SECTION_COUNT];
    for (Section section = 0; section < SECTION_COUNT; section++)
        writers[section] = (PageWriter){.txn = txn, .section = section};
    for (size_t number = 0; number < table->count; number++)
        if (!ids[number]) {
            Term term = term_table_get(table, number);
            ids[number] = page_writer_add(&writers[section_for(&term, is_predicate[number])], &term);
        }
    for (Section section = 0; section < SECTION_COUNT; section++)
        page_writer_finish(&writers[section]);
}

void dictionary_intern(Txn *txn, TermTable *table, const bool *is_predicate, TermId *ids)
{
    g_auto(RowList) hashes = {0};
    term_table_take_hashes(table, &hashes);
    find(txn, &hashes, (Sought){.table = table}, ids);
    size_t unknown = 0;
    for (size_t i = 0; i < hashes.count; i++)
        if (!ids[hashes.rows[i].at[1]])
            hashes.rows[unknown++] = hashes.rows[i];
    hashes.count = unknown;

    append_unknown(txn, table, is_predicate, ids);
    term_table_clear(table);

    for (size_t i = 0; i < hashes.count; i++)
        hashes.rows[i].at[1] = ids[hashes.rows[i].at[1]];
    g_auto(RowList) scratch = {0};
    row_list_sort(&hashes, 2, &scratch);
    tree_toggle(txn, hash_tree, hashes.rows, hashes.count);
}
