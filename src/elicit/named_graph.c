#include "elicit/named_graph.h"

#include "rdf/iri.h"
#include "redland/model.h"

#include <math.h>

NamedGraph *named_graph_new(const Vocabulary *vocabulary, const char *name, Txn *txn)
{
    GString *iri = g_string_new(NULL);
    vocabulary_relation(vocabulary, text_of(name), iri);
    NamedGraph *graph = g_new(NamedGraph, 1);
    *graph = (NamedGraph){vocabulary, g_string_free(iri, false), txn,
                          .expanded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return graph;
}

void named_graph_free(NamedGraph *graph)
{
    if (!graph)
        return;
    g_hash_table_unref(graph->expanded);
    arena_clear(&graph->arena);
    g_clear_error(&graph->error);
    g_free(graph->iri);
    g_free(graph);
}

const char *named_graph_expand(NamedGraph *graph, const char *prefixed_name)
{
    char *iri = g_hash_table_lookup(graph->expanded, prefixed_name);
    if (!iri) {
        size_t colon = strcspn(prefixed_name, ":");
        const Prefix *prefix = prefixes_find(graph->vocabulary->prefixes, (Text){prefixed_name, colon});
        iri = g_strconcat(prefix->iri.data, prefixed_name + colon + 1, NULL);
        g_hash_table_insert(graph->expanded, g_strdup(prefixed_name), iri);
    }
    return iri;
}

const char *named_graph_node(NamedGraph *graph, const char *kind, const char *const *labels, size_t count)
{
    g_autoptr(GString) iri = g_string_append(g_string_new(graph->vocabulary->entities.data), kind);
    for (size_t i = 0; i < count; i++)
        iri_append_name(g_string_append_c(iri, '/'), text_of(labels[i]));
    return arena_copy(&graph->arena, (Text){iri->str, iri->len}).data;
}

static Term node_or_any(const char *iri)
{
    return iri ? term_iri(text_of(iri)) : (Term){0};
}

static Quad quad_of(NamedGraph *graph, const char *subject, const char *predicate, Term object)
{
    return (Quad){node_or_any(subject), node_or_any(predicate ? named_graph_expand(graph, predicate) : NULL),
                  object, node_or_any(graph->iri)};
}

int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *collect(NamedGraph *graph, const Quad *pattern)
{
    GPtrArray *found = g_ptr_array_new();
    g_autoptr(Matches) matches = txn_match(graph->txn, pattern, MATCH_ONE_GRAPH);
    for (const Quad *quad; (quad = matches_next(matches));) {
        Text text = pattern->subject.kind ? quad->object.text : quad->subject.text;
        g_ptr_array_add(found, (char *)arena_copy(&graph->arena, text).data);
    }
    g_ptr_array_sort(found, compare_strings);
    return found;
}

GPtrArray *named_graph_values(NamedGraph *graph, const char *subject, const char *predicate)
{
    const Quad pattern = quad_of(graph, subject, predicate, (Term){0});
    return collect(graph, &pattern);
}

GPtrArray *named_graph_subjects(NamedGraph *graph, const char *predicate, const char *object)
{
    const Quad pattern = quad_of(graph, NULL, predicate, node_or_any(object));
    return collect(graph, &pattern);
}

const char *named_graph_value(NamedGraph *graph, const char *subject, const char *predicate)
{
    g_autoptr(GPtrArray) values = named_graph_values(graph, subject, predicate);
    return values->len ? values->pdata[0] : NULL;
}

double named_graph_number(NamedGraph *graph, const char *subject, const char *predicate)
{
    const char *digits = named_graph_value(graph, subject, predicate);
    return digits ? g_ascii_strtod(digits, NULL) : 0;
}

static void add(NamedGraph *graph, const char *subject, const char *predicate, Term object)
{
    const Quad quad = quad_of(graph, subject, predicate, object);
    if (!graph->error)
        graph->sink(graph->context, &quad, &graph->error);
}

void named_graph_add_link(NamedGraph *graph, const char *subject, const char *predicate, const char *object)
{
    if (object)
        add(graph, subject, predicate, node_or_any(object));
}

void named_graph_add_type(NamedGraph *graph, const char *subject, const char *class_name)
{
    named_graph_add_link(graph, subject, "rdf:type", named_graph_expand(graph, class_name));
}

void named_graph_add_text(NamedGraph *graph, const char *subject, const char *predicate, const char *text)
{
    if (text)
        add(graph, subject, predicate, term_string(text_of(text)));
}

void named_graph_add_number(NamedGraph *graph, const char *subject, const char *predicate, double number)
{
    bool is_whole = number == floor(number);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, is_whole ? "%.0f" : "%.6f", number);
    add(graph, subject, predicate,
        term_typed(text_of(digits), is_whole ? TEXT(XSD_NS "integer") : TEXT(XSD_NS "decimal")));
}

void named_graph_add_flag(NamedGraph *graph, const char *subject, const char *predicate, bool is_set)
{
    if (is_set)
        add(graph, subject, predicate, term_typed(TEXT("true"), TEXT(XSD_NS "boolean")));
}

bool named_graph_check(NamedGraph *graph, GError **error)
{
    if (!graph->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&graph->error));
    return false;
}

static bool add_to_model(void *model, const Quad *quad, GError **error)
{
    return redland_add(model, quad, error);
}

bool named_graph_edit(const char *path, const char *name, void (*edit)(NamedGraph *graph, void *context),
                      void *context, GError **error)
{
    g_autoptr(librdf_model) model = redland_open(path, STORE_EXISTING, error);
    if (!model)
        return false;
    if (librdf_model_transaction_start(model) != 0)
        return redland_fail(error);
    Txn *txn = redland_txn(model, error);
    if (!txn)
        return false;
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);
    g_autoptr(NamedGraph) graph = named_graph_new(vocabulary, name, txn);
    graph->sink = add_to_model;
    graph->context = model;
    edit(graph, context);
    return named_graph_check(graph, error) &&
           (librdf_model_transaction_commit(model) == 0 || redland_fail(error));
}

void named_graph_forget(NamedGraph *graph, const char *subject)
{
    const Quad pattern = quad_of(graph, subject, NULL, (Term){0});
    /* Removing may write to the store, so the quads are copied first. */
    g_autoptr(GArray) quads = g_array_new(false, false, sizeof(Quad));
    g_autoptr(Matches) matches = txn_match(graph->txn, &pattern, MATCH_ONE_GRAPH);
    for (const Quad *quad; (quad = matches_next(matches));) {
        Arena *arena = &graph->arena;
        const Quad copy = {term_copy(arena, &quad->subject), term_copy(arena, &quad->predicate),
                           term_copy(arena, &quad->object), pattern.graph};
        g_array_append_val(quads, copy);
    }
    for (guint i = 0; i < quads->len && !graph->error; i++)
        redland_remove(graph->context, &g_array_index(quads, Quad, i), &graph->error);
}
