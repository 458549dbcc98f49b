#include "llm/endpoint.h"

#include "llm/interrupt.h"

#define AZURE_DEPLOYMENTS "/openai/deployments/"

enum { MIN_SECRET_BYTES = 4, MAX_REPLY_BYTES = 1 << 30, IDLE_SECONDS = 300, NOT_FOUND = 404 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Endpoint, endpoint_free)

typedef struct {
    const char *domain, *key_variable;
    unsigned quirks;
} Host;

static const Host hosts[] = {
    {"api.openai.com", "OPENAI_API_KEY", QUIRK_COMPLETION_TOKENS},
    {"api.anthropic.com", "ANTHROPIC_API_KEY", 0},
    {"openai.azure.com", "AZURE_OPENAI_API_KEY", 0},
    {"generativelanguage.googleapis.com", "GEMINI_API_KEY", 0},
    {"openrouter.ai", "OPENROUTER_API_KEY", QUIRK_STRICT_ROUTE},
};

static const Host *find_host(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(hosts); i++) {
        g_autofree char *suffix = g_strconcat(".", hosts[i].domain, NULL);
        if (strcmp(name, hosts[i].domain) == 0 || g_str_has_suffix(name, suffix))
            return &hosts[i];
    }
    return NULL;
}

/* NULL if it is unset or blank. A line break must not get into a header. */
static char *read_key(const char *variable)
{
    const char *value = g_getenv(variable);
    g_autofree char *key = g_strstrip(g_strdelimit(g_strdup(value ? value : ""), "\r\n", ' '));
    return *key ? g_steal_pointer(&key) : NULL;
}

/* People give the bare server, the base, or the whole address of the chat. */
static char *base_of(GUri *uri, const Provider *provider)
{
    g_autoptr(GString) path = g_string_new(g_uri_get_path(uri));
    while (g_str_has_suffix(path->str, "/"))
        g_string_truncate(path, path->len - 1);
    if (g_str_has_suffix(path->str, provider->chat_path))
        g_string_truncate(path, path->len - strlen(provider->chat_path));
    else if (!path->len)
        g_string_append(path, "/v1");
    return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), g_uri_get_userinfo(uri),
                      g_uri_get_host(uri), g_uri_get_port(uri), path->str, NULL, NULL);
}

static char *url_of(const Endpoint *endpoint, const char *path)
{
    const char *separator = strchr(path, '?') ? "&" : "?";
    return g_strconcat(endpoint->base, path, endpoint->query ? separator : NULL, endpoint->query, NULL);
}

static GStrv make_headers(const Endpoint *endpoint, const char *key)
{
    GPtrArray *headers = g_ptr_array_new();
    g_ptr_array_add(headers, g_strdup("Content-Type: application/json"));
    if (endpoint->provider->version_header)
        g_ptr_array_add(headers, g_strdup(endpoint->provider->version_header));
    /* Azure has a header of its own, and its older API takes a bearer token for a sign-in. */
    if (key && strstr(endpoint->chat_url, "/openai/"))
        g_ptr_array_add(headers, g_strconcat("api-key: ", key, NULL));
    if (key && !strstr(endpoint->chat_url, AZURE_DEPLOYMENTS))
        g_ptr_array_add(headers, g_strconcat(endpoint->provider->key_header, key, NULL));
    g_ptr_array_add(headers, NULL);
    return (GStrv)g_ptr_array_free(headers, false);
}

static void add_secret(GStrvBuilder *secrets, const char *secret)
{
    if (!secret || strlen(secret) < MIN_SECRET_BYTES)
        return;
    g_autofree char *decoded = g_uri_unescape_string(secret, NULL);
    g_strv_builder_add_many(secrets, secret, decoded, NULL);
}

static GStrv list_secrets(GUri *uri, const char *key)
{
    g_autoptr(GStrvBuilder) secrets = g_strv_builder_new();
    add_secret(secrets, key);
    add_secret(secrets, g_uri_get_password(uri) ? g_uri_get_password(uri) : g_uri_get_user(uri));
    g_auto(GStrv) parameters = g_strsplit(g_uri_get_query(uri) ? g_uri_get_query(uri) : "", "&", 0);
    for (char **parameter = parameters; *parameter; parameter++)
        if (strchr(*parameter, '=') && !g_str_has_prefix(*parameter, "api-version="))
            add_secret(secrets, strchr(*parameter, '=') + 1);
    return g_strv_builder_end(secrets);
}

Endpoint *endpoint_new(const Provider *provider, const char *address, GError **error)
{
    g_autofree char *checked = http_public_url(address, NULL);
    g_autoptr(GUri) uri = g_uri_parse(address, G_URI_FLAGS_ENCODED | G_URI_FLAGS_HAS_PASSWORD, NULL);
    g_autoptr(Endpoint) endpoint = g_new0(Endpoint, 1);
    if (checked && uri && g_uri_get_host(uri)) {
        endpoint->base = base_of(uri, provider);
        endpoint->name = http_public_url(endpoint->base, NULL);
    }
    if (!endpoint->name) {
        g_set_error(error, GPTKB_ERROR, ERROR_USAGE,
                    "a model's address must look like http://localhost:8000/v1 or %s", provider->address);
        return NULL;
    }
    const Host *host = find_host(g_uri_get_host(uri));
    g_autofree char *key = host ? read_key(host->key_variable) : NULL;
    if (!key)
        key = read_key(provider->key_variable);
    endpoint->provider = provider;
    endpoint->query = g_strdup(g_uri_get_query(uri));
    /* A KB remembers an address without its query, and Azure's older API needs a version there. */
    if (!endpoint->query && strstr(endpoint->base, AZURE_DEPLOYMENTS))
        endpoint->query = g_strdup("api-version=2024-10-21");
    endpoint->chat_url = url_of(endpoint, provider->chat_path);
    endpoint->headers = make_headers(endpoint, key);
    endpoint->secrets = list_secrets(uri, key);
    endpoint->missing_key = host && !*endpoint->secrets ? host->key_variable : NULL;
    endpoint->quirks = host ? host->quirks : 0;
    return g_steal_pointer(&endpoint);
}

void endpoint_free(Endpoint *endpoint)
{
    if (!endpoint)
        return;
    g_free(endpoint->name);
    g_free(endpoint->base);
    g_free(endpoint->query);
    g_free(endpoint->chat_url);
    g_strfreev(endpoint->headers);
    g_strfreev(endpoint->secrets);
    g_free(endpoint);
}

bool endpoint_check_key(const Endpoint *endpoint, GError **error)
{
    return !endpoint->missing_key ||
           fail(error, ERROR_USAGE, "%s needs a key: set %s, or give another server with --llm URL",
                endpoint->name, endpoint->missing_key);
}

void endpoint_hide_secrets(const Endpoint *endpoint, Reply *reply)
{
    if (!reply->answer.problem)
        return;
    g_autoptr(GString) problem = g_string_new(reply->answer.problem);
    for (char **secret = endpoint->secrets; *secret; secret++)
        g_string_replace(problem, *secret, "[hidden]", 0);
    reply_set_problem(reply, reply->trouble, "%s", problem->str);
}

typedef struct {
    GString *body;
    int status;
} Download;

static bool is_wanted(void *download G_GNUC_UNUSED, GError **error)
{
    return !interrupt_count() || fail(error, ERROR_CANCELLED, "interrupted");
}

static bool take_head(void *download, const HttpHead *head, GError **error G_GNUC_UNUSED)
{
    ((Download *)download)->status = head->status;
    return true;
}

static bool take_body(void *download, Text bytes, GError **error G_GNUC_UNUSED)
{
    g_string_append_len(((Download *)download)->body, bytes.data, (gssize)bytes.length);
    return true;
}

static ErrorCode code_of(Trouble trouble)
{
    switch (trouble) {
    case TROUBLE_WAIT: return ERROR_BUSY;
    case TROUBLE_UNAVAILABLE:
    case TROUBLE_BROKEN: return ERROR_REMOTE;
    default: return ERROR_DENIED;
    }
}

bool endpoint_fetch(const Endpoint *endpoint, const char *path, HttpRequest request, GString *body,
                    GError **error)
{
    g_autofree char *url = url_of(endpoint, path);
    request.url = url;
    request.headers = (const char *const *)endpoint->headers + (request.body.data ? 0 : 1);
    request.max_bytes = MAX_REPLY_BYTES;
    request.idle_seconds = IDLE_SECONDS;
    size_t start = body->len;
    Download download = {.body = body};
    HttpReceiver receiver = {.go_on = is_wanted, .head = take_head, .body = take_body, .context = &download};
    if (!endpoint_check_key(endpoint, error) || !http_fetch(&request, &receiver, error))
        return false;
    if (download.status / 100 == 2)
        return true;

    Text raw = {body->str + start, body->len - start};
    g_autoptr(json_object) cause = json_parse(raw);
    g_autoptr(Reply) reply = reply_new();
    reply_read_error(reply, download.status, cause, raw);
    endpoint_hide_secrets(endpoint, reply);
    return fail(error, download.status == NOT_FOUND ? ERROR_NOT_FOUND : code_of(reply->trouble), "%s%s: %s",
                endpoint->name, path, reply->answer.problem);
}

json_object *endpoint_call(const Endpoint *endpoint, const char *path, HttpRequest request, GError **error)
{
    g_autoptr(GString) body = g_string_new(NULL);
    if (!endpoint_fetch(endpoint, path, request, body, error))
        return NULL;
    json_object *reply = json_parse((Text){body->str, body->len});
    if (!reply)
        g_set_error(error, GPTKB_ERROR, ERROR_REMOTE, "the reply of %s%s is not JSON", endpoint->name, path);
    return reply;
}
