/* The ledger: every question that was put to a model, and each attempt's raw answer, in one SQLite file.
 *
 * Rows are only ever added. The schema is at the top of ledger.c; tasks may keep tables of their own beside
 * it. One process at a time asks, and any number read. One thread at a time uses a Ledger, so a thread that
 * follows a running crawl opens its own, and sees only what is durable.
 */
#pragma once

#include "llm/question.h"

#include <sqlite3.h>

typedef struct Ledger Ledger;

typedef enum {
    LEDGER_READ, /* ERROR_NOT_FOUND if there is no such file */
    LEDGER_ASK,  /* creates it; ERROR_BUSY if another process is asking */
} LedgerMode;

Ledger *ledger_open(const char *path, LedgerMode mode, GError **error);
void ledger_close(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_close)

/* For a task's own tables, with llm/sql.h. Finalize statements before ledger_close(). */
sqlite3 *ledger_database(Ledger *ledger);

/* One attempt at a question, valid during the visit. */
typedef struct {
    Question question; /* with no tag */
    const char *model;
    Answer answer;
} LedgerEntry;

typedef bool (*LedgerVisit)(void *context, const LedgerEntry *entry, GError **error);

/* Visits the entries numbered `first` to `last`, in order. */
bool ledger_each(Ledger *ledger, int64_t first, int64_t last, LedgerVisit visit, void *context,
                 GError **error);

/* Visits the entries of one task and subject matter, in order. It is an index look-up, which the visit
 * must not repeat. */
bool ledger_each_about(Ledger *ledger, const char *task, const char *subject, LedgerVisit visit,
                       void *context, GError **error);

/* The newest entry's number, or 0. */
bool ledger_last_number(Ledger *ledger, int64_t *number, GError **error);

typedef struct {
    int64_t requests; /* entries, whatever their outcome */
    int64_t answers;  /* those that stand */
    int64_t unpriced; /* those whose tokens are not in `dollars`, for want of a price */
    Tokens tokens;
    double dollars;
} Spending;

typedef struct {
    char *task, *model;
    int layer;
    Spending spending;
} Account;

/* An Account for each task, model and layer, in that order. They are running totals, so this is quick. */
GArray *ledger_accounts(Ledger *ledger, GError **error);

/* The sum of the accounts of `task`, or of all if it is NULL. */
bool ledger_spending(Ledger *ledger, const char *task, Spending *spending, GError **error);

/* The same for the tasks and subjects that start so. It reads every answer. */
bool ledger_spending_on(Ledger *ledger, const char *task_start, const char *subject_start, Spending *spending,
                        GError **error);

/* Reads everything. Fails with ERROR_CORRUPT if the file, a checksum, the numbering or the totals are wrong.
 */
bool ledger_check(Ledger *ledger, GError **error);
