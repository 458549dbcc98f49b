/* A plan is a pipeline of steps. Each takes batches of solutions, and pushes batches to the next.
 *
 * A pipeline starts from the one empty solution and ends in a sink. A step that has to see all of its input
 * first, such as grouping, is the sink of a pipeline of its own, whose table another pipeline joins.
 *
 * Steps are shared. Each thread runs them as its own stages, on parts of the first step's input. A stage
 * holds no rows back between pushes: when a push returns, all that follows from the batch has been done.
 * OPTIONAL and EXISTS rely on that.
 */
#pragma once

#include "sparql/engine/run.h"
#include "sparql/engine/table.h"
#include "sparql/engine/variable_set.h"

/* Large, because a scan sorts the keys of a batch and then decodes each group of the store once for all. */
enum { BATCH_ROWS = 1 << 16 };

typedef struct {
    size_t count;           /* at least 1 */
    const TermId **columns; /* by Variable; NO_ID is unbound */
} Batch;

/* The column of any variable that no row binds. Nothing writes to it. */
extern TermId unbound_column[BATCH_ROWS];

typedef struct Step Step;
typedef struct Stage Stage;

typedef struct {
    Step *first, *last;
    double cost;    /* estimated, in about nanoseconds */
    bool is_serial; /* order matters, or a step keeps state */
} Pipeline;

typedef struct {
    const char *name;
    size_t stage_size; /* of a struct that begins with a Stage, and starts zeroed */

    /* False means that no more is wanted, because there is enough or the run failed. */
    bool (*push)(Stage *stage, const Batch *batch);

    /* The rest may be NULL. */
    void (*close)(Stage *stage);

    /* Takes the output of the inner pipelines. Without it, that goes to the next step. */
    bool (*collect)(Stage *stage, const Batch *batch);

    /* Makes what stages share, before threads start. */
    bool (*prepare)(Step *step, Run *run);

    /* For a first step: appends bounds that cut its work into about `part_count` parts; see Stage.part. */
    void (*divide)(Stage *stage, size_t part_count, RowList *bounds);

    /* For a sink: makes one table of what the stages of all threads took. */
    bool (*finish)(Stage *const *stages, size_t count, Table *result);

    /* Frees what prepare() made. */
    void (*release)(Step *step);
} StepClass;

struct Step {
    const StepClass *class;
    Step *next, *previous;
    Pipeline *inner;
    size_t inner_count;

    VariableSet input;       /* may be bound on arrival */
    VariableSet uses, binds; /* read; written */
    Variables carried, made; /* what later steps need: copied from the input; written by this step */

    double estimate;                        /* of the rows that come out */
    atomic_uint_fast64_t rows, nanoseconds; /* measured, for --explain */
};

typedef struct {
    Run *run;
    unsigned number; /* no other in the run has it */
    Arena arena;
    uint64_t nested_nanoseconds;
} Worker;

/* Output gathers in `out`. For each row, a stage writes the `made` columns and the index of the input row in
 * `rows`. Before each push there is room for as many rows as the input has, and at least for CHUNK_ROWS. */
struct Stage {
    Step *step;
    Worker *worker;
    Run *run;
    Stage *next, **inner;
    Stage *owner;   /* of the stage at an inner pipeline's end */
    Stage *sibling; /* in the list of all of the worker's stages */
    Range part;     /* the part of a first step's work to do now */
    Batch out;
    size_t capacity;
    uint32_t *rows;
    TermId *discarded; /* where a variable that nothing needs is written */
    const TermId **selected;
};

bool stage_push(Stage *stage, const Batch *batch);
void stage_close(Stage *stage);

/* Where to write a variable that the step binds, until the next flush. */
static inline TermId *stage_column(const Stage *stage, Variable variable)
{
    return stage->out.columns[variable] == unbound_column ? stage->discarded
                                                          : (TermId *)stage->out.columns[variable];
}

/* Copies the carried columns from `input`, and pushes the output on. Every push must end with it. */
bool stage_flush(Stage *stage, const Batch *input);

/* The same, and the next batch may be larger. Batches start small, so that LIMIT stops work early. */
bool stage_flush_full(Stage *stage, const Batch *input);

/* Makes room for `count` more rows, at most CHUNK_ROWS. */
static inline bool stage_reserve(Stage *stage, const Batch *input, size_t count)
{
    return stage->out.count + count <= stage->capacity || stage_flush_full(stage, input);
}

/* For output that is the input row for row, with the made columns added. It copies nothing. */
bool stage_pass_rows(Stage *stage, const Batch *input);

/* Pushes on any batch as the stage's output. */
bool stage_forward(Stage *stage, const Batch *batch);

/* A batch of the stage's own, with every variable unbound. */
Batch stage_new_batch(Stage *stage);

/* The columns of `variables`, until the next call. A stage always asks for the same ones. */
const TermId *const *stage_select(Stage *stage, const Batch *batch, Variables variables);

/* Runs a pipeline to its end, on all cores if that pays. `result` is for sinks that make a table. */
bool pipeline_run(Pipeline *pipeline, Run *run, Table *result);
