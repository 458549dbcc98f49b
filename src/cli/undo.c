#include "cli/command.h"
#include "consolidate/history.h"

#include <stdio.h>

bool command_undo(int argc, char **argv, GError **error)
{
    gboolean all = false;
    const GOptionEntry options[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Take back every step", NULL},
        {0},
    };
    const Usage usage = {
        .arguments = "KB",
        .summary =
            "Takes back the latest consolidation step that changed the KB. Facts crawled since are kept.",
        .description = "Example:\n"
                       "  gptkb undo kb\n",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    g_autoptr(Store) store = arguments ? store_open(arguments[0], STORE_EXISTING, error) : NULL;
    Undone undone;
    while (store && history_undo(store, &undone, error)) {
        if (undone.step == STEP_COUNT)
            return all || fail(error, ERROR_NOT_FOUND, "%s has no consolidation step to undo", arguments[0]);
        printf("%s: undone; %s triples removed, %s restored\n", step_name(undone.step),
               progress_count(undone.counts.removed).text, progress_count(undone.counts.inserted).text);
        if (!all)
            return true;
    }
    return false;
}
