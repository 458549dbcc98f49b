/* What the files of one load share: where the quads go, and what is known about the names in them. */
#pragma once

#include "import/load.h"
#include "import/names.h"
#include "kb/vocabulary.h"

typedef struct {
    const char *folder;
    const LoadOptions *options;
    const Vocabulary *vocabulary;
    Txn *before; /* the KB as it was */
    Names *names;
    LoadCounts counts;
    bool met_class_relation;
    QuadSink sink;
    void *context;
} Importer;

/* A QuadSink, whose context is the Importer. */
bool importer_add(void *importer, const Quad *quad, GError **error);

/* Fails with ERROR_CANCELLED once the user has given up. */
bool importer_may_go_on(const Importer *importer, GError **error);

/* Whether the KB already had a value of `predicate` for `subject`. */
bool importer_had(const Importer *importer, Term subject, Term predicate);

/* Labels each NAME_LISTED name that has no label yet. It comes last, since a file may bring its own. */
bool importer_add_labels(Importer *importer, GError **error);
