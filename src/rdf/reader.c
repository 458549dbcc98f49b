#include "rdf/reader.h"

#include "rdf/blank.h"
#include "rdf/iri.h"
#include "rdf/reading.h"

bool rdf_read(Input *input, const RdfReadOptions *options, QuadSink sink, void *context, GError **error)
{
    if (!options->syntax->readable)
        return fail(error, ERROR_INVALID,
                    "%s: gptkb writes %s but does not read it; convert it to Turtle or N-Quads",
                    input_name(input), options->syntax->title);
    if (options->base && !iri_is_valid(text_of(options->base)))
        return fail(error, ERROR_INVALID, "the base <%s> is not an absolute IRI", options->base);

    g_autofree char *named = blank_prefix_new();
    g_autofree char *unnamed = blank_prefix_new();
    Reading reading = {input, *options, sink, context, text_of(named), text_of(unnamed)};
    return options->syntax->id == RDF_XML ? rdfxml_read(&reading, error) : turtle_read(&reading, error);
}
