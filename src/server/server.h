/* The HTTP server of one KB. It runs on threads of its own, so the caller is free to crawl meanwhile. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct Server Server;

typedef struct {
    const char *host;
    int port;                            /* 0 for any free one */
    const char *token;                   /* lets its bearer write; with NULL, nobody may */
    const char *const *allowed_services; /* the URLs that SERVICE and LOAD may reach, NULL last; or NULL */
    const char *const *compared;         /* the KBs to show beside this one, NULL last; or NULL */
    int64_t time_limit;                  /* microseconds for a query or update; 0 for no limit */
    size_t memory_limit;                 /* bytes for a query or update; 0 for no limit */
    size_t max_heap_bytes;               /* past it, only one slow request runs at a time */
    size_t max_body_bytes;
    unsigned max_slow_requests; /* how many may run long or stream at once; more get a 503 */
} ServerOptions;

/* Listens and serves. The KB at `path` must exist. The options are not kept.
 * From here on, the process ignores SIGPIPE. */
Server *server_start(const char *path, const ServerOptions *options, GError **error);

/* Where it listens, such as "http://127.0.0.1:8080/". */
const char *server_address(const Server *server);

/* Takes no more connections, gives running requests some seconds to finish, cancels the rest, and frees
 * the server. */
void server_stop(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_stop)
