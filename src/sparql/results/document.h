/* What the writers of solutions share. */
#pragma once

#include "sparql/results/results.h"

typedef struct {
    Output *output;
    const Prefixes *prefixes;
    size_t column_count;
    const Text *names;  /* of the variables, which no format needs to escape */
    uint64_t row_count; /* of the rows before the present one */
    Arena arena;
    void *state; /* the writer's own, which `free_state` frees unless that is NULL */
    GDestroyNotify free_state;
} Document;

struct SolutionWriter {
    void (*begin)(Document *document);
    /* Fails only for a term that the format cannot hold. */
    bool (*row)(Document *document, const Term *terms, GError **error);
    void (*end)(Document *document); /* or NULL */
    const char *yes, *no;            /* the whole documents for ASK */
};

extern const SolutionWriter json_writer, xml_writer, csv_writer, tsv_writer, table_writer;
