/* Runs the operations of a request in order. Those on whole graphs are here. */
#include "sparql/update/updater.h"

/* Large steps are cheapest for the store; this bounds the memory of one. */
enum { COPY_STEP_QUADS = 1 << 21 };

static const Term default_graph = {0};

static uint64_t count_graph(const Updater *updater, const Term *graph)
{
    return txn_count(updater->txn, &(Quad){.graph = *graph}, MATCH_ONE_GRAPH);
}

/* What an operation gives when it lacks `graph`. */
static bool lack_graph(const Operation *operation, const Term *graph, GError **error)
{
    return operation->silent ||
           fail(error, ERROR_NOT_FOUND, "there is no graph <%.*s>; SILENT would let that pass",
                TEXT_ARGS(graph->text));
}

static bool empty_graph(const Updater *updater, const Term *graph, bool drops, GError **error)
{
    updater->counts->removed += count_graph(updater, graph);
    return drops ? txn_drop_graph(updater->txn, graph, error) : txn_clear_graph(updater->txn, graph, error);
}

static bool clear_or_drop(const Updater *updater, const Operation *operation, GError **error)
{
    const bool drops = operation->kind == OPERATION_DROP;
    if (operation->choice == GRAPHS_ONE)
        return txn_has_graph(updater->txn, &operation->target)
                   ? empty_graph(updater, &operation->target, drops, error)
                   : lack_graph(operation, &operation->target, error);
    g_auto(Arena) arena = {0};
    g_autoptr(GArray) graphs = txn_graphs(updater->txn, &arena);
    if (operation->choice == GRAPHS_ALL)
        g_array_append_val(graphs, default_graph);
    for (size_t i = 0; i < graphs->len; i++)
        if (!run_options_check(&updater->options->run, error) ||
            !empty_graph(updater, &g_array_index(graphs, Term, i), drops, error))
            return false;
    return true;
}

static bool create(const Updater *updater, const Operation *operation, GError **error)
{
    if (!txn_has_graph(updater->txn, &operation->target))
        return txn_create_graph(updater->txn, &operation->target, error);
    return operation->silent ||
           fail(error, ERROR_INVALID, "the graph <%.*s> exists already; SILENT would let that pass",
                TEXT_ARGS(operation->target.text));
}

static bool add_graph(const Updater *updater, const Term *source, const Term *target, GError **error)
{
    g_autoptr(Changes) changes = changes_new(NULL);
    g_autoptr(Matches) matches = txn_match(updater->txn, &(Quad){.graph = *source}, MATCH_ONE_GRAPH);
    for (const Quad *quad; (quad = matches_next(matches));) {
        changes_add(changes, &(Quad){quad->subject, quad->predicate, quad->object, *target});
        if (changes_count(changes) == COPY_STEP_QUADS &&
            !(run_options_check(&updater->options->run, error) &&
              txn_insert(updater->txn, changes, &updater->counts->inserted, error)))
            return false;
    }
    return txn_insert(updater->txn, changes, &updater->counts->inserted, error);
}

/* ADD, MOVE and COPY. */
static bool transfer(const Updater *updater, const Operation *operation, GError **error)
{
    const Term *source = &operation->source;
    const Term *target = &operation->target;
    if (!txn_has_graph(updater->txn, source))
        return lack_graph(operation, source, error);
    if (term_equal(source, target))
        return true;
    return txn_create_graph(updater->txn, target, error) &&
           (operation->kind == OPERATION_ADD || empty_graph(updater, target, false, error)) &&
           add_graph(updater, source, target, error) &&
           (operation->kind != OPERATION_MOVE || empty_graph(updater, source, true, error));
}

static bool (*const runners[])(const Updater *updater, const Operation *operation, GError **error) = {
    [OPERATION_MODIFY] = updater_modify, [OPERATION_LOAD] = updater_load, [OPERATION_CLEAR] = clear_or_drop,
    [OPERATION_DROP] = clear_or_drop,    [OPERATION_CREATE] = create,     [OPERATION_ADD] = transfer,
    [OPERATION_MOVE] = transfer,         [OPERATION_COPY] = transfer,
};

bool update_run(const Update *update, Txn *txn, const UpdateOptions *options, UpdateCounts *counts,
                GError **error)
{
    const Updater updater = {txn, options, counts};
    for (size_t i = 0; i < update->operation_count; i++) {
        const Operation *operation = &update->operations[i];
        if (run_options_check(&options->run, error) && runners[operation->kind](&updater, operation, error))
            continue;
        if (update->operation_count > 1)
            g_prefix_error(error, "operation %zu of %zu: ", i + 1, update->operation_count);
        return false;
    }
    return txn_check(txn, error);
}
