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

enum { DROPPED = -1 };

/* For each modifier of `old`, where `new` has it, or DROPPED. False if `old` lacks one of `new`. */
static bool place_modifiers(const Phrase *old, const Phrase *new, int places[PHRASE_MAX_WORDS])
{
    for (size_t at = 0; at < old->count; at++)
        places[at] = DROPPED;
    for (size_t wanted = 0; wanted + 1 < new->count; wanted++) {
        size_t at = 0;
        while (at + 1 < old->count &&
               (places[at] != DROPPED || !are_same_modifier(old->words[at], new->words[wanted])))
            at++;
        if (at + 1 == old->count)
            return false;
        places[at] = (int)wanted;
    }
    return true;
}

static bool stands_alone(const char *word)
{
    return word_is(word, WORD_ADJECTIVE | WORD_AGE | WORD_NATION | WORD_PARTICIPLE | WORD_PRAISE |
                             WORD_PREPOSITION);
}

/* Two nouns may be one term, and so may two nations: a "car insurance company" is no "car company", and an
 * "African American writer" no "African writer". */
static bool splits_term(const char *const words[2], const int places[2])
{
    if (word_is(words[0], WORD_NATION) && word_is(words[1], WORD_NATION))
        return places[0] != DROPPED && places[1] != places[0] + 1;
    return (places[0] == DROPPED) != (places[1] == DROPPED) && !stands_alone(words[0]) &&
           !stands_alone(words[1]);
}

static bool keeps_meaning(const Phrase *old, const int *places)
{
    for (size_t at = 0; at + 1 < old->count; at++) {
        if (places[at] == DROPPED && word_is(old->words[at], WORD_PRIVATIVE))
            return false;
        if (at + 2 < old->count && splits_term(old->words + at, places + at))
            return false;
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
    int places[PHRASE_MAX_WORDS];
    if (!word_implies(phrase_last(&a), phrase_last(&b)) || !place_modifiers(&a, &b, places) ||
        !keeps_meaning(&a, places))
        return VERDICT_DOUBTFUL;
    return a.count == b.count && words_are_same(phrase_last(&a), phrase_last(&b)) ? VERDICT_SAME
                                                                                  : VERDICT_IMPLIED;
}
