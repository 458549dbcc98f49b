#include "server/server.h"

#include "search/search.h"
#include "server/http/http_server.h"
#include "server/routes.h"
#include "sparql/service.h"

struct Server {
    Site site;
    HttpServer *http;
};

static void compared_clear(void *item)
{
    ComparedKb *kb = item;
    g_free(kb->name);
    store_close(kb->store);
}

static bool add_compared(Site *site, const char *path, GError **error)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    ComparedKb kb = {g_filename_display_basename(whole), store_open(path, STORE_EXISTING, error)};
    g_array_append_val(site->compared, kb);
    return kb.store != NULL;
}

static bool open_compared(Site *site, const char *path, const char *const *others, GError **error)
{
    site->compared = g_array_new(false, false, sizeof(ComparedKb));
    g_array_set_clear_func(site->compared, compared_clear);
    bool is_open = !others || add_compared(site, path, error);
    for (; is_open && others && *others; others++)
        is_open = add_compared(site, *others, error);
    return is_open;
}

static bool open_site(Site *site, const char *path, const ServerOptions *options, GError **error)
{
    site->time_limit = options->time_limit;
    site->memory_limit = options->memory_limit;
    site->token_digest = options->token ? token_digest(options->token) : NULL;
    if (options->allowed_services && !(site->services = service_policy_new(options->allowed_services, error)))
        return false;
    site->store = store_open(path, STORE_EXISTING, error);
    if (!site->store || !open_compared(site, path, options->compared, error))
        return false;
    site->path = g_strdup(path);
    site->search = search_index_new();
    site->memos = memos_new();
    site->dumps = dumps_new(site->store, path);
    site->templates = templates_new(error);
    return site->templates != NULL;
}

Server *server_start(const char *path, const ServerOptions *options, GError **error)
{
    g_autoptr(Server) server = g_new0(Server, 1);
    if (!open_site(&server->site, path, options, error))
        return NULL;
    HttpServerOptions http = {
        .host = options->host,
        .port = options->port,
        .max_body_bytes = options->max_body_bytes,
        .max_slow_requests = options->max_slow_requests,
        .max_heap_bytes = options->max_heap_bytes,
        .handle = routes_dispatch,
        .context = &server->site,
    };
    server->http = http_server_start(&http, error);
    return server->http ? g_steal_pointer(&server) : NULL;
}

const char *server_address(const Server *server)
{
    return http_server_address(server->http);
}

void server_stop(Server *server)
{
    if (!server)
        return;
    http_server_stop(server->http);
    templates_free(server->site.templates);
    dumps_free(server->site.dumps);
    memos_free(server->site.memos);
    search_index_free(server->site.search);
    g_clear_pointer(&server->site.compared, g_array_unref);
    g_free(server->site.path);
    store_close(server->site.store);
    service_policy_free(server->site.services);
    g_free(server->site.token_digest);
    g_free(server);
}
