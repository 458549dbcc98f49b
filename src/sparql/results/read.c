#include "sparql/results/reading.h"

#include "rdf/characters.h"
#include "rdf/iri.h"
#include "sparql/results/document.h"

static bool convert_literal(const RemoteTerm *remote, Term *term, GError **error)
{
    if (remote->language.length) {
        *term = term_lang_string(remote->value, remote->language);
        return language_tag_length(remote->language) == remote->language.length ||
               fail(error, ERROR_REMOTE, "the results have a malformed language tag");
    }
    *term = remote->datatype.data ? term_typed(remote->value, remote->datatype) : term_string(remote->value);
    return !remote->datatype.data || iri_is_valid(remote->datatype) ||
           fail(error, ERROR_REMOTE, "the results have a malformed datatype");
}

bool remote_term_convert(const RemoteTerm *remote, Term *term, GError **error)
{
    if (!remote->type || !remote->value.data || !is_utf8(remote->value))
        return fail(error, ERROR_REMOTE, "the results have a term without a type or a value in UTF-8");
    /* Virtuoso still sends "typed-literal", from a draft of the format. */
    if (g_str_equal(remote->type, "literal") || g_str_equal(remote->type, "typed-literal"))
        return convert_literal(remote, term, error);
    if (g_str_equal(remote->type, "bnode")) {
        *term = term_blank(remote->value);
        return true;
    }
    if (!g_str_equal(remote->type, "uri"))
        return fail(error, ERROR_REMOTE, "the results have a term of an unknown type");
    *term = term_iri(remote->value);
    return iri_is_valid(remote->value) || fail(error, ERROR_REMOTE, "the results have a malformed IRI");
}

bool results_read(Text document, const char *content_type, const ResultsTarget *target, GError **error)
{
    if (document.length > G_MAXINT)
        return fail(error, ERROR_REMOTE, "the results are larger than 2 GB");
    g_autofree char *type = g_ascii_strdown(content_type, (gssize)strcspn(content_type, "; \t"));
    for (const ResultFormat *const *format = result_formats(QUERY_SELECT); *format; format++) {
        if (!g_strv_contains((*format)->media_types, type))
            continue;
        if ((*format)->solutions == &json_writer)
            return results_read_json(document, target, error);
        if ((*format)->solutions == &xml_writer)
            return results_read_xml(document, target, error);
    }
    return fail(error, ERROR_REMOTE, "the reply is not SPARQL results in JSON or XML");
}
