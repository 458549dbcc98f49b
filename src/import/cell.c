#include "import/cell.h"

#include "kb/vocabulary.h"
#include "rdf/characters.h"
#include "rdf/iri.h"

#define KIND_TEXT "text"
#define KIND_LANGUAGE KIND_TEXT "@"
#define BLANK_MARK "_:"

static Text text_of_buffer(const GString *buffer)
{
    return (Text){buffer->str, buffer->len};
}

Text label_of_iri(Text iri, Text namespace, GString *label, GString *scratch)
{
    if (!text_has_prefix(iri, namespace))
        return (Text){0};
    Text name = text_from(iri, namespace.length);
    iri_append_label(g_string_truncate(scratch, 0), name);
    Text clean = label_clean(label, text_of_buffer(scratch));
    iri_append_name(g_string_truncate(scratch, 0), clean);
    return text_equal(text_of_buffer(scratch), name) && !cell_to_node(clean).kind ? clean : (Text){0};
}

static Text enclose(GString *cell, const char *before, Text text, const char *after)
{
    g_string_append_len(g_string_assign(cell, before), text.data, (gssize)text.length);
    return text_of_buffer(g_string_append(cell, after));
}

Text cell_of_node(const Term *node, GString *cell)
{
    return node->kind == TERM_BLANK ? enclose(cell, BLANK_MARK, node->text, "")
                                    : enclose(cell, "<", node->text, ">");
}

Text cell_of_kind(const Term *object, GString *cell)
{
    switch (object->kind) {
    case TERM_STRING: return TEXT(KIND_TEXT);
    case TERM_LANG_STRING: return enclose(cell, KIND_LANGUAGE, object->qualifier, "");
    case TERM_TYPED: return enclose(cell, "<", object->qualifier, ">");
    default: return TEXT(KIND_ENTITY);
    }
}

Term cell_to_node(Text cell)
{
    if (text_has_prefix(cell, TEXT(BLANK_MARK)))
        return term_blank(text_from(cell, strlen(BLANK_MARK)));
    if (!text_has_prefix(cell, TEXT("<")) || cell.data[cell.length - 1] != '>')
        return (Term){0};
    Text iri = {cell.data + 1, cell.length - 2};
    return iri_is_valid(iri) ? term_iri(iri) : (Term){0};
}

Term cell_to_literal(Text cell, Text kind)
{
    if (text_equal(kind, TEXT(KIND_TEXT)))
        return term_string(cell);
    if (text_has_prefix(kind, TEXT(KIND_LANGUAGE))) {
        Text tag = text_from(kind, strlen(KIND_LANGUAGE));
        return tag.length && language_tag_length(tag) == tag.length ? term_lang_string(cell, tag) : (Term){0};
    }
    Term datatype = cell_to_node(kind);
    return datatype.kind == TERM_IRI ? term_typed(cell, datatype.text) : (Term){0};
}
