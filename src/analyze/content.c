/* The order of the report, and its rankings and layers. */
#include "analyze/sections.h"

#include "analyze/precision.h"
#include "elicit/crawl/facts.h"
#include "elicit/crawl/phrases.h"
#include "kb/folder.h"
#include "kb/settings.h"

#include <math.h>

enum { CLASSES_IN_LAYER = 5, DETAILED_CLASSES = 2 };

void add_counted_row(Analysis *analysis, Figure *figure, const Term *row)
{
    figure_add_text(figure, analysis_label(analysis, &row[0]));
    for (size_t column = 1; column < figure->columns->len; column++)
        figure_add_count(figure, term_number(&row[column]));
}

/* Charts the query's last column. */
static Findings add_ranking(Analysis *analysis, Figure *figure, const char *query, const char *const *values)
{
    Findings findings = analysis_select(analysis, figure, query, values);
    for (size_t row = 0; row < findings.count; row++)
        add_counted_row(analysis, figure, findings.rows[row]);
    figure->bar_column = figure->columns->len - 1;
    return findings;
}

void add_classes(Analysis *analysis, G_GNUC_UNUSED const ContentOptions *options)
{
    Figure *figure = report_add_figure(analysis->report, "classes", "Largest classes", "class,entities");
    add_ranking(analysis, figure, "report-classes", NULL);
    figure = report_add_figure(analysis->report, "classes-by-layer", "Largest classes by layer",
                               "layer,class,entities");
    Findings findings = analysis_select(analysis, figure, "report-classes-by-layer", NULL);
    for (size_t row = 0; row < findings.count; row++) {
        const Term *found = findings.rows[row];
        if (row >= CLASSES_IN_LAYER && term_equal(&found[0], &findings.rows[row - CLASSES_IN_LAYER][0]))
            continue;
        figure_add_text(figure, analysis_label(analysis, &found[0]));
        figure_add_text(figure, analysis_label(analysis, &found[1]));
        figure_add_count(figure, term_number(&found[2]));
    }
    figure->bar_column = 2;
}

static void add_relations_in(Analysis *analysis, size_t place, const char *name, const char *terms)
{
    Report *report = analysis->report;
    Figure *figure = report_add_figure(report, report_format(report, "relations-in-class-%zu", place + 1),
                                       report_format(report, "Most used relations in the class %s", name),
                                       "relation,facts");
    add_ranking(analysis, figure, "report-relations-in-class", (const char *[]){"class", terms, NULL});
}

void add_relations(Analysis *analysis, const ContentOptions *options)
{
    Figure *figure =
        report_add_figure(analysis->report, "relations", "Most used relations", "relation,facts");
    add_ranking(analysis, figure, "report-relations", NULL);
    for (size_t i = 0; options->classes && options->classes[i]; i++)
        add_relations_in(analysis, i, options->classes[i],
                         resolve_names(analysis, MERGED_CLASS, (const char *[]){options->classes[i], NULL}));
    Findings largest =
        options->classes ? (Findings){0} : analysis_select(analysis, NULL, "report-classes", NULL);
    for (size_t i = 0; i < MIN(largest.count, DETAILED_CLASSES); i++)
        if (largest.rows[i]->kind != TERM_BLANK)
            add_relations_in(analysis, i, analysis_label(analysis, largest.rows[i]),
                             analysis_sparql(analysis, largest.rows[i]));
}

void add_growth(Analysis *analysis, G_GNUC_UNUSED const ContentOptions *options)
{
    Figure *figure = report_add_figure(analysis->report, "growth", "Growth by layer",
                                       "layer,entities named,entities with facts,facts");
    add_ranking(analysis, figure, "report-growth", NULL);
}

static bool is_of_crawl(const Account *account)
{
    return g_str_equal(account->task, FACTS_TASK) || g_str_equal(account->task, ENTITIES_TASK);
}

static void add_layer_cost(Report *report, Figure *figure, const GArray *accounts, int layer)
{
    Spending sum = {0};
    for (guint i = 0; i < accounts->len; i++) {
        const Account *account = &g_array_index(accounts, Account, i);
        if (account->layer != layer || !is_of_crawl(account))
            continue;
        sum.requests += account->spending.requests;
        sum.tokens.input += account->spending.tokens.input;
        sum.tokens.output += account->spending.tokens.output;
        sum.dollars += account->spending.unpriced ? NAN : account->spending.dollars;
    }
    if (!sum.requests)
        return;
    figure_add_text(figure, report_format(report, "%d", layer));
    figure_add_count(figure, (double)sum.requests);
    figure_add_count(figure, (double)sum.tokens.input);
    figure_add_count(figure, (double)sum.tokens.output);
    figure_add_number(figure, sum.dollars, 4);
}

void add_costs(Analysis *analysis, const ContentOptions *options)
{
    Figure *figure = report_add_figure(analysis->report, "costs", "Cost of the crawl by layer",
                                       "layer,requests,input tokens,output tokens,dollars");
    figure->bar_column = 3;
    g_autoptr(Ledger) ledger = NULL;
    if (analysis->error || !kb_find_ledger(options->path, &ledger, &analysis->error) || !ledger)
        return;
    g_autoptr(GArray) accounts = ledger_accounts(ledger, &analysis->error);
    int deepest = -1;
    for (guint i = 0; accounts && i < accounts->len; i++)
        deepest = MAX(deepest, g_array_index(accounts, Account, i).layer);
    for (int layer = 0; layer <= deepest; layer++)
        add_layer_cost(analysis->report, figure, accounts, layer);
}

Report *content_report(Txn *txn, const ContentOptions *options, GError **error)
{
    static ReportSection *const sections[] = {add_sizes, add_classes, add_relations, add_growth,   add_costs,
                                              add_bias,  add_cutoff,  add_mirroring, add_conflicts};
    g_autofree char *title = setting_get(txn, SETTING_TITLE);
    g_autofree char *folder = g_path_get_basename(options->path);
    g_autoptr(Report) report = report_new(title ? title : folder);
    g_auto(Analysis) analysis = analysis_open(txn, report);
    analysis.progress = options->progress;
    analysis.run.memory_limit = options->memory_limit;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        sections[i](&analysis, options);
    for (Study study = 0; study < STUDY_COUNT; study++)
        precision_add_figures(&analysis, study);
    return analysis_check(&analysis, error) ? g_steal_pointer(&report) : NULL;
}
