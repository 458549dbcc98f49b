/* The KB of the facts on which enough runs agree. */
#include "analyze/runs.h"

#include "analyze/notes.h"
#include "kb/statements.h"

#define SUPPORT_GRAPH "support"

typedef struct {
    const Runs *runs;
    size_t least_support;
    const Vocabulary *vocabulary;
    uint64_t facts;
    Notes notes;
    Statements *statements;
    bool *is_named; /* by number of label */
    GString *buffers[3];
} Consensus;

static Text spelling_of(const Label *label)
{
    return text_of(label->spelling ? label->spelling : label->key);
}

static bool name_entity(Consensus *consensus, const Label *label, GError **error)
{
    if (consensus->is_named[label->number])
        return true;
    consensus->is_named[label->number] = true;
    return statements_add_entity(consensus->statements, spelling_of(label), label->layer, TEXT(""), error);
}

static bool write_fact(Consensus *consensus, const Sighting *sightings, size_t support, GError **error)
{
    const Vocabulary *vocabulary = consensus->vocabulary;
    Label *const *labels = (void *)consensus->runs->labels->pdata;
    const Label *subject = labels[sightings->key[0]], *object = labels[sightings->key[2]];
    size_t as_iri = 0;
    for (size_t i = 0; i < support; i++)
        as_iri += sightings[i].is_marked;
    Quad fact = {
        .subject = vocabulary_entity(vocabulary, spelling_of(subject), consensus->buffers[0]),
        .predicate =
            vocabulary_relation(vocabulary, text_of(labels[sightings->key[1]]->key), consensus->buffers[1]),
    };
    bool is_iri = 2 * as_iri >= support || object->literal.kind == TERM_NONE ||
                  term_equal(&fact.predicate, &vocabulary->instance_of);
    fact.object =
        is_iri ? vocabulary_entity(vocabulary, spelling_of(object), consensus->buffers[2]) : object->literal;

    g_autofree char *name = g_strdup_printf("fact%" G_GUINT64_FORMAT, ++consensus->facts);
    Term node = term_blank(text_of(name));
    notes_add_triple(&consensus->notes, &node, &fact);
    notes_add_integer(&consensus->notes, &node, "supportingRuns", support);
    if (consensus->notes.error) {
        g_propagate_error(error, consensus->notes.error);
        return false;
    }
    return consensus->notes.sink(consensus->notes.context, &fact, error) &&
           name_entity(consensus, subject, error) && (!is_iri || name_entity(consensus, object, error));
}

static bool send_consensus(void *context, QuadSink sink, void *sink_context, GError **error)
{
    Consensus *consensus = context;
    g_autoptr(Statements) statements = statements_new(consensus->vocabulary, sink, sink_context);
    consensus->statements = statements;
    consensus->notes = (Notes){consensus->vocabulary, SUPPORT_GRAPH, sink, sink_context, NULL};
    const Overlap *triples = &consensus->runs->sets[SET_TRIPLES];
    for (size_t first = 0, support = 0; first < triples->sightings->len; first += support) {
        support = overlap_support(triples, first);
        if (support >= consensus->least_support &&
            !write_fact(consensus, &g_array_index(triples->sightings, Sighting, first), support, error))
            return false;
    }
    return true;
}

bool runs_write_consensus(const Runs *runs, size_t least_support, const char *path, uint64_t *facts,
                          GError **error)
{
    g_autoptr(Store) store = store_open(path, STORE_CREATE, error);
    g_autoptr(Txn) txn = store ? txn_begin_write(store, error) : NULL;
    if (!txn)
        return false;
    if (txn_count(txn, &(Quad){0}, MATCH_ALL_GRAPHS))
        return fail(error, ERROR_INVALID, "%s already holds triples; give --into a new folder", path);
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);
    g_autofree bool *is_named = g_new0(bool, runs->labels->len);
    g_autoptr(GString) subject = g_string_new(NULL);
    g_autoptr(GString) relation = g_string_new(NULL);
    g_autoptr(GString) object = g_string_new(NULL);
    Consensus consensus = {runs, least_support, vocabulary, .is_named = is_named,
                           .buffers = {subject, relation, object}};
    bool is_written = txn_load(txn, send_consensus, &consensus, NULL, error) && txn_commit(txn, error);
    *facts = consensus.facts;
    return is_written;
}
