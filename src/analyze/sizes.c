/* Table 3 of the paper, and the distribution of facts over entities. */
#include "analyze/sections.h"

#include "analyze/subjects.h"
#include "consolidate/history.h"

#include <math.h>

typedef struct {
    Analysis *analysis;
    double lost; /* facts removed, less those added */
    bool has_changes;
} Balance;

static void balance_change(void *context, Row triple, bool is_added)
{
    Balance *balance = context;
    balance->has_changes = true;
    if (analysis_is_fact(balance->analysis, triple.at[PLACE_PREDICATE]))
        balance->lost += is_added ? -1 : 1;
}

/* Not a number if no step has left a journal, as in a KB that was loaded from a dump. */
static double facts_lost_in_consolidation(Analysis *analysis)
{
    Balance balance = {.analysis = analysis};
    for (Step step = 0; step < STEP_COUNT; step++)
        history_each_change(analysis->txn, step, balance_change, &balance);
    return balance.has_changes ? balance.lost : NAN;
}

static void add_size(Figure *figure, const char *name, double now, double lost)
{
    figure_add_text(figure, name);
    figure_add_count(figure, now);
    figure_add_count(figure, now + lost);
}

static void add_counts(Analysis *analysis, Figure *figure, double entities, double facts, double classes)
{
    double relations = findings_number(analysis_select(analysis, figure, "report-relation-count", NULL), 0);
    Findings merged = analysis_select(analysis, figure, "report-merged", NULL);
    double lost_facts = facts_lost_in_consolidation(analysis);
    double lost[] = {findings_number(merged, 0), findings_number(merged, 1), findings_number(merged, 2)};
    if (isnan(lost_facts) && lost[0] + lost[1] + lost[2] == 0) {
        lost[0] = lost[1] = lost[2] = NAN;
        figure->note = "The KB has no record of consolidation.";
    }
    add_size(figure, "entities with facts", entities, lost[0]);
    add_size(figure, "facts", facts, lost_facts);
    add_size(figure, "relations", relations, lost[1]);
    add_size(figure, "classes", classes, lost[2]);
}

static void add_objects(Figure *figure, double facts, double links, double memberships)
{
    const char *names[] = {"entity", "class", "literal"};
    double counts[] = {links, memberships, facts - links - memberships};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        figure_add_text(figure, names[i]);
        figure_add_count(figure, counts[i]);
        figure_add_share(figure, counts[i] / facts);
    }
    figure->bar_column = 1;
}

static void add_average(Figure *figure, const char *name, double value)
{
    figure_add_text(figure, name);
    figure_add_number(figure, value, 1);
}

/* In steps of five up to here, where most entities lie; then doubling. */
static int range_end(int start)
{
    enum { STEP = 5, LAST_EVEN_START = 56 };
    return start <= LAST_EVEN_START ? start + STEP - 1 : 2 * (start - 1);
}

static void add_distribution(Analysis *analysis, Figure *figure, Findings sizes)
{
    size_t row = 0;
    for (int start = 1; row < sizes.count; start = range_end(start) + 1) {
        double entities = 0;
        for (; row < sizes.count && term_number(&sizes.rows[row][0]) <= range_end(start); row++)
            entities += term_number(&sizes.rows[row][1]);
        figure_add_text(figure, report_format(analysis->report, "%d to %d", start, range_end(start)));
        figure_add_count(figure, entities);
    }
    figure->bar_column = 1;
}

void add_sizes(Analysis *analysis, G_GNUC_UNUSED const ContentOptions *options)
{
    Report *report = analysis->report;
    Figure *counts = report_add_figure(report, "sizes", "Size", "what,now,before consolidation");
    Figure *objects = report_add_figure(report, "objects", "Facts by kind of object", "object,facts,share");
    Figure *averages = report_add_figure(report, "averages", "Averages for an entity", "what,mean");
    Figure *spread =
        report_add_figure(report, "distribution", "Entities by number of facts", "facts,entities");

    Findings sizes = analysis_select(analysis, counts, "report-sizes", NULL);
    figure_cite(spread, counts);
    double entities = 0, facts = 0;
    for (size_t row = 0; row < sizes.count; row++) {
        entities += term_number(&sizes.rows[row][1]);
        facts += term_number(&sizes.rows[row][0]) * term_number(&sizes.rows[row][1]);
    }
    Findings classes = analysis_select(analysis, counts, "report-class-count", NULL);
    double links = findings_number(analysis_select(analysis, objects, "report-links", NULL), 0);
    figure_cite(averages, spread);
    figure_cite(averages, objects);
    Findings labels = analysis_select(analysis, averages, "report-label-length", NULL);

    add_counts(analysis, counts, entities, facts, findings_number(classes, 0));
    if (facts == 0 && txn_count(analysis->txn, &(Quad){0}, MATCH_ALL_GRAPHS))
        counts->note = report_format(
            report,
            "None of the KB's triples is a fact: one of the default graph whose relation starts with %.*s.",
            TEXT_ARGS(analysis->vocabulary->relations));
    add_objects(objects, facts, links, findings_number(classes, 1));
    add_average(averages, "facts", facts / entities);
    add_average(averages, "outlinks", links / entities);
    add_average(averages, "label length", findings_number(labels, 1) > 0 ? findings_number(labels, 0) : NAN);
    add_distribution(analysis, spread, sizes);
}
