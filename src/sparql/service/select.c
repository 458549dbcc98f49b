/* Sends the pattern of a SERVICE as a SELECT query, and passes on the solutions. */
#include "rdf/blank.h"
#include "rdf/escape.h"
#include "sparql/results/read.h"
#include "sparql/service/remote.h"

/* Longer requests are posted. Every endpoint takes an address of this length. */
enum { MAX_GET_BYTES = 1900 };

typedef struct {
    size_t column_count;
    Term *terms;
    uint64_t blank_scope;
    Arena labels;
    const RunOptions *options;
    SolutionSink sink;
    void *context;
} Relay;

static void relay_clear(Relay *relay)
{
    g_free(relay->terms);
    arena_clear(&relay->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relay, relay_clear)

static bool relay_solution(void *context, const Term *terms, GError **error)
{
    Relay *relay = context;
    arena_reset(&relay->labels);
    for (size_t i = 0; i < relay->column_count; i++)
        relay->terms[i] = terms[i].kind == TERM_BLANK
                              ? blank_in_scope(&relay->labels, relay->blank_scope, terms[i].text)
                              : terms[i];
    return run_options_check(relay->options, error) && relay->sink(relay->context, relay->terms, error);
}

static void write_variables(Output *output, Variables variables, const char *const *names)
{
    for (size_t i = 0; i < variables.count; i++)
        output_format(output, "?%s ", names[variables.items[i]]);
}

static void write_values(Output *output, Variables variables, const char *const *names, const Term *rows,
                         size_t row_count)
{
    output_string(output, "VALUES (");
    write_variables(output, variables, names);
    output_string(output, ") {\n");
    for (size_t row = 0; row < row_count; row++) {
        output_char(output, '(');
        for (size_t i = 0; i < variables.count; i++) {
            output_ntriples_term(output, rows++);
            output_char(output, ' ');
        }
        output_string(output, ")\n");
    }
    output_string(output, "}\n");
}

/* The pattern keeps its own braces, so that its filters and OPTIONALs do not see the VALUES. */
static GString *write_query(const Pattern *service, const char *const *names, Variables bound,
                            const Term *rows, size_t row_count)
{
    GString *query = g_string_new(NULL);
    g_autoptr(Output) output = output_new_string(query);
    output_text(output, service->service.prologue);
    output_string(output, "SELECT ");
    write_variables(output, service->service.variables, names);
    /* Some stores refuse a result without columns. */
    output_string(output, service->service.variables.count ? "WHERE " : "(1 AS ?matched) WHERE ");
    if (bound.count) {
        output_string(output, "{\n");
        write_values(output, bound, names, rows, row_count);
    }
    output_text(output, service->service.source);
    output_string(output, bound.count ? "\n}" : "");
    output_flush(output, NULL);
    return query;
}

static bool send_query(Text endpoint, const GString *query, const RunOptions *options, GString *document,
                       RemoteReply *reply, GError **error)
{
    g_autofree char *address = g_strndup(endpoint.data, endpoint.length);
    address[strcspn(address, "#")] = '\0';
    g_autofree char *escaped = g_uri_escape_bytes((const guint8 *)query->str, query->len, NULL);
    g_autofree char *form = g_strconcat("query=", escaped, NULL);
    g_autofree char *url = g_strconcat(address, strchr(address, '?') ? "&" : "?", form, NULL);

    const char *headers[] = {"Accept: " RESULTS_READ_ACCEPT, NULL, NULL};
    HttpRequest request = {.url = url, .headers = headers};
    if (strlen(url) > MAX_GET_BYTES) {
        headers[1] = "Content-Type: application/x-www-form-urlencoded";
        request.url = address;
        request.body = text_of(form);
    }
    g_autoptr(Output) body = output_new_string(document);
    return service_policy_check(options->services, address, error) &&
           remote_fetch(&request, options, body, reply, error);
}

bool service_select(const Pattern *service, Text endpoint, const char *const *variable_names, Variables bound,
                    const Term *bound_rows, size_t bound_row_count, const RunOptions *options,
                    SolutionSink sink, void *context, GError **error)
{
    g_autoptr(GString) query = write_query(service, variable_names, bound, bound_rows, bound_row_count);
    g_autoptr(GString) document = g_string_new(NULL);
    g_auto(RemoteReply) reply = {0};
    if (!send_query(endpoint, query, options, document, &reply, error))
        return false;

    const Variables columns = service->service.variables;
    g_autofree const char **names = g_new(const char *, columns.count);
    for (size_t i = 0; i < columns.count; i++)
        names[i] = variable_names[columns.items[i]];
    g_auto(Relay) relay = {
        .column_count = columns.count,
        .terms = g_new(Term, columns.count),
        .blank_scope = blank_scope_new(),
        .options = options,
        .sink = sink,
        .context = context,
    };
    const ResultsTarget target = {columns.count, names, relay_solution, &relay};
    if (results_read((Text){document->str, document->len}, reply.content_type, &target, error))
        return true;
    g_prefix_error(error, "%s: ", reply.url);
    return false;
}
