/* Existence, listing, description and verification: section 3 of the paper.
 * With `may_appeal`, two further questions that agree can overturn a "no". */
#pragma once

#include "elicit/concepts/questions.h"

enum { LISTING_SAMPLES = 100 };

/* The described concepts that the model lists below `category`, or NULL until the errand has its answers.
 * The array does not own them. */
GPtrArray *list_subconcepts(Errand *errand, const Hierarchy *hierarchy, const Concept *category,
                            bool may_appeal);

/* Whether `candidate` belongs below `parent`. If it does only under a better name, it gets that name. */
Choice verify_subconcept(Errand *errand, const Concept *seed, Concept *candidate, const Concept *parent,
                         bool may_appeal);
