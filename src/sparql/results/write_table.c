/* A table for a terminal, with terms as Turtle writes them.
 *
 * The first rows are held back to choose the columns' widths, and the rest stream. Nothing is ever cut:
 * a cell wider than its column pushes the rest of its row to the right.
 */
#include "rdf/escape.h"
#include "sparql/results/document.h"

enum { HELD_ROWS = 1000, MAX_COLUMN_WIDTH = 60, COLUMN_GAP = 2 };

typedef struct {
    size_t *widths;
    const Text *held[HELD_ROWS];
    Arena cells;
    GString *turtle, *shown;
    Output *to_turtle;
} Table;

static void free_table(void *state)
{
    Table *table = state;
    output_free(table->to_turtle);
    g_string_free(table->turtle, true);
    g_string_free(table->shown, true);
    arena_clear(&table->cells);
}

static size_t text_width(Text text)
{
    size_t width = 0;
    for (const char *at = text.data; at < text.data + text.length; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character < 0x80)
            width++;
        else if (!g_unichar_iszerowidth(character))
            width += g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

/* Control characters are escaped, since a terminal would obey them. */
static Text format_cell(Table *table, const Term *term, const Prefixes *prefixes)
{
    g_string_truncate(table->turtle, 0);
    g_string_truncate(table->shown, 0);
    output_turtle_term(table->to_turtle, term, prefixes);
    output_flush(table->to_turtle, NULL);
    const char *end = table->turtle->str + table->turtle->len;
    for (const char *at = table->turtle->str; at < end; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character))
            g_string_append_printf(table->shown, "\\u%04X", character);
        else
            g_string_append_unichar(table->shown, character);
    }
    return arena_copy(&table->cells, (Text){table->shown->str, table->shown->len});
}

static void write_repeated(Output *output, char character, size_t count)
{
    while (count--)
        output_char(output, character);
}

static void write_cells(Document *document, const Text *cells)
{
    const Table *table = document->state;
    size_t padding = 0;
    for (size_t i = 0; i < document->column_count; i++) {
        if (cells[i].length) {
            write_repeated(document->output, ' ', padding);
            output_text(document->output, cells[i]);
            padding = 0;
        }
        padding += table->widths[i] - MIN(table->widths[i], text_width(cells[i])) + COLUMN_GAP;
    }
    output_char(document->output, '\n');
}

static void write_held_rows(Document *document, size_t row_count)
{
    Table *table = document->state;
    for (size_t i = 0; i < document->column_count; i++) {
        size_t width = text_width(document->names[i]);
        for (size_t row = 0; row < row_count; row++)
            width = MAX(width, text_width(table->held[row][i]));
        table->widths[i] = MIN(width, MAX_COLUMN_WIDTH);
    }
    write_cells(document, document->names);
    for (size_t i = 0; i < document->column_count; i++) {
        write_repeated(document->output, ' ', i ? COLUMN_GAP : 0);
        write_repeated(document->output, '-', table->widths[i]);
    }
    output_char(document->output, '\n');
    for (size_t row = 0; row < row_count; row++)
        write_cells(document, table->held[row]);
}

static void begin_table(Document *document)
{
    Table *table = arena_new(&document->arena, Table, 1);
    table->widths = arena_new(&document->arena, size_t, document->column_count);
    table->turtle = g_string_new(NULL);
    table->shown = g_string_new(NULL);
    table->to_turtle = output_new_string(table->turtle);
    document->state = table;
    document->free_state = free_table;
}

static bool add_row(Document *document, const Term *terms, G_GNUC_UNUSED GError **error)
{
    Table *table = document->state;
    Text *cells = arena_new(&table->cells, Text, document->column_count);
    for (size_t i = 0; i < document->column_count; i++)
        cells[i] = format_cell(table, &terms[i], document->prefixes);
    if (document->row_count < HELD_ROWS) {
        table->held[document->row_count] = cells;
        return true;
    }
    if (document->row_count == HELD_ROWS)
        write_held_rows(document, HELD_ROWS);
    write_cells(document, cells);
    arena_reset(&table->cells);
    return true;
}

static void end_table(Document *document)
{
    if (document->row_count <= HELD_ROWS)
        write_held_rows(document, document->row_count);
}

const SolutionWriter table_writer = {
    .begin = begin_table,
    .row = add_row,
    .end = end_table,
    .yes = "true\n",
    .no = "false\n",
};
