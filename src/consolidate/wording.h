/* Judges a merge by the wording of the two names: do the facts of `old` stay true under `new`?
 *
 * Embeddings put opposites as close together as synonyms, so the burden of proof is on the merge: it is safe
 * only if every difference between the names is of a kind that is known to keep the meaning.
 * All names come from words_spaced().
 */
#pragma once

/* From worst to best. */
typedef enum {
    VERDICT_WRONG,     /* they differ in direction, numeral or negation */
    VERDICT_DOUBTFUL,  /* they differ in words that may or may not mean the same */
    VERDICT_IMPLIED,   /* the old name says the same and a little more */
    VERDICT_SAME,      /* inflection, order and filler words aside */
    VERDICT_RESPELLED, /* case, spaces and punctuation aside */
} Verdict;

/* What the values of two relations mostly are. */
typedef enum {
    VALUES_OTHER,
    VALUES_AMOUNTS, /* of either */
    VALUES_TIMES,   /* of both */
} ValueKinds;

Verdict judge_relation_names(const char *old, const char *new, ValueKinds values);
Verdict judge_class_names(const char *old, const char *new);
Verdict judge_entity_names(const char *old, const char *new);

/* What the names of one entity share: "The Elbe River" and "River Elbe" give "elbe river". */
char *entity_name_key(const char *name);
