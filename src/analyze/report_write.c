/* A report as text and as JSON. Its HTML is made with the site's templates, in server/report_view.c. */
#include "analyze/report.h"

#include "rdf/escape.h"

#include <math.h>

enum { BAR_CHARACTERS = 24 };

/* Row 0 is the header. */
static const char *cell_text(const Figure *figure, size_t row, size_t column)
{
    return row ? datum_text(figure_datum(figure, row - 1, column)) : figure->columns->pdata[column];
}

static void write_text_row(const Figure *figure, size_t row, const int *widths, Output *output)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t column = 0; column < figure->columns->len; column++) {
        const char *text = cell_text(figure, row, column);
        int gap = widths[column] - (int)g_utf8_strlen(text, -1);
        bool is_number = figure_datum(figure, 0, column)->is_number;
        g_string_append_printf(line, "  %*s%s%*s", is_number ? gap : 0, "", text, is_number ? 0 : gap, "");
    }
    g_string_append(line, "  ");
    for (long i = row && figure->bar_column ? lround(figure_bar(figure, row - 1) * BAR_CHARACTERS) : 0; i;
         i--)
        g_string_append_c(line, '#');
    output_format(output, "%s\n", g_strchomp(line->str));
}

static void write_text_table(const Figure *figure, Output *output)
{
    g_autofree int *widths = g_new0(int, figure->columns->len);
    for (size_t row = 0; row <= figure_row_count(figure); row++)
        for (size_t column = 0; column < figure->columns->len; column++)
            widths[column] = MAX(widths[column], (int)g_utf8_strlen(cell_text(figure, row, column), -1));
    for (size_t row = 0; row <= figure_row_count(figure); row++)
        write_text_row(figure, row, widths, output);
}

void report_write_text(const Report *report, Output *output)
{
    output_format(output, "%s\n", report->title);
    for (guint i = 0; i < report->figures->len; i++) {
        const Figure *figure = report->figures->pdata[i];
        output_format(output, "\n%s\n", figure->title);
        if (figure->data->len)
            write_text_table(figure, output);
        else
            output_string(output, "  " MISSING_TEXT "\n");
        if (figure->note)
            output_format(output, "  %s\n", figure->note);
        for (guint query = 0; query < figure->queries->len; query++)
            output_format(output, "%s%s.rq", query ? ", " : "  From sparql-examples/",
                          g_array_index(figure->queries, FigureQuery, query).name);
        output_string(output, figure->queries->len ? "\n" : "");
    }
}

static void write_json_key(Output *output, const char *before, const char *key)
{
    output_string(output, before);
    output_json_string(output, text_of(key));
    output_string(output, ": ");
}

static void write_json_field(Output *output, const char *before, const char *key, Datum value)
{
    write_json_key(output, before, key);
    if (!value.text)
        output_string(output, "null");
    else if (value.is_number)
        output_format(output, "%.12g", value.number);
    else
        output_json_string(output, text_of(value.text));
}

static void write_json_figure(const Figure *figure, Output *output)
{
    write_json_field(output, "{", "title", (Datum){.text = figure->title});
    write_json_field(output, ", ", "note", (Datum){.text = figure->note});
    output_string(output, ",\n  \"rows\": [");
    for (size_t row = 0; row < figure_row_count(figure); row++) {
        output_string(output, row ? ",\n   {" : "\n   {");
        for (size_t column = 0; column < figure->columns->len; column++)
            write_json_field(output, column ? ", " : "", figure->columns->pdata[column],
                             *figure_datum(figure, row, column));
        output_char(output, '}');
    }
    output_string(output, "],\n  \"queries\": {");
    for (guint i = 0; i < figure->queries->len; i++) {
        const FigureQuery *query = &g_array_index(figure->queries, FigureQuery, i);
        write_json_field(output, i ? ",\n   " : "\n   ", query->name, (Datum){.text = query->text});
    }
    output_string(output, "}}");
}

void report_write_json(const Report *report, Output *output)
{
    write_json_field(output, "{", "title", (Datum){.text = report->title});
    output_string(output, ", \"figures\": {");
    for (guint i = 0; i < report->figures->len; i++) {
        const Figure *figure = report->figures->pdata[i];
        write_json_key(output, i ? ",\n " : "\n ", figure->id);
        write_json_figure(figure, output);
    }
    output_string(output, "}}\n");
}
