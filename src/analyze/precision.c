/* Each layer is sampled by itself, so a check stands for its layer's size over the number checked there.
 * A share is that of those weights. Its interval is Wilson's, for Kish's effective sample size. */
#include "analyze/precision.h"

#include <math.h>

#define Z_95 1.959964

enum { SHOWN_CLASSES = 10 };

const StudyKind study_kinds[STUDY_COUNT] = {
    [STUDY_ENTITIES] = {"entities", "Entities verified", {"verifiable", "plausible", "unverifiable"}},
    [STUDY_TRIPLES] = {"triples", "Triples verified", {"true", "plausible", "implausible", "false"}},
    [STUDY_WIKIDATA] = {"wikidata", "Entities in Wikidata", {"exact label", "found by search", "not found"}},
    [STUDY_EDGES] = {"edges", "Edges of the taxonomy", {"correct", "incorrect"}},
    [STUDY_PARENTS] = {"parents", "Parents in the taxonomy", {"best", "not best"}},
};

/* The columns of report-verdicts.rq. */
enum { LAYER, POPULATION, CLASS, VERDICT, JUDGE, CHECKS };

typedef struct {
    const char *name;
    double counts[MAX_VERDICTS], weights[MAX_VERDICTS];
    double checked, unchecked, weight, squared_weight;
} Group;

typedef struct {
    const StudyKind *kind;
    Group all;
    GPtrArray *layers, *classes; /* of Group */
    const char *judge;
} Results;

static void results_clear(Results *results)
{
    g_ptr_array_unref(results->layers);
    g_ptr_array_unref(results->classes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Results, results_clear)

static Group *find_group(Analysis *analysis, GPtrArray *groups, const Term *term)
{
    const char *name = term->text.length ? analysis_label(analysis, term) : "none";
    for (guint i = 0; i < groups->len; i++)
        if (g_str_equal(((Group *)groups->pdata[i])->name, name))
            return groups->pdata[i];
    Group *group = arena_new(&analysis->arena, Group, 1);
    group->name = name;
    g_ptr_array_add(groups, group);
    return group;
}

static void group_add(Group *group, const StudyKind *kind, const Term *row, double weight)
{
    double count = term_number(&row[CHECKS]);
    for (size_t i = 0; kind->verdicts[i]; i++) {
        if (!text_equal(row[VERDICT].text, text_of(kind->verdicts[i])))
            continue;
        group->counts[i] += count;
        group->weights[i] += count * weight;
        group->checked += count;
        group->weight += count * weight;
        group->squared_weight += count * weight * weight;
        return;
    }
    group->unchecked += count;
}

static Findings select_verdicts(Analysis *analysis, Study study, Figure *figure)
{
    g_autofree char *name = g_strdup_printf("\"%s\"", study_kinds[study].name);
    return analysis_select(analysis, figure, "report-verdicts", (const char *[]){"study", name, NULL});
}

static Results read_results(Analysis *analysis, Study study, Figure *figure)
{
    Results results = {
        .kind = &study_kinds[study], .layers = g_ptr_array_new(), .classes = g_ptr_array_new()};
    Findings found = select_verdicts(analysis, study, figure);
    for (size_t i = 0; i < found.count; i++)
        group_add(find_group(analysis, results.layers, &found.rows[i][LAYER]), results.kind, found.rows[i],
                  1);
    for (size_t i = 0; i < found.count; i++) {
        const Term *row = found.rows[i];
        double weight =
            term_number(&row[POPULATION]) / find_group(analysis, results.layers, &row[LAYER])->checked;
        group_add(&results.all, results.kind, row, weight);
        if (row[CLASS].text.length)
            group_add(find_group(analysis, results.classes, &row[CLASS]), results.kind, row, weight);
        if (row[JUDGE].text.length)
            results.judge = row[JUDGE].text.data;
    }
    return results;
}

static void add_estimate(Figure *figure, const Group *group, size_t verdict)
{
    double share = group->weights[verdict] / group->weight;
    double size = group->weight * group->weight / group->squared_weight;
    double pull = Z_95 * Z_95 / size;
    double middle = (share + pull / 2) / (1 + pull);
    double reach = Z_95 * sqrt((share * (1 - share) + pull / 4) / size) / (1 + pull);
    figure_add_share(figure, share);
    figure_add_share(figure, fabs(middle - reach)); /* rounding may take it below 0 */
    figure_add_share(figure, middle + reach);
}

static void add_overall(Report *report, Figure *figure, const Results *results)
{
    for (size_t i = 0; results->kind->verdicts[i]; i++) {
        figure_add_text(figure, results->kind->verdicts[i]);
        figure_add_count(figure, results->all.counts[i]);
        add_estimate(figure, &results->all, i);
    }
    const char *judged =
        results->judge ? report_format(report, "Judged by the model %s. ", results->judge) : "";
    figure->note =
        report_format(report, "%sShares are weighted by layer, with 95%% intervals. %.0f " NOT_CHECKED ".",
                      judged, results->all.unchecked);
    for (guint i = 0; i < results->layers->len; i++) {
        const Group *layer = results->layers->pdata[i];
        if (layer->checked == 0)
            figure->note = report_format(report, "%s They leave out layer %s, which has no verdict.",
                                         figure->note, layer->name);
    }
    figure->bar_column = 2;
}

static Figure *add_groups(Report *report, const StudyKind *kind, const char *by, const GPtrArray *groups,
                          size_t limit)
{
    Figure *figure = report_add_figure(
        report, report_format(report, "%s-by-%s", kind->name, by),
        report_format(report, "%s, by %s", kind->title, by),
        report_format(report, "%s,checked," NOT_CHECKED ",%s,low,high", by, kind->verdicts[0]));
    for (size_t verdict = 1; kind->verdicts[verdict]; verdict++)
        figure_add_column(figure, kind->verdicts[verdict]);
    figure->bar_column = 3;
    for (size_t i = 0; i < MIN(groups->len, limit); i++) {
        const Group *group = groups->pdata[i];
        figure_add_text(figure, group->name);
        figure_add_count(figure, group->checked);
        figure_add_count(figure, group->unchecked);
        add_estimate(figure, group, 0);
        for (size_t verdict = 1; kind->verdicts[verdict]; verdict++)
            figure_add_share(figure, group->weights[verdict] / group->weight);
    }
    return figure;
}

static int by_checks(const void *left, const void *right)
{
    const Group *a = *(Group *const *)left, *b = *(Group *const *)right;
    return (a->checked < b->checked) - (a->checked > b->checked);
}

bool precision_is_studied(Analysis *analysis, Study study)
{
    return select_verdicts(analysis, study, NULL).count > 0;
}

void precision_add_figures(Analysis *analysis, Study study)
{
    if (!precision_is_studied(analysis, study))
        return;
    const StudyKind *kind = &study_kinds[study];
    Figure *figure =
        report_add_figure(analysis->report, kind->name, kind->title, "verdict,checked,share,low,high");
    g_auto(Results) results = read_results(analysis, study, figure);
    add_overall(analysis->report, figure, &results);
    if (results.layers->len > 1)
        figure_cite(add_groups(analysis->report, kind, "layer", results.layers, SIZE_MAX), figure);
    g_ptr_array_sort(results.classes, by_checks);
    if (results.classes->len)
        figure_cite(add_groups(analysis->report, kind, "class", results.classes, SHOWN_CLASSES), figure);
}

void precision_add_summary(Analysis *analysis, Study study, Figure *figure)
{
    g_auto(Results) results = read_results(analysis, study, NULL);
    figure_add_count(figure, results.all.checked);
    add_estimate(figure, &results.all, 0);
    figure_add_text(figure, results.judge ? results.judge : "none");
}
