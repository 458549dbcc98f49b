/* A buffered stream of bytes to a file, a socket or a string.
 *
 * Writes do not report failure. The first error is kept, later bytes are dropped, and output_check()
 * or output_flush() reports it; so a writer checks once a row, not once a byte.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Takes the next bytes of the stream. It may block, which is how a slow reader slows the writer. */
typedef bool (*OutputDrain)(void *context, Text bytes, GError **error);

enum { OUTPUT_BUFFER_BYTES = 64 * 1024 };

typedef struct {
    char *next, *end; /* the buffer's free part */
    OutputDrain drain;
    void *context;
    GError *error;
    char buffer[];
} Output;

Output *output_new(OutputDrain drain, void *context);
Output *output_new_string(GString *string);
Output *output_new_descriptor(int descriptor);

/* Drops whatever was not flushed. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

/* Hands the buffer to the drain. False if this or any earlier write failed. */
bool output_flush(Output *output, GError **error);

static inline bool output_check(Output *output, GError **error)
{
    return !output->error || output_flush(output, error);
}

/* Room for `size` bytes, at most OUTPUT_BUFFER_BYTES. Set output->next to the end of what was written. */
static inline char *output_reserve(Output *output, size_t size)
{
    if ((size_t)(output->end - output->next) < size)
        output_flush(output, NULL);
    return output->next;
}

/* The slow path of output_text(). */
void output_overflow(Output *output, Text text);

static inline void output_text(Output *output, Text text)
{
    if ((size_t)(output->end - output->next) < text.length)
        output_overflow(output, text);
    else if (text.length)
        output->next = (char *)memcpy(output->next, text.data, text.length) + text.length;
}

static inline void output_string(Output *output, const char *string)
{
    output_text(output, text_of(string));
}

static inline void output_char(Output *output, char byte)
{
    *output_reserve(output, 1) = byte;
    output->next++;
}

void output_format(Output *output, const char *format, ...) G_GNUC_PRINTF(2, 3);
