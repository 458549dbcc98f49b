#include "elicit/concepts/steering.h"

#include "elicit/prose.h"

#include <string.h>

static Concept *find(const Hierarchy *hierarchy, const char *name, GError **error)
{
    Concept *category = concept_named(hierarchy, name);
    if (!category)
        g_set_error(error, GPTKB_ERROR, ERROR_USAGE, "%s has no concept '%s'", hierarchy->seed->name, name);
    return category;
}

static Concept *find_below_seed(const Hierarchy *hierarchy, const char *name, GError **error)
{
    Concept *category = find(hierarchy, name, error);
    if (category != hierarchy->seed)
        return category;
    g_set_error(error, GPTKB_ERROR, ERROR_USAGE, "'%s' is the seed, which stays as it is", name);
    return NULL;
}

static GPtrArray *all_names(const Concept *category)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(names, g_strdup(category->name));
    const GPtrArray *lists[] = {category->synonyms, category->former_names};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = 0; i < lists[list]->len; i++)
            g_ptr_array_add(names, g_strdup(lists[list]->pdata[i]));
    return names;
}

/* What lies only below it goes with it. */
static void reject_concept(Hierarchy *hierarchy, Concept *category)
{
    g_autoptr(GPtrArray) names = all_names(category);
    for (guint i = 0; i < names->len; i++)
        name_set_add(hierarchy->rejected, names->pdata[i]);
    while (category->children->len) {
        Concept *child = category->children->pdata[0];
        concept_unlink(child, category);
        if (!child->parents->len)
            reject_concept(hierarchy, child);
    }
    hierarchy_remove(hierarchy, category);
}

static bool reject(Hierarchy *hierarchy, const char *name, const char *target G_GNUC_UNUSED, GError **error)
{
    Concept *category = find_below_seed(hierarchy, name, error);
    if (category)
        reject_concept(hierarchy, category);
    return category != NULL;
}

static bool close_concept(Hierarchy *hierarchy, const char *name, const char *target G_GNUC_UNUSED,
                          GError **error)
{
    Concept *category = find(hierarchy, name, error);
    if (category)
        category->is_closed = true;
    return category != NULL;
}

static void forget_name(GPtrArray *names, const char *name)
{
    for (guint i = names->len; i-- > 0;)
        if (prose_is_same(names->pdata[i], name))
            g_ptr_array_remove_index(names, i);
}

static bool rename_concept(Hierarchy *hierarchy, const char *name, const char *target, GError **error)
{
    Concept *category = find_below_seed(hierarchy, name, error), *owner = concept_named(hierarchy, target);
    if (!category)
        return false;
    if (owner && owner != category)
        return fail(error, ERROR_USAGE, "there is a concept '%s' already; merge them instead", target);
    /* It was done before, and a later instruction may have changed the name since. */
    if (owner && !prose_is_same(name, category->name))
        return true;
    hierarchy_add_name(hierarchy, category, category->former_names, target);
    g_ptr_array_add(category->former_names, category->name);
    category->name = g_strdup(target);
    forget_name(category->former_names, target);
    forget_name(category->synonyms, target);
    return true;
}

static bool move(Hierarchy *hierarchy, const char *name, const char *target, GError **error)
{
    Concept *category = find_below_seed(hierarchy, name, error);
    Concept *parent = category ? find(hierarchy, target, error) : NULL;
    if (!parent)
        return false;
    if (concept_is_within(parent, category))
        return fail(error, ERROR_USAGE, "'%s' cannot go below '%s', which is within it", name, target);
    while (category->parents->len)
        concept_unlink(category, category->parents->pdata[0]);
    category->origin = parent;
    category->is_pinned = true;
    return concept_link(category, parent);
}

static bool merge(Hierarchy *hierarchy, const char *name, const char *target, GError **error)
{
    Concept *kept = find(hierarchy, target, error);
    if (kept && kept == concept_named(hierarchy, name))
        return true;
    Concept *category = kept ? find_below_seed(hierarchy, name, error) : NULL;
    if (!category)
        return false;
    g_autoptr(GPtrArray) names = all_names(category),
                         parents = g_ptr_array_copy(category->parents, NULL, NULL),
                         children = g_ptr_array_copy(category->children, NULL, NULL);
    hierarchy_remove(hierarchy, category);
    for (guint i = 0; i < names->len; i++)
        hierarchy_add_name(hierarchy, kept, kept->synonyms, names->pdata[i]);
    /* A child that lies above `kept` cannot go below it, so each first gets the old parents. */
    for (guint i = 0; i < parents->len; i++) {
        for (guint k = 0; k < children->len; k++)
            concept_link(children->pdata[k], parents->pdata[i]);
        if (!kept->is_pinned)
            concept_link(kept, parents->pdata[i]);
    }
    for (guint i = 0; i < children->len; i++)
        concept_link(children->pdata[i], kept);
    return true;
}

static const struct {
    const char *verb;
    bool has_target;
    bool (*apply)(Hierarchy *hierarchy, const char *name, const char *target, GError **error);
} verbs[] = {
    {"reject", false, reject}, {"close", false, close_concept}, {"rename", true, rename_concept},
    {"move", true, move},      {"merge", true, merge},
};

bool hierarchy_steer(Hierarchy *hierarchy, const char *instruction, GError **error)
{
    g_auto(GStrv) words = g_strsplit(instruction, " ", 2);
    for (size_t i = 0; g_strv_length(words) == 2 && i < G_N_ELEMENTS(verbs); i++) {
        if (g_ascii_strcasecmp(words[0], verbs[i].verb) != 0)
            continue;
        g_auto(GStrv) sides = g_strsplit(words[1], "->", verbs[i].has_target ? 2 : 1);
        const char *name = g_strstrip(sides[0]), *target = sides[1] ? g_strstrip(sides[1]) : "";
        if (!*name || (verbs[i].has_target && !*target))
            return fail(error, ERROR_USAGE, "write it as: %s NAME -> NAME", verbs[i].verb);
        bool is_gone = !concept_named(hierarchy, name) && name_set_has(hierarchy->rejected, name);
        return is_gone || verbs[i].apply(hierarchy, name, target, error);
    }
    return fail(error, ERROR_USAGE, "'%s' is not reject, close, rename, move or merge, with a name",
                instruction);
}
