#include "consolidate/duplicates.h"

#include "consolidate/reading.h"
#include "consolidate/words.h"

#include <xxhash.h>

/* Of the facts of the entity that has fewer. */
enum { MIN_SHARED_PERCENT = 30 };

/* An entity with more facts than this is no person or river, and is compared by its first. */
enum { MAX_FACTS = 1000 };

typedef struct {
    uint64_t relation;
    ValueKey value;
    bool is_class, is_birth;
    unsigned year; /* if the relation is a date or a year; else 0 */
} Fact;

bool names_birth_date(const char *words)
{
    static const char *const names[] = {"birth date", "birthdate", "date of birth", "birthday",       "born",
                                        "born on",    "date born", "was born on",   "has birth date", "dob",
                                        NULL};
    return g_strv_contains(names, words);
}

static uint64_t hash_text(Text text)
{
    return XXH3_64bits(text.data, text.length);
}

/* "c. 1810 BC" and "circa 1810 BCE" give the same. */
static uint64_t hash_words(const char *spaced)
{
    static const char *const hedges[] = {"c", "ca", "circa", "about", "around", "approximately", NULL};
    g_auto(GStrv) words = words_split(spaced);
    uint64_t hash = 0;
    for (char **word = words; *word; word++) {
        if (word[1] && g_ascii_isdigit(*word[1]) && g_strv_contains(hedges, *word))
            continue;
        const char *plain = g_str_equal(*word, "bce") ? "bc" : g_str_equal(*word, "ce") ? "ad" : *word;
        hash = XXH3_64bits_withSeed(plain, strlen(plain), hash);
    }
    return hash;
}

ValueKey value_key(const StepRun *run, const Term *value)
{
    if (run->options->paper)
        return (ValueKey){hash_text(value->text), hash_text(value->text), false};
    g_autofree char *words = words_of_term(value);
    Reading reading = read_value(text_of(words));
    uint64_t hash = reading.kind == READING_TEXT ? hash_words(words) : hash_text(text_of(reading.value));
    return (ValueKey){hash, *reading.other ? hash_text(text_of(reading.other)) : hash,
                      reading.kind == READING_DATE};
}

static bool may_be_equal(ValueKey a, ValueKey b)
{
    return a.hash == b.hash || a.hash == b.other_hash || a.other_hash == b.hash;
}

uint64_t count_facts(StepRun *run, const Term *entity)
{
    g_autoptr(Matches) matches = txn_match(run->snapshot, &(Quad){.subject = *entity}, MATCH_ONE_GRAPH);
    uint64_t count = 0;
    for (const Quad *quad; (quad = matches_next(matches));)
        count += vocabulary_is_fact(run->vocabulary, &quad->predicate);
    return count;
}

/* The first number of three digits or more, or 0. */
static unsigned read_year(const Term *value)
{
    g_autofree char *words = words_of_term(value);
    for (char *at = words; (at = strpbrk(at, "0123456789"));) {
        uint64_t number = g_ascii_strtoull(at, &at, 10);
        if (number >= 100)
            return (unsigned)number;
    }
    return 0;
}

typedef struct {
    GArray *facts;
    bool links_to_other; /* by a relation that is not between two names of one thing */
} Profile;

static Profile read_profile(StepRun *run, const Term *entity, const Term *other)
{
    Profile profile = {g_array_new(false, false, sizeof(Fact)), false};
    g_autoptr(Matches) matches = txn_match(run->snapshot, &(Quad){.subject = *entity}, MATCH_ONE_GRAPH);
    for (const Quad *quad; profile.facts->len < MAX_FACTS && (quad = matches_next(matches));) {
        if (!vocabulary_is_fact(run->vocabulary, &quad->predicate))
            continue;
        g_autofree char *relation = words_of_term(&quad->predicate);
        Fact fact = {hash_text(quad->predicate.text), value_key(run, &quad->object),
                     term_equal(&quad->predicate, &run->vocabulary->instance_of), names_birth_date(relation),
                     0};
        if (fact.is_birth || words_have(relation, WORD_TIME_UNIT))
            fact.year = read_year(&quad->object);
        g_array_append_val(profile.facts, fact);
        if (term_equal(&quad->object, other))
            profile.links_to_other |=
                !words_have(relation, WORD_ALIAS) || words_have(relation, WORD_NAMESAKE);
    }
    return profile;
}

static void profile_clear(Profile *profile)
{
    g_array_unref(profile->facts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Profile, profile_clear)

typedef struct {
    size_t shared, shared_classes;
    size_t same_births, other_births;
    size_t same_years, other_years;
} Overlap;

static Overlap find_overlap(const GArray *fewer, const GArray *more, bool is_exact)
{
    Overlap overlap = {0};
    for (guint i = 0; i < fewer->len; i++) {
        const Fact *a = &g_array_index(fewer, Fact, i);
        bool is_shared = false;
        for (guint j = 0; j < more->len; j++) {
            const Fact *b = &g_array_index(more, Fact, j);
            bool are_births = !is_exact && a->is_birth && b->is_birth;
            bool are_equal = may_be_equal(a->value, b->value);
            is_shared |= are_equal && (a->relation == b->relation || are_births);
            overlap.same_births += are_births && are_equal;
            overlap.other_births += are_births && !are_equal && a->value.is_day && b->value.is_day;
            if (a->year && b->year && (a->relation == b->relation || are_births))
                ++*(a->year == b->year ? &overlap.same_years : &overlap.other_years);
        }
        overlap.shared += is_shared;
        overlap.shared_classes += is_shared && a->is_class;
    }
    return overlap;
}

static bool is_in_taxonomy(Txn *txn, const Term *class)
{
    Quad pattern = {.subject = *class, .predicate = term_iri(TEXT(RDFS_NS "subClassOf"))};
    return txn_count(txn, &pattern, MATCH_ONE_GRAPH) > 0;
}

Verdict judge_entities(StepRun *run, const Name *old, const Name *new)
{
    bool paper = run->options->paper;
    Verdict verdict = paper ? VERDICT_SAME : judge_entity_names(old->words, new->words);
    /* Joining two nodes of the taxonomy could give a class two parents, or make a cycle. */
    if (verdict == VERDICT_WRONG ||
        (is_in_taxonomy(run->snapshot, &old->iri) && is_in_taxonomy(run->snapshot, &new->iri)))
        return VERDICT_WRONG;
    g_auto(Profile) a = read_profile(run, &old->iri, &new->iri);
    g_auto(Profile) b = read_profile(run, &new->iri, &old->iri);
    Overlap overlap = find_overlap(a.facts, b.facts, paper);
    if (100 * overlap.shared < MIN_SHARED_PERCENT * (size_t)MIN(a.facts->len, b.facts->len))
        return VERDICT_WRONG;
    /* A model gets years wrong, but that is no excuse where the names differ too: Paul Simon, Simon Paul. */
    bool is_of_other_time = verdict != VERDICT_RESPELLED && overlap.other_years && !overlap.same_years;
    bool is_suspect = is_of_other_time || a.links_to_other || b.links_to_other ||
                      overlap.shared == overlap.shared_classes ||
                      (overlap.other_births && !overlap.same_births);
    return is_suspect && !paper ? VERDICT_WRONG : verdict;
}
