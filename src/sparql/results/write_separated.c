/* SPARQL 1.1 Query Results CSV and TSV Formats. They define nothing for ASK, which gets one word. */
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

static bool has_any(Text text, const char *characters)
{
    for (const char *character = characters; *character; character++)
        if (text.length && memchr(text.data, *character, text.length))
            return true;
    return false;
}

/* Whether a spreadsheet would run it. A sign before plain text, as in a telephone number, runs nothing. */
static bool is_formula(Text text)
{
    while (text.length && g_ascii_isspace(text.data[0]))
        text = text_from(text, 1);
    if (text.length < 2 || !has_any((Text){text.data, 1}, "=+-@"))
        return false;
    return text.data[0] == '=' || has_any(text, "(|!");
}

static void output_csv_term(Output *output, const Term *term)
{
    if (term->kind == TERM_BLANK) {
        output_ntriples_term(output, term);
        return;
    }
    bool quoted = has_any(term->text, "\",\r\n");
    if (quoted)
        output_char(output, '"');
    if (is_formula(term->text))
        output_char(output, '\'');
    Text rest = term->text;
    for (const char *quote; quoted && (quote = memchr(rest.data, '"', rest.length));) {
        size_t length = (size_t)(quote + 1 - rest.data);
        output_text(output, (Text){rest.data, length});
        output_char(output, '"');
        rest = text_from(rest, length);
    }
    output_text(output, rest);
    if (quoted)
        output_char(output, '"');
}

static bool write_csv_row(Document *document, const Term *terms, G_GNUC_UNUSED GError **error)
{
    for (size_t i = 0; i < document->column_count; i++) {
        if (i)
            output_char(document->output, ',');
        output_csv_term(document->output, &terms[i]);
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
