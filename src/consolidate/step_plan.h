/* What a step means to do, as SPARQL Update that a person can read, edit and run in any store. */
#pragma once

#include "base/output.h"
#include "rdf/prefixes.h"
#include "sparql/update.h"

typedef struct StepPlan StepPlan;

StepPlan *step_plan_new(const Prefixes *prefixes);
void step_plan_free(StepPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepPlan, step_plan_free)

/* Appends an operation. */
void step_plan_add(StepPlan *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Rows that are added from now on go between `head` and `tail`, in as many operations as they need. */
void step_plan_start_rows(StepPlan *plan, const char *head, const char *tail);

/* Writes a line of `pattern`, with the next of `terms` for each "$". */
void step_plan_add_row(StepPlan *plan, const char *pattern, const Term *terms);

/* For people: a line about one change, and the line that sums them up. */
void step_plan_describe(StepPlan *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);
void step_plan_summarize(StepPlan *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *step_plan_description(const StepPlan *plan);
const char *step_plan_summary(const StepPlan *plan);

/* The plans that are written to one output make one request. */
void step_plan_write(StepPlan *plan, Output *output);

/* The caller commits. */
bool step_plan_run(StepPlan *plan, Txn *txn, UpdateCounts *counts, GError **error);
