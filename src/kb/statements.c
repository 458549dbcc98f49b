#include "kb/statements.h"

#include "kb/merged.h"

struct Statements {
    const Vocabulary *vocabulary;
    QuadSink sink;
    void *context;
    GString *subject, *predicate, *object;
    Changes *removed, *added; /* by corrections */
    MergedNames *merged;      /* or NULL */
    Arena arena;
};

Statements *statements_new(const Vocabulary *vocabulary, QuadSink sink, void *context)
{
    Statements *statements = g_new(Statements, 1);
    *statements = (Statements){.vocabulary = vocabulary,
                               .sink = sink,
                               .context = context,
                               .subject = g_string_new(NULL),
                               .predicate = g_string_new(NULL),
                               .object = g_string_new(NULL),
                               .removed = changes_new(NULL),
                               .added = changes_new(NULL)};
    return statements;
}

void statements_free(Statements *statements)
{
    if (!statements)
        return;
    g_string_free(statements->subject, true);
    g_string_free(statements->predicate, true);
    g_string_free(statements->object, true);
    changes_free(statements->removed);
    changes_free(statements->added);
    merged_names_free(statements->merged);
    arena_clear(&statements->arena);
    g_free(statements);
}

void statements_follow_merges(Statements *statements, Txn *txn)
{
    statements->merged = merged_names_new(txn, statements->vocabulary->prefixes);
}

static bool emit(Statements *statements, Quad quad, QuadSink sink, void *context, GError **error)
{
    if (statements->merged) {
        arena_reset(&statements->arena);
        if (!merged_names_apply(statements->merged, &quad, &statements->arena))
            return true;
    }
    return sink(context, &quad, error);
}

static bool gather(void *changes, const Quad *quad, GError **error G_GNUC_UNUSED)
{
    changes_add(changes, quad);
    return true;
}

static bool is_merged_class(Statements *statements, const Term *class)
{
    return statements->merged &&
           merged_into(statements->merged, MERGED_CLASS, class, &statements->arena).kind != TERM_NONE;
}

static bool add(Statements *statements, Term subject, Term predicate, Term object, GError **error)
{
    const Quad quad = {.subject = subject, .predicate = predicate, .object = object};
    return emit(statements, quad, statements->sink, statements->context, error);
}

bool statements_add_fact(Statements *statements, Text subject, Text relation, Text object, bool is_entity,
                         GError **error)
{
    const Vocabulary *vocabulary = statements->vocabulary;
    Term predicate = vocabulary_relation(vocabulary, relation, statements->predicate);
    if (!vocabulary_is_fact(vocabulary, &predicate))
        return true;
    bool is_class = term_equal(&predicate, &vocabulary->instance_of);
    Term value = is_entity || is_class ? vocabulary_entity(vocabulary, object, statements->object)
                                       : term_string(object);
    if (is_class && !is_entity && !is_merged_class(statements, &value) &&
        !add(statements, value, vocabulary->label, term_string(object), error))
        return false;
    return add(statements, vocabulary_entity(vocabulary, subject, statements->subject), predicate, value,
               error);
}

static bool send_position(Statements *statements, Term entity, int layer, Text parent, QuadSink sink,
                          void *context, GError **error)
{
    const Vocabulary *vocabulary = statements->vocabulary;
    char digits[sizeof "-2147483648"];
    g_snprintf(digits, sizeof digits, "%d", layer);
    const Quad in_layer = {.subject = entity,
                           .predicate = vocabulary->bfs_layer,
                           .object = term_typed(text_of(digits), TEXT(XSD_NS "integer"))};
    const Quad under_parent = {
        .subject = entity,
        .predicate = vocabulary->bfs_parent,
        .object = vocabulary_entity(vocabulary, parent.length ? parent : TEXT(""), statements->object)};
    return (layer < 0 || emit(statements, in_layer, sink, context, error)) &&
           (!parent.length || emit(statements, under_parent, sink, context, error));
}

bool statements_add_entity(Statements *statements, Text label, int layer, Text parent, GError **error)
{
    Term entity = vocabulary_entity(statements->vocabulary, label, statements->subject);
    return add(statements, entity, statements->vocabulary->label, term_string(label), error) &&
           send_position(statements, entity, layer, parent, statements->sink, statements->context, error);
}

void statements_promote(Statements *statements, Txn *txn, Text label)
{
    Term entity = vocabulary_entity(statements->vocabulary, label, statements->object);
    g_autoptr(Matches) matches = txn_match(txn, &(Quad){.object = term_string(label)}, MATCH_ONE_GRAPH);
    for (const Quad *quad; (quad = matches_next(matches));) {
        if (vocabulary_is_fact(statements->vocabulary, &quad->predicate)) {
            changes_add(statements->removed, quad);
            emit(statements, (Quad){quad->subject, quad->predicate, entity, quad->graph}, gather,
                 statements->added, NULL);
        }
    }
}

/* Whether there was any. */
static bool remove_all(Statements *statements, Txn *txn, Term subject, Term predicate)
{
    bool found = false;
    g_autoptr(Matches) matches =
        txn_match(txn, &(Quad){.subject = subject, .predicate = predicate}, MATCH_ONE_GRAPH);
    for (const Quad *quad; (quad = matches_next(matches)); found = true)
        changes_add(statements->removed, quad);
    return found;
}

void statements_move(Statements *statements, Txn *txn, Text label, int layer, Text parent)
{
    const Vocabulary *vocabulary = statements->vocabulary;
    Term entity = vocabulary_entity(vocabulary, label, statements->subject);
    if (remove_all(statements, txn, entity, vocabulary->bfs_layer)) {
        remove_all(statements, txn, entity, vocabulary->bfs_parent);
        send_position(statements, entity, layer, parent, gather, statements->added, NULL);
    }
}

bool statements_correct(Statements *statements, Txn *txn, GError **error)
{
    return txn_remove(txn, statements->removed, NULL, error) &&
           txn_insert(txn, statements->added, NULL, error);
}
