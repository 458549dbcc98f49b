/* Columns of ids in memory. */
#pragma once

#include "base/memory.h"
#include "store/ids.h"

typedef struct {
    size_t width, count, capacity;
    TermId **columns;
    MemoryLimit *limit;
} Table;

/* A zeroed table can be cleared too. */
void table_init(Table *table, size_t width, MemoryLimit *limit);
void table_clear(Table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

/* The columns may move. */
void table_reserve(Table *table, size_t more);

/* Adds columns, whose ids are not set. */
void table_widen(Table *table, size_t more);

/* Appends the given `rows` of `columns`, or with NULL their first `count`. */
void table_append(Table *table, const TermId *const *columns, const uint32_t *rows, size_t count);

static inline const TermId *const *table_columns(const Table *table)
{
    return (const TermId *const *)table->columns;
}

/* Leaves `from` zeroed. */
static inline void table_move(Table *to, Table *from)
{
    table_clear(to);
    *to = *from;
    *from = (Table){0};
}

static inline void gather(const TermId *restrict from, const uint32_t *restrict rows, size_t count,
                          TermId *restrict to)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[rows[i]];
}
