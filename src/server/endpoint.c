/* SPARQL 1.1 Protocol. */
#include "kb/settings.h"
#include "rdf/iri.h"
#include "server/description.h"
#include "server/negotiate.h"
#include "server/routes.h"
#include "sparql/parse.h"
#include "sparql/update.h"

#define FORM_TYPE "application/x-www-form-urlencoded"
#define QUERY_TYPE "application/sparql-query"
#define UPDATE_TYPE "application/sparql-update"

/* An empty value counts as absent, since forms send the fields that were left empty. */
static bool read_graphs(Request *request, const char *name, const Term **graphs, size_t *count,
                        GError **error)
{
    Term *terms = arena_new(&request->arena, Term, request_parameter_count(request, name));
    *graphs = terms;
    for (size_t i = 0; i < request->parameters->len; i++) {
        const Parameter *parameter = &g_array_index(request->parameters, Parameter, i);
        if (!parameter->value.length || !text_equal(parameter->name, text_of(name)))
            continue;
        if (!iri_is_valid(parameter->value))
            return fail(error, ERROR_SYNTAX, "the parameter %s is not an absolute IRI", name);
        terms[(*count)++] = term_iri(parameter->value);
    }
    return true;
}

/* The parameter `timeout`, in seconds, can only lower the server's limit. */
static void shorten_deadline(const Request *request, RunOptions *options)
{
    Text timeout = request_parameter(request, "timeout");
    char *unit;
    double seconds = timeout.length ? g_ascii_strtod(timeout.data, &unit) : 0;
    if (seconds > 0 && seconds < G_MAXINT && (!*unit || g_str_equal(unit, "s"))) {
        int64_t deadline = g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC);
        options->deadline = options->deadline ? MIN(options->deadline, deadline) : deadline;
    }
}

static bool read_run_options(const Visit *visit, const char *default_name, const char *named_name,
                             RunOptions *options, GError **error)
{
    Request *request = visit->request;
    Dataset *dataset = arena_new(&request->arena, Dataset, 1);
    if (!read_graphs(request, default_name, &dataset->defaults, &dataset->default_count, error) ||
        !read_graphs(request, named_name, &dataset->named, &dataset->named_count, error))
        return false;
    dataset->given = dataset->default_count || dataset->named_count;
    *options = visit_run_options(visit);
    options->dataset = dataset->given ? dataset : NULL;
    shorten_deadline(request, options);
    return true;
}

typedef struct {
    const Query *query;
    const RunOptions *options;
} Question;

static bool render_answer(Visit *visit, const void *context, const ResultFormat *format, Output *output,
                          GError **error)
{
    const Question *question = context;
    return query_write(question->query, visit->txn, question->options, format, visit->prefixes, output,
                       error);
}

static bool answer_query(Visit *visit, Text text, GError **error)
{
    RunOptions options;
    if (!read_run_options(visit, "default-graph-uri", "named-graph-uri", &options, error))
        return false;
    options.search = visit->site->search;
    g_autofree char *address = setting_get(visit->txn, SETTING_BASE);
    g_autoptr(Query) query = query_parse(text, &(ParseOptions){.address = address}, error);
    return query && send_negotiated(visit, query->form, render_answer, &(Question){query, &options}, error);
}

static bool apply_update(Visit *visit, Text text, GError **error)
{
    if (visit->request->method != METHOD_POST)
        return fail(error, ERROR_USAGE, "an update must be sent with POST");
    UpdateOptions options = {0};
    if (!visit_authorize(visit, error) ||
        !read_run_options(visit, "using-graph-uri", "using-named-graph-uri", &options.run, error))
        return false;
    g_autofree char *address = setting_get(visit->txn, SETTING_BASE);
    g_autoptr(Update) update = update_parse(text, &(ParseOptions){.address = address}, error);
    response_set_status(visit->response, STATUS_NO_CONTENT);
    if (update && visit_begin_write(visit, error) &&
        update_run(update, visit->txn, &options, &(UpdateCounts){0}, error) && txn_commit(visit->txn, error))
        return true;
    /* A 404 for a missing graph would say that there is no endpoint. */
    if (g_error_matches(*error, GPTKB_ERROR, ERROR_NOT_FOUND))
        response_set_failure_status(visit->response, STATUS_BAD_REQUEST);
    return false;
}

static bool is_in_utf8(const Request *request)
{
    g_autofree char *charset = header_parameter(request_header(request, "Content-Type"), "charset");
    return !charset || g_ascii_strcasecmp(charset, "utf-8") == 0 || g_ascii_strcasecmp(charset, "utf8") == 0;
}

/* Turns the body into parameters, so that every way of sending an operation is read alike. */
static bool read_body(Visit *visit, GError **error)
{
    Request *request = visit->request;
    if (request_has_type(request, FORM_TYPE))
        return request_read_form(request, error);
    bool is_query = request_has_type(request, QUERY_TYPE);
    if (!is_query && !request_has_type(request, UPDATE_TYPE))
        return response_refuse(visit->response, STATUS_UNSUPPORTED_MEDIA_TYPE, error,
                               "the Content-Type must be " FORM_TYPE ", " QUERY_TYPE " or " UPDATE_TYPE);
    if (!is_in_utf8(request))
        return response_refuse(visit->response, STATUS_UNSUPPORTED_MEDIA_TYPE, error,
                               "the body must be in UTF-8");
    Parameter operation = {is_query ? TEXT("query") : TEXT("update"), request->body};
    g_array_append_val(request->parameters, operation);
    return true;
}

bool handle_sparql(Visit *visit, GError **error)
{
    Request *request = visit->request;
    bool is_post = request->method == METHOD_POST;
    /* An empty text is a valid update. */
    if (is_post && (request->body.length || request_has_type(request, UPDATE_TYPE)) &&
        !read_body(visit, error))
        return false;
    size_t count = request_parameter_count(request, "query") + request_parameter_count(request, "update");
    if (!count && !is_post)
        return handle_service_description(visit, error);
    if (count != 1)
        return fail(error, ERROR_USAGE, "a request must have one query or one update, and this has %zu",
                    count);
    Text query = request_parameter(request, "query");
    return query.data ? answer_query(visit, query, error)
                      : apply_update(visit, request_parameter(request, "update"), error);
}
