/* What the planner's files share. A Builder is the end of a pipeline under construction, with what is known
 * about the rows that arrive there. Planning a pattern appends the steps that join those rows with it. */
#pragma once

#include "sparql/plan/facts.h"
#include "sparql/plan/plan.h"

struct Planner {
    Run *run;
    Arena arena;
    FactBook facts;
    GPtrArray *steps;
    GHashTable *estimates; /* of patterns; see estimate.c */
    Scope default_scope;
    Scope *named_scope; /* NULL until it is needed */
    bool optimizes;
};

/* One of the conditions that a FILTER joins with &&. */
typedef struct {
    const Expression *expression;
    ExpressionFacts facts;
    VariableSet awaited; /* it can be applied once these are certain */
    Variable tested;     /* its one variable, or NO_VARIABLE */
    IdTest test;
} Condition;

/* Immutable. */
typedef struct {
    size_t count;
    const Condition **items;
} Conditions;

typedef struct {
    Planner *planner;
    Arena *arena;
    Pipeline *pipeline, *root; /* the root is the one that `pipeline` is an inner part of */
    size_t depth;              /* of calls, when a batch gets here */
    Scope *scope;
    VariableSet certain, possible;
    VariableSet substituted; /* bound outside an EXISTS, and so seen by everything within it */
    VariableSet nodes;       /* known to be a subject or an object in the scope */
    Conditions pending;      /* to be applied as early as they can be */
    Repeats repeats;
    Variable weight;
    double rows; /* estimated */
} Builder;

/* ---- builder.c ---- */

/* The start of a new pipeline in the same scope as `outer`. */
Builder builder_start(const Builder *outer, Repeats repeats);

/* The start of one of the last step's inner pipelines, which gets the same rows. No condition is pending. */
Builder builder_enter(const Builder *outer, Pipeline *inner);

static inline bool builder_is_at_start(const Builder *builder)
{
    return builder->pipeline == builder->root && !builder->root->first;
}

Variable builder_new_variable(Builder *builder);

/* Appends a zeroed step, which costs about `nanoseconds` for each row that arrives. */
void *builder_add_step(Builder *builder, const StepClass *class, size_t size, double nanoseconds);
#define builder_add(builder, Type, class, nanoseconds)                                                       \
    ((Type *)builder_add_step(builder, &(class), sizeof(Type), nanoseconds))

Pipeline *builder_add_inner(Builder *builder, Step *step, size_t count);

/* Notes that the last step joins with solutions of such variables, about `fanout` for each row. */
void builder_join(Builder *builder, VariableSet certain, VariableSet possible, double fanout);

/* Notes that the last step multiplies the number of rows by about `factor`. */
void builder_scale(Builder *builder, double factor);

/* Appends a step that gives the values of `from` to `to`. */
void builder_rename(Builder *builder, const StepClass *class, Variables from, Variables to);

Variables builder_list(Builder *builder, Variable variable);
Operand builder_operand(Builder *builder, const Slot *slot);

static inline const Facts *builder_facts(const Builder *builder, const Pattern *pattern)
{
    return facts_of(&builder->planner->facts, pattern);
}

/* ---- dataset.c ---- */

void plan_default_scope(Planner *planner);
Scope *plan_graph_scope(Planner *planner, const Slot *graph);

/* ---- patterns.c ---- */

void plan_pattern(Builder *builder, const Pattern *pattern);

/* ---- operators.c: each applies the pattern's own operator to rows that have its first child's solutions
 * ---- */

void plan_optional(Builder *builder, const Pattern *pattern);
void plan_minus(Builder *builder, const Pattern *pattern);

/* These join the rows with the whole pattern. */
void plan_union(Builder *builder, const Pattern *pattern);
void plan_graph(Builder *builder, const Pattern *pattern);
void plan_service(Builder *builder, const Pattern *pattern, double fanout);

/* With KEEP_ALL the answer goes to `result`. */
void plan_exists(Builder *builder, const Pattern *pattern, ExistsMode mode, Variable result);

/* ---- conditions.c ---- */

/* The conditions of a FILTER on rows that may bind `possible`. They become pending. */
Conditions conditions_add(Builder *builder, const Expression *expression, VariableSet possible);

/* Applies the pending conditions that are ready; unless `all`, only those that need no terms. */
void conditions_apply_ready(Builder *builder, bool all);

/* Applies those of `conditions` that are still pending. */
void conditions_apply(Builder *builder, Conditions conditions);

/* Takes out the pending conditions that have EXISTS or mention any of `variables`. */
Conditions conditions_withhold(Builder *builder, VariableSet variables);

Conditions conditions_union(Arena *arena, Conditions a, Conditions b);

/* The ids of `variable` that the pending conditions may let through. */
IdRanges conditions_ranges(const Builder *builder, Variable variable);

/* A VALUES pattern that the condition implies, as for `?x = <iri>`; or NULL. */
const Pattern *condition_as_values(Builder *builder, const Condition *condition, VariableSet certain);

/* Binds of one `solutions`, which is any address, see the same solutions. */
void plan_bind(Builder *builder, const Assignment *assignment, const void *solutions);

/* Binds `target` to an id that is the same for values that are equal, or to `error_id`. */
void plan_hash(Builder *builder, const Expression *expression, Variable target, TermId error_id);

IdKind plan_id_kind(const Builder *builder, Variable variable);

/* ---- tables.c ---- */

/* Runs the pattern by itself, and joins the rows with its solutions. */
JoinStep *plan_table(Builder *builder, const Pattern *pattern);

/* Ends the pipeline of `source` in a table of `variables`, and joins the rows with that. */
JoinStep *plan_join_with(Builder *builder, Builder *source, VariableSet variables);

/* A new pipeline that gives the solutions of a SELECT. It has no sink yet. */
Builder plan_select(const Builder *outer, const Pattern *pattern, Repeats repeats);

/* ---- paths.c ---- */

/* The path as triples, joins and unions, with only closures left as paths; NULL if it is a closure. */
const Pattern *path_expand(Builder *builder, const Pattern *pattern);
void plan_closure(Builder *builder, const Pattern *pattern, double fanout);

/* ---- liveness.c ---- */

/* Settles what each step passes on, once the pipeline has its sink. */
void plan_liveness(Planner *planner, Pipeline *pipeline);
