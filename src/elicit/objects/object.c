#include "elicit/objects/object.h"

#include "elicit/prose.h"

#include <string.h>

static void clear_part(void *data)
{
    Part *part = data;
    g_free(part->name);
    g_free(part->materials);
}

Object *object_new(char *const *path, const char *name)
{
    Object *object = g_new0(Object, 1);
    size_t level = 0;
    for (; path && path[level]; level++)
        object->path[level] = g_strdup(path[level]);
    object->path[level] = g_strdup(name);
    object->parts = g_array_new(false, true, sizeof(Part));
    g_array_set_clear_func(object->parts, clear_part);
    return object;
}

void object_free(Object *object)
{
    if (!object)
        return;
    for (size_t i = 0; i < OBJECT_LEVELS; i++)
        g_free(object->path[i]);
    g_free(object->materials);
    g_array_unref(object->parts);
    g_free(object);
}

GPtrArray *objects_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)object_free);
}

guint object_level_count(const Object *object)
{
    return g_strv_length((char **)object->path);
}

const char *object_name(const Object *object)
{
    return object->path[object_level_count(object) - 1];
}

static Part *find_part(const Object *object, const char *name)
{
    for (guint i = 0; i < object->parts->len; i++)
        if (prose_is_same(object_part(object, i)->name, name))
            return object_part(object, i);
    return NULL;
}

Part *object_add_part(Object *object, const char *name)
{
    const char *mark = strcasestr(name, "(optional");
    name += g_str_has_prefix(name, "and ") ? strlen("and ") : 0;
    g_autofree char *bare = g_strchomp(g_strndup(name, mark ? (size_t)(mark - name) : strlen(name)));
    if (prose_is_none(bare) || !prose_is_name(bare))
        return NULL;
    Part *part = find_part(object, bare);
    if (!part) {
        part = object_part(object, g_array_set_size(object->parts, object->parts->len + 1)->len - 1);
        part->name = g_steal_pointer(&bare);
    }
    part->is_optional |= mark != NULL;
    return part;
}

void object_read_parts(Object *object, const char *list)
{
    g_autoptr(GPtrArray) names = prose_split(list);
    for (guint i = 0; i < names->len; i++)
        object_add_part(object, names->pdata[i]);
}

static void set_materials(char **materials, const char *wording)
{
    if (!*materials && !prose_is_none(wording))
        *materials = g_strdup(wording);
}

static bool read_line(Object *object, const ProseLine *line)
{
    if (!line->text)
        return false;
    if (prose_is_same(line->name, "materials") && !find_part(object, line->name)) {
        set_materials(&object->materials, line->text);
        return *line->text != '\0';
    }
    if (prose_is_same(line->name, "parts") && !line->is_item) {
        object_read_parts(object, line->text);
        return false;
    }
    Part *part = line->is_item ? object_add_part(object, line->name) : find_part(object, line->name);
    if (part)
        set_materials(&part->materials, line->text);
    return part != NULL;
}

bool object_read_materials(Object *object, const char *text)
{
    g_autoptr(GArray) lines = prose_lines(text);
    const ProseLine *first = (const ProseLine *)lines->data;
    if (lines->len == 1 && !first->text) {
        set_materials(&object->materials, first->name);
        return *first->name != '\0';
    }
    bool has_any = false;
    for (guint i = 0; i < lines->len; i++)
        has_any |= read_line(object, &g_array_index(lines, ProseLine, i));
    return has_any;
}

/* ---- Materials ---- */

static const char *const conjunctions[] = {"and", "or", "and/or"};

/* Examples follow these, and are not further materials. */
static const char *const example_marks[] = {" such as ", " like ", " e.g."};

static const char *const fillers[] = {"typically", "usually",  "often", "sometimes",
                                      "either",    "possibly", NULL};

static const char *as_conjunction(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(conjunctions); i++)
        if (g_ascii_strcasecmp(word, conjunctions[i]) == 0)
            return conjunctions[i];
    return NULL;
}

static bool starts_with_conjunction(const char *text)
{
    text += strspn(text, " ");
    g_autofree char *word = g_strndup(text, strcspn(text, " "));
    return as_conjunction(word) != NULL;
}

/* Examples run to the end, unless a conjunction follows their first comma: "metal, such as tin, or wood". */
static void drop_examples(GString *plain, const char *mark)
{
    for (const char *start; (start = strstr(plain->str, mark));) {
        const char *comma = strchr(start, ',');
        bool goes_on = comma && starts_with_conjunction(comma + 1);
        g_string_erase(plain, start - plain->str, goes_on ? comma - start : -1);
    }
}

static char *without_asides(const char *wording)
{
    GString *plain = g_string_new(NULL);
    unsigned depth = 0;
    for (; *wording; wording++) {
        depth += *wording == '(';
        if (!depth && strchr(",;", *wording))
            g_string_append(plain, " , ");
        else if (!depth)
            g_string_append_c(plain, *wording);
        depth -= *wording == ')' && depth;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(example_marks); i++)
        drop_examples(plain, example_marks[i]);
    return g_string_free(plain, false);
}

static void append_word(GString *name, const char *word)
{
    unsigned capitals = 0;
    for (const char *at = word; *at; at++)
        capitals += g_ascii_isupper(*at);
    g_autofree char *spelled = capitals > 1 ? g_strdup(word) : g_utf8_strdown(word, -1);
    g_string_append_printf(name, "%s%s", name->len ? " " : "", spelled);
}

static void end_name(GPtrArray *names, GString *name)
{
    if (prose_is_name(name->str) && !prose_is_none(name->str) &&
        !g_ptr_array_find_with_equal_func(names, name->str, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name->str));
    g_string_truncate(name, 0);
}

GPtrArray *materials_parse(const char *wording, const char **combination)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *plain = without_asides(wording ? wording : "");
    g_auto(GStrv) words = g_strsplit(plain, " ", -1);
    g_autoptr(GString) name = g_string_new(NULL);
    const char *joined = NULL;
    for (GStrv word = words; *word; word++) {
        const char *conjunction = as_conjunction(*word);
        if (conjunction)
            joined = !joined || joined == conjunction ? conjunction : "mixed";
        if (conjunction || g_str_equal(*word, ","))
            end_name(names, name);
        else if (g_str_equal(*word, "including"))
            g_string_truncate(name, 0);
        else if (**word && !g_strv_contains(fillers, *word))
            append_word(name, *word);
    }
    end_name(names, name);
    *combination = names->len > 1 ? joined : NULL;
    return names;
}
