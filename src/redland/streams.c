#include "redland/streams.h"

#include "redland/node.h"

typedef struct {
    SessionReading *reading;
    librdf_statement statement; /* not on the heap, so that librdf copies it rather than sharing it */
    bool is_at_end;
} MatchStream;

static int match_is_end(void *context)
{
    const MatchStream *stream = context;
    return stream->is_at_end;
}

/* Neighbours mostly share their subject or predicate, whose node is then kept. */
static void set_node(librdf_world *world, librdf_node **node, const Term *term)
{
    Term present = term_of_raptor(*node);
    if (term_equal(&present, term))
        return;
    raptor_free_term(*node);
    *node = redland_node(world, term);
}

static const Quad *next_quad(SessionReading *reading, GError **error)
{
    if (!reading->txn) {
        g_set_error(error, GPTKB_ERROR, ERROR_INVALID,
                    "a stream cannot go on after the transaction in which it was opened");
        return NULL;
    }
    const Quad *quad = matches_next(reading->matches);
    if (!quad)
        txn_check(reading->txn, error);
    return quad;
}

static int match_next(void *context)
{
    MatchStream *stream = context;
    librdf_storage *storage = stream->reading->session->storage;
    GError *error = NULL;
    const Quad *quad = next_quad(stream->reading, &error);
    stream->is_at_end = !quad;
    session_report(storage, error);
    if (quad) {
        librdf_world *world = librdf_storage_get_world(storage);
        set_node(world, &stream->statement.subject, &quad->subject);
        set_node(world, &stream->statement.predicate, &quad->predicate);
        set_node(world, &stream->statement.object, &quad->object);
        set_node(world, &stream->statement.graph, &quad->graph);
    }
    return stream->is_at_end;
}

static void *match_get(void *context, int what)
{
    MatchStream *stream = context;
    if (what == LIBRDF_STREAM_GET_METHOD_GET_CONTEXT)
        return stream->statement.graph;
    return what == LIBRDF_STREAM_GET_METHOD_GET_OBJECT ? &stream->statement : NULL;
}

static void match_finish(void *context)
{
    MatchStream *stream = context;
    librdf_statement_clear(&stream->statement);
    session_reading_free(stream->reading);
    g_free(stream);
}

librdf_stream *stream_of_matches(Session *session, const Quad *pattern, MatchScope scope, GError **error)
{
    SessionReading *reading = session_read(session, error);
    if (!reading)
        return NULL;
    librdf_world *world = librdf_storage_get_world(session->storage);
    MatchStream *stream = g_new0(MatchStream, 1);
    stream->reading = reading;
    librdf_statement_init(world, &stream->statement);
    reading->matches = txn_match(reading->txn, pattern, scope);
    match_next(stream);
    return librdf_new_stream(world, stream, match_is_end, match_next, match_get, match_finish);
}

static int context_is_end(void *nodes)
{
    return g_queue_is_empty(nodes);
}

static int context_next(void *nodes)
{
    raptor_free_term(g_queue_pop_head(nodes));
    return g_queue_is_empty(nodes);
}

static void *context_get(void *nodes, int what)
{
    return what == LIBRDF_ITERATOR_GET_METHOD_GET_OBJECT ? g_queue_peek_head(nodes) : NULL;
}

static void context_finish(void *nodes)
{
    g_queue_free_full(nodes, (GDestroyNotify)raptor_free_term);
}

librdf_iterator *iterator_of_contexts(Session *session, GError **error)
{
    g_autoptr(SessionReading) reading = session_read(session, error);
    if (!reading)
        return NULL;
    librdf_world *world = librdf_storage_get_world(session->storage);
    g_auto(Arena) arena = {0};
    g_autoptr(GArray) graphs = txn_graphs(reading->txn, &arena);
    GQueue *nodes = g_queue_new();
    for (guint i = 0; i < graphs->len; i++) {
        Quad pattern = {.graph = g_array_index(graphs, Term, i)};
        if (txn_count(reading->txn, &pattern, MATCH_ONE_GRAPH))
            g_queue_push_tail(nodes, redland_node(world, &pattern.graph));
    }
    if (txn_check(reading->txn, error))
        return librdf_new_iterator(world, nodes, context_is_end, context_next, context_get, context_finish);
    context_finish(nodes);
    return NULL;
}
