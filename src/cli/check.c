#include "base/progress.h"
#include "cli/command.h"
#include "elicit/crawl/writer.h"
#include "kb/folder.h"

#include <stdio.h>

static bool check_store(Txn *txn, GError **error)
{
    if (!txn_verify(txn, error))
        return false;
    printf("The store is sound: %s triples.\n",
           progress_count(txn_count(txn, &(Quad){0}, MATCH_ALL_GRAPHS)).text);
    return true;
}

static bool check_ledger(Ledger *ledger, GError **error)
{
    int64_t count;
    if (!ledger_check(ledger, error) || !ledger_last_number(ledger, &count, error))
        return false;
    printf("The ledger is sound: %s entries.\n", progress_count(count).text);
    return true;
}

static bool check_agreement(Txn *txn, Ledger *ledger, GError **error)
{
    int64_t backlog;
    if (!writer_backlog(txn, ledger, &backlog, error))
        return false;
    if (backlog)
        printf("%s answers are yet to reach the store; 'gptkb crawl' writes them.\n",
               progress_count(backlog).text);
    return true;
}

bool command_check(int argc, char **argv, GError **error)
{
    const Usage usage = {
        .arguments = "KB",
        .summary = "Reads all of the store and the ledger, and fails if either is damaged.",
        .description = "Example:\n  gptkb check kb\n",
        .min_arguments = 1,
        .max_arguments = 1,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    g_autoptr(Store) store = arguments ? store_open(arguments[0], STORE_EXISTING, error) : NULL;
    g_autoptr(Txn) txn = store ? txn_begin_read(store, error) : NULL;
    g_autoptr(Ledger) ledger = NULL;
    return txn && check_store(txn, error) && kb_find_ledger(arguments[0], &ledger, error) &&
           (!ledger || check_ledger(ledger, error)) && check_agreement(txn, ledger, error);
}
