#include "server/http/http_server.h"

#include "server/http/client.h"

#include <event2/listener.h>
#include <event2/thread.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <sys/resource.h>

enum {
    MAX_HEADER_BYTES = 128 << 10, /* the request line included */
    IDLE_SECONDS = 60,            /* without sending a byte that is due, or without taking one */
    DRAIN_MICROSECONDS = 5 * G_USEC_PER_SEC,
    TICK_MICROSECONDS = 25000,
    /* How many requests may run besides the slow ones. Each is soon done, or found to be slow. */
    MAX_QUICK_RUNNING = 256,
};

struct HttpServer {
    Traffic traffic;
    char *address;
    struct evhttp *http;
    struct evhttp_bound_socket *socket;
    struct event *tick;

    _Atomic int64_t drain_deadline; /* 0 until it is told to stop */
    GAsyncQueue *drained;
};

static void drain(HttpServer *server)
{
    Traffic *traffic = &server->traffic;
    if (!traffic->closing)
        evhttp_del_accept_socket(server->http, g_steal_pointer(&server->socket));
    traffic->closing = true;
    if (g_get_monotonic_time() > server->drain_deadline)
        traffic_cancel(traffic);
    if (!traffic->exchanges.length)
        g_async_queue_push(server->drained, server);
}

static void on_tick(G_GNUC_UNUSED evutil_socket_t socket, G_GNUC_UNUSED short events, void *context)
{
    HttpServer *server = context;
    traffic_inspect(&server->traffic);
    if (server->drain_deadline)
        drain(server);
    else
        evconnlistener_enable(evhttp_bound_socket_get_listener(server->socket));
}

/* Out of descriptors, the loop would spin on the waiting connection. The next tick tries again. */
static void on_accept_error(struct evconnlistener *listener, G_GNUC_UNUSED void *context)
{
    evconnlistener_disable(listener);
}

static char *address_of(const char *host, evutil_socket_t socket)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } name = {0};
    getsockname(socket, &name.any, &(socklen_t){sizeof name});
    int port = ntohs(name.any.sa_family == AF_INET6 ? name.v6.sin6_port : name.v4.sin_port);
    return g_uri_join(G_URI_FLAGS_NONE, "http", NULL, host, port, "/", NULL, NULL);
}

static bool listen_at(HttpServer *server, const char *host, int port, GError **error)
{
    g_autofree char *service = g_strdup_printf("%d", port);
    struct addrinfo *found;
    int status = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (status != 0)
        return fail(error, ERROR_USAGE, "cannot listen on '%s': %s", host, gai_strerror(status));
    struct evconnlistener *listener = evconnlistener_new_bind(
        server->traffic.base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
        SOMAXCONN, found->ai_addr, (int)found->ai_addrlen);
    int cause = errno;
    freeaddrinfo(found);
    if (!listener)
        return fail(error, ERROR_IO, "cannot listen on %s, port %d: %s; choose another --host or --port",
                    host, port, g_strerror(cause));

    /* Connections inherit it. Without it, the end of a reply waits for a delayed acknowledgement. */
    setsockopt(evconnlistener_get_fd(listener), IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    evconnlistener_set_error_cb(listener, on_accept_error);
    server->socket = evhttp_bind_listener(server->http, listener);
    server->address = address_of(host, evconnlistener_get_fd(listener));
    return true;
}

static void prepare_process(void)
{
    signal(SIGPIPE, SIG_IGN);
    evthread_use_pthreads();
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0) {
        descriptors.rlim_cur = descriptors.rlim_max;
        setrlimit(RLIMIT_NOFILE, &descriptors);
    }
}

static struct event_base *new_event_base(void)
{
    struct event_config *config = event_config_new();
    /* evhttp turns reading and writing on and off several times a request; this merges the system calls. */
    event_config_set_flag(config, EVENT_BASE_FLAG_EPOLL_USE_CHANGELIST);
    struct event_base *base = event_base_new_with_config(config);
    event_config_free(config);
    return base;
}

static struct evhttp *new_http(Traffic *traffic)
{
    struct evhttp *http = evhttp_new(traffic->base);
    evhttp_set_bevcb(http, client_accept, traffic);
    evhttp_set_gencb(http, traffic_receive, traffic);
    evhttp_set_allowed_methods(http, UINT16_MAX);
    evhttp_set_default_content_type(http, NULL);
    evhttp_set_timeout(http, IDLE_SECONDS);
    evhttp_set_max_headers_size(http, MAX_HEADER_BYTES);
    evhttp_set_max_body_size(http, (ev_ssize_t)traffic->options.max_body_bytes);
    /* A body that is too large is read and dropped, or its sender would get a reset instead of the 413. */
    evhttp_set_flags(http, EVHTTP_SERVER_LINGERING_CLOSE);
    return http;
}

static void free_server(HttpServer *server)
{
    workers_free(server->traffic.workers);
    evhttp_free(server->http);
    g_hash_table_unref(server->traffic.clients);
    event_free(server->tick);
    event_base_free(server->traffic.base);
    g_async_queue_unref(server->drained);
    g_free(server->address);
    g_free(server);
}

HttpServer *http_server_start(const HttpServerOptions *options, GError **error)
{
    prepare_process();
    struct event_base *base = new_event_base();
    if (!base) {
        error_set_errno(error, "cannot start the server's event loop");
        return NULL;
    }
    HttpServer *server = g_new0(HttpServer, 1);
    server->traffic.options = *options;
    server->traffic.base = base;
    server->traffic.clients = g_hash_table_new(NULL, NULL);
    server->http = new_http(&server->traffic);
    server->tick = event_new(base, -1, EV_PERSIST, on_tick, server);
    server->drained = g_async_queue_new();
    if (!listen_at(server, options->host, options->port, error)) {
        free_server(server);
        return NULL;
    }
    event_add(server->tick, &(struct timeval){.tv_usec = TICK_MICROSECONDS});
    server->traffic.workers = workers_new(base, options->max_slow_requests + MAX_QUICK_RUNNING);
    workers_start(server->traffic.workers);
    return server;
}

const char *http_server_address(const HttpServer *server)
{
    return server->address;
}

void http_server_stop(HttpServer *server)
{
    if (!server)
        return;
    server->drain_deadline = g_get_monotonic_time() + DRAIN_MICROSECONDS;
    event_active(server->tick, EV_TIMEOUT, 0);
    g_async_queue_pop(server->drained);
    free_server(server);
}
