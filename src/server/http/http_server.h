/* An HTTP server whose handler may block. It knows nothing of RDF. */
#pragma once

#include "server/http/request.h"
#include "server/http/response.h"

typedef struct HttpServer HttpServer;

typedef struct {
    const char *host;
    int port;
    size_t max_body_bytes;
    unsigned max_slow_requests;
    size_t max_heap_bytes; /* of the process; past it, all slow requests but the oldest are cancelled */

    /* Any number of threads call it at once. A failure becomes an error reply, or cuts off a reply that
     * has begun. */
    bool (*handle)(void *context, Request *request, Response *response, GError **error);
    void *context;
} HttpServerOptions;

HttpServer *http_server_start(const HttpServerOptions *options, GError **error);

/* Such as "http://127.0.0.1:8080/". */
const char *http_server_address(const HttpServer *server);

/* Lets running requests finish for some seconds, cancels the rest, and frees the server. */
void http_server_stop(HttpServer *server);
