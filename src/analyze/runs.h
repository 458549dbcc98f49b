/* Several KBs read into one numbering of labels, in which an IRI and a literal that read alike are one. */
#pragma once

#include "analyze/analysis.h"
#include "analyze/overlap.h"

typedef enum { SET_ENTITIES, SET_RELATIONS, SET_CLASSES, SET_TRIPLES, SET_COUNT } SetKind;

extern const char *const set_names[SET_COUNT];

typedef struct {
    const char *key;      /* see comparison_key() */
    Term literal;         /* the first that had this key, or TERM_NONE */
    const char *spelling; /* as an entity or a class, where that is not the key */
    int layer;            /* the least in any run */
    uint32_t number;
    uint16_t last_run[SET_TRIPLES]; /* counted from 1: the last in whose set it was seen */
} Label;

typedef struct {
    GPtrArray *labels; /* by number */
    GHashTable *by_key;
    Overlap sets[SET_COUNT]; /* keyed by numbers of labels; a triple is marked if its object is an IRI */
    Arena arena;
} Runs;

Runs *runs_new(size_t count);
void runs_free(Runs *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runs, runs_free)

void runs_read(Runs *runs, size_t run, Analysis *analysis);

/* Writes over `key` what a term is compared by: its label, with a space for each _, as in an IRI. */
const char *comparison_key(const Vocabulary *vocabulary, const Term *term, GString *key);

/* Writes the facts that at least `least_support` runs have into a new KB. The sets have been counted. */
bool runs_write_consensus(const Runs *runs, size_t least_support, const char *path, uint64_t *facts,
                          GError **error);
