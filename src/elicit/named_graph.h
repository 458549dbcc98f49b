/* Reads and writes one of the KB's own named graphs, in plain strings.
 *
 * Nodes are IRIs. Predicates and classes are prefixed names, such as "rdfs:label". Strings that these
 * functions give are in the arena, which the caller may reset.
 */
#pragma once

#include "kb/vocabulary.h"

typedef struct {
    const Vocabulary *vocabulary;
    char *iri;
    Txn *txn;      /* for reading, or NULL */
    QuadSink sink; /* for writing, or NULL */
    void *context;
    GError *error; /* of the first write that failed; later ones do nothing */
    GHashTable *expanded;
    Arena arena;
} NamedGraph;

/* The graph gptkbp:NAME. */
NamedGraph *named_graph_new(const Vocabulary *vocabulary, const char *name, Txn *txn);
void named_graph_free(NamedGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NamedGraph, named_graph_free)

const char *named_graph_expand(NamedGraph *graph, const char *prefixed_name);

/* gptkb:KIND/LABEL/LABEL..., which no entity of a crawl can be, since a label's slash is escaped. */
const char *named_graph_node(NamedGraph *graph, const char *kind, const char *const *labels, size_t count);

/* For g_ptr_array_sort(). */
int compare_strings(const void *a, const void *b);

/* ---- Reading. Afterwards, ask txn_check(). Arrays are sorted, and do not own their strings. ---- */

GPtrArray *named_graph_values(NamedGraph *graph, const char *subject, const char *predicate);
GPtrArray *named_graph_subjects(NamedGraph *graph, const char *predicate, const char *object);

/* The first value, or NULL. */
const char *named_graph_value(NamedGraph *graph, const char *subject, const char *predicate);

/* The first value as a number, or 0. */
double named_graph_number(NamedGraph *graph, const char *subject, const char *predicate);

/* ---- Writing. A NULL object, or a flag that is not set, adds nothing. ---- */

void named_graph_add_link(NamedGraph *graph, const char *subject, const char *predicate, const char *object);
void named_graph_add_type(NamedGraph *graph, const char *subject, const char *class_name);
void named_graph_add_text(NamedGraph *graph, const char *subject, const char *predicate, const char *text);
void named_graph_add_number(NamedGraph *graph, const char *subject, const char *predicate, double number);
void named_graph_add_flag(NamedGraph *graph, const char *subject, const char *predicate, bool is_set);

/* Passes on the error of a write. */
bool named_graph_check(NamedGraph *graph, GError **error);

/* Calls `edit` in one transaction of the Redland model of the KB at `path`. What it adds, it cannot read. */
bool named_graph_edit(const char *path, const char *name, void (*edit)(NamedGraph *graph, void *context),
                      void *context, GError **error);

/* Within an edit, before it adds: removes what is said of `subject`, or everything if that is NULL. */
void named_graph_forget(NamedGraph *graph, const char *subject);
