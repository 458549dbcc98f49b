/* The step "types": says with rdf:type what instanceOf says, so that `?x a gptkb:Person` works. */
#include "consolidate/step_run.h"

bool plan_types_step(StepRun *run, GError **error)
{
    g_autoptr(GArray) classes = step_run_classes(run, error);
    if (!classes)
        return false;
    step_plan_add(run->plan, "INSERT { ?s a ?class } WHERE { ?s gptkbp:" INSTANCE_OF
                             " ?class FILTER(!isLiteral(?class)) }");
    step_plan_start_rows(run->plan,
                         "# Loaded data may write a class as a literal.\n"
                         "INSERT { ?s a ?class . ?class rdfs:label ?label }\n"
                         "WHERE { VALUES (?written ?class ?label) {",
                         "} ?s gptkbp:" INSTANCE_OF " ?written }");
    for (guint i = 0; i < classes->len; i++) {
        const Name *class = &g_array_index(classes, Name, i);
        for (guint j = 0; class->literals && j < class->literals->len; j++)
            step_plan_add_row(
                run->plan, "($ $ $)",
                (Term[]){*(Term *)class->literals->pdata[j], class->iri, term_string(text_of(class->label))});
    }
    step_plan_summarize(run->plan, "%s classes mirrored as rdf:type", progress_count(classes->len).text);
    return true;
}
