#include "elicit/crawl/export.h"

#include "elicit/crawl/facts.h"
#include "elicit/crawl/tables.h"

static bool mark_settled(void *context, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    GArray *settled = context;
    guint number = (guint)sqlite3_column_int64(row, 0);
    g_array_set_size(settled, MAX(settled->len, number + 1));
    g_array_index(settled, bool, number) = true;
    return true;
}

static bool read_settled(Ledger *ledger, GArray *settled, GError **error)
{
    g_autoptr(sqlite3_stmt) rows = sql_prepare(
        ledger_database(ledger), "SELECT answer FROM crawl_turn, crawl_mark WHERE number <= settled", error);
    return rows && sql_each(rows, mark_settled, settled, error);
}

static bool is_used(void *context, const LedgerEntry *entry)
{
    const GArray *settled = context;
    int64_t number = entry->answer.number;
    return !g_str_equal(entry->question.task->name, FACTS_TASK) ||
           (number < settled->len && g_array_index(settled, bool, number));
}

bool crawl_export(Ledger *ledger, Output *output, GError **error)
{
    g_autoptr(GArray) settled = g_array_new(false, true, sizeof(bool)); /* by the answer's number */
    bool has_crawl;
    return crawl_tables_exist(ledger, &has_crawl, error) &&
           (!has_crawl || read_settled(ledger, settled, error)) &&
           recording_export(ledger, &(AnswerUse){is_used, settled}, output, error);
}
