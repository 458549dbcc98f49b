/* A fact as a file of labels gives it, and the readers of such files. */
#pragma once

#include "import/lines.h"

typedef enum { COLUMN_SUBJECT, COLUMN_PREDICATE, COLUMN_OBJECT, COLUMN_KIND, COLUMN_COUNT } Column;

/* All but COLUMN_KIND, which only our own CSV has; see cell.h. */
enum { FACT_COLUMN_COUNT = COLUMN_KIND };

typedef struct {
    Text cells[COLUMN_COUNT]; /* UTF-8, as written; empty where there is none */
    uint64_t number;          /* of the line or the database row */
} Row;

/* Takes one row, borrowed for the call. False, with an error, stops the stream. */
typedef bool (*RowSink)(void *context, const Row *row, GError **error);

/* The name that we write in a header. */
const char *column_name(Column column);

/* The column that a header or a key names, in any letter case; COLUMN_COUNT for any other. */
Column column_named(Text name);

/* CSV with any usual separator, and so TSV too. */
bool csv_read(Lines *lines, RowSink sink, void *context, GError **error);
bool json_lines_read(Lines *lines, RowSink sink, void *context, GError **error);
