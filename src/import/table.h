/* Turns one file's rows into quads. Every file is surveyed before any is added, since an object is an
 * entity if it is a subject anywhere. */
#pragma once

#include "import/importer.h"
#include "import/row.h"
#include "kb/statements.h"

typedef struct {
    Importer *importer;
    const char *name;   /* of the file */
    bool skips_any_gap; /* a row without a subject or predicate is skipped too, and is no error */
    uint64_t skipped_count, first_skipped;
    Statements *statements;
    char *class_relation, *blank_prefix;
    GString *labels[FACT_COLUMN_COUNT], *nodes[FACT_COLUMN_COUNT];
} Table;

Table *table_new(Importer *importer, const char *name);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* RowSinks, whose context is the Table. */
bool table_survey_row(void *table, const Row *row, GError **error);
bool table_add_row(void *table, const Row *row, GError **error);

/* After the survey: whether `label` is a named entity. */
bool table_is_entity(const Table *table, Text label);
