/* The character classes of the RDF syntaxes. Turtle, SPARQL and XML agree on what a name is made of. */
#pragma once

#include "rdf/term.h"

/* PN_CHARS_BASE: the letters. With _ they can start an XML name. */
bool is_name_letter(gunichar character);

/* PN_CHARS: those, with _, -, digits and combining marks. */
bool is_name_character(gunichar character);

/* The length of the language tag, such as en-GB, that `text` starts with; 0 if there is none. */
size_t language_tag_length(Text text);

/* The integer, decimal or double that `text` starts with, in Turtle's and SPARQL's spelling; or TERM_NONE. */
Term bare_number(Text text);

/* Whether it is UTF-8. It may hold NUL. */
bool is_utf8(Text text);

/* The bytes at which a scan over ordinary text has to stop and look. */
enum {
    STOP_NON_ASCII = 1,
    STOP_IRI = 2,      /* not allowed in an IRI */
    STOP_STRING = 4,   /* escaped in a Turtle or JSON string */
    STOP_QUOTE = 8,    /* the apostrophe */
    STOP_XML = 16,     /* escaped in XML, or the first byte of U+FFFE and U+FFFF */
    STOP_NAME = 32,    /* all but ASCII letters, digits, _ and - */
    STOP_NOT_WORD = 64 /* all but ASCII letters and digits */
};
extern const guint8 byte_stops[256];

static inline bool is_stop(char byte, unsigned stops)
{
    return byte_stops[(guchar)byte] & stops;
}

/* The number of bytes before the first of `stops`. */
static inline size_t plain_length(Text text, unsigned stops)
{
    const guchar *bytes = (const guchar *)text.data;
    size_t length = 0;
    for (; length + 4 <= text.length; length += 4)
        if ((byte_stops[bytes[length]] | byte_stops[bytes[length + 1]] | byte_stops[bytes[length + 2]] |
             byte_stops[bytes[length + 3]]) &
            stops)
            break;
    while (length < text.length && !is_stop(text.data[length], stops))
        length++;
    return length;
}
