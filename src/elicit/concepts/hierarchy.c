#include "elicit/concepts/hierarchy.h"

#include "elicit/prose.h"

#include <string.h>

Concept *concept_new(const char *name, const char *description)
{
    Concept *category = g_new(Concept, 1);
    *category = (Concept){.name = g_strdup(name),
                          .description = g_strdup(description),
                          .synonyms = g_ptr_array_new_with_free_func(g_free),
                          .former_names = g_ptr_array_new_with_free_func(g_free),
                          .parents = g_ptr_array_new(),
                          .children = g_ptr_array_new()};
    return category;
}

void concept_free(Concept *category)
{
    if (!category)
        return;
    g_free(category->name);
    g_free(category->description);
    g_ptr_array_unref(category->synonyms);
    g_ptr_array_unref(category->former_names);
    g_ptr_array_unref(category->parents);
    g_ptr_array_unref(category->children);
    g_free(category);
}

Concepts *concepts_new(void)
{
    return g_hash_table_new(NULL, NULL);
}

void concepts_add_ancestors(Concepts *set, Concept *category)
{
    if (g_hash_table_add(set, category))
        for (guint i = 0; i < category->parents->len; i++)
            concepts_add_ancestors(set, category->parents->pdata[i]);
}

void concepts_add_descendants(Concepts *set, Concept *category)
{
    if (g_hash_table_add(set, category))
        for (guint i = 0; i < category->children->len; i++)
            concepts_add_descendants(set, category->children->pdata[i]);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(Concept *const *)a)->name, (*(Concept *const *)b)->name);
}

void concepts_sort(GPtrArray *concepts)
{
    g_ptr_array_sort(concepts, compare_names);
}

static void append_key(void *key, void *value G_GNUC_UNUSED, void *array)
{
    g_ptr_array_add(array, key);
}

GPtrArray *concepts_sorted(Concepts *set)
{
    GPtrArray *sorted = g_ptr_array_new();
    g_hash_table_foreach(set, append_key, sorted);
    concepts_sort(sorted);
    return sorted;
}

bool concept_is_within(Concept *sub, Concept *super)
{
    g_autoptr(Concepts) ancestors = concepts_new();
    concepts_add_ancestors(ancestors, sub);
    return g_hash_table_contains(ancestors, super);
}

void concept_unlink(Concept *sub, Concept *super)
{
    g_ptr_array_remove(sub->parents, super);
    g_ptr_array_remove(super->children, sub);
}

static void unlink_from(void *key, void *value G_GNUC_UNUSED, void *above)
{
    Concept *category = key;
    for (guint i = category->parents->len; i-- > 0;)
        if (g_hash_table_contains(above, category->parents->pdata[i]))
            concept_unlink(category, category->parents->pdata[i]);
}

bool concept_link(Concept *sub, Concept *super)
{
    g_autoptr(Concepts) above = concepts_new(), below = concepts_new();
    concepts_add_ancestors(above, super);
    if (g_hash_table_contains(above, sub))
        return false;
    if (concept_is_within(sub, super))
        return true;
    concepts_add_descendants(below, sub);
    g_hash_table_foreach(below, unlink_from, above);
    g_ptr_array_add(sub->parents, super);
    g_ptr_array_add(super->children, sub);
    return true;
}

Hierarchy *hierarchy_new(const char *seed)
{
    Hierarchy *hierarchy = g_new(Hierarchy, 1);
    *hierarchy = (Hierarchy){.seed = concept_new(seed, NULL),
                             .concepts = g_ptr_array_new_with_free_func((GDestroyNotify)concept_free),
                             .by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             .dismissed = name_set_new(),
                             .rejected = name_set_new(),
                             .followed = name_set_new()};
    hierarchy_add(hierarchy, hierarchy->seed);
    return hierarchy;
}

void hierarchy_free(Hierarchy *hierarchy)
{
    if (!hierarchy)
        return;
    g_ptr_array_unref(hierarchy->concepts);
    g_hash_table_unref(hierarchy->by_key);
    g_hash_table_unref(hierarchy->dismissed);
    g_hash_table_unref(hierarchy->rejected);
    g_hash_table_unref(hierarchy->followed);
    g_free(hierarchy);
}

Concept *concept_named(const Hierarchy *hierarchy, const char *name)
{
    g_autofree char *key = prose_key(name);
    return g_hash_table_lookup(hierarchy->by_key, key);
}

static void index_name(Hierarchy *hierarchy, Concept *category, const char *name)
{
    char *key = prose_key(name);
    g_hash_table_remove(hierarchy->dismissed, key);
    g_hash_table_insert(hierarchy->by_key, key, category);
}

void hierarchy_add(Hierarchy *hierarchy, Concept *category)
{
    g_ptr_array_add(hierarchy->concepts, category);
    index_name(hierarchy, category, category->name);
}

void hierarchy_add_name(Hierarchy *hierarchy, Concept *category, GPtrArray *names, const char *name)
{
    if (concept_named(hierarchy, name))
        return;
    g_ptr_array_add(names, g_strdup(name));
    index_name(hierarchy, category, name);
}

static gboolean has_value(void *key G_GNUC_UNUSED, void *value, void *wanted)
{
    return value == wanted;
}

void hierarchy_remove(Hierarchy *hierarchy, Concept *category)
{
    for (guint i = 0; i < hierarchy->concepts->len; i++) {
        Concept *other = hierarchy->concepts->pdata[i];
        g_ptr_array_remove(other->parents, category);
        g_ptr_array_remove(other->children, category);
        if (other->origin == category)
            other->origin = NULL;
    }
    g_hash_table_foreach_remove(hierarchy->by_key, has_value, category);
    g_ptr_array_remove(hierarchy->concepts, category);
}

GHashTable *name_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void name_set_add(GHashTable *set, const char *name)
{
    g_hash_table_insert(set, prose_key(name), g_strdup(name));
}

bool name_set_has(GHashTable *set, const char *name)
{
    g_autofree char *key = prose_key(name);
    return g_hash_table_contains(set, key);
}

static int compare_depths(const void *a, const void *b)
{
    unsigned first = (*(Concept *const *)a)->depth, second = (*(Concept *const *)b)->depth;
    return first == second ? compare_names(a, b) : (first > second) - (first < second);
}

GPtrArray *hierarchy_by_depth(Hierarchy *hierarchy)
{
    g_autoptr(Concepts) seen = concepts_new();
    GPtrArray *order = g_ptr_array_new();
    g_ptr_array_add(order, hierarchy->seed);
    for (guint i = 0; i < order->len; i++) {
        Concept *category = order->pdata[i];
        concepts_sort(category->parents);
        concepts_sort(category->children);
        for (guint k = 0; k < category->children->len; k++) {
            Concept *child = category->children->pdata[k];
            if (g_hash_table_add(seen, child)) {
                child->depth = category->depth + 1;
                g_ptr_array_add(order, child);
            }
        }
    }
    g_ptr_array_sort(order, compare_depths);
    return order;
}
