/* What every analysis gives: a list of figures, each a small table with the queries behind it. */
#pragma once

#include "base/arena.h"
#include "base/output.h"

#include <stdint.h>

typedef struct {
    const char *text; /* as readers see it; NULL where there is no data */
    double number;
    bool is_number;
} Datum;

typedef struct {
    const char *name; /* of its file in sparql-examples/, without ".rq" */
    const char *text; /* as it was run */
} FigureQuery;

typedef struct {
    Arena *arena; /* the report's */
    const char *id, *title;
    const char *note;   /* or NULL */
    GPtrArray *columns; /* of names */
    GArray *data;       /* of Datum, row by row */
    GArray *queries;    /* of FigureQuery */
    size_t bar_column;  /* the one to chart, or 0 for none */
} Figure;

typedef struct {
    const char *title;
    GPtrArray *figures;
    Arena arena;
} Report;

Report *report_new(const char *title);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* A string that lasts as long as the report. */
const char *report_format(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `columns` are names with commas between. The id and the title must last as long as the report. */
Figure *report_add_figure(Report *report, const char *id, const char *title, const char *columns);
void figure_add_column(Figure *figure, const char *name);

/* Names the queries of `source` as those of `figure` too. */
void figure_cite(Figure *figure, const Figure *source);

/* Each fills the next cell. A number that is not finite, such as 0.0 / 0, is "no data". */
void figure_add_text(Figure *figure, const char *text);
void figure_add_count(Figure *figure, double count);
void figure_add_number(Figure *figure, double number, int decimals);
void figure_add_share(Figure *figure, double share);

static inline size_t figure_row_count(const Figure *figure)
{
    return figure->data->len / figure->columns->len;
}

static inline const Datum *figure_datum(const Figure *figure, size_t row, size_t column)
{
    return &g_array_index(figure->data, Datum, row * figure->columns->len + column);
}

#define MISSING_TEXT "no data"

static inline const char *datum_text(const Datum *datum)
{
    return datum->text ? datum->text : MISSING_TEXT;
}

/* How long the row's bar is, from 0 to 1. */
double figure_bar(const Figure *figure, size_t row);

void report_write_text(const Report *report, Output *output);
void report_write_json(const Report *report, Output *output);
