#include "import/csv_record.h"

enum { MAX_LINES_ABOVE_HEADER = 100 };

#define SEPARATORS ",\t;|"

CsvRecord csv_record_new(Lines *lines)
{
    return (CsvRecord){
        .lines = lines, .text = g_string_new(NULL), .ends = g_array_new(false, false, sizeof(size_t))};
}

void csv_record_clear(CsvRecord *record)
{
    g_string_free(record->text, true);
    g_array_unref(record->ends);
}

Text csv_record_cell(const CsvRecord *record, size_t index)
{
    size_t start = index ? g_array_index(record->ends, size_t, index - 1) : 0;
    return (Text){record->text->str + start, g_array_index(record->ends, size_t, index) - start};
}

static void append(CsvRecord *record, Text text)
{
    g_string_append_len(record->text, text.data, (gssize)text.length);
}

static Text skip_spaces(Text text)
{
    while (text.length && text.data[0] == ' ')
        text = text_from(text, 1);
    return text;
}

/* Takes from `rest` what comes before `stop`, or all of it. */
static Text take_until(Text *rest, char stop)
{
    const char *found = memchr(rest->data, stop, rest->length);
    Text taken = {rest->data, found ? (size_t)(found - rest->data) : rest->length};
    *rest = text_from(*rest, taken.length);
    return taken;
}

static void read_plain_cell(CsvRecord *record, Text *rest)
{
    Text cell = take_until(rest, record->separator);
    while (cell.length && cell.data[cell.length - 1] == ' ')
        cell.length--;
    append(record, cell);
}

/* Reads quoted text through its closing quote. False if the line ends first. */
static bool read_through_quote(CsvRecord *record, Text *rest)
{
    for (;;) {
        append(record, take_until(rest, '"'));
        if (!text_has_prefix(*rest, TEXT("\"\"")))
            break;
        append(record, TEXT("\""));
        *rest = text_from(*rest, 2);
    }
    if (!rest->length)
        return false;
    *rest = skip_spaces(text_from(*rest, 1));
    return true;
}

static bool is_cell_end(const CsvRecord *record, Text rest)
{
    return !rest.length || rest.data[0] == record->separator;
}

static bool read_further_lines(CsvRecord *record, Text *rest, GError **error)
{
    Lines *lines = record->lines;
    uint64_t first = lines->number;
    bool is_closed = false;
    while (!is_closed && record->text->len <= LINE_MAX_BYTES) {
        append(record, lines->ending);
        if (!lines_advance(lines, error))
            return false;
        if (!lines->line.data)
            break;
        *rest = lines->line;
        is_closed = read_through_quote(record, rest);
    }
    return (is_closed && is_cell_end(record, *rest)) ||
           fail_at_line(error, lines, first,
                        "a cell opens a quote and does not close it; enclose the cell in quotes, and write "
                        "each quote in it twice");
}

static bool read_cell(CsvRecord *record, Text *rest, GError **error)
{
    *rest = skip_spaces(*rest);
    if (text_has_prefix(*rest, TEXT("\""))) {
        Text whole = *rest;
        size_t start = record->text->len;
        *rest = text_from(*rest, 1);
        bool is_closed = read_through_quote(record, rest);
        if (is_closed && is_cell_end(record, *rest))
            return true;
        if (!is_closed && !record->is_one_line)
            return read_further_lines(record, rest, error);
        /* Such as: "Weird Al" Yankovic */
        g_string_truncate(record->text, start);
        *rest = whole;
    }
    read_plain_cell(record, rest);
    return true;
}

bool csv_record_read(CsvRecord *record, GError **error)
{
    g_string_truncate(record->text, 0);
    g_array_set_size(record->ends, 0);
    for (Text rest = record->lines->line;; rest = text_from(rest, 1)) {
        if (!read_cell(record, &rest, error))
            return false;
        size_t end = record->text->len;
        g_array_append_val(record->ends, end);
        if (!rest.length)
            return true;
    }
}

bool csv_record_find_header(CsvRecord *record, bool (*is_header)(const CsvRecord *record, void *context),
                            void *context, const char *columns, GError **error)
{
    Lines *lines = record->lines;
    record->is_one_line = true;
    while (lines_advance(lines, error)) {
        if (!lines->line.data && lines->number == 1)
            return fail(error, ERROR_SYNTAX, "%s is empty", lines->name);
        if (!lines->line.data || lines->number > MAX_LINES_ABOVE_HEADER + 1)
            return fail(error, ERROR_SYNTAX,
                        "%s has no header that names the columns %s; add one as its first line", lines->name,
                        columns);
        for (const char *separator = SEPARATORS; *separator; separator++) {
            record->separator = *separator;
            if (csv_record_read(record, NULL) && is_header(record, context)) {
                record->is_one_line = false;
                return true;
            }
        }
    }
    return false;
}
