/* The ledger's running totals, and the check of the whole against them. */
#include "llm/ledger.h"

#include "llm/sql.h"

#define SUMS                                                                                                 \
    "SELECT sum(requests), sum(answers), sum(unpriced), sum(input_tokens), sum(cached_tokens),"              \
    "  sum(output_tokens), total(dollars), task, model, layer FROM account JOIN prompt ON id = prompt "

static bool read_spending(void *spending, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    *(Spending *)spending = (Spending){
        .requests = sqlite3_column_int64(row, 0),
        .answers = sqlite3_column_int64(row, 1),
        .unpriced = sqlite3_column_int64(row, 2),
        .tokens = {.input = sqlite3_column_int64(row, 3),
                   .cached = sqlite3_column_int64(row, 4),
                   .output = sqlite3_column_int64(row, 5)},
        .dollars = sqlite3_column_double(row, 6),
    };
    return true;
}

static bool add_account(void *accounts, sqlite3_stmt *row, GError **error)
{
    Account account = {.task = g_strdup(sql_string(row, 7)),
                       .model = g_strdup(sql_string(row, 8)),
                       .layer = sqlite3_column_int(row, 9)};
    read_spending(&account.spending, row, error);
    g_array_append_val(accounts, account);
    return true;
}

static void clear_account(void *data)
{
    Account *account = data;
    g_free(account->task);
    g_free(account->model);
}

GArray *ledger_accounts(Ledger *ledger, GError **error)
{
    g_autoptr(GArray) accounts = g_array_new(false, false, sizeof(Account));
    g_array_set_clear_func(accounts, clear_account);
    g_autoptr(sqlite3_stmt) select = sql_prepare(
        ledger_database(ledger), SUMS "GROUP BY task, model, layer ORDER BY task, model, layer", error);
    return select && sql_each(select, add_account, accounts, error) ? g_steal_pointer(&accounts) : NULL;
}

bool ledger_spending(Ledger *ledger, const char *task, Spending *spending, GError **error)
{
    g_autoptr(sqlite3_stmt) select =
        sql_prepare(ledger_database(ledger), SUMS "WHERE task = ifnull(?, task)", error);
    if (!select)
        return false;
    sql_bind_string(select, 1, task);
    return sql_each(select, read_spending, spending, error);
}

bool ledger_spending_on(Ledger *ledger, const char *task_start, const char *subject_start, Spending *spending,
                        GError **error)
{
    g_autoptr(sqlite3_stmt) select = sql_prepare(
        ledger_database(ledger),
        "SELECT count(*), sum(outcome = 0), sum(dollars IS NULL), sum(input_tokens), sum(cached_tokens),"
        "  sum(output_tokens), total(dollars) FROM answer "
        "WHERE prompt IN (SELECT id FROM prompt WHERE instr(task, ?) = 1) AND instr(subject, ?) = 1",
        error);
    if (!select)
        return false;
    sql_bind_string(select, 1, task_start);
    sql_bind_string(select, 2, subject_start);
    return sql_each(select, read_spending, spending, error);
}

/* Each gives a row for a fault. Being one statement, each sees one snapshot of a running crawl. */
static const char *const fault_queries[] = {
    "SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'",
    "SELECT 'answers are missing' FROM (SELECT count(*) AS count, max(id) AS last FROM answer) WHERE count "
    "!= last",
    "SELECT 'the prompt of answer ' || id || ' is missing' FROM answer WHERE prompt NOT IN (SELECT id FROM "
    "prompt)",
    "SELECT 'the accounts do not match the answers' FROM"
    "  (SELECT count(*) AS count, total(input_tokens + output_tokens) AS tokens, total(dollars) AS dollars"
    "   FROM answer) AS a,"
    "  (SELECT total(requests) AS count, total(input_tokens + output_tokens) AS tokens, total(dollars) AS "
    "dollars"
    "   FROM account) AS b "
    "WHERE a.count != b.count OR a.tokens != b.tokens OR abs(a.dollars - b.dollars) > 0.001",
};

static bool report_fault(void *database, sqlite3_stmt *row, GError **error)
{
    return fail(error, ERROR_CORRUPT, "%s is damaged: %s", sqlite3_db_filename(database, "main"),
                sql_string(row, 0));
}

bool ledger_check(Ledger *ledger, GError **error)
{
    sqlite3 *database = ledger_database(ledger);
    for (size_t i = 0; i < G_N_ELEMENTS(fault_queries); i++) {
        g_autoptr(sqlite3_stmt) query = sql_prepare(database, fault_queries[i], error);
        if (!query || !sql_each(query, report_fault, database, error))
            return false;
    }
    /* Reading an entry verifies its checksum. */
    return ledger_each(ledger, 1, INT64_MAX, NULL, NULL, error);
}
