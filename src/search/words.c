#include "search/words.h"

#include "rdf/iri.h"

static void end_word(GString *words)
{
    if (words->str[words->len - 1] != ' ')
        g_string_append_c(words, ' ');
}

static void add_ascii(GString *words, char character)
{
    if (g_ascii_isalnum(character))
        g_string_append_c(words, g_ascii_tolower(character));
    else
        end_word(words);
}

/* Letters such as ø, ł and ı do not decompose, but people type them as o, l and i. */
static bool add_plain_latin(GString *words, gunichar letter)
{
    char spelled[8] = {0};
    g_unichar_to_utf8(letter, spelled);
    g_autofree char *plain = g_str_to_ascii(spelled, "C");
    if (!g_ascii_isalpha(*plain))
        return false;
    for (const char *at = plain; *at; at++)
        add_ascii(words, *at);
    return true;
}

static void add_character(GString *words, gunichar character)
{
    if (character < 0x80) {
        add_ascii(words, (char)character);
    } else if (g_unichar_isalnum(character)) {
        if (g_unichar_iswide(character))
            end_word(words);
        if (g_unichar_get_script(character) != G_UNICODE_SCRIPT_LATIN || !add_plain_latin(words, character))
            g_string_append_unichar(words, character);
    } else if (!g_unichar_ismark(character)) {
        end_word(words);
    }
}

static void add_unicode(GString *words, Text text)
{
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)text.length);
    g_autofree char *decomposed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKD);
    g_autofree char *folded = g_utf8_casefold(decomposed, -1);
    for (const char *at = folded; *at; at = g_utf8_next_char(at))
        add_character(words, g_utf8_get_char(at));
}

void words_fold(GString *words, Text text)
{
    g_string_append_c(g_string_truncate(words, 0), ' ');
    size_t done = 0;
    while (done < text.length && !(text.data[done] & 0x80))
        add_ascii(words, text.data[done++]);
    if (done < text.length)
        add_unicode(words, text_from(text, done));
    if (words->str[words->len - 1] == ' ')
        g_string_truncate(words, words->len - 1);
}

void words_fold_term(GString *words, const Term *term)
{
    Text name = term->kind == TERM_IRI ? iri_local_name(term->text) : term->text;
    if (term->kind != TERM_IRI || !memchr(name.data, '%', name.length)) {
        words_fold(words, name);
        return;
    }
    g_autoptr(GString) label = g_string_new(NULL);
    iri_append_label(label, name);
    words_fold(words, (Text){label->str, label->len});
}

bool words_match(const GString *name, const GString *query)
{
    for (const char *word = query->str, *end; *word; word = end) {
        end = strchrnul(word + 1, ' ');
        if (!memmem(name->str, name->len, word, (size_t)(end - word)))
            return false;
    }
    return true;
}
