#include "redland/model.h"

#include "redland/node.h"
#include "redland/session.h"
#include "redland/storage.h"

/* Not "gptkb": an installed module would take that name first, and with its own copy of the store's
 * code it would open a KB a second time in this process. */
#define STORAGE_NAME "gptkb-built-in"

static GError *last_error;

static int remember_error(G_GNUC_UNUSED void *unused, librdf_log_message *message)
{
    if (librdf_log_message_level(message) >= LIBRDF_LOG_ERROR) {
        int code = librdf_log_message_code(message) - SESSION_LOG_CODE;
        g_clear_error(&last_error);
        last_error = g_error_new_literal(GPTKB_ERROR, code >= 0 ? code : ERROR_INVALID,
                                         librdf_log_message_message(message));
    }
    return 1;
}

static void on_new_raptor(G_GNUC_UNUSED void *unused, raptor_world *raptor)
{
    configure_raptor(raptor);
}

librdf_world *redland_world(void)
{
    static librdf_world *world;
    if (!world) {
        world = librdf_new_world();
        librdf_world_set_logger(world, NULL, remember_error);
        librdf_world_set_raptor_init_handler(world, NULL, on_new_raptor);
        librdf_world_open(world);
        storage_register(world, STORAGE_NAME);
    }
    return world;
}

bool redland_fail(GError **error)
{
    if (!last_error)
        return fail(error, ERROR_INVALID, "Redland failed without saying why");
    g_propagate_error(error, g_steal_pointer(&last_error));
    return false;
}

librdf_model *redland_open(const char *path, StoreMode mode, GError **error)
{
    librdf_world *world = redland_world();
    librdf_storage *storage =
        librdf_new_storage(world, STORAGE_NAME, path, mode == STORE_CREATE ? "create='yes'" : NULL);
    librdf_model *model = storage ? librdf_new_model(world, storage, NULL) : NULL;
    if (storage)
        librdf_free_storage(storage); /* the model keeps its own reference */
    if (!model)
        redland_fail(error);
    return model;
}

static bool change(librdf_model *model, const Quad *quad,
                   int (*in_default)(librdf_model *, librdf_statement *),
                   int (*in_context)(librdf_model *, librdf_node *, librdf_statement *), GError **error)
{
    librdf_world *world = redland_world();
    librdf_statement statement;
    librdf_statement_init(world, &statement);
    statement.subject = redland_node(world, &quad->subject);
    statement.predicate = redland_node(world, &quad->predicate);
    statement.object = redland_node(world, &quad->object);
    statement.graph = redland_node(world, &quad->graph);
    int status =
        statement.graph ? in_context(model, statement.graph, &statement) : in_default(model, &statement);
    librdf_statement_clear(&statement);
    return status == 0 || redland_fail(error);
}

bool redland_add(librdf_model *model, const Quad *quad, GError **error)
{
    return change(model, quad, librdf_model_add_statement, librdf_model_context_add_statement, error);
}

bool redland_remove(librdf_model *model, const Quad *quad, GError **error)
{
    return change(model, quad, librdf_model_remove_statement, librdf_model_context_remove_statement, error);
}

Txn *redland_txn(librdf_model *model, GError **error)
{
    Txn *txn = librdf_model_transaction_get_handle(model);
    if (!txn)
        redland_fail(error);
    return txn;
}
