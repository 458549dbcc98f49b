/* The parts of the report. Each adds its figures. */
#pragma once

#include "analyze/analysis.h"
#include "analyze/content.h"
#include "kb/merged.h"

typedef void ReportSection(Analysis *analysis, const ContentOptions *options);

ReportSection add_sizes;                                         /* sizes.c */
ReportSection add_classes, add_relations, add_growth, add_costs; /* content.c */
ReportSection add_bias, add_cutoff;                              /* leanings.c */
ReportSection add_mirroring, add_conflicts;                      /* consistency.c */

/* Adds a row whose cells are a label and then counts. */
void add_counted_row(Analysis *analysis, Figure *figure, const Term *row);

/* For a VALUES line: the relations or classes in use that `names` stand for, in any usual spelling or after
 * a merge. Empty if there is none. */
const char *resolve_names(Analysis *analysis, MergedKind kind, const char *const *names);
