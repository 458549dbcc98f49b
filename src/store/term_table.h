/* Numbers distinct terms from 0, in memory. A zeroed table is empty; set `arena.limit` to count it. */
#pragma once

#include "store/rows.h"
#include "store/term_code.h"

typedef struct {
    uint32_t hash;
    uint32_t number; /* plus one; 0 in a free slot */
} TermSlot;

typedef struct {
    Arena arena;
    const char **codes; /* each is a 32-bit length and a term's code; they never move */
    size_t count, capacity;
    TermSlot *slots;
    size_t slot_count;
} TermTable;

/* Frees everything. The table can be used again. */
void term_table_clear(TermTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TermTable, term_table_clear)

/* Gives the number of each term, and copies those that are new. Many at once are much faster, since
 * their cache misses overlap. */
void term_table_add(TermTable *table, const Term *terms, size_t count, uint32_t *numbers);

static inline Term term_table_get(const TermTable *table, size_t number)
{
    uint32_t length = 0;
    memcpy(&length, table->codes[number], sizeof length);
    return term_decode((Text){table->codes[number] + sizeof length, length});
}

/* Appends a row of hash and number for each term. Until it is cleared, the table then takes no more. */
void term_table_take_hashes(TermTable *table, RowList *hashes);
