/* How far several runs agree on a set of things. Each thing is up to three numbers. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { OVERLAP_MAX_RUNS = 1000 };

typedef struct {
    uint32_t key[3];
    uint16_t run;
    bool is_marked; /* the caller's own */
} Sighting;

typedef struct {
    GArray *sightings;
    size_t run_count;
    uint64_t *shared; /* by pair of runs */
    uint64_t distinct;
} Overlap;

Overlap overlap_new(size_t run_count);
void overlap_clear(Overlap *overlap);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Overlap, overlap_clear)

static inline void overlap_add(Overlap *overlap, Sighting sighting)
{
    g_array_append_val(overlap->sightings, sighting);
}

/* Sorts the sightings, keeps one for each thing and run, marked if any was, and counts. The rest needs it. */
void overlap_count(Overlap *overlap);

/* How many sightings from `first` on are of one thing. */
size_t overlap_support(const Overlap *overlap, size_t first);

double overlap_size(const Overlap *overlap, size_t run);

/* Not a number if both are empty; the mean leaves such pairs out. */
double overlap_jaccard(const Overlap *overlap, size_t a, size_t b);
double overlap_mean_jaccard(const Overlap *overlap);
