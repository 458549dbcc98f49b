#include "consolidate/cluster.h"

#include "embed/nearest.h"

#include <math.h>

/* The nearest name is often an opposite, so the guards get a few to choose from. */
enum { GUARDED_NEIGHBOURS = 16 };

static Vectors *embed_names(StepRun *run, const Merges *merges, GError **error)
{
    g_autofree const char **texts = g_new(const char *, merges->count);
    for (size_t i = 0; i < merges->count; i++)
        texts[i] = merges->names[i].words;
    return embedder_embed(run->embedder, texts, merges->count, error);
}

static float threshold_for(const Thresholds *thresholds, uint64_t frequency, uint64_t top_frequency)
{
    double share = frequency > 1 ? log((double)frequency) / log((double)top_frequency) : 0;
    return (float)CLAMP(thresholds->alpha * share, thresholds->low, thresholds->high);
}

/* Unlike the paper, this judges a name against the one that it would really get, so that a chain of similar
 * names cannot drift. Words that say the same need only the lowest threshold. */
static void propose_guarded(Merges *merges, size_t index, const Neighbour *neighbours, float threshold,
                            Guard guard, void *context)
{
    for (const Neighbour *near = neighbours; near < neighbours + GUARDED_NEIGHBOURS; near++) {
        if (near->index == NO_NEIGHBOUR || merges->items[index].verdict >= VERDICT_SAME)
            return;
        size_t leader = merges_leader(merges, near->index);
        Verdict verdict = guard(context, &merges->names[index], &merges->names[leader]);
        if (near->cosine > threshold || verdict >= VERDICT_SAME)
            merges_propose(merges, index, (Merge){(uint32_t)leader, near->cosine, verdict});
    }
}

bool cluster_names(Merges *merges, StepRun *run, Guard guard, void *context, GError **error)
{
    const ConsolidateOptions *options = run->options;
    if (merges->count < 2)
        return true;
    g_autoptr(Vectors) vectors = embed_names(run, merges, error);
    if (!vectors)
        return false;

    g_autofree float *thresholds = g_new(float, merges->count);
    g_autofree float *floors = g_new(float, merges->count);
    for (size_t i = 0; i < merges->count; i++) {
        thresholds[i] =
            threshold_for(&options->thresholds, merges->names[i].frequency, merges->names[0].frequency);
        floors[i] = options->paper ? thresholds[i] : (float)options->thresholds.low;
    }
    NearestSearch search = {.queries = vectors,
                            .floors = floors,
                            .count = options->paper ? 1 : GUARDED_NEIGHBOURS,
                            .progress = options->progress};
    g_autofree Neighbour *neighbours = nearest_find(&search, error);
    if (!neighbours)
        return false;

    for (size_t i = 0; i < merges->count; i++) {
        const Neighbour *nearest = neighbours + i * search.count;
        if (!options->paper)
            propose_guarded(merges, i, nearest, thresholds[i], guard, context);
        else if (nearest->index != NO_NEIGHBOUR)
            merges->items[i] =
                (Merge){(uint32_t)merges_leader(merges, nearest->index), nearest->cosine, VERDICT_SAME};
        progress_update(options->progress, (double)i / (double)merges->count, "judging merges");
    }
    return true;
}
