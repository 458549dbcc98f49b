/* The crawl's tables in the ledger's file. They change in the same transactions as the answers. */
#pragma once

#include "llm/ledger.h"
#include "llm/sql.h"

/* For SQL: the numbers of EntityState. */
#define WAITING "0"
#define HELD "1"
#define ANSWERED "2"
#define UNKNOWN "3"
#define FAILED "4"
#define IMPORTED "5"

/* Only these few entities are indexed by label. A query that says so can use the index. */
#define IS_INDEXED "(layer = 0 OR state = " HELD " OR state = " FAILED " OR state = " IMPORTED ")"
#define IN_ANY_STATE "state IN (" WAITING "," HELD "," ANSWERED "," UNKNOWN "," FAILED "," IMPORTED ")"

/* What the store needs when an entity enters. The ledger stores these numbers. */
typedef enum {
    ORIGIN_NEW,
    ORIGIN_PROMOTED, /* the store may have it as a literal */
    ORIGIN_IMPORTED, /* the store has it already */
} Origin;

bool crawl_tables_create(Ledger *ledger, GError **error);
bool crawl_tables_exist(Ledger *ledger, bool *exist, GError **error);

/* Prepares `count` statements. Whether or not it fails, crawl_statements_free() must follow. */
bool crawl_statements_prepare(Ledger *ledger, const char *const *texts, size_t count,
                              sqlite3_stmt **statements, GError **error);
void crawl_statements_free(sqlite3_stmt **statements, size_t count);
