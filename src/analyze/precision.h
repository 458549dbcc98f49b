/* The studies of `gptkb verify`, and the estimates that follow from their stored verdicts. */
#pragma once

#include "analyze/analysis.h"

#define VERDICTS_GRAPH "verdicts"
#define NOT_CHECKED "not checked"

typedef enum { STUDY_ENTITIES, STUDY_TRIPLES, STUDY_WIKIDATA, STUDY_EDGES, STUDY_PARENTS, STUDY_COUNT } Study;

enum { MAX_VERDICTS = 4 };

typedef struct {
    const char *name, *title;
    const char *verdicts[MAX_VERDICTS + 1]; /* the best first, and NULL last */
} StudyKind;

extern const StudyKind study_kinds[STUDY_COUNT];

bool precision_is_studied(Analysis *analysis, Study study);

/* The shares overall, by layer and by class. It adds nothing for a study that has not been run. */
void precision_add_figures(Analysis *analysis, Study study);

/* Adds five cells: how many were checked, the share of the best verdict, the ends of its interval, and the
 * judge. */
void precision_add_summary(Analysis *analysis, Study study, Figure *figure);
