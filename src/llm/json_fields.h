/* json-c for documents that may have any shape: what is missing or of another type reads as nothing. */
#pragma once

#include "base/text.h"

#include <glib.h>
#include <json.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* The value that `text` starts with, or NULL. `length`, unless NULL, gets the bytes that were read. */
json_object *json_parse_start(Text text, size_t *length);

/* NULL unless `text` is one value and white space. */
json_object *json_parse(Text text);

/* Compact, and valid until `value` changes. */
Text json_format(json_object *value);

static inline json_object *json_field(json_object *object, const char *name)
{
    return json_object_object_get(object, name);
}

/* Its data is NULL unless `value` is a string. */
Text json_as_text(json_object *value);

static inline const char *json_field_string(json_object *object, const char *name)
{
    return json_as_text(json_field(object, name)).data;
}

static inline bool json_field_is(json_object *object, const char *name, const char *string)
{
    return g_strcmp0(json_field_string(object, name), string) == 0;
}

/* From 0 to INT32_MAX, so that sums of them cannot overflow. */
static inline int64_t json_field_count(json_object *object, const char *name)
{
    return MAX(json_object_get_int(json_field(object, name)), 0);
}

static inline size_t json_length(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static inline json_object *json_item(json_object *array, size_t index)
{
    return index < json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

/* Hands `value` to `object`, and returns it. `name` must be a literal. */
static inline json_object *json_set(json_object *object, const char *name, json_object *value)
{
    json_object_object_add_ex(object, name, value, JSON_C_OBJECT_KEY_IS_CONSTANT);
    return value;
}

static inline void json_set_string(json_object *object, const char *name, const char *string)
{
    json_set(object, name, json_object_new_string(string));
}

/* Adds the fields of `from`, which may be NULL, to `object`, in place of those that it has. */
void json_set_all(json_object *object, json_object *from);

/* Takes the first line off JSON Lines. A blank line comes back empty. */
Text json_take_line(Text *lines);
