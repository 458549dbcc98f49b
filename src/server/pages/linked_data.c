#include "server/pages/linked_data.h"

#include "base/resource.h"
#include "rdf/writer.h"
#include "server/http/accept.h"
#include "server/pages/pages.h"

bool linked_data_wanted(Visit *visit, const RdfSyntax **syntax, GError **error)
{
    Text format = request_parameter(visit->request, "format");
    *syntax = NULL;
    if (format.length && g_ascii_strcasecmp(format.data, "html") != 0) {
        *syntax = rdf_syntax_named(format.data);
        *syntax = *syntax ? *syntax : rdf_syntax_of_media_type(format.data);
        return *syntax || fail(error, ERROR_USAGE, "the format must be html, ttl, nt, rdf or jsonld");
    }
    const char *header = request_header(visit->request, "Accept");
    if (format.length || !header)
        return true;
    /* The page wins a tie, unless only a wildcard asks for it. */
    Acceptance best = accept_match(header, "text/html");
    for (const RdfSyntax *offer = rdf_syntaxes; offer < rdf_syntaxes + RDF_SYNTAX_COUNT; offer++) {
        Acceptance wish = accept_match(header, offer->media_types[0]);
        if (wish.quality > best.quality ||
            (wish.quality > 0 && wish.quality == best.quality && wish.named && !best.named)) {
            best = wish;
            *syntax = offer;
        }
    }
    return true;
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

bool linked_data_send(Page *page, TermId id, PageKind kind, const RdfSyntax *syntax, GError **error)
{
    Visit *visit = page->visit;
    g_autoptr(RdfWriter) writer =
        rdf_writer_new(syntax, visit->prefixes, response_body(visit->response, syntax->media_types[0]));
    Quad is_property = {page_term(page, id), term_iri(TEXT(RDF_NS "type")),
                        .object = term_iri(TEXT(RDF_NS "Property"))};
    return (kind != AS_RELATION || rdf_writer_add(writer, &is_property, error)) &&
           write_statements(page, id, writer, error) && rdf_writer_finish(writer, error);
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
