/* Rows of three numbers, which is all that the store's trees hold, and lists of them in memory. */
#pragma once

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

enum { ROW_COLUMNS = 3 };

typedef struct {
    uint32_t at[ROW_COLUMNS];
} Row;

/* After every real row. */
#define ROW_END ((Row){{UINT32_MAX, UINT32_MAX, UINT32_MAX}})

static inline uint64_t row_pair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

static inline bool row_less(Row a, Row b)
{
    uint64_t left = row_pair(a.at[0], a.at[1]);
    uint64_t right = row_pair(b.at[0], b.at[1]);
    return (left < right) | ((left == right) & (a.at[2] < b.at[2]));
}

static inline bool row_equal(Row a, Row b)
{
    return a.at[0] == b.at[0] && a.at[1] == b.at[1] && a.at[2] == b.at[2];
}

static inline Row row_min(Row a, Row b)
{
    return row_less(a, b) ? a : b;
}

/* The least row after all those that share the first `length` columns of `row`. */
static inline Row row_after(Row row, size_t length)
{
    for (size_t column = length; column < ROW_COLUMNS; column++)
        row.at[column] = 0;
    while (length--)
        if (++row.at[length])
            return row;
    return ROW_END;
}

/* The rows from `low` up to, but without, `high`. */
typedef struct {
    Row low, high;
} Range;

/* The rows that share the first `length` columns of `prefix`, whose other columns are 0. */
static inline Range range_of_prefix(Row prefix, size_t length)
{
    return (Range){prefix, row_after(prefix, length)};
}

/* A zeroed list is empty. */
typedef struct {
    Row *rows;
    size_t count, capacity;
    MemoryLimit *limit;
} RowList;

/* Sets the capacity, which must not be less than the count. */
void row_list_resize(RowList *list, size_t capacity);
void row_list_clear(RowList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowList, row_list_clear)

static inline void row_list_reserve(RowList *list, size_t more)
{
    if (list->count + more > list->capacity)
        row_list_resize(list, list->count + MAX(more, list->count / 4 + 16));
}

static inline void row_list_add(RowList *list, Row row)
{
    row_list_reserve(list, 1);
    list->rows[list->count++] = row;
}

/* A stable sort by the first `column_count` columns. It may swap the memory of the two lists. */
void row_list_sort(RowList *list, size_t column_count, RowList *scratch);

/* Of a sorted list. */
void row_list_drop_duplicates(RowList *list);

/* How many of the sorted `rows` are less than `key`. */
size_t rows_count_less(const Row *rows, size_t count, Row key);

/* The index after the rows from `start` on that agree in their first `column_count` columns. */
static inline size_t row_list_run_end(const RowList *list, size_t start, size_t column_count)
{
    size_t end = start + 1;
    while (end < list->count &&
           memcmp(&list->rows[end], &list->rows[start], column_count * sizeof(uint32_t)) == 0)
        end++;
    return end;
}
