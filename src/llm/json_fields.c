#include "llm/json_fields.h"

/* Deep enough for a taxonomy; json-c's default is 32. */
enum { MAX_DEPTH = 128 };

json_object *json_parse_start(Text text, size_t *length)
{
    json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
    json_object *value =
        json_tokener_parse_ex(tokener, text.data ? text.data : "", (int)MIN(text.length, G_MAXINT));
    if (length)
        *length = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    return value;
}

json_object *json_parse(Text text)
{
    size_t length = 0;
    g_autoptr(json_object) value = json_parse_start(text, &length);
    return length == text.length ? g_steal_pointer(&value) : NULL;
}

Text json_format(json_object *value)
{
    Text text = {0};
    int flags = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE;
    text.data = json_object_to_json_string_length(value, flags, &text.length);
    return text;
}

Text json_as_text(json_object *value)
{
    if (!json_object_is_type(value, json_type_string))
        return (Text){0};
    return (Text){json_object_get_string(value), (size_t)json_object_get_string_len(value)};
}

void json_set_all(json_object *object, json_object *from)
{
    if (!from)
        return;
    json_object_iter field;
    json_object_object_foreachC(from, field)
    {
        json_object_object_add(object, field.key, json_object_get(field.val));
    }
}

Text json_take_line(Text *lines)
{
    const char *end = memchr(lines->data, '\n', lines->length);
    Text line = {lines->data, end ? (size_t)(end - lines->data) + 1 : lines->length};
    *lines = text_from(*lines, line.length);
    while (line.length && g_ascii_isspace(line.data[line.length - 1]))
        line.length--;
    return line;
}
