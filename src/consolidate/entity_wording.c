/* The names of one entity may differ in accents, order, middle names and initials. */
#include "consolidate/phrase.h"

#include <stdlib.h>

static char *without_accents(const char *name)
{
    g_autofree char *parts = g_utf8_normalize(name, -1, G_NORMALIZE_NFKD);
    GString *plain = g_string_new(NULL);
    for (const char *at = parts; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        /* Only the marks that go on Latin, Greek and Cyrillic letters; other scripts write vowels with
         * theirs. */
        if (character < 0x300 || character > 0x36F)
            g_string_append_unichar(plain, character);
    }
    return g_string_free(plain, false);
}

/* Whether each word of `a` matches a word of `b`, in full or as an initial. */
static bool fits_into(const Phrase *a, Phrase b)
{
    for (size_t i = 0; i < a->count; i++) {
        const char *word = a->words[i];
        size_t at = 0;
        while (at < b.count && !g_str_equal(word, b.words[at]))
            at++;
        for (size_t other = 0; at == b.count && other < b.count; other++)
            if (word[0] == b.words[other][0] && (!word[1] || !b.words[other][1]))
                at = other;
        if (at == b.count)
            return false;
        phrase_remove(&b, at);
    }
    return true;
}

Verdict judge_entity_names(const char *old, const char *new)
{
    g_autofree char *plain_old = without_accents(old);
    g_autofree char *plain_new = without_accents(new);
    g_auto(Phrase) a = {0};
    g_auto(Phrase) b = {0};
    Verdict verdict = phrases_read(&a, plain_old, &b, plain_new);
    if (verdict != VERDICT_DOUBTFUL)
        return verdict;
    /* Twins share a birthday, a surname and most facts. */
    return fits_into(&a, b) || fits_into(&b, a) ? VERDICT_SAME : VERDICT_DOUBTFUL;
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *entity_name_key(const char *name)
{
    g_autofree char *plain = without_accents(name);
    g_auto(GStrv) words = words_split(plain);
    size_t count = g_strv_length(words);
    /* The order matters around a preposition or a numeral: "Cologne to Bonn", "2-1". */
    if (!words_have(plain, WORD_PREPOSITION) && !strpbrk(plain, "0123456789"))
        qsort(words, count, sizeof *words, compare_words);
    GString *key = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        if (!g_str_equal(words[i], "the"))
            g_string_append_printf(key, "%s%s", key->len ? " " : "", words[i]);
    return g_string_free(key, false);
}
