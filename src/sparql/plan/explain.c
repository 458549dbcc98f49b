/* Writes a plan as a table. Rows flow from top to bottom; what is indented runs within the step above it. */
#include "rdf/escape.h"
#include "sparql/engine/access.h"
#include "sparql/plan/builder.h"

typedef struct {
    Run *run;
    Output *output;
    const Prefixes *prefixes;
} Explanation;

static void write_variable(const Explanation *explanation, Variable variable)
{
    const Query *query = explanation->run->query;
    const char *name = variable < query->variable_count ? query->variable_names[variable] : NULL;
    if (name)
        output_format(explanation->output, " ?%s", name);
    else
        output_format(explanation->output, " _:%u", variable);
}

static void write_variables(const Explanation *explanation, Variables variables)
{
    for (size_t i = 0; i < variables.count; i++)
        write_variable(explanation, variables.items[i]);
}

static void write_operand(const Explanation *explanation, Operand operand)
{
    if (!operand.id) {
        write_variable(explanation, operand.variable);
        return;
    }
    g_auto(Arena) arena = {0};
    Term term;
    run_terms(explanation->run, &operand.id, 1, &arena, &term);
    output_char(explanation->output, ' ');
    output_turtle_term(explanation->output, &term, explanation->prefixes);
}

static void write_scan(const Explanation *explanation, const ScanStep *scan)
{
    static const char *const order_names[ORDER_COUNT] = {"SPO", "PSO", "OPS", "POS"};
    static const char *const repeats[] = {"", ", counting repeats", ", skipping repeats"};
    unsigned given = 0;
    for (size_t place = 0; place < ROW_COLUMNS; place++) {
        Operand operand = scan->places[place];
        write_operand(explanation, operand);
        given |= (unsigned)(operand.id || set_has(scan->step.input, operand.variable)) << place;
    }
    Access access = access_for(scan, given);
    output_format(explanation->output, " (%s%s%s%s)", order_names[access.order],
                  access.key_length > access.constant_length ? ", merging" : "",
                  access.ranges ? ", in a range" : "",
                  access.kept_length < ROW_COLUMNS ? repeats[scan->repeats] : "");
}

static void write_subject(const Explanation *explanation, const Step *step)
{
    const StepClass *class = step->class;
    if (class == &scan_class) {
        write_scan(explanation, (const ScanStep *)step);
    } else if (class == &closure_class) {
        write_operand(explanation, ((const ClosureStep *)step)->start);
        output_string(explanation->output, " to");
        write_operand(explanation, ((const ClosureStep *)step)->end);
    } else if (class == &service_class) {
        write_operand(explanation, ((const ServiceStep *)step)->endpoint);
    } else if (class == &join_class) {
        write_variables(explanation, ((const JoinStep *)step)->lookup.variables);
    } else if (class == &group_class) {
        write_variables(explanation, ((const GroupStep *)step)->keys);
    } else if (class == &order_class) {
        write_variables(explanation, (Variables){((const OrderStep *)step)->key_count,
                                                 ((const OrderStep *)step)->columns.items});
    } else if (class == &exists_class) {
        output_string(explanation->output,
                      ((const BranchStep *)step)->mode == KEEP_UNMATCHED ? " (negated)" : "");
    } else if (!step->inner_count) {
        g_auto(Arena) arena = {0};
        write_variables(explanation, set_list(&arena, set_is_empty(step->binds) ? step->uses : step->binds));
    }
}

static void write_pipeline(const Explanation *explanation, const Pipeline *pipeline, int depth)
{
    for (const Step *step = pipeline->first; step; step = step->next) {
        output_format(explanation->output, "%12.0f %12" G_GUINT64_FORMAT " %10.3f  %*s%s",
                      MIN(step->estimate, 1e12 - 1), (uint64_t)step->rows, (double)step->nanoseconds / 1e6,
                      2 * depth, "", step->class->name);
        write_subject(explanation, step);
        output_char(explanation->output, '\n');
        if (step->class == &join_class && ((const JoinStep *)step)->source)
            write_pipeline(explanation, ((const JoinStep *)step)->source, depth + 1);
        for (size_t i = 0; i < step->inner_count; i++) {
            if (i > 0)
                output_format(explanation->output, "%*sor\n", 38 + 2 * depth, "");
            write_pipeline(explanation, &step->inner[i], depth + 1);
        }
    }
}

void plan_explain(const Planner *planner, const Pipeline *pipeline, Output *output)
{
    g_autoptr(Prefixes) prefixes = prefixes_new(NULL);
    output_format(output, "%12s %12s %10s  %s\n", "estimated", "rows", "ms", "step");
    write_pipeline(&(Explanation){planner->run, output, prefixes}, pipeline, 0);
}
