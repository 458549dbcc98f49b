/* A borrowed run of bytes. It may hold NUL, and need not end in one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t length;
} Text;

/* For string literals: TEXT in expressions, TEXT_INIT in static tables. */
#define TEXT_INIT(literal)                                                                                   \
    {                                                                                                        \
        "" literal, sizeof(literal) - 1                                                                      \
    }
#define TEXT(literal) ((Text)TEXT_INIT(literal))

/* The arguments for a "%.*s". */
#define TEXT_ARGS(text) (int)(text).length, (text).data

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline bool text_has_prefix(Text text, Text prefix)
{
    return text.length >= prefix.length &&
           (!prefix.length || memcmp(text.data, prefix.data, prefix.length) == 0);
}

static inline bool text_equal(Text a, Text b)
{
    return a.length == b.length && text_has_prefix(a, b);
}

/* Byte order, which for UTF-8 is code point order. */
static inline int text_compare(Text a, Text b)
{
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static inline Text text_from(Text text, size_t start)
{
    return (Text){text.data + start, text.length - start};
}
