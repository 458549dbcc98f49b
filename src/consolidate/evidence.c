#include "consolidate/evidence.h"

#include "consolidate/reading.h"
#include "consolidate/words.h"

enum { SAMPLE_SIZE = 100, MIN_AGREEMENTS = 3, MIN_CONFLICTS = 2 };

static uint64_t count_matches(Txn *txn, const Term *subject, const Term *relation, const Term *object)
{
    Quad pattern = {.subject = *subject, .predicate = *relation, .object = object ? *object : (Term){0}};
    return txn_count(txn, &pattern, MATCH_ONE_GRAPH);
}

static bool has_fact(Txn *txn, const Term *subject, const Term *relation, const Term *object)
{
    return count_matches(txn, subject, relation, object) > 0;
}

ValueShares evidence_of_values(Txn *txn, const Term *relation)
{
    g_autoptr(Matches) matches = txn_match(txn, &(Quad){.predicate = *relation}, MATCH_ONE_GRAPH);
    unsigned count = 0;
    unsigned times = 0;
    unsigned amounts = 0;
    for (const Quad *fact; count < SAMPLE_SIZE && (fact = matches_next(matches)); count++) {
        g_autofree char *words = words_of_term(&fact->object);
        if (strpbrk(words, "0123456789"))
            ++*(tells_time(text_of(words)) ? &times : &amounts);
    }
    return (ValueShares){(float)times / (float)MAX(count, 1), (float)amounts / (float)MAX(count, 1)};
}

/* Like spouse, whose facts come in both directions anyway. */
static bool is_symmetric(Txn *txn, const Term *relation)
{
    g_autoptr(Matches) matches = txn_match(txn, &(Quad){.predicate = *relation}, MATCH_ONE_GRAPH);
    unsigned mirrored = 0;
    unsigned could_be = 0;
    unsigned count = 0;
    for (const Quad *fact; count < SAMPLE_SIZE && (fact = matches_next(matches)); count++) {
        could_be += has_fact(txn, &fact->object, relation, NULL);
        mirrored += has_fact(txn, &fact->object, relation, &fact->subject);
    }
    return 2 * mirrored > could_be;
}

Evidence evidence_of_use(Txn *txn, const Term *rare, const Term *frequent)
{
    g_autoptr(Matches) matches = txn_match(txn, &(Quad){.predicate = *rare}, MATCH_ONE_GRAPH);
    unsigned agreements = 0;
    unsigned differences = 0;
    unsigned conflicts = 0;
    unsigned inverses = 0;
    unsigned count = 0;
    for (const Quad *fact; count < SAMPLE_SIZE && (fact = matches_next(matches)); count++) {
        uint64_t values = count_matches(txn, &fact->subject, frequent, NULL);
        bool agrees = values && has_fact(txn, &fact->subject, frequent, &fact->object);
        agreements += agrees;
        differences += values && !agrees;
        /* One more value in a list contradicts nothing. */
        conflicts += values == 1 && !agrees;
        if (fact->object.kind == TERM_IRI)
            inverses += has_fact(txn, &fact->object, frequent, &fact->subject);
    }
    /* A model that uses two names in one answer, for different values, means different things by them. */
    if (conflicts > agreements && conflicts >= MIN_CONFLICTS && 2 * conflicts >= count)
        return EVIDENCE_AGAINST;
    if (inverses > agreements && 20 * inverses >= count && !is_symmetric(txn, frequent))
        return EVIDENCE_AGAINST;
    return agreements >= MIN_AGREEMENTS && agreements >= 9 * differences ? EVIDENCE_FOR : EVIDENCE_NONE;
}
