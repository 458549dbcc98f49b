#include "sparql/update.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/request.h"
#include "kb/settings.h"

#include <inttypes.h>
#include <stdio.h>

static const Usage usage = {
    .arguments = "KB UPDATE|FILE|-",
    .summary = "Run a SPARQL 1.1 update as one transaction: all of it happens, or none.",
    .description = "Examples:\n"
                   "  gptkb update kb 'INSERT DATA { gptkb:Memex gptkbp:inventor gptkb:Vannevar_Bush }'\n"
                   "  gptkb update kb 'DELETE WHERE { ?s gptkbp:rumour ?o }'\n",
    .min_arguments = 2,
    .max_arguments = 2,
    .more_options = request_options,
};

static bool adds_data(const Update *update)
{
    for (size_t i = 0; i < update->operation_count; i++) {
        const Operation *operation = &update->operations[i];
        if (operation->kind == OPERATION_LOAD || operation->kind == OPERATION_CREATE ||
            (operation->inserted.graph_count && !operation->deleted.graph_count))
            return true;
    }
    return false;
}

/* A missing KB is made only for an update that could fill it; otherwise its name is likely a slip. */
static Store *open_store(const char *path, const Request *request, GError **error)
{
    Store *store = store_open(path, STORE_EXISTING, NULL);
    if (store)
        return store;
    g_autoptr(Update) update = request_parse_update(request, NULL, error);
    return update ? store_open(path, adds_data(update) ? STORE_CREATE : STORE_EXISTING, error) : NULL;
}

static bool say_once_that_it_waits(void *said, G_GNUC_UNUSED GError **error)
{
    if (!*(bool *)said)
        g_printerr("Waiting for another writer of this knowledge base to finish.\n");
    return *(bool *)said = true;
}

bool command_update(int argc, char **argv, GError **error)
{
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    g_auto(Request) request = {0};
    if (!arguments || !request_read(&request, arguments[1], error))
        return false;
    g_autoptr(Store) store = open_store(arguments[0], &request, error);
    g_autoptr(Txn) txn =
        store ? txn_begin_write_while(store, say_once_that_it_waits, &(bool){false}, error) : NULL;
    if (!txn)
        return false;
    g_autofree char *address = setting_get(txn, SETTING_BASE);
    g_autoptr(Update) update = request_parse_update(&request, address, error);
    request.run.cancelled = catch_interrupt();
    const UpdateOptions options = {.run = request_start(&request), .load_files = true};
    UpdateCounts counts = {0};
    if (!update || !update_run(update, txn, &options, &counts, error) ||
        !run_options_check(&options.run, error) || !txn_commit(txn, error))
        return false;
    printf("%" PRIu64 " inserted, %" PRIu64 " removed\n", counts.inserted, counts.removed);
    return true;
}
