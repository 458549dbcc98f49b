#include "analyze/overlap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Overlap overlap_new(size_t run_count)
{
    return (Overlap){.sightings = g_array_new(false, false, sizeof(Sighting)),
                     .run_count = run_count,
                     .shared = g_new0(uint64_t, run_count * run_count)};
}

void overlap_clear(Overlap *overlap)
{
    g_clear_pointer(&overlap->sightings, g_array_unref);
    g_clear_pointer(&overlap->shared, g_free);
}

static int by_key_and_run(const void *left, const void *right)
{
    const Sighting *a = left, *b = right;
    for (size_t i = 0; i < G_N_ELEMENTS(a->key); i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return a->run - b->run;
}

static void drop_repeats(GArray *sightings)
{
    Sighting *all = (void *)sightings->data;
    guint kept = 0;
    for (guint i = 0; i < sightings->len; i++) {
        if (kept && by_key_and_run(&all[kept - 1], &all[i]) == 0)
            all[kept - 1].is_marked |= all[i].is_marked;
        else
            all[kept++] = all[i];
    }
    g_array_set_size(sightings, kept);
}

size_t overlap_support(const Overlap *overlap, size_t first)
{
    const Sighting *all = (const void *)overlap->sightings->data;
    size_t end = first + 1;
    while (end < overlap->sightings->len && memcmp(all[end].key, all[first].key, sizeof all->key) == 0)
        end++;
    return end - first;
}

void overlap_count(Overlap *overlap)
{
    g_array_sort(overlap->sightings, by_key_and_run);
    drop_repeats(overlap->sightings);
    const Sighting *all = (const void *)overlap->sightings->data;
    for (size_t first = 0, end = 0; first < overlap->sightings->len; first = end) {
        end = first + overlap_support(overlap, first);
        overlap->distinct++;
        for (size_t a = first; a < end; a++)
            for (size_t b = first; b < end; b++)
                overlap->shared[all[a].run * overlap->run_count + all[b].run]++;
    }
}

double overlap_size(const Overlap *overlap, size_t run)
{
    return (double)overlap->shared[run * overlap->run_count + run];
}

double overlap_jaccard(const Overlap *overlap, size_t a, size_t b)
{
    double both = (double)overlap->shared[a * overlap->run_count + b];
    return both / (overlap_size(overlap, a) + overlap_size(overlap, b) - both);
}

double overlap_mean_jaccard(const Overlap *overlap)
{
    double sum = 0, pairs = 0;
    for (size_t a = 0; a < overlap->run_count; a++) {
        for (size_t b = 0; b < a; b++) {
            double jaccard = overlap_jaccard(overlap, a, b);
            sum += isnan(jaccard) ? 0 : jaccard;
            pairs += !isnan(jaccard);
        }
    }
    return sum / pairs;
}
