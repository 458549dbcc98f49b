#include "server/description.h"

#include "rdf/writer.h"
#include "server/negotiate.h"

#define SD_NS "http://www.w3.org/ns/sparql-service-description#"

static Term iri(const char *string)
{
    return term_iri(text_of(string));
}

/* A failure to write is kept by the output, which rdf_writer_finish() asks. */
static void state(RdfWriter *writer, Term subject, const char *predicate, Term object)
{
    rdf_writer_add(writer, &(Quad){.subject = subject, .predicate = iri(predicate), .object = object}, NULL);
}

static void state_formats(RdfWriter *writer, Term service, QueryForm form)
{
    for (const ResultFormat *const *format = result_formats(form); *format; format++)
        if ((*format)->iri)
            state(writer, service, SD_NS "resultFormat", iri((*format)->iri));
}

static void state_input_formats(RdfWriter *writer, Term service)
{
    for (const ResultFormat *const *format = result_formats(QUERY_CONSTRUCT); *format; format++)
        if ((*format)->graph && (*format)->graph->readable)
            state(writer, service, SD_NS "inputFormat", iri((*format)->iri));
}

bool handle_service_description(Visit *visit, GError **error)
{
    const ResultFormat *format = negotiate_format(visit, QUERY_CONSTRUCT, error);
    if (!format)
        return false;
    g_autoptr(RdfWriter) writer = rdf_writer_new(format->graph, visit->prefixes,
                                                 response_body(visit->response, format->media_types[0]));
    g_autofree char *endpoint = g_strconcat(request_root(visit->request).data, "sparql", NULL);
    Term service = iri(endpoint), dataset = term_blank(TEXT("dataset")), graph = term_blank(TEXT("graph"));

    state(writer, service, RDF_NS "type", iri(SD_NS "Service"));
    state(writer, service, SD_NS "endpoint", service);
    state(writer, service, SD_NS "supportedLanguage", iri(SD_NS "SPARQL10Query"));
    state(writer, service, SD_NS "supportedLanguage", iri(SD_NS "SPARQL11Query"));
    if (visit->site->token_digest) {
        state(writer, service, SD_NS "supportedLanguage", iri(SD_NS "SPARQL11Update"));
        state_input_formats(writer, service);
    }
    state_formats(writer, service, QUERY_SELECT);
    state_formats(writer, service, QUERY_CONSTRUCT);
    state(writer, service, SD_NS "feature", iri(SD_NS "EmptyGraphs"));
    if (visit->site->services)
        state(writer, service, SD_NS "feature", iri(SD_NS "BasicFederatedQuery"));
    state(writer, service, SD_NS "defaultDataset", dataset);
    state(writer, dataset, RDF_NS "type", iri(SD_NS "Dataset"));
    state(writer, dataset, SD_NS "defaultGraph", graph);
    state(writer, graph, RDF_NS "type", iri(SD_NS "Graph"));
    return rdf_writer_finish(writer, error);
}
