#include "consolidate/phrase.h"

void phrase_clear(Phrase *phrase)
{
    g_strfreev(phrase->all_words);
}

void phrase_remove(Phrase *phrase, size_t index)
{
    phrase->count--;
    memmove(phrase->words + index, phrase->words + index + 1,
            (phrase->count - index) * sizeof *phrase->words);
}

bool phrase_drop(Phrase *phrase, unsigned traits)
{
    size_t before = phrase->count;
    for (size_t i = phrase->count; i-- > 0 && phrase->count > 1;)
        if (word_is(phrase->words[i], traits))
            phrase_remove(phrase, i);
    return phrase->count < before;
}

void phrase_put_head_last(Phrase *phrase, const char *preposition)
{
    for (size_t at = 1; at + 1 < phrase->count; at++) {
        const char *word = phrase->words[at];
        if (preposition ? !g_str_equal(word, preposition) : !word_is(word, WORD_PREPOSITION))
            continue;
        if (g_str_equal(word, "of"))
            phrase_remove(phrase, at);
        Phrase before = *phrase;
        for (size_t i = 0; i < phrase->count; i++)
            phrase->words[i] = before.words[(at + i) % phrase->count];
        return;
    }
}

/* False if the name has no words or too many. */
static bool phrase_read(Phrase *phrase, const char *name)
{
    *phrase = (Phrase){.all_words = words_split(name), .link = ""};
    if (g_strv_length(phrase->all_words) > PHRASE_MAX_WORDS)
        return false;
    for (char **word = phrase->all_words; *word; word++) {
        /* The A of "Serie A club" is no article. */
        bool starts_noun =
            word == phrase->all_words || word_is(word[-1], WORD_PREPOSITION | WORD_BE | WORD_HAVE);
        if (!(starts_noun && word[1] && word_is(*word, WORD_ARTICLE)))
            phrase->words[phrase->count++] = *word;
    }
    return phrase->count > 0;
}

const char *phrase_last(const Phrase *phrase)
{
    return phrase->words[phrase->count - 1];
}

bool phrase_has(const Phrase *phrase, const char *word)
{
    for (size_t i = 0; i < phrase->count; i++)
        if (g_str_equal(phrase->words[i], word))
            return true;
    return false;
}

/* Whether `a` has a word with any of `traits` that `b` lacks. */
static bool has_extra(const Phrase *a, const Phrase *b, unsigned traits)
{
    for (size_t i = 0; i < a->count; i++)
        if (word_is(a->words[i], traits) && !phrase_has(b, a->words[i]))
            return true;
    return false;
}

static bool differ_in(const Phrase *a, const Phrase *b, unsigned traits)
{
    return has_extra(a, b, traits) || has_extra(b, a, traits);
}

/* Digits stay apart: 1.10 is not 11.0. */
static char *run_together(GStrv words)
{
    GString *text = g_string_new(NULL);
    for (; *words; words++)
        g_string_append_printf(text, "%s%s", g_ascii_isdigit(**words) ? " " : "", *words);
    return g_string_free(text, false);
}

Verdict phrases_read(Phrase *a, const char *old, Phrase *b, const char *new)
{
    bool is_old_read = phrase_read(a, old);
    if (!phrase_read(b, new) || !is_old_read)
        return g_str_equal(old, new) ? VERDICT_RESPELLED : VERDICT_WRONG;
    if (differ_in(a, b, WORD_NUMERAL))
        return VERDICT_WRONG;
    g_autofree char *old_letters = run_together(a->all_words);
    g_autofree char *new_letters = run_together(b->all_words);
    if (g_str_equal(old_letters, new_letters))
        return VERDICT_RESPELLED;
    return differ_in(a, b, WORD_NEGATION) ? VERDICT_WRONG : VERDICT_DOUBTFUL;
}
