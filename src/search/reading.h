/* Look-ups by id in the union of some graphs, through one cursor for each order. */
#pragma once

#include "store/index.h"

/* The relations whose objects are names. A label is preferred to an alias, and an earlier one to a later. */
enum { LABEL_RELATION_COUNT = 5, NAME_RELATION_COUNT = 6, ALIAS_RELATION = 5 };

enum { READING_MAX_GRAPHS = 256 };

/* One thread uses it, and clears it before its transaction writes or ends. */
typedef struct {
    Txn *txn;
    GArray *graphs;
    Cursor *cursors[ORDER_COUNT];
    TermId name_relations[NAME_RELATION_COUNT]; /* NO_ID for those that the store lacks */
} Reading;

typedef enum {
    READ_DEFAULT_GRAPH,
    READ_ALL_GRAPHS, /* the first READING_MAX_GRAPHS; the caller may remove some before it reads */
} ReadingScope;

void reading_init(Reading *reading, Txn *txn, ReadingScope scope);
void reading_clear(Reading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

/* The rows of an order that start with the first `length` columns of `prefix`, whose others are 0. */
typedef struct {
    Order order;
    Row prefix;
    size_t length;
} Selection;

static inline Selection select_all(Order order)
{
    return (Selection){.order = order};
}

static inline Selection select_one(Order order, TermId first)
{
    return (Selection){order, {{first}}, 1};
}

static inline Selection select_two(Order order, TermId first, TermId second)
{
    return (Selection){order, {{first, second}}, 2};
}

/* Steps through a selection. Any other look-up in the same order ends it. */
typedef struct {
    Cursor *cursor;
    Row end;
    Window window;
} Scan;

Scan reading_scan(Reading *reading, Selection selection);

/* Moves `window` on to the next rows. False at the end. */
bool scan_next(Scan *scan);

uint64_t reading_count(Reading *reading, Selection selection);

/* Copies up to `limit` rows, after passing `offset`. Gives their number. */
size_t reading_rows(Reading *reading, Selection selection, uint64_t offset, size_t limit, Row *rows);

/* The column after the prefix in the first row, or NO_ID if there is no row. */
TermId reading_first(Reading *reading, Selection selection);

/* Whether it is the subject or the object of any triple. */
bool reading_mentions(Reading *reading, TermId id);

typedef struct {
    TermId id;
    uint64_t count;
} Tally;

/* An array of Tally: the first `limit` values of the column after the prefix, each with its rows. */
GArray *reading_tally(Reading *reading, Selection selection, size_t limit);

/* Sorts an array of Tally, largest first, and cuts it to `limit`. Gives it. */
GArray *tallies_keep_largest(GArray *tallies, size_t limit);
