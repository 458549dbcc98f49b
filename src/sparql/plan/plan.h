/* Turns a query's algebra into a pipeline. */
#pragma once

#include "sparql/engine/steps.h"

typedef struct Planner Planner;

/* It owns the plan. A failure in planning fails `run`. */
Planner *planner_new(Run *run);
void planner_free(Planner *planner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Planner, planner_free)

/* The pipeline ends in `output`, which gets the root's projection. */
Pipeline *plan_query(Planner *planner, Repeats repeats, OutputStep output);

/* The graphs that make up the query's default graph. */
const Scope *planner_default_scope(const Planner *planner);

/* Writes the plan, with what a run of it has measured. */
void plan_explain(const Planner *planner, const Pipeline *pipeline, Output *output);
