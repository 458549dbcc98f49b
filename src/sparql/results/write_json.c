/* SPARQL 1.1 Query Results JSON Format, one solution a line. */
#include "rdf/escape.h"
#include "sparql/results/document.h"

static const Text term_openings[] = {
    [TERM_BLANK] = TEXT_INIT("\":{\"type\":\"bnode\",\"value\":\""),
    [TERM_IRI] = TEXT_INIT("\":{\"type\":\"uri\",\"value\":"),
    [TERM_STRING] = TEXT_INIT("\":{\"type\":\"literal\",\"value\":"),
    [TERM_LANG_STRING] = TEXT_INIT("\":{\"type\":\"literal\",\"xml:lang\":"),
    [TERM_TYPED] = TEXT_INIT("\":{\"type\":\"literal\",\"datatype\":"),
};

static void write_head(Document *document)
{
    Output *output = document->output;
    output_string(output, "{\"head\":{\"vars\":[");
    for (size_t i = 0; i < document->column_count; i++) {
        if (i)
            output_char(output, ',');
        output_json_string(output, document->names[i]);
    }
    output_string(output, "]},\"results\":{\"bindings\":[");
}

static void write_binding(Output *output, Text name, const Term *term)
{
    output_char(output, '"');
    output_text(output, name);
    output_text(output, term_openings[term->kind]);
    if (term->kind == TERM_LANG_STRING || term->kind == TERM_TYPED) {
        output_json_string(output, term->qualifier);
        output_string(output, ",\"value\":");
    }
    if (term->kind == TERM_BLANK) {
        output_blank_label(output, term->text);
        output_char(output, '"');
    } else {
        output_json_string(output, term->text);
    }
    output_char(output, '}');
}

static bool write_row(Document *document, const Term *terms, G_GNUC_UNUSED GError **error)
{
    Output *output = document->output;
    if (document->row_count)
        output_char(output, ',');
    output_string(output, "\n{");
    size_t written = 0;
    for (size_t i = 0; i < document->column_count; i++) {
        if (terms[i].kind == TERM_NONE)
            continue;
        if (written++)
            output_char(output, ',');
        write_binding(output, document->names[i], &terms[i]);
    }
    output_char(output, '}');
    return true;
}

static void write_end(Document *document)
{
    output_string(document->output, "\n]}}\n");
}

const SolutionWriter json_writer = {
    .begin = write_head,
    .row = write_row,
    .end = write_end,
    .yes = "{\"head\":{},\"boolean\":true}\n",
    .no = "{\"head\":{},\"boolean\":false}\n",
};
