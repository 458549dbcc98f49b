/* The quads are read from a snapshot of the store as it was, so that none is moved twice even when one
 * address lies under the other. Each graph is cleared, and filled again by the bulk loader. */
#include "kb/rebase.h"

#include "rdf/prefixes.h"

typedef struct {
    Txn *snapshot;
    Text old_base, new_base;
    Arena arena; /* the moved IRIs of one quad */
} Move;

static bool is_ours(const Move *move, const Term *term)
{
    if (term->kind != TERM_IRI || !text_has_prefix(term->text, move->old_base))
        return false;
    Text path = text_from(term->text, move->old_base.length);
    return text_has_prefix(path, TEXT(ENTITY_PATH)) || text_has_prefix(path, TEXT(PROPERTY_PATH));
}

static Term moved(Move *move, const Term *term)
{
    if (!is_ours(move, term))
        return *term;
    Text path = text_from(term->text, move->old_base.length);
    size_t length = move->new_base.length + path.length;
    char *iri = arena_bytes(&move->arena, length);
    memcpy(mempcpy(iri, move->new_base.data, move->new_base.length), path.data, path.length);
    return term_iri((Text){iri, length});
}

static bool send_moved_quads(void *context, QuadSink sink, void *sink_context, GError **error)
{
    Move *move = context;
    g_autoptr(Matches) matches = txn_match(move->snapshot, &(Quad){0}, MATCH_ALL_GRAPHS);
    for (const Quad *old; (old = matches_next(matches));) {
        arena_reset(&move->arena);
        const Quad quad = {moved(move, &old->subject), moved(move, &old->predicate),
                           moved(move, &old->object), moved(move, &old->graph)};
        if (!sink(sink_context, &quad, error))
            return false;
    }
    return txn_check(move->snapshot, error);
}

static bool empty_graphs(Txn *txn, Move *move, GError **error)
{
    g_auto(Arena) arena = {0};
    g_autoptr(GArray) graphs = txn_graphs(txn, &arena);
    for (guint i = 0; i < graphs->len; i++)
        if (!txn_drop_graph(txn, &g_array_index(graphs, Term, i), error))
            return false;
    for (guint i = 0; i < graphs->len; i++) {
        Term graph = moved(move, &g_array_index(graphs, Term, i));
        if (!txn_create_graph(txn, &graph, error))
            return false;
    }
    return txn_clear_graph(txn, &(Term){0}, error);
}

bool kb_rebase(Store *store, Txn *txn, const char *old_base, const char *new_base, GError **error)
{
    g_autoptr(Txn) snapshot = txn_begin_read(store, error);
    Move move = {snapshot, text_of(old_base), text_of(new_base), {0}};
    bool done =
        snapshot && empty_graphs(txn, &move, error) && txn_load(txn, send_moved_quads, &move, NULL, error);
    arena_clear(&move.arena);
    return done;
}
