#include "consolidate/class_update.h"

enum { MAX_ENTRIES = 200, MAX_LABEL_BYTES = 200 };

/* One line of an answer. */
typedef struct Entry Entry;
struct Entry {
    char *name, *parent_name;
    ClassNode *known; /* the branch or class to add that it names; NULL if it is made up */
    bool is_branch;
    Entry *parent;     /* the entry that its parent names, if any */
    ClassNode *anchor; /* else the node or branch that it names */
};

typedef struct {
    const UpdateScope *scope;
    GPtrArray *shown; /* all nodes of the scope */
    size_t count;
    Entry entries[MAX_ENTRIES];
} Answered;

static void answered_clear(Answered *answered)
{
    g_ptr_array_unref(answered->shown);
    for (size_t i = 0; i < answered->count; i++) {
        g_free(answered->entries[i].name);
        g_free(answered->entries[i].parent_name);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answered, answered_clear)

static char *read_label(json_object *item, const char *key)
{
    json_object *field = json_object_object_get(item, key);
    GString *label = g_string_new(NULL);
    if (json_object_is_type(field, json_type_string))
        label_clean(label, (Text){json_object_get_string(field), (size_t)json_object_get_string_len(field)});
    return g_strstrip(g_strdelimit(g_string_free(label, false), "_", ' '));
}

static Entry *find_entry(Answered *answered, const char *name)
{
    ClassNode *known = class_nodes_find(answered->shown, name);
    for (Entry *entry = answered->entries; entry < answered->entries + answered->count; entry++)
        if (known ? entry->known == known : labels_differ_only_in_case(entry->name, name))
            return entry;
    return NULL;
}

static bool read_entry(Answered *answered, json_object *item)
{
    g_autofree char *name = read_label(item, "name");
    ClassNode *known = class_nodes_find(answered->shown, name);
    if (known == answered->scope->node)
        return true;
    if (find_entry(answered, name) || answered->count == MAX_ENTRIES ||
        (!known && (!*name || strlen(name) > MAX_LABEL_BYTES)))
        return false;
    answered->entries[answered->count++] = (Entry){
        .name = g_steal_pointer(&name),
        .parent_name = read_label(item, "parent"),
        .known = known,
        .is_branch = known && g_ptr_array_find(answered->scope->branches, known, NULL),
    };
    return true;
}

/* False if a parent is unknown, or the parents make a cycle. */
static bool link_entries(Answered *answered)
{
    Entry *end = answered->entries + answered->count;
    for (Entry *entry = answered->entries; entry < end; entry++) {
        entry->parent = find_entry(answered, entry->parent_name);
        entry->anchor = class_nodes_find(answered->shown, entry->parent_name);
        if (!entry->parent && !entry->anchor)
            return false;
    }
    for (const Entry *entry = answered->entries; entry < end; entry++) {
        size_t depth = 0;
        for (const Entry *above = entry; above; above = above->parent)
            if (++depth > answered->count)
                return false;
    }
    return true;
}

static bool read_answer(Answered *answered, json_object *answer)
{
    answered->shown = g_ptr_array_copy(answered->scope->classes, NULL, NULL);
    g_ptr_array_extend(answered->shown, answered->scope->branches, NULL, NULL);
    g_ptr_array_add(answered->shown, answered->scope->node);
    json_object *items = json_object_object_get(answer, "classes");
    if (!json_object_is_type(items, json_type_array))
        return false;
    for (size_t i = 0; i < json_object_array_length(items); i++)
        if (!read_entry(answered, json_object_array_get_idx(items, i)))
            return false;
    size_t added = 0;
    for (size_t i = 0; i < answered->count; i++)
        added += answered->entries[i].known && !answered->entries[i].is_branch;
    return answered->count && added == answered->scope->classes->len && link_entries(answered);
}

bool class_update_is_sound(const UpdateScope *scope, json_object *answer)
{
    g_auto(Answered) answered = {.scope = scope};
    return read_answer(&answered, answer);
}

/* Places the entry's class, after those above it, and gives the node for what the answer puts under it.
 * A made-up name that the tree has elsewhere is passed over, since a class has one place. */
static ClassNode *place(Entry *entry, ClassTree *tree)
{
    if (entry->known && class_tree_has_placed(tree, entry->known))
        return entry->known;
    ClassNode *parent = entry->parent ? place(entry->parent, tree) : entry->anchor;
    ClassNode *node = entry->known ? entry->known : class_tree_named(tree, entry->name);
    if (class_tree_has_placed(tree, node))
        return entry->known ? node : parent;
    class_node_move(node, parent);
    entry->known = node;
    return node;
}

/* A branch may only go under new classes that hang from the node: loaded data can have edges that the tree
 * does not show, and any other move could close a cycle through them. */
static bool may_move(const Entry *branch, const ClassNode *node)
{
    const Entry *top = branch;
    while (top->parent && !top->parent->is_branch)
        top = top->parent;
    return top != branch && !top->parent && top->anchor == node;
}

void class_update_apply(const UpdateScope *scope, json_object *answer, ClassTree *tree)
{
    g_auto(Answered) answered = {.scope = scope};
    read_answer(&answered, answer);
    for (Entry *entry = answered.entries; entry < answered.entries + answered.count; entry++) {
        if (!entry->is_branch && (entry->known || !scope->classes->len))
            place(entry, tree);
        if (!entry->is_branch || !may_move(entry, scope->node))
            continue;
        ClassNode *parent = place(entry->parent, tree);
        if (!class_node_is_at_or_below(parent, entry->known))
            class_node_move(entry->known, parent);
    }
}
