/* Products of sketches, rounded to bytes, rule out nearly all pairs at a sixth of the cost of their cosines.
 * The margin covers all that rounding can have lost, and the pairs that remain are compared in full, so the
 * result is that of comparing every pair.
 */
#include "embed/nearest.h"

#include "base/parallel.h"
#include "embed/matrix.h"
#include "embed/sketch.h"

#include <math.h>
#include <stdatomic.h>

/* A tile of products stays in a core's own cache. */
enum { TILE_QUERIES = 256, TILE_CANDIDATES = 256, RUN_LENGTH = 32 };

/* Fewer pairs are compared sooner than sketches are made. */
enum { MIN_PAIRS_FOR_SKETCHES = 4000000 };

/* Above the error of float arithmetic in the sketches. */
#define FLOAT_MARGIN 0.002F

typedef struct {
    const NearestSearch *search;
    const Vectors *candidates;
    Neighbour *neighbours;
    size_t part_count;
    atomic_size_t parts_done;

    /* The queries are the right side of the products, so that a query's offset goes into its bar. */
    uint8_t *candidate_bytes;
    int8_t *query_bytes;
    float candidate_unit, candidate_error;
    float *query_units, *query_errors;
} Finder;

static size_t candidate_count(const Finder *finder, size_t query)
{
    return finder->search->candidates ? finder->candidates->count : query;
}

/* The last of a query's neighbours, which a candidate must beat. */
static Neighbour *weakest(const Finder *finder, size_t query)
{
    return finder->neighbours + (query + 1) * finder->search->count - 1;
}

/* Whether the candidate became a neighbour. */
static bool compare(const Finder *finder, size_t query, size_t candidate)
{
    float cosine = vectors_cosine(finder->search->queries, query, finder->candidates, candidate);
    Neighbour *place = weakest(finder, query);
    if (cosine <= place->cosine)
        return false;
    for (Neighbour *best = place + 1 - finder->search->count; place > best && cosine > place[-1].cosine;
         place--)
        *place = place[-1];
    *place = (Neighbour){(uint32_t)candidate, cosine};
    return true;
}

/* ---- With sketches ---- */

/* How far rounding moves a sketch. */
static float rounding_error(const float *sketch, float unit)
{
    float sum = 0;
    for (size_t i = 0; i < SKETCH_WIDTH; i++) {
        float lost = sketch[i] - unit * rintf(sketch[i] / unit);
        sum += lost * lost;
    }
    return sqrtf(sum);
}

static void round_candidates(Finder *finder, const float *sketches)
{
    size_t size = finder->candidates->count * SKETCH_WIDTH;
    finder->candidate_unit = left_bytes_unit(sketches, size);
    finder->candidate_bytes = g_malloc(size);
    round_to_left_bytes(sketches, size, finder->candidate_unit, finder->candidate_bytes);
    for (size_t at = 0; at < size; at += SKETCH_WIDTH)
        finder->candidate_error =
            fmaxf(finder->candidate_error, rounding_error(sketches + at, finder->candidate_unit));
}

static void round_queries(Finder *finder, const float *sketches)
{
    size_t count = finder->search->queries->count;
    finder->query_bytes = g_malloc0((count + TILE_QUERIES) * SKETCH_WIDTH);
    finder->query_units = g_new(float, count);
    finder->query_errors = g_new(float, count);
    for (size_t query = 0; query < count; query++) {
        const float *sketch = sketches + query * SKETCH_WIDTH;
        float unit = right_bytes_unit(sketch, SKETCH_WIDTH);
        round_to_right_bytes(sketch, SKETCH_WIDTH, unit, finder->query_bytes + query * SKETCH_WIDTH);
        finder->query_units[query] = unit;
        finder->query_errors[query] = rounding_error(sketch, unit);
    }
}

static void make_sketches(Finder *finder)
{
    g_autofree float *directions = sketch_directions(finder->candidates);
    g_autofree float *candidates = sketch_vectors(finder->candidates, directions);
    g_autofree float *queries =
        finder->search->candidates ? sketch_vectors(finder->search->queries, directions) : NULL;
    round_candidates(finder, candidates);
    round_queries(finder, queries ? queries : candidates);
}

/* The product of bytes that a candidate must reach if it is to beat the query's weakest neighbour. */
static int32_t find_bar(const Finder *finder, size_t query)
{
    float margin = (1 + finder->query_errors[query]) * (1 + finder->candidate_error) - 1 + FLOAT_MARGIN;
    float bar =
        (weakest(finder, query)->cosine - margin) / (finder->query_units[query] * finder->candidate_unit);
    return (int32_t)CLAMP(bar, -1e9F, 1e9F) - 1 +
           right_bytes_offset(finder->query_bytes + query * SKETCH_WIDTH, SKETCH_WIDTH);
}

/* The start of the next run of a tile in which some product reaches its bar, or `end`. */
VECTORIZED static size_t find_promising_run(const int32_t *products, const int32_t *bars, size_t at,
                                            size_t end)
{
    for (; at < end; at += RUN_LENGTH) {
        const int32_t *run_bars = bars + at % TILE_QUERIES;
        int32_t all_below = -1;
#pragma GCC unroll 4
        for (size_t i = 0; i < RUN_LENGTH; i++)
            all_below &= products[at + i] - run_bars[i];
        if (all_below >= 0)
            break;
    }
    return at;
}

/* A tile has a row for each candidate, and a column for each query. */
static void search_tile(const Finder *finder, const int32_t *products, int32_t *bars, size_t first_query,
                        size_t first_candidate, size_t rows)
{
    size_t end = rows * TILE_QUERIES;
    for (size_t run = 0; (run = find_promising_run(products, bars, run, end)) < end; run += RUN_LENGTH) {
        size_t candidate = first_candidate + run / TILE_QUERIES;
        for (size_t at = run; at < run + RUN_LENGTH; at++) {
            size_t column = at % TILE_QUERIES;
            size_t query = first_query + column;
            if (products[at] >= bars[column] && candidate < candidate_count(finder, query) &&
                compare(finder, query, candidate))
                bars[column] = find_bar(finder, query);
        }
    }
}

static void search_by_sketches(const Finder *finder, size_t first, size_t end)
{
    int32_t bars[TILE_QUERIES];
    for (size_t column = 0; column < TILE_QUERIES; column++)
        bars[column] = first + column < end ? find_bar(finder, first + column) : INT32_MAX;
    g_autofree int32_t *products = g_new(int32_t, (size_t)TILE_CANDIDATES * TILE_QUERIES);
    size_t count = candidate_count(finder, end - 1);
    for (size_t candidate = 0; candidate < count; candidate += TILE_CANDIDATES) {
        Shape shape = {MIN(count - candidate, TILE_CANDIDATES), TILE_QUERIES, SKETCH_WIDTH};
        matrix_multiply_bytes(shape, finder->candidate_bytes + candidate * SKETCH_WIDTH,
                              finder->query_bytes + first * SKETCH_WIDTH, products);
        search_tile(finder, products, bars, first, candidate, shape.rows);
    }
}

/* ---- The search ---- */

static void search_plainly(const Finder *finder, size_t first, size_t end)
{
    for (size_t query = first; query < end; query++)
        for (size_t candidate = 0; candidate < candidate_count(finder, query); candidate++)
            compare(finder, query, candidate);
}

static void search_part(void *context, size_t part)
{
    Finder *finder = context;
    const NearestSearch *search = finder->search;
    size_t first = part * TILE_QUERIES;
    size_t end = MIN(first + TILE_QUERIES, search->queries->count);
    (finder->query_bytes ? search_by_sketches : search_plainly)(finder, first, end);

    double share = (double)++finder->parts_done / (double)finder->part_count;
    progress_update(search->progress, search->candidates ? share : share * share, "comparing %s names",
                    progress_count(search->queries->count).text);
}

Neighbour *nearest_find(const NearestSearch *search, GError **error)
{
    size_t count = search->queries->count;
    Finder finder = {.search = search,
                     .candidates = search->candidates ? search->candidates : search->queries,
                     .part_count = (count + TILE_QUERIES - 1) / TILE_QUERIES};
    if (count * finder.candidates->count >= MIN_PAIRS_FOR_SKETCHES) {
        if (!matrix_load(error))
            return NULL;
        make_sketches(&finder);
    }
    /* One more, so that no queries do not look like a failure. */
    finder.neighbours = g_new(Neighbour, count * search->count + 1);
    for (size_t i = 0; i < count * search->count; i++)
        finder.neighbours[i] =
            (Neighbour){NO_NEIGHBOUR, search->floors ? search->floors[i / search->count] : -2};
    parallel_for(finder.part_count, search_part, &finder);
    g_free(finder.candidate_bytes);
    g_free(finder.query_bytes);
    g_free(finder.query_units);
    g_free(finder.query_errors);
    return finder.neighbours;
}
