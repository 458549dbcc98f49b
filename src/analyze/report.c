#include "analyze/report.h"

#include "base/progress.h"

#include <math.h>

static void figure_free(void *item)
{
    Figure *figure = item;
    g_ptr_array_unref(figure->columns);
    g_array_unref(figure->data);
    g_array_unref(figure->queries);
}

Report *report_new(const char *title)
{
    Report *report = g_new0(Report, 1);
    report->title = arena_copy(&report->arena, text_of(title)).data;
    report->figures = g_ptr_array_new_with_free_func(figure_free);
    return report;
}

void report_free(Report *report)
{
    if (!report)
        return;
    g_ptr_array_unref(report->figures);
    arena_clear(&report->arena);
    g_free(report);
}

const char *report_format(Report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_copy(&report->arena, text_of(text)).data;
}

Figure *report_add_figure(Report *report, const char *id, const char *title, const char *columns)
{
    Figure *figure = arena_new(&report->arena, Figure, 1);
    *figure = (Figure){.arena = &report->arena,
                       .id = id,
                       .title = title,
                       .columns = g_ptr_array_new_with_free_func(g_free),
                       .data = g_array_new(false, false, sizeof(Datum)),
                       .queries = g_array_new(false, false, sizeof(FigureQuery))};
    g_auto(GStrv) names = g_strsplit(columns, ",", -1);
    for (char **name = names; *name; name++)
        figure_add_column(figure, *name);
    g_ptr_array_add(report->figures, figure);
    return figure;
}

void figure_add_column(Figure *figure, const char *name)
{
    g_ptr_array_add(figure->columns, g_utf8_make_valid(name, -1));
}

void figure_cite(Figure *figure, const Figure *source)
{
    g_array_append_vals(figure->queries, source->queries->data, source->queries->len);
}

static void add_datum(Figure *figure, Datum datum)
{
    g_autofree char *text = datum.text && isfinite(datum.number) ? g_utf8_make_valid(datum.text, -1) : NULL;
    datum.text = text ? arena_copy(figure->arena, text_of(text)).data : NULL;
    g_array_append_val(figure->data, datum);
}

void figure_add_text(Figure *figure, const char *text)
{
    add_datum(figure, (Datum){.text = text});
}

void figure_add_count(Figure *figure, double count)
{
    add_datum(figure, (Datum){progress_count(count > 0 ? (guint64)count : 0).text, count, true});
}

void figure_add_number(Figure *figure, double number, int decimals)
{
    g_autofree char *text = g_strdup_printf("%.*f", decimals, number);
    add_datum(figure, (Datum){text, number, true});
}

void figure_add_share(Figure *figure, double share)
{
    g_autofree char *text = g_strdup_printf("%.1f%%", 100 * share);
    add_datum(figure, (Datum){text, share, true});
}

double figure_bar(const Figure *figure, size_t row)
{
    double largest = 0;
    for (size_t other = 0; other < figure_row_count(figure); other++)
        largest = fmax(largest, figure_datum(figure, other, figure->bar_column)->number);
    double number = figure_datum(figure, row, figure->bar_column)->number;
    return number > 0 ? number / largest : 0;
}
