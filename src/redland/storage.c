/* The methods that librdf calls. Those that are left out, such as find_targets and has_arc_in,
 * librdf answers through find_statements, which has an index for every pattern. */
#include "redland/storage.h"

#include "redland/node.h"
#include "redland/streams.h"

#include <limits.h>
#include <rdf_storage_module.h>

static Session *session_of(librdf_storage *storage)
{
    return librdf_storage_get_instance(storage);
}

/* A NULL statement, or a NULL part of one, is a wildcard. */
static Quad quad_of(const librdf_statement *statement, const librdf_node *context)
{
    if (!statement)
        return (Quad){.graph = term_of_raptor(context)};
    return (Quad){term_of_raptor(statement->subject), term_of_raptor(statement->predicate),
                  term_of_raptor(statement->object), term_of_raptor(context)};
}

/* ---- Reading ---- */

/* Over all graphs. Negative after an error. */
static int count(librdf_storage *storage, const librdf_statement *statement)
{
    GError *error = NULL;
    g_autoptr(SessionReading) reading = session_read(session_of(storage), &error);
    Quad pattern = quad_of(statement, NULL);
    uint64_t matches = reading ? txn_count(reading->txn, &pattern, MATCH_ALL_GRAPHS) : 0;
    if (!reading || !txn_check(reading->txn, &error))
        return -session_report(storage, error);
    return (int)MIN(matches, INT_MAX);
}

static int size(librdf_storage *storage)
{
    return count(storage, NULL);
}

static int contains_statement(librdf_storage *storage, librdf_statement *statement)
{
    return count(storage, statement) > 0;
}

static librdf_stream *find_statements_in_context(librdf_storage *storage, librdf_statement *statement,
                                                 librdf_node *context)
{
    GError *error = NULL;
    Quad pattern = quad_of(statement, context);
    librdf_stream *stream = stream_of_matches(session_of(storage), &pattern,
                                              context ? MATCH_ONE_GRAPH : MATCH_ALL_GRAPHS, &error);
    session_report(storage, error);
    return stream;
}

static librdf_stream *find_statements(librdf_storage *storage, librdf_statement *statement)
{
    return find_statements_in_context(storage, statement, NULL);
}

static librdf_stream *context_serialise(librdf_storage *storage, librdf_node *context)
{
    return find_statements_in_context(storage, NULL, context);
}

static librdf_stream *serialise(librdf_storage *storage)
{
    return find_statements_in_context(storage, NULL, NULL);
}

static librdf_iterator *get_contexts(librdf_storage *storage)
{
    GError *error = NULL;
    librdf_iterator *iterator = iterator_of_contexts(session_of(storage), &error);
    session_report(storage, error);
    return iterator;
}

static librdf_node *get_feature(librdf_storage *storage, librdf_uri *feature)
{
    if (!feature || strcmp((const char *)librdf_uri_as_string(feature), LIBRDF_MODEL_FEATURE_CONTEXTS) != 0)
        return NULL;
    Term yes = term_string(TEXT("1"));
    return redland_node(librdf_storage_get_world(storage), &yes);
}

/* ---- Writing ---- */

static bool check_quad(const Quad *quad, GError **error)
{
    if (!term_is_resource(&quad->subject) || quad->predicate.kind != TERM_IRI ||
        quad->object.kind == TERM_NONE)
        return fail(
            error, ERROR_INVALID,
            "a statement needs a URI or blank node as its subject, a URI as its predicate, and an object");
    if (term_is_literal(&quad->graph))
        return fail(error, ERROR_INVALID, "a context must be a URI or a blank node");
    return term_check(&quad->subject, error) && term_check(&quad->predicate, error) &&
           term_check(&quad->object, error) && term_check(&quad->graph, error);
}

/* The arguments of a call that writes. */
typedef struct {
    librdf_node *context;
    librdf_statement *statement;
    librdf_stream *stream;
} Arguments;

typedef bool (*Write)(Session *session, Arguments arguments, GError **error);

static bool add_one(Session *session, Arguments arguments, GError **error)
{
    Quad quad = quad_of(arguments.statement, arguments.context);
    return check_quad(&quad, error) && session_change(session, CHANGE_ADD, &quad, error);
}

static bool add_all(Session *session, Arguments arguments, GError **error)
{
    for (; !librdf_stream_end(arguments.stream); librdf_stream_next(arguments.stream)) {
        arguments.statement = librdf_stream_get_object(arguments.stream);
        if (!add_one(session, arguments, error))
            return false;
    }
    return true;
}

static bool remove_one(Session *session, Arguments arguments, GError **error)
{
    Quad quad = quad_of(arguments.statement, arguments.context);
    return check_quad(&quad, error) && session_change(session, CHANGE_REMOVE, &quad, error);
}

static bool remove_all(Session *session, Arguments arguments, GError **error)
{
    Term graph = term_of_raptor(arguments.context);
    return session_drop_graph(session, &graph, error);
}

/* In the running transaction, or else in one of its own. */
static int run_write(librdf_storage *storage, Write write, Arguments arguments)
{
    Session *session = session_of(storage);
    GError *error = NULL;
    if (session->txn)
        write(session, arguments, &error);
    else if (!session_begin(session, &error) || !write(session, arguments, &error) ||
             !session_commit(session, &error))
        session_rollback(session);
    return session_report(storage, error);
}

static int context_add_statement(librdf_storage *storage, librdf_node *context, librdf_statement *statement)
{
    return run_write(storage, add_one, (Arguments){context, .statement = statement});
}

static int context_add_statements(librdf_storage *storage, librdf_node *context, librdf_stream *stream)
{
    return run_write(storage, add_all, (Arguments){context, .stream = stream});
}

static int context_remove_statement(librdf_storage *storage, librdf_node *context,
                                    librdf_statement *statement)
{
    return run_write(storage, remove_one, (Arguments){context, .statement = statement});
}

static int context_remove_statements(librdf_storage *storage, librdf_node *context)
{
    return run_write(storage, remove_all, (Arguments){.context = context});
}

static int add_statement(librdf_storage *storage, librdf_statement *statement)
{
    return context_add_statement(storage, NULL, statement);
}

static int add_statements(librdf_storage *storage, librdf_stream *stream)
{
    return context_add_statements(storage, NULL, stream);
}

static int remove_statement(librdf_storage *storage, librdf_statement *statement)
{
    return context_remove_statement(storage, NULL, statement);
}

/* ---- Transactions ---- */

static int run_step(librdf_storage *storage, bool (*step)(Session *session, GError **error))
{
    GError *error = NULL;
    step(session_of(storage), &error);
    return session_report(storage, error);
}

static int transaction_start(librdf_storage *storage)
{
    return run_step(storage, session_begin);
}

static int transaction_commit(librdf_storage *storage)
{
    return run_step(storage, session_commit);
}

static int transaction_rollback(librdf_storage *storage)
{
    session_rollback(session_of(storage));
    return 0;
}

static void *transaction_get_handle(librdf_storage *storage)
{
    return run_step(storage, session_flush) == 0 ? session_of(storage)->txn : NULL;
}

/* ---- Opening ---- */

static bool has_option(librdf_hash *options, const char *name, bool value)
{
    return options && librdf_hash_get_as_boolean(options, name) == value;
}

static bool open_session(librdf_storage *storage, const char *path, librdf_hash *options, GError **error)
{
    if (!path || !*path)
        return fail(error, ERROR_USAGE, "the storage's name must be the folder of a KB");
    bool is_new = has_option(options, "new", true);
    Store *store = store_open(
        path, is_new || has_option(options, "create", true) ? STORE_CREATE : STORE_EXISTING, error);
    if (!store)
        return false;
    librdf_storage_set_instance(storage, session_new(storage, store, !has_option(options, "write", false)));
    /* Redland's other storages are emptied here, but a KB may have cost a great deal. */
    if (is_new && size(storage) != 0)
        return fail(
            error, ERROR_INVALID,
            "%s has statements, which new='yes' will not erase; leave the option out, or delete the folder",
            path);
    return true;
}

static int init(librdf_storage *storage, const char *path, librdf_hash *options)
{
    GError *error = NULL;
    open_session(storage, path, options, &error);
    if (options)
        librdf_free_hash(options);
    return session_report(storage, error);
}

static void terminate(librdf_storage *storage)
{
    session_free(session_of(storage));
}

static int attach_model(G_GNUC_UNUSED librdf_storage *storage, G_GNUC_UNUSED librdf_model *model)
{
    return 0;
}

static void fill_factory(librdf_storage_factory *factory)
{
    *factory = (librdf_storage_factory){
        .version = LIBRDF_STORAGE_INTERFACE_VERSION,
        .name = factory->name,
        .label = factory->label,
        .init = init,
        .terminate = terminate,
        .open = attach_model,
        .close = transaction_rollback,
        .size = size,
        .contains_statement = contains_statement,
        .serialise = serialise,
        .context_serialise = context_serialise,
        .find_statements = find_statements,
        .find_statements_in_context = find_statements_in_context,
        .get_contexts = get_contexts,
        .get_feature = get_feature,
        .add_statement = add_statement,
        .add_statements = add_statements,
        .remove_statement = remove_statement,
        .context_add_statement = context_add_statement,
        .context_add_statements = context_add_statements,
        .context_remove_statement = context_remove_statement,
        .context_remove_statements = context_remove_statements,
        .transaction_start = transaction_start,
        .transaction_commit = transaction_commit,
        .transaction_rollback = transaction_rollback,
        .transaction_get_handle = transaction_get_handle,
    };
}

void storage_register(librdf_world *world, const char *name)
{
    librdf_storage_register_factory(world, name, "A gptkb knowledge base", fill_factory);
}
