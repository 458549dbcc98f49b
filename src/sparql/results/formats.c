#include "sparql/results/document.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FORMATS_NS "http://www.w3.org/ns/formats/"

static const ResultFormat json = {
    .names = LIST("json", "srj"),
    .media_types = LIST("application/sparql-results+json", "application/json"),
    .iri = FORMATS_NS "SPARQL_Results_JSON",
    .solutions = &json_writer,
};
/* RDF4J asks for text/boolean after ASK, and reads this too. */
static const ResultFormat xml = {
    .names = LIST("xml", "srx"),
    .media_types = LIST("application/sparql-results+xml", "application/xml", "text/xml", "text/boolean"),
    .iri = FORMATS_NS "SPARQL_Results_XML",
    .solutions = &xml_writer,
};
static const ResultFormat tsv = {
    .names = LIST("tsv"),
    .media_types = LIST("text/tab-separated-values"),
    .iri = FORMATS_NS "SPARQL_Results_TSV",
    .solutions = &tsv_writer,
};
static const ResultFormat csv = {
    .names = LIST("csv"),
    .media_types = LIST("text/csv"),
    .iri = FORMATS_NS "SPARQL_Results_CSV",
    .solutions = &csv_writer,
};
static const ResultFormat table = {
    .names = LIST("table"),
    .media_types = LIST(NULL),
    .solutions = &table_writer,
};

/* Further names are those under which clients ask for a graph as they would for solutions. */
static const ResultFormat turtle = {
    .names = LIST("ttl", "turtle", "n3"),
    .media_types = LIST("text/turtle", "application/turtle", "application/x-turtle", "text/n3"),
    .iri = FORMATS_NS "Turtle",
    .graph = &rdf_syntaxes[RDF_TURTLE],
};
static const ResultFormat ntriples = {
    .names = LIST("nt", "ntriples", "n-triples"),
    .media_types = LIST("application/n-triples", "text/plain"),
    .iri = FORMATS_NS "N-Triples",
    .graph = &rdf_syntaxes[RDF_NTRIPLES],
};
static const ResultFormat rdf_xml = {
    .names = LIST("rdfxml", "xml", "rdf", "rdf+xml"),
    .media_types = LIST("application/rdf+xml", "application/xml", "text/xml"),
    .iri = FORMATS_NS "RDF_XML",
    .graph = &rdf_syntaxes[RDF_XML],
};
static const ResultFormat json_ld = {
    .names = LIST("jsonld", "json", "json-ld"),
    .media_types = LIST("application/ld+json", "application/json"),
    .iri = FORMATS_NS "JSON-LD",
    .graph = &rdf_syntaxes[RDF_JSONLD],
};

/* In the order of preference, which breaks ties: CSV loses the kinds of terms. */
static const ResultFormat *const solution_formats[] = {&json, &xml, &tsv, &csv, &table, NULL};
static const ResultFormat *const graph_formats[] = {&turtle, &ntriples, &rdf_xml, &json_ld, &table, NULL};

const ResultFormat *const *result_formats(QueryForm form)
{
    return form == QUERY_SELECT || form == QUERY_ASK ? solution_formats : graph_formats;
}

const ResultFormat *result_format_named(const char *name, QueryForm form, GError **error)
{
    const ResultFormat *const *formats = result_formats(form);
    for (size_t i = 0; formats[i]; i++)
        for (const char *const *known = formats[i]->names; *known; known++)
            if (g_ascii_strcasecmp(name, *known) == 0)
                return formats[i];

    g_autoptr(GString) choices = g_string_new(NULL);
    for (size_t i = 0; formats[i]; i++)
        g_string_append_printf(choices, "%s%s", i ? ", " : "", formats[i]->names[0]);
    g_set_error(error, GPTKB_ERROR, ERROR_USAGE, "'%s' is no format for the result of %s; use one of: %s",
                name, formats == graph_formats ? "CONSTRUCT or DESCRIBE" : "SELECT or ASK", choices->str);
    return NULL;
}
