#include "cli/request.h"

#include "base/input.h"
#include "cli/run_limits.h"
#include "rdf/iri.h"

static struct {
    char *base, *timeout, *memory_limit;
    gboolean plain;
} given;

const GOptionEntry request_options[] = {
    {"base", 0, 0, G_OPTION_ARG_STRING, &given.base,
     "Resolve relative IRIs against this (default: FILE, else the KB's address)", "IRI"},
    {"timeout", 0, 0, G_OPTION_ARG_STRING, &given.timeout, "Fail after this time (default: no limit)",
     "SECONDS"},
    {"memory-limit", 0, 0, G_OPTION_ARG_STRING, &given.memory_limit,
     "Fail rather than use more memory than this (default: 2G; 0 for no limit)", "SIZE"},
    {"plain", 0, 0, G_OPTION_ARG_NONE, &given.plain, "Run the patterns as written, without optimizations",
     NULL},
    {0},
};

/* A lone word is no SPARQL, so it is a file's name even if there is no such file. */
static bool names_file(const char *argument)
{
    return g_file_test(argument, G_FILE_TEST_EXISTS) || (*argument && !strpbrk(argument, " \t\n{<"));
}

static bool read_file(Request *request, const char *path, GError **error)
{
    g_autoptr(Input) input = input_open(path, error);
    if (!input)
        return false;
    request->name = g_strdup(input_name(input));
    if (!request->base && strcmp(path, "-") != 0)
        request->base = iri_of_path(path);
    char buffer[OUTPUT_BUFFER_BYTES];
    for (size_t count = sizeof buffer; count == sizeof buffer;) {
        if (!input_read(input, buffer, sizeof buffer, &count, error))
            return false;
        g_string_append_len(request->text, buffer, (gssize)count);
    }
    return true;
}

bool request_read(Request *request, const char *argument, GError **error)
{
    request->text = g_string_new(NULL);
    request->base = g_strdup(given.base);
    request->has_run_options = given.timeout || given.memory_limit || given.plain;
    request->services = service_policy_new_open();
    request->run = (RunOptions){
        .memory_limit = DEFAULT_MEMORY_LIMIT_BYTES, .services = request->services, .plain = given.plain};
    if (given.base && !iri_is_valid(text_of(given.base)))
        return fail(error, ERROR_USAGE, "--base takes an absolute IRI; not '%s'", given.base);
    if (!run_limits_parse_time(given.timeout, &request->time_limit, error) ||
        !run_limits_parse_memory(given.memory_limit, &request->run.memory_limit, error))
        return false;
    if (names_file(argument))
        return read_file(request, argument, error);
    g_string_assign(request->text, argument);
    return true;
}

void request_clear(Request *request)
{
    if (request->text)
        g_string_free(request->text, true);
    g_free(request->name);
    g_free(request->base);
    service_policy_free(request->services);
}

/* Passes on what a parser gave, and adds the file's name to its error. */
static void *parsed(const Request *request, void *result, GError **error)
{
    if (!result && request->name)
        g_prefix_error(error, "%s: ", request->name);
    return result;
}

Query *request_parse_query(const Request *request, const char *address, GError **error)
{
    const Text text = {request->text->str, request->text->len};
    return parsed(request, query_parse(text, &(ParseOptions){address, request->base}, error), error);
}

Update *request_parse_update(const Request *request, const char *address, GError **error)
{
    const Text text = {request->text->str, request->text->len};
    return parsed(request, update_parse(text, &(ParseOptions){address, request->base}, error), error);
}

RunOptions request_start(const Request *request)
{
    RunOptions run = request->run;
    if (request->time_limit)
        run.deadline = g_get_monotonic_time() + request->time_limit;
    return run;
}
