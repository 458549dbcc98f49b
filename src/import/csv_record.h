/* Splits CSV into cells, by RFC 4180 and as people type it: spaces around a cell do not count, and a quote
 * is plain text unless it encloses the whole cell. */
#pragma once

#include "import/lines.h"

typedef struct {
    Lines *lines;
    char separator;
    bool is_one_line; /* a quote that the line does not close is then plain text */
    GString *text;    /* all cells, one after the other */
    GArray *ends;     /* size_t: where each ends in the text */
} CsvRecord;

CsvRecord csv_record_new(Lines *lines);
void csv_record_clear(CsvRecord *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvRecord, csv_record_clear)

/* Reads the record that starts at the current line, and leaves its last line current. */
bool csv_record_read(CsvRecord *record, GError **error);

/* Reads up to the line that `is_header` accepts under some separator, and keeps that separator.
 * `columns` names what it looks for, in the error. */
bool csv_record_find_header(CsvRecord *record, bool (*is_header)(const CsvRecord *record, void *context),
                            void *context, const char *columns, GError **error);

/* Valid until the next read. */
Text csv_record_cell(const CsvRecord *record, size_t index);
