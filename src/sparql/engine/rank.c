/* Each distinct term is read once. They are sorted by radix on eight bytes at a time, first of the
 * abbreviated key and then of the text; only what still ties is compared in full. */
#include "sparql/engine/rank.h"

#include "sparql/engine/key_set.h"

enum { FEW_VALUES = 12, MAX_RADIX_DEPTH = 16 };

typedef struct {
    Run *run;
    Value *values;
} Ranking;

/* An item has a 64-bit key in its first two columns, and the index of a value in its third. */
static Row item_of(uint64_t key, uint32_t index)
{
    return (Row){{(uint32_t)(key >> 32), (uint32_t)key, index}};
}

static int compare_items(const void *a, const void *b, void *values)
{
    return value_order((const Value *)values + ((const Row *)a)->at[2],
                       (const Value *)values + ((const Row *)b)->at[2]);
}

/* The length of the text that all share, or SIZE_MAX unless they are ordered by their text alone. */
static size_t shared_length(const Value *values, const Row *items, size_t count)
{
    const Value *first = &values[items[0].at[2]];
    size_t length = first->text.length;
    for (size_t i = 0; i < count; i++) {
        const Value *value = &values[items[i].at[2]];
        if (value->kind != first->kind || (value->kind != VALUE_IRI && value->kind != VALUE_STRING))
            return SIZE_MAX;
        size_t same = 0;
        while (same < MIN(length, value->text.length) && value->text.data[same] == first->text.data[same])
            same++;
        length = same;
    }
    return length;
}

static uint64_t text_key(Text text, size_t start)
{
    uint64_t key = 0;
    if (start < text.length)
        memcpy(&key, text.data + start, MIN(text.length - start, sizeof key));
    return GUINT64_FROM_BE(key);
}

static void sort_items(const Ranking *ranking, RowList *items, unsigned depth);

static void sort_ties(const Ranking *ranking, Row *ties, size_t count, unsigned depth)
{
    bool by_text = count > FEW_VALUES && depth < MAX_RADIX_DEPTH;
    size_t start = by_text ? shared_length(ranking->values, ties, count) : SIZE_MAX;
    if (start == SIZE_MAX) {
        qsort_r(ties, count, sizeof *ties, compare_items, ranking->values);
        return;
    }
    g_auto(RowList) items = {.limit = &ranking->run->memory};
    row_list_reserve(&items, count);
    for (size_t i = 0; i < count; i++)
        row_list_add(&items, item_of(text_key(ranking->values[ties[i].at[2]].text, start), ties[i].at[2]));
    sort_items(ranking, &items, depth + 1);
    memcpy(ties, items.rows, count * sizeof *ties);
}

static void sort_items(const Ranking *ranking, RowList *items, unsigned depth)
{
    RowList scratch = {.limit = items->limit};
    row_list_sort(items, 2, &scratch);
    row_list_clear(&scratch);
    for (size_t start = 0, end = 0; start < items->count; start = end) {
        end = row_list_run_end(items, start, 2);
        if (end - start > 1 && (end - start <= FEW_VALUES || run_continues(ranking->run)))
            sort_ties(ranking, items->rows + start, end - start, depth);
    }
}

static bool rank_distinct(Run *run, const TermId *ids, size_t count, uint32_t *ranks)
{
    if (!run_allows(run, count * (sizeof(Value) + 2 * sizeof(Row))))
        return false;
    g_auto(Arena) arena = {.limit = &run->memory};
    Ranking ranking = {run, memory_resize(&run->memory, NULL, 0, count * sizeof(Value))};
    g_auto(RowList) items = {.limit = &run->memory};
    row_list_reserve(&items, count);
    for (size_t start = 0; start < count && run_continues(run); start += CHUNK_ROWS) {
        size_t end = MIN(count, start + CHUNK_ROWS);
        run_values(run, ids + start, end - start, &arena, ranking.values + start);
        for (size_t i = start; i < end; i++)
            row_list_add(&items, item_of(value_order_key(&ranking.values[i]), (uint32_t)i));
    }
    sort_items(&ranking, &items, 0);
    for (uint32_t i = 0, rank = 0; i < items.count; i++) {
        const Row *item = &items.rows[i];
        rank += i > 0 && compare_items(item - 1, item, ranking.values) != 0;
        ranks[item->at[2]] = rank;
    }
    memory_resize(&run->memory, ranking.values, count * sizeof(Value), 0);
    return run_continues(run);
}

bool rank_terms(Run *run, RowList *rows)
{
    bool ids_are_ranks = true;
    for (size_t i = 0; ids_are_ranks && i < rows->count; i++)
        ids_are_ranks = ids_are_ordered(rows->rows[0].at[1], rows->rows[i].at[1]);
    if (ids_are_ranks)
        return true;
    g_auto(KeySet) distinct = {0};
    key_set_init(&distinct, 1, &run->memory);
    for (size_t start = 0; start < rows->count; start += CHUNK_ROWS) {
        size_t count = MIN(rows->count - start, CHUNK_ROWS);
        TermId ids[CHUNK_ROWS];
        uint32_t numbers[CHUNK_ROWS];
        for (size_t i = 0; i < count; i++)
            ids[i] = rows->rows[start + i].at[1];
        key_set_add(&distinct, (const TermId *[]){ids}, count, numbers);
        for (size_t i = 0; i < count; i++)
            rows->rows[start + i].at[1] = numbers[i];
    }
    g_autofree uint32_t *ranks = g_new(uint32_t, distinct.keys.count);
    if (!rank_distinct(run, distinct.keys.columns[0], distinct.keys.count, ranks))
        return false;
    for (size_t i = 0; i < rows->count; i++)
        rows->rows[i].at[1] = ranks[rows->rows[i].at[1]];
    return true;
}
