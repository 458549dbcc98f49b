#include "sparql/engine/table.h"

void table_init(Table *table, size_t width, MemoryLimit *limit)
{
    *table = (Table){.width = width, .columns = g_new0(TermId *, width), .limit = limit};
}

static void resize(Table *table, size_t capacity)
{
    for (size_t i = 0; i < table->width; i++)
        table->columns[i] = memory_resize(table->limit, table->columns[i], table->capacity * sizeof(TermId),
                                          capacity * sizeof(TermId));
    table->capacity = capacity;
}

void table_clear(Table *table)
{
    resize(table, 0);
    g_free((void *)table->columns);
    *table = (Table){0};
}

void table_reserve(Table *table, size_t more)
{
    if (table->count + more > table->capacity)
        resize(table, table->count + MAX(more, table->count / 2));
}

void table_widen(Table *table, size_t more)
{
    table->columns = g_renew(TermId *, (void *)table->columns, table->width + more);
    while (more--)
        table->columns[table->width++] =
            memory_resize(table->limit, NULL, 0, table->capacity * sizeof(TermId));
}

void table_append(Table *table, const TermId *const *columns, const uint32_t *rows, size_t count)
{
    table_reserve(table, count);
    for (size_t i = 0; count && i < table->width; i++)
        if (rows)
            gather(columns[i], rows, count, table->columns[i] + table->count);
        else
            memcpy(table->columns[i] + table->count, columns[i], count * sizeof(TermId));
    table->count += count;
}
