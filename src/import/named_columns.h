/* Reads the columns of a CSV table that have given names, in any order and letter case. */
#pragma once

#include "import/lines.h"

/* Takes a row's cells, in the order of the names. */
typedef bool (*CellSink)(void *context, char **cells, GError **error);

/* Whether one of the first lines is a header with all these names, which end in NULL. It reads them. */
bool named_columns_exist(Lines *lines, const char *const *names);

/* It skips empty rows and repeated headers. The sink's error gets the row's place. */
bool named_columns_read(Lines *lines, const char *const *names, CellSink sink, void *context, GError **error);
