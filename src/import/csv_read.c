/* Finds a table's header, which also shows its separator, and reads the rows below it. */
#include "base/arena.h"
#include "import/csv_record.h"
#include "import/row.h"

#include "base/trim.h"

#define NO_PLACE SIZE_MAX

typedef struct {
    size_t places[COLUMN_COUNT]; /* each column's cell, or NO_PLACE */
    size_t width;
    Column repeated; /* one that has two cells, or COLUMN_COUNT */
} Header;

/* False if the record does not name all of a fact's columns. */
static bool parse_header(const CsvRecord *record, void *context)
{
    Header *header = context;
    *header = (Header){{NO_PLACE, NO_PLACE, NO_PLACE, NO_PLACE}, record->ends->len, COLUMN_COUNT};
    for (size_t i = 0; i < header->width; i++) {
        Column column = column_named(text_trim(csv_record_cell(record, i)));
        if (column == COLUMN_COUNT)
            continue;
        if (header->places[column] != NO_PLACE)
            header->repeated = column;
        header->places[column] = i;
    }
    return header->places[COLUMN_SUBJECT] != NO_PLACE && header->places[COLUMN_PREDICATE] != NO_PLACE &&
           header->places[COLUMN_OBJECT] != NO_PLACE;
}

static bool find_header(CsvRecord *record, Header *header, GError **error)
{
    Lines *lines = record->lines;
    if (!csv_record_find_header(record, parse_header, header, "subject, predicate and object (or s, p and o)",
                                error))
        return false;
    return header->repeated == COLUMN_COUNT ||
           fail_at_line(error, lines, lines->number, "two columns are the %s; rename one",
                        column_name(header->repeated));
}

static bool is_blank_from(const CsvRecord *record, size_t first)
{
    for (size_t i = first; i < record->ends->len; i++)
        if (text_trim(csv_record_cell(record, i)).length)
            return false;
    return true;
}

static bool fill_row(const CsvRecord *record, const Header *header, Row *row, GError **error)
{
    size_t width = record->ends->len;
    if (!is_blank_from(record, header->width))
        return fail_at_line(
            error, record->lines, row->number,
            "the row has %zu cells and the header %zu; put quotes around a cell that holds the separator",
            width, header->width);
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        if (header->places[column] < width)
            row->cells[column] = csv_record_cell(record, header->places[column]);
        else if (column != COLUMN_KIND)
            return fail_at_line(error, record->lines, row->number,
                                "the row has no %s: it has %zu of the header's %zu cells",
                                column_name(column), width, header->width);
    }
    return true;
}

/* Tables that were joined end to end have their header again. */
static bool repeats_header(const Row *row, const Row *header_row)
{
    for (size_t i = 0; i < FACT_COLUMN_COUNT; i++)
        if (!text_equal(row->cells[i], header_row->cells[i]))
            return false;
    return true;
}

bool csv_read(Lines *lines, RowSink sink, void *context, GError **error)
{
    g_auto(CsvRecord) record = csv_record_new(lines);
    g_auto(Arena) arena = {0};
    Header header;
    Row header_row = {0};
    if (!find_header(&record, &header, error))
        return false;
    for (size_t i = 0; i < FACT_COLUMN_COUNT; i++)
        header_row.cells[i] = arena_copy(&arena, csv_record_cell(&record, header.places[i]));

    while (lines_advance(lines, error)) {
        if (!lines->line.data)
            return true;
        Row row = {.number = lines->number};
        if (!csv_record_read(&record, error))
            return false;
        if (is_blank_from(&record, 0))
            continue;
        if (!fill_row(&record, &header, &row, error) ||
            (!repeats_header(&row, &header_row) && !sink(context, &row, error)))
            return false;
    }
    return false;
}
