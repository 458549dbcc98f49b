#include "consolidate/class_tree.h"

#include "consolidate/step_run.h"
#include "rdf/escape.h"

#define ROOT_LABEL "Thing"

struct ClassTree {
    const Vocabulary *vocabulary;
    ClassNode *root;
    GPtrArray *nodes;
    GHashTable *by_iri, *by_folded_label;
    Arena arena;
};

ClassNode *class_tree_add(ClassTree *tree, const Term *iri)
{
    g_autofree char *key = g_strndup(iri->text.data, iri->text.length);
    ClassNode *node = g_hash_table_lookup(tree->by_iri, key);
    if (node)
        return node;
    g_autoptr(GString) label = g_string_new(NULL);
    name_label(tree->vocabulary, iri, label);
    node = arena_new(&tree->arena, ClassNode, 1);
    node->iri = term_copy(&tree->arena, iri);
    node->label = arena_copy(&tree->arena, text_of(label->str)).data;
    node->children = g_ptr_array_new();
    g_ptr_array_add(tree->nodes, node);
    g_hash_table_insert(tree->by_iri, (char *)node->iri.text.data, node);
    g_autofree char *folded = g_utf8_casefold(node->label, -1);
    if (!g_hash_table_contains(tree->by_folded_label, folded))
        g_hash_table_insert(tree->by_folded_label, g_steal_pointer(&folded), node);
    return node;
}

ClassNode *class_tree_named(ClassTree *tree, const char *label)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Term iri = vocabulary_entity(tree->vocabulary, text_of(label), buffer);
    g_autofree char *folded = g_utf8_casefold(label, -1);
    ClassNode *similar = g_hash_table_lookup(tree->by_folded_label, folded);
    return similar && !g_hash_table_contains(tree->by_iri, buffer->str) ? similar
                                                                        : class_tree_add(tree, &iri);
}

bool labels_differ_only_in_case(const char *a, const char *b)
{
    g_autofree char *folded_a = g_utf8_casefold(a, -1);
    g_autofree char *folded_b = g_utf8_casefold(b, -1);
    return g_str_equal(folded_a, folded_b);
}

ClassNode *class_nodes_find(const GPtrArray *nodes, const char *label)
{
    for (guint i = 0; i < nodes->len; i++)
        if (g_str_equal(((ClassNode *)nodes->pdata[i])->label, label))
            return nodes->pdata[i];
    for (guint i = 0; i < nodes->len && g_utf8_validate(label, -1, NULL); i++)
        if (labels_differ_only_in_case(((ClassNode *)nodes->pdata[i])->label, label))
            return nodes->pdata[i];
    return NULL;
}

void class_node_move(ClassNode *node, ClassNode *parent)
{
    if (node->parent)
        g_ptr_array_remove(node->parent->children, node);
    node->parent = parent;
    g_ptr_array_add(parent->children, node);
}

bool class_node_is_at_or_below(const ClassNode *node, const ClassNode *top)
{
    while (node && node != top)
        node = node->parent;
    return node != NULL;
}

static void read_edges(ClassTree *tree, Txn *txn)
{
    Quad pattern = {.predicate = term_iri(TEXT(RDFS_NS "subClassOf"))};
    g_autoptr(Matches) matches = txn_match(txn, &pattern, MATCH_ONE_GRAPH);
    for (const Quad *edge; (edge = matches_next(matches));) {
        if (edge->subject.kind != TERM_IRI || edge->object.kind != TERM_IRI)
            continue;
        ClassNode *parent = class_tree_add(tree, &edge->object);
        ClassNode *node = class_tree_add(tree, &edge->subject);
        if (!node->parent && !class_node_is_at_or_below(parent, node)) {
            class_node_move(node, parent);
            node->stored_parent = parent;
        }
    }
}

static void choose_root(ClassTree *tree)
{
    g_autoptr(GPtrArray) tops = g_ptr_array_new();
    for (guint i = 0; i < tree->nodes->len; i++)
        if (!((ClassNode *)tree->nodes->pdata[i])->parent)
            g_ptr_array_add(tops, tree->nodes->pdata[i]);
    tree->root = class_tree_named(tree, ROOT_LABEL);
    while (tree->root->parent)
        tree->root = tree->root->parent;
    for (guint i = 0; i < tops->len; i++)
        if (tops->pdata[i] != tree->root)
            class_node_move(tops->pdata[i], tree->root);
}

ClassTree *class_tree_read(Txn *txn, const Vocabulary *vocabulary)
{
    ClassTree *tree = g_new0(ClassTree, 1);
    tree->vocabulary = vocabulary;
    tree->nodes = g_ptr_array_new();
    tree->by_iri = g_hash_table_new(g_str_hash, g_str_equal);
    tree->by_folded_label = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    read_edges(tree, txn);
    choose_root(tree);
    return tree;
}

void class_tree_free(ClassTree *tree)
{
    if (!tree)
        return;
    for (guint i = 0; i < tree->nodes->len; i++)
        g_ptr_array_unref(((ClassNode *)tree->nodes->pdata[i])->children);
    g_ptr_array_unref(tree->nodes);
    g_hash_table_unref(tree->by_iri);
    g_hash_table_unref(tree->by_folded_label);
    arena_clear(&tree->arena);
    g_free(tree);
}

ClassNode *class_tree_root(const ClassTree *tree)
{
    return tree->root;
}

const GPtrArray *class_tree_nodes(const ClassTree *tree)
{
    return tree->nodes;
}

bool class_tree_has_placed(const ClassTree *tree, const ClassNode *node)
{
    return node->parent || node == tree->root;
}

static void write_children(const ClassNode *node, int indent, Output *output)
{
    output_char(output, '{');
    for (guint i = 0; i < node->children->len; i++) {
        const ClassNode *child = node->children->pdata[i];
        output_format(output, "%s\n%*s", i ? "," : "", indent + 4, "");
        output_json_string(output, text_of(child->label));
        output_string(output, ": ");
        write_children(child, indent + 4, output);
    }
    if (node->children->len)
        output_format(output, "\n%*s", indent, "");
    output_char(output, '}');
}

void class_tree_write_json(const ClassTree *tree, Output *output)
{
    write_children(tree->root, 0, output);
    output_char(output, '\n');
}
