#include "consolidate/step_plan.h"

#include "rdf/escape.h"
#include "sparql/parse.h"

/* Only one operation is held in parsed form at a time. */
enum { OPERATION_MAX_ROWS = 200000 };

struct StepPlan {
    Prefixes *prefixes;
    GString *prologue;
    GPtrArray *operations;
    char *head, *tail;
    GString *rows;
    Output *rows_output;
    size_t row_count;
    GString *description, *summary;
};

StepPlan *step_plan_new(const Prefixes *prefixes)
{
    Text entities = prefixes->items[PREFIX_GPTKB].iri;
    g_autofree char *base = g_strndup(entities.data, entities.length - strlen(ENTITY_PATH));
    StepPlan *plan = g_new0(StepPlan, 1);
    plan->prefixes = prefixes_new(base);
    plan->prologue = g_string_new(NULL);
    for (const Prefix *prefix = prefixes->items; prefix < prefixes->items + PREFIX_COUNT; prefix++)
        g_string_append_printf(plan->prologue, "PREFIX %s: <%s>\n", prefix->name.data, prefix->iri.data);
    plan->operations = g_ptr_array_new_with_free_func(g_free);
    plan->rows = g_string_new(NULL);
    plan->rows_output = output_new_string(plan->rows);
    plan->description = g_string_new(NULL);
    plan->summary = g_string_new(NULL);
    return plan;
}

void step_plan_free(StepPlan *plan)
{
    if (!plan)
        return;
    prefixes_free(plan->prefixes);
    g_string_free(plan->prologue, true);
    g_ptr_array_unref(plan->operations);
    g_free(plan->head);
    g_free(plan->tail);
    output_free(plan->rows_output);
    g_string_free(plan->rows, true);
    g_string_free(plan->description, true);
    g_string_free(plan->summary, true);
    g_free(plan);
}

static void close_rows(StepPlan *plan)
{
    if (!plan->row_count)
        return;
    output_flush(plan->rows_output, NULL);
    g_ptr_array_add(plan->operations, g_strconcat(plan->head, "\n", plan->rows->str, plan->tail, NULL));
    g_string_truncate(plan->rows, 0);
    plan->row_count = 0;
}

void step_plan_add(StepPlan *plan, const char *format, ...)
{
    close_rows(plan);
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(plan->operations, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void step_plan_start_rows(StepPlan *plan, const char *head, const char *tail)
{
    close_rows(plan);
    g_free(plan->head);
    g_free(plan->tail);
    plan->head = g_strdup(head);
    plan->tail = g_strdup(tail);
}

void step_plan_add_row(StepPlan *plan, const char *pattern, const Term *terms)
{
    output_string(plan->rows_output, "    ");
    for (; *pattern; pattern++) {
        if (*pattern == '$')
            output_turtle_term(plan->rows_output, terms++, plan->prefixes);
        else
            output_char(plan->rows_output, *pattern);
    }
    output_char(plan->rows_output, '\n');
    if (++plan->row_count == OPERATION_MAX_ROWS)
        close_rows(plan);
}

void step_plan_describe(StepPlan *plan, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* A name must not steer the terminal. */
    for (const char *at = line; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(plan->description, g_unichar_iscntrl(character) ? ' ' : character);
    }
    g_string_append_c(plan->description, '\n');
}

void step_plan_summarize(StepPlan *plan, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(plan->summary, format, arguments);
    va_end(arguments);
}

const char *step_plan_description(const StepPlan *plan)
{
    return plan->description->str;
}

const char *step_plan_summary(const StepPlan *plan)
{
    return plan->summary->str;
}

void step_plan_write(StepPlan *plan, Output *output)
{
    close_rows(plan);
    output_format(output, "# %s\n%s\n", plan->summary->str, plan->prologue->str);
    for (guint i = 0; i < plan->operations->len; i++) {
        output_string(output, plan->operations->pdata[i]);
        output_string(output, " ;\n\n");
    }
}

bool step_plan_run(StepPlan *plan, Txn *txn, UpdateCounts *counts, GError **error)
{
    close_rows(plan);
    for (guint i = 0; i < plan->operations->len; i++) {
        g_autofree char *text = g_strconcat(plan->prologue->str, plan->operations->pdata[i], NULL);
        g_autoptr(Update) update = update_parse(text_of(text), NULL, error);
        if (!update || !update_run(update, txn, &(UpdateOptions){0}, counts, error))
            return false;
    }
    return true;
}
