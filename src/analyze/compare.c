#include "analyze/compare.h"

#include "analyze/precision.h"
#include "analyze/runs.h"
#include "embed/nearest.h"
#include "kb/settings.h"

#include <math.h>

#define MATCHING_COSINE 0.95F

typedef struct {
    const CompareOptions *options;
    size_t count;
    Report *report;
    Runs *runs;
    Figure *precision;
} Comparing;

/* ---- Sizes and precision ---- */

static bool read_run(Comparing *comparing, size_t run, GError **error)
{
    const char *path = comparing->options->paths[run];
    progress_update(comparing->options->progress, (double)run / (double)comparing->count, "reading %s", path);
    g_autoptr(Store) store = store_open(path, STORE_EXISTING, error);
    g_autoptr(Txn) txn = store ? txn_begin_read(store, error) : NULL;
    if (!txn)
        return false;
    g_auto(Analysis) analysis = analysis_open(txn, comparing->report);
    runs_read(comparing->runs, run, &analysis);
    g_autofree char *model = setting_get(txn, SETTING_MODEL);
    for (Study study = 0; study < STUDY_COUNT; study++) {
        if (!precision_is_studied(&analysis, study))
            continue;
        figure_add_text(comparing->precision, path);
        figure_add_text(comparing->precision, model);
        figure_add_text(comparing->precision, study_kinds[study].name);
        figure_add_text(comparing->precision, study_kinds[study].verdicts[0]);
        precision_add_summary(&analysis, study, comparing->precision);
    }
    return analysis_check(&analysis, error);
}

static void fill_sizes(const Comparing *comparing, Figure *figure)
{
    for (size_t run = 0; run < comparing->count; run++) {
        figure_add_text(figure, comparing->options->paths[run]);
        for (SetKind set = 0; set < SET_COUNT; set++)
            figure_add_count(figure, overlap_size(&comparing->runs->sets[set], run));
    }
    figure->bar_column = 1 + SET_TRIPLES;
}

/* ---- Exact overlap ---- */

static void add_jaccard(const Comparing *comparing)
{
    Figure *figure =
        report_add_figure(comparing->report, "overlap", "Exact overlap", "of,mean Jaccard,in any KB");
    for (SetKind set = 0; set < SET_COUNT; set++) {
        figure_add_text(figure, set_names[set]);
        figure_add_number(figure, overlap_mean_jaccard(&comparing->runs->sets[set]), 3);
        figure_add_count(figure, (double)comparing->runs->sets[set].distinct);
    }
    figure->bar_column = 1;
}

static void add_pairs(const Comparing *comparing)
{
    Figure *figure = report_add_figure(comparing->report, "pairs", "Jaccard by pair",
                                       "KB,other KB,entities,relations,classes,triples");
    for (size_t a = 0; a < comparing->count; a++) {
        for (size_t b = a + 1; b < comparing->count; b++) {
            figure_add_text(figure, comparing->options->paths[a]);
            figure_add_text(figure, comparing->options->paths[b]);
            for (SetKind set = 0; set < SET_COUNT; set++)
                figure_add_number(figure, overlap_jaccard(&comparing->runs->sets[set], a, b), 3);
        }
    }
}

/* ---- Semantic overlap ---- */

/* The vectors of each run's labels. A label is embedded once. */
static GPtrArray *embed_set(const Comparing *comparing, Embedder *embedder, SetKind set, GError **error)
{
    const Overlap *overlap = &comparing->runs->sets[set];
    const Sighting *sightings = (const void *)overlap->sightings->data;
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (size_t at = 0; at < overlap->sightings->len; at += overlap_support(overlap, at))
        g_ptr_array_add(texts, (char *)((Label *)comparing->runs->labels->pdata[sightings[at].key[0]])->key);
    g_autoptr(Vectors) all =
        texts->len ? embedder_embed(embedder, (void *)texts->pdata, texts->len, error) : vectors_new(0, 1);
    if (!all)
        return NULL;
    GPtrArray *by_run = g_ptr_array_new_with_free_func((GDestroyNotify)vectors_free);
    for (size_t run = 0; run < comparing->count; run++)
        g_ptr_array_add(by_run, vectors_new((size_t)overlap_size(overlap, run), all->width));
    g_autofree size_t *filled = g_new0(size_t, comparing->count);
    for (size_t at = 0, text = 0; at < overlap->sightings->len; at++) {
        text += at && sightings[at].key[0] != sightings[at - 1].key[0];
        memcpy(vectors_row(by_run->pdata[sightings[at].run], filled[sightings[at].run]++),
               vectors_row(all, text), all->width * sizeof *all->values);
    }
    return by_run;
}

/* Sums over directions. */
typedef struct {
    double cosine, matched, directions;
} Nearness;

static bool add_direction(Nearness *sum, const Vectors *from, const Vectors *to, GError **error)
{
    if (!from->count || !to->count)
        return true;
    g_autofree Neighbour *nearest =
        nearest_find(&(NearestSearch){.queries = from, .candidates = to, .count = 1}, error);
    for (size_t i = 0; nearest && i < from->count; i++) {
        sum->cosine += nearest[i].cosine / (double)from->count;
        sum->matched += (nearest[i].cosine >= MATCHING_COSINE) / (double)from->count;
    }
    sum->directions++;
    return nearest != NULL;
}

static bool add_nearness(const Comparing *comparing, Figure *figure, Embedder *embedder, SetKind set,
                         GError **error)
{
    g_autoptr(GPtrArray) vectors = embed_set(comparing, embedder, set, error);
    if (!vectors)
        return false;
    Nearness forward = {0}, backward = {0};
    for (size_t a = 0; a < comparing->count; a++)
        for (size_t b = 0; b < comparing->count; b++)
            if (a != b &&
                !add_direction(a < b ? &forward : &backward, vectors->pdata[a], vectors->pdata[b], error))
                return false;
    double directions = forward.directions + backward.directions;
    figure_add_text(figure, set_names[set]);
    figure_add_number(figure, (forward.cosine + backward.cosine) / directions, 3);
    figure_add_number(figure, forward.cosine / forward.directions, 3);
    figure_add_number(figure, backward.cosine / backward.directions, 3);
    figure_add_share(figure, (forward.matched + backward.matched) / directions);
    return true;
}

static bool add_semantic_overlap(const Comparing *comparing, GError **error)
{
    const CompareOptions *options = comparing->options;
    Figure *figure = report_add_figure(comparing->report, "semantic",
                                       "Semantic overlap: each name's nearest in another KB",
                                       "of,mean cosine,to later KBs,to earlier KBs,matched at 0.95");
    g_autoptr(Embedder) embedder = embedder_new(options->embedding, NULL, options->progress);
    g_autoptr(GError) problem = NULL;
    for (SetKind set = 0; set < SET_TRIPLES && !problem; set++)
        add_nearness(comparing, figure, embedder, set, &problem);
    if (!problem)
        return true;
    /* The rest of the comparison is worth having on a machine that cannot get the built-in model. */
    if (problem->code == ERROR_NOT_FOUND && !options->embedding->source) {
        figure->note = report_format(comparing->report, "%s", problem->message);
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

static bool add_consensus(const Comparing *comparing, GError **error)
{
    const CompareOptions *options = comparing->options;
    uint64_t facts = 0;
    if (!runs_write_consensus(comparing->runs, options->least_support, options->into, &facts, error))
        return false;
    Figure *figure =
        report_add_figure(comparing->report, "consensus", "Consensus", "written to,in at least,facts");
    figure_add_text(figure, options->into);
    figure_add_count(figure, (double)options->least_support);
    figure_add_count(figure, (double)facts);
    return true;
}

Report *compare_report(const CompareOptions *options, GError **error)
{
    size_t count = g_strv_length(options->paths);
    g_autoptr(Report) report = report_new("Comparison");
    g_autoptr(Runs) runs = runs_new(count);
    Figure *sizes = report_add_figure(report, "sizes", "Sizes", "KB,entities,relations,classes,triples");
    Comparing comparing = {options, count, report, runs,
                           report_add_figure(report, "precision", "Precision, from gptkb verify",
                                             "KB,model,study,verdict,checked,share,low,high,judge")};
    for (size_t run = 0; run < count; run++)
        if (!read_run(&comparing, run, error))
            return NULL;
    for (SetKind set = 0; set < SET_COUNT; set++)
        overlap_count(&runs->sets[set]);
    fill_sizes(&comparing, sizes);
    add_jaccard(&comparing);
    if (count > 2)
        add_pairs(&comparing);
    if ((options->embedding && !add_semantic_overlap(&comparing, error)) ||
        (options->into && !add_consensus(&comparing, error)))
        return NULL;
    return g_steal_pointer(&report);
}
