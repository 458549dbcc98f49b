/* The merges among the names of one kind, from first proposal to plan. */
#pragma once

#include "consolidate/step_run.h"
#include "consolidate/wording.h"
#include "kb/merged.h"

#define NOT_MERGED UINT32_MAX

typedef struct {
    uint32_t into; /* another name, or NOT_MERGED */
    float cosine;
    Verdict verdict; /* a doubtful merge happens only if a model agrees */
} Merge;

#define NO_MERGE ((Merge){.into = NOT_MERGED, .verdict = VERDICT_WRONG})

typedef struct {
    MergedKind kind;
    const Name *names;
    size_t count;
    Merge *items; /* one for each name */
} Merges;

/* With nothing merged yet. It borrows `names`. */
Merges *merges_new(MergedKind kind, const GArray *names);
void merges_free(Merges *merges);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merges, merges_free)

/* The name that `index` ends up as, going by the merges that are not in doubt. */
size_t merges_leader(const Merges *merges, size_t index);

/* Takes `merge` for the name at `index` if it is the best so far. Give the nearest names first. */
void merges_propose(Merges *merges, size_t index, Merge merge);

/* Lets the model, if there is one, have the last word. Then adds to the plan the operations that record the
 * merges in the graph gptkbp:merges; the step's own operations read them from there. */
bool merges_plan(Merges *merges, StepRun *run, GError **error);

/* Takes out of `names` those that were merged before and have come back, as by loading a file. They go the
 * same way again without being judged. */
void names_drop_merged(StepRun *run, MergedKind kind, GArray *names);
