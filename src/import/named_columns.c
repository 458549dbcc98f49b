#include "import/named_columns.h"

#include "base/csv.h"
#include "import/csv_record.h"

typedef struct {
    const char *const *names;
    GArray *places;
    size_t width;
} Header;

static char *copy_cell(const CsvRecord *record, size_t index)
{
    Text cell = index < record->ends->len ? csv_unguard(csv_record_cell(record, index)) : TEXT("");
    return g_strstrip(g_strndup(cell.data, cell.length));
}

static bool is_header(const CsvRecord *record, void *context)
{
    Header *header = context;
    g_array_set_size(header->places, 0);
    header->width = record->ends->len;
    for (const char *const *name = header->names; *name; name++) {
        size_t place = 0;
        for (; place < header->width; place++) {
            g_autofree char *cell = copy_cell(record, place);
            if (g_ascii_strcasecmp(g_strdelimit(cell, " ", '_'), *name) == 0)
                break;
        }
        if (place == header->width)
            return false;
        g_array_append_val(header->places, place);
    }
    return true;
}

bool named_columns_exist(Lines *lines, const char *const *names)
{
    g_auto(CsvRecord) record = csv_record_new(lines);
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(size_t));
    return csv_record_find_header(&record, is_header, &(Header){names, places, 0}, "", NULL);
}

static bool send_row(const CsvRecord *record, const Header *header, CellSink sink, void *context,
                     GError **error)
{
    for (size_t i = header->width; i < record->ends->len; i++)
        if (csv_record_cell(record, i).length)
            return fail(
                error, ERROR_SYNTAX,
                "the row has more cells than the header; put quotes around a cell that holds the separator");
    g_auto(GStrv) cells = g_new0(char *, header->places->len + 1);
    bool is_blank = true, is_repeat = true;
    for (guint i = 0; i < header->places->len; i++) {
        cells[i] = copy_cell(record, g_array_index(header->places, size_t, i));
        is_blank &= !*cells[i];
        is_repeat &= g_ascii_strcasecmp(cells[i], header->names[i]) == 0;
    }
    if (!is_blank && record->ends->len < header->width)
        return fail(error, ERROR_SYNTAX, "the row has %u of the header's %zu cells", record->ends->len,
                    header->width);
    return is_blank || is_repeat || sink(context, cells, error);
}

bool named_columns_read(Lines *lines, const char *const *names, CellSink sink, void *context, GError **error)
{
    g_auto(CsvRecord) record = csv_record_new(lines);
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(size_t));
    g_autofree char *wanted = g_strjoinv(", ", (char **)names);
    Header header = {names, places, 0};
    if (!csv_record_find_header(&record, is_header, &header, wanted, error))
        return false;
    while (lines_advance(lines, error)) {
        if (!lines->line.data)
            return true;
        uint64_t number = lines->number;
        if (!csv_record_read(&record, error))
            return false;
        if (!send_row(&record, &header, sink, context, error)) {
            g_prefix_error(error, "%s:%" G_GUINT64_FORMAT ": ", lines->name, number);
            return false;
        }
    }
    return false;
}
