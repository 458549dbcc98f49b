#include "server/server.h"

#include "search/search.h"
#include "server/http/http_server.h"
#include "server/routes.h"
#include "sparql/service.h"

struct Server {
    Site site;
    HttpServer *http;
};

static bool open_site(Site *site, const char *path, const ServerOptions *options, GError **error)
{
    site->time_limit = options->time_limit;
    site->memory_limit = options->memory_limit;
    site->token_digest = options->token ? token_digest(options->token) : NULL;
    if (options->allowed_services && !(site->services = service_policy_new(options->allowed_services, error)))
        return false;
    site->store = store_open(path, STORE_EXISTING, error);
    if (!site->store)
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
    g_free(server->site.path);
    store_close(server->site.store);
    service_policy_free(server->site.services);
    g_free(server->site.token_digest);
    g_free(server);
}
