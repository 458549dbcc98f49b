#include "server/http/request.h"

#include <event2/buffer.h>

enum { MAX_PARAMETERS = 1000 };

/* libevent's and GLib's parsers refuse a parameter without "=" and cut or refuse a value at %00. */
static Text decode(Arena *arena, Text encoded)
{
    char *decoded = arena_bytes(arena, encoded.length + 1), *to = decoded;
    for (const char *at = encoded.data, *end = at + encoded.length; at < end; at++) {
        if (*at == '%' && end - at > 2 && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2])) {
            *to++ = (char)(g_ascii_xdigit_value(at[1]) << 4 | g_ascii_xdigit_value(at[2]));
            at += 2;
        } else {
            *to++ = *at == '+' ? ' ' : *at;
        }
    }
    *to = '\0';
    return (Text){decoded, (size_t)(to - decoded)};
}

/* Takes from `rest` what comes before `separator`, and the separator. */
static Text take_until(Text *rest, char separator)
{
    const char *found = memchr(rest->data, separator, rest->length);
    Text taken = {rest->data, found ? (size_t)(found - rest->data) : rest->length};
    *rest = text_from(*rest, taken.length + (found != NULL));
    return taken;
}

static bool add_parameters(Request *request, Text encoded, GError **error)
{
    while (encoded.length) {
        Text value = take_until(&encoded, '&');
        Text name = take_until(&value, '=');
        if (!name.length)
            continue;
        if (request->parameters->len == MAX_PARAMETERS)
            return fail(error, ERROR_LIMIT, "the request has more than %d parameters", MAX_PARAMETERS);
        Parameter parameter = {decode(&request->arena, name), decode(&request->arena, value)};
        g_array_append_val(request->parameters, parameter);
    }
    return true;
}

Request *request_new(struct evhttp_request *http, GError **error)
{
    const struct evhttp_uri *uri = evhttp_request_get_evhttp_uri(http);
    const char *path = evhttp_uri_get_path(uri), *query = evhttp_uri_get_query(uri);
    struct evbuffer *body = evhttp_request_get_input_buffer(http);
    const char *bytes = (const char *)evbuffer_pullup(body, -1);

    g_autoptr(Request) request = g_new(Request, 1);
    *request = (Request){
        .method = (Method)evhttp_request_get_command(http),
        .path = path && *path ? path : "/",
        .body = bytes ? (Text){bytes, evbuffer_get_length(body)} : TEXT(""),
        .parameters = g_array_new(false, false, sizeof(Parameter)),
        .http = http,
    };
    if (request->body.length != evbuffer_get_length(body)) {
        g_set_error(error, GPTKB_ERROR, ERROR_MEMORY, "there is no memory for the request's body");
        return NULL;
    }
    return !query || add_parameters(request, text_of(query), error) ? g_steal_pointer(&request) : NULL;
}

void request_free(Request *request)
{
    if (!request)
        return;
    g_array_unref(request->parameters);
    arena_clear(&request->arena);
    g_free(request);
}

bool request_read_form(Request *request, GError **error)
{
    return add_parameters(request, request->body, error);
}

Text request_parameter(const Request *request, const char *name)
{
    for (size_t i = 0; i < request->parameters->len; i++) {
        const Parameter *parameter = &g_array_index(request->parameters, Parameter, i);
        if (text_equal(parameter->name, text_of(name)))
            return parameter->value;
    }
    return (Text){0};
}

size_t request_parameter_count(const Request *request, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < request->parameters->len; i++)
        count += text_equal(g_array_index(request->parameters, Parameter, i).name, text_of(name));
    return count;
}

const char *request_header(const Request *request, const char *name)
{
    return evhttp_find_header(evhttp_request_get_input_headers(request->http), name);
}

bool request_has_type(const Request *request, const char *media_type)
{
    const char *header = request_header(request, "Content-Type");
    size_t length = strlen(media_type);
    return header && strcspn(header, "; \t") == length &&
           g_ascii_strncasecmp(header, media_type, length) == 0;
}

/* Each proxy of a chain adds its value after a comma. The first is what the client saw. */
static Text first_value(const Request *request, const char *name, Text otherwise)
{
    const char *header = request_header(request, name);
    return header && *header ? (Text){header, strcspn(header, ", ")} : otherwise;
}

Text request_root(Request *request)
{
    bool is_secure = text_equal(first_value(request, "X-Forwarded-Proto", TEXT("")), TEXT("https"));
    Text host = first_value(request, "X-Forwarded-Host", first_value(request, "Host", TEXT("localhost")));
    Text prefix = first_value(request, "X-Forwarded-Prefix", TEXT(""));
    g_autofree char *joined =
        g_strdup_printf("%s://%.*s%.*s", is_secure ? "https" : "http", TEXT_ARGS(host), TEXT_ARGS(prefix));
    g_autoptr(GString) root = g_string_append_uri_escaped(g_string_new(NULL), joined, ":/[]%", false);
    if (root->str[root->len - 1] != '/')
        g_string_append_c(root, '/');
    return arena_copy(&request->arena, (Text){root->str, root->len});
}

char *header_parameter(const char *header, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = header; at && (at = strchr(at, ';'));) {
        at += 1 + strspn(at + 1, " \t");
        if (g_ascii_strncasecmp(at, name, length) != 0 || at[length] != '=')
            continue;
        const char *value = at + length + 1;
        return *value == '"' ? g_strndup(value + 1, strcspn(value + 1, "\""))
                             : g_strndup(value, strcspn(value, "; \t"));
    }
    return NULL;
}
