/* Steps for reading a lexical form. Each takes what it reads off the start of the text. */
#pragma once

#include "rdf/value.h"

static inline bool scan_char(Text *text, char wanted)
{
    bool found = text->length && text->data[0] == wanted;
    if (found)
        *text = text_from(*text, 1);
    return found;
}

/* Possibly none. */
static inline Text scan_digits(Text *text)
{
    Text digits = {text->data, 0};
    while (digits.length < text->length && (unsigned)(digits.data[digits.length] - '0') < 10)
        digits.length++;
    *text = text_from(*text, digits.length);
    return digits;
}

/* `number` with `digits` written after it. The caller knows that they fit. */
static inline Int128 scan_append_digits(Int128 number, Text digits)
{
    for (size_t i = 0; i < digits.length; i++)
        number = number * 10 + (digits.data[i] - '0');
    return number;
}

/* XML's white space. */
static inline bool scan_is_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}
