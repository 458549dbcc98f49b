#include "server/pages/linked_data.h"

#include "base/resource.h"
#include "rdf/writer.h"
#include "server/http/accept.h"
#include "server/negotiate.h"
#include "server/pages/pages.h"

typedef struct {
    Page *page;
    TermId id;
    PageKind kind;
} Described;

/* The page wins a tie, unless only a wildcard asks for it. */
static bool prefers_rdf(const char *header)
{
    const ResultFormat *const *format = result_formats(QUERY_CONSTRUCT);
    for (Acceptance html = accept_match(header, "text/html"); *format; format++)
        if ((*format)->graph && acceptance_is_better(accept_match(header, (*format)->media_types[0]), html))
            return true;
    return false;
}

bool linked_data_wanted(Visit *visit, bool *is_wanted, GError **error)
{
    Text format = request_parameter(visit->request, "format");
    const char *header = request_header(visit->request, "Accept");
    *is_wanted = format.length ? g_ascii_strcasecmp(format.data, "html") != 0 : header && prefers_rdf(header);
    return !format.length || !*is_wanted || format_by_parameter(visit->request, QUERY_CONSTRUCT) ||
           fail(error, ERROR_USAGE, "the format must be html, ttl, nt, rdf or jsonld");
}

static bool write_statements(Page *page, TermId subject, RdfWriter *writer, GError **error)
{
    g_auto(Arena) arena = {0};
    for (Scan scan = reading_scan(&page->reading, select_one(ORDER_SPO, subject)); scan_next(&scan);)
        for (size_t i = 0; i < scan.window.count; i++) {
            Term terms[ROW_COLUMNS];
            arena_reset(&arena);
            txn_terms(page->visit->txn, window_row(&scan.window, i).at, ROW_COLUMNS, &arena, terms);
            if (!txn_check(page->visit->txn, error) ||
                !rdf_writer_add(writer, &(Quad){terms[0], terms[1], .object = terms[2]}, error))
                return false;
        }
    return txn_check(page->visit->txn, error);
}

static bool render_description(Visit *visit, const void *context, const ResultFormat *format, Output *output,
                               GError **error)
{
    const Described *thing = context;
    g_autoptr(RdfWriter) writer = rdf_writer_new(format->graph, visit->prefixes, output);
    Quad is_property = {page_term(thing->page, thing->id), term_iri(TEXT(RDF_NS "type")),
                        .object = term_iri(TEXT(RDF_NS "Property"))};
    return (thing->kind != AS_RELATION || rdf_writer_add(writer, &is_property, error)) &&
           write_statements(thing->page, thing->id, writer, error) && rdf_writer_finish(writer, error);
}

bool linked_data_send(Page *page, TermId id, PageKind kind, GError **error)
{
    return send_negotiated(page->visit, QUERY_CONSTRUCT, render_description, &(Described){page, id, kind},
                           error);
}

static GString *ontology_text(void)
{
    GString *turtle = g_string_new(NULL);
    g_auto(GStrv) paths = resource_paths("ontology");
    for (char **path = paths; *path; path++)
        g_string_append_printf(turtle, "%s\n", resource_text(*path).data);
    return turtle;
}

bool ontology_defines(const char *name)
{
    g_autoptr(GString) turtle = ontology_text();
    g_autofree char *definition = g_strdup_printf("\ngptkbp:%s ", name);
    return strstr(turtle->str, definition) != NULL;
}

bool handle_ontology(Visit *visit, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GString) turtle = ontology_text();
    g_autofree char *base = setting_get(visit->txn, SETTING_BASE);
    g_string_replace(turtle, DEFAULT_BASE, base, 0);
    output_string(response_body(visit->response, "text/turtle"), turtle->str);
    return true;
}
