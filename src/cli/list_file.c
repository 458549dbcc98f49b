#include "cli/list_file.h"

#include "import/csv_record.h"
#include "kb/vocabulary.h"

/* A comment, a Markdown fence, or Excel's note of its separator. */
static bool is_remark(const char *line)
{
    return g_regex_match_simple("^(#( |$)|```|sep=.$)", line, G_REGEX_RAW, 0);
}

/* Outside CSV, a comma is part of a name. */
static char separator_of(const char *path, Text line)
{
    if (memchr(line.data, '\t', line.length) ||
        !g_regex_match_simple("\\.csv$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return '\t';
    return memchr(line.data, ';', line.length) ? ';' : ',';
}

/* The one cell that is filled, if any is. */
static bool read_entry(CsvRecord *record, GString *entry, GError **error)
{
    record->separator = separator_of(record->lines->name, record->lines->line);
    if (!csv_record_read(record, error))
        return false;
    g_string_truncate(entry, 0);
    for (size_t i = 0; i < record->ends->len; i++) {
        Text cell = csv_record_cell(record, i);
        if (cell.length && entry->len)
            return fail_at_line(error, record->lines, record->lines->number,
                                "the line has several columns; give one name a line, and in CSV put a name "
                                "with a comma in quotes");
        if (cell.length)
            label_clean(entry, cell);
    }
    return true;
}

bool list_file_read(const char *path, EntrySink sink, void *context, GError **error)
{
    g_autoptr(Lines) lines = lines_open(path, path, error);
    if (!lines)
        return false;
    g_auto(CsvRecord) record = csv_record_new(lines);
    record.is_one_line = true;
    g_autoptr(GString) entry = g_string_new(NULL);
    while (lines_advance(lines, error)) {
        if (!lines->line.data)
            return true;
        if (is_remark(label_clean(entry, lines->line).data))
            continue;
        if (!read_entry(&record, entry, error))
            return false;
        if (entry->len && !sink(context, entry->str, error)) {
            g_prefix_error(error, "%s:%" G_GUINT64_FORMAT ": ", path, lines->number);
            return false;
        }
    }
    return false;
}
