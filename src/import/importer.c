#include "import/importer.h"

bool importer_add(void *context, const Quad *quad, GError **error)
{
    Importer *importer = context;
    importer->counts.sent++;
    Quad placed = *quad;
    if (!placed.graph.kind)
        placed.graph = importer->options->graph;
    return importer->sink(importer->context, &placed, error);
}

bool importer_may_go_on(const Importer *importer, GError **error)
{
    return !*importer->options->cancelled ||
           fail(error, ERROR_CANCELLED, "the load was interrupted, and has added nothing");
}

bool importer_had(const Importer *importer, Term subject, Term predicate)
{
    const Quad pattern = {.subject = subject, .predicate = predicate, .graph = importer->options->graph};
    return txn_count(importer->before, &pattern, MATCH_ONE_GRAPH) > 0;
}

static bool add_label(void *context, Text label, GError **error)
{
    Importer *importer = context;
    if (names_get(importer->names, label) & NAME_LABELLED)
        return true;
    g_autoptr(GString) iri = g_string_new(NULL);
    const Quad quad = {.subject = vocabulary_entity(importer->vocabulary, label, iri),
                       .predicate = importer->vocabulary->label,
                       .object = term_string(label)};
    return importer_had(importer, quad.subject, quad.predicate) || importer_add(importer, &quad, error);
}

bool importer_add_labels(Importer *importer, GError **error)
{
    return names_each_listed(importer->names, add_label, importer, error) &&
           txn_check(importer->before, error);
}
