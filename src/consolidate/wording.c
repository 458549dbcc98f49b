#include "consolidate/wording.h"

#include "consolidate/words.h"

#include <stdlib.h>

/* Longer names are not taken apart. */
enum { MAX_WORDS = 16 };

/* A name without its filler, and with "date of birth" turned into "birth date". */
typedef struct {
    GStrv all_words;
    const char *words[MAX_WORDS];
    size_t count;
    const char *link; /* the preposition that a relation ends in, "is" for a passive without one, or "" */
} Phrase;

static void phrase_clear(Phrase *phrase)
{
    g_strfreev(phrase->all_words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Phrase, phrase_clear)

static void phrase_remove(Phrase *phrase, size_t index)
{
    phrase->count--;
    memmove(phrase->words + index, phrase->words + index + 1,
            (phrase->count - index) * sizeof *phrase->words);
}

/* Removes the words with any of `traits`, though never the only word. Gives whether there were any. */
static bool phrase_drop(Phrase *phrase, unsigned traits)
{
    size_t before = phrase->count;
    for (size_t i = phrase->count; i-- > 0 && phrase->count > 1;)
        if (word_is(phrase->words[i], traits))
            phrase_remove(phrase, i);
    return phrase->count < before;
}

/* Moves what follows the first inner `preposition`, or any if it is NULL, to the front. */
static void phrase_put_head_last(Phrase *phrase, const char *preposition)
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
    if (g_strv_length(phrase->all_words) > MAX_WORDS)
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

static const char *phrase_last(const Phrase *phrase)
{
    return phrase->words[phrase->count - 1];
}

static bool phrase_has(const Phrase *phrase, const char *word)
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

static bool have_same_stem(const char *a, const char *b)
{
    g_autofree char *a_stem = word_stem(a);
    g_autofree char *b_stem = word_stem(b);
    return g_str_equal(a_stem, b_stem);
}

static bool have_same_stems(const Phrase *a, const Phrase *b)
{
    bool are_same = a->count == b->count;
    for (size_t i = 0; are_same && i < a->count; i++)
        are_same = have_same_stem(a->words[i], b->words[i]);
    return are_same;
}

/* Digits stay apart: 1.10 is not 11.0. */
static char *run_together(GStrv words)
{
    GString *text = g_string_new(NULL);
    for (; *words; words++)
        g_string_append_printf(text, "%s%s", g_ascii_isdigit(**words) ? " " : "", *words);
    return g_string_free(text, false);
}

/* Reads both names. Gives VERDICT_DOUBTFUL if it takes a closer look to judge them. */
static Verdict read_both(Phrase *a, const char *old, Phrase *b, const char *new)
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

/* ---- Relations ---- */

static void read_as_relation(Phrase *phrase)
{
    if (phrase->count > 1 && word_is(phrase->words[0], WORD_HAVE))
        phrase_remove(phrase, 0);
    if (phrase->count > 1 && word_is(phrase->words[0], WORD_BE)) {
        phrase_remove(phrase, 0);
        phrase->link = "is";
    }
    if (phrase->count > 1 && word_is(phrase_last(phrase), WORD_PREPOSITION))
        phrase->link = phrase->words[--phrase->count];
    phrase_put_head_last(phrase, "of");
}

static bool reverses(const char *link)
{
    return g_str_equal(link, "of") || g_str_equal(link, "by");
}

static Verdict judge_links(const char *old, const char *new, bool are_times)
{
    static const struct {
        const char *old, *new;
        bool only_for_times;
    } implied[] = {
        {"at", "in", false},   {"in", "at", false}, {"during", "in", false},  {"within", "in", false},
        {"upon", "on", false}, {"over", "", false}, {"using", "with", false}, {"on", "in", true},
        {"in", "", true},      {"on", "", true},    {"during", "", true},     {"", "in", true},
    };
    if (g_str_equal(old, new))
        return VERDICT_SAME;
    for (size_t i = 0; i < G_N_ELEMENTS(implied); i++)
        if (g_str_equal(old, implied[i].old) && g_str_equal(new, implied[i].new) &&
            (are_times || !implied[i].only_for_times))
            return VERDICT_IMPLIED;
    return reverses(old) != reverses(new) ? VERDICT_WRONG : VERDICT_DOUBTFUL;
}

/* "languageUsed" and "usedLanguage", or "yearStart" and "startYear"; but not "capitalCity" and "cityCapital".
 */
static bool are_swapped(const Phrase *a, const Phrase *b)
{
    unsigned movable = WORD_PARTICIPLE | WORD_CARRIER | WORD_TIME_UNIT;
    return a->count == 2 && b->count == 2 &&
           (word_is(a->words[0], movable) || word_is(a->words[1], movable)) &&
           have_same_stem(a->words[0], b->words[1]) && have_same_stem(a->words[1], b->words[0]);
}

static bool say_the_same(const Phrase *a, const Phrase *b)
{
    /* A noun and its verb point opposite ways: the "sponsor" of a team, and what a firm "sponsored". */
    bool is_noun_and_verb = a->count == 1 && b->count == 1 && !(*a->link && *b->link) &&
                            word_is(a->words[0], WORD_PARTICIPLE) != word_is(b->words[0], WORD_PARTICIPLE);
    return !is_noun_and_verb && (have_same_stems(a, b) || are_swapped(a, b));
}

/* Takes from the old name, step by step, what can go without making a fact false. */
static bool implies(Phrase *old, Phrase *new, bool are_times)
{
    if (old->count > 1 && new->count > 1 && word_is(old->words[0], WORD_PRAISE) &&
        word_is(new->words[0], WORD_PRAISE))
        phrase_remove(new, 0);
    else if (old->count == 1 && new->count == 1 && *old->link)
        return word_is(old->words[0], WORD_PRAISE) &&
               (word_is(new->words[0], WORD_PRAISE) || g_str_equal(new->words[0], "known"));
    if (phrase_drop(old, WORD_PRAISE) && say_the_same(old, new))
        return true;
    if (!*old->link && phrase_drop(old, WORD_CARRIER) && say_the_same(old, new))
        return true;
    if (!are_times || !phrase_drop(old, WORD_TIME_UNIT))
        return false;
    if (old->count > 1 && g_str_equal(phrase_last(old), "in"))
        old->count--;
    /* A year will do for a date, but not the other way round. */
    if (!phrase_has(new, "year"))
        phrase_drop(new, WORD_TIME_UNIT);
    return have_same_stems(old, new);
}

Verdict judge_relation_names(const char *old, const char *new, bool are_times)
{
    g_auto(Phrase) a = {0};
    g_auto(Phrase) b = {0};
    Verdict verdict = read_both(&a, old, &b, new);
    if (verdict != VERDICT_DOUBTFUL)
        return verdict;
    read_as_relation(&a);
    read_as_relation(&b);
    Verdict of_links = judge_links(a.link, b.link, are_times);
    if (say_the_same(&a, &b))
        return of_links;
    if (implies(&a, &b, are_times))
        return MIN(of_links, VERDICT_IMPLIED);
    /* With other words, another link may give the same direction: "foundedBy" and "founder". */
    return VERDICT_DOUBTFUL;
}

/* ---- Classes ---- */

static bool is_adjective_of(const char *adjective, const char *place)
{
    static const char *const endings[] = {"n", "an", "ian", "ite", "ese", "i", NULL};
    return strlen(place) > 3 && g_str_has_prefix(adjective, place) &&
           g_strv_contains(endings, adjective + strlen(place));
}

static bool are_same_modifier(const char *a, const char *b)
{
    return have_same_stem(a, b) || is_adjective_of(a, b) || is_adjective_of(b, a);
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
    Verdict verdict = read_both(&a, old, &b, new);
    if (verdict != VERDICT_DOUBTFUL)
        return verdict;
    phrase_put_head_last(&a, NULL);
    phrase_put_head_last(&b, NULL);
    if (!have_same_stem(phrase_last(&a), phrase_last(&b)) || !remove_modifiers(&a, &b))
        return VERDICT_DOUBTFUL;
    if (a.count == 1)
        return VERDICT_SAME;
    return phrase_drop(&a, WORD_PRIVATIVE) ? VERDICT_DOUBTFUL : VERDICT_IMPLIED;
}

/* ---- Entities ---- */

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
    Verdict verdict = read_both(&a, plain_old, &b, plain_new);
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
