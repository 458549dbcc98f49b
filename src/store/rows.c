/* Sorting is by radix, least digit first, over only the bits in which the rows differ. */
#include "store/rows.h"

#include "base/parallel.h"

enum {
    FEW_ROWS = 24,       /* sorted by insertion */
    MANY_ROWS = 1 << 20, /* worth more threads */
    MAX_DIGIT_BITS = 11,
};

void row_list_resize(RowList *list, size_t capacity)
{
    list->rows = memory_resize(list->limit, list->rows, list->capacity * sizeof(Row), capacity * sizeof(Row));
    list->capacity = capacity;
}

void row_list_clear(RowList *list)
{
    list->count = 0;
    row_list_resize(list, 0);
}

typedef size_t Buckets[1 << MAX_DIGIT_BITS];

typedef struct {
    const Row *from;
    Row *to;
    size_t count, part_count, column;
    unsigned shift;
    uint32_t mask;
    Buckets *buckets; /* for each part: first its counts, then where its rows go */
} Pass;

static void count_digits(void *context, size_t part)
{
    const Pass pass = *(const Pass *)context;
    size_t *counts = memset(pass.buckets[part], 0, (pass.mask + 1) * sizeof *counts);
    size_t end = pass.count * (part + 1) / pass.part_count;
    for (size_t i = pass.count * part / pass.part_count; i < end; i++)
        counts[pass.from[i].at[pass.column] >> pass.shift & pass.mask]++;
}

static void scatter(void *context, size_t part)
{
    const Pass pass = *(const Pass *)context;
    size_t *places = pass.buckets[part];
    size_t end = pass.count * (part + 1) / pass.part_count;
    for (size_t i = pass.count * part / pass.part_count; i < end; i++) {
        Row *place = &pass.to[places[pass.from[i].at[pass.column] >> pass.shift & pass.mask]++];
        __builtin_prefetch((const char *)place + 64, 1);
        *place = pass.from[i];
    }
}

static void sort_by_digit(RowList *list, RowList *scratch, size_t column, unsigned shift, unsigned bits)
{
    size_t part_count = list->count < MANY_ROWS ? 1 : parallel_width();
    g_autofree Buckets *buckets = g_new(Buckets, part_count);
    Pass pass = {list->rows, scratch->rows, list->count,      part_count,
                 column,     shift,         (1u << bits) - 1, buckets};
    parallel_for(part_count, count_digits, &pass);
    size_t place = 0;
    for (size_t digit = 0; digit <= pass.mask; digit++)
        for (size_t part = 0; part < part_count; part++) {
            size_t count = buckets[part][digit];
            buckets[part][digit] = place;
            place += count;
        }
    parallel_for(part_count, scatter, &pass);
    RowList sorted = {scratch->rows, list->count, scratch->capacity, list->limit};
    *scratch = (RowList){list->rows, 0, list->capacity, scratch->limit};
    *list = sorted;
}

static void sort_by_insertion(RowList *list, size_t column)
{
    for (size_t i = 1; i < list->count; i++) {
        Row row = list->rows[i];
        size_t place = i;
        for (; place && list->rows[place - 1].at[column] > row.at[column]; place--)
            list->rows[place] = list->rows[place - 1];
        list->rows[place] = row;
    }
}

static void sort_by_column(RowList *list, size_t column, RowList *scratch)
{
    if (list->count <= FEW_ROWS) {
        sort_by_insertion(list, column);
        return;
    }
    uint32_t varying = 0;
    bool descends = false;
    for (size_t i = 1; i < list->count; i++) {
        varying |= list->rows[i].at[column] ^ list->rows[i - 1].at[column];
        descends |= list->rows[i].at[column] < list->rows[i - 1].at[column];
    }
    if (!descends)
        return;
    scratch->count = 0;
    if (scratch->capacity < list->count)
        row_list_resize(scratch, list->count);
    unsigned bits = MIN(g_bit_storage(list->count), MAX_DIGIT_BITS);
    while (varying) {
        unsigned shift = (unsigned)__builtin_ctz(varying);
        sort_by_digit(list, scratch, column, shift, MIN(bits, g_bit_storage(varying >> shift)));
        varying &= (uint32_t)(UINT64_MAX << (shift + bits));
    }
}

void row_list_sort(RowList *list, size_t column_count, RowList *scratch)
{
    while (column_count--)
        sort_by_column(list, column_count, scratch);
}

void row_list_drop_duplicates(RowList *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!kept || !row_equal(list->rows[kept - 1], list->rows[i]))
            list->rows[kept++] = list->rows[i];
    list->count = kept;
}

size_t rows_count_less(const Row *rows, size_t count, Row key)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (row_less(rows[middle], key))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
