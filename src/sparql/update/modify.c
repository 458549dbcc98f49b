/* INSERT and DELETE. Every solution is found before anything changes; then come all the deletions, then
 * all the insertions, each as one step of the store. */
#include "rdf/blank.h"
#include "sparql/update/updater.h"

typedef struct {
    const Operation *operation;
    MemoryLimit memory;
    Changes *deleted, *inserted;
    Arena labels;         /* of the new blank nodes of one solution */
    uint64_t blank_scope; /* another for each solution */
} Modification;

static void modification_clear(Modification *modification)
{
    changes_free(modification->deleted);
    changes_free(modification->inserted);
    arena_clear(&modification->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Modification, modification_clear)

static Term fill_slot(Modification *modification, const Slot *slot, const Term *solution)
{
    if (slot_is_variable(slot))
        return solution[slot->variable];
    return slot->term.kind == TERM_BLANK
               ? blank_in_scope(&modification->labels, modification->blank_scope, slot->term.text)
               : slot->term;
}

/* Leaves out what has an unbound variable or is not RDF, as the standard says. */
static void fill_graph(Modification *modification, const GraphTemplate *template, const Term *solution,
                       Changes *changes)
{
    Quad quad = {.graph = modification->operation->target};
    if (template->graph) {
        quad.graph = fill_slot(modification, template->graph, solution);
        if (!term_is_resource(&quad.graph))
            return;
    }
    for (size_t i = 0; i < template->triple_count; i++) {
        quad.subject = fill_slot(modification, &template->triples[i].subject, solution);
        quad.predicate = fill_slot(modification, &template->triples[i].predicate, solution);
        quad.object = fill_slot(modification, &template->triples[i].object, solution);
        if (term_is_resource(&quad.subject) && quad.predicate.kind == TERM_IRI &&
            quad.object.kind != TERM_NONE)
            changes_add(changes, &quad);
    }
}

static bool take_solution(void *context, const Term *solution, GError **error)
{
    Modification *modification = context;
    const Operation *operation = modification->operation;
    for (size_t i = 0; i < operation->deleted.graph_count; i++)
        fill_graph(modification, &operation->deleted.graphs[i], solution, modification->deleted);
    for (size_t i = 0; i < operation->inserted.graph_count; i++)
        fill_graph(modification, &operation->inserted.graphs[i], solution, modification->inserted);
    modification->blank_scope++;
    arena_reset(&modification->labels);
    return memory_check(&modification->memory, 0, error);
}

static bool gather(const Updater *updater, Modification *modification, GError **error)
{
    const Operation *operation = modification->operation;
    const RunOptions *run = &updater->options->run;
    if (!operation->where)
        return take_solution(modification, &(Term){0}, error);
    if (run->dataset && (operation->where->dataset.given || operation->target.kind != TERM_NONE))
        return fail(error, ERROR_INVALID,
                    "an update with USING or WITH cannot also have using-graph-uri or using-named-graph-uri");
    return query_select(operation->where, updater->txn, run, take_solution, modification, error);
}

bool updater_modify(const Updater *updater, const Operation *operation, GError **error)
{
    g_auto(Modification) modification = {
        .operation = operation,
        .memory.max_bytes = updater->options->run.memory_limit,
        .blank_scope = blank_scope_new(),
    };
    modification.deleted = changes_new(&modification.memory);
    modification.inserted = changes_new(&modification.memory);
    return gather(updater, &modification, error) &&
           txn_remove(updater->txn, modification.deleted, &updater->counts->removed, error) &&
           txn_insert(updater->txn, modification.inserted, &updater->counts->inserted, error);
}
