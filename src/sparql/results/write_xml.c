/* SPARQL Query Results XML Format, one solution a line. */
#include "rdf/escape.h"
#include "sparql/results/document.h"

#define OPENING "<?xml version=\"1.0\"?>\n<sparql xmlns=\"http://www.w3.org/2005/sparql-results#\">\n"

static const struct {
    Text opening, closing;
} elements[] = {
    [TERM_BLANK] = {TEXT_INIT("\"><bnode>"), TEXT_INIT("</bnode></binding>")},
    [TERM_IRI] = {TEXT_INIT("\"><uri>"), TEXT_INIT("</uri></binding>")},
    [TERM_STRING] = {TEXT_INIT("\"><literal>"), TEXT_INIT("</literal></binding>")},
    [TERM_LANG_STRING] = {TEXT_INIT("\"><literal xml:lang=\""), TEXT_INIT("</literal></binding>")},
    [TERM_TYPED] = {TEXT_INIT("\"><literal datatype=\""), TEXT_INIT("</literal></binding>")},
};

static void write_head(Document *document)
{
    Output *output = document->output;
    output_string(output, OPENING "<head>");
    for (size_t i = 0; i < document->column_count; i++) {
        output_string(output, "<variable name=\"");
        output_text(output, document->names[i]);
        output_string(output, "\"/>");
    }
    output_string(output, "</head>\n<results>\n");
}

static bool write_binding(Output *output, Text name, const Term *term)
{
    bool exact = true;
    output_string(output, "<binding name=\"");
    output_text(output, name);
    output_text(output, elements[term->kind].opening);
    if (term->kind == TERM_LANG_STRING || term->kind == TERM_TYPED) {
        exact = output_xml_text(output, term->qualifier);
        output_string(output, "\">");
    }
    if (term->kind == TERM_BLANK)
        output_blank_label(output, term->text);
    else
        exact &= output_xml_text(output, term->text);
    output_text(output, elements[term->kind].closing);
    return exact;
}

static bool write_row(Document *document, const Term *terms, GError **error)
{
    output_string(document->output, "<result>");
    for (size_t i = 0; i < document->column_count; i++)
        if (terms[i].kind != TERM_NONE && !write_binding(document->output, document->names[i], &terms[i]))
            return fail(error, ERROR_INVALID,
                        "a value of ?%.*s has a control character, which XML cannot hold; ask for JSON",
                        TEXT_ARGS(document->names[i]));
    output_string(document->output, "</result>\n");
    return true;
}

static void write_end(Document *document)
{
    output_string(document->output, "</results>\n</sparql>\n");
}

const SolutionWriter xml_writer = {
    .begin = write_head,
    .row = write_row,
    .end = write_end,
    .yes = OPENING "<head/>\n<boolean>true</boolean>\n</sparql>\n",
    .no = OPENING "<head/>\n<boolean>false</boolean>\n</sparql>\n",
};
