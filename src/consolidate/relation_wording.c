/* A relation's name is some words and a link, such as "by" or "of", which gives its direction. */
#include "consolidate/phrase.h"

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
    /* An "episodeNumber" is a place in a series, and no "numberOfEpisodes". */
    if (phrase->count > 1 && g_str_equal(phrase_last(phrase), "number"))
        phrase->words[phrase->count - 1] = "#";
    phrase_put_head_last(phrase, "of");
    if (word_is(phrase_last(phrase), WORD_MUTUAL) &&
        (g_str_equal(phrase->link, "of") || g_str_equal(phrase->link, "with")))
        phrase->link = "";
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
        {"in", "", true},      {"on", "", true},    {"during", "", true},     {"around", "", true},
        {"", "in", true},
    };
    if (g_str_equal(old, new))
        return VERDICT_SAME;
    for (size_t i = 0; i < G_N_ELEMENTS(implied); i++)
        if (g_str_equal(old, implied[i].old) && g_str_equal(new, implied[i].new) &&
            (are_times || !implied[i].only_for_times))
            return VERDICT_IMPLIED;
    return reverses(old) != reverses(new) ? VERDICT_WRONG : VERDICT_DOUBTFUL;
}

/* ---- Saying the same ---- */

static bool match_in_order(const Phrase *a, const Phrase *b)
{
    bool do_match = a->count == b->count;
    for (size_t i = 0; do_match && i + 1 < a->count; i++)
        do_match = words_are_cognate(a->words[i], b->words[i]);
    /* Before a link, a noun is as good as its verb: "interactionWith". */
    return do_match && (*a->link && !reverses(a->link) ? words_are_cognate : words_are_same)(phrase_last(a),
                                                                                             phrase_last(b));
}

/* "languageUsed" and "usedLanguage", or "dateCreated" and "creationDate"; but not "cityCapital". */
static bool match_swapped(const Phrase *a, const Phrase *b)
{
    unsigned movable = WORD_PARTICIPLE | WORD_CARRIER | WORD_TIME_UNIT;
    return a->count == 2 && b->count == 2 &&
           (word_is(a->words[0], movable) || word_is(a->words[1], movable)) &&
           words_are_cognate(a->words[0], b->words[1]) && words_are_cognate(a->words[1], b->words[0]);
}

static bool say_the_same(const Phrase *a, const Phrase *b)
{
    /* A noun and its verb point opposite ways: the "sponsor" of a team, and what a firm "sponsored". */
    bool is_noun_and_verb = a->count == 1 && b->count == 1 && !(*a->link && *b->link) &&
                            word_is(a->words[0], WORD_PARTICIPLE) != word_is(b->words[0], WORD_PARTICIPLE);
    return !is_noun_and_verb && (match_in_order(a, b) || match_swapped(a, b));
}

/* "founder" and "foundedBy", or "location" and "locatedIn". */
static bool is_noun_for(const Phrase *noun, const Phrase *verb)
{
    if (noun->count != 1 || verb->count != 1 || *noun->link || !word_is(verb->words[0], WORD_PARTICIPLE))
        return false;
    if (g_str_equal(verb->link, "by"))
        return word_is_agent_of(noun->words[0], verb->words[0]);
    return word_is(noun->words[0], WORD_WHEREABOUTS) && word_is(verb->words[0], WORD_WHEREABOUTS) &&
           words_are_cognate(noun->words[0], verb->words[0]) &&
           (g_str_equal(verb->link, "in") || g_str_equal(verb->link, "at") ||
            g_str_equal(verb->link, "from"));
}

/* ---- Saying less. Each of these takes words that a fact can do without. ---- */

typedef struct {
    Phrase *old, *new;
    ValueKinds values;
} Pair;

static bool drop_praise(const Pair *pair)
{
    Phrase *new = pair->new;
    bool new_praises =
        word_is(new->words[0], WORD_PRAISE) || (*new->link &&g_str_equal(new->words[0], "known"));
    /* One praise is as good as another. */
    if (new_praises && word_is(pair->old->words[0], WORD_PRAISE)) {
        pair->old->words[0] = new->words[0];
        return true;
    }
    return phrase_drop(pair->old, WORD_PRAISE);
}

static bool drop_filler(const Pair *pair)
{
    /* In "relatedToKing" it is the verb. */
    if (pair->new->count > 1 && word_is(pair->new->words[1], WORD_PREPOSITION))
        return false;
    return phrase_drop(pair->new, WORD_FILLER);
}

/* "locatedInCountry" becomes "locatedIn". */
static bool drop_kind_of_object(const Pair *pair)
{
    Phrase *old = pair->old;
    if (*old->link || old->count != 3 || pair->new->count != 1 || pair->values == VALUES_AMOUNTS ||
        !word_is(old->words[0], WORD_PARTICIPLE) || !word_is(old->words[1], WORD_PREPOSITION) ||
        !words_are_same(old->words[0], pair->new->words[0]) ||
        (pair->values == VALUES_TIMES) != word_is(old->words[2], WORD_TIME_UNIT))
        return false;
    old->link = old->words[1];
    old->count = 1;
    return true;
}

/* "includesRitual" and "locatedInRegion" become their nouns. */
static bool drop_carrier(const Pair *pair)
{
    Phrase *old = pair->old;
    if (*old->link || old->count < 2)
        return false;
    if (old->count > 2 && word_is(old->words[0], WORD_CARRIER) &&
        (g_str_equal(old->words[1], "in") || g_str_equal(old->words[1], "with")))
        phrase_remove(old, 1);
    return phrase_drop(old, WORD_CARRIER);
}

/* A "politicalInfluence" is an "influence", but an "annualRevenue" need not be the "revenue". */
static bool drop_adjective(const Pair *pair)
{
    const char *first = pair->old->words[0];
    if (pair->values != VALUES_OTHER || pair->old->count < 2 || !word_is(first, WORD_ADJECTIVE) ||
        word_is(first, WORD_PRIVATIVE))
        return false;
    phrase_remove(pair->old, 0);
    return true;
}

/* "templeName", "headquartersLocation", and "employeeCount" if the values are amounts. */
static bool drop_label_of(Phrase *phrase, ValueKinds values)
{
    if (phrase->count < 2)
        return false;
    const char *last = phrase_last(phrase);
    bool is_label =
        values == VALUES_AMOUNTS
            ? words_are_same(last, "number")
            : values == VALUES_OTHER && (word_is(last, WORD_LABEL) ||
                                         (g_str_equal(last, "location") &&
                                          word_is(phrase->words[phrase->count - 2], WORD_WHEREABOUTS)));
    phrase->count -= is_label;
    return is_label;
}

static bool drop_label_word(const Pair *pair)
{
    bool had_old = drop_label_of(pair->old, pair->values);
    return drop_label_of(pair->new, pair->values) || had_old;
}

static bool widen_head(const Pair *pair)
{
    const char *head = phrase_last(pair->old);
    bool is_wider =
        !words_are_same(head, phrase_last(pair->new)) && word_implies(head, phrase_last(pair->new));
    if (is_wider)
        pair->old->words[pair->old->count - 1] = phrase_last(pair->new);
    return is_wider;
}

static bool drop_time_unit(const Pair *pair)
{
    Phrase *old = pair->old;
    if (pair->values != VALUES_TIMES || !(phrase_drop(old, WORD_TIME_UNIT) || phrase_has(pair->new, "date")))
        return false;
    if (old->count > 1 && g_str_equal(phrase_last(old), "in"))
        old->count--;
    /* A year will do for a date, but not the other way round. */
    if (!phrase_has(pair->new, "year"))
        phrase_drop(pair->new, WORD_TIME_UNIT);
    if (old->count == 1 && pair->new->count == 1 && words_are_cognate(old->words[0], pair->new->words[0]))
        old->words[0] = pair->new->words[0];
    return true;
}

Verdict judge_relation_names(const char *old, const char *new, ValueKinds values)
{
    static bool (*const reductions[])(const Pair *pair) = {
        drop_praise,    drop_filler,     drop_kind_of_object, drop_carrier,
        drop_adjective, drop_label_word, widen_head,          drop_time_unit,
    };
    g_auto(Phrase) a = {0};
    g_auto(Phrase) b = {0};
    Verdict verdict = phrases_read(&a, old, &b, new);
    if (verdict != VERDICT_DOUBTFUL)
        return verdict;
    read_as_relation(&a);
    read_as_relation(&b);
    if (is_noun_for(&a, &b) || is_noun_for(&b, &a))
        return VERDICT_SAME;
    if (say_the_same(&a, &b))
        return judge_links(a.link, b.link, values == VALUES_TIMES);
    for (size_t i = 0; i < G_N_ELEMENTS(reductions); i++)
        if (reductions[i](&(Pair){&a, &b, values}) && say_the_same(&a, &b))
            return MIN(judge_links(a.link, b.link, values == VALUES_TIMES), VERDICT_IMPLIED);
    return VERDICT_DOUBTFUL;
}
