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

/* Spreadsheets skip white space before a formula. An apostrophe gets another, so that it can be told
 * from the added one. */
static bool needs_guard(Text cell)
{
    return cell.length && cell.data[0] &&
           (strchr("=+-@'", cell.data[0]) || g_unichar_isspace(g_utf8_get_char(cell.data)));
}

/* Also for the separators that a spreadsheet in another country would split at. */
static bool needs_quotes(Text cell)
{
    bool found = cell.length && cell.data[cell.length - 1] == ' ';
    for (size_t i = 0; i < cell.length; i++)
        found |=
            (guchar)cell.data[i] < ' ' || cell.data[i] == '"' || cell.data[i] == ',' || cell.data[i] == ';';
    return found;
}

void output_cell(Output *output, Text cell)
{
    bool is_quoted = needs_quotes(cell);
    if (is_quoted)
        output_char(output, '"');
    if (needs_guard(cell))
        output_char(output, '\'');
    if (!is_quoted) {
        output_text(output, cell);
        return;
    }
    for (size_t i = 0; i < cell.length; i++) {
        if (cell.data[i] == '"')
            output_char(output, '"');
        output_char(output, cell.data[i]);
    }
    output_char(output, '"');
}

Text cell_unguard(Text cell)
{
    return text_has_prefix(cell, TEXT("'")) && needs_guard(text_from(cell, 1)) ? text_from(cell, 1) : cell;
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
