/* The lines of a UTF-8 text, which may end in LF, CR LF or CR. */
#pragma once

#include "base/input.h"

#include <stdint.h>

enum { LINE_MAX_MEGABYTES = 64, LINE_MAX_BYTES = LINE_MAX_MEGABYTES << 20 };

typedef struct {
    Input *input;
    const char *name; /* for messages */
    uint64_t number;  /* of the current line, from 1 */
    Text line;        /* valid until the next; its data is NULL at the end of the text */
    Text ending;      /* the line break that follows it */
    GString *buffer;
    size_t next; /* where the next line starts in the buffer */
    bool is_all_read;
} Lines;

/* Reads `path` and calls it `name`, which it borrows. There is no current line yet. */
Lines *lines_open(const char *path, const char *name, GError **error);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)

bool lines_advance(Lines *lines, GError **error);

/* Like fail(), as ERROR_SYNTAX, after "NAME:NUMBER: ". */
#define fail_at_line(error, lines, number, format, ...)                                                      \
    fail(error, ERROR_SYNTAX, "%s:%" G_GUINT64_FORMAT ": " format, (lines)->name, number, ##__VA_ARGS__)
