#include "consolidate/merges.h"

#include "consolidate/judged.h"
#include "consolidate/referee.h"

Merges *merges_new(MergedKind kind, const GArray *names)
{
    Merges *merges = g_new(Merges, 1);
    *merges = (Merges){kind, (const void *)names->data, names->len, g_new(Merge, names->len)};
    for (size_t i = 0; i < merges->count; i++)
        merges->items[i] = NO_MERGE;
    return merges;
}

void merges_free(Merges *merges)
{
    if (merges)
        g_free(merges->items);
    g_free(merges);
}

size_t merges_leader(const Merges *merges, size_t index)
{
    while (merges->items[index].verdict > VERDICT_DOUBTFUL)
        index = merges->items[index].into;
    return index;
}

void merges_propose(Merges *merges, size_t index, Merge merge)
{
    if (merge.verdict > merges->items[index].verdict)
        merges->items[index] = merge;
}

void names_drop_merged(StepRun *run, MergedKind kind, GArray *names)
{
    g_autoptr(MergedNames) merged = merged_names_new(run->snapshot, run->vocabulary->prefixes);
    Name *all = (void *)names->data;
    guint kept = 0;
    for (guint i = 0; i < names->len; i++) {
        if (merged_into(merged, kind, &all[i].iri, &run->arena).kind != TERM_NONE)
            continue;
        Name name = all[i];
        all[i] = all[kept];
        all[kept++] = name;
    }
    g_array_set_size(names, kept);
}

static void record(StepPlan *plan, const char *property, const Name *old, const Name *new)
{
    g_autofree char *pattern = g_strdup_printf("$ gptkbp:%s $ ; rdfs:label $ .", property);
    if (!old->literals)
        step_plan_add_row(plan, pattern, (Term[]){old->iri, new->term, term_string(text_of(old->label))});
    for (guint i = 0; old->literals && i < old->literals->len; i++)
        step_plan_add_row(plan, pattern, (Term[]){old->iri, new->term, *(Term *)old->literals->pdata[i]});
}

/* Gives how many names go. */
static size_t record_all(const Merges *merges, StepPlan *plan)
{
    const char *property = merged_property(merges->kind);
    step_plan_start_rows(plan,
                         "# One merge a line. Delete a line to keep its name.\n"
                         "INSERT DATA { GRAPH gptkbp:" MERGES_GRAPH " {",
                         "} }");
    size_t count = 0;
    for (size_t i = 0; i < merges->count; i++) {
        const Name *old = &merges->names[i];
        const Name *new = &merges->names[merges_leader(merges, i)];
        if (old != new || (old->literals && (old->term.kind == TERM_IRI || old->literals->len > 1)))
            record(plan, property, old, new);
        if (old == new)
            continue;
        count++;
        step_plan_describe(plan, "%.3f  %s (%s) -> %s (%s)", merges->items[i].cosine, old->label,
                           progress_count(old->frequency).text, new->label,
                           progress_count(new->frequency).text);
    }
    return count;
}

/* These two are formats, for the property that records the merges. */

#define SHORTEN_CHAINS                                                                                       \
    "# What was merged into a name that now goes follows it.\n"                                              \
    "WITH gptkbp:" MERGES_GRAPH "\n"                                                                         \
    "DELETE { ?earlier gptkbp:%1$s ?old } INSERT { ?earlier gptkbp:%1$s ?new }\n"                            \
    "WHERE {\n"                                                                                              \
    "    { ?earlier gptkbp:%1$s ?old . ?old gptkbp:%1$s ?new }\n"                                            \
    "    UNION { ?earlier gptkbp:%1$s ?old . ?named rdfs:label ?old ; gptkbp:%1$s ?new }\n"                  \
    "    FILTER(!sameTerm(?old, ?new))\n"                                                                    \
    "}"

#define NEW_IRI CLASS_IRI("?new")
#define KEEP_OLD_NAMES                                                                                       \
    "# Old names stay as other labels. An entity keeps those of its duplicates.\n"                           \
    "DELETE { ?old skos:altLabel ?other } INSERT { ?iri skos:altLabel ?label, ?other }\n"                    \
    "WHERE {\n"                                                                                              \
    "    GRAPH gptkbp:" MERGES_GRAPH " { ?old gptkbp:%s ?new ; rdfs:label ?label }\n"                        \
    "    BIND(" NEW_IRI " AS ?iri) FILTER(?old != ?iri)\n"                                                   \
    "    OPTIONAL {\n"                                                                                       \
    "        ?old skos:altLabel ?other\n"                                                                    \
    "        FILTER NOT EXISTS { GRAPH gptkbp:" MERGES_GRAPH                                                 \
    " { ?duplicate gptkbp:entityMergedInto ?old } }\n"                                                       \
    "    }\n"                                                                                                \
    "}"

bool merges_plan(Merges *merges, StepRun *run, GError **error)
{
    judged_withdraw(run, merges);
    if (!run->options->paper && !referee_merges(merges, run, error))
        return false;
    /* The model may have turned out to be missing, as it was the last time. */
    if (run->lacks_model)
        judged_withdraw(run, merges);
    judged_record(run, merges);
    size_t count = record_all(merges, run->plan);
    step_plan_summarize(run->plan, "%s of %s names merged", progress_count(count).text,
                        progress_count(merges->count).text);

    const char *property = merged_property(merges->kind);
    step_plan_add(run->plan, SHORTEN_CHAINS, property);
    step_plan_add(run->plan, KEEP_OLD_NAMES, property);
    return true;
}
