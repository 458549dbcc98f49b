#include "analyze/notes.h"

#include "rdf/iri.h"

#include <inttypes.h>

void notes_add(Notes *notes, const Term *node, const char *property, Term value)
{
    if (value.kind == TERM_NONE || notes->error)
        return;
    g_autoptr(GString) predicate = g_string_new(NULL);
    g_autoptr(GString) graph = g_string_new(NULL);
    Text name = text_of(property);
    Quad quad = {*node,
                 iri_is_absolute(name) ? term_iri(name)
                                       : vocabulary_relation(notes->vocabulary, name, predicate),
                 value, vocabulary_relation(notes->vocabulary, text_of(notes->graph), graph)};
    notes->sink(notes->context, &quad, &notes->error);
}

void notes_add_text(Notes *notes, const Term *node, const char *property, const char *text)
{
    if (text && *text)
        notes_add(notes, node, property, term_string(text_of(text)));
}

void notes_add_integer(Notes *notes, const Term *node, const char *property, uint64_t value)
{
    g_autofree char *digits = g_strdup_printf("%" PRIu64, value);
    notes_add(notes, node, property, term_typed(text_of(digits), TEXT(XSD_NS "integer")));
}

void notes_add_triple(Notes *notes, const Term *node, const Quad *triple)
{
    notes_add(notes, node, RDF_NS "subject", triple->subject);
    notes_add(notes, node, RDF_NS "predicate", triple->predicate);
    notes_add(notes, node, RDF_NS "object", triple->object);
}
