/* Compares KBs: those of different models, of different languages, or of repeated runs. */
#pragma once

#include "analyze/report.h"
#include "embed/embedder.h"

typedef struct {
    GStrv paths;                        /* two or more */
    const EmbeddingSettings *embedding; /* or NULL to leave out the semantic overlap */
    const char *into;                   /* where to write the consensus, or NULL */
    size_t least_support;
    Progress *progress;
} CompareOptions;

Report *compare_report(const CompareOptions *options, GError **error);
