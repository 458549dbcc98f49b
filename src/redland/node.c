#include "redland/node.h"

#include <limits.h>

static const unsigned char *bytes_of(Text text)
{
    return (const unsigned char *)(text.length ? text.data : "");
}

/* Made by Raptor, since librdf's constructor rewrites "1"^^xsd:boolean. */
static librdf_node *new_literal(raptor_world *raptor, const Term *term)
{
    /* Raptor keeps a tag's length in one byte, and copies it up to a NUL. */
    g_autofree char *tag = term->kind == TERM_LANG_STRING
                               ? g_strndup(term->qualifier.data, MIN(term->qualifier.length, UCHAR_MAX))
                               : NULL;
    raptor_uri *datatype =
        term->kind == TERM_TYPED
            ? raptor_new_uri_from_counted_string(raptor, bytes_of(term->qualifier), term->qualifier.length)
            : NULL;
    librdf_node *node =
        raptor_new_term_from_counted_literal(raptor, bytes_of(term->text), term->text.length, datatype,
                                             (unsigned char *)tag, tag ? (unsigned char)strlen(tag) : 0);
    raptor_free_uri(datatype);
    return node;
}

librdf_node *redland_node(librdf_world *world, const Term *term)
{
    raptor_world *raptor = librdf_world_get_raptor(world);
    switch (term->kind) {
    case TERM_NONE: return NULL;
    case TERM_IRI:
        return raptor_new_term_from_counted_uri_string(raptor, bytes_of(term->text), term->text.length);
    case TERM_BLANK:
        return raptor_new_term_from_counted_blank(raptor, bytes_of(term->text), term->text.length);
    default: return new_literal(raptor, term);
    }
}
