/* The step "relations": merges relations whose names mean the same. */
#include "consolidate/cluster.h"
#include "consolidate/evidence.h"

#include <math.h>

/* Relations whose shares of dates are this far apart take different kinds of value. */
#define MAX_TIME_SHARE_GAP 0.7

typedef struct {
    StepRun *run;
    const Name *names;
    float *time_shares; /* one for each name; NaN until needed */
} Relations;

static float time_share(Relations *relations, const Name *name)
{
    float *share = &relations->time_shares[name - relations->names];
    if (isnan(*share))
        *share = (float)evidence_time_share(relations->run->snapshot, &name->iri);
    return *share;
}

static Verdict guard_relations(void *context, const Name *old, const Name *new)
{
    Relations *relations = context;
    float old_share = time_share(relations, old);
    float new_share = time_share(relations, new);
    Verdict verdict = judge_relation_names(old->words, new->words, MIN(old_share, new_share) > 0.5F);
    if (verdict == VERDICT_WRONG || verdict == VERDICT_RESPELLED)
        return verdict;
    if (fabsf(old_share - new_share) > MAX_TIME_SHARE_GAP)
        return VERDICT_WRONG;
    switch (evidence_of_use(relations->run->snapshot, &old->iri, &new->iri)) {
    case EVIDENCE_AGAINST: return VERDICT_WRONG;
    case EVIDENCE_FOR: return MAX(verdict, VERDICT_IMPLIED);
    default: return verdict;
    }
}

/* If instanceOf has joined a cluster, the cluster takes its name. */
static void keep_instance_of(Merges *merges, const Term *instance_of)
{
    for (size_t i = 0; i < merges->count; i++) {
        if (!term_equal(&merges->names[i].iri, instance_of))
            continue;
        size_t leader = merges_leader(merges, i);
        merges->items[leader] = merges->items[i];
        merges->items[leader].into = (uint32_t)i;
        merges->items[i] = (Merge){.into = NOT_MERGED, .verdict = VERDICT_WRONG};
    }
}

bool plan_relations_step(StepRun *run, GError **error)
{
    g_autoptr(GArray) names = step_run_relations(run, error);
    if (!names)
        return false;
    names_drop_merged(run, MERGED_RELATION, names);
    g_autoptr(Merges) merges = merges_new(MERGED_RELATION, names);
    g_autofree float *time_shares = g_new(float, merges->count);
    for (size_t i = 0; i < merges->count; i++)
        time_shares[i] = NAN;
    if (!cluster_names(merges, run, guard_relations, &(Relations){run, merges->names, time_shares}, error))
        return false;
    keep_instance_of(merges, &run->vocabulary->instance_of);
    if (!merges_plan(merges, run, error))
        return false;
    step_plan_add(run->plan, "DELETE { ?s ?old ?o } INSERT { ?s ?new ?o }\n"
                             "WHERE { GRAPH gptkbp:" MERGES_GRAPH
                             " { ?old gptkbp:relationMergedInto ?new } ?s ?old ?o }");
    return true;
}
