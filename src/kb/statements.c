#include "kb/statements.h"

struct Statements {
    const Vocabulary *vocabulary;
    QuadSink sink;
    void *context;
    GString *subject, *predicate, *object;
};

Statements *statements_new(const Vocabulary *vocabulary, QuadSink sink, void *context)
{
    Statements *statements = g_new(Statements, 1);
    *statements =
        (Statements){vocabulary, sink, context, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
    return statements;
}

void statements_free(Statements *statements)
{
    if (!statements)
        return;
    g_string_free(statements->subject, true);
    g_string_free(statements->predicate, true);
    g_string_free(statements->object, true);
    g_free(statements);
}

static bool add(Statements *statements, Term subject, Term predicate, Term object, GError **error)
{
    const Quad quad = {.subject = subject, .predicate = predicate, .object = object};
    return statements->sink(statements->context, &quad, error);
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
    if (is_class && !is_entity && !add(statements, value, vocabulary->label, term_string(object), error))
        return false;
    return add(statements, vocabulary_entity(vocabulary, subject, statements->subject), predicate, value,
               error);
}

bool statements_add_entity(Statements *statements, Text label, int layer, Text parent, GError **error)
{
    const Vocabulary *vocabulary = statements->vocabulary;
    Term entity = vocabulary_entity(vocabulary, label, statements->subject);
    char digits[sizeof "-2147483648"];
    g_snprintf(digits, sizeof digits, "%d", layer);
    Term number = term_typed(text_of(digits), TEXT(XSD_NS "integer"));
    return add(statements, entity, vocabulary->label, term_string(label), error) &&
           (layer < 0 || add(statements, entity, vocabulary->bfs_layer, number, error)) &&
           (!parent.length || add(statements, entity, vocabulary->bfs_parent,
                                  vocabulary_entity(vocabulary, parent, statements->object), error));
}

static void gather(Txn *txn, Quad pattern, Changes *found)
{
    g_autoptr(Matches) matches = txn_match(txn, &pattern, MATCH_ONE_GRAPH);
    for (const Quad *quad; (quad = matches_next(matches));)
        changes_add(found, quad);
}

static void gather_facts_with_literal(const Vocabulary *vocabulary, Txn *txn, Text label, Term entity,
                                      Changes *removed, Changes *added)
{
    g_autoptr(Matches) matches = txn_match(txn, &(Quad){.object = term_string(label)}, MATCH_ONE_GRAPH);
    for (const Quad *quad; (quad = matches_next(matches));) {
        if (vocabulary_is_fact(vocabulary, &quad->predicate)) {
            changes_add(removed, quad);
            changes_add(added, &(Quad){quad->subject, quad->predicate, entity, quad->graph});
        }
    }
}

bool statements_promote(Statements *statements, Txn *txn, Text label, GError **error)
{
    const Vocabulary *vocabulary = statements->vocabulary;
    Term entity = vocabulary_entity(vocabulary, label, statements->subject);
    g_autoptr(Changes) removed = changes_new(NULL);
    g_autoptr(Changes) added = changes_new(NULL);
    gather(txn, (Quad){.subject = entity, .predicate = vocabulary->bfs_layer}, removed);
    gather(txn, (Quad){.subject = entity, .predicate = vocabulary->bfs_parent}, removed);
    gather_facts_with_literal(vocabulary, txn, label, entity, removed, added);
    return txn_remove(txn, removed, NULL, error) && txn_insert(txn, added, NULL, error);
}
