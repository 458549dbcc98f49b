#include "rdf/escape.h"

#include "rdf/characters.h"

/* Writes the start of `text` up to the first of `stops`, and leaves the rest. False if nothing is left. */
static inline bool write_until(Output *output, Text *text, unsigned stops)
{
    size_t length = plain_length(*text, stops);
    output_text(output, (Text){text->data, length});
    if (length == text->length)
        return false;
    *text = text_from(*text, length);
    return true;
}

static void write_hex(Output *output, Text lead, char byte)
{
    static const char digits[] = "0123456789ABCDEF";
    output_text(output, lead);
    output_char(output, digits[(guchar)byte >> 4]);
    output_char(output, digits[byte & 15]);
}

/* Turtle reads JSON's escapes, so this writes its strings too. */
void output_json_string(Output *output, Text text)
{
    static const char letters[128] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['"'] = '"', ['\\'] = '\\'};
    output_char(output, '"');
    for (; write_until(output, &text, STOP_STRING); text = text_from(text, 1)) {
        char letter = letters[(guchar)text.data[0]];
        if (letter)
            output_text(output, (Text){(char[]){'\\', letter}, 2});
        else
            write_hex(output, TEXT("\\u00"), text.data[0]);
    }
    output_char(output, '"');
}

bool output_xml_text(Output *output, Text text)
{
    static const char *const references[256] = {
        ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;", ['"'] = "&quot;",
        ['&'] = "&amp;", ['<'] = "&lt;",   ['>'] = "&gt;",   [0xEF] = "\xEF",
    };
    bool is_exact = true;
    while (write_until(output, &text, STOP_XML)) {
        bool is_noncharacter = text_has_prefix(text, TEXT("\uFFFE")) || text_has_prefix(text, TEXT("\uFFFF"));
        const char *reference = is_noncharacter ? NULL : references[(guchar)text.data[0]];
        output_string(output, reference ? reference : "\uFFFD");
        is_exact = is_exact && reference;
        text = text_from(text, is_noncharacter ? 3 : 1);
    }
    return is_exact;
}

void output_blank_label(Output *output, Text label)
{
    /* An XML name cannot start with a digit. The escape of a byte is _ and two digits, so "__" is free. */
    if (!label.length || g_ascii_isdigit(label.data[0]))
        output_text(output, TEXT("__"));
    for (; write_until(output, &label, STOP_NOT_WORD); label = text_from(label, 1))
        write_hex(output, TEXT("_"), label.data[0]);
}

static void write_iri(Output *output, Text iri, const Prefixes *prefixes)
{
    const Prefix *prefix = prefixes ? prefixes_shorten(prefixes, iri) : NULL;
    if (prefix) {
        output_text(output, prefix->name);
        output_char(output, ':');
        output_text(output, text_from(iri, prefix->iri.length));
        return;
    }
    output_char(output, '<');
    for (; write_until(output, &iri, STOP_IRI); iri = text_from(iri, 1))
        write_hex(output, TEXT("\\u00"), iri.data[0]);
    output_char(output, '>');
}

static void write_term(Output *output, const Term *term, const Prefixes *prefixes)
{
    switch (term->kind) {
    case TERM_NONE: break;
    case TERM_IRI: write_iri(output, term->text, prefixes); break;
    case TERM_STRING: output_json_string(output, term->text); break;
    case TERM_BLANK:
        output_text(output, TEXT("_:"));
        output_blank_label(output, term->text);
        break;
    case TERM_LANG_STRING:
        output_json_string(output, term->text);
        output_char(output, '@');
        output_text(output, term->qualifier);
        break;
    case TERM_TYPED:
        output_json_string(output, term->text);
        output_text(output, TEXT("^^"));
        write_iri(output, term->qualifier, prefixes);
        break;
    }
}

void output_ntriples_term(Output *output, const Term *term)
{
    write_term(output, term, NULL);
}

/* Whether Turtle reads the bare text of a typed literal as that same literal. */
static bool can_stand_bare(const Term *term)
{
    if (text_equal(term->qualifier, TEXT(XSD_NS "boolean")))
        return text_equal(term->text, TEXT("true")) || text_equal(term->text, TEXT("false"));
    Term number = bare_number(term->text);
    return term_equal(&number, term);
}

void output_turtle_term(Output *output, const Term *term, const Prefixes *prefixes)
{
    if (term->kind == TERM_TYPED && can_stand_bare(term))
        output_text(output, term->text);
    else
        write_term(output, term, prefixes);
}
