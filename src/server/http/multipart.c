#include "server/http/multipart.h"

/* Takes from `rest` what comes before `mark`, and the mark. False if there is none. */
static bool take_before(Text *rest, Text mark, Text *before)
{
    const char *found = memmem(rest->data, rest->length, mark.data, mark.length);
    if (!found)
        return false;
    *before = (Text){rest->data, (size_t)(found - rest->data)};
    *rest = text_from(*rest, before->length + mark.length);
    return true;
}

/* `name` has the line break before it and the colon after it. */
static const char *find_header(Arena *arena, const char *headers, const char *name)
{
    const char *value = strcasestr(headers, name);
    if (!value)
        return NULL;
    value += strlen(name);
    value += strspn(value, " \t");
    return arena_copy(arena, (Text){value, strcspn(value, "\r")}).data;
}

static Part read_part(Arena *arena, Text header_lines, Text body)
{
    const char *headers = arena_copy(arena, header_lines).data;
    g_autofree char *file_name =
        header_parameter(find_header(arena, headers, "\nContent-Disposition:"), "filename");
    return (Part){
        .content_type = find_header(arena, headers, "\nContent-Type:"),
        .file_name = file_name ? arena_copy(arena, text_of(file_name)).data : NULL,
        .body = body,
    };
}

GArray *multipart_split(Request *request, GError **error)
{
    g_autofree char *boundary = header_parameter(request_header(request, "Content-Type"), "boundary");
    g_autofree char *mark = g_strconcat("\r\n--", boundary, NULL);
    Text delimiter = text_of(mark), rest = request->body, preamble, headers, body;
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));

    bool is_sound = boundary && take_before(&rest, text_from(delimiter, 2), &preamble);
    while (is_sound && !text_has_prefix(rest, TEXT("--"))) {
        is_sound = take_before(&rest, delimiter, &body) && take_before(&body, TEXT("\r\n\r\n"), &headers);
        if (is_sound)
            g_array_append_vals(parts, (Part[]){read_part(&request->arena, headers, body)}, 1);
    }
    if (is_sound)
        return g_steal_pointer(&parts);
    g_set_error(error, GPTKB_ERROR, ERROR_SYNTAX, "part %u of the multipart body is malformed or cut off",
                parts->len + 1);
    return NULL;
}
