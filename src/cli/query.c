#include "cli/command.h"
#include "cli/request.h"
#include "kb/settings.h"
#include "sparql/rasqal.h"
#include "sparql/results/results.h"

#include <unistd.h>

static struct {
    char *format, *engine;
    gboolean explain;
} given;

static const GOptionEntry options[] = {
    {"format", 'f', 0, G_OPTION_ARG_STRING, &given.format,
     "table (default), json, xml, csv or tsv; for a graph, ttl (default), nt, xml, jsonld or table",
     "FORMAT"},
    {"explain", 0, 0, G_OPTION_ARG_NONE, &given.explain,
     "Run the query, and print its plan with rows and times instead of its results", NULL},
    {"engine", 0, 0, G_OPTION_ARG_STRING, &given.engine,
     "gptkb (default), or rasqal to see what a Redland program sees", "NAME"},
    {0},
};

static const Usage usage = {
    .arguments = "KB QUERY|FILE|-",
    .summary =
        "Run a SPARQL 1.1 query. The prefixes gptkb, gptkbp, rdf, rdfs, owl, xsd and skos are predeclared.",
    .description =
        "Rasqal lacks property paths, EXISTS, MINUS and DESCRIBE, gives wrong answers for VALUES, empty "
        "groups,\n"
        "large numbers and time zones, joins in written order, and fetches whatever FROM names.\n\n"
        "Examples:\n"
        "  gptkb query kb 'SELECT ?p ?o { gptkb:Vannevar_Bush ?p ?o }'\n"
        "  gptkb query kb classes.rq --format csv > classes.csv\n",
    .min_arguments = 2,
    .max_arguments = 2,
    .options = options,
    .more_options = request_options,
};

static Query *ask_rasqal(const char *path, Request *request, const char *address, const Prefixes *prefixes,
                         GError **error)
{
    if (request->has_run_options || given.explain) {
        g_set_error(error, GPTKB_ERROR, ERROR_USAGE,
                    "Rasqal takes none of --timeout, --memory-limit, --plain and --explain");
        return NULL;
    }
    request->run = (RunOptions){.plain = true}; /* which keeps the order of its rows */
    return answer_with_rasqal(path, request->text->str, request->base ? request->base : address, prefixes,
                              error);
}

static const ResultFormat *choose_format(QueryForm form, GError **error)
{
    const char *usual = form == QUERY_SELECT || form == QUERY_ASK ? "table" : "ttl";
    return result_format_named(given.format ? given.format : usual, form, error);
}

static bool discard(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Text bytes, G_GNUC_UNUSED GError **error)
{
    return true;
}

static bool print_answer(const Query *query, Txn *txn, const Request *request, const Prefixes *prefixes,
                         GError **error)
{
    const ResultFormat *format = choose_format(query->form, error);
    if (!format)
        return false;
    g_autoptr(Output) output = output_new_descriptor(STDOUT_FILENO);
    g_autoptr(Output) nowhere = given.explain ? output_new(discard, NULL) : NULL;
    RunOptions run = request_start(request);
    run.explain = given.explain ? output : NULL;
    return query_write(query, txn, &run, format, prefixes, given.explain ? nowhere : output, error) &&
           output_flush(output, error);
}

bool command_query(int argc, char **argv, GError **error)
{
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    if (!arguments)
        return false;
    const bool by_rasqal = given.engine && g_ascii_strcasecmp(given.engine, "rasqal") == 0;
    if (given.engine && !by_rasqal && g_ascii_strcasecmp(given.engine, "gptkb") != 0)
        return fail(error, ERROR_USAGE, "there is no engine '%s'; choose gptkb or rasqal", given.engine);
    g_auto(Request) request = {0};
    if (!request_read(&request, arguments[1], error))
        return false;

    g_autoptr(Store) store = store_open(arguments[0], STORE_EXISTING, error);
    g_autoptr(Txn) txn = store ? txn_begin_read(store, error) : NULL;
    if (!txn)
        return false;
    g_autofree char *address = setting_get(txn, SETTING_BASE);
    g_autoptr(Prefixes) prefixes = prefixes_new(address);
    g_autoptr(Query) query = by_rasqal ? ask_rasqal(arguments[0], &request, address, prefixes, error)
                                       : request_parse_query(&request, address, error);
    return query && print_answer(query, txn, &request, prefixes, error);
}
