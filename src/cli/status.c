#include "base/output_file.h"
#include "cli/command.h"
#include "cli/crawl_report.h"
#include "cli/provenance.h"
#include "elicit/crawl/export.h"
#include "elicit/crawl/writer.h"
#include "kb/folder.h"

#include <stdio.h>

enum { LISTED_NAMES = 10 };

static void print_count(const char *title, int64_t count)
{
    printf("%-34s%12s\n", title, progress_count(count).text);
}

static bool print_names(Ledger *ledger, EntityState state, int64_t count, bool all, GError **error)
{
    g_autoptr(GPtrArray) labels =
        crawl_entities_in_state(ledger, state, all ? G_MAXINT : LISTED_NAMES, error);
    for (guint i = 0; labels && i < labels->len; i++)
        printf("    %s\n", (const char *)labels->pdata[i]);
    if (labels && count > labels->len)
        puts("    ... (--all lists them all)");
    return labels != NULL;
}

static bool print_entities(Ledger *ledger, const CrawlStatus *status, bool all, GError **error)
{
    static const struct {
        const char *title;
        EntityState state;
        bool is_always_shown, has_names;
    } rows[] = {
        {"  with facts", ENTITY_ANSWERED, true, false},
        {"  the model knows nothing", ENTITY_UNKNOWN, true, false},
        {"  the question failed", ENTITY_FAILED, true, true},
        {"Imported as explored", ENTITY_IMPORTED, false, false},
        {"Frontier", ENTITY_WAITING, true, false},
        {"Held back as runaway series", ENTITY_HELD, false, true},
    };
    if (crawl_status_asked(status))
        print_count("Deepest layer", status->layer);
    print_count("Entities asked about", crawl_status_asked(status));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        int64_t count = status->entities[rows[i].state];
        if (count || rows[i].is_always_shown)
            print_count(rows[i].title, count);
        if (count && rows[i].has_names && !print_names(ledger, rows[i].state, count, all, error))
            return false;
    }
    return true;
}

static bool print_accounts(Ledger *ledger, GError **error)
{
    g_autoptr(GArray) accounts = ledger_accounts(ledger, error);
    Spending total;
    if (!accounts || !ledger_spending(ledger, NULL, &total, error))
        return false;
    if (!accounts->len)
        return true;
    printf("\n%-12s %5s %12s %15s %15s %12s  %s\n", "Task", "Layer", "Requests", "Tokens in", "Tokens out",
           "Dollars", "Model");
    for (guint i = 0; i < accounts->len; i++) {
        const Account *account = &g_array_index(accounts, Account, i);
        const Spending *spending = &account->spending;
        g_autofree char *dollars = g_strdup_printf("%.4f", spending->dollars);
        printf("%-12s %5d %12s %15s %15s %12s  %s\n", account->task, account->layer,
               progress_count(spending->requests).text, progress_count(spending->tokens.input).text,
               progress_count(spending->tokens.output).text,
               spending->unpriced && spending->dollars == 0 ? "unknown" : dollars, account->model);
    }
    g_autofree char *cost = describe_cost(&total);
    printf("In all: %s requests, %s.\n", progress_count(total.requests).text, cost);
    return true;
}

static bool print_kb(Txn *txn, Ledger *ledger, bool all, GError **error)
{
    print_count("Triples", (int64_t)txn_count(txn, &(Quad){0}, MATCH_ALL_GRAPHS));
    if (!ledger)
        return txn_check(txn, error);
    CrawlStatus status;
    int64_t backlog;
    if (!crawl_status(ledger, &status, error) || !writer_backlog(txn, ledger, &backlog, error) ||
        !print_entities(ledger, &status, all, error))
        return false;
    if (status.unclassified)
        print_count("Phrases that failed to classify", status.unclassified);
    if (backlog)
        print_count("Answers not yet in the store", backlog);
    return print_accounts(ledger, error) && txn_check(txn, error);
}

static bool export_recording(Ledger *ledger, const char *path, GError **error)
{
    if (!ledger)
        return fail(error, ERROR_NOT_FOUND, "no model was asked for this KB, so there is nothing to export");
    g_autoptr(OutputFile) file = output_file_open(path, error);
    return file && crawl_export(ledger, output_file_stream(file), error) && output_file_commit(file, error);
}

bool command_status(int argc, char **argv, GError **error)
{
    gboolean all = false;
    g_autofree char *recording = NULL;
    const GOptionEntry options[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "List every entity that failed or is held back", NULL},
        {"export", 0, 0, G_OPTION_ARG_FILENAME, &recording, "Write the ledger as a recording for --replay",
         "FILE"},
        {0},
    };
    const Usage usage = {
        .arguments = "KB [ENTITY]",
        .summary =
            "Shows how far the crawl has come and what it cost, or the prompts and answers behind an entity.",
        .description = "Examples:\n"
                       "  gptkb status kb\n"
                       "  gptkb status kb \"Vannevar Bush\"\n"
                       "  gptkb status kb --export recording.jsonl\n",
        .min_arguments = 1,
        .max_arguments = 2,
        .options = options,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    if (arguments && arguments[1] && recording)
        return fail(error, ERROR_USAGE, "--export writes the whole ledger, and takes no entity");
    g_autoptr(Store) store = arguments ? store_open(arguments[0], STORE_EXISTING, error) : NULL;
    g_autoptr(Ledger) ledger = NULL;
    if (!store || !kb_find_ledger(arguments[0], &ledger, error))
        return false;
    if (recording)
        return export_recording(ledger, recording, error);
    g_autoptr(Txn) txn = txn_begin_read(store, error);
    return txn && (arguments[1] ? print_provenance(txn, ledger, arguments[1], error)
                                : print_kb(txn, ledger, all, error));
}
