#include "base/text_file.h"

#include "base/input.h"

#include <stdio.h>

#define BYTE_ORDER_MARK "\uFEFF"

char *text_file_read(const char *path, GError **error)
{
    g_autoptr(Input) input = input_open(path, error);
    if (!input)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    char buffer[BUFSIZ];
    for (size_t count = sizeof buffer; count == sizeof buffer;) {
        if (!input_read(input, buffer, sizeof buffer, &count, error))
            return NULL;
        g_string_append_len(text, buffer, (gssize)count);
    }
    if (!g_utf8_validate_len(text->str, text->len, NULL)) {
        g_set_error(error, GPTKB_ERROR, ERROR_SYNTAX, "%s is not UTF-8 text; save it as UTF-8",
                    input_name(input));
        return NULL;
    }
    size_t start = g_str_has_prefix(text->str, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    g_auto(GStrv) lines = g_strsplit(text->str + start, "\r\n", -1);
    return g_strdelimit(g_strjoinv("\n", lines), "\r", '\n');
}
