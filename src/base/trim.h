#pragma once

#include "base/text.h"

/* Without the white space of JSON and XML at either end: spaces, tabs and line breaks. */
static inline Text text_trim(Text text)
{
    static const char spaces[] = {' ', '\t', '\n', '\r'};
    while (text.length && memchr(spaces, text.data[0], sizeof spaces))
        text = text_from(text, 1);
    while (text.length && memchr(spaces, text.data[text.length - 1], sizeof spaces))
        text.length--;
    return text;
}
