/* Finds the graphs that a query reads. FROM names graphs of the store; one that it lacks is empty. */
#include "sparql/plan/builder.h"

static const Dataset *dataset_of(const Planner *planner)
{
    const Run *run = planner->run;
    return run->options->dataset ? run->options->dataset : &run->query->dataset;
}

static Scope scope_of(Planner *planner, const Term *graphs, size_t count)
{
    TermId *ids = arena_new(&planner->arena, TermId, count);
    run_ids(planner->run, graphs, count, IDS_EXACT, ids);
    g_auto(RowList) list = {0};
    g_auto(RowList) scratch = {0};
    for (size_t i = 0; i < count; i++)
        row_list_add(&list, (Row){{ids[i]}});
    row_list_sort(&list, 1, &scratch);
    row_list_drop_duplicates(&list);
    for (size_t i = 0; i < list.count; i++)
        ids[i] = list.rows[i].at[0];
    return (Scope){.graphs = ids, .count = list.count};
}

void plan_default_scope(Planner *planner)
{
    static const TermId default_graph = NO_ID;
    const Dataset *dataset = dataset_of(planner);
    planner->default_scope = dataset->given ? scope_of(planner, dataset->defaults, dataset->default_count)
                                            : (Scope){.graphs = &default_graph, .count = 1};
}

static const Scope *named_scope(Planner *planner)
{
    if (planner->named_scope)
        return planner->named_scope;
    Scope *scope = planner->named_scope = arena_new(&planner->arena, Scope, 1);
    const Dataset *dataset = dataset_of(planner);
    if (dataset->given) {
        *scope = scope_of(planner, dataset->named, dataset->named_count);
        return scope;
    }
    g_autoptr(GArray) ids = txn_graph_ids(planner->run->txn);
    TermId *graphs = arena_new(&planner->arena, TermId, ids->len);
    for (size_t i = 0; i < ids->len; i++)
        graphs[i] = g_array_index(ids, TermId, i);
    *scope = (Scope){.graphs = graphs, .count = ids->len};
    return scope;
}

static bool is_named_graph(Planner *planner, TermId graph)
{
    if (!dataset_of(planner)->given)
        return txn_has_graph_id(planner->run->txn, graph);
    return scope_has(named_scope(planner), graph);
}

Scope *plan_graph_scope(Planner *planner, const Slot *graph)
{
    Scope *scope = arena_new(&planner->arena, Scope, 1);
    if (slot_is_variable(graph)) {
        *scope = *named_scope(planner);
        scope->is_variable = true;
    } else {
        *scope = scope_of(planner, &graph->term, 1);
        scope->count = is_named_graph(planner, scope->graphs[0]);
    }
    return scope;
}
