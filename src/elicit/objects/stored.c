#include "elicit/objects/stored.h"

static void add_named(NamedGraph *graph, const char *node, const char *class_name, const char *label)
{
    named_graph_add_type(graph, node, class_name);
    named_graph_add_text(graph, node, "rdfs:label", label);
}

static void add_materials(NamedGraph *graph, const char *node, const char *wording)
{
    const char *combination = NULL;
    g_autoptr(GPtrArray) names = materials_parse(wording, &combination);
    named_graph_add_text(graph, node, "gptkbp:materialWording", wording);
    named_graph_add_text(graph, node, "gptkbp:materialCombination", combination);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const char *material = named_graph_node(graph, MATERIAL_KIND, &name, 1);
        named_graph_add_link(graph, node, "gptkbp:madeOf", material);
        add_named(graph, material, "gptkbp:Material", name);
    }
}

void object_write(NamedGraph *graph, const Object *object)
{
    const char *path[OBJECT_LEVELS + 1] = {0}, *node = NULL;
    guint levels = object_level_count(object);
    for (guint i = 0; i < levels; i++) {
        const char *parent = node;
        path[i] = object->path[i];
        node = named_graph_node(graph, OBJECT_KIND, path, i + 1);
        add_named(graph, node, i ? "gptkbp:Subtype" : "gptkbp:Item", path[i]);
        named_graph_add_link(graph, node, "rdfs:subClassOf", parent);
    }
    add_materials(graph, node, object->materials);
    for (guint i = 0; i < object->parts->len; i++) {
        const Part *part = object_part(object, i);
        path[levels] = part->name;
        const char *part_node = named_graph_node(graph, PART_KIND, path, levels + 1);
        named_graph_add_link(graph, node, "gptkbp:hasPart", part_node);
        add_named(graph, part_node, "gptkbp:Part", part->name);
        named_graph_add_number(graph, part_node, "gptkbp:partNumber", i + 1);
        named_graph_add_flag(graph, part_node, "gptkbp:optional", part->is_optional);
        add_materials(graph, part_node, part->materials);
    }
    arena_reset(&graph->arena);
}

/* Adds the node, its parts and its subtypes to `nodes`. The limit on levels ends any cycle. */
static void gather_nodes(NamedGraph *graph, const char *node, unsigned level, GPtrArray *nodes)
{
    g_ptr_array_add(nodes, (char *)node);
    g_ptr_array_extend_and_steal(nodes, named_graph_values(graph, node, "gptkbp:hasPart"));
    g_autoptr(GPtrArray) subtypes = named_graph_subjects(graph, "rdfs:subClassOf", node);
    for (guint i = 0; level < OBJECT_LEVELS && i < subtypes->len; i++)
        gather_nodes(graph, subtypes->pdata[i], level + 1, nodes);
}

/* Their materials go too, unless something else is made of them. */
static void forget_nodes(NamedGraph *graph, const GPtrArray *nodes)
{
    g_autoptr(GHashTable) own_uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < nodes->len; i++) {
        g_autoptr(GPtrArray) materials = named_graph_values(graph, nodes->pdata[i], "gptkbp:madeOf");
        for (guint k = 0; k < materials->len; k++) {
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(own_uses, materials->pdata[k]));
            g_hash_table_insert(own_uses, materials->pdata[k], GUINT_TO_POINTER(count + 1));
        }
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, own_uses);
    for (void *material, *count; g_hash_table_iter_next(&iterator, &material, &count);) {
        g_autoptr(GPtrArray) uses = named_graph_subjects(graph, "gptkbp:madeOf", material);
        if (uses->len == GPOINTER_TO_UINT(count))
            named_graph_forget(graph, material);
    }
    for (guint i = 0; i < nodes->len; i++)
        named_graph_forget(graph, nodes->pdata[i]);
}

static void replace_items(NamedGraph *graph, void *context)
{
    const GPtrArray *objects = context;
    g_autoptr(GPtrArray) old = g_ptr_array_new();
    const char *last_item = NULL;
    for (guint i = 0; i < objects->len; i++) {
        const char *item = ((const Object *)objects->pdata[i])->path[0];
        if (g_strcmp0(item, last_item) != 0)
            gather_nodes(graph, named_graph_node(graph, OBJECT_KIND, &item, 1), 1, old);
        last_item = item;
    }
    forget_nodes(graph, old);
    for (guint i = 0; i < objects->len; i++)
        object_write(graph, objects->pdata[i]);
}

bool objects_save(GPtrArray *objects, const char *path, GError **error)
{
    return !objects->len || named_graph_edit(path, OBJECTS_GRAPH, replace_items, objects, error);
}

GPtrArray *objects_items(NamedGraph *graph)
{
    return named_graph_subjects(graph, "rdf:type", named_graph_expand(graph, "gptkbp:Item"));
}

static void read_parts(NamedGraph *graph, const char *node, Object *object)
{
    g_autoptr(GPtrArray) nodes = named_graph_values(graph, node, "gptkbp:hasPart");
    g_autoptr(GPtrArray) numbered = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < nodes->len; i++)
        g_ptr_array_add(numbered,
                        g_strdup_printf("%09.0f %s",
                                        named_graph_number(graph, nodes->pdata[i], "gptkbp:partNumber"),
                                        (char *)nodes->pdata[i]));
    g_ptr_array_sort(numbered, compare_strings);
    for (guint i = 0; i < numbered->len; i++) {
        const char *part_node = strchr(numbered->pdata[i], ' ') + 1;
        const Part part = {g_strdup(named_graph_value(graph, part_node, "rdfs:label")), NULL,
                           named_graph_value(graph, part_node, "gptkbp:optional") != NULL};
        if (!part.name)
            continue;
        g_array_append_val(object->parts, part);
        object_part(object, object->parts->len - 1)->materials =
            g_strdup(named_graph_value(graph, part_node, "gptkbp:materialWording"));
    }
}

Object *object_read(NamedGraph *graph, const char *node)
{
    char *path[OBJECT_LEVELS + 1] = {0};
    size_t top = OBJECT_LEVELS;
    for (const char *at = node; at && top; at = named_graph_value(graph, at, "rdfs:subClassOf")) {
        path[--top] = (char *)named_graph_value(graph, at, "rdfs:label");
        if (!path[top])
            return NULL;
    }
    Object *object = object_new(path + top, NULL);
    object->materials = g_strdup(named_graph_value(graph, node, "gptkbp:materialWording"));
    read_parts(graph, node, object);
    return object;
}

static void read_leaves(NamedGraph *graph, const GPtrArray *nodes, unsigned level, GPtrArray *objects)
{
    for (guint i = 0; i < nodes->len; i++) {
        g_autoptr(Object) object = object_read(graph, nodes->pdata[i]);
        g_autoptr(GPtrArray) subtypes = named_graph_subjects(graph, "rdfs:subClassOf", nodes->pdata[i]);
        /* A loaded table may describe a kind as well as its subtypes. */
        if (object && (!subtypes->len || object->parts->len || object->materials))
            g_ptr_array_add(objects, g_steal_pointer(&object));
        if (level < OBJECT_LEVELS)
            read_leaves(graph, subtypes, level + 1, objects);
    }
}

GPtrArray *objects_read(Txn *txn, const Vocabulary *vocabulary)
{
    g_autoptr(NamedGraph) graph = named_graph_new(vocabulary, OBJECTS_GRAPH, txn);
    g_autoptr(GPtrArray) items = objects_items(graph);
    GPtrArray *objects = objects_new();
    read_leaves(graph, items, 1, objects);
    return objects;
}
