/* A file with one entry a line, as typed or as a spreadsheet saves its one column. */
#pragma once

#include "base/error.h"

/* Takes one entry, as label_clean() gives it; never an empty line, or a comment that starts with "# ". */
typedef bool (*EntrySink)(void *context, const char *entry, GError **error);

/* The sink's error gets the file's name and the line's number. */
bool list_file_read(const char *path, EntrySink sink, void *context, GError **error);
