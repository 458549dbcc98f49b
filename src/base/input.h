/* A stream of bytes from a file, standard input or memory. What is packed with gzip or zstd is
 * unpacked on the way, and an archive that is damaged or cut short is an error. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct Input Input;

/* "-" is standard input. */
Input *input_open(const char *path, GError **error);

/* Reads `bytes`, which it borrows, as they are. `name` is for messages, such as "the request body". */
Input *input_new_text(Text bytes, const char *name);

void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* Fills `buffer`, and sets `*count`, which is less than `size` only at the end of the stream. */
bool input_read(Input *input, char *buffer, size_t size, size_t *count, GError **error);

/* The path, "standard input", or the name that was given. */
const char *input_name(const Input *input);

/* How much has been read, from 0 to 1; negative for a pipe, whose size is not known. */
double input_fraction(const Input *input);
