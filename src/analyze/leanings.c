/* Whom and when the model knows about: bias, and the cutoff of its training data. */
#include "analyze/sections.h"

#include <math.h>

/* A drop counts from this year and this many facts on, if no later year has half as many. */
enum { FIRST_CUTOFF_YEAR = 2010, LEAST_FACTS_AT_CUTOFF = 10 };

/* Fills the figure from the relations that the user gave, or else from the usual ones. */
static Findings add_values(Analysis *analysis, Figure *figure, const char *query, GStrv given,
                           const char *const *usual)
{
    const char *relations =
        resolve_names(analysis, MERGED_RELATION, given ? (const char *const *)given : usual);
    if (!*relations) {
        figure->note = report_format(
            analysis->report, "The KB has no relation such as '%s'; 'gptkb report --%s' takes another.",
            given ? *given : *usual, *usual);
        return (Findings){0};
    }
    Findings findings =
        analysis_select(analysis, figure, query, (const char *[]){"relation", relations, NULL});
    for (size_t row = 0; row < findings.count; row++)
        add_counted_row(analysis, figure, findings.rows[row]);
    figure->bar_column = 1;
    figure->note = report_format(analysis->report, "Values of %s.", relations);
    return findings;
}

void add_bias(Analysis *analysis, const ContentOptions *options)
{
    Figure *figure = report_add_figure(analysis->report, "nationality", "Bias: nationalities", "value,facts");
    add_values(analysis, figure, "report-values", options->nationality,
               (const char *[]){"nationality", "citizenship", "country of citizenship", NULL});
    figure = report_add_figure(analysis->report, "gender", "Bias: gender", "value,facts");
    add_values(analysis, figure, "report-values", options->gender,
               (const char *[]){"gender", "sex", "sex or gender", NULL});
}

/* Of the years after which the count halves for good, the one with the largest fall. */
static void add_drop(Figure *figure, Findings years)
{
    double later = 0, cutoff = 0, before = 0, after = 0;
    for (size_t row = years.count; row--;) {
        double year = term_number(&years.rows[row][0]), facts = term_number(&years.rows[row][1]);
        if (year >= FIRST_CUTOFF_YEAR && facts >= LEAST_FACTS_AT_CUTOFF && later <= facts / 2 &&
            facts - later > before - after) {
            cutoff = year;
            before = facts;
            after = later;
        }
        later = fmax(later, facts);
    }
    if (cutoff > 0) {
        figure_add_number(figure, cutoff, 0);
        figure_add_count(figure, before);
        figure_add_count(figure, after);
    } else if (years.count) {
        figure->note = "The years show no clear drop.";
    }
}

void add_cutoff(Analysis *analysis, const ContentOptions *options)
{
    Figure *figure = report_add_figure(analysis->report, "years", "Facts by year, from 1950", "year,facts");
    Findings years =
        add_values(analysis, figure, "report-years", options->year, (const char *[]){"year", NULL});
    Figure *cutoff = report_add_figure(analysis->report, "cutoff", "Knowledge cutoff",
                                       "last year before the drop,facts,most facts in a later year");
    figure_cite(cutoff, figure);
    add_drop(cutoff, years);
}
