/* A term as bytes: | tag | [language or datatype, NUL] | text |. The tag names common datatypes. */
#pragma once

#include "rdf/term.h"

#include <stdint.h>

/* An IRI's tag is this plus the number of leading bytes that were left out of its text. */
enum { CODE_IRI = 16, CODE_MAX_OMITTED = 255 - CODE_IRI };

size_t term_code_size(const Term *term);

/* Writes term_code_size() less `omitted` bytes. Only an IRI can omit any. */
void term_encode(const Term *term, size_t omitted, char *out);

/* For a tag below CODE_IRI. Malformed bytes give TERM_NONE. */
Term term_decode_qualified(Text code);

/* The term points into `code`, which is not empty. An IRI lacks the bytes that were omitted. */
static inline Term term_decode(Text code)
{
    uint8_t tag = (uint8_t)code.data[0];
    if (tag >= CODE_IRI)
        return term_iri(text_from(code, 1));
    return tag == TERM_STRING ? term_string(text_from(code, 1)) : term_decode_qualified(code);
}

/* Language tags that differ only in case are the same, so the spelling that came first is kept. */
static inline bool term_same(const Term *a, const Term *b)
{
    if (a->kind != b->kind || !text_equal(a->text, b->text) || a->qualifier.length != b->qualifier.length)
        return false;
    if (a->kind == TERM_LANG_STRING && a->qualifier.length)
        return g_ascii_strncasecmp(a->qualifier.data, b->qualifier.data, a->qualifier.length) == 0;
    return text_equal(a->qualifier, b->qualifier);
}

/* Part of the stored format. */
uint32_t term_hash(const Term *term);
