/* The step "classes": merges classes that mean the same, and rare ones into what they are kinds of. */
#include "consolidate/cluster.h"

#define MERGED_CLASSES "GRAPH gptkbp:" MERGES_GRAPH " { ?old gptkbp:classMergedInto ?new }"

static const char move_instances[] =
    "DELETE { ?s gptkbp:" INSTANCE_OF " ?written } INSERT { ?s gptkbp:" INSTANCE_OF " ?new }\n"
    "WHERE {\n"
    "    GRAPH gptkbp:" MERGES_GRAPH " {\n"
    "        { ?written gptkbp:classMergedInto ?new } UNION { ?old gptkbp:classMergedInto ?new ; rdfs:label "
    "?written }\n"
    "        FILTER(!sameTerm(?written, ?new))\n"
    "    }\n"
    "    ?s gptkbp:" INSTANCE_OF " ?written\n"
    "}";

static const char move_types[] =
    "DELETE { ?s a ?old } INSERT { ?s a ?iri }\n"
    "WHERE { " MERGED_CLASSES " BIND(" CLASS_IRI("?new") " AS ?iri) ?s a ?old FILTER(?old != ?iri) }";

static const char leave_taxonomy[] =
    "# An old class leaves the taxonomy, unless others hang from it.\n"
    "DELETE { ?old rdfs:subClassOf ?parent }\n"
    "WHERE {\n"
    "    " MERGED_CLASSES " ?old rdfs:subClassOf ?parent\n"
    "    FILTER(!sameTerm(?old, ?new)) FILTER NOT EXISTS { ?child rdfs:subClassOf ?old }\n"
    "}";

static const char drop_labels[] = "# It keeps its label only while something else names or describes it.\n"
                                  "DELETE { ?old rdfs:label ?label }\n"
                                  "WHERE {\n"
                                  "    " MERGED_CLASSES " ?old rdfs:label ?label\n"
                                  "    FILTER NOT EXISTS { ?s ?p ?old }\n"
                                  "    FILTER NOT EXISTS { ?old ?p ?o FILTER(?p != rdfs:label) }\n"
                                  "}";

static Verdict guard_classes(void *context G_GNUC_UNUSED, const Name *old, const Name *new)
{
    return judge_class_names(old->words, new->words);
}

bool plan_classes_step(StepRun *run, GError **error)
{
    g_autoptr(GArray) names = step_run_classes(run, error);
    if (!names)
        return false;
    names_drop_merged(run, MERGED_CLASS, names);
    g_autoptr(Merges) merges = merges_new(MERGED_CLASS, names);
    if (!cluster_names(merges, run, guard_classes, NULL, error) || !merges_plan(merges, run, error))
        return false;
    const char *const operations[] = {move_instances, move_types, leave_taxonomy, drop_labels};
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        step_plan_add(run->plan, "%s", operations[i]);
    return true;
}
