/* Small files that users write. */
#pragma once

#include "base/error.h"

/* All of a UTF-8 file, the same whichever editor saved it: with no byte order mark, and with lines that end
 * in LF. The path is as for input_open(). */
char *text_file_read(const char *path, GError **error);
