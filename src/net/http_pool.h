/* Many HTTP requests at once, on one event loop. Connections are kept, and redirects are not followed. */
#pragma once

#include "net/http.h"

#include <event2/event.h>

typedef struct HttpPool HttpPool;

/* Valid during the callback that gets it. */
typedef struct {
    const char *problem; /* why there is no whole reply, or NULL */
    bool is_unreachable; /* the request was never sent */
    bool is_late;        /* it was sent, and timed out */
    int status;
    Text body;
    const char *headers; /* for http_header() */
} HttpReply;

typedef void (*HttpDone)(void *context, const HttpReply *reply);

HttpPool *http_pool_new(struct event_base *events);

/* Abandons the requests in flight, without calling back. */
void http_pool_free(HttpPool *pool);

/* How many requests this process can have in flight, once its limit of open files is raised. */
size_t http_pool_capacity(void);

/* Copies the request, whose address must have passed http_public_url(). `done` is called from the event
 * loop. Here `idle_seconds` bounds the whole request, which a server could otherwise prolong for ever. */
void http_pool_start(HttpPool *pool, const HttpRequest *request, HttpDone done, void *context);

/* How many seconds the server asks us to wait, or a negative number if it does not say. */
double http_reply_wait(const HttpReply *reply);
