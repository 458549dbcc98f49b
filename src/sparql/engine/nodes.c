/* The subjects and objects of a graph, which is what an empty path between two variables matches. */
#include "sparql/engine/steps.h"

typedef struct {
    Cursor *subjects, *objects;
} Nodes;

/* UINT32_MAX if there is none. */
static TermId first_from(Cursor *cursor, TermId id)
{
    Window window;
    cursor_seek(cursor, (Row){{id}});
    return cursor_window(cursor, ROW_END, &window) ? window.column[0][0] : UINT32_MAX;
}

static TermId node_from(const Nodes *nodes, TermId id)
{
    TermId subject = first_from(nodes->subjects, id);
    TermId object = subject == id ? id : first_from(nodes->objects, id);
    return MIN(subject, object);
}

static bool emit_nodes(Stage *stage, const Batch *batch, const Nodes *nodes, uint32_t row)
{
    Variable variable = ((const NodesStep *)stage->step)->variable;
    TermId given = batch->columns[variable][row];
    TermId end = given ? given + 1 : UINT32_MAX;
    for (TermId node = given; node < end && (node = node_from(nodes, node)) < end; node++) {
        if (!stage_reserve(stage, batch, 1))
            return false;
        if (set_has(stage->step->binds, variable))
            stage_column(stage, variable)[stage->out.count] = node;
        stage->rows[stage->out.count++] = row;
    }
    return true;
}

static bool push_nodes(Stage *stage, const Batch *batch)
{
    const Scope *scope = ((const NodesStep *)stage->step)->scope;
    g_autoptr(Cursor) subjects = scope_cursor(scope, stage->run->txn, ORDER_SPO);
    g_autoptr(Cursor) objects = scope_cursor(scope, stage->run->txn, ORDER_OPS);
    for (uint32_t row = 0; row < batch->count; row++)
        if (!emit_nodes(stage, batch, &(Nodes){subjects, objects}, row))
            return false;
    return stage_flush(stage, batch);
}

const StepClass nodes_class = {"nodes", sizeof(Stage), push_nodes, .close = NULL};
