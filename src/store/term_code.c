#include "store/term_code.h"

#include <xxhash.h>

/* The tags below this are TermKinds. */
enum { CODE_FIRST_DATATYPE = TERM_TYPED + 1 };

static const Text datatypes[CODE_IRI - CODE_FIRST_DATATYPE] = {
    TEXT_INIT(XSD_NS "integer"), TEXT_INIT(XSD_NS "decimal"),  TEXT_INIT(XSD_NS "double"),
    TEXT_INIT(XSD_NS "float"),   TEXT_INIT(XSD_NS "dateTime"), TEXT_INIT(XSD_NS "date"),
    TEXT_INIT(XSD_NS "gYear"),   TEXT_INIT(XSD_NS "int"),      TEXT_INIT(XSD_NS "long"),
    TEXT_INIT(XSD_NS "anyURI"),
};

static unsigned tag_of(const Term *term)
{
    for (unsigned i = 0; term->kind == TERM_TYPED && i < G_N_ELEMENTS(datatypes); i++)
        if (text_equal(term->qualifier, datatypes[i]))
            return CODE_FIRST_DATATYPE + i;
    return term->kind == TERM_IRI ? CODE_IRI : term->kind;
}

static bool has_qualifier(unsigned tag)
{
    return tag == TERM_LANG_STRING || tag == TERM_TYPED;
}

size_t term_code_size(const Term *term)
{
    return 1 + (has_qualifier(tag_of(term)) ? term->qualifier.length + 1 : 0) + term->text.length;
}

static char *append(char *out, Text text)
{
    return text.length ? mempcpy(out, text.data, text.length) : out;
}

void term_encode(const Term *term, size_t omitted, char *out)
{
    unsigned tag = tag_of(term);
    *out++ = (char)(tag + omitted);
    if (has_qualifier(tag)) {
        out = append(out, term->qualifier);
        *out++ = '\0';
    }
    append(out, omitted ? text_from(term->text, omitted) : term->text);
}

Term term_decode_qualified(Text code)
{
    unsigned tag = (uint8_t)code.data[0];
    Text rest = text_from(code, 1);
    if (tag >= CODE_FIRST_DATATYPE)
        return (Term){TERM_TYPED, rest, datatypes[tag - CODE_FIRST_DATATYPE]};
    if (!has_qualifier(tag))
        return (Term){.kind = tag, .text = rest};
    size_t length = strnlen(rest.data, rest.length);
    return length < rest.length ? (Term){tag, text_from(rest, length + 1), {rest.data, length}} : (Term){0};
}

uint32_t term_hash(const Term *term)
{
    uint64_t seed = term->kind;
    if (term->kind == TERM_TYPED)
        seed = XXH3_64bits(term->qualifier.data, term->qualifier.length);
    for (size_t i = 0; term->kind == TERM_LANG_STRING && i < term->qualifier.length; i++)
        seed = 131 * seed + (uint8_t)g_ascii_tolower(term->qualifier.data[i]);
    return (uint32_t)XXH3_64bits_withSeed(term->text.data, term->text.length, seed);
}
