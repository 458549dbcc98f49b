/* Terms by id, in pages that only grow; and ids by term, through a tree of hashes. */
#pragma once

#include "store/index.h"
#include "store/internal.h"
#include "store/term_table.h"

extern const TermId section_starts[SECTION_COUNT + 1];

PageCache *page_cache_new(void);
void page_cache_free(PageCache *cache);

/* Appends terms to one section. Nothing else may use the dictionary until it is finished. */
typedef struct {
    Txn *txn;
    Section section;
    char *page; /* NULL until the first term */
    size_t used;
} PageWriter;

TermId page_writer_add(PageWriter *writer, const Term *term);
void page_writer_finish(PageWriter *writer);

/* Sets the `ids`, zeroed before, of those of the table's terms that are stored. The table takes no more. */
void dictionary_find(Txn *txn, TermTable *table, TermId *ids);

/* The same, but it stores the other terms too, and clears the table. */
void dictionary_intern(Txn *txn, TermTable *table, const bool *is_predicate, TermId *ids);
