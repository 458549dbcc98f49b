/* The data set, described in VoID. */
#include "rdf/writer.h"
#include "server/dumps.h"
#include "server/negotiate.h"
#include "server/pages/link.h"
#include "server/pages/pages.h"
#include "server/pages/summary.h"

#include <inttypes.h>

#define VOID_NS "http://rdfs.org/ns/void#"
#define DCTERMS_NS "http://purl.org/dc/terms/"

typedef struct {
    Page *page;
    RdfWriter *writer;
    Term dataset;
} Description;

/* It leaves out what is empty. A failure to write is kept by the output, which rdf_writer_finish() asks. */
static void state(const Description *description, const char *predicate, Term object)
{
    if (object.text.length)
        rdf_writer_add(description->writer,
                       &(Quad){description->dataset, term_iri(text_of(predicate)), .object = object}, NULL);
}

static void state_count(const Description *description, const char *predicate, uint64_t count)
{
    state(description, predicate,
          term_typed(page_format(description->page, "%" PRIu64, count), TEXT(XSD_NS "integer")));
}

static void state_setting(const Description *description, const char *predicate, Setting setting)
{
    Text value = page_setting(description->page, setting);
    state(description, predicate, web_address(value).length ? term_iri(value) : term_string(value));
}

static Term address(Page *page, const char *path)
{
    return term_iri(page_format(page, "%s%s", request_root(page->visit->request).data, path));
}

static void state_origin(const Description *description)
{
    Page *page = description->page;
    state(description, RDF_NS "type", term_iri(TEXT(VOID_NS "Dataset")));
    state_setting(description, DCTERMS_NS "title", SETTING_TITLE);
    state_setting(description, DCTERMS_NS "creator", SETTING_CREATOR);
    state_setting(description, DCTERMS_NS "license", SETTING_LICENCE);
    state(description, DCTERMS_NS "description",
          term_string(TEXT("Statements that a language model made. They may be wrong.")));
    Text date = page_date(page, store_modified(page->visit->site->store) / G_USEC_PER_SEC, "%F");
    state(description, DCTERMS_NS "modified", term_typed(date, TEXT(XSD_NS "date")));
}

static void state_access(const Description *description)
{
    Page *page = description->page;
    state(description, "http://xmlns.com/foaf/0.1/homepage", address(page, ""));
    state(description, VOID_NS "sparqlEndpoint", address(page, "sparql"));
    state(description, VOID_NS "vocabulary", address(page, "ontology"));
    for (size_t i = 0; i < DUMP_KIND_COUNT; i++)
        state(description, VOID_NS "dataDump", address(page, dump_kinds[i].file));
    state(description, VOID_NS "uriSpace", term_string(page->visit->prefixes->items[PREFIX_GPTKB].iri));
}

static void state_content(const Description *description)
{
    Page *page = description->page;
    g_autoptr(GArray) relations = summary_relations(page);
    g_autoptr(GArray) classes = summary_classes(page);
    g_autoptr(GArray) known = summary_best_known(page);
    state_count(description, VOID_NS "triples", summary_total(relations));
    state_count(description, VOID_NS "entities", summary_entity_count(page));
    state_count(description, VOID_NS "properties", relations->len);
    state_count(description, VOID_NS "classes", classes->len);
    if (known->len)
        state(description, VOID_NS "exampleResource", page_term(page, g_array_index(known, Tally, 0).id));
}

bool handle_void(Visit *visit, GError **error)
{
    g_auto(Page) page = page_open(visit);
    const ResultFormat *format = negotiate_format(visit, QUERY_CONSTRUCT, error);
    if (!format)
        return false;
    g_autoptr(RdfWriter) writer = rdf_writer_new(format->graph, visit->prefixes,
                                                 response_body(visit->response, format->media_types[0]));
    Description description = {&page, writer, address(&page, ".well-known/void#dataset")};
    state_origin(&description);
    state_access(&description);
    state_content(&description);
    return txn_check(visit->txn, error) && rdf_writer_finish(writer, error);
}
