/* What the readers of results share. */
#pragma once

#include "sparql/results/read.h"

/* A term as both formats spell it. A text that is absent has NULL data. */
typedef struct {
    const char *type; /* "uri", "bnode" or "literal" */
    Text value, language, datatype;
} RemoteTerm;

/* Checks what the other side sent. `term` borrows its texts. */
bool remote_term_convert(const RemoteTerm *remote, Term *term, GError **error);

bool results_read_json(Text document, const ResultsTarget *target, GError **error);
bool results_read_xml(Text document, const ResultsTarget *target, GError **error);
