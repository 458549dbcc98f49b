/* What is known of one most specific kind of an item, and how it is read from the paper's notation. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { OBJECT_LEVELS = 3 }; /* item, subtype and subsubtype */

typedef struct {
    char *name;
    char *materials; /* as worded, such as "wood or metal"; or NULL */
    bool is_optional;
} Part;

typedef struct {
    char *path[OBJECT_LEVELS + 1]; /* ends in NULL */
    char *materials;               /* of the whole, or NULL */
    GArray *parts;
} Object;

/* The object `name` below the NULL-ended `path`, which may itself be NULL. */
Object *object_new(char *const *path, const char *name);
void object_free(Object *object);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Object, object_free)

/* An array that owns its objects. */
GPtrArray *objects_new(void);

guint object_level_count(const Object *object);
const char *object_name(const Object *object);

static inline Part *object_part(const Object *object, guint index)
{
    return &g_array_index(object->parts, Part, index);
}

/* Finds or adds a part. "(optional)" in `name` marks it so. NULL if that is no name. */
Part *object_add_part(Object *object, const char *name);

/* From "body, handle, lid (optional)". */
void object_read_parts(Object *object, const char *list);

/* From lines such as "1. body: wood or metal", matched with the parts by name; a part that is new is added.
 * Materials with no part's name are those of the whole. False if the text gives neither. */
bool object_read_materials(Object *object, const char *text);

/* The distinct materials in a wording, in lower case but for acronyms. `*combination` becomes "and", "or",
 * "and/or", "mixed", or NULL if no such word joins them. */
GPtrArray *materials_parse(const char *wording, const char **combination);
