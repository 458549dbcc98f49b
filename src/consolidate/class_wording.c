/* A class implies another with the same head word and fewer modifiers. */
#include "consolidate/phrase.h"

static bool is_adjective_of(const char *adjective, const char *place)
{
    static const char *const endings[] = {"n", "an", "ian", "ite", "ese", "i", NULL};
    return strlen(place) > 3 && g_str_has_prefix(adjective, place) &&
           g_strv_contains(endings, adjective + strlen(place));
}

static bool are_same_modifier(const char *a, const char *b)
{
    return words_are_same(a, b) || is_adjective_of(a, b) || is_adjective_of(b, a);
}

/* Takes the modifiers of `new` out of `old`. False if it lacks one. */
static bool remove_modifiers(Phrase *old, const Phrase *new)
{
    for (size_t wanted = 0; wanted + 1 < new->count; wanted++) {
        size_t at = 0;
        while (at + 1 < old->count && !are_same_modifier(old->words[at], new->words[wanted]))
            at++;
        if (at + 1 == old->count)
            return false;
        phrase_remove(old, at);
    }
    return true;
}

Verdict judge_class_names(const char *old, const char *new)
{
    g_auto(Phrase) a = {0};
    g_auto(Phrase) b = {0};
    Verdict verdict = phrases_read(&a, old, &b, new);
    if (verdict != VERDICT_DOUBTFUL)
        return verdict;
    phrase_put_head_last(&a, NULL);
    phrase_put_head_last(&b, NULL);
    if (!word_implies(phrase_last(&a), phrase_last(&b)) || !remove_modifiers(&a, &b))
        return VERDICT_DOUBTFUL;
    if (a.count == 1 && words_are_same(phrase_last(&a), phrase_last(&b)))
        return VERDICT_SAME;
    return phrase_drop(&a, WORD_PRIVATIVE) ? VERDICT_DOUBTFUL : VERDICT_IMPLIED;
}
