#include "base/output.h"

#include <errno.h>
#include <unistd.h>

Output *output_new(OutputDrain drain, void *context)
{
    Output *output = g_malloc(sizeof *output + OUTPUT_BUFFER_BYTES);
    *output = (Output){.drain = drain, .context = context};
    output->next = output->buffer;
    output->end = output->buffer + OUTPUT_BUFFER_BYTES;
    return output;
}

static bool drain_to_string(void *string, Text bytes, G_GNUC_UNUSED GError **error)
{
    g_string_append_len(string, bytes.data, (gssize)bytes.length);
    return true;
}

Output *output_new_string(GString *string)
{
    return output_new(drain_to_string, string);
}

static bool drain_to_descriptor(void *descriptor, Text bytes, GError **error)
{
    while (bytes.length) {
        ssize_t written = write(GPOINTER_TO_INT(descriptor), bytes.data, bytes.length);
        if (written >= 0)
            bytes = text_from(bytes, (size_t)written);
        else if (errno != EINTR)
            return fail_errno(error, "cannot write the output");
    }
    return true;
}

Output *output_new_descriptor(int descriptor)
{
    return output_new(drain_to_descriptor, GINT_TO_POINTER(descriptor));
}

void output_free(Output *output)
{
    if (output)
        g_clear_error(&output->error);
    g_free(output);
}

bool output_flush(Output *output, GError **error)
{
    Text bytes = {output->buffer, (size_t)(output->next - output->buffer)};
    output->next = output->buffer;
    if (!output->error && (!bytes.length || output->drain(output->context, bytes, &output->error)))
        return true;
    g_propagate_error(error, g_error_copy(output->error));
    return false;
}

void output_overflow(Output *output, Text text)
{
    while (text.length) {
        size_t size = MIN(text.length, OUTPUT_BUFFER_BYTES);
        output->next = mempcpy(output_reserve(output, size), text.data, size);
        text = text_from(text, size);
    }
}

void output_format(Output *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *string = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    output_string(output, string);
}
