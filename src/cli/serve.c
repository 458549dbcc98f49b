#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/serving.h"

bool command_serve(int argc, char **argv, GError **error)
{
    gboolean compares = false;
    const GOptionEntry options[] = {
        {"compare", 0, 0, G_OPTION_ARG_NONE, &compares, "Show each entity beside its facts in the OTHER KBs",
         NULL},
        {0},
    };
    const Usage usage = {
        .arguments = "KB [--compare OTHER...]",
        .summary = "Serves a KB over HTTP: its pages, a SPARQL endpoint at /sparql, and /dump.ttl.\n"
                   "It shows a running crawl's triples as they come. Nobody can write without a token.",
        .description = "Examples:\n"
                       "  gptkb serve kb\n"
                       "  gptkb serve gpt-kb --compare llama-kb qwen-kb\n"
                       "  gptkb serve kb --host 0.0.0.0 --token-file token.txt\n",
        .min_arguments = 1,
        .max_arguments = G_MAXINT,
        .options = options,
        .more_options = serving_options,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    if (!arguments)
        return false;
    if (compares != (arguments[1] != NULL))
        return fail(error, ERROR_USAGE, "give one KB, or KB --compare OTHER...");
    catch_interrupt();
    g_autoptr(Server) server = serving_start(arguments[0], compares ? arguments + 1 : NULL, error);
    if (server)
        serving_wait();
    return server != NULL;
}
