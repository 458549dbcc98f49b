/* Reads the SELECT results of another endpoint. */
#pragma once

#include "sparql/execute.h"

/* For an Accept header: what results_read() understands. */
#define RESULTS_READ_ACCEPT "application/sparql-results+json, application/sparql-results+xml;q=0.9"

typedef struct {
    size_t variable_count;
    const char *const *variable_names; /* the terms that `sink` gets, in order; others are left out */
    SolutionSink sink;
    void *context;
} ResultsTarget;

/* Reads a whole JSON or XML document, as `content_type` says; the type may have parameters.
 * Blank nodes keep the document's labels. Nothing that the document names is opened or fetched.
 *
 * Another type, or a malformed or cut-off document, fails with ERROR_REMOTE, possibly after some
 * solutions. The message quotes nothing of the document. The sink's error is passed on. */
bool results_read(Text document, const char *content_type, const ResultsTarget *target, GError **error);
