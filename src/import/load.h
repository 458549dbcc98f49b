/* Loads files into a KB: RDF, tables of labels, and other crawls. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "rdf/term.h"

#include <stdatomic.h>
#include <stdint.h>

#define LOAD_FORMATS "ttl, trig, nt, nq, rdf, csv, tsv, jsonl or sqlite"

typedef struct {
    char *const *paths;         /* NULL last; "-" is standard input */
    const char *format;         /* of all files, or NULL to go by their names */
    Term base;                  /* for relative IRIs; TERM_NONE for each file's own address */
    Term graph;                 /* where triples go that name no graph */
    char *const *namespaces;    /* whose IRIs become the KB's own; NULL last, or NULL */
    const char *class_relation; /* what the files call instanceOf, or NULL */
    Progress *progress;         /* also takes the warnings; or NULL */
    const atomic_bool *cancelled;
} LoadOptions;

typedef struct {
    uint64_t read;  /* triples and rows in the files */
    uint64_t sent;  /* to the store, with the labels and crawl positions that the load made */
    uint64_t added; /* of those, the new ones */
} LoadCounts;

/* All or nothing. It makes the KB if need be. */
bool kb_load(const char *path, const LoadOptions *options, LoadCounts *counts, GError **error);
