#include "import/lines.h"

#include "rdf/characters.h"

enum { READ_BYTES = 256 * 1024 };

Lines *lines_open(const char *path, const char *name, GError **error)
{
    Input *input = input_open(path, error);
    if (!input)
        return NULL;
    Lines *lines = g_new(Lines, 1);
    *lines = (Lines){.input = input, .name = name, .buffer = g_string_new(NULL)};
    return lines;
}

void lines_free(Lines *lines)
{
    if (!lines)
        return;
    input_free(lines->input);
    g_string_free(lines->buffer, true);
    g_free(lines);
}

/* Drops the lines that are done with. */
static bool read_more(Lines *lines, GError **error)
{
    GString *buffer = g_string_erase(lines->buffer, 0, (gssize)lines->next);
    lines->next = 0;
    size_t kept = buffer->len, count;
    if (kept > LINE_MAX_BYTES)
        return fail_at_line(error, lines, lines->number, "the line is over the limit of %d MB",
                            LINE_MAX_MEGABYTES);
    if (!input_read(lines->input, g_string_set_size(buffer, kept + READ_BYTES)->str + kept, READ_BYTES,
                    &count, error))
        return false;
    g_string_truncate(buffer, kept + count);
    lines->is_all_read = count < READ_BYTES;
    return true;
}

static Text unread(const Lines *lines)
{
    return text_from((Text){lines->buffer->str, lines->buffer->len}, lines->next);
}

/* Reads until the next line is in the buffer, with both bytes of a CR LF. */
static bool measure_line(Lines *lines, size_t *length, GError **error)
{
    for (*length = 0;;) {
        Text rest = unread(lines);
        *length += strcspn(rest.data + *length, "\r\n");
        if (*length < rest.length && !rest.data[*length])
            ++*length;
        else if (*length + 1 < rest.length || lines->is_all_read)
            return true;
        else if (!read_more(lines, error))
            return false;
    }
}

bool lines_advance(Lines *lines, GError **error)
{
    static const Text byte_order_mark = TEXT_INIT("\uFEFF");
    lines->number++;
    size_t length;
    if (!measure_line(lines, &length, error))
        return false;
    Text rest = unread(lines);
    lines->line = (Text){rest.length ? rest.data : NULL, length};
    lines->ending = text_from(rest, length);
    lines->ending.length = text_has_prefix(lines->ending, TEXT("\r\n")) ? 2 : MIN(lines->ending.length, 1);
    lines->next += length + lines->ending.length;
    if (text_has_prefix(lines->line, byte_order_mark) && lines->number == 1)
        lines->line = text_from(lines->line, byte_order_mark.length);
    return is_utf8(lines->line) ||
           fail_at_line(error, lines, lines->number,
                        "this is not UTF-8 text; save the file as \"CSV UTF-8\", or convert it with iconv");
}
