/* Consolidation: the steps that tidy a crawled KB in place.
 *
 * A step reads a snapshot and makes a plan, which is SPARQL Update. The plan is then run on the data as it is
 * by then, in one transaction, whose journal lets consolidate/history.h undo it.
 */
#pragma once

#include "consolidate/step_plan.h"
#include "embed/embedder.h"
#include "llm/asker.h"

/* In the order in which they run. */
typedef enum {
    STEP_RELATIONS,
    STEP_CLASSES,
    STEP_ENTITIES,
    STEP_TAXONOMY,
    STEP_LITERALS,
    STEP_TYPES,
    STEP_COUNT
} Step;

const char *step_name(Step step);

/* Fails with ERROR_USAGE, and lists the names. */
bool step_find(const char *name, Step *step, GError **error);

/* Cosines that names must exceed. */
typedef struct {
    double alpha, low, high; /* of Algorithm 1 */
    double entities;
} Thresholds;

#define PAPER_THRESHOLDS ((Thresholds){.alpha = 1.4, .low = 0.75, .high = 0.95, .entities = 0.85})

typedef struct {
    bool paper; /* the published algorithms, with no guards */
    bool dry_run;
    Thresholds thresholds;
    EmbeddingSettings embedding;
    const ModelSettings *model; /* NULL to ask none */
    bool model_is_optional;     /* if it cannot be asked, merges go by the guards alone */
    const char *prompt_folder;  /* or NULL */
    const char *plan_file;      /* SPARQL Update to run in place of the step's own plan, or NULL */
    Progress *progress;
} ConsolidateOptions;

typedef struct {
    StepPlan *plan; /* NULL if the step has run on this very data before */
    UpdateCounts counts;
    Stop stop; /* after an ERROR_CANCELLED: why the model was not asked to the end */
} StepResult;

void step_result_clear(StepResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StepResult, step_result_clear)

/* Runs one step on the KB in the folder `path`. After a failure the KB is as before. ERROR_NOT_FOUND means
 * that the step lacks a model, so others can still run. */
bool consolidate_step(Store *store, const char *path, Step step, const ConsolidateOptions *options,
                      StepResult *result, GError **error);
