/* A KB's facts by id, subject by subject, for analyses that SPARQL cannot say. */
#pragma once

#include "analyze/analysis.h"
#include "store/index.h"

enum { NO_LAYER = -1 };

typedef struct {
    TermId id;
    int layer;
    const Row *facts; /* subject, relation, object */
    size_t fact_count;
} Subject;

/* Visits each subject that has a fact or a layer. */
void subjects_each(Analysis *analysis, void (*visit)(void *context, const Subject *subject), void *context);

bool analysis_is_fact(Analysis *analysis, TermId relation);

/* It lasts as long as the Analysis and its snapshot. */
Term analysis_term(Analysis *analysis, TermId id);
