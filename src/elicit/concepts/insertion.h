/* Finds a new concept's place by KRIS's enhanced traversal: section 4 of the paper.
 *
 * Each step of a search has several concepts to compare with. Unless it is pairwise, one question first picks
 * the likely ones, and only those get the paper's question. That takes fewer requests, and a false edge then
 * takes two wrong answers.
 */
#pragma once

#include "elicit/concepts/questions.h"

typedef struct {
    Hierarchy *hierarchy;
    bool is_pairwise;
    GHashTable *screened; /* for each pair of concepts that was in such a question, whether it was picked */
} Inserter;

Inserter inserter_new(Hierarchy *hierarchy, bool is_pairwise);
void inserter_clear(Inserter *inserter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inserter, inserter_clear)

/* Asks most of what inserting `category` below its origin will take, and changes no hierarchy. So all new
 * concepts can ask at once, and then be inserted one by one with few further questions. */
void inserter_prepare(Inserter *inserter, Errand *errand, Concept *category, GPtrArray *new_siblings);

/* Once the errand has its answers, makes `category` a synonym, or hands it to the hierarchy and gives true.
 */
bool inserter_insert(Inserter *inserter, Errand *errand, Concept *category);
