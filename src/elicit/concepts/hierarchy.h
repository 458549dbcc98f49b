/* A concept hierarchy in memory: a rooted graph with no cycle, and no edge that others imply. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Variables are named `category`, since clang-format takes "concept" for a keyword. */
typedef struct Concept Concept;
struct Concept {
    char *name;
    char *description; /* or NULL */
    GPtrArray *synonyms, *former_names;
    GPtrArray *parents, *children;
    Concept *origin; /* in whose listing it was found, or NULL */
    unsigned depth;  /* as of hierarchy_by_depth() */
    bool is_explored;
    bool is_closed;  /* a person wants nothing new below it */
    bool is_pinned;  /* a person chose its parents */
    bool has_failed; /* in this run, a question about it or about its listing did */
};

typedef struct {
    Concept *seed;
    GPtrArray *concepts;
    GHashTable *by_key;               /* of any of a concept's names */
    GHashTable *dismissed, *rejected; /* key to name: by verification, and by a person */
    GHashTable *followed;             /* the same, of the instructions from steering files */
    unsigned max_depth, threshold;
} Hierarchy;

/* A set of concepts. */
typedef GHashTable Concepts;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Concepts, g_hash_table_unref)

Concept *concept_new(const char *name, const char *description);
void concept_free(Concept *category);

Concepts *concepts_new(void);

/* These add `category` too. What the set already has must be closed in the same direction. */
void concepts_add_ancestors(Concepts *set, Concept *category);
void concepts_add_descendants(Concepts *set, Concept *category);

/* By name, so that no question depends on the order of memory. */
GPtrArray *concepts_sorted(Concepts *set);
void concepts_sort(GPtrArray *concepts);

/* Whether `sub` is `super` or lies below it. */
bool concept_is_within(Concept *sub, Concept *super);

/* Puts `sub` below `super`, and drops the edges that this implies. It refuses a cycle. */
bool concept_link(Concept *sub, Concept *super);
void concept_unlink(Concept *sub, Concept *super);

Hierarchy *hierarchy_new(const char *seed);
void hierarchy_free(Hierarchy *hierarchy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hierarchy, hierarchy_free)

Concept *concept_named(const Hierarchy *hierarchy, const char *name);

/* Takes over a concept, which the caller then links. */
void hierarchy_add(Hierarchy *hierarchy, Concept *category);

/* Adds `name` to `names`, which is the concept's synonyms or former names, unless it is taken. */
void hierarchy_add_name(Hierarchy *hierarchy, Concept *category, GPtrArray *names, const char *name);

/* Frees the concept and its names. Its children may be left with no parent. */
void hierarchy_remove(Hierarchy *hierarchy, Concept *category);

/* For `dismissed`, `rejected` and `followed`. */
GHashTable *name_set_new(void);
void name_set_add(GHashTable *set, const char *name);
bool name_set_has(GHashTable *set, const char *name);

/* Sets each depth, and gives the concepts by depth, then by name. */
GPtrArray *hierarchy_by_depth(Hierarchy *hierarchy);
