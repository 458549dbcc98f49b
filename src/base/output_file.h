/* A file that appears whole or not at all, packed if its name ends in .gz or .zst. */
#pragma once

#include "base/output.h"

typedef struct OutputFile OutputFile;

/* NULL and "-" are standard output. That, a pipe or a device is written directly. */
OutputFile *output_file_open(const char *path, GError **error);

/* Unless it was committed, what was at the path stays as it was. */
void output_file_free(OutputFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputFile, output_file_free)

Output *output_file_stream(OutputFile *file);

/* Flushes the stream, and puts the file in its place. */
bool output_file_commit(OutputFile *file, GError **error);
