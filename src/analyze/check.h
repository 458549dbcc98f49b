/* One thing that a study checks, from its drawing to its verdict. */
#pragma once

#include "analyze/precision.h"
#include "llm/json_fields.h"

typedef struct {
    Quad about;            /* an entity's has only a subject */
    Term class;            /* of the subject, or TERM_NONE */
    int layer;             /* or NO_LAYER */
    uint64_t population;   /* of the layer */
    const char *claim;     /* in words: the subject matter of the judge's question */
    const char *search;    /* what to search for, or NULL */
    const char *parent;    /* the label of an edge's superclass */
    json_object *question; /* what the judge is shown; a search adds "snippets" */
    const char *verdict;   /* one of the study's, or NULL if it was not checked */
} Check;

typedef struct {
    size_t size;
    uint32_t seed;
    int max_depth;
} SampleOptions;

/* An array of Check, whose texts last as long as the Analysis. The layers get equal shares of the sample,
 * as far as they are large enough. One seed on one store gives one sample. */
GArray *sample_draw(Analysis *analysis, Study study, const SampleOptions *options);

/* Replaces the study's verdicts in the KB. `judge` is NULL if no model gave them. */
bool checks_store(Store *store, Study study, const GArray *checks, const char *judge, bool links,
                  GError **error);
