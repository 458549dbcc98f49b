/* SPARQL 1.1 Graph Store HTTP Protocol. A write is parsed whole before its one transaction begins. */
#include "kb/dump.h"
#include "rdf/iri.h"
#include "rdf/reader.h"
#include "server/http/multipart.h"
#include "server/negotiate.h"
#include "server/routes.h"

/* The triples of a request's body, on their way into a graph. */
typedef struct {
    Visit *visit;
    const Term *graph;
    RunOptions options;
    MemoryLimit memory;
    Changes *changes;
} Upload;

static Term graph_under_store(Request *request, const char *name)
{
    g_autofree char *iri = g_strconcat(request_root(request).data, "store/", name, NULL);
    return term_iri(arena_copy(&request->arena, text_of(iri)));
}

static bool identify_graph(const Visit *visit, Term *graph, GError **error)
{
    Request *request = visit->request;
    size_t count = request_parameter_count(request, "graph") + request_parameter_count(request, "default") +
                   (*visit->rest != '\0');
    if (count != 1)
        return fail(error, ERROR_USAGE, "name one graph: /store?default, /store?graph=IRI or /store/NAME");
    *graph = (Term){0};
    if (request_parameter(request, "default").data)
        return true;
    *graph = *visit->rest ? graph_under_store(request, visit->rest)
                          : term_iri(request_parameter(request, "graph"));
    return iri_is_valid(graph->text) || fail(error, ERROR_SYNTAX, "the graph's name is not an absolute IRI");
}

static bool require_graph(Txn *txn, const Term *graph, GError **error)
{
    return txn_has_graph(txn, graph) ||
           (txn_check(txn, error) &&
            fail(error, ERROR_NOT_FOUND, "there is no graph <%.*s>", TEXT_ARGS(graph->text)));
}

static bool render_graph(Visit *visit, const void *graph, const ResultFormat *format, Output *output,
                         GError **error)
{
    DumpOptions options = {.syntax = format->graph, .prefixes = visit->prefixes, .graph = graph};
    return kb_dump(visit->txn, &options, output, error);
}

static bool delete_graph(Visit *visit, const Term *graph, GError **error)
{
    response_set_status(visit->response, STATUS_NO_CONTENT);
    return visit_begin_write(visit, error) && require_graph(visit->txn, graph, error) &&
           txn_drop_graph(visit->txn, graph, error) && txn_commit(visit->txn, error);
}

static bool add_to_upload(void *context, const Quad *quad, GError **error)
{
    Upload *upload = context;
    changes_add(upload->changes, quad);
    return memory_check(&upload->memory, 0, error) && run_options_check(&upload->options, error);
}

static bool read_part(Upload *upload, const Part *part, GError **error)
{
    const RdfSyntax *syntax = part->content_type ? rdf_syntax_of_media_type(part->content_type) : NULL;
    if (part->file_name && rdf_syntax_of_path(part->file_name))
        syntax = rdf_syntax_of_path(part->file_name);
    if (!syntax || !syntax->readable || syntax->has_graphs)
        return response_refuse(
            upload->visit->response, STATUS_UNSUPPORTED_MEDIA_TYPE, error,
            "the Content-Type must be text/turtle, application/n-triples or application/rdf+xml");
    const Term *graph = upload->graph;
    Term base = graph->kind == TERM_NONE ? graph_under_store(upload->visit->request, "") : *graph;
    RdfReadOptions options = {.syntax = syntax, .base = base.text.data, .graph = *graph};
    g_autoptr(Input) input = input_new_text(part->body, part->file_name ? part->file_name : "the body");
    return rdf_read(input, &options, add_to_upload, upload, error);
}

static bool read_upload(Upload *upload, GError **error)
{
    Request *request = upload->visit->request;
    if (!request_has_type(request, "multipart/form-data"))
        return read_part(upload, &(Part){request_header(request, "Content-Type"), NULL, request->body},
                         error);
    g_autoptr(GArray) parts = multipart_split(request, error);
    for (size_t i = 0; parts && i < parts->len; i++)
        if (!read_part(upload, &g_array_index(parts, Part, i), error))
            return false;
    return parts != NULL;
}

/* PUT replaces the graph's triples, and POST adds to them. */
static bool write_graph(Visit *visit, const Term *graph, GError **error)
{
    Upload upload = {visit, graph, visit_run_options(visit), .memory.max_bytes = visit->site->memory_limit};
    g_autoptr(Changes) changes = upload.changes = changes_new(&upload.memory);
    if (!read_upload(&upload, error) || !visit_begin_write(visit, error))
        return false;
    Txn *txn = visit->txn;
    response_set_status(visit->response, txn_has_graph(txn, graph) ? STATUS_NO_CONTENT : STATUS_CREATED);
    return (visit->request->method != METHOD_PUT || txn_clear_graph(txn, graph, error)) &&
           txn_create_graph(txn, graph, error) && txn_insert(txn, changes, NULL, error) &&
           txn_commit(txn, error);
}

static bool write_new_graph(Visit *visit, GError **error)
{
    g_autofree char *name = g_uuid_string_random();
    Term graph = graph_under_store(visit->request, name);
    if (!write_graph(visit, &graph, error))
        return false;
    response_add_header(visit->response, "Location", graph.text.data);
    return true;
}

bool handle_graph_store(Visit *visit, GError **error)
{
    Method method = visit->request->method;
    bool is_read = method == METHOD_GET || method == METHOD_HEAD;
    if (!is_read && !visit_authorize(visit, error))
        return false;
    if (method == METHOD_POST && !*visit->rest && !visit->request->parameters->len)
        return write_new_graph(visit, error);
    Term graph;
    if (!identify_graph(visit, &graph, error))
        return false;
    if (is_read)
        return require_graph(visit->txn, &graph, error) &&
               send_negotiated(visit, QUERY_CONSTRUCT, render_graph, &graph, error);
    return method == METHOD_DELETE ? delete_graph(visit, &graph, error) : write_graph(visit, &graph, error);
}
