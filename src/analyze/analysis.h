/* One KB while it is analysed: its snapshot, and the queries of sparql-examples/ run on it. */
#pragma once

#include "analyze/report.h"
#include "base/progress.h"
#include "kb/vocabulary.h"
#include "sparql/execute.h"

typedef struct {
    Txn *txn;
    Vocabulary *vocabulary;
    Report *report;
    RunOptions run;
    Progress *progress;         /* or NULL */
    GError *error;              /* the first failure, after which queries find nothing */
    GHashTable *fact_relations; /* by id, for subjects.h */
    Arena arena;
} Analysis;

/* It borrows both. `report` may be NULL if no figure is made. */
Analysis analysis_open(Txn *txn, Report *report);
void analysis_clear(Analysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

/* Fails if any query or read has. */
bool analysis_check(Analysis *analysis, GError **error);

/* It lasts as long as the Analysis. Each text is followed by a NUL, and is empty where unbound. */
typedef struct {
    const Term **rows;
    size_t count;
} Findings;

/* Runs sparql-examples/NAME.rq, and names it as a source of `figure` unless that is NULL. `values` is NULL or
 * holds pairs of a variable and the terms that replace those of its VALUES line, and ends in NULL. */
Findings analysis_select(Analysis *analysis, Figure *figure, const char *name, const char *const *values);

/* A number of the first row, or 0 if there is none. */
double findings_number(Findings findings, size_t column);

/* 0 for a term that is no number. */
double term_number(const Term *term);

/* These last as long as the Analysis. An IRI reads as the words of its name. */
const char *analysis_label(Analysis *analysis, const Term *term);
const char *analysis_sparql(Analysis *analysis, const Term *term);

/* The rdfs:label as the model spelled it, or else analysis_label(). */
const char *analysis_stored_label(Analysis *analysis, const Term *term);

/* The object of one such triple in the default graph, or TERM_NONE. */
Term analysis_object(Analysis *analysis, const Term *subject, const Term *predicate);
