/* SPARQL 1.1 Query Results CSV and TSV Formats. They define nothing for ASK, which gets one word. */
#include "base/csv.h"
#include "rdf/escape.h"
#include "sparql/results/document.h"

static void write_names(Document *document, const char *sigil, char separator, const char *line_end)
{
    for (size_t i = 0; i < document->column_count; i++) {
        if (i)
            output_char(document->output, separator);
        output_string(document->output, sigil);
        output_text(document->output, document->names[i]);
    }
    output_string(document->output, line_end);
}

static void write_csv_head(Document *document)
{
    write_names(document, "", ',', "\r\n");
}

static bool write_csv_row(Document *document, const Term *terms, G_GNUC_UNUSED GError **error)
{
    for (size_t i = 0; i < document->column_count; i++) {
        if (i)
            output_char(document->output, ',');
        if (terms[i].kind == TERM_BLANK)
            output_ntriples_term(document->output, &terms[i]);
        else
            output_csv_cell(document->output, terms[i].text, CSV_GUARD_FORMULAS);
    }
    output_string(document->output, "\r\n");
    return true;
}

static void write_tsv_head(Document *document)
{
    write_names(document, "?", '\t', "\n");
}

static bool write_tsv_row(Document *document, const Term *terms, G_GNUC_UNUSED GError **error)
{
    for (size_t i = 0; i < document->column_count; i++) {
        if (i)
            output_char(document->output, '\t');
        output_turtle_term(document->output, &terms[i], NULL);
    }
    output_char(document->output, '\n');
    return true;
}

const SolutionWriter csv_writer = {
    .begin = write_csv_head,
    .row = write_csv_row,
    .yes = "true\r\n",
    .no = "false\r\n",
};

const SolutionWriter tsv_writer = {
    .begin = write_tsv_head,
    .row = write_tsv_row,
    .yes = "true\n",
    .no = "false\n",
};
