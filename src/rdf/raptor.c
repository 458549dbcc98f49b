#include "rdf/raptor.h"

#include "rdf/characters.h"
#include "rdf/iri.h"

void configure_raptor(raptor_world *world)
{
    raptor_world_set_flag(world, RAPTOR_WORLD_FLAG_WWW_SKIP_INIT_FINISH, 1);
    raptor_world_set_flag(world, RAPTOR_WORLD_FLAG_LIBXML_GENERIC_ERROR_SAVE, 0);
    raptor_world_set_flag(world, RAPTOR_WORLD_FLAG_LIBXML_STRUCTURED_ERROR_SAVE, 0);
    raptor_world_set_flag(world, RAPTOR_WORLD_FLAG_URI_INTERNING, 0);
}

static Text text_of_uri(raptor_uri *uri)
{
    Text text = {0};
    text.data = (const char *)raptor_uri_as_counted_string(uri, &text.length);
    return text;
}

static Term term_of_literal(const raptor_term_literal_value *literal)
{
    Text text = {(const char *)literal->string, literal->string_len};
    if (literal->language && *literal->language)
        return term_lang_string(text, text_of((const char *)literal->language));
    return literal->datatype ? term_typed(text, text_of_uri(literal->datatype)) : term_string(text);
}

Term term_of_raptor(const raptor_term *node)
{
    switch (node ? node->type : RAPTOR_TERM_TYPE_UNKNOWN) {
    case RAPTOR_TERM_TYPE_URI: return term_iri(text_of_uri(node->value.uri));
    case RAPTOR_TERM_TYPE_BLANK:
        return term_blank((Text){(const char *)node->value.blank.string, node->value.blank.string_len});
    case RAPTOR_TERM_TYPE_LITERAL: return term_of_literal(&node->value.literal);
    default: return (Term){0};
    }
}

static bool check_iri(Text iri, GError **error)
{
    if (iri_is_valid(iri))
        return true;
    g_autofree char *shown = g_utf8_make_valid(iri.data, (gssize)iri.length);
    return fail(error, ERROR_INVALID, "<%s> is not a valid IRI; it needs a scheme, and %%20 for a space",
                shown);
}

bool term_check(const Term *term, GError **error)
{
    if (term->kind == TERM_IRI)
        return check_iri(term->text, error);
    if (!is_utf8(term->text) || !is_utf8(term->qualifier))
        return fail(error, ERROR_INVALID, "a term is not UTF-8 text");
    if (term->kind == TERM_LANG_STRING && language_tag_length(term->qualifier) != term->qualifier.length)
        return fail(error, ERROR_INVALID, "'%.*s' is not a language tag", TEXT_ARGS(term->qualifier));
    return term->kind != TERM_TYPED || check_iri(term->qualifier, error);
}
