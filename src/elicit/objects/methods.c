/* A question's subject is the object's path, as in "Guitar > Bass guitar". */
#include "elicit/objects/methods.h"

#include "elicit/prose.h"

/* The places of two texts among a question's values. */
enum { OBJECT_VALUE = 1, LIST_VALUE = 5 };

static const char *ask_about(Errand *errand, const Form *form, const Object *object, const char *list)
{
    g_autofree char *path = g_strjoinv(" > ", (char **)object->path);
    return errand_ask(errand, form, path, VALUES("object", object_name(object), "path", path, "list", list));
}

static Choice choose_about(Errand *errand, const Form *form, const Object *object)
{
    g_autofree char *path = g_strjoinv(" > ", (char **)object->path);
    return errand_choose(errand, form, path, VALUES("object", object_name(object), "path", path));
}

/* Reads `text` as the answer about an object of which nothing is known. NULL if it is none. */
static Object *try_materials(const char *text)
{
    g_autoptr(Object) object = object_new(NULL, "");
    return !prose_is_refusal(text) && object_read_materials(object, text) ? g_steal_pointer(&object) : NULL;
}

static bool has_whole_materials(const char *text)
{
    g_autoptr(Object) object = try_materials(text);
    return object && !object->parts->len;
}

static bool has_part_materials(const char *text)
{
    g_autoptr(Object) object = try_materials(text);
    return object && object->parts->len && !object->materials;
}

static bool has_parts_and_materials(const char *text)
{
    g_autoptr(Object) object = try_materials(text);
    return object && object->parts->len && object->materials;
}

static void ask_materials(Errand *errand, const Form *form, Object *object, const char *parts)
{
    const char *text = ask_about(errand, form, object, parts);
    if (text)
        object_read_materials(object, text);
}

/* ---- Two-stage few-shot: section 3.2 ---- */

static Object *find_or_add(GPtrArray *objects, char *const *path, const char *name)
{
    Object *object = object_new(path, name);
    for (guint i = 0; i < objects->len; i++) {
        Object *known = objects->pdata[i];
        if (g_strv_equal((const char *const *)known->path, (const char *const *)object->path)) {
            object_free(object);
            return known;
        }
    }
    g_ptr_array_add(objects, object);
    return object;
}

/* Lines of "1. subtype: parts" and "1.1. subsubtype: parts", or else "No subtypes: parts". */
static void read_subtypes(const char *text, const char *item, GPtrArray *objects)
{
    g_autoptr(GArray) lines = prose_lines(text);
    char *path[OBJECT_LEVELS] = {(char *)item};
    const char *own_parts = NULL;
    for (guint i = 0; i < lines->len; i++) {
        const ProseLine *line = &g_array_index(lines, ProseLine, i);
        if (prose_is_same(line->name, "no subtypes") || prose_is_same(line->name, "parts"))
            own_parts = line->text;
        else if (line->is_item && prose_is_name(line->name)) {
            if (!line->is_inner)
                path[1] = NULL;
            if (!line->is_inner && i + 1 < lines->len && line[1].is_inner)
                path[1] = line->name;
            else if (line->text)
                object_read_parts(find_or_add(objects, path, line->name), line->text);
        }
    }
    if (own_parts && !objects->len)
        object_read_parts(find_or_add(objects, NULL, item), own_parts);
}

static bool has_subtypes(const char *text)
{
    g_autoptr(GPtrArray) objects = objects_new();
    read_subtypes(text, "", objects);
    return objects->len > 0;
}

/* Small models repeat the prompt's examples. That is right only for an item that is among them. */
static bool has_own_subtypes(const char *text, const char *prompt, const char *const *values)
{
    const char *item = values[OBJECT_VALUE], *mention = strcasestr(prompt, item);
    if (mention && strcasestr(mention + 1, item))
        return true;
    g_autoptr(GPtrArray) objects = objects_new();
    read_subtypes(text, item, objects);
    for (guint i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        if (!object->path[1] || !strstr(prompt, object_name(object)))
            return true;
    }
    return false;
}

static bool has_the_listed_parts(const char *text, const char *prompt G_GNUC_UNUSED,
                                 const char *const *values)
{
    g_autoptr(Object) object = object_new(NULL, "");
    object_read_parts(object, values[LIST_VALUE]);
    guint listed = object->parts->len, answered = 0;
    object_read_materials(object, text);
    for (guint i = 0; i < listed; i++)
        answered += object_part(object, i)->materials != NULL;
    /* A good answer may still split or respell some. */
    return answered > 0 && 3 * answered >= listed;
}

void ask_few_shot(Errand *errand, const char *item, GPtrArray *objects)
{
    static const Form subtypes_form = APT_FORM("objects-few-subtypes", has_subtypes, has_own_subtypes);
    static const Form parts_form = APT_FORM("objects-few-materials", NULL, has_the_listed_parts);
    static const Form whole_form = TEXT_FORM("objects-few-whole", has_whole_materials);
    g_autoptr(Object) whole = object_new(NULL, item);
    const char *text = ask_about(errand, &subtypes_form, whole, "");
    if (text)
        read_subtypes(text, item, objects);
    for (guint i = 0; i < objects->len; i++) {
        Object *object = objects->pdata[i];
        g_autoptr(GString) parts = g_string_new(NULL);
        for (guint k = 0; k < object->parts->len; k++)
            g_string_append_printf(parts, "%s%s", k ? ", " : "", object_part(object, k)->name);
        ask_materials(errand, parts->len ? &parts_form : &whole_form, object, parts->str);
    }
}

/* ---- Multi-step zero-shot: section 3.1 ---- */

/* Steps 1, 2.1 and 2.2. */
static GPtrArray *ask_subtypes(Errand *errand, const Object *object)
{
    static const Form exists_form = CHOICE_FORM("objects-has-subtypes", "yes", "no");
    static const Form list_form = LIST_FORM("objects-subtypes", prose_is_list);
    static const Form common_form = LIST_FORM("objects-common-subtypes", prose_is_list);
    bool exists = choose_about(errand, &exists_form, object) == CHOICE_YES;
    const char *text = exists ? ask_about(errand, &list_form, object, "") : NULL;
    GPtrArray *names = prose_names(text ? text : "");
    if (!names->len)
        return names;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (char *)names->pdata[i]);
    text = ask_about(errand, &common_form, object, list->str);
    g_autoptr(GPtrArray) common = prose_names(text ? text : "");
    for (guint i = names->len; i-- > 0;)
        if (!prose_find(common, names->pdata[i]) || prose_is_same(names->pdata[i], object_name(object)))
            g_ptr_array_remove_index(names, i);
    return names;
}

/* Small models also repeat the blanks of the form that ends the prompt. */
static bool fills_in_the_form(const char *text, const char *prompt, const char *const *values G_GNUC_UNUSED)
{
    g_autoptr(GArray) said = prose_lines(text);
    g_autoptr(GArray) asked = prose_lines(prompt);
    for (guint i = 0; i < said->len; i++) {
        const char *filling = g_array_index(said, ProseLine, i).text;
        for (guint k = 0; filling && *filling && k < asked->len; k++)
            if (g_strcmp0(filling, g_array_index(asked, ProseLine, k).text) == 0)
                return false;
    }
    return true;
}

/* Steps 3 to 5. */
static void ask_composition(Errand *errand, Object *object)
{
    static const Form parts_form = CHOICE_FORM("objects-has-parts", "yes", "no");
    static const Form uniform_form = CHOICE_FORM("objects-is-uniform", "yes", "no");
    static const Form step_5a = APT_FORM("objects-whole-materials", has_whole_materials, fills_in_the_form);
    static const Form step_5b =
        APT_FORM("objects-uniform-materials", has_parts_and_materials, fills_in_the_form);
    static const Form step_5c = APT_FORM("objects-part-materials", has_part_materials, fills_in_the_form);
    Choice has_parts = choose_about(errand, &parts_form, object);
    Choice is_uniform =
        has_parts == CHOICE_YES ? choose_about(errand, &uniform_form, object) : CHOICE_UNKNOWN;
    if (has_parts == CHOICE_NO)
        ask_materials(errand, &step_5a, object, "");
    else if (is_uniform != CHOICE_UNKNOWN)
        ask_materials(errand, is_uniform == CHOICE_YES ? &step_5b : &step_5c, object, "");
}

static void classify(Errand *errand, char *const *path, const char *name, GPtrArray *objects)
{
    g_autoptr(Object) object = object_new(path, name);
    unsigned open_before = errand_open_questions(errand);
    g_autoptr(GPtrArray) subtypes =
        object_level_count(object) < OBJECT_LEVELS ? ask_subtypes(errand, object) : g_ptr_array_new();
    if (errand_open_questions(errand) > open_before)
        return;
    /* A single subtype would only be the same thing under another name. */
    if (subtypes->len < 2) {
        ask_composition(errand, object);
        g_ptr_array_add(objects, g_steal_pointer(&object));
        return;
    }
    for (guint i = 0; i < subtypes->len; i++)
        classify(errand, object->path, subtypes->pdata[i], objects);
}

void ask_zero_shot(Errand *errand, const char *item, GPtrArray *objects)
{
    classify(errand, NULL, item, objects);
}

/* ---- Whole lists ---- */

typedef struct {
    ObjectMethod method;
    GPtrArray *objects;
} Harvest;

static void mine_item(Errand *errand, void *item, void *context)
{
    const Harvest *harvest = context;
    g_autoptr(GPtrArray) objects = objects_new();
    harvest->method(errand, item, objects);
    if (errand_is_answered(errand))
        g_ptr_array_extend_and_steal(harvest->objects, g_steal_pointer(&objects));
}

bool objects_mine(Inquiry *inquiry, ObjectMethod method, GPtrArray *items, GPtrArray *objects, GError **error)
{
    static const Stage stage = {.title = "objects", .step = mine_item};
    return inquiry_run(inquiry, &stage, items, &(Harvest){method, objects}, error);
}

static void filter_noun(Errand *errand, void *noun, void *passed)
{
    static const Form passes[] = {
        CHOICE_FORM("objects-filter-known", "yes", "no"),
        CHOICE_FORM("objects-filter-physical", "yes", "no"),
        CHOICE_FORM("objects-filter-countable", "yes", "no"),
        CHOICE_FORM("objects-filter-standalone", "yes", "no"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
        if (errand_choose(errand, &passes[i], noun, VALUES("object", noun)) != CHOICE_YES)
            return;
    g_hash_table_add(passed, noun);
}

bool objects_filter(Inquiry *inquiry, GPtrArray *nouns, GError **error)
{
    static const Stage stage = {.title = "filtering", .step = filter_noun};
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    if (!inquiry_run(inquiry, &stage, nouns, passed, error))
        return false;
    for (guint i = nouns->len; i-- > 0;)
        if (!g_hash_table_contains(passed, nouns->pdata[i]))
            g_ptr_array_remove_index(nouns, i);
    return true;
}
