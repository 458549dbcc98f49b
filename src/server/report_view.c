#include "server/report_view.h"

#include "base/resource.h"

static void set_copy(View *view, Arena *arena, const char *name, const char *text)
{
    view_set(view, name, arena_copy(arena, text_of(text ? text : "")));
}

static void add_row(View *view, Arena *arena, const Figure *figure, size_t row)
{
    for (size_t column = 0; column < figure->columns->len; column++) {
        View *cell = view_append(view, "cells");
        set_copy(cell, arena, "text", datum_text(figure_datum(figure, row, column)));
        view_set(cell, "kind", figure_datum(figure, row, column)->is_number ? TEXT("number") : TEXT("word"));
    }
    g_autofree char *percent =
        figure->bar_column ? g_strdup_printf("%.1f", 100 * figure_bar(figure, row)) : NULL;
    set_copy(view, arena, "percent", percent);
}

static void add_query(View *view, Arena *arena, const FigureQuery *query, const char *editor)
{
    g_autofree char *escaped = g_uri_escape_string(query->text, NULL, false);
    g_autofree char *address = editor ? g_strconcat(editor, "?query=", escaped, NULL) : NULL;
    set_copy(view, arena, "name", query->name);
    set_copy(view, arena, "text", query->text);
    set_copy(view, arena, "editor", address);
}

static void add_figure(View *view, Arena *arena, const Figure *figure, const char *editor)
{
    set_copy(view, arena, "id", figure->id);
    set_copy(view, arena, "caption", figure->title);
    set_copy(view, arena, "note", figure->note);
    view_set(view, "has_rows", figure->data->len ? TEXT("yes") : TEXT(""));
    set_copy(view, arena, "charted", figure->bar_column ? figure->columns->pdata[figure->bar_column] : NULL);
    for (size_t column = 0; figure->data->len && column < figure->columns->len; column++) {
        View *header = view_append(view, "columns");
        set_copy(header, arena, "text", figure->columns->pdata[column]);
        view_set(header, "kind", figure_datum(figure, 0, column)->is_number ? TEXT("number") : TEXT("word"));
    }
    for (size_t row = 0; row < figure_row_count(figure); row++)
        add_row(view_append(view, "rows"), arena, figure, row);
    for (guint i = 0; i < figure->queries->len; i++)
        add_query(view_append(view, "queries"), arena, &g_array_index(figure->queries, FigureQuery, i),
                  editor);
}

void view_set_report(View *view, Arena *arena, const Report *report, const char *editor)
{
    for (guint i = 0; i < report->figures->len; i++)
        add_figure(view_append(view, "analyses"), arena, report->figures->pdata[i], editor);
}

bool report_write_html(const Report *report, Output *output, GError **error)
{
    Templates *templates = templates_new(error);
    if (!templates)
        return false;
    g_auto(Arena) arena = {0};
    View *view = view_new(&arena);
    view_set(view, "title", text_of(report->title));
    /* A template would escape the line breaks. */
    g_autofree char *style = g_strdelimit(g_strdup(resource_text("web/static/analyses.css").data), "\n", ' ');
    view_set(view, "style", text_of(style));
    view_set_report(view, &arena, report, NULL);
    template_render(templates, "report", view, output);
    templates_free(templates);
    return true;
}
