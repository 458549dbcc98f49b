#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/serving.h"

bool command_serve(int argc, char **argv, GError **error)
{
    const Usage usage = {
        .arguments = "KB",
        .summary = "Serves a KB over HTTP: its pages, a SPARQL endpoint at /sparql, and /dump.ttl.\n"
                   "It shows a running crawl's triples as they come. Nobody can write without a token.",
        .description = "Examples:\n"
                       "  gptkb serve kb\n"
                       "  gptkb serve kb --host 0.0.0.0 --token-file token.txt\n",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = serving_options,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    if (!arguments)
        return false;
    catch_interrupt();
    g_autoptr(Server) server = serving_start(arguments[0], error);
    if (server)
        serving_wait();
    return server != NULL;
}
