/* The step "relations": merges relations whose names mean the same. */
#include "consolidate/cluster.h"
#include "consolidate/evidence.h"

#include <math.h>

/* Relations whose shares of dates, or of amounts, are this far apart take different kinds of value. */
#define MAX_SHARE_GAP 0.7F

typedef struct {
    StepRun *run;
    const Name *names;
    ValueShares *shares; /* one for each name; NaN until needed */
} Relations;

static ValueShares shares_of(Relations *relations, const Name *name)
{
    ValueShares *shares = &relations->shares[name - relations->names];
    if (isnan(shares->times))
        *shares = evidence_of_values(relations->run->snapshot, &name->iri);
    return *shares;
}

static Verdict guard_relations(void *context, const Name *old, const Name *new)
{
    Relations *relations = context;
    ValueShares a = shares_of(relations, old);
    ValueShares b = shares_of(relations, new);
    ValueKinds values = MIN(a.times, b.times) > 0.5F                           ? VALUES_TIMES
                        : MAX(a.amounts + a.times, b.amounts + b.times) > 0.5F ? VALUES_AMOUNTS
                                                                               : VALUES_OTHER;
    Verdict verdict = judge_relation_names(old->words, new->words, values);
    if (verdict == VERDICT_WRONG || verdict == VERDICT_RESPELLED)
        return verdict;
    if (fabsf(a.times - b.times) > MAX_SHARE_GAP || fabsf(a.amounts - b.amounts) > MAX_SHARE_GAP)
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
        merges->items[i] = NO_MERGE;
    }
}

bool plan_relations_step(StepRun *run, GError **error)
{
    g_autoptr(GArray) names = step_run_relations(run, error);
    if (!names)
        return false;
    names_drop_merged(run, MERGED_RELATION, names);
    g_autoptr(Merges) merges = merges_new(MERGED_RELATION, names);
    g_autofree ValueShares *shares = g_new(ValueShares, merges->count);
    for (size_t i = 0; i < merges->count; i++)
        shares[i].times = NAN;
    if (!cluster_names(merges, run, guard_relations, &(Relations){run, merges->names, shares}, error))
        return false;
    keep_instance_of(merges, &run->vocabulary->instance_of);
    if (!merges_plan(merges, run, error))
        return false;
    step_plan_add(run->plan, "DELETE { ?s ?old ?o } INSERT { ?s ?new ?o }\n"
                             "WHERE { GRAPH gptkbp:" MERGES_GRAPH
                             " { ?old gptkbp:relationMergedInto ?new } ?s ?old ?o }");
    return true;
}
