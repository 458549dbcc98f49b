/* Reads sorted rows, a window of decoded columns at a time. One thread uses a cursor, and it must be freed
 * before its transaction writes or ends. */
#pragma once

#include "store/rows.h"

typedef struct Cursor Cursor;

typedef struct {
    const uint32_t *column[ROW_COLUMNS];
    size_t count;
} Window;

static inline Row window_row(const Window *window, size_t index)
{
    return (Row){{window->column[0][index], window->column[1][index], window->column[2][index]}};
}

void cursor_free(Cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cursor, cursor_free)

/* To the first row that is not less than `key`. It must come first. Nearby keys are cheapest. */
void cursor_seek(Cursor *cursor, Row key);

/* Some of the rows from here up to `end`, valid until the cursor moves. False if there are none. */
bool cursor_window(Cursor *cursor, Row end, Window *window);

/* Past the first `count` rows of the last window. */
void cursor_advance(Cursor *cursor, size_t count);

/* Forwards to `end`. Gives the number of rows passed, most of which it does not read. */
uint64_t cursor_skip(Cursor *cursor, Row end);

/* Appends to `bounds` rows that cut `range` into parts of about `part_rows`. */
void cursor_split(Cursor *cursor, Range range, size_t part_rows, RowList *bounds);
