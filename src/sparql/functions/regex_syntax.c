#include "sparql/functions/regex_syntax.h"

#include "rdf/scan.h"

#define NAME_START                                                                                           \
    ":A-Z_a-z\\xC0-\\xD6\\xD8-\\xF6\\xF8-\\x{2FF}\\x{370}-\\x{37D}\\x{37F}-\\x{1FFF}\\x{200C}\\x{200D}"      \
    "\\x{2070}-\\x{218F}\\x{2C00}-\\x{2FEF}\\x{3001}-\\x{D7FF}\\x{F900}-\\x{FDCF}\\x{FDF0}-\\x{FFFD}\\x{"    \
    "10000}-\\x{EFFFF}"

/* Escapes that PCRE2 lacks or reads otherwise, as they follow the backslash. With a capital first letter,
 * each stands for all other characters. */
typedef struct {
    const char *name, *members;
} NamedSet;

static const NamedSet named_sets[] = {
    {"s", " \\t\\n\\r"},
    {"i", NAME_START},
    {"c", NAME_START "\\-.0-9\\xB7\\x{300}-\\x{36F}\\x{203F}\\x{2040}"},
    {"p{IsBasicLatin}", "\\x00-\\x7F"},
    {"p{IsLatin-1Supplement}", "\\x80-\\xFF"},
    {"p{IsLatinExtended-A}", "\\x{100}-\\x{17F}"},
    {"p{IsLatinExtended-B}", "\\x{180}-\\x{24F}"},
    {"p{IsGreek}", "\\x{370}-\\x{3FF}"},
    {"p{IsCyrillic}", "\\x{400}-\\x{4FF}"},
    {"p{IsHebrew}", "\\x{590}-\\x{5FF}"},
    {"p{IsArabic}", "\\x{600}-\\x{6FF}"},
    {"p{IsDevanagari}", "\\x{900}-\\x{97F}"},
    {"p{IsThai}", "\\x{E00}-\\x{E7F}"},
    {"p{IsHiragana}", "\\x{3040}-\\x{309F}"},
    {"p{IsKatakana}", "\\x{30A0}-\\x{30FF}"},
    {"p{IsCJKUnifiedIdeographs}", "\\x{4E00}-\\x{9FFF}"},
    {"p{IsHangulSyllables}", "\\x{AC00}-\\x{D7AF}"},
};

bool regex_flags_parse(Text letters, RegexFlags *flags)
{
    *flags = (RegexFlags){0};
    for (size_t i = 0; i < letters.length; i++) {
        switch (letters.data[i]) {
        case 's': flags->dot_all = true; break;
        case 'm': flags->multiline = true; break;
        case 'i': flags->ignore_case = true; break;
        case 'x': flags->ignore_space = true; break;
        case 'q': flags->literal = true; break;
        default: return false;
        }
    }
    return true;
}

static bool take_text(Text *pattern, Text wanted)
{
    bool found = text_has_prefix(*pattern, wanted);
    if (found)
        *pattern = text_from(*pattern, wanted.length);
    return found;
}

/* Takes an escape that is in the table, if one comes next. */
static const NamedSet *take_named_set(Text *pattern, bool *negated)
{
    if (pattern->length < 2 || pattern->data[0] != '\\')
        return NULL;
    *negated = g_ascii_isupper(pattern->data[1]);
    for (const NamedSet *set = named_sets; set < named_sets + G_N_ELEMENTS(named_sets); set++) {
        Text rest = text_from(*pattern, 2);
        if (g_ascii_tolower(pattern->data[1]) == set->name[0] && take_text(&rest, text_of(set->name + 1))) {
            *pattern = rest;
            return set;
        }
    }
    return NULL;
}

/* Copies one byte, and the backslash before it if there is one. */
static void copy_item(GString *out, Text *pattern)
{
    size_t length = pattern->data[0] == '\\' && pattern->length > 1 ? 2 : 1;
    g_string_append_len(out, pattern->data, (gssize)length);
    *pattern = text_from(*pattern, length);
}

/* Translates the members of a class, up to its "]" or "-[". A class cannot hold a negated set, so those
 * become alternatives to it. */
static void translate_members(GString *out, Text *pattern)
{
    bool is_complement = scan_char(pattern, '^');
    g_autoptr(GString) members = g_string_new(NULL);
    g_autoptr(GString) others = g_string_new(NULL);
    while (pattern->length && pattern->data[0] != ']' && !text_has_prefix(*pattern, TEXT("-["))) {
        bool negated = false;
        const NamedSet *set = take_named_set(pattern, &negated);
        if (set)
            g_string_append_printf(negated ? others : members, negated ? "|[^%s]" : "%s", set->members);
        else if (!members->len && (pattern->data[0] == '^' || pattern->data[0] == ':' ||
                                   pattern->data[0] == '.' || pattern->data[0] == '='))
            copy_item(g_string_append_c(members, '\\'), pattern);
        else
            copy_item(members, pattern);
    }
    if (others->len)
        g_string_append(out, is_complement ? "(?:(?!" : "(?>");
    if (members->len) {
        g_string_append(out, is_complement && !others->len ? "[^" : "[");
        g_string_append_c(g_string_append_len(out, members->str, (gssize)members->len), ']');
    } else {
        g_string_append(out, "(?!)");
    }
    if (others->len)
        g_string_append_printf(out, is_complement ? "%s).)" : "%s)", others->str);
}

/* Translates a class after its "[". A subtraction, [a-[b]], becomes (?:[a](?<![b])). */
static void translate_class(GString *out, Text *pattern)
{
    size_t depth = 0;
    for (;; depth++) {
        g_autoptr(GString) class = g_string_new(NULL);
        translate_members(class, pattern);
        bool subtracts = take_text(pattern, TEXT("-["));
        g_string_append(out, subtracts ? "(?:" : "");
        g_string_append_len(out, class->str, (gssize) class->len);
        if (!subtracts)
            break;
        g_string_append(out, "(?<!");
    }
    for (size_t i = 0; i <= depth; i++) {
        g_string_append(out, i ? "))" : "");
        if (!scan_char(pattern, ']'))
            g_string_append_c(out, '('); /* so that compiling fails */
    }
}

void regex_translate(GString *out, Text pattern, RegexFlags flags)
{
    while (pattern.length) {
        bool negated = false;
        const NamedSet *set = take_named_set(&pattern, &negated);
        if (set)
            g_string_append_printf(out, negated ? "[^%s]" : "[%s]", set->members);
        else if (scan_char(&pattern, '['))
            translate_class(out, &pattern);
        else if (!flags.dot_all && scan_char(&pattern, '.'))
            g_string_append(out, "[^\\n\\r]");
        else if (flags.ignore_space && scan_is_space(pattern.data[0]))
            pattern = text_from(pattern, 1);
        else
            copy_item(out, &pattern);
    }
}
