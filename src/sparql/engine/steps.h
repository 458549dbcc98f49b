/* The kinds of step. The planner fills these structs; each class is in the file of its name. */
#pragma once

#include "sparql/engine/id_ranges.h"
#include "sparql/engine/lookup.h"

/* The graphs that patterns match in. */
typedef struct {
    const TermId *graphs; /* ascending */
    size_t count;
    bool is_variable; /* as in GRAPH ?g: one at a time, in a serial pipeline */
    TermId current;
} Scope;

bool scope_has(const Scope *scope, TermId graph);
Cursor *scope_cursor(const Scope *scope, Txn *txn, Order order);

/* How much it matters how often a solution comes. */
typedef enum {
    REPEATS_EXACT,
    REPEATS_WEIGHTED, /* a row may stand for as many as its weight variable says; unbound is 1 */
    REPEATS_IGNORED,
} Repeats;

/* A constant `id`, or with NO_ID a variable. */
typedef struct {
    TermId id;
    Variable variable;
} Operand;

static inline TermId operand_at(Operand operand, const Batch *batch, size_t row)
{
    return operand.id ? operand.id : batch->columns[operand.variable][row];
}

/* A set of 1 << Place. */
static inline unsigned constant_places(const Operand operands[ROW_COLUMNS])
{
    unsigned places = 0;
    for (size_t place = 0; place < ROW_COLUMNS; place++)
        places |= (unsigned)(operands[place].id != NO_ID) << place;
    return places;
}

static inline uint64_t weight_of(TermId weight)
{
    return weight + !weight;
}

/* ---- Reading the store ---- */

/* Joins each row with the triples that match a pattern. */
typedef struct {
    Step step;
    Operand places[ROW_COLUMNS];
    IdRanges ranges[ROW_COLUMNS];     /* later filters drop any id outside these */
    unsigned priorities[ROW_COLUMNS]; /* the gain of sorting by each place; 0 if nothing needs it */
    const Scope *scope;
    Repeats repeats;
    Variable weight;
    double fanout; /* estimated matches for each row */
} ScanStep;
extern const StepClass scan_class;

/* Joins each row with the nodes that its `start` reaches by repeating the inner pipeline. That takes `from`
 * and binds `to`, and carries `origin` along. */
typedef struct {
    Step step;
    Operand start, end;
    PathKind kind;
    Variable origin, from, to;
    const Scope *scope;
} ClosureStep;
extern const StepClass closure_class;

/* Joins each row with the subjects and objects of the scope. */
typedef struct {
    Step step;
    Variable variable;
    const Scope *scope;
} NodesStep;
extern const StepClass nodes_class;

/* Repeats each row for each graph that `name` allows, with the graph in `result` and in `scope`. */
typedef struct {
    Step step;
    Scope *scope;
    Variable name, result;
} EachGraphStep;
extern const StepClass each_graph_class;

/* ---- Expressions ---- */

typedef struct {
    Step step;
    const Expression *expression;
    Variables variables;
    bool is_repeatable; /* equal arguments give equal results, and that may be used */
    IdTest test;        /* for a filter on one variable */
    Variable target;    /* for a bind; NO_VARIABLE for a filter */
    IdKind id_kind;
    TermId error_hash; /* unless NO_ID, it binds a hash of the value as an integer, or this for an error */
    uint64_t solution_salt; /* the same for binds that see the same solutions */
} ExpressionStep;
extern const StepClass filter_class, bind_class;

/* For each i, `to[i]` gets the value of `from[i]`. A merge drops rows where both are bound and differ. */
typedef struct {
    Step step;
    Variables from, to;
} RenameStep;
extern const StepClass copy_class, merge_class;

/* ---- Steps with inner pipelines ---- */

extern const StepClass union_class;

typedef enum { KEEP_MATCHED, KEEP_UNMATCHED, KEEP_ALL } ExistsMode;

/* The inner pipeline gets the rows with their indexes in `mark`. */
typedef struct {
    Step step;
    Variable mark;
    ExistsMode mode; /* for EXISTS; with KEEP_ALL the answer goes to `result` */
    Variable result;
} BranchStep;
extern const StepClass optional_class, exists_class;

/* ---- Tables ---- */

/* Joins each row with those of a table, by hash. The table is made by `source` when it is first needed. */
typedef struct {
    Step step;
    Lookup lookup;
    Pipeline *source; /* NULL if the table is there from the start */
    Lookup *seed; /* or NULL; a table in `source` that takes the keys of each batch, in a serial pipeline */
    const Scope *scope;
    bool is_prepared;
    TermId prepared_graph;
} JoinStep;
extern const StepClass join_class;

/* Joins each row with the answer of another endpoint, which is sent the values of `keys`. */
typedef struct {
    Step step;
    const Pattern *pattern;
    Operand endpoint;
    Variables keys;
} ServiceStep;
extern const StepClass service_class;

/* Passes the first row with each value of `variables`. */
typedef struct {
    Step step;
    Variables variables;
} VariablesStep;
extern const StepClass distinct_class;

typedef struct {
    Step step;
    uint64_t offset, limit;
} SliceStep;
extern const StepClass slice_class;

/* ---- Sinks ---- */

/* A VariablesStep whose table has those variables. */
extern const StepClass collect_class;

typedef struct {
    const Aggregate *aggregate;
    Variables arguments; /* none for COUNT(*), and any number for COUNT(DISTINCT *) */
    IdKind id_kind;
} AggregatePlan;

/* Its table has the keys, then the aggregates. */
typedef struct {
    Step step;
    Variables keys;
    bool is_implicit;
    size_t aggregate_count;
    const AggregatePlan *aggregates;
    Variable weight; /* or NO_VARIABLE */
} GroupStep;
extern const StepClass group_class;

/* Its table has `columns`, which begin with the keys, and no more than the first `wanted` rows. */
typedef struct {
    Step step;
    Variables columns;
    size_t key_count;
    const OrderKey *keys;
    uint64_t wanted;
} OrderStep;
extern const StepClass order_class;

/* Early in a pipeline that ends in an OrderStep with few rows wanted: drops the rows whose first key, a
 * number or a date, already shows that they will not be among those. */
extern const StepClass cutoff_class;

/* Hands batches to a function, which threads may call at once. */
typedef struct {
    Step step;
    bool (*take)(void *context, const Batch *batch);
    void *context;
} OutputStep;
extern const StepClass output_class;
