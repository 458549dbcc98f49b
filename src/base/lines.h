/* Walks the lines of a text without copying them. */
#pragma once

#include "base/text.h"

/* Takes the first line off `lines`. False if there is none. */
static inline bool lines_next(Text *lines, Text *line)
{
    if (!lines->length)
        return false;
    const char *end = memchr(lines->data, '\n', lines->length);
    *line = (Text){lines->data, end ? (size_t)(end - lines->data) : lines->length};
    *lines = text_from(*lines, line->length + (end != NULL));
    return true;
}
