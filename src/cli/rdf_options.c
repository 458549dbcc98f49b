#include "cli/rdf_options.h"

#include "rdf/iri.h"

bool parse_iri_option(const char *option, const char *value, Term *iri, GError **error)
{
    *iri = (Term){0};
    if (!value)
        return true;
    *iri = term_iri(text_of(value));
    if (value[0] == '<' && g_str_has_suffix(value, ">"))
        iri->text = (Text){value + 1, iri->text.length - 2};
    return iri_is_valid(iri->text) ||
           fail(error, ERROR_USAGE,
                "%s needs a whole IRI without spaces, such as https://example.org/data/, not '%s'", option,
                value);
}
